/* How large and how long a job may be, by the rules of Slurm's acct_policy.c.
 *
 * `sbatch --test-only` cannot be left to say. Unless a site sets EnforcePartLimits and DenyOnLimit,
 * it accepts a job that is over a limit, and gives it a starting time that never comes. */
#pragma once

#include "cluster/slurm/footprint.h"
#include "cluster/slurm/policy.h"

struct bound {
    long value;
    const char *source; /* what sets it, such as "QOS 'debug'"; NULL if nothing does */
    const char *limit;  /* from which it is worked out, such as "GrpTRES=cpu=64"; or NULL */
};

/* The nodes are for jobs that take as much of each as the footprint does, and the times are for the
 * footprint itself. */
struct allowance {
    struct bound most_nodes;
    struct bound least_nodes;
    struct bound most_seconds;
    struct bound scaled_seconds; /* the tightest of the times that shrink as a job grows */
    struct bound seconds_left;   /* in a budget, after what has been used */
    long most_memory;            /* MB of one node, or UNLIMITED */
    string_list doubts;          /* limits that may hold the job, and cannot be judged */
};

struct allowance route_allowance(struct arena *arena, const struct cluster *cluster,
                                 const struct route *route, const struct footprint *footprint);

/* "the QOS 'long' allows 4 nodes, by MaxTRESPU=cpu=128", for the verb "allows" and "4 nodes". */
const char *bound_text(struct arena *arena, struct bound bound, const char *verb,
                       const char *amount);

/* The most memory that a job on whole nodes can have of each. */
struct memory_offer {
    long megabytes;
    const char *option; /* that asks for it */
};

/* The footprint must have a node. */
struct memory_offer memory_offer(struct arena *arena, const struct footprint *footprint,
                                 const struct allowance *allowance);
