/* A job's directives and submit arguments: which it gets, after its overlays, and their filled
 * text. */
#pragma once

#include "job/job.h"

/* From the blocks alone. `groups`, if given, gets each <directives> that applies. */
struct lines select_lines(const struct job *job, group_list *groups);

/* The job's, in which BATCH_COMMAND_FLAGS stands for the arguments of CIME's blocks. They are
 * selected, and explained, once. */
const struct lines *job_lines(struct job *job);

typedef LIST(const batchcfg_directive *) directive_list;

directive_list job_directives(struct job *job);

/* One line of the job's script, filled and without its prefix. NULL if it is dropped for want of a
 * project. */
const char *fill_directive(const struct job *job, const struct line *directive);

/* A line that owns its strings. */
const batchcfg_directive *directive_new(struct arena *arena, const struct place *at,
                                        const char *line);

/* Whether it is an <arg> whose name is a variable's, as older releases read it. */
bool argument_is_named(const struct batchcfg_site *site, const struct line *argument);

/* Filled, as shell code. An argument whose variable is empty is dropped, with its flag. */
const char *job_arguments(struct job *job);

/* One of the job's arguments, likewise. NULL if it is dropped. */
const char *fill_argument(const struct job *job, const struct line *argument);

/* Warns, or in a submission refuses, if the machine needs a project and there is none. */
void check_project(const struct job *job);
