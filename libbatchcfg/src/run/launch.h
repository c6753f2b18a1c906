/* The launch line of a job, and its environment. */
#pragma once

#include "case/expand.h"
#include "job/job.h"

/* What a launcher's two texts were made of, before they were quoted for the shell. */
struct launch_pieces {
    piece_list command;
    piece_list exports;
};

struct launch_pieces job_launch(struct job *job, batchcfg_launcher *launcher);

/* The line alone, without working out the rest of the environment. */
const char *job_launch_command(struct job *job);

/* Warns if the primary job's launch line does not suit the job. */
void job_check_launch(struct job *job);

/* Adds the launch line and its ranks, or the reason that there is none, to the job's steps. */
void job_explain_launch(struct job *job);
