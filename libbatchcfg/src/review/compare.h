/* The difference between two versions of one machine. */
#pragma once

#include "review/changes.h"

/* `scratch` is left full of garbage. */
void compare_platforms(struct changes *changes, struct arena *scratch,
                       const struct platform versions[VERSIONS], bool same_workflow);
