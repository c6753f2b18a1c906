/* The cases that a verification asks about. */
#pragma once

#include "cluster/test_job.h"

/* Whether the user asks about particular cases, and not the whole machine: by giving a size, queue,
 * walltime, test, suite or case directory. */
bool names_one_case(const struct batchcfg_site *site, const struct request *request);

/* The user's job as it stands. In a case directory, also those that would be submitted after it. */
test_job_list cases_of_user(struct report *report, struct job *usual);

/* Whether those cases are all the tests of a suite. */
bool names_suite(const struct request *request);

/* One test for each distinct job of the suite. A test that has no job is an error. */
test_job_list cases_of_suite(struct report *report, const struct batchcfg_site *site,
                             const struct request *request);

/* One job of each class on the machine of `usual`, which is the user's case as it stands. A class
 * is a job of the workflow, a queue, and a set of directives and arguments. Each has the fewest
 * whole nodes and the longest time that its queue takes: with the most nodes, one that is down
 * would fail it. All the queues come before any comes twice. What has no job is reported as
 * unchecked. */
test_job_list cases_of_machine(struct report *report, struct job *usual);
