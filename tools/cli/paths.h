/* Paths and files, for the commands that look for files themselves. The caller frees each string.
 */
#pragma once

#include <stdbool.h>

#define BATCH_FILE "config_batch.xml"
#define MACHINES_FILE "config_machines.xml"

char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *shell_word(const char *text);

/* `path`, taken from `folder` unless it is absolute, without "." and "..". It need not exist. */
char *path_from(const char *folder, const char *path);
char *folder_of(const char *path);

/* These point into `path`. The second is NULL unless `path` is `folder`, or lies below it. */
const char *name_of(const char *path);
const char *path_below(const char *folder, const char *path);

bool is_folder(const char *path);
bool has_file(const char *folder, const char *name);
