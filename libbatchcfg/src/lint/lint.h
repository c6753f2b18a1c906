/* Lint from end to end: files, rules, comments, baseline and fixes. */
#pragma once

#include "site/locator.h"
#include "site/site.h"

/* What there is to lint in the files and folders that are named. */

struct inputs {
    file_list files;   /* each once; an expectations file gives way to the files that it is about */
    string_list cases; /* their directories */
};

/* Both add the findings to `report`, and raise BATCHCFG_INVALID if there is an error or a warning.
 */
void lint_files(struct arena *arena, struct findings *report, const batchcfg_file *files,
                size_t count, const batchcfg_lint_options *options);
void lint_loaded_site(struct arena *arena, struct findings *report,
                      const struct batchcfg_site *site, const batchcfg_lint_options *options);
