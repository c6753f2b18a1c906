/* A resolved job, reduced to what is put to Slurm and held against the cluster. */
#pragma once

#include "analysis/witness.h"
#include "cluster/sbatch.h"
#include "resolve/uses.h"

/* A number that the machine's file states. */
struct figure {
    const char *name;
    long value; /* 0 if it is not stated */
    const struct place *at;
};

struct prospect {
    const char *job;
    const char *queue_name;
    const struct queue *queue; /* NULL if it is not listed */
    const struct place *at;    /* the queue's, or else the batch block's */
    const char *walltime;
    long nodes;
    long tasks_per_node;
    long threads;
    bool is_sized; /* the workflow gives it a size of its own */

    struct figure max_cpus;
    struct figure max_tasks;
    struct figure max_gpus;

    struct proposal proposal;
    struct uses uses;
    const char *unknown; /* why the proposal is not all that sbatch would get, or NULL */
    const char *remedy;  /* for that, or NULL */
    const char *command; /* that resolves it */
};

typedef LIST(const struct prospect *) prospect_list;

/* It lives in the job's arena. `witness` is the case that the job is of. */
struct prospect *prospect_of(struct job *job, const struct witness *witness);

struct gpu_need {
    gpu_list gpus; /* that each node must have */
    const struct place *at;
};

struct gpu_need gpus_needed(struct arena *arena, const struct uses *uses);

/* How many GPUs a job of this size takes of each node, on average. */
long gpus_taken_per_node(struct arena *arena, const struct uses *uses, long nodes,
                         long tasks_per_node);
