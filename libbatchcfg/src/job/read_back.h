/* What the user gives the scheduler is read back: their option for the queue, the walltime, the
 * account or the size becomes a value of the case, and so gets the figures and checks of one. */
#pragma once

#include "job/job.h"

/* The request with those values, which are found by rehearsing the job. It refuses a size that the
 * launch line does not fit. A request that has been through this stays as it is. */
const struct request *read_back(struct arena *arena, struct findings *findings,
                                const struct batchcfg_site *site, const struct request *request);

/* Explains what was read back for the job, and reports each value of the user's that it replaced.
 */
void report_read_back(const struct job *job);
