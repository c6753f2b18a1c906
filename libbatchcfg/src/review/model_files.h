/* The files of a checkout, outside its machines folder, that can bear on a job. */
#pragma once

#include "review/changes.h"

/* Compares the layouts on these machines, and names each other such file that has changed. Both
 * sites must have a checkout. */
void compare_model_files(struct changes *changes, struct arena *scratch,
                         const struct batchcfg_site *const sites[VERSIONS],
                         const string_list *machines);
