/* What Slurm would give a job, counted as its limits count it. */
#pragma once

#include "cluster/slurm/cluster.h"
#include "job/uses.h"

struct footprint {
    const struct partition *partition;
    const struct node_set *node; /* that it would run on; NULL if Slurm hides them */
    const struct uses *uses;
    bool is_whole; /* it has its nodes to itself */
    long nodes;

    /* Over all its nodes. The first two may be UNKNOWN. */
    long cpus;
    long memory; /* MB */
    gpu_list gpus;

    long least_cpus; /* that it needs of one node, with any that MaxMemPerCPU adds */
};

/* `job` has the partition, the node and the options. It has the nodes too, in case those options do
 * not say, and the CPUs that sbatch has forecast, or 0. */
struct footprint footprint_of(struct arena *arena, const struct cluster *cluster,
                              struct footprint job);

/* How much it has of one of Slurm's trackable resources, such as gres/gpu; or UNKNOWN. */
double footprint_amount(struct arena *arena, const struct cluster *cluster,
                        const struct footprint *footprint, const char *resource);

#define MEMORY_KEYS "--mem --mem-per-cpu --mem-per-gpu"

struct gpu_need {
    gpu_list gpus; /* that each node must have */
    const struct place *at;
};

struct gpu_need gpus_needed(struct arena *arena, const struct uses *uses);
