/* batchcfg diff */
#include "diff_git.h"
#include "diff_output.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

#define NO_FILE "/dev/null" /* git's name for a file that is added or removed */

/* A file stands alone, unless a tree is named: git difftool hands it over without its neighbours.
 */
static batchcfg_site *load_side(const struct invocation *invocation, const char *path)
{
    batchcfg_site_options options = invocation->site;
    options.no_user_config = true;
    options.no_builtin_machines = true;
    batchcfg_file file = {.path = path};
    if (is_folder(path)) {
        options.srcroot = is_checkout(path) ? path : NULL;
        options.machines_dir = options.srcroot ? NULL : path;
    } else if (strcmp(path, NO_FILE) != 0) {
        options.files = &file;
        options.file_count = 1;
    }
    batchcfg_site *site;
    batchcfg_site_load(&options, invocation->diagnostics, &site);
    return site;
}

static struct sides load_named_sides(const struct invocation *invocation)
{
    struct sides sides = {.before = load_side(invocation, invocation->operands.items[0])};
    if (sides.before)
        sides.after = load_side(invocation, invocation->operands.items[1]);
    return sides;
}

/* The library cannot know of a submodule that git could not enter. */
static enum exit_status show(const struct invocation *invocation, batchcfg_difference difference,
                             struct path_list unread)
{
    batchcfg_value *submodules = need(calloc(unread.count + 1, sizeof *submodules));
    const batchcfg_value **all =
        need(calloc(difference.uncompared_count + unread.count + 1, sizeof *all));
    for (size_t i = 0; i < difference.uncompared_count; i++)
        all[i] = difference.uncompared[i];
    for (size_t i = 0; i < unread.count; i++) {
        submodules[i] =
            (batchcfg_value){unread.items[i], "a submodule whose old commit is not here"};
        all[difference.uncompared_count++] = &submodules[i];
    }
    difference.uncompared = all;
    print_difference(invocation, &difference);
    free(all);
    free(submodules);
    return is_no_difference(&difference) ? EXIT_DONE : EXIT_FINDINGS;
}

static enum exit_status run(struct invocation *invocation)
{
    size_t count = invocation->operands.count;
    if (invocation->revision ? count > 1 : count != 2)
        return print_error("diff needs two sides to compare; usage: batchcfg diff OLD NEW "
                           "[OPTIONS], or batchcfg diff --git REV [PATH] "
                           "[OPTIONS]");
    struct sides sides =
        invocation->revision ? load_git_sides(invocation) : load_named_sides(invocation);
    batchcfg_difference *difference = NULL;
    batchcfg_status status = BATCHCFG_INVALID;
    if (sides.before && sides.after && invocation->suite)
        status = batchcfg_diff_suite(sides.before, sides.after, invocation->values,
                                     invocation->diagnostics, &difference);
    else if (sides.before && sides.after)
        status = batchcfg_diff_machine(sides.before, sides.after,
                                       invocation->machine ? invocation->machine : sides.machine,
                                       invocation->diagnostics, &difference);
    conclude(invocation, status);
    enum exit_status exit_status = EXIT_CANNOT_RUN; /* as with diff(1), 1 is kept for "different" */
    if (difference)
        exit_status =
            show(invocation, *difference, sides.unread ? *sides.unread : (struct path_list){0});
    batchcfg_difference_free(difference);
    batchcfg_site_free(sides.before);
    batchcfg_site_free(sides.after);
    history_free(sides.history);
    return exit_status;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "OLD NEW | --git REV [PATH] ",
    .summary = "Say which cases a change to the files affects, and how.",
    .description = "Compare the jobs that two versions of the files give, and say which cases "
                   "change and how. OLD and NEW are batch files, machines folders or checkouts. A "
                   "file is read alone, unless --srcroot or --machines-dir names the files that go "
                   "with it. With --format markdown, the result suits a pull request.",
    .statuses[EXIT_DONE] = "No job changes.",
    .statuses[EXIT_FINDINGS] = "There is a difference, or a change that could not be compared.",
    .statuses[EXIT_CANNOT_RUN] = "The two sides could not be compared, for any reason.",
    .examples = "  batchcfg diff old/config_batch.xml new/config_batch.xml\n"
                "  batchcfg diff --git main --machine pm-gpu\n"
                "  batchcfg diff --git main --machine chrysalis --suite e3sm_developer\n",
    .flags = FOR_TREE | FOR_OVERLAY | FOR_MACHINE | FOR_DIFF,
    .max_operands = 2,
    .extra_format = "markdown",
    .run = run,
};
