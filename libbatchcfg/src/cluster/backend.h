/* All that init and verify need of a live scheduler. Each that can be asked has a folder here. */
#pragma once

#include "cluster/draft.h"
#include "cluster/test_job.h"

/* How a scheduler's commands are run. */
struct channel {
    struct findings *findings;
    const struct surroundings *surroundings;
    unsigned timeout_ms; /* 0 for the default */
};

/* What a back end keeps during one verification. */
struct examiner;

/* Its calls raise BATCHCFG_IO if the scheduler cannot be asked. */
struct backend {
    const struct scheduler *scheduler;

    /* It notes each choice, and refuses if no queue takes a job. `selects_queue` says whether the
     * model can give one queue an option of its own. */
    struct draft (*draft)(const struct channel *channel, const batchcfg_init_options *options,
                          bool selects_queue);

    /* Reads the cluster, and names it in `result`. `usual` is the user's case as it stands. */
    struct examiner *(*open)(const struct channel *channel, struct report *report,
                             struct job *usual, batchcfg_verification *result);

    /* Why the job must not be put to the submit command, or NULL. */
    const char *(*hazard)(struct arena *arena, const struct proposal *proposal);

    /* Reports on a job, and fills in its trial. It calls the submit command only if `may_ask`, and
     * returns false if that did not answer. */
    bool (*judge)(struct examiner *examiner, const struct test_job *test_job, bool may_ask,
                  batchcfg_trial *trial);

    /* Reports on the machine as a whole. */
    void (*close)(struct examiner *examiner);
};

extern const struct backend backend_slurm;
