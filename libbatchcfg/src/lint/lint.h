/* Lint from end to end: files, rules, comments, baseline and fixes. */
#pragma once

#include "site/site.h"

/* Both add their findings to `report`, and raise BATCHCFG_INVALID for an error or a warning. */
void lint_files(struct arena *arena, struct findings *report, const batchcfg_file *files,
                size_t count, const batchcfg_lint_options *options);
void lint_loaded_site(struct arena *arena, struct findings *report,
                      const struct batchcfg_site *site, const batchcfg_lint_options *options);
