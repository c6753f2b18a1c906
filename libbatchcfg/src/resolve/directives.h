/* The directive lines of a job. */
#pragma once

#include "resolve/job.h"

typedef LIST(const batchcfg_directive *) directive_list;

directive_list job_directives(struct job *job);

/* One line of the job's script, filled and without its prefix. NULL if it is dropped for want of a
 * project. */
const char *fill_directive(const struct job *job, const struct line *directive);

/* A line that owns its strings. */
const batchcfg_directive *directive_new(struct arena *arena, const struct place *at,
                                        const char *line);
