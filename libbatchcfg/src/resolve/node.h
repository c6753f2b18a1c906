/* A node's shape, and how much of it a job may use. */
#pragma once

#include "resolve/job.h"

/* CORES_PER_NODE, THREADS_PER_CORE, GPUS_PER_NODE or NICS_PER_NODE. It refuses if that is not set.
 */
long node_shape(struct job *job, const char *name, const struct place *at);

/* The cores that hold a task of so many CPUs. Never 0. */
long physical_cores(struct job *job, long cpus, const struct place *at);

/* The CPUs that Slurm's hint leaves usable. 0 if the shape is not known. */
long usable_cpus(struct job *job);

/* Sets max_cpus and max_tasks, from the machine's limits or else its shape. Says whether it could.
 */
bool find_node_limits(struct job *job, long requested_tasks);

/* Refuses a layout that cannot fit, and shows the sum. */
void check_fit(struct job *job, const struct layout *layout, bool packing_requested);

/* What turns hardware threads off, in words, or NULL. */
const char *thread_hint_in_environment(struct job *job);
const char *thread_hint_in_directives(struct job *job);

/* A number among the job's runtime parameters. */
long job_size_field(struct job *job, const char *name, long fallback);
