/* What would this case get, with these changes? A trial reports nothing, and may be refused. */
#pragma once

#include "resolve/job.h"

/* Something to learn of a job. It may refuse, as the resolver does. */
typedef const char *job_question(struct job *job);

struct trial {
    struct job *job;                    /* NULL if the case or the question is refused, */
    const batchcfg_diagnostic *refusal; /* and then why */
    const char *answer;                 /* to the question */
    struct variables *of_case;          /* as far as they got; NULL if case_open refused */
};

/* Resolves the request with `changes`, and puts the question to its job. Either may be NULL. All
 * that it makes is in `arena`. */
struct trial try_case(struct arena *arena, const struct batchcfg_site *site,
                      const struct request *request, const struct map *changes,
                      job_question *question);

/* A copy, whose values have the changes: a variable's name -> its text, or NULL to unset it. */
struct request *request_with(struct arena *arena, const struct request *request,
                             const struct map *changes);

/* The request that gives this very job, which may be a sibling of the one that was asked for. */
struct request *request_for_job(struct arena *arena, const struct job *job);

/* The changes that set one variable. */
const struct map *one_change(struct arena *arena, const char *name, const char *value);
