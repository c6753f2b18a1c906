/* Memory that is released all at once. Allocation never returns NULL: it raises (see guard.h). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct arena;

/* A new arena, or NULL. This is the one call that needs no guard. */
struct arena *arena_new(void);
void arena_free(struct arena *arena);

/* Zeroed memory. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_array(struct arena *arena, size_t count, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size);

/* Memory that is not zeroed, for a caller that fills it at once. */
void *arena_reserve(struct arena *arena, size_t size);

#define NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* Calls `release(object)` when the arena goes, last first; at once, if it cannot be recorded. */
void arena_defer(struct arena *arena, void (*release)(void *object), void *object);

/* An arena for the garbage of a loop. It goes with its parent, and can be emptied before that. */
struct arena *arena_child(struct arena *parent);
void arena_reset(struct arena *arena);

/* Whether an allocation in this arena or a child has failed because of MAX_CALL_MEMORY. */
bool arena_reached_limit(const struct arena *arena);

/* An object that stands for its whole arena, to be handed to the caller of the library. */
void *arena_handle(struct arena *arena, size_t size);
void arena_free_handle(void *handle);
