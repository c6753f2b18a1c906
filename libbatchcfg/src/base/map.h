/* A hash table from strings to pointers. A zeroed map is empty. Keys are not copied. */
#pragma once

#include "base/list.h"

#include <stdint.h>

struct map {
    struct map_slot *slots;
    size_t capacity;
    uint64_t openings; /* a bit for how each key starts, so that most misses need no hash */
    string_list keys;  /* in the order of their first insertion */
};

/* The value, or NULL. */
void *map_get(const struct map *map, const char *key);

/* Replacing the value of a key never allocates. */
void map_put(struct arena *arena, struct map *map, const char *key, const void *value);

/* For a map used as a set: adds the key, and says whether it was new. */
bool map_add(struct arena *arena, struct map *map, const char *key);
