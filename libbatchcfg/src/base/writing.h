/* Replacing, creating and locking files, without losing anything of those that are there. */
#pragma once

#include "base/arena.h"
#include "base/findings.h"

/* Gives a file new content, following a link. It keeps its owner, group, mode, ACL and hard links,
 * and is left whole on failure. The change is one step wherever a new file can have all of those.
 * A device, a pipe or an open descriptor such as /dev/stdout is written to, and not replaced. */
void file_replace(struct arena *arena, struct findings *findings, const char *path,
                  const char *text, bool executable);

/* Refuses what file_replace would: a read-only file, a folder that takes no new one, and a
 * configuration file that `text` would turn into something else. It writes nothing. */
void file_check_replace(struct arena *arena, struct findings *findings, const char *path,
                        const char *text);

/* Whether anything has this name, even a link that leads nowhere. */
bool path_is_taken(const char *path);

/* Makes all the files below `folder`, with the folders that they need, or else none of the files.
 * It never writes over one. */
void files_create(struct arena *arena, struct findings *findings, const char *folder,
                  const string_list *names, const string_list *texts);

/* Takes a lock file without waiting, against other processes and threads alike. It is held until
 * `arena` goes, which also removes the file. Returns 0, EWOULDBLOCK if another has it, or another
 * errno value if it cannot be had at all. */
int lock_try(struct arena *arena, const char *path);
