/* Prints whole cases, each with its job before and after. */
#pragma once

#include "cli.h"

/* Those that have one name stand together, under it. */
void print_case_changes(const batchcfg_difference *difference, bool markdown);

/* The same for the tests of a suite, with the change in its cost. */
void print_suite_changes(const batchcfg_difference *difference, bool markdown);
