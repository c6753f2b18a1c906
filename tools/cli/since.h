/* The revision against which lint judges a change, for --since and --hook. */
#pragma once

#include "cli.h"
#include "git.h"

struct since {
    struct revision revision;
    struct path_list paths; /* to lint: the operands and, for a hook, the deleted files */
};

/* Gives the options their readers, unless the files are to be judged whole. If it fails, it has
 * printed why. Close it in either case. */
bool since_open(struct since *since, const struct invocation *invocation,
                batchcfg_lint_options *options);
void since_close(struct since *since);
