#include "inner.h"

struct arena *arena;

int open_arena(void **state)
{
    (void)state;
    arena = arena_new();
    return arena ? 0 : -1;
}

int close_arena(void **state)
{
    (void)state;
    arena_free(arena);
    return 0;
}
