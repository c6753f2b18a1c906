/* What the user has set. */
#pragma once

#include "case/variables.h"

/* Refuses a value that is not of its variable's type, and settles the others in the spelling that
 * CIME's files expect. */
void accept_user_values(struct variables *variables);

/* Whether the user has set a variable with one of these traits. */
bool user_sets_any(const struct variables *variables, enum variable_trait traits);

/* Warns of each name that neither CIME knows, nor anything in the machine's files mentions. */
void warn_of_unread_values(const struct variables *variables, const struct batch *batch);
