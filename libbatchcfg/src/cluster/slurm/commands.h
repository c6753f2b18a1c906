/* Running Slurm's commands, and asking them what the cluster is like. */
#pragma once

#include "cluster/backend.h"
#include "cluster/slurm/cluster.h"

enum reply_kind { REPLY_DONE, REPLY_FAILED, REPLY_NO_PROGRAM, REPLY_NO_SERVER };

struct reply {
    enum reply_kind kind;
    const char *output;
    const char *words; /* what it said on stderr, on one line; or why it did not finish */
};

/* Whether Slurm could not be asked at all, so that asking again is pointless. */
static inline bool reply_is_breakdown(struct reply reply)
{
    return reply.kind == REPLY_NO_PROGRAM || reply.kind == REPLY_NO_SERVER;
}

/* Runs a command with a time limit. `argv` ends with NULL. `input` may be NULL. */
struct reply slurm_run(struct arena *arena, const struct channel *channel, const char *const *argv,
                       const char *input);

/* Raises BATCHCFG_IO, with one message on why `program` gave this reply. */
_Noreturn void slurm_give_up(const struct channel *channel, const char *program,
                             struct reply reply);

/* Asks Slurm what the cluster is like. It gives up if the controller does not answer, and does
 * without the accounting database. */
struct cluster *cluster_inquire(struct arena *arena, const struct channel *channel);
