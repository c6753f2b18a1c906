/* The rule for a queue or a walltime that nothing passes to the scheduler. */
#pragma once

#include "lint/sweep.h"

void check_omissions(const struct sweep *sweep, const struct uses *uses);
