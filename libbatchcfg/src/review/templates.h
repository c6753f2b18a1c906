/* The templates of a machine's jobs, in two versions. */
#pragma once

#include "review/changes.h"

/* Says whether they are all the same. Their directives are a part of each job's outcome, so this
 * only names a template whose commands have changed. */
bool compare_templates(struct changes *changes, struct arena *scratch,
                       const struct platform versions[VERSIONS]);
