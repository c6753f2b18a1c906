/* Where a machine's queues let a job down. Lint reports these, and the survey draws them. */
#pragma once

#include "space/space.h"

enum shortfall_kind {
    SIZE_HOLE,   /* no queue takes a size, although one takes a larger size */
    TIME_GAP,    /* at one size, no queue takes a walltime, although one takes a longer one */
    TIME_HOLE,   /* no queue takes a walltime, although another takes it of a larger job */
    TIME_POLICY, /* the same, but with one queue whose limit grows with the size: no hole */
    NOT_STRICT,  /* a job lands in a queue that refuses it, although another would not: no hole */
};

struct shortfall {
    enum shortfall_kind kind;
    size_t cell;               /* of its size, with no walltime requested */
    struct range seconds;      /* the walltimes that are refused */
    const struct queue *queue; /* whose limits would have to change */
    const char *text;
    bool is_repeat; /* an earlier one has the same cause */
};

typedef LIST(struct shortfall) shortfall_list;

static inline bool is_hole(const struct shortfall *shortfall)
{
    return shortfall->kind <= TIME_HOLE;
}

/* `space` is the platform's, by size and time alone. There are none if it is truncated. */
shortfall_list find_shortfalls(struct arena *arena, const struct space *space,
                               const struct platform *platform);
