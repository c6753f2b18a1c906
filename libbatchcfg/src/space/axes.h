/* Builds the axes of a space. */
#pragma once

#include "space/space.h"

/* Fills in a space whose `arena` and `aspects` are set. `expectation` may be NULL. */
void build_axes(struct space *space, platform_list platforms,
                const struct expectation *expectation);
