/* What user mods do to a new case. Those of its compset come first, then the user's
 * USER_MODS_DIRS, and then a test's own. */
#pragma once

#include "case/new_case.h"

/* Makes the changes that are certain, and warns of any other that can change a job. The case must
 * have its grid and its layout. */
void apply_user_mods(struct variables *variables);

/* Warns if they would resize the case. Without a grid, they cannot be followed. */
void warn_of_user_mods(struct variables *variables);
