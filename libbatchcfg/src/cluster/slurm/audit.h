/* Comparing a machine's numbers with the cluster's. Where the file is stricter, that is a note. */
#pragma once

#include "cluster/slurm/destination.h"

/* The limits of the job's queue, and the shape of the machine's node. */
void audit_machine(struct report *report, const struct cluster *cluster,
                   const struct test_job *test_job, const struct destination *destination);

/* What would become of a job that sbatch takes. */
struct prospect {
    const char *excess; /* the limit that it is beyond, in words, or NULL */
    bool is_doubtful;   /* a limit could not be judged, and a note says which */
    bool is_too_wide;   /* for its partition, though its QOS lifts that limit */
    long memory;        /* the MB that it gets of each node, or 0 */
    long node_memory;   /* and that the node has */
};

/* What else bears on this job alone is reported. */
struct prospect audit_job(struct report *report, const struct cluster *cluster,
                          const struct test_job *test_job, const struct destination *destination);

/* Notes the partitions or QOS that would suit the jobs of the default queue, which go to `home`,
 * and a default that has moved. The machine's jobs go to the partitions in `used`. */
void note_omissions(struct report *report, const struct cluster *cluster, const struct batch *batch,
                    const struct destination *home, const string_list *used);
