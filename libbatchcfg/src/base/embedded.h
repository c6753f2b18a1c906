/* The schemas and the catalogue, compiled in by cmake/Embed.cmake, sorted by path. */
#pragma once

#include <stddef.h>

struct embedded_file {
    const char *path;
    const char *data; /* ends with a NUL */
    size_t size;
};

extern const struct embedded_file embedded_files[];
extern const size_t embedded_file_count;
