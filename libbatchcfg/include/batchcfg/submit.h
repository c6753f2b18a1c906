/* Job scripts, and submitting them. batchcfg.h states the rules that all calls follow. */
#ifndef BATCHCFG_SUBMIT_H
#define BATCHCFG_SUBMIT_H

#include "resolve.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchcfg_script {
    const char *job;
    const char *name; /* the file name that batchcfg_submit looks for, such as ".case.run" */
    const char *text;
    const char *template_path; /* what it was made from; NULL for a template without a name */
} batchcfg_script;

/* A whole job script, from `template_file` or, if that is NULL, from the workflow's template. The
 * submit arguments are in it as directives. With one of CIME's templates they are not, and a note
 * gives the submit command. */
BATCHCFG_API batchcfg_status batchcfg_script_render(const batchcfg_site *site,
                                                    const batchcfg_case *values,
                                                    const batchcfg_job_options *options,
                                                    const batchcfg_file *template_file,
                                                    batchcfg_diagnostics *diagnostics,
                                                    batchcfg_script **script);
BATCHCFG_API void batchcfg_script_free(batchcfg_script *script);

/* Replaces the file at `path`, keeping its owner, group, mode, ACL and hard links, or leaves it
 * whole. It refuses a read-only file, and a configuration file if `text` is not one. */
BATCHCFG_API batchcfg_status batchcfg_write_file(const char *path, const char *text,
                                                 bool executable,
                                                 batchcfg_diagnostics *diagnostics);

typedef struct batchcfg_submitted_job {
    const char *job;
    const char *id;
    const char *command; /* as given to `sh -c`, in CASEROOT */
    const char *script;
} batchcfg_submitted_job;

typedef struct batchcfg_submit_options {
    size_t struct_size;
    const char *prereq;                 /* the id of a job that every job waits for */
    const char *mail_user;              /* default: from ~/.cime/config */
    const char *mail_types;             /* never, all, begin, end or fail, joined by commas */
    const char *batch_args;             /* more arguments, split as a shell would, never expanded */
    const char *const *include_jobs;    /* submitted whatever their <prereq>; ends with NULL */
    const char *const *skip_jobs;       /* never submitted; ends with NULL */
    const batchcfg_file *template_file; /* for the first job's script */
    bool dry_run;                       /* write and run nothing; ids are workflow positions */
    bool only_job;                      /* the first job, without those that follow it */
    bool allow_fail;                    /* a job starts even if those before it failed */
    bool rewrite_scripts;               /* replace scripts that exist, whoever wrote them */

    /* Each callback may be NULL. They are called on the caller's thread, with `context`. */
    void (*on_queued)(const batchcfg_submitted_job *job, void *context); /* as each id arrives */
    /* Asked before each job, and while the call waits. Once it says yes, no further job is queued,
     * and a submit command that is running has five seconds more to give its id. */
    bool (*is_cancelled)(void *context);
    void *context;
    bool keep_scripts; /* use scripts that exist as they are, whatever they lack */
    /* Called once, with `context`, if the call has to wait for another one's lock on the folder. */
    void (*on_waiting)(const char *lock_path, void *context);
} batchcfg_submit_options;

#define BATCHCFG_SUBMIT_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_submit_options)

typedef struct batchcfg_submission {
    const batchcfg_submitted_job *const *jobs;
    size_t job_count;
} batchcfg_submission;

/* Brings the scripts in CASEROOT up to date, and submits the workflow from `job_options->job` on.
 * Calls for one folder, from any thread or process, take turns.
 * Nothing is written or queued until every job has resolved. If the call fails after that, it still
 * hands back a submission, with the jobs that are queued; free it in either case. */
BATCHCFG_API batchcfg_status batchcfg_submit(const batchcfg_site *site, const batchcfg_case *values,
                                             const batchcfg_job_options *job_options,
                                             const batchcfg_submit_options *options,
                                             batchcfg_diagnostics *diagnostics,
                                             batchcfg_submission **submission);
BATCHCFG_API void batchcfg_submission_free(batchcfg_submission *submission);

#ifdef __cplusplus
}
#endif

#endif
