/* batchcfg: validate CIME batch files, and resolve them against a case.
 *
 *     files -> site -> (+ case) -> plan, launch line, script or submitted jobs
 *
 * Ownership  What a call hands back through its last `**` argument, or a `_new` call returns, is
 *            yours. Release it with the matching `_free`, which accepts NULL. It owns all that it
 *            points to, and outlives whatever it was made from. No call keeps your pointers.
 * Failure    A call returns a status, and appends the reasons, with any warnings, to `diagnostics`
 *            (which may be NULL). Unless its comment says otherwise, a failed call hands back NULL.
 * Threads    Anything passed as const may be shared between threads. The library never prints,
 *            exits or installs a global handler. It reads the environment, and never changes it.
 * Growth     Structs gain fields at the end only. Start options from their `_INIT` macro, or pass
 *            NULL for the defaults. Never allocate or copy a result struct yourself.
 * Text       Strings are UTF-8, and never NULL unless their comment says so.
 */
#ifndef BATCHCFG_BATCHCFG_H
#define BATCHCFG_BATCHCFG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define BATCHCFG_API __attribute__((visibility("default")))
#else
#define BATCHCFG_API
#endif

#ifdef __cplusplus
#define BATCHCFG_OPTIONS_(type)                                                                    \
    ([] {                                                                                          \
        type o = type();                                                                           \
        o.struct_size = sizeof o;                                                                  \
        return o;                                                                                  \
    }())
