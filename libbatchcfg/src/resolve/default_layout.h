/* The layout that create_newcase gives a case, by its RES and PECOUNT. */
#pragma once

#include "resolve/variables.h"

/* Sets `variables->model`, if the user gives either. */
void settle_default_layout(struct variables *variables);

/* Whether the user sets NTASKS, for any component. */
bool user_gives_tasks(const struct variables *variables);
