/* What a cluster lets a job do, by Slurm's rules for partitions, QOS and associations.
 *
 * `sbatch --test-only` cannot be left to say. Unless a site sets EnforcePartLimits and DenyOnLimit,
 * it accepts a job that is over a limit, and gives it a starting time that never comes. */
#pragma once

#include "cluster/slurm/cluster.h"

/* Where a job goes. */
struct route {
    const struct partition *partition;
    const char *qos;     /* NULL for the user's default */
    const char *account; /* likewise */
};

/* What a job takes of each node, and how many nodes there are for it. */
struct footprint {
    long cpus;
    long gpus;
    long node_count;
};

struct bound {
    long value;
    const char *source; /* what sets it, such as "QOS 'debug'"; NULL if nothing does */
    bool physical;      /* it is no policy, but the number of nodes that there are */
};

struct allowance {
    struct bound most_seconds;
    struct bound most_nodes;
    struct bound least_nodes;
    struct bound most_cpu_minutes;
    string_list others; /* limits that are not worked out, each with what sets it */
};

/* The name of the QOS that the job gets, or NULL if it is not known. */
const char *route_qos(const struct cluster *cluster, const struct route *route);

/* Why the user's jobs cannot run there, as words that follow the partition's name, or NULL. */
const char *route_obstacle(struct arena *arena, const struct cluster *cluster,
                           const struct route *route);

/* Why a partition is not open to the user's groups, in the same form, or NULL. Slurm makes an
 * exception for root, and this does not. */
const char *partition_exclusion(struct arena *arena, const struct cluster *cluster,
                                const struct partition *partition);

struct allowance route_allowance(struct arena *arena, const struct cluster *cluster,
                                 const struct route *route, struct footprint footprint);
