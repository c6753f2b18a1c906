/* Lists and maps, which grow in an arena. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

#include <stdbool.h>

/* A typed array that grows in an arena. A zeroed list is empty. Growing moves the items. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).items = list_grow(arena, (list).items, &(list).capacity, sizeof *(list).items); \
        (list).items[(list).count] = __VA_ARGS__;                                                  \
        (list).count++;                                                                            \
    } while (0)

#define LIST_LAST(list) ((list).items[(list).count - 1])

/* `item` points to each element in turn. */
#define FOR_EACH(type, item, list)                                                                 \
    for (type *item = (list).items; item && item < (list).items + (list).count; item++)

void *list_grow(struct arena *arena, void *items, size_t *capacity, size_t item_size);

typedef LIST(const char *) string_list;

bool strings_contain(const string_list *list, const char *text);
void strings_add_new(struct arena *arena, string_list *list, const char *text);
void strings_sort(string_list *list);
const char *strings_join(struct arena *arena, const string_list *list, const char *separator);

/* The parts between any of the `separators`, trimmed. Empty parts are kept only on request. */
string_list strings_split(struct arena *arena, const char *text, const char *separators,
                          bool keep_empty);

/* A list of the entries of an array that ends with NULL, or is NULL. */
string_list strings_from(struct arena *arena, const char *const *array);

/* A hash table from strings to pointers. A zeroed map is empty. Keys are not copied. */
struct map {
    struct map_slot *slots;
    size_t capacity;
    string_list keys; /* in the order of their first insertion */
};

uint64_t hash_of(const char *key);

/* The value, or NULL. */
void *map_get(const struct map *map, const char *key);

/* Replacing the value of a key never allocates. */
void map_put(struct arena *arena, struct map *map, const char *key, const void *value);

/* The value, which starts as `size` zeroed bytes if the key is new. */
void *map_ensure(struct arena *arena, struct map *map, const char *key, size_t size);

/* A key that stands for an object. */
const char *map_key_of(struct arena *arena, const void *object);

/* For a map used as a set: adds the key, and says whether it was new. */
bool map_add(struct arena *arena, struct map *map, const char *key);
