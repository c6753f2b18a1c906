/* The layout that create_newcase gives a case, by its RES and PECOUNT. */
#pragma once

#include "case/new_case.h"

/* Finds the grid and the primary component. */
struct new_case *settle_grid(struct variables *variables, const char *alias);

/* Reads the entries of config_pes.xml, and scores them for the case, which must have its grid. */
void read_layouts(struct variables *variables, const char *size);

/* Sets `variables->model`, if the user gives RES or PECOUNT. */
void settle_default_layout(struct variables *variables);

/* Whether the user sets NTASKS, for any component. */
bool user_gives_tasks(const struct variables *variables);
