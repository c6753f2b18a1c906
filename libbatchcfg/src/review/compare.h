/* The difference between two versions of one machine. */
#pragma once

#include "space/space.h"

/* What diff has found so far. All of it owns its strings in `arena`. */
struct changes {
    struct arena *arena;
    LIST(const batchcfg_change *) lines;
    LIST(const batchcfg_queue_change *) queues;
};

/* `scratch` is left full of garbage. Returns why some cases were not compared, or NULL. */
const char *compare_platforms(struct changes *changes, struct arena *scratch,
                              const struct platform versions[2], bool same_workflow);
