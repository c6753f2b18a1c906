/* What the layout stage works out. */
#pragma once

#include "base/containers.h"

/* How much of a node a job may use. */
struct node_limits {
    long cpus;               /* MAX_TASKS_PER_NODE */
    long tasks;              /* MAX_MPITASKS_PER_NODE */
    long usual_tasks;        /* the same, whatever packing the user asks for */
    const char *thread_hint; /* what leaves only one CPU of each core usable, or NULL */
    long grain;              /* with WHOLE_CORES, the CPUs of a core; otherwise 0 */
};

/* The CPUs that a task keeps from the others: with WHOLE_CORES, all those of its last core too. */
static inline long cpus_taken(const struct node_limits *node, long threads)
{
    if (node->grain == 0 || threads <= node->grain)
        return threads;
    return (threads + node->grain - 1) / node->grain * node->grain;
}

struct layout {
    long tasks;
    long threads;
    long per_node;
    long nodes; /* with the spare ones */
    long spare_nodes;
    bool is_sized;     /* the workflow gives the job a size of its own, */
    long mem_per_task; /* and this, or 0 */
};

/* The tasks of one component. */
struct task_range {
    const char *component; /* or "", if they are all alike */
    long root;
    long tasks;
    long stride;
    long threads;
};

typedef LIST(struct task_range) task_range_list;

struct case_layout {
    struct node_limits node;
    struct layout whole;
    task_range_list ranges; /* empty in a layout that is only supposed */
};

/* What a queue's limits are held against. */
struct extent {
    long nodes;
    long tasks;
};
