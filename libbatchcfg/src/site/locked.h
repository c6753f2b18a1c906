/* How a case's files differ from the copies that case.setup left in LockedFiles. */
#pragma once

#include "site/site.h"

struct locked_changes {
    string_list settings; /* each in words, such as "NTASKS_ATM from 128 to 256" */
    bool of_jobs; /* the oldest releases keep each job's queue and walltime in the file too */
};

/* There are none if the file has no copy. */
struct locked_changes locked_changes(struct arena *arena, struct findings *findings,
                                     const struct batchcfg_site *site, const char *name);
