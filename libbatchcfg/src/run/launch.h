/* The launch line of a job, and its environment. */
#pragma once

#include "resolve/job.h"

void job_launch(struct job *job, batchcfg_launcher *launcher);

/* Adds the launch line, or the reason that there is none, to the job's steps. */
void job_explain_launch(struct job *job);
