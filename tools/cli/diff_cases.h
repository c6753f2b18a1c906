/* Prints whole cases, each with its job before and after. */
#pragma once

#include "cli.h"

/* Those that have one name stand together, under it. */
void print_case_changes(const batchcfg_difference *difference, bool markdown);
