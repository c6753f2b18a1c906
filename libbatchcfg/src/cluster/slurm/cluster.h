/* A Slurm cluster, as its commands describe it to one user. */
#pragma once

#include "base/containers.h"
#include "base/text.h"

#include <limits.h>

#define UNLIMITED LONG_MAX

/* What one job may ask for. A maximum that is not set is UNLIMITED, and a minimum 0. */
enum measure {
    MOST_SECONDS,
    MOST_NODES,
    MOST_CPUS,
    MOST_GPUS,
    MOST_CPUS_PER_NODE,
    MOST_GPUS_PER_NODE,
    MOST_CPU_MINUTES,
    LEAST_NODES,
    LEAST_CPUS,
    LEAST_GPUS,
    MEASURES,
};

struct limits {
    long of[MEASURES];
    string_list others; /* that have no measure here, such as "MaxTRES billing" */
};

#define NO_LIMITS                                                                                  \
    ((struct limits){                                                                              \
        .of = {UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED}})

struct gpus {
    const char *type; /* or NULL */
    long count;
};

typedef LIST(struct gpus) gpu_list;

/* Nodes that are alike in all that a job can ask for. */
struct node_set {
    long count;
    long cores;   /* that jobs may use: reserved ones are not counted */
    long threads; /* CPUs for each core */
    gpu_list gpus;
    string_list features;
    string_list partitions;
};

typedef LIST(const struct node_set *) node_set_list;

/* Names that are let in or kept out. With both lists empty, all are let in. */
struct gate {
    string_list allowed;
    string_list denied;
};

struct partition {
    const char *name;
    const char *state; /* UP, DOWN, DRAIN or INACTIVE */
    const char *qos;   /* whose limits hold for all its jobs, or NULL */
    struct limits limits;
    long node_count;
    long cpus_per_node;   /* that its jobs may use, or UNLIMITED */
    long default_seconds; /* or UNLIMITED */
    struct gate groups;
    struct gate accounts;
    struct gate qoses;
    bool is_default;
    bool hidden;
    bool root_only;
    bool needs_reservation;
};

struct qos {
    const char *name;
    struct limits limits;
    string_list flags;
};

/* The user's membership of an account. */
struct association {
    const char *account;
    const char *partition; /* the only one that it is for, or NULL */
    string_list qoses;
    const char *default_qos; /* or NULL */
    struct limits limits;
};

struct cluster {
    const char *name;
    const char *version;
    bool selects_gpus;    /* it takes --gpus-per-node, and not just --gres */
    bool has_database;    /* for accounting */
    bool enforces_limits; /* those of QOS and associations */
    bool enforces_qos;
    bool enforces_accounts;
    LIST(struct partition) partitions;
    LIST(struct node_set *) node_sets;

    const char *user;
    string_list user_groups;

    /* From the accounting database. */
    bool knows_accounts;         /* it has answered */
    const char *database_fault;  /* why it has not, or NULL */
    const char *default_account; /* or NULL */
    LIST(struct qos) qoses;
    LIST(struct association) associations;
    struct map parents; /* account -> the one above it, whose partitions it may use too */
};

/* These return NULL if there is none. With a NULL name, they return the default. */
const struct partition *cluster_partition(const struct cluster *cluster, const char *name);
const struct association *cluster_association(const struct cluster *cluster, const char *account,
                                              const struct partition *partition);

/* NULL if there is none, or if the name is NULL. */
const struct qos *cluster_qos(const struct cluster *cluster, const char *name);

string_list cluster_partition_names(struct arena *arena, const struct cluster *cluster);
string_list cluster_qos_names(struct arena *arena, const struct cluster *cluster);

/* The nodes of a partition that Slurm shows. It may hide those that are powered down. */
node_set_list cluster_nodes(struct arena *arena, const struct cluster *cluster,
                            const struct partition *partition);

static inline long node_cpus(const struct node_set *nodes)
{
    return nodes->cores * nodes->threads;
}

/* How many GPUs of a type a node has. A NULL type stands for any. */
long node_gpus(const struct node_set *nodes, const char *type);

bool same_shape(const struct node_set *a, const struct node_set *b);

/* "64 cores of 2 threads and 4 a100 GPUs" */
const char *shape_text(struct arena *arena, const struct node_set *nodes);

/* ---- Slurm's notations for counts, times, GPUs and features ---- */

/* Digits, with K or M for powers of 1024. Anything else, such as UNLIMITED, gives `fallback`. */
long slurm_count(const char *text, long fallback);

/* The seconds in M, M:S, H:M:S or D-H[:M[:S]]. Anything else gives UNLIMITED. */
long slurm_seconds(struct arena *arena, const char *text);

/* The GPUs in a list of generic resources, such as gpu:a100:4(S:0-1),mps:400. */
gpu_list slurm_gpus(struct arena *arena, const char *resources);

/* Whether a job with this --constraint, which may be NULL, can be given a node that has these
 * features. Where a constraint has counts or brackets, any one of its names will do. */
bool constraint_admits(struct arena *arena, const char *constraint, const string_list *features);
