/* Proves the expectations that go with the linted files, and reports those that do not hold. */
#pragma once

#include "site/expectation.h"

struct expectation_check {
    struct findings *report;
    const string_list *disabled; /* the names of rules */
    const char *machine;         /* the only one to check, or NULL */
};

/* A file that is at fault is reported, and the others are still checked. Says whether all of them
 * could be read. */
bool check_expectations(struct arena *arena, const struct expectation_check *check,
                        const struct batchcfg_site *site, const expectation_file_list *files);

/* The same for all that these files could break, each in the site that its file belongs to.
 * `options` are as for location_request, and `named` takes the place of all other expectations. */
bool check_expectations_of_files(struct locator *locator, const struct expectation_check *check,
                                 const file_list *files, const batchcfg_site_options *options,
                                 const char *named);
