/* Whether a user's jobs may go somewhere, by Slurm's rules for partitions, QOS and accounts. */
#pragma once

#include "cluster/slurm/cluster.h"

/* Where a job goes. */
struct route {
    const struct partition *partition;
    const char *qos;     /* NULL for the user's default */
    const char *account; /* likewise */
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

/* Whether the partition admits or denies accounts that may be above the job's, and are hidden. */
bool route_may_be_closed(struct arena *arena, const struct cluster *cluster,
                         const struct route *route);
