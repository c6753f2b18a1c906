/* The sides of `diff --git`: a revision, and the working tree. */
#pragma once

#include "cli.h"
#include "paths.h"

/* The two sites that diff compares. One that did not load is NULL, and then an error or a
 * diagnostic has said why. */
struct sides {
    batchcfg_site *before;
    batchcfg_site *after;
    const char *machine;            /* whose own folder was named, or NULL */
    struct history *history;        /* which `before` goes on reading, or NULL */
    const struct path_list *unread; /* changed submodules that it could not enter so far, or NULL */
};

bool is_checkout(const char *folder);

struct sides load_git_sides(const struct invocation *invocation);
void history_free(struct history *history);
