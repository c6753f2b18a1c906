/* Asking sbatch whether it would take a job, with no way for the job's text to queue or run it.
 *
 * --test-only is the first argument, and sbatch has no option that takes it back. The script goes
 * to its standard input, and holds only comment lines. What could make sbatch read another script,
 * or several jobs, is never passed. */
#pragma once

#include "cluster/slurm/commands.h"
#include "cluster/slurm/readers.h"

/* Why the proposal is not to be put to sbatch, or NULL. */
const char *proposal_hazard(struct arena *arena, const struct proposal *proposal);

struct ruling {
    struct reply reply;
    struct forecast forecast;
};

/* The proposal must have no hazard. */
struct ruling sbatch_test(struct arena *arena, const struct channel *channel,
                          const struct proposal *proposal);
