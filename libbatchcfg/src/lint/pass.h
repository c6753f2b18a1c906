/* One reading of one input: its site is loaded, and the rules are run. */
#pragma once

#include "lint/inputs.h"
#include "lint/publish.h"

/* The linting of one version of the files. */
struct lint_run {
    struct findings *report;
    const batchcfg_lint_options *options;
    string_list disabled;
    string_list variables;
    struct publisher publisher;
    struct locator locator;
    batchcfg_site_options site_options; /* what every site that is loaded shares */
    struct lint_inputs inputs;
    struct lint_run *earlier; /* or NULL */
    string_list unjudged;     /* the files on which the rules could not run */
    struct map machines;      /* the names of all that were seen */
};

/* One reading of one file or one case directory or, with neither, of the overlays. */
struct lint_pass {
    struct lint_run *run;
    const batchcfg_file *file;
    const char *caseroot;
    const struct document *document; /* the file's; NULL if it could not be parsed */
    const struct document *includer; /* of the file, or NULL */
    const struct source *unparsed;   /* and then its text, if that could be read */
    struct findings faults; /* that keep the rules from running, on the file or on a block */
    struct linter linter;
    batchcfg_status status;
    bool edited;
};

/* The pass is in the locator's arena, which is emptied first. */
struct lint_pass *read_input(struct lint_run *run, const batchcfg_file *file, const char *caseroot);

/* Leaves the findings in the linter, sorted, and without those that are disabled or suppressed. */
void run_rules(const struct lint_run *run, struct linter *linter);

/* An included file is judged as a part of its includer, but only what lies in it is reported. */
bool is_reported(const struct lint_pass *pass, const char *path);

/* All files are mended before any is judged, since one file's fault can stop another's rules. Says
 * whether all could be written. */
bool fix_files(struct lint_run *run);
