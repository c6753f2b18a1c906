/* Where on the cluster a job would run, and whether what it names there exists. */
#pragma once

#include "cluster/slurm/policy.h"
#include "cluster/slurm/sbatch.h"

struct destination {
    struct route route;  /* its partition is NULL if the job has nowhere to go */
    node_set_list nodes; /* that have the job's features and GPUs; none if Slurm hides any */
    long cpus;           /* that sbatch has forecast, or 0 */

    bool has_unknown_qos; /* whose limits may replace the partition's */
    bool is_closed;       /* the user's jobs do not start there */
};

/* Reports what is missing or closed. `ruling` is NULL if sbatch was not asked. A job that it has
 * accepted is taken to be sound, since a site's submit filter may rewrite any name. */
struct destination find_destination(struct report *report, const struct cluster *cluster,
                                    const struct test_job *test_job, const struct ruling *ruling);
