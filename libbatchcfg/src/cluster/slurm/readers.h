/* Readers of what Slurm's commands print. The fields are those of every version from 20.11 to
 * 26.05. A field or line that is missing or not understood sets no limit. */
#pragma once

#include "cluster/slurm/cluster.h"

/* scontrol show config */
void read_slurm_config(struct arena *arena, struct cluster *cluster, const char *output);

/* scontrol --oneliner show partitions, and show nodes */
void read_slurm_partitions(struct arena *arena, struct cluster *cluster, const char *output);
void read_slurm_nodes(struct arena *arena, struct cluster *cluster, const char *output);

/* sacctmgr --noheader --parsable2, with these formats */
#define ASSOCIATION_TRES "MaxTRES,GrpTRES,MaxTRESPerNode,MaxTRESMinsPerJob"
#define QOS_TRES "MinTRES,MaxTRES,MaxTRESPU,MaxTRESPA,GrpTRES,MaxTRESPerNode,MaxTRESMinsPerJob"
#define QOS_FORMAT ("format=Name,Flags,MaxWall," QOS_TRES)
#define ASSOCIATION_FORMAT ("format=Account,Partition,QOS,DefaultQOS,MaxWall," ASSOCIATION_TRES)
#define PARENT_FORMAT "format=Account,ParentName"
void read_slurm_qoses(struct arena *arena, struct cluster *cluster, const char *output);
void read_slurm_associations(struct arena *arena, struct cluster *cluster, const char *output);
void read_slurm_parents(struct arena *arena, struct cluster *cluster, const char *output);

struct forecast {
    const char *start;     /* NULL if Slurm has not accepted the job */
    const char *partition; /* or NULL */
};

/* sbatch --test-only */
struct forecast read_slurm_forecast(struct arena *arena, const char *output);
