/* What can be wrong with a case although each of its jobs has an answer. */
#pragma once

#include "job/job.h"

void check_idle_nodes(struct job *job);

/* The rest need a case directory. */

/* Warns of changes since case.setup. False if the case's scripts are to be written afresh. */
bool check_locked_files(struct job *job);

/* Notes a case that is not set up or built. */
void note_readiness(struct job *job);

/* Notes what the job would get in a new case of the same size. */
void compare_with_new_case(struct job *job);
