/* What a job asks of the queues. */
#pragma once

#include "resolve/variables.h"

/* A walltime, and where it is from. */
struct timing {
    struct duration duration; /* which may be absent */
    const char *origin;       /* in words */
    const struct place *at;   /* NULL if it is the user's */
    bool is_forced;           /* no queue's limit replaces it */
};

struct demand {
    const char *job;
    struct extent extent;
    const char *queue;        /* that is requested, or NULL */
    const char *forced_queue; /* that is set outright, or NULL */
    bool takes_unlisted;      /* a requested queue need not be listed */
    bool is_final;            /* the scheduler is asked for that queue, even if it does not fit */
    bool insists;             /* it is an error if no queue fits */
    bool is_test;
    struct timing time;
};

/* From the user's request, the case directory's and the workflow's. */
struct demand demand_of_job(struct variables *variables, bool is_primary);

/* Whether the user has requested a queue or a walltime. */
bool user_requests(const struct variables *variables);
