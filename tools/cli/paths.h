/* Paths and files, for the commands that look for files themselves. The caller frees each string.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define BATCH_FILE "config_batch.xml"
#define MACHINES_FILE "config_machines.xml"

char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *shell_word(const char *text);

/* `path`, taken from `folder` unless it is absolute, without "." and "..". It need not exist. */
char *path_from(const char *folder, const char *path);
char *folder_of(const char *path);

/* From the root, with its folders' links resolved, as git has it. Its end need not exist. */
char *real_path(const char *path);

/* These point into `path`. The second is NULL unless `path` is `folder`, or lies below it. */
const char *name_of(const char *path);
const char *path_below(const char *folder, const char *path);

bool is_folder(const char *path);
bool has_file(const char *folder, const char *name);

/* A zeroed list is empty. It keeps copies. */
struct path_list {
    char **items;
    size_t count;
};

void paths_add(struct path_list *paths, const char *path);
bool paths_hold(const struct path_list *paths, const char *path);
void paths_free(struct path_list *paths);
