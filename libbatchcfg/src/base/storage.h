/* Where a site's files come from: the disk, or a reader that stands in for it. */
#pragma once

#include "base/files.h"

/* `{arena}` alone is the disk. What the functions below return is in that arena. */
struct storage {
    struct arena *arena;
    batchcfg_reader reader;
    void *context;
};

struct batchcfg_content {
    struct buffer bytes;
    string_list parts; /* each addition by itself, for the names of a folder */
    bool lacks_memory;
};

/* It never raises, because the caller's reader calls it and must not be unwound. */
void content_add(batchcfg_content *content, const void *data, size_t size);

/* The same storage, in which each of these files that has data takes the place of its path. */
struct storage storage_with_files(const struct storage *below, const batchcfg_file *files,
                                  size_t count);

/* Each of these does what its counterpart in base/files.h does on disk. */
bool storage_has_file(const struct storage *storage, const char *path);
bool storage_has_folder(const struct storage *storage, const char *path);
bool storage_is_link(const struct storage *storage, const char *path);
bool storage_same(const struct storage *storage, const char *a, const char *b);
const char *storage_absolute(const struct storage *storage, const char *path);
string_list storage_subfolders(const struct storage *storage, const char *folder);
struct source *storage_read(const struct storage *storage, struct findings *findings,
                            const batchcfg_file *file);

/* The text of a file that is not XML, with plain newlines, or "" if there is no such file. */
const char *storage_text(const struct storage *storage, struct findings *findings,
                         const char *path);

bool folder_has_file(const struct storage *storage, const char *folder, const char *name);

/* The folder around a folder, spelt as that one is where this can be done. */
const char *folder_above(const struct storage *storage, const char *folder);

/* Whether two paths have the same name in the same folder. Two links to one file do not. */
bool is_same_entry(const struct storage *storage, const char *a, const char *b);
