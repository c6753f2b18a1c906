/* Allocates from large blocks, and counts them against the memory limit of a call. */
#include "base/arena.h"

#include "base/guard.h"
#include "base/limits.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* With BATCHCFG_EXACT_ARENA every allocation is a malloc of its own, so that sanitizers see its
 * bounds, and tests can make it fail. */
#ifdef BATCHCFG_EXACT_ARENA
enum { BLOCK_SIZE = 0, ALIGNMENT = 1 };
#else
enum { BLOCK_SIZE = 16 << 10, ALIGNMENT = 8 };
#endif

struct arena_block {
    struct arena_block *previous;
    max_align_t data[];
};

struct cleanup {
    struct cleanup *previous;
    void (*release)(void *object);
    void *object;
};

struct account {
    size_t size;
    bool reached_limit;
};

struct arena {
    char *next;
    size_t room;
    struct arena_block *blocks;
    struct cleanup *cleanups;
    size_t size;             /* of its blocks */
    struct account *account; /* its own, or the one that it shares with its parent */
    struct account own_account;
    max_align_t first_block[]; /* a typical resolve needs no other */
};

static void rewind_arena(struct arena *arena)
{
    arena->next = (char *)arena->first_block;
    arena->room = BLOCK_SIZE;
    arena->cleanups = NULL;
    arena->account->size -= arena->size;
    arena->size = 0;
}

struct arena *arena_new(void)
{
    struct arena *arena = malloc(sizeof *arena + BLOCK_SIZE);
    if (arena) {
        *arena = (struct arena){.account = &arena->own_account};
        rewind_arena(arena);
    }
    return arena;
}

void arena_reset(struct arena *arena)
{
    for (struct cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->previous)
        cleanup->release(cleanup->object);
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    rewind_arena(arena);
}

void arena_free(struct arena *arena)
{
    if (arena)
        arena_reset(arena);
    free(arena);
}

static char *add_block(struct arena *arena, size_t size)
{
    if (size > MAX_CALL_MEMORY - arena->account->size) {
        arena->account->reached_limit = true;
        return NULL;
    }
    struct arena_block *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    arena->size += size;
    arena->account->size += size;
    block->previous = arena->blocks;
    arena->blocks = block;
    return (char *)block->data;
}

static inline void *take(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->room) {
        if (size > BLOCK_SIZE / 4)
            return add_block(arena, size);
        char *fresh = add_block(arena, BLOCK_SIZE);
        if (!fresh)
            return NULL;
        arena->next = fresh;
        arena->room = BLOCK_SIZE;
    }
    arena->next += size;
    arena->room -= size;
    return arena->next - size;
}

void *arena_reserve(struct arena *arena, size_t size)
{
    void *memory = take(arena, size);
    if (!memory)
        guard_raise(BATCHCFG_NO_MEMORY);
    return memory;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    return memset(arena_reserve(arena, size), 0, size);
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    if (count > SIZE_MAX / size)
        guard_raise(BATCHCFG_NO_MEMORY);
    return arena_alloc(arena, count * size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    return memcpy(arena_reserve(arena, size), data, size);
}

void arena_defer(struct arena *arena, void (*release)(void *object), void *object)
{
    struct cleanup *cleanup = take(arena, sizeof *cleanup);
    if (!cleanup) {
        release(object);
        guard_raise(BATCHCFG_NO_MEMORY);
    }
    *cleanup = (struct cleanup){arena->cleanups, release, object};
    arena->cleanups = cleanup;
}

static void release_child(void *child)
{
    arena_free(child);
}

struct arena *arena_child(struct arena *parent)
{
    struct arena *child = arena_new();
    if (!child)
        guard_raise(BATCHCFG_NO_MEMORY);
    child->account = parent->account;
    arena_defer(parent, release_child, child);
    return child;
}

bool arena_reached_limit(const struct arena *arena)
{
    return arena->account->reached_limit;
}

void *arena_handle(struct arena *arena, size_t size)
{
    struct arena **owner = arena_alloc(arena, sizeof(struct arena *) + size);
    *owner = arena;
    return owner + 1;
}

void arena_free_handle(void *handle)
{
    if (handle)
        arena_free(((struct arena **)handle)[-1]);
}
