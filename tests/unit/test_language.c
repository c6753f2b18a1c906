/* The language of a script, which decides how a user's text is quoted in it. */
#include "inner.h"
#include "run/script.h"

static void the_first_line_names_the_language(void **state)
{
    (void)state;
    static const struct {
        const char *script;
        enum language language;
    } rows[] = {
        {"date\n", LANGUAGE_SHELL},
        {"#!/bin/bash -l\n", LANGUAGE_SHELL},
        {"#!/usr/bin/env python3.11\n", LANGUAGE_PYTHON},
        {"#!/usr/bin/env -S LANG=C python3 -u\n", LANGUAGE_PYTHON},
        {"#!/usr/bin/env -S -u python bash\n", LANGUAGE_SHELL},
        {"#!/usr/bin/env\nbash\n", LANGUAGE_UNKNOWN},
        {"#!/usr/bin/perl\n", LANGUAGE_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (language_of(arena, rows[i].script) != rows[i].language)
            fail_msg("%s", rows[i].script);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(the_first_line_names_the_language)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
