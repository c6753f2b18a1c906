/* The command that submits one job, and who wins where two of its options clash. */
#pragma once

#include "job/options.h"

/* What the job's files give the scheduler, in its script too. Those for the command line are shell
 * code. */
given_list command_givens(struct job *job);

/* Takes each option off the command line that would outrank one of the user's. */
void yield_to_user(const struct job *job, given_list *givens);

/* Shell code. The job waits for those whose `ids` are given. */
const char *submit_command(struct job *job, const batchcfg_submit_options *options,
                           const char *script, const string_list *ids);
