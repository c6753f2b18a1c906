/* Looks in a cell for a real case that breaks a claim. */
#pragma once

#include "analysis/judgement.h"
#include "analysis/witness.h"

struct suspicion {
    const struct space *space;
    const struct platform *platform;
    size_t cell;
    const struct expectation *expectation;
    const struct claim *claim;
    string_list unknown; /* the variables whose values may decide it */
};

struct counterexample {
    bool found;
    struct witness witness;
    struct judgement judgement;
    const char
        *refusal; /* if none was found, why a case that was tried does not resolve; or NULL */
};

struct counterexample find_counterexample(struct arena *arena, const struct suspicion *suspicion);
