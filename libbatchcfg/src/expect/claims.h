/* Holds a claim against what a job gets. */
#pragma once

#include "job/uses.h"
#include "site/expectation.h"
#include "space/filling.h"

enum verdict { HOLDS, UNDECIDED, FAILS };

struct judgement {
    enum verdict verdict;
    const struct given *culprit; /* the line at fault or in doubt, or NULL if one is lacking */
    const char *found;           /* for one that fails, such as "gets --gpu-bind=closest" */
};

/* Why a claim's name cannot be trusted to mean one option of `reader`, or NULL. */
const char *doubt_about_name(struct arena *arena, const struct claim *claim,
                             const struct scheduler *reader);

static inline bool topic_is_of_batch(enum claim_topic topic)
{
    return topic == OF_QUEUE || topic == OF_OPTION;
}

/* The scheduler or launcher that reads a claim's option in this answer. NULL if it has no table. */
const struct scheduler *reader_of_claim(const struct viewpoint *viewpoint,
                                        const struct claim *claim, const struct answer *answer);

/* False for a case that the claim says nothing about: a serial one without a launcher, or one that
 * cannot be launched. */
bool claim_concerns(const struct claim *claim, const struct answer *answer);

/* The answer is that of the viewpoint's job. */
struct judgement judge_claim(const struct viewpoint *viewpoint, const struct claim *claim,
                             const struct answer *answer);
