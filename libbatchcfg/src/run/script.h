/* A job's script, from its template. */
#pragma once

#include "resolve/job.h"

/* For a submit command that gives the job's arguments. It refuses a template that loses directives.
 */
const char *job_script(struct job *job);

/* For the scheduler's command alone: the job's arguments are directives too. A script of CIME's
 * keeps CIME's text, and a note gives its submit command. */
const char *job_whole_script(struct job *job);

/* Its file name in the case directory. */
const char *job_script_name(const struct job *job);
