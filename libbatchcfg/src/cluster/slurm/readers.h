/* Readers of what Slurm's commands print. The fields are those of every version from 20.11 to
 * 26.05. A field or line that is missing or not understood sets no limit. */
#pragma once

#include "cluster/slurm/cluster.h"

/* scontrol show config */
void read_slurm_config(struct arena *arena, struct cluster *cluster, const char *output);

/* scontrol --oneliner show partitions, and show nodes */
void read_slurm_partitions(struct arena *arena, struct cluster *cluster, const char *output);
void read_slurm_nodes(struct arena *arena, struct cluster *cluster, const char *output);

/* sacctmgr --noheader --parsable2, with the columns that the cluster's version has. The user's
 * associations and the accounts have the same columns. */
const char *qos_columns(struct arena *arena, const struct cluster *cluster);
const char *association_columns(struct arena *arena, const struct cluster *cluster);
void read_slurm_qoses(struct arena *arena, struct cluster *cluster, const char *output);
void read_slurm_associations(struct arena *arena, struct cluster *cluster, const char *output);

/* scontrol --oneliner show assoc_mgr, after those. Only it has how much of each budget is used, and
 * it may show the accounts that sacctmgr hides. */
void read_slurm_usage(struct arena *arena, struct cluster *cluster, const char *output);

struct forecast {
    const char *start;     /* NULL if Slurm has not accepted the job */
    const char *partition; /* or NULL */
    long cpus;             /* that it would be given, or 0 */
};

/* sbatch --test-only */
struct forecast read_slurm_forecast(struct arena *arena, const char *output);
