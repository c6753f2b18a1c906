/* A job's script, from its template. */
#pragma once

#include "job/job.h"

enum language { LANGUAGE_SHELL, LANGUAGE_PYTHON, LANGUAGE_UNKNOWN };

/* By the name of the interpreter on its #! line, through `env` too. Without one it is the shell. */
enum language language_of(struct arena *arena, const char *script);

/* For a submit command that gives the job's arguments. It refuses a template that loses directives.
 */
const char *job_script(struct job *job);

/* For the scheduler's command alone: the job's arguments are directives too. A script of CIME's
 * keeps CIME's text, and a note gives its submit command. */
const char *job_whole_script(struct job *job);
