/* A Slurm cluster, as its commands describe it to one user. */
#pragma once

#include "base/limits.h"
#include "cluster/draft.h"

#define UNKNOWN (-1)
#define LARGEST_AMOUNT 1e15 /* far above any real one, and exact in a double */

/* ---- The limits of the accounting database ---- */

enum measure {
    MOST,      /* of a resource, over all of a job's nodes */
    LEAST,     /* likewise */
    EACH_NODE, /* the most of it on one node */
    MINUTES,   /* the most of it times the job's minutes */
    BUDGET,    /* likewise, and past jobs count too */
    JOBS,      /* that may run at once */
};

/* A limit on all the jobs of a user, an account or a group is also one on each job. */
struct limit_kind {
    const char *name; /* sacctmgr's */
    enum measure measure;
    bool is_for_qos; /* an association cannot have it */
    int since;       /* the first version that enforces it */
};

/* Ends with a NULL name. */
extern const struct limit_kind limit_kinds[];

static inline bool limit_is_groups(const struct limit_kind *kind)
{
    return text_starts(kind->name, "Grp");
}

struct limit {
    const struct limit_kind *kind;
    const char *resource; /* NULL for a limit on time alone, or on jobs */
    double value;         /* memory is in MB, and time in minutes */
    double used;          /* of a budget, or UNKNOWN */
    const char *text;     /* such as GrpTRES=cpu=64 */
};

typedef LIST(struct limit) limit_list;

/* ---- Nodes and partitions ---- */

struct memory {
    long megabytes; /* 0 for all that a node has */
    enum { PER_NODE, PER_CPU, PER_GPU } per;
};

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
    long memory;  /* MB that jobs may use */
    gpu_list gpus;
    bool has_other_gres;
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
    long node_count;
    long least_nodes;
    long most_nodes; /* these four may be UNLIMITED */
    long most_seconds;
    long default_seconds;
    long cpus_per_node; /* that its jobs may use */
    struct memory default_memory;
    struct memory most_memory;
    long default_gpu_memory; /* or 0 */
    string_list billing_weights;
    struct gate groups;
    struct gate accounts;
    struct gate qoses;
    bool is_default;
    bool is_exclusive; /* every job gets whole nodes */
    bool hidden;
    bool root_only;
    bool needs_reservation;
};

/* ---- Accounting ---- */

struct qos {
    const char *name;
    limit_list limits;
    string_list flags;
    double limit_factor; /* or 0 */
    double usage_factor;
};

/* The user's membership of an account, or an account itself. */
struct association {
    const char *account;
    const char *partition; /* the only one that it is for, or NULL */
    string_list qoses;
    const char *default_qos; /* or NULL */
    limit_list limits;

    const char *parent; /* of an account; NULL if it has none, or that is hidden */
    bool is_shown;      /* an account is known by more than its name */
};

struct cluster {
    const char *name;
    const char *version;
    int release;         /* 2205 for 22.05 */
    bool selects_gpus;   /* it takes --gpus-per-node, and not just --gres */
    bool rations_memory; /* memory is a consumable resource */
    bool gives_cores;    /* and not single threads */
    const char *priority_flags;
    bool has_database;    /* for accounting */
    bool enforces_limits; /* those of QOS and associations */
    bool enforces_safely; /* a job starts only if its budgets cover all its time */
    bool enforces_qos;
    bool enforces_accounts;
    struct partition defaults; /* for what a partition does not set */
    LIST(struct partition) partitions;
    LIST(struct node_set *) node_sets;
    const char *refusal; /* why it does not show its partitions or nodes, or NULL */

    const char *user;
    string_list user_groups;

    /* From the accounting database. */
    bool knows_accounts;         /* it has answered */
    const char *database_fault;  /* why it has not, or NULL */
    const char *default_account; /* or NULL */
    LIST(struct qos) qoses;
    LIST(struct association) associations; /* the user's */
    struct map accounts;                   /* name -> association */
};

/* An association, and the accounts above it as far as they are known. */
struct lineage {
    LIST(const struct association *) links;
    bool is_whole;     /* it reaches the root */
    bool shows_limits; /* and none is known only by its name */
};

struct lineage cluster_lineage(struct arena *arena, const struct cluster *cluster,
                               const struct association *own);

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

/* A NULL type stands for any. */
long gpus_count(const gpu_list *list, const char *type);

static inline long node_gpus(const struct node_set *nodes, const char *type)
{
    return gpus_count(&nodes->gpus, type);
}

/* Of two counts. It stops far above any real one, so that it cannot overflow. */
long capped_product(long a, long b);

bool same_shape(const struct node_set *a, const struct node_set *b);

/* "64 cores of 2 threads and 4 a100 GPUs" */
const char *shape_text(struct arena *arena, const struct node_set *nodes);

/* ---- Slurm's notations for counts, times, GPUs and features ---- */

/* Digits, with K or M for powers of 1024. Anything else, such as UNLIMITED, gives `fallback`. */
long slurm_count(const char *text, long fallback);

/* Reads a decimal number, whatever the locale, and moves past it. */
double slurm_real(const char **text);

/* What a suffix such as G multiplies by. Memory is counted in MB. */
double slurm_unit(char suffix, bool is_memory);

/* The number, with any suffix, that a text starts with; or else `fallback`. */
double slurm_amount(const char *text, bool is_memory, double fallback);

/* The seconds in M, M:S, H:M:S or D-H[:M[:S]]. Anything else gives UNLIMITED. */
long slurm_seconds(struct arena *arena, const char *text);

/* The GPUs in a list of generic resources, such as gpu:a100:4(S:0-1),mps:400. */
gpu_list slurm_gpus(struct arena *arena, const char *resources);

/* Whether a job with this --constraint, which may be NULL, can be given a node that has these
 * features. Where a constraint has counts or brackets, any one of its names will do. */
bool constraint_admits(struct arena *arena, const char *constraint, const string_list *features);
