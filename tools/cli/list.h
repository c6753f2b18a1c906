/* What preview shares with list. */
#pragma once

#include "cli.h"

/* In columns, of which those that are empty throughout are left out. */
void print_table(const batchcfg_table *table);
