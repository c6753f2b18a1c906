/* Rules for how many CPUs and GPUs the options of a job or a launcher ask for. */
#pragma once

#include "lint/linter.h"
#include "resolve/tally.h"

/* Holds a tally against the node that a case's variables describe. With `fills_node`, as many tasks
 * as a node takes are meant where no number is given. */
void check_capacity(struct linter *linter, const struct tally *tally, struct variables *variables,
                    bool fills_node);

/* `nodes` is the number that the job's queue fixes, or 0. */
void check_gpu_total(struct linter *linter, const struct tally *tally, long nodes);
