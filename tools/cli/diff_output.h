/* A difference as text, Markdown or JSON. */
#pragma once

#include "cli.h"

bool is_no_difference(const batchcfg_difference *difference);
void print_difference(const struct invocation *invocation, const batchcfg_difference *difference);
