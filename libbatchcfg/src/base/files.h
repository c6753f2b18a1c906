/* Paths, and reading files. A path that starts with BUILTIN names an embedded file. */
#pragma once

#include "base/findings.h"

#define BUILTIN "builtin:"

enum { MAX_LINKS = 40 }; /* that are followed in one path, as in Linux */

const char *path_join(struct arena *arena, const char *folder, const char *name);
const char *path_folder(struct arena *arena, const char *path);
const char *path_name(const char *path);

/* From the root, with links resolved if the path exists. */
const char *path_absolute(struct arena *arena, const char *path);

bool file_exists(const char *path); /* and is a regular file */
bool folder_exists(const char *path);
bool path_is_link(const char *path);
bool files_are_same(const char *a, const char *b);

/* The names of the folders inside one, sorted, without the hidden ones. */
string_list folder_subfolders(struct arena *arena, const char *path);

/* How messages name a file. */
const char *source_name(const batchcfg_file *file);

/* Reads a file, or copies one from memory. It refuses one that is over MAX_FILE_SIZE. */
struct source *file_read(struct arena *arena, struct findings *findings, const batchcfg_file *file);
struct source *path_read(struct arena *arena, struct findings *findings, const char *path);

/* The text of a file that is not XML, without a BOM and with plain newlines. */
const char *source_plain_text(struct arena *arena, struct findings *findings,
                              const struct source *source);
