/* Texts that a pattern matches, built from its own literals. They are only candidates: what a
 * selector accepts is always decided by the resolver. */
#pragma once

#include "base/containers.h"

#define WILDCARD "\x01" /* stands for .* in a sample */

struct samples {
    string_list texts;
    bool complete; /* with their wildcards filled, they are all that the pattern matches */
};

struct samples pattern_samples(struct arena *arena, const char *pattern);
