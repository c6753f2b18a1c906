/* What a job asks of the queues. queue.c and walltime.c answer it, in that order. */
#pragma once

#include "resolve/job.h"

struct wish {
    const char *queue; /* or NULL */
    struct extent extent;
    struct duration time;
    const char *time_origin;
    const struct xml_node *time_node;
    bool time_is_forced; /* no queue's limit replaces it */
};

/* From the user's request, the case directory's and the workflow's. */
struct wish make_wish(struct job *job);

/* Whether the user has asked for a queue or a walltime. */
bool user_asks(const struct job *job);

void set_time(struct wish *wish, struct duration time, const char *origin,
              const struct xml_node *node);

/* The queue to fall back on. It refuses, where CIME only says "No queues found". */
const struct queue *default_queue(struct job *job);

void settle_walltime(struct job *job, struct wish *wish);
