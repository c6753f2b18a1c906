/* Python's literals, read as data: strings, lists, dictionaries and plain words such as True. */
#pragma once

#include "base/findings.h"

struct literal {
    const char *text;                   /* of a string or a word; otherwise NULL */
    LIST(const struct literal *) items; /* of a list or a tuple */
    struct map members;                 /* of a dictionary: key -> literal */
    struct place at;
};

/* The value that a file assigns to `name` at its top level, or NULL. It refuses a value that only
 * running the file could give. */
const struct literal *literal_assigned(struct arena *arena, struct findings *findings,
                                       const struct source *file, const char *name);
