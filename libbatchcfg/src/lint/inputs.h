/* What there is to lint in the files and folders that are named. */
#pragma once

#include "site/locator.h"

struct inputs {
    file_list files;   /* each once; an expectations file gives way to the files that it is about */
    string_list cases; /* their directories */
};

/* With no file and no overlay, the source stands for its files. It refuses a folder that holds
 * nothing to lint. */
struct inputs find_inputs(const struct locator *locator, struct findings *findings,
                          const batchcfg_file *files, size_t count,
                          const batchcfg_lint_options *options);
