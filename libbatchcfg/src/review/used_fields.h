/* Which of a machine's plain values can change what a job gets. */
#pragma once

#include "space/space.h"

/* Those that the unfilled lines name or the space's selectors test, directly or through other
 * values. Unless the space is of launch rules, also those that the resolver reads of itself. */
variable_list fields_used(struct arena *arena, const struct space *space, const struct job *job,
                          const string_list *lines);

/* The machine's text for this job's compiler and MPI library, or NULL. */
const char *field_text(const struct job *job, const struct variable *variable);
