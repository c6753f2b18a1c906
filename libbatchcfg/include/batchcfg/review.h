/* What a site does, and what a change does. batchcfg.h states the rules that all calls follow. */
#ifndef BATCHCFG_REVIEW_H
#define BATCHCFG_REVIEW_H

#include "resolve.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchcfg_value {
    const char *name;
    const char *value;
} batchcfg_value;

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
    bool is_hole; /* it lies in one of the survey's holes */
} batchcfg_region;

typedef enum batchcfg_verdict {
    BATCHCFG_PROVED = 0,
    BATCHCFG_BROKEN = 1,
    BATCHCFG_UNCHECKED = 2,
    BATCHCFG_UNREACHED = 3, /* no case of this machine is selected */
} batchcfg_verdict;

/* An <expect> of a config_batch.expect.xml, and how it fares on one machine. */
typedef struct batchcfg_expectation {
    const char *condition;     /* its selectors and limits as they are typed, or "every case" */
    const char *why;           /* or NULL */
    const char *const *claims; /* for people, such as "--gpu-bind is none" */
    size_t claim_count;
    batchcfg_verdict verdict;
    const char *file;
    unsigned line;
} batchcfg_expectation;

typedef struct batchcfg_survey {
    const char *machine;
    const char *batch_system;
    const char *description;
    const batchcfg_survey_row *const *rows;
    size_t row_count;
    const char *size_unit;                 /* "nodes", or "tasks" if the queues count only those */
    const batchcfg_region *const *regions; /* a full grid, by size and then by walltime */
    size_t region_count;
    const char *incomplete;       /* why some cases were left out, or NULL */
    const batchcfg_table *queues; /* a row for each <queue>: its name, and then its attributes */
    const char *const *holes;     /* in the queues, as lint words them */
    size_t hole_count;
    const batchcfg_survey_row *const *submit_rows; /* each has one line: the whole command */
    size_t submit_row_count;
    const batchcfg_survey_row *const *launch_rows; /* likewise */
    size_t launch_row_count;
    const batchcfg_survey_row *const *environment_rows; /* their lines are NAME=VALUE */
    size_t environment_row_count;
    const batchcfg_expectation *const *expectations;
    size_t expectation_count;
} batchcfg_survey;

/* Which cases of a machine get which directives, queues and commands. */
BATCHCFG_API batchcfg_status batchcfg_survey_machine(const batchcfg_site *site, const char *machine,
                                                     batchcfg_diagnostics *diagnostics,
                                                     batchcfg_survey **survey);
BATCHCFG_API void batchcfg_survey_free(batchcfg_survey *survey);

typedef struct batchcfg_change {
    const char *machine;
    const char *condition; /* for people, such as "compiler=gnugpu and compset lacks %MMF" */
    const batchcfg_value *const *example; /* one such case: what the condition constrains */
    size_t example_count;
    const char *const *removed; /* directives, and lines such as "queue: debug" */
    size_t removed_count;
    const char *const *added;
    size_t added_count;
    bool follows_from_queues; /* it is a queue or a walltime, which a batchcfg_queue_change explains
                               */
} batchcfg_change;

/* A machine's queues in both versions, as in batchcfg_survey. */
typedef struct batchcfg_queue_change {
    const char *machine;
    const batchcfg_table *before;
    const batchcfg_table *after;
} batchcfg_queue_change;

/* The size, queue and walltime of a case's primary job. */
typedef struct batchcfg_job_summary {
    const char *error; /* why the case has no job, and then the rest is 0 or ""; or NULL */
    int64_t nodes;
    int64_t tasks;
    int64_t threads;
    const char *queue;
    const char *walltime; /* as the scheduler gets it */
    int64_t seconds;      /* the same */
    bool is_absent;       /* the error is only that this version of the suite lacks the test */
} batchcfg_job_summary;

/* One whole case in both versions. */
typedef struct batchcfg_case_change {
    const char *machine;
    const char
        *name; /* why it is compared: for a layout, the FILE:LINE of the entry that changed */
    const batchcfg_value *const
        *entry; /* what that entry is for: machine, grid, compset and size */
    size_t entry_count;
    const batchcfg_value *const *example; /* the case's variables, such as COMPSET and RES */
    size_t example_count;
    const batchcfg_job_summary *before;
    const batchcfg_job_summary *after;
} batchcfg_case_change;

typedef struct batchcfg_difference {
    const batchcfg_change *const *changes;
    size_t change_count;
    const char *const *added_machines;
    size_t added_machine_count;
    const char *const *removed_machines;
    size_t removed_machine_count;
    const batchcfg_value *const *incomplete; /* machines with cases left unchecked, and why */
    size_t incomplete_count;
    const batchcfg_queue_change *const *queue_changes;
    size_t queue_change_count;
    const batchcfg_survey *const *added_surveys; /* one for each of added_machines */
    const batchcfg_case_change *const
        *case_changes; /* for each layout that changed, on each machine */
    size_t case_change_count;
    const batchcfg_value *const *uncompared; /* changed files that can bear on a job, and how */
    size_t uncompared_count;
    double node_hours_before; /* of a suite's tests, from batchcfg_diff_suite; otherwise 0 */
    double node_hours_after;
} batchcfg_difference;

/* The difference in behaviour. A $SHELL{} snippet is compared by its output, if that is known.
 * No job changes if every count in it is 0. */
BATCHCFG_API batchcfg_status batchcfg_diff(const batchcfg_site *before, const batchcfg_site *after,
                                           batchcfg_diagnostics *diagnostics,
                                           batchcfg_difference **difference);

/* The same for one machine, which either site must have; or for all, if `machine` is NULL. */
BATCHCFG_API batchcfg_status batchcfg_diff_machine(const batchcfg_site *before,
                                                   const batchcfg_site *after, const char *machine,
                                                   batchcfg_diagnostics *diagnostics,
                                                   batchcfg_difference **difference);

/* Compares the tests of the SUITE in `values`, which may also give MACH, COMPILER and so on. Each
 * test that gets another job, or that only one version has, is a case change with its name. */
BATCHCFG_API batchcfg_status batchcfg_diff_suite(const batchcfg_site *before,
                                                 const batchcfg_site *after,
                                                 const batchcfg_case *values,
                                                 batchcfg_diagnostics *diagnostics,
                                                 batchcfg_difference **difference);
BATCHCFG_API void batchcfg_difference_free(batchcfg_difference *difference);

#ifdef __cplusplus
}
#endif

#endif