extern "C" {
#else
#define BATCHCFG_OPTIONS_(type)                                                                    \
    {                                                                                              \
        .struct_size = sizeof(type)                                                                \
    }
#endif

/* The library's version, as "MAJOR.MINOR.PATCH". */
BATCHCFG_API const char *batchcfg_version(void);

/* ---- Statuses and diagnostics ---------------------------------------------------------------- */

typedef enum batchcfg_status {
    BATCHCFG_OK = 0,
    BATCHCFG_INVALID = 1,   /* the files or the case are at fault, or the scheduler refused */
    BATCHCFG_IO = 2,        /* a file could not be read or written, or a program not started */
    BATCHCFG_NO_MEMORY = 3, /* nothing has leaked, and the call may be repeated */
    BATCHCFG_MISUSE = 4,    /* a NULL argument, or options that make no sense */
} batchcfg_status;

BATCHCFG_API const char *batchcfg_status_text(batchcfg_status status);

typedef enum batchcfg_severity {
    BATCHCFG_NOTE = 0,
    BATCHCFG_WARNING = 1,
    BATCHCFG_ERROR = 2,
} batchcfg_severity;

typedef struct batchcfg_diagnostic {
    batchcfg_severity severity;
    const char *rule; /* a stable name, such as "unknown-selector" */
    const char *message;
    const char *help;    /* how to mend it, or NULL */
    const char *file;    /* NULL if no file is at fault */
    unsigned line;       /* from 1; 0 if there is none */
    unsigned column;     /* likewise, in characters */
    const char *excerpt; /* the source line, or the part of it near the column, or NULL */
    unsigned caret;      /* how many characters of the excerpt lie before the column */
    const char *machine; /* for lint: the machine whose block it is in, or NULL */
} batchcfg_diagnostic;

typedef struct batchcfg_diagnostics batchcfg_diagnostics;

/* An empty list, or NULL if memory ran out. */
BATCHCFG_API batchcfg_diagnostics *batchcfg_diagnostics_new(void);
BATCHCFG_API void batchcfg_diagnostics_free(batchcfg_diagnostics *diagnostics);
BATCHCFG_API size_t batchcfg_diagnostics_count(const batchcfg_diagnostics *diagnostics);

/* An entry, which lives as long as the list, or NULL past the end. */
BATCHCFG_API const batchcfg_diagnostic *
batchcfg_diagnostics_get(const batchcfg_diagnostics *diagnostics, size_t index);

/* ---- Sites ----------------------------------------------------------------------------------- */

/* A file on disk or, with `data`, in memory, where `path` only names it. This struct is final. */
typedef struct batchcfg_file {
    const char *path;
    const void *data;
    size_t size;
} batchcfg_file;

/* Give at most one of the three folders. With none, the site is the built-in catalogue. */
typedef struct batchcfg_site_options {
    size_t struct_size;
    const char *srcroot;        /* an E3SM or CESM checkout */
    const char *machines_dir;   /* a folder with config_batch.xml, in either layout */
    const char *caseroot;       /* a CIME case directory, which is only read */
    const batchcfg_file *files; /* batch, machine, workflow or compset files, appended in order */
    size_t file_count;
    bool no_user_config;      /* do not read ~/.cime */
    bool no_builtin_machines; /* take only generic blocks, jobs and aliases from the catalogue */
} batchcfg_site_options;

#define BATCHCFG_SITE_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_site_options)

/* Everything that was read from XML. It never changes once loaded. */
typedef struct batchcfg_site batchcfg_site;

BATCHCFG_API batchcfg_status batchcfg_site_load(const batchcfg_site_options *options,
                                                batchcfg_diagnostics *diagnostics,
                                                batchcfg_site **site);
BATCHCFG_API void batchcfg_site_free(batchcfg_site *site);

/* Checks a batch file, or a catalogue machine file, against its schema, and reads its patterns,
 * numbers and times. BATCHCFG_INVALID if any of that fails. */
BATCHCFG_API batchcfg_status batchcfg_validate(const batchcfg_file *file,
                                               batchcfg_diagnostics *diagnostics);

/* ---- Listings -------------------------------------------------------------------------------- */

typedef enum batchcfg_subject {
    BATCHCFG_MACHINES = 0,
    BATCHCFG_QUEUES = 1,
    BATCHCFG_COMPSETS = 2,
    BATCHCFG_VARIABLES = 3, /* needs no site */
    BATCHCFG_RULES = 4,     /* needs no site */
} batchcfg_subject;

/* Column names are stable, and new columns come last. A cell without a value is "". */
typedef struct batchcfg_table {
    const char *const *columns;
    size_t column_count;
    const char *const *cells; /* cells[row * column_count + column] */
    size_t row_count;
} batchcfg_table;

/* Lists a subject. `machine` narrows machines and queues, and may be NULL. */
BATCHCFG_API batchcfg_status batchcfg_list(const batchcfg_site *site, batchcfg_subject subject,
                                           const char *machine, batchcfg_diagnostics *diagnostics,
                                           batchcfg_table **table);
BATCHCFG_API void batchcfg_table_free(batchcfg_table *table);

/* ---- Cases ----------------------------------------------------------------------------------- */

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

/* ---- Resolving ------------------------------------------------------------------------------- */

typedef struct batchcfg_job_options {
    size_t struct_size;
    const char *job;           /* default: case.run, or case.test in a test case */
    const char *workflow;      /* default: "default" */
    bool allow_shell;          /* run the files' $SHELL{} snippets, if the answer needs them */
    bool strict;               /* a warning makes the call fail */
    bool explain;              /* fill the plan's steps */
    unsigned shell_timeout_ms; /* for each snippet; default 10 seconds */
} batchcfg_job_options;

#define BATCHCFG_JOB_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_job_options)

typedef struct batchcfg_directive {
    const char *text; /* the whole line, without a newline */
    const char *file;
    unsigned line;
} batchcfg_directive;

/* One decision of the resolver. The text is for people, and may be reworded. */
typedef struct batchcfg_step {
    const char *topic;   /* case, layout, queue, walltime, directives, submit or launch */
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
} batchcfg_plan;

/* The answer for one job. Here and below, `values` may be NULL, for a case of defaults. */
BATCHCFG_API batchcfg_status batchcfg_resolve(const batchcfg_site *site,
                                              const batchcfg_case *values,
                                              const batchcfg_job_options *options,
                                              batchcfg_diagnostics *diagnostics,
                                              batchcfg_plan **plan);
BATCHCFG_API void batchcfg_plan_free(batchcfg_plan *plan);

/* ---- Launching ------------------------------------------------------------------------------- */

typedef struct batchcfg_setting {
    const char *name;
    const char *value; /* NULL: unset it */
    bool deferred;     /* the value holds ${NAME} or $(...), which only the job's shell can fill */
} batchcfg_setting;

typedef struct batchcfg_launcher {
    const char *command; /* one line for a POSIX shell */
    const char *exports; /* the environment, as lines for a POSIX shell */
    const batchcfg_setting *const *environment;
    size_t environment_count;
} batchcfg_launcher;

BATCHCFG_API batchcfg_status batchcfg_launch(const batchcfg_site *site, const batchcfg_case *values,
                                             const batchcfg_job_options *options,
                                             batchcfg_diagnostics *diagnostics,
                                             batchcfg_launcher **launcher);
BATCHCFG_API void batchcfg_launcher_free(batchcfg_launcher *launcher);

/* ---- Scripts and submission ------------------------------------------------------------------ */

typedef struct batchcfg_script {
    const char *job;
    const char *name; /* the file name that batchcfg_submit looks for, such as ".case.run" */
    const char *text;
} batchcfg_script;

/* A whole job script, from `template_file` or, if that is NULL, from the workflow's template. */
BATCHCFG_API batchcfg_status batchcfg_script_render(const batchcfg_site *site,
                                                    const batchcfg_case *values,
                                                    const batchcfg_job_options *options,
                                                    const batchcfg_file *template_file,
                                                    batchcfg_diagnostics *diagnostics,
                                                    batchcfg_script **script);
BATCHCFG_API void batchcfg_script_free(batchcfg_script *script);

/* Replaces the file at `path` in one step, or leaves it whole. */
BATCHCFG_API batchcfg_status batchcfg_write_file(const char *path, const char *text,
                                                 bool executable,
                                                 batchcfg_diagnostics *diagnostics);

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
    bool rewrite_scripts;               /* replace scripts that exist already */
} batchcfg_submit_options;

