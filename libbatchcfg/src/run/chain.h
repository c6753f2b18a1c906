/* Which of a workflow's jobs are submitted, and which each waits for. */
#pragma once

#include "job/job.h"

struct prereq {
    bool holds;
    const struct entry *entry;        /* or NULL */
    const batchcfg_diagnostic *fault; /* why it is not known whether it holds, or NULL */
};

/* A prerequisite asks about the case, so any of its jobs can answer. This reports nothing. */
struct prereq prereq_of_job(struct job *any, const struct job_spec *spec);

struct link {
    struct job *job;
    const char *script;       /* its path */
    struct script_file *file; /* NULL for a job that is only shown */
    bool only_shown;          /* a dry run lists it, though its prerequisite would leave it out */
    const struct link *namesake; /* the last one before it of the same name, or NULL */
    const char *id;              /* its position in the workflow, until it is submitted */
};

typedef struct {
    struct link *items;
    size_t count;
    size_t capacity;
    struct map by_name; /* the last link of each name */
} chain;

/* For a submission, from the job `first` on. It refuses a prerequisite that it cannot evaluate, and
 * an empty chain. As in CIME, a dry run can look at a case directory that is not built yet. */
chain chain_select(struct job *first, const batchcfg_submit_options *options);

/* The jobs that case.submit would queue once the case is built. `asked` is always among them. */
chain chain_foresee(struct job *asked);

/* The user's prerequisite, which may be NULL, and then the ids of the jobs that `link` waits for.
 */
string_list chain_dependencies(const chain *links, const struct link *link, const char *prereq);

/* False only of a case directory that says so. */
bool case_is_built(struct job *any);
void note_not_set_up(struct findings *findings);
void note_not_built(struct findings *findings);
