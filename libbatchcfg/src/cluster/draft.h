/* What a new port is to say: its nodes, its requests and its queues. */
#pragma once

#include "base/findings.h"
#include "scheduler/scheduler.h"

#include <limits.h>

#define UNLIMITED LONG_MAX

struct draft_queue {
    const char *name;
    long least_nodes;
    long most_nodes; /* these three may be UNLIMITED */
    long most_seconds;
    long default_seconds;
    string_list options; /* that its jobs need */
    bool is_default;
};

struct draft {
    const struct scheduler *scheduler;
    const char *cluster; /* NULL if none was asked */
    const char *user;    /* or NULL */
    const char *account; /* or NULL */

    const char *shape; /* of a node, in words */
    long cores;
    long threads; /* of each core */
    long gpus;

    bool by_qos;          /* the queues are Slurm's QOS, and not its partitions */
    string_list requests; /* options that every job needs */
    LIST(struct draft_queue) queues;
};

/* From the options alone, with no cluster to ask. It notes what is therefore not checked. */
struct draft draft_described(struct findings *findings, const batchcfg_init_options *options);
