/* Tables of edits to a file, each with the difference that it must make. */
#pragma once

#include "batch_files.h"

struct diff_row {
    const char *name;

    /* What is given. */
    const char *before, *after; /* pipit's blocks, as for pipit_file */
    const char *const *edit;    /* or TEXTS(old, new), which makes the second file from the first */
    const char *type;

    /* What is expected. With neither, there must be no difference. */
    const char *difference;  /* all of difference_text */
    const char *const *says; /* or parts of it */
};

/* For ADD_ROWS. */
void check_diff(const void *row);

const batchcfg_difference *diff_sites(const batchcfg_site *before, const batchcfg_site *after);

/* Compares two files in memory, each of which stands alone. */
const batchcfg_difference *diff_files(const char *before, const char *after);

/* A line "MACHINE: CONDITION" for each change, with its "- " and "+ " lines. Then come the lines
 * "added MACHINE", "removed MACHINE", "incomplete MACHINE: WHY", "NAME on MACHINE: VALUES, N -> N
 * nodes" and "uncompared FILE". Each ends with a newline. */
const char *difference_text(const batchcfg_difference *difference);
