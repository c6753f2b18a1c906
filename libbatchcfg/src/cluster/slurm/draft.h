/* Drafting a port from a live Slurm. */
#pragma once

#include "cluster/backend.h"

/* It puts one small job in each queue to sbatch, and keeps the queues that take it. */
struct draft slurm_draft(const struct channel *channel, const batchcfg_init_options *options,
                         bool selects_queue);
