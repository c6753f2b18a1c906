/* A job's queue and walltime: those that its case directory stores, or else chosen afresh. */
#pragma once

#include "job/queue.h"

/* It settles JOB_QUEUE and JOB_WALLCLOCK_TIME, and the queue that selectors see. */
struct booking book_job(struct variables *variables, const struct platform *platform,
                        bool is_primary);

/* Warns of CIME's traps on the way to this booking, and refuses where CIME would stop. */
void check_booking(struct variables *variables, const struct platform *platform,
                   const struct booking *booking, bool is_primary);

/* What the scheduler makes of a walltime. It is absent if the text is no time. */
struct duration time_as_read(struct arena *arena, const struct batch *batch, const char *text);
