/* Proves an expectation of one machine, class by class. */
#pragma once

#include "site/expectation.h"
#include "site/site.h"
#include "space/space.h"

struct proof {
    const struct claim *claim;
    batchcfg_verdict verdict;
    const char *reason;     /* what the failing case gets, or what is in the way; or NULL */
    const struct place *at; /* the line at fault, or NULL */
    const char *example;    /* of a broken one: the failing case in words, */
    const char *command;    /* and the command that shows it */
};

typedef LIST(struct proof) proof_list;

/* One for each claim. Only a real case that has been resolved can break one. */
proof_list prove(struct arena *arena, const struct platform *platform,
                 const struct expectation *expectation);
