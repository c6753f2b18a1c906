/* Sets of cells, in words. */
#pragma once

#include "space/space.h"

/* Such as "compiler=gnugpu" or "compset lacks MMF". The words hold of every value in the class of
 * the cell's point, and of no value in another. */
const char *describe_point(struct arena *arena, const struct axis *axis, size_t cell);

/* The same, but a size reads as in a sentence: "1 node", or "5 to 8 tasks". */
const char *describe_amount(struct arena *arena, const struct axis *axis, size_t cell);

/* The cells whose point is marked on every axis. `marks[axis][point]` is '1' or '0'. */
struct box {
    char **marks;
};

struct condition {
    struct box box;
    size_t cell; /* a possible one inside it */
    const char *text;
};

typedef LIST(struct condition) condition_list;

/* The least conditions that together pick out the cells of `chosen`, and no other possible cell. */
condition_list least_conditions(struct arena *arena, const struct space *space, const bool *chosen,
                                const bool *possible);

/* Whether a condition says anything about an axis. */
bool box_constrains(const struct box *box, size_t axis);

#define EVERY_CASE "every case"
