/* What user mods do to a new case. Those of its compset come first, and then the `others`, in
 * order. A relative path among those starts from the current folder. */
#pragma once

#include "case/new_case.h"
#include "model/user_mods.h"

/* Makes the changes that are certain, and warns of any other that can change a job. The case must
 * have its grid and its layout. */
void apply_user_mods(struct variables *variables, const mod_folder_list *others);

/* Warns if they would resize the case. Without a grid, they cannot be followed. */
void warn_of_user_mods(struct variables *variables, const mod_folder_list *others);
