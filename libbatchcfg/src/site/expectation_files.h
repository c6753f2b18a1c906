/* The files of expectations that go with a site, and the machines that each one is for. */
#pragma once

#include "site/expectation.h"
#include "site/locator.h"
#include "site/platform.h"

struct expectation_file {
    const char *path;
    const char *batch_path; /* whose machines it is for; NULL for all of the site's */
};

typedef LIST(struct expectation_file) expectation_file_list;

/* Those that lie beside the site's batch files, or in its folders and its machines'. */
expectation_file_list expectation_files_of(struct arena *arena, const struct batchcfg_site *site);

/* Adds those that a file at this location could break, or else the one that is `named`. */
void expectation_files_add(struct locator *locator, const struct location *location,
                           const char *named, expectation_file_list *files);

/* It refuses a file that cannot be read, or is at fault. */
expectation_list expectation_file_read(struct findings *findings, const struct batchcfg_site *site,
                                       const struct expectation_file *file);

bool expectation_file_is_for(struct arena *arena, const struct expectation_file *file,
                             const struct platform *platform);
