/* A folder of machine files, and larger copies of one. */
#pragma once

#include <stdbool.h>

/* The strings last as long as the program. */
struct folder {
    const char *path;
    const char *batch;
    const char *machines;
    const char *workflow;
};

struct folder folder_at(const char *path);
double folder_megabytes(const struct folder *folder);

/* A temporary copy that has each machine `times` over, under new names. With `changed`, the first
 * directive of each block has one more option. */
struct folder folder_enlarge(const struct folder *original, int times, bool changed);
void folder_remove(const struct folder *folder);
