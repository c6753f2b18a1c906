/* --fix */
#pragma once

#include "lint/linter.h"

/* Makes the edits that the findings offer in one file, changing no other byte. Returns how many. */
size_t fix_file(struct arena *arena, struct findings *report, const struct source *file,
                const finding_list *findings);