#define BATCHCFG_SUBMIT_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_submit_options)

typedef struct batchcfg_submitted_job {
    const char *job;
    const char *id;
    const char *command; /* as given to `sh -c`, in CASEROOT */
    const char *script;
} batchcfg_submitted_job;

typedef struct batchcfg_submission {
    const batchcfg_submitted_job *const *jobs;
    size_t job_count;
} batchcfg_submission;

/* Writes the missing scripts into CASEROOT, and submits the workflow from `job_options->job` on.
 * Nothing is written or queued until every job has resolved. If the call fails after that, it still
 * hands back a submission, with the jobs that are queued; free it in either case. */
BATCHCFG_API batchcfg_status batchcfg_submit(const batchcfg_site *site, const batchcfg_case *values,
                                             const batchcfg_job_options *job_options,
                                             const batchcfg_submit_options *options,
                                             batchcfg_diagnostics *diagnostics,
                                             batchcfg_submission **submission);
BATCHCFG_API void batchcfg_submission_free(batchcfg_submission *submission);

/* ---- Lint ------------------------------------------------------------------------------------ */

typedef struct batchcfg_lint_options {
    size_t struct_size;
    const char *srcroot;          /* where machines and generic blocks are; */
    const char *machines_dir;     /* with neither, they are looked for beside each file */
    const char *const *disable;   /* rule names; ends with NULL */
    const char *const *variables; /* the model's own case variables; ends with NULL */
    const char *baseline;         /* a file of accepted findings */
    bool write_baseline;          /* record the findings in `baseline`, and report none */
    bool notes;                   /* report notes too */
    bool fix;                     /* edit the files on disk, and report what is left */
} batchcfg_lint_options;

