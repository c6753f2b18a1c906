/* Comparing a machine's numbers with the cluster's. Where the file is stricter, that is a note. */
#pragma once

#include "cluster/destination.h"

/* The limits of the job's queue, and the shape of the machine's node. */
void audit_machine(struct report *report, const struct cluster *cluster,
                   const struct test_job *test_job, const struct destination *destination);

/* The limit that the job itself is beyond, in words, or NULL. What else bears on this job alone is
 * reported. */
const char *audit_job(struct report *report, const struct cluster *cluster,
                      const struct test_job *test_job, const struct destination *destination);

/* Notes the partitions or QOS that would suit the jobs of the default queue, which go to `home`,
 * and a default that has moved. The machine's jobs go to the partitions in `used`. */
void note_omissions(struct report *report, const struct cluster *cluster, const struct batch *batch,
                    const struct destination *home, const string_list *used);
