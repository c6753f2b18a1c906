/* The axes of a space that come from selectors. */
#pragma once

#include "space/space.h"

/* With an `expectation`, which may be NULL, its selectors count too, and a variable that the
 * machine decides has no axis unless the expectation selects on it. */
void add_selector_axes(struct space *space, platform_list platforms,
                       const struct expectation *expectation);

/* The names of the queues of all the platforms, each once. */
string_list all_queue_names(struct arena *arena, platform_list platforms);