#define BATCHCFG_LINT_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_lint_options)

/* Appends the findings to `diagnostics`, by file and line. BATCHCFG_INVALID if any is an error or a
 * warning. Lint never runs a $SHELL{} snippet, and never reads ~/.cime of its own accord. */
BATCHCFG_API batchcfg_status batchcfg_lint(const batchcfg_file *files, size_t file_count,
                                           const batchcfg_lint_options *options,
                                           batchcfg_diagnostics *diagnostics);

/* The same for all the batch files of a site. Only `disable`, `variables` and `notes` apply. */
BATCHCFG_API batchcfg_status batchcfg_lint_site(const batchcfg_site *site,
                                                const batchcfg_lint_options *options,
                                                batchcfg_diagnostics *diagnostics);

/* ---- What a site does, and what a change to it does ------------------------------------------ */

typedef struct batchcfg_value {
    const char *name;
    const char *value;
} batchcfg_value;

typedef struct batchcfg_change {
    const char *machine;
    const char *condition; /* for people, such as "compiler=gnugpu and compset lacks %MMF" */
    const batchcfg_value *const *example; /* one such case: what the condition constrains */
    size_t example_count;
    const char *const *removed; /* directives, and lines such as "queue: debug" */
    size_t removed_count;
    const char *const *added;
    size_t added_count;
} batchcfg_change;

typedef struct batchcfg_difference {
    const batchcfg_change *const *changes;
    size_t change_count;
    const char *const *added_machines;
    size_t added_machine_count;
    const char *const *removed_machines;
    size_t removed_machine_count;
    const batchcfg_value *const *incomplete; /* machines with cases left unchecked, and why */
    size_t incomplete_count;
} batchcfg_difference;

/* The difference in behaviour. Placeholders and $SHELL{} snippets are compared as text. */
BATCHCFG_API batchcfg_status batchcfg_diff(const batchcfg_site *before, const batchcfg_site *after,
                                           batchcfg_diagnostics *diagnostics,
                                           batchcfg_difference **difference);
BATCHCFG_API void batchcfg_difference_free(batchcfg_difference *difference);

typedef struct batchcfg_survey_row {
    const char *condition; /* "every case", "no case", or as in batchcfg_change */
    const batchcfg_directive *const *directives; /* with their placeholders unfilled */
    size_t directive_count;
} batchcfg_survey_row;

typedef enum batchcfg_fit {
    BATCHCFG_FITS = 0,
    BATCHCFG_OUT_OF_RANGE = 1, /* the queue is chosen, but the walltime is outside its limits */
    BATCHCFG_NO_QUEUE = 2,     /* no queue takes this size */
} batchcfg_fit;

/* The queue that the primary job gets over a range of sizes and requested walltimes. */
typedef struct batchcfg_region {
    int64_t min_size, max_size; /* inclusive; a maximum of -1 means no end */
    int64_t min_seconds, max_seconds;
    const char *queue;
    batchcfg_fit fit;
} batchcfg_region;

typedef struct batchcfg_survey {
    const char *machine;
    const char *batch_system;
    const char *description;
    const batchcfg_survey_row *const *rows;
    size_t row_count;
    const char *size_unit;                 /* "nodes", or "tasks" if the queues count only those */
    const batchcfg_region *const *regions; /* a full grid, by size and then by walltime */
    size_t region_count;
    const char *incomplete; /* why some cases were left out, or NULL */
} batchcfg_survey;

/* Which cases of a machine get which directives and queues. */
BATCHCFG_API batchcfg_status batchcfg_survey_machine(const batchcfg_site *site, const char *machine,
                                                     batchcfg_diagnostics *diagnostics,
                                                     batchcfg_survey **survey);
BATCHCFG_API void batchcfg_survey_free(batchcfg_survey *survey);

#ifdef __cplusplus
}
#endif

#endif
