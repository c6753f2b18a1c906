#include "base/map.h"

#include "base/scalar.h"

#include "base/text.h"

struct map_slot {
    const char *key;
    const void *value;
    uint64_t hash;
};

static uint64_t mix(uint64_t hash, const char *bytes, size_t count)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t word = 0;
    memcpy(&word, bytes, count);
    hash = (hash ^ word) * golden_ratio;
    return hash ^ hash >> 32;
}

/* By whole words, of which the last may overlap: most keys are names with long common prefixes. */
static inline uint64_t hash_of(const char *key)
{
    size_t length = strlen(key);
    uint64_t hash = length << 32;
    if (length < 4)
        return mix(hash, key, length);
    if (length < 8)
        return mix(mix(hash, key, 4), key + length - 4, 4);
    for (size_t i = 0; i < length - 8; i += 8)
        hash = mix(hash, key + i, 8);
    return mix(hash, key + length - 8, 8);
}

static uint64_t opening_of(const char *key)
{
    unsigned first = (unsigned char)key[0];
    unsigned second = first ? (unsigned char)key[1] : 0;
    return UINT64_C(1) << (first * 5 + second) % 64;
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
    if (!map->slots || !(map->openings & opening_of(key)))
        return NULL;
    return (void *)slot_for(map, key, hash_of(key))->value;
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
        map->openings |= opening_of(key);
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
    return text_concat(arena, "@", integer_text(arena, (long)(intptr_t)object));
}

bool map_add(struct arena *arena, struct map *map, const char *key)
{
    if (map_get(map, key))
        return false;
    map_put(arena, map, key, key);
    return true;
}
