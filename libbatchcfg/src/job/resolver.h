/* Runs the stages in order: the machine, its blocks, the workflow, the layout, the queue.
 * Everything that asks about a case starts here, and then has the text made from the job. */
#pragma once

#include "case/variables.h"
#include "job/job.h"

/* The variables of the case's job of that name, or of its primary job for NULL. It gives NULL if
 * there is no such job, or the case's jobs are not known yet. */
struct variables *variables_of_job(struct variables *asker, const char *name);

/* Says that an answer is the catalogue's, whose machines have the names of the models' own. */
void note_catalogue(struct findings *findings, const struct batchcfg_site *site);

/* Only the first stages: the user's values, the machine and the compset. */
struct variables *case_open(struct arena *arena, struct findings *findings,
                            const struct batchcfg_site *site, const struct request *request);

/* The job that the request names, once the user's options are read back. It refuses a case that has
 * no answer. */
struct job *job_open(struct arena *arena, struct findings *findings,
                     const struct batchcfg_site *site, const struct request *request);

/* Another job of the same case. */
struct job *job_sibling(const struct job *job, const struct job_spec *spec);

/* One that is only listed, and whose traps and warnings are of no concern. */
struct job *job_for_show(const struct job *job, const struct job_spec *spec);

/* A job of the same case, opened afresh with changes to the user's values (see request_with) or for
 * a script that is kept. Either may be NULL. */
struct job *job_reopen(const struct job *job, const struct job_spec *spec,
                       const struct map *changes, const struct kept_script *kept);

/* The job with the layout that its launch line gets. That is another only if case.setup has
 * corrected the case after it wrote the directives: see case/gpus.h. */
struct job *job_as_it_runs(struct job *job);

/* Ends a call: warns of values that nothing used, and of a guess that matters to the call's
 * `answer`. Under `strict` it refuses any warning. */
void job_finish(const struct job *job, job_question *answer);

/* For analysis, which asks about classes of cases, and may lack what a real case must have. The
 * platform and the size are given, the values are taken unchecked, and no trap is looked for. */
struct job *job_suppose(struct arena *arena, struct findings *findings,
                        const struct platform *platform, const struct request *request,
                        struct extent extent);

/* ---- What would this case get, with these changes? ---- */

/* The answer, or NULL if it is refused. The findings go to `aside`, which may be NULL. */
const char *ask_job(struct job *job, job_question *question, struct findings *aside);

struct trial {
    struct job *job;                    /* NULL if the case or the question is refused, */
    const batchcfg_diagnostic *refusal; /* and then why */
    const char *answer;                 /* to the question */
    struct variables *of_case;          /* as far as they got; NULL if case_open refused */
};

/* Resolves the request with `changes`, and puts the question to its job. Either may be NULL. It
 * reports nothing, and all that it makes is in `arena`. */
struct trial try_case(struct arena *arena, const struct batchcfg_site *site,
                      const struct request *request, const struct map *changes,
                      job_question *question);

/* A copy, whose values have the changes: a variable's name -> its text, or NULL to unset it. */
struct request *request_with(struct arena *arena, const struct request *request,
                             const struct map *changes);

/* The changes that set one variable. */
const struct map *one_change(struct arena *arena, const char *name, const char *value);
