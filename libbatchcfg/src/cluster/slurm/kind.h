/* Choosing one kind of node for a port, and how a job asks for it. A kind is a shape: cores,
 * threads and GPUs. */
#pragma once

#include "cluster/slurm/cluster.h"

struct kind {
    const struct node_set *node; /* NULL if no node will do */
    const char *constraint;      /* or NULL */
    bool is_exact;               /* no other kind answers the same request */
};

/* The commonest kind in a partition, among the nodes that `constraint` admits. Without one, it
 * finds a constraint where that kind shares a partition with others. */
struct kind kind_of_partition(struct arena *arena, const struct cluster *cluster,
                              const struct partition *partition, const char *constraint);

/* The nodes of the kind that a partition has, as one set with the least memory of any. */
struct node_set kind_nodes(struct arena *arena, const struct cluster *cluster,
                           const struct kind *kind, const struct partition *partition);

/* The options that ask for the kind's features and GPUs. */
string_list kind_requests(struct arena *arena, const struct cluster *cluster,
                          const struct kind *kind);
