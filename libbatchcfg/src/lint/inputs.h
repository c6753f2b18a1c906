/* What there is to lint in the files and folders that are named. */
#pragma once

#include "site/locator.h"

struct lint_inputs {
    /* Each once. Expectations and templates give way to the files that they are about. */
    file_list files;
    string_list cases; /* their directories */
    file_list deleted; /* since the earlier version */
};

/* With no file and no overlay, the source stands for its files. It refuses a folder that holds
 * nothing to lint. `earlier` is the locator of an earlier version, or NULL. */
struct lint_inputs find_inputs(struct locator *locator, struct locator *earlier,
                               struct findings *findings, const file_list *named,
                               const batchcfg_lint_options *options);

/* Adds the locations of the files. */
void add_locations(struct locator *locator, const file_list *files, location_list *locations);

/* Adds all the files in which a change at these locations can bring a finding. */
void add_files_around(const struct locator *locator, const location_list *locations,
                      file_list *files);
