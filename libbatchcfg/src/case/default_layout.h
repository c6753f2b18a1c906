/* The layout that create_newcase gives a case, by its RES and PECOUNT. */
#pragma once

#include "case/new_case.h"
#include "case/variables.h"
#include "model/pes.h"

/* The grid of a new case and its entry in config_pes.xml, with the reasons and CIME's traps. */

/* Finds the grid and the primary component. */
struct new_case *settle_grid(struct variables *variables, const char *alias);

/* Holds the entries against the case, once it has its grid. */
void read_layouts(struct variables *variables, const char *size);

/* Sets `variables->model`, if the user gives either. */
void settle_default_layout(struct variables *variables);

/* Whether the user sets NTASKS, for any component. */
bool user_gives_tasks(const struct variables *variables);
