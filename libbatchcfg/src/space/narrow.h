/* Which cases an expectation selects. */
#pragma once

#include "space/space.h"

/* Whether it selects by the queue that a case gets or asks for. */
bool expectation_names_queue(const struct expectation *expectation);
bool expectation_bounds_cases(const struct expectation *expectation);

/* Whether it says which machines it is for, and not just which it is not for. */
bool expectation_names_machines(const struct expectation *expectation);

/* False for a selector whose variable is not a free one: the machine, the queue or a request. */
bool selector_needs_axis(const struct selector *selector);

/* Whether its selectors on the machine and its batch system accept the platform. */
bool expectation_is_for(struct arena *arena, const struct expectation *expectation,
                        const struct platform *platform);

/* Each says what is wrong with a selector, or is NULL: that it can accept no case of the
 * platform, or that the values which it selects cannot be listed. */
const char *why_never_selected(struct arena *arena, const struct expectation *expectation,
                               const struct platform *platform);
const char *doubt_about_selectors(const struct expectation *expectation);

/* Removes the points of an axis that it does not select, which may be all of them. */
void narrow_axis(struct arena *arena, struct axis *axis, const struct expectation *expectation);

/* Whether all its selectors accept a job. The bounds are left to the axes. */
bool expectation_selects(const struct expectation *expectation, const struct job *job);
