/* What a new port is to say, decided from the cluster: its nodes, its requests and its queues. */
#pragma once

#include "cluster/slurm/commands.h"
#include "cluster/slurm/policy.h"

struct draft_queue {
    const char *name;
    struct route route;
    struct allowance allowance;
    const char *option; /* that only its jobs need, or NULL */
    bool is_default;
};

typedef LIST(struct draft_queue) draft_queue_list;

struct draft {
    const struct cluster *cluster;
    const struct node_set *node; /* stands for all the nodes of its shape */
    bool by_qos;                 /* the queues are QOS, and not partitions */
    string_list requests;        /* options that every job needs */
    const char *account;         /* or NULL */
    draft_queue_list queues;     /* the default first, and then from the shortest up */
};

/* It puts one small job in each queue to sbatch, and keeps the queues that take it. Each choice,
 * and each partition that is left out, gets a note. `selects_queue` says whether the model can give
 * one queue an option of its own. It refuses if no queue is left. */
struct draft draft_port(struct arena *arena, const struct slurm *slurm,
                        const struct cluster *cluster, const batchcfg_init_options *options,
                        bool selects_queue);
