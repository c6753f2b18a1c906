/* The queue stage: which queue takes a demand. */
#pragma once

#include "resolve/demand.h"
#include "site/platform.h"

/* A job's queue and walltime. */
struct booking {
    const struct queue *queue; /* NULL if it is not listed */
    const char *queue_name;
    batchcfg_fit fit;
    struct timing time;
    bool time_is_requested;
    bool is_forced;                 /* the user has set the queue outright */
    bool is_stored;                 /* a case directory holds it, and nothing was chosen */
    const char *walltime;           /* as the scheduler will get it */
    const struct queue *ill_formed; /* one that was tried, and on which CIME would stop; or NULL */
};

/* The walltime is still absent if the demand has none: see walltime.h. */
struct booking choose_queue(struct findings *findings, const struct platform *platform,
                            const struct demand *demand);

bool queue_takes_size(const struct queue *queue, struct extent extent);

/* The queue to fall back on. It refuses, where CIME only says "No queues found". */
const struct queue *default_queue(struct findings *findings, const struct platform *platform);
