/* Explains which cores, NUMA domain and GPUs each rank of a job's first node gets. */
#pragma once

#include "job/job.h"

/* Adds the steps, and warns of GPUs that are far from their ranks or that no rank gets. `launcher`
 * is NULL if the job has none of the machine's. */
void explain_placement(struct job *job, const struct launcher *launcher);
