/* Which jobs of the workflow are submitted, and which each waits for. */
#pragma once

#include "resolve/job.h"

struct link {
    struct job *job;
    size_t position;         /* in the workflow */
    const char *script;      /* its path */
    const char *script_text; /* if it is to be written */
    const char *id;          /* once it is submitted */
};

typedef LIST(struct link) chain;

/* From the job `first` on. It refuses a prerequisite that it cannot evaluate, and an empty chain.
 */
chain chain_select(struct job *first, const batchcfg_submit_options *options);

/* The user's prerequisite, and then the ids of the submitted jobs that `link` depends on. */
string_list chain_dependencies(const chain *links, const struct link *link, const char *prereq);
