/* A machine's <environment_variables> and <resource_limits>, for one job. */
#pragma once

#include "case/expand.h"
#include "job/job.h"

enum environment_part { ENVIRONMENT_VARIABLES, RESOURCE_LIMITS };

typedef void setting_visitor(const struct job *job, const struct clause *setting, void *context);

/* Calls `visit` for each setting that applies to the job, in the order of the file. */
void environment_visit(const struct job *job, enum environment_part part, setting_visitor *visit,
                       void *context);

/* Whether a setting's text is the name of a file for the shell to source. */
static inline bool setting_is_sourced(const struct clause *setting)
{
    return text_equal(setting->source, "sh");
}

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
