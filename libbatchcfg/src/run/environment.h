/* A machine's <environment_variables> and <resource_limits>, for one job. */
#pragma once

#include "case/expand.h"
#include "job/job.h"

struct environment;

/* Selects the settings that apply. None is filled yet. */
struct environment *environment_open(struct job *job);

/* For expanding a launch line: they give it the values that it asks for. */
const struct expansion_hooks *environment_hooks(struct environment *environment);

/* Fills `exports` and `environment`. Call it after the command is made, since a snippet that the
 * command did not need is left for the job's shell. What `exports` is made of is added to `pieces`.
 */
void environment_publish(struct environment *environment, batchcfg_launcher *launcher,
                         piece_list *pieces);
