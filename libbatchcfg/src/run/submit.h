/* Submits a workflow. */
#pragma once

#include "job/job.h"

/* Which jobs of the workflow are submitted, and which each waits for. */

struct link {
    struct job *job;
    size_t position;          /* in the workflow */
    const char *script;       /* its path */
    struct script_file *file; /* NULL for a job that is only shown */
    bool only_shown;          /* a dry run lists it, though its prerequisite would leave it out */
    const struct link *namesake; /* the last one before it of the same name, or NULL */
    const char *id;              /* once it is submitted */
};

typedef struct {
    struct link *items;
    size_t count;
    size_t capacity;
    struct map by_name; /* the last link of each name */
} chain;

/* `submission` grows as jobs are queued, so it is true even if this raises. */
void submit_workflow(struct job *first, const batchcfg_submit_options *options,
                     batchcfg_submission *submission);
