/* The layout stage: the tasks, threads and nodes of the case and of each job. */
#pragma once

#include "case/variables.h"

/* It settles the node's limits and NTHRDS as they are in force. `thread_hint` may be NULL. */
const struct case_layout *lay_out_case(struct variables *variables, const char *thread_hint);

/* The layout of one job: that of the whole case, unless the workflow gives the job its own size. */
const struct layout *lay_out_job(struct variables *variables, const struct layout *whole);
