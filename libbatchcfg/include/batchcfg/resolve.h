/* A case, and one job's plan and launch line. batchcfg.h states the rules that all calls follow. */
#ifndef BATCHCFG_RESOLVE_H
#define BATCHCFG_RESOLVE_H

#include "site.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Named values: MACH, COMPSET, COMPILER, NTASKS, USER_REQUESTED_QUEUE and so on. They outrank the
 * site's, and always stay text. `batchcfg list variables` shows the known ones. */
typedef struct batchcfg_case batchcfg_case;

/* An empty case, or NULL if memory ran out. */
BATCHCFG_API batchcfg_case *batchcfg_case_new(void);
BATCHCFG_API void batchcfg_case_free(batchcfg_case *values);

/* Sets a variable, or unsets it if `value` is NULL. The name is upper-cased, and must be letters,
 * digits and underscores. The value is checked when the case is resolved. */
BATCHCFG_API batchcfg_status batchcfg_case_set(batchcfg_case *values, const char *name,
                                               const char *value);

/* The same, with a diagnostic that says why it failed. */
BATCHCFG_API batchcfg_status batchcfg_case_assign(batchcfg_case *values, const char *name,
                                                  const char *value,
                                                  batchcfg_diagnostics *diagnostics);

typedef struct batchcfg_job_options {
    size_t struct_size;
    const char *job;           /* default: case.run, or case.test in a test case */
    const char *workflow;      /* default: "default" */
    bool allow_shell;          /* run the $SHELL{} snippets that are not plain shell, if needed */
    bool strict;               /* a warning makes the call fail */
    bool explain;              /* fill the plan's steps */
    unsigned shell_timeout_ms; /* for each snippet; default 10 seconds */
    /* If the case has no whole answer, batchcfg_resolve fails, but still hands back a plan to
     * free, with the steps and all that it could work out. */
    bool partial_plan;
    /* An overlay for this call alone. Each list ends with NULL, and may be NULL. */
    const char *const *directives; /* such as "--reservation=blue"; never expanded */
    const char *const *drops;      /* such as "--exclusive" */
    bool
        verbose; /* with `explain`: a step for each layout and environment block, and not a count */
} batchcfg_job_options;

#define BATCHCFG_JOB_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_job_options)

typedef struct batchcfg_directive {
    const char *text; /* the whole line, without a newline */
    const char *file;
    unsigned line;
} batchcfg_directive;

/* One decision of the resolver. The text is for people, and may be reworded. */
typedef struct batchcfg_step {
    const char *topic; /* case, layout, queue, walltime, directives, submit, launch or placement */
    const char *verdict; /* taken, skipped, or "" for a plain fact */
    const char *text;
    const char *file; /* or NULL */
    unsigned line;
} batchcfg_step;

typedef struct batchcfg_plan {
    const char *machine;
    const char *batch_system; /* with "none", the queue, walltime and lists are empty */
    const char *job;
    const char *compiler;
    const char *mpilib;
    const char *compset; /* the long name */
    const char *queue;
    const char *walltime; /* as the scheduler will get it */
    int64_t num_nodes;
    int64_t total_tasks;
    int64_t tasks_per_node;
    int64_t thread_count;
    const batchcfg_directive *const *directives;
    size_t directive_count;
    const char *const *submit_args; /* words, with the shell's quoting removed */
    size_t submit_arg_count;
    const batchcfg_step *const *steps;
    size_t step_count;
    double node_hours;   /* nodes times walltime, or 0 if the walltime is unknown or unlimited */
    const char *release; /* whose rules gave the answer: "current", or such as "cesm-2.1" */
    const char *source;  /* "case", "checkout", "machines" or "catalogue" */
    const char
        *source_path; /* that folder, as the paths of its files start; "" for the catalogue */
} batchcfg_plan;

/* The answer for one job. Here and below, `values` may be NULL, for a case of defaults. */
BATCHCFG_API batchcfg_status batchcfg_resolve(const batchcfg_site *site,
                                              const batchcfg_case *values,
                                              const batchcfg_job_options *options,
                                              batchcfg_diagnostics *diagnostics,
                                              batchcfg_plan **plan);
BATCHCFG_API void batchcfg_plan_free(batchcfg_plan *plan);

/* A variable or a placeholder of the plan's job, in either case, with its references filled and a
 * logical as TRUE or FALSE. `*value` belongs to the plan, and is NULL if the job has no such value.
 * It is worked out when it is first asked for, under the options that the plan was made with. */
BATCHCFG_API batchcfg_status batchcfg_plan_variable(const batchcfg_plan *plan, const char *name,
                                                    batchcfg_diagnostics *diagnostics,
                                                    const char **value);

typedef struct batchcfg_setting {
    const char *name;
    const char *value; /* NULL: unset it */
    bool deferred;     /* the value holds ${NAME} or $(...), which only the job's shell can fill */
} batchcfg_setting;

typedef struct batchcfg_launcher {
    const char *command; /* one line for a POSIX shell */
    const char *exports; /* the environment and resource limits, as lines for a POSIX shell */
    const batchcfg_setting *const *environment;
    size_t environment_count;
} batchcfg_launcher;

BATCHCFG_API batchcfg_status batchcfg_launch(const batchcfg_site *site, const batchcfg_case *values,
                                             const batchcfg_job_options *options,
                                             batchcfg_diagnostics *diagnostics,
                                             batchcfg_launcher **launcher);
BATCHCFG_API void batchcfg_launcher_free(batchcfg_launcher *launcher);

/* Lists a subject as it is for a case, whose MACH narrows machines and queues. Each grid that the
 * compset can have, and each size that the grid has, comes with the job that it would give. A row
 * that has no job says why in its note. `values` and `options` may be NULL. */
BATCHCFG_API batchcfg_status batchcfg_list_for_case(
    const batchcfg_site *site, batchcfg_subject subject, const batchcfg_case *values,
    const batchcfg_job_options *options, batchcfg_diagnostics *diagnostics, batchcfg_table **table);

#ifdef __cplusplus
}
#endif

#endif
