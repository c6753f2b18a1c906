/* Which cases of one machine get which directives and queues. */
#pragma once

#include "site/batch.h"
#include "site/site.h"

/* A machine's queues, with their attributes, as a table. */

/* It owns its strings. */
const batchcfg_table *queue_table(struct arena *arena, const struct batch *batch);

/* Whether two such tables have the same rows. */
bool same_queues(struct arena *arena, const batchcfg_table *a, const batchcfg_table *b,
                 bool in_order);

/* The parts of a survey that say which cases get which lines. */

/* The part of a survey that is about queues. */

void survey_machine(struct arena *arena, const struct batchcfg_site *site,
                    const struct machine *machine, batchcfg_survey *survey);
