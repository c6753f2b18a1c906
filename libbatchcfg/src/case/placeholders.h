/* The placeholders that are not simply a variable in lower case. */
#pragma once

#include "case/variables.h"

struct placeholder {
    const char *name;
    bool in_cime;
    const char *(*value)(struct variables *variables); /* NULL if the case gives it none */
};

/* From a name in lower case, or NULL. */
const struct placeholder *placeholder_named(const char *name);

string_list placeholder_names(struct arena *arena);
