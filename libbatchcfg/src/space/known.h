/* What is certain of the lines that a case gives its scheduler and its launcher. */
#pragma once

#include "space/filling.h"

/* The answer is that of the viewpoint's job. */
given_list known_givens(const struct viewpoint *viewpoint, const struct answer *answer);

/* Likewise. It must have a launcher. */
struct uses known_launch(const struct viewpoint *viewpoint, const struct answer *answer);

/* Replaces the answer's lines by copies with the output of each snippet that is the same throughout
 * the cell, whatever the size. */
void work_out_snippets(struct answer *answer);

/* A layout may give a case other limits for its nodes than the machine's. This is the same for two
 * lines if they are alike for each of a range of limits. NULL if the limits make no difference. */
const char *for_other_limits(const struct answer *answer, const struct worked_out *line);
