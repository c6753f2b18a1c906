/* batchcfg diff */
#include "diff_output.h"

#include <string.h>
#include <sys/stat.h>

/* A file stands alone, unless a tree is named: git hands over one side without its neighbours. */
static batchcfg_status load_side(const struct invocation *invocation, const char *path,
                                 batchcfg_site **site)
{
    batchcfg_site_options options = invocation->site;
    options.no_user_config = true;
    options.no_builtin_machines = true;
    batchcfg_file file = {.path = path};
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        options.srcroot = NULL;
        options.machines_dir = path;
    } else if (strcmp(path, "/dev/null") !=
               0) { /* git's name for a file that is added or removed */
        options.files = &file;
        options.file_count = 1;
    }
    return batchcfg_site_load(&options, invocation->diagnostics, site);
}

static enum exit_status run(struct invocation *invocation)
{
    batchcfg_site *before;
    batchcfg_site *after = NULL;
    batchcfg_difference *difference = NULL;
    batchcfg_status status = load_side(invocation, invocation->operands.items[0], &before);
    if (status == BATCHCFG_OK)
        status = load_side(invocation, invocation->operands.items[1], &after);
    if (status == BATCHCFG_OK)
        status = batchcfg_diff(before, after, invocation->diagnostics, &difference);
    conclude(invocation, status);
    enum exit_status exit_status = EXIT_TROUBLE; /* as with diff(1), 1 is kept for "different" */
    if (difference) {
        print_difference(invocation, difference);
        exit_status = is_no_difference(difference) ? EXIT_DONE : EXIT_FINDINGS;
    }
    batchcfg_difference_free(difference);
    batchcfg_site_free(after);
    batchcfg_site_free(before);
    return exit_status;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "OLD NEW ",
    .summary = "say which cases a change to a file, or a machines folder, affects",
    .examples =
        "  batchcfg diff old/config_batch.xml new/config_batch.xml\n"
        "  git difftool -y -x 'batchcfg diff' main -- cime_config/machines/config_batch.xml\n",
    .flags = FOR_TREE,
    .min_operands = 2,
    .max_operands = 2,
    .extra_format = "markdown",
    .run = run,
};
