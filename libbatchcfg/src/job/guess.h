/* Tells whether a guess at the release matters to an answer. */
#pragma once

#include "job/resolver.h"

/* The job's size, queue, walltime, directives and submit arguments, a line for each. */
const char *job_summary(struct job *job);

/* Warns if another plausible release would answer the question otherwise. */
void check_guess(const struct job *job, job_question *question);
