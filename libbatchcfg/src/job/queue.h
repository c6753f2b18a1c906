/* What a job asks of the queues, and which of them takes it. */
#pragma once

#include "case/variables.h"
#include "job/limits.h"
#include "site/site.h"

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
    bool is_stored; /* it is all a case directory's, so xmlchange is the way to mend it */
    struct timing time;
};

/* From the user's request, the case directory's and the workflow's. */
struct demand demand_of_job(struct variables *variables, bool is_primary);

/* What the demand would ask of the scheduler in this queue. */
struct ask ask_of_demand(const struct demand *demand, const char *queue);

/* Whether the user has requested a queue or a walltime. */
bool user_requests(const struct variables *variables);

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

/* The walltime is still absent if the demand has none. */
struct booking choose_queue(struct findings *findings, const struct platform *platform,
                            const struct demand *demand);

/* CIME keeps any space around a name, so that no request or selector can name such a queue. */
const char *queue_name_in_cime(const struct queue *queue);

/* The first that CIME knows by this name, or NULL. */
const struct queue *queue_named(const struct batch *batch, const char *name);

bool queue_takes_size(const struct queue *queue, struct extent extent);

/* Which limit keeps out a size that the queue does not take, in words. */
const char *size_refusal(struct arena *arena, const struct queue *queue, struct extent extent);

/* The queue to fall back on. It refuses, where CIME only says "No queues found". */
const struct queue *default_queue(struct findings *findings, const struct platform *platform);
