/* The options on a job's submit command, and who wins where two of them clash. */
#pragma once

#include "resolve/job_options.h"

/* Fills a setting such as <batch_submit>, as shell code. */
const char *fill_setting(const struct job *job, const struct place *at, const char *text);

/* What the job's files give the scheduler, in its script too. Those for the command line are shell
 * code. */
given_list command_givens(struct job *job);

/* For an option that the submission cannot do without, such as a dependency: if the user has the
 * same one, the two become one, or the job is refused. `index` is its place among the givens. */
void join_with_users(const struct job *job, given_list *givens, size_t index, const char *help);

/* Takes each option off the command line that would outrank one of the user's. */
void yield_to_user(const struct job *job, given_list *givens);
