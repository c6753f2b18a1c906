/* One revision of a git repository, as a reader for the library. Paths are absolute, as in the
 * working tree. A function that fails has printed why. */
#pragma once

#include <batchcfg/batchcfg.h>

struct revision {
    char *top;    /* of the working tree */
    char *commit; /* its short name */
    struct git_entry *root;
};

/* Opens the revision `name` of the repository that holds `folder`. Close it in either case. */
bool revision_open(struct revision *revision, const char *folder, const char *name);
void revision_close(struct revision *revision);

/* Answers as a batchcfg_reader does. What belongs to no revision, since it lies outside the working
 * tree or in another repository, is on disk. It exits if git fails. */
batchcfg_entry revision_read(const struct revision *revision, const char *path,
                             batchcfg_content *content);

/* Calls `visit` for each file of this name below `folder`, in the revision or the working tree. */
bool revision_find(const struct revision *revision, const char *folder, const char *name,
                   void (*visit)(void *context, const char *path), void *context);
