/* A job as the public plan, in parts, since each can fail while the others have an answer. */
#pragma once

#include "job/job.h"

/* One whose texts are all "". */
batchcfg_plan plan_empty(void);

/* All but the directives, the arguments and the steps. */
void plan_describe(batchcfg_plan *plan, const struct job *job);
void plan_add_directives(batchcfg_plan *plan, struct job *job);
void plan_add_arguments(batchcfg_plan *plan, struct job *job);

/* 0 if the walltime is unknown or unlimited. */
double job_node_hours(const struct job *job);
const char *node_hours_text(struct arena *arena, double hours);

/* The case directory, checkout or machines folder, as it was named; NULL for the catalogue. */
const char *site_folder(const struct batchcfg_site *site);
