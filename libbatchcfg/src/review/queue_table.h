/* A machine's queues, with their attributes, as a table. */
#pragma once

#include "site/batch.h"

/* It owns its strings. */
const batchcfg_table *queue_table(struct arena *arena, const struct batch *batch);

/* Whether two such tables have the same rows. */
bool same_queues(struct arena *arena, const batchcfg_table *a, const batchcfg_table *b,
                 bool in_order);
