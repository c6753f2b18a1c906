/* The difference between two versions of one machine. */
#pragma once

#include "review/outcome.h"
#include "space/space.h"

/* How two outcomes differ. */

/* What became of the lines of one topic. */
struct delta {
    string_list removed;
    string_list added;
    bool of_booking;  /* the topic is the queue or the walltime */
    bool of_recovery; /* the case used to fail */
};

typedef LIST(struct delta *) delta_list;

/* What diff has found so far. All of it owns its strings in `arena`. */
struct changes {
    struct arena *arena;
    LIST(const batchcfg_change *) lines;
    LIST(const batchcfg_queue_change *) queues;
};

/* `scratch` is left full of garbage. Returns why some cases were not compared, or NULL. */
const char *compare_platforms(struct changes *changes, struct arena *scratch,
                              const struct platform versions[2], bool same_workflow);
