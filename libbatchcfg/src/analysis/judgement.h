/* Holds a claim against the options or variables that one case is given. */
#pragma once

#include "resolve/uses.h"
#include "site/expectation.h"

enum verdict { HOLDS, UNDECIDED, FAILS };

struct judgement {
    enum verdict verdict;
    const struct given *culprit; /* the line at fault or in doubt, or NULL if one is lacking */
    const char *found;           /* for one that fails, such as "gets --gpu-bind=closest" */
};

/* `value` is the claim's, filled like the uses. */
struct judgement judge_option(struct arena *arena, const struct claim *claim, const char *value,
                              const struct uses *uses);

/* A setting without a name is a file that is sourced. */
struct judgement judge_variable(struct arena *arena, const struct claim *claim, const char *value,
                                const given_list *settings);

/* Why a claim's name cannot be trusted to mean one option of `reader`, or NULL. */
const char *doubt_about_name(struct arena *arena, const struct claim *claim,
                             const struct scheduler *reader);
