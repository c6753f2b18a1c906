/* Writing a port, and verifying one against a live Slurm. Neither queues a job.
 * batchcfg.h states the rules that all calls follow. */
#ifndef BATCHCFG_CLUSTER_H
#define BATCHCFG_CLUSTER_H

#include "resolve.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum batchcfg_queue_source {
    BATCHCFG_FROM_EITHER = 0, /* whichever sets more of the cluster's limits */
    BATCHCFG_FROM_PARTITIONS = 1,
    BATCHCFG_FROM_QOS = 2,
} batchcfg_queue_source;

typedef struct batchcfg_init_options {
    size_t struct_size;
    const char *machine;    /* the new machine's name; required */
    const char *folder;     /* to write into, which is made if need be; NULL: write nothing */
    const char *partition;  /* whose nodes the port is for; default: the default partition */
    const char *constraint; /* features of those nodes, as for sbatch --constraint */
    const char *project;    /* the account; default: the user's own default */
    batchcfg_queue_source queues_from;
    unsigned timeout_ms; /* for each of Slurm's commands; default 30 seconds */

    /* With a scheduler, no cluster is asked, and the rest of these describe it. */
    const char *scheduler; /* slurm, pbs or lsf; NULL: ask the Slurm of this host */
    /* Each is NAME[,nodemin=N][,nodemax=N][,walltimemax=HH:MM:SS][,walltimedef=HH:MM:SS]. The first
     * is the default, and is required. Ends with NULL. */
    const char *const *queues;
    unsigned cores_per_node;   /* required */
    unsigned threads_per_core; /* that the scheduler counts as CPUs; default 1 */
    unsigned gpus_per_node;
    unsigned memory_per_node; /* the GB that a PBS job asks for; default: it asks for none */
} batchcfg_init_options;

#define BATCHCFG_INIT_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_init_options)

typedef struct batchcfg_port_file {
    const char *path; /* below the folder, which stands for ~/.cime */
    const char *text;
} batchcfg_port_file;

/* Something that only the person knows. The files are valid without it. */
typedef struct batchcfg_todo {
    const char *path; /* of one of the port's files */
    unsigned line;
    const char *text;
} batchcfg_todo;

typedef struct batchcfg_port {
    const char *machine;
    const char *cluster;       /* NULL if none was asked */
    const char *node;          /* its shape, in words */
    const char *const *queues; /* the default first */
    size_t queue_count;
    const batchcfg_port_file *const *files; /* the batch file is the last */
    size_t file_count;
    const batchcfg_todo *const *todos;
    size_t todo_count;
} batchcfg_port;

/* Makes the files that port the site's model to this cluster, and notes each choice. Load the site
 * with `no_user_config`. BATCHCFG_IO if Slurm cannot be asked, or if one of the files exists; none
 * is written then. */
BATCHCFG_API batchcfg_status batchcfg_init(const batchcfg_site *site,
                                           const batchcfg_init_options *options,
                                           batchcfg_diagnostics *diagnostics, batchcfg_port **port);
BATCHCFG_API void batchcfg_port_free(batchcfg_port *port);

/* Called before the first call of sbatch, and after each. */
typedef void (*batchcfg_progress)(void *context, size_t done, size_t total);

typedef struct batchcfg_verify_options {
    size_t struct_size;
    const char *const *skip_queues; /* left unchecked; ends with NULL */
    unsigned max_trials;            /* calls of sbatch; default 50 */
    unsigned timeout_ms;            /* for each of Slurm's commands; default 30 seconds */
    batchcfg_progress progress;     /* or NULL */
    void *context;                  /* for both callbacks */
    /* Asked before each call of sbatch, unless NULL. Once it says yes, the call fails. */
    bool (*is_cancelled)(void *context);
    const char *batch_args; /* more arguments for each job, as for batchcfg_submit */
} batchcfg_verify_options;

#define BATCHCFG_VERIFY_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_verify_options)

/* One case that stands for its class. */
typedef struct batchcfg_trial {
    const char *job;
    const char *queue;
    const char *walltime;
    int64_t num_nodes;
    const char *command; /* the `batchcfg resolve` command that shows it */
    /* "accepted"; "refused"; "stuck", if it would wait for ever; "not fully checked", if a limit
     * could not be judged; or "untried". */
    const char *verdict;
    const char *reply;     /* Slurm's words, or why it was not tried */
    const char *partition; /* that it would run in, or NULL */
    const char *start;     /* Slurm's estimate, in local time as YYYY-MM-DDTHH:MM:SS, or NULL */
    int64_t
        memory_mb; /* that it gets of each node; 0 if not known, or if Slurm does not ration it */
    int64_t node_memory_mb; /* that jobs may use of such a node, or 0 */
} batchcfg_trial;

typedef struct batchcfg_verification {
    const char *machine;
    const char *cluster;
    const char *slurm_version;
    bool one_case; /* the values or the site name a case, and only that was asked about */
    const batchcfg_trial *const *trials;
    size_t trial_count;
} batchcfg_verification;

/* Holds a machine against the cluster, and puts one case of each class to `sbatch --test-only`.
 * With a size, queue, walltime or case directory it asks about that case alone. Notes with the rule
 * "unchecked" say what it could not check.
 *
 * BATCHCFG_INVALID if the two disagree, and BATCHCFG_IO if Slurm cannot be asked. Once the cluster
 * has been read, even a failed call hands back the verification; free it in either case. */
BATCHCFG_API batchcfg_status batchcfg_verify(const batchcfg_site *site, const batchcfg_case *values,
                                             const batchcfg_job_options *job_options,
                                             const batchcfg_verify_options *options,
                                             batchcfg_diagnostics *diagnostics,
                                             batchcfg_verification **verification);
BATCHCFG_API void batchcfg_verification_free(batchcfg_verification *verification);

#ifdef __cplusplus
}
#endif

#endif
