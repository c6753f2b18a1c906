/* The layout stage: the tasks, threads and nodes of the case. */
#pragma once

#include "case/variables.h"

/* Where a machine launches with Cray's aprun, CIME counts a case's nodes in another way. */

/* It settles the node's limits and NTHRDS as they are in force. `thread_hint` may be NULL. */
const struct case_layout *lay_out_case(struct variables *variables, const char *thread_hint);
