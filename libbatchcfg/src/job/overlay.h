/* What an overlay does to the lines that a job has selected from the blocks under it. */
#pragma once

#include "site/batch.h"

struct lines {
    line_list directives;
    line_list arguments;
    string_list displaced; /* the families of options that went from an argument to a directive */
};

/* Each option that `added` sets takes the place of the same option in `lines`, in either spelling
 * and of either kind, and each that the overlay drops is cut. The rest of `added` is appended. */
struct lines overlay_lines(struct findings *findings, const struct batch *batch,
                           const struct block *overlay, struct lines lines, struct lines added);
