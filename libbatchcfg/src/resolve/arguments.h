/* The arguments of a job's submit command. */
#pragma once

#include "resolve/job.h"

typedef LIST(const struct argument *) argument_list;

/* Those that apply, unfilled. */
argument_list select_arguments(struct job *job);

/* Filled, as shell code. An argument whose variable is empty is dropped, with its flag. */
const char *job_arguments(struct job *job);

/* Warns, or in a submission refuses, if the machine needs a project and there is none. */
void check_project(struct job *job);
