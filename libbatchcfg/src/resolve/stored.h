/* The values that files hold. */
#pragma once

#include "resolve/variables.h"

/* From the first of these that has one: the case directory (the job's group first), the model's
 * layout, the machine's defaults, its fields, the machines file, the driver's defaults, and the
 * default in variables.def. */
struct value stored_value(struct variables *variables, const struct variable *variable);

/* The machine's field for the case's compiler and MPI library, as its release picks it, or NULL. */
const struct field *stored_field(const struct variables *variables,
                                 const struct variable *variable);
