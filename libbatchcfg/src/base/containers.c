/* Lists that double in size, and hash tables with open addressing. */
#include "base/containers.h"

#include "base/text.h"

#include <stdint.h>
#include <stdlib.h>

/* ---- Lists ---- */

void *list_grow(struct arena *arena, void *items, size_t *capacity, size_t item_size)
{
    enum { FIRST_BYTES = 32 }; /* most lists of large items never get a second one */
    size_t larger = *capacity ? *capacity * 2 : (FIRST_BYTES + item_size - 1) / item_size;
    void *moved = arena_array(arena, larger, item_size);
    if (items)
        memcpy(moved, items, *capacity * item_size);
    *capacity = larger;
    return moved;
}

bool strings_contain(const string_list *list, const char *text)
{
    FOR_EACH (const char *, item, *list)
        if (text_equal(*item, text))
            return true;
    return false;
}

void strings_add_new(struct arena *arena, string_list *list, const char *text)
{
    if (!strings_contain(list, text))
        LIST_PUSH(arena, *list, text);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(string_list *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

const char *strings_join(struct arena *arena, const string_list *list, const char *separator)
{
    struct buffer joined = {.arena = arena};
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0)
            buffer_add(&joined, separator);
        buffer_add(&joined, list->items[i]);
    }
    return buffer_text(&joined);
}

string_list strings_split(struct arena *arena, const char *text, const char *separators,
                          bool keep_empty)
{
    string_list parts = {0};
    for (;; text++) {
        size_t length = strcspn(text, separators);
        const char *part = text_trim(arena, text_slice(arena, text, length));
        if (keep_empty || *part)
            LIST_PUSH(arena, parts, part);
        text += length;
        if (!*text)
            return parts;
    }
}

string_list strings_from(struct arena *arena, const char *const *array)
{
    string_list list = {0};
    for (; array && *array; array++)
        LIST_PUSH(arena, list, *array);
    return list;
}

/* ---- Maps ---- */

struct map_slot {
    const char *key;
    const void *value;
    uint64_t hash;
};

/* FNV-1a. */
uint64_t hash_of(const char *key)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *key; key++)
        hash = (hash ^ (unsigned char)*key) * 0x100000001b3;
    return hash ^ hash >> 32;
}

static struct map_slot *slot_for(const struct map *map, const char *key, uint64_t hash)
{
    for (size_t i = hash;; i++) {
        struct map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && text_equal(slot->key, key)))
            return slot;
    }
}

static void grow(struct arena *arena, struct map *map)
{
    struct map larger = *map;
    larger.capacity = map->capacity ? map->capacity * 2 : 16;
    larger.slots = NEW_ARRAY(arena, struct map_slot, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key)
            *slot_for(&larger, map->slots[i].key, map->slots[i].hash) = map->slots[i];
    *map = larger;
}

void *map_get(const struct map *map, const char *key)
{
    return map->slots ? (void *)slot_for(map, key, hash_of(key))->value : NULL;
}

void map_put(struct arena *arena, struct map *map, const char *key, const void *value)
{
    uint64_t hash = hash_of(key);
    struct map_slot *slot = map->slots ? slot_for(map, key, hash) : NULL;
    if (!slot || !slot->key) {
        if (!slot || map->keys.count * 4 >= map->capacity * 3) {
            grow(arena, map);
            slot = slot_for(map, key, hash);
        }
        LIST_PUSH(arena, map->keys, key);
    }
    *slot = (struct map_slot){key, value, hash};
}

void *map_ensure(struct arena *arena, struct map *map, const char *key, size_t size)
{
    void *value = map_get(map, key);
    if (!value) {
        value = arena_alloc(arena, size);
        map_put(arena, map, key, value);
    }
    return value;
}

const char *map_key_of(struct arena *arena, const void *object)
{
    char key[2 * sizeof object + 2] = "";
    char *digit = key;
    for (uintptr_t rest = (uintptr_t)object; rest; rest /= 16)
        *digit++ = (char)('a' + rest % 16);
    *digit = '@'; /* so that text can follow it */
    return text_copy(arena, key);
}

bool map_add(struct arena *arena, struct map *map, const char *key)
{
    if (map_get(map, key))
        return false;
    map_put(arena, map, key, key);
    return true;
}
