/* For tests of the library's inner parts. */
#pragma once

#include "base/arena.h"
#include "unit.h"

/* Each test has a new one. */
extern struct arena *arena;

int open_arena(void **state);
int close_arena(void **state);

#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, open_arena, close_arena)
