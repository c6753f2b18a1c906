/* Runs the stages in order: the machine, its blocks, the workflow, the layout, the queue.
 * Everything that asks about a case starts here, and then has the text made from the job. */
#pragma once

#include "resolve/job.h"

/* Only the first stages: the user's values, the machine and the compset. */
struct variables *case_open(struct arena *arena, struct findings *findings,
                            const struct batchcfg_site *site, const struct request *request);

/* The remaining stages. */
struct job *job_of_case(struct variables *variables, const struct request *request);

/* Both, once the user's options are read back: the job that the request names. It refuses a case
 * that has no answer. */
struct job *job_open(struct arena *arena, struct findings *findings,
                     const struct batchcfg_site *site, const struct request *request);

/* Another job of the same case. */
struct job *job_sibling(const struct job *job, const struct job_spec *spec);

/* One that is only listed, and whose traps must not stop those that are queued. */
struct job *job_for_show(const struct job *job, const struct job_spec *spec);

/* A job of the same case, opened afresh with changes to the user's values (see trial.h) or for a
 * script that is kept. Either may be NULL. */
struct job *job_reopen(const struct job *job, const struct job_spec *spec,
                       const struct map *changes, const struct kept_script *kept);

/* Ends a call: warns of values that nothing used, and under `strict` refuses any warning. */
void job_finish(const struct job *job);

/* For analysis, which asks about classes of cases, and may lack what a real case must have. The
 * platform and the size are given, the values are taken unchecked, and no trap is looked for. */
struct job *job_suppose(struct arena *arena, struct findings *findings,
                        const struct platform *platform, const struct request *request,
                        struct extent extent);
