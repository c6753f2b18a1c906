/* Finding mistakes in files. batchcfg.h states the rules that all calls follow. */
#ifndef BATCHCFG_LINT_H
#define BATCHCFG_LINT_H

#include "site.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchcfg_lint_options {
    size_t struct_size;
    const char *srcroot;           /* where machines and generic blocks are; */
    const char *machines_dir;      /* with neither, they are looked for beside each file */
    const char *const *disable;    /* rule names; ends with NULL */
    const char *const *variables;  /* the model's own case variables; ends with NULL */
    const char *baseline;          /* a file of accepted findings */
    bool write_baseline;           /* record the findings in `baseline`, and report none */
    bool notes;                    /* report notes too */
    bool fix;                      /* edit the files on disk, and report what is left */
    const batchcfg_file *overlays; /* merged onto the machines, and linted too */
    size_t overlay_count;
    const char *expect;     /* a file of expectations, in place of those beside the files */
    const char *machine;    /* report only what this machine's cases meet */
    const char *caseroot;   /* a case directory, whose own copies of the blocks are linted */
    const char *release;    /* as in batchcfg_site_options */
    batchcfg_reader reader; /* likewise; it cannot go with `fix` */
    void *context;

    /* Reads an earlier version of the files, at the same paths, and gets `context` too. Each file's
     * whole site is then linted in both versions, and only the new findings are reported. A file
     * that has been deleted may be named. */
    batchcfg_reader since;
    size_t *old_count; /* receives the number of errors and warnings that were left out as old */

    bool skip_unrelated; /* pass over what has nothing to lint, since a hook names every file */
} batchcfg_lint_options;

#define BATCHCFG_LINT_OPTIONS_INIT BATCHCFG_OPTIONS_(batchcfg_lint_options)

/* A file may be a batch file, a machines file or a folder: a checkout, a machines folder or a case
 * directory. With no file and no overlay, all of `srcroot` or `machines_dir` is linted. A file in
 * memory takes the place of the one at its path, and is judged with the files around that.
 *
 * Appends the findings to `diagnostics`, by file and line. BATCHCFG_INVALID if any is an error or a
 * warning. Lint never runs a $SHELL{} snippet, and reads ~/.cime only for a file that lies there.
 */
BATCHCFG_API batchcfg_status batchcfg_lint(const batchcfg_file *files, size_t file_count,
                                           const batchcfg_lint_options *options,
                                           batchcfg_diagnostics *diagnostics);

/* The same for all the batch files of a site. Only `disable`, `variables`, `notes` and `machine`
 * apply. */
BATCHCFG_API batchcfg_status batchcfg_lint_site(const batchcfg_site *site,
                                                const batchcfg_lint_options *options,
                                                batchcfg_diagnostics *diagnostics);

#ifdef __cplusplus
}
#endif

#endif
