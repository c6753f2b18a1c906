/* The variables that are worked out from the layout or the user's surroundings. */
#pragma once

#include "case/variables.h"

bool variable_is_derived(const struct variables *variables, const struct variable *variable);
struct value derived_value(struct variables *variables, const struct variable *variable);
