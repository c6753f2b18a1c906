/* The directive lines of a job. */
#pragma once

#include "resolve/job.h"

typedef LIST(const batchcfg_directive *) directive_list;

directive_list job_directives(struct job *job);

/* A line that owns its strings. */
const batchcfg_directive *directive_new(struct arena *arena, const struct xml_node *node,
                                        const char *line);
