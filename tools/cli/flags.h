/* The flags: reading them, and describing them. */
#pragma once

#include "cli.h"

/* Fills `invocation` from the words after the command's name. False after a message. */
bool read_flags(struct invocation *invocation, int count, char **words);
void free_flags(struct invocation *invocation);

void print_flags(unsigned groups);
