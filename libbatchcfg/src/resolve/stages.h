/* The stages that each job of a case goes through by itself: the layout, and the queue. */
#pragma once

#include "resolve/job.h"

/* The part of a job that all the jobs of its case share. */
struct job shared_part(struct variables *variables, const struct platform *platform,
                       const struct request *request);

/* The case's layout is worked out, under the thread hint (which may be NULL), unless one is
 * `supposed`. No trap is looked for. */
struct job *new_job(const struct job *shared, struct findings *findings,
                    const struct job_spec *spec, const char *thread_hint,
                    const struct case_layout *supposed);

/* The variables of the case's job of that name, or of its primary job for NULL. It gives NULL if
 * there is no such job, or the case's jobs are not known yet. */
struct variables *variables_of_job(struct variables *asker, const char *name);
