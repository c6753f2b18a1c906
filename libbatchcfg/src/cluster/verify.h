/* Holding a machine against the live cluster, from end to end. */
#pragma once

#include "job/job.h"

struct verifier;

/* Finds the machine, and reads the cluster. */
struct verifier *verifier_open(struct arena *arena, struct findings *findings,
                               const struct batchcfg_site *site, const struct request *request,
                               const batchcfg_verify_options *options);

/* Fills `result` as it goes, and then raises BATCHCFG_INVALID if the machine and the cluster
 * disagree, or BATCHCFG_IO if the scheduler stopped answering. */
void verifier_run(struct verifier *verifier, batchcfg_verification *result);
