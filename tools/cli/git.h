/* One revision of a git repository, as a reader for the library. Paths are absolute, as in the
 * working tree. A function that fails has printed why. */
#pragma once

#include "paths.h"

#include <batchcfg/batchcfg.h>

struct revision {
    const char *top; /* of the working tree */
    char *commit;    /* its short name */
    struct git_entry *root;
    struct path_list unread; /* from the top: submodules that have changed, and lack the commit */

    /* In a sparse checkout: HEAD, and those of its files that have really been deleted. */
    struct git_entry *head;
    struct path_list deleted;
};

/* Opens the revision `name` of the repository that holds `path`, which need not exist. A name that
 * a submodule lacks is looked up in the repository around it. Close it in either case. */
bool revision_open(struct revision *revision, const char *path, const char *name);
void revision_close(struct revision *revision);

/* The commit from which HEAD has branched off `other`, or HEAD itself if that is NULL. It is NULL
 * before the first commit. The caller frees it. */
char *branch_point(const char *other);

/* Answers as a batchcfg_reader does. A submodule is read at the commit that the revision records,
 * and any other repository inside at its own HEAD. What lies outside is on disk. It exits if git
 * fails. */
batchcfg_entry revision_read(struct revision *revision, const char *path,
                             batchcfg_content *content);

/* Likewise for the working tree, with what a sparse checkout leaves out of it. It is needed only if
 * the revision has a `head`. */
batchcfg_entry working_tree_read(struct revision *revision, const char *path,
                                 batchcfg_content *content);

/* The files of this name below `folder`, in the revision, the working tree or its submodules. */
struct path_list revision_find(const struct revision *revision, const char *folder,
                               const char *name);

/* The files that differ in the working tree or, with `only_deleted`, are gone from it. */
struct path_list revision_changes(const struct revision *revision, bool only_deleted);
