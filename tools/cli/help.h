/* --help. tools/generate-docs reads it, to make the man page. */
#pragma once

#include "cli.h"

#include <stdio.h>

void print_overview(FILE *stream, const struct command *const *commands, size_t count);
void print_help(const struct command *command);
