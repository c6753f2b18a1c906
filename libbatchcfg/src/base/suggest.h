/* The nearest valid name to a mistyped one. */
#pragma once

#include "base/containers.h"

/* The candidate that `name` is plausibly a typo of, ignoring case, or NULL. */
const char *nearest_name(const char *name, const string_list *candidates);

/* The same, but only if it is so near that nobody would choose it as a name of its own. */
const char *slip_of(const char *name, const string_list *candidates);

/* The candidate that differs from `name` only in case, dashes or the order of letters, or NULL. It
 * is surer than slip_of, for where the candidates are not all the names that there are. */
const char *respelling_of(struct arena *arena, const char *name, const string_list *candidates);

/* The closest candidate, however far it is. NULL if there are none. */
const char *closest_name(const char *name, const string_list *candidates);

const char *did_you_mean(struct arena *arena, const char *name);

/* "did you mean ...?" if one is near, else a few of the candidates, the closest first.
 * NULL if there are none. */
const char *suggestion(struct arena *arena, const char *name, const string_list *candidates);
