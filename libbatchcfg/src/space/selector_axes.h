/* The axes of a space that come from selectors. */
#pragma once

#include "space/space.h"

/* With an `expectation`, which may be NULL, its selectors count too, and a variable that the
 * machine decides has no axis unless the expectation selects on it. */
void add_selector_axes(struct space *space, platform_list platforms,
                       const struct expectation *expectation);
