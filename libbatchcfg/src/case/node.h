/* A node's shape, and how much of it a job may use. */
#pragma once

#include "case/variables.h"

/* CORES_PER_NODE, THREADS_PER_CORE, GPUS_PER_NODE or NICS_PER_NODE. It refuses if that is not set.
 */
long node_shape(struct variables *variables, const struct variable *variable);

/* The CPUs that a thread hint (which may be NULL) leaves usable. 0 if the shape is not known. */
long usable_cpus(struct variables *variables, const char *thread_hint);

/* From the machine's limits, or else its shape. What is not known is 0. */
struct node_limits find_node_limits(struct variables *variables, long requested_tasks,
                                    const char *thread_hint);

/* Refuses a layout that cannot fit, and shows the sum. */
void check_fit(struct variables *variables, const struct case_layout *layout,
               bool packing_requested);

/* THREADS_PER_CORE, or 1 under the case's thread hint. */
long node_cpus_per_core(struct variables *variables);
