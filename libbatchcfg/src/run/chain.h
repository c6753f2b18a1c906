/* Which jobs of the workflow are submitted, and which each waits for. */
#pragma once

#include "resolve/job.h"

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

/* From the job `first` on. It refuses a prerequisite that it cannot evaluate, and an empty chain.
 * A dry run refuses the same, except in a case directory, where it warns: as in CIME, one can
 * preview a case that is not built yet. */
chain chain_select(struct job *first, const batchcfg_submit_options *options);

/* The user's prerequisite, and then the ids of the submitted jobs that `link` depends on. */
string_list chain_dependencies(const chain *links, const struct link *link, const char *prereq);
