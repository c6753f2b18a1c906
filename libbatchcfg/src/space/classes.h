/* Cuts the values of a variable into the classes that its selectors can tell apart. */
#pragma once

#include "space/space.h"

/* Fills in the points of an axis whose `variable` and `selectors` are set. `listed` holds the only
 * values that it can have, or is empty. Returns why the axis is not complete, or NULL. */
const char *classify_values(struct arena *arena, struct axis *axis, const struct platform *platform,
                            string_list listed);

/* Whether a selector accepts a value, or false if its pattern cannot be run. */
bool axis_accepts(struct arena *arena, const struct axis *axis, const struct selector *selector,
                  const char *value);

/* A value that is a class by itself whatever the selectors are, since it decides gpu_enabled; or
 * NULL. */
const char *value_set_apart(const struct axis *axis);

/* Whether all the cases of a cell have the very value of its point. */
bool is_class_of_one(struct arena *arena, const struct axis *axis, size_t cell);

/* Whether the machine has a plain value or a default for a variable. */
bool machine_sets(const struct machine *machine, const struct variable *variable);

/* Whether the machine has defaults for a variable, which selectors alone choose among. */
bool machine_decides(const struct machine *machine, const struct variable *variable);
