/* Holds a job whose queue and walltime are settled against the limits of that queue. */
#pragma once

#include "case/sizes.h"
#include "site/site.h"

/* What the scheduler is asked for. */
struct ask {
    const char *job;
    const char *queue;
    struct extent extent;
    struct duration time; /* which may be absent */
    bool zero_is_unlimited;
    const struct place *queue_at; /* to blame; either may be NULL */
    const struct place *time_at;
    const char *help; /* where xmlchange would not mend it; otherwise NULL */
};

/* Why the queue would refuse the walltime, or NULL. */
const char *time_refusal(struct arena *arena, const struct platform *platform,
                         const struct queue *queue, const struct ask *ask);

/* Warns of a queue that is not listed, and of each limit that the job is outside. The help has the
 * xmlchange that mends it. */
void check_ask(struct findings *findings, const struct platform *platform, const struct ask *ask);

/* For a job that its queue does not take: the xmlchange that mends that, if there is one. */
const char *help_with_limits(struct arena *arena, const struct platform *platform,
                             const struct ask *ask);
