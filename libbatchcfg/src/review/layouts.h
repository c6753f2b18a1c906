/* Finds the layouts that have changed between two checkouts, and a case that shows each. */
#pragma once

#include "review/changes.h"

/* Compares the file of one primary component, on these machines. `driver` is NULL for the default
 * one. Returns why the file cannot be compared, or NULL. */
const char *compare_layouts(struct changes *changes, struct arena *scratch,
                            const struct batchcfg_site *const sites[VERSIONS], const char *driver,
                            const char *component, const string_list *machines);
