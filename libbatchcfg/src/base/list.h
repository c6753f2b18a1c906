/* Typed arrays that grow in an arena. A zeroed list is empty. Growing moves the items. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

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
