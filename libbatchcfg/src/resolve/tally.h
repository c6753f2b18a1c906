/* The sizes that the options of a job or a launcher ask for. */
#pragma once

#include "resolve/uses.h"

struct amount {
    const char *text; /* NULL if no option gives it */
    long number;      /* 0 unless the text is one */
    const char *label;
    const struct use *use;
};

/* Start it zeroed. */
struct tally {
    struct amount nodes;
    struct amount tasks;
    struct amount tasks_per_node;
    struct amount cpus_per_task;
    struct amount cpus_per_node;
    struct amount gpus;
    struct amount gpus_per_node;
    struct amount gpus_per_task;
};

/* `reader` is NULL for a launcher without a table. */
void tally_use(struct arena *arena, struct tally *tally, const struct scheduler *reader,
               const struct use *use);
