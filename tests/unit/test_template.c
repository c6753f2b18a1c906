#include "base/template.h"
#include "base/text.h"
#include "inner.h"

/* The text, with each reference as <kind:body>. */
static const char *outline(const char *text)
{
    static const char *const kinds[] = {[TOKEN_PLACEHOLDER] = "placeholder",
                                        [TOKEN_VARIABLE] = "variable",
                                        [TOKEN_ENVIRONMENT] = "environment",
                                        [TOKEN_SNIPPET] = "snippet"};
    struct buffer out = {.arena = arena};
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_TEXT)
            buffer_add(&out, token_text(arena, &token));
        else
            buffer_format(&out, "<%s:%s>", kinds[token.kind], token_body(arena, &token));
    return buffer_text(&out);
}

static void each_kind_of_reference(void **state)
{
    (void)state;
    assert_string_equal(outline("-N {{ nodes }}."), "-N <placeholder:nodes>.");
    assert_string_equal(outline("$A_1/${B}c"), "<variable:A_1>/<variable:B>c");
    assert_string_equal(outline("$ENV{HOME}$ENVY"), "<environment:HOME><variable:ENVY>");
    assert_string_equal(outline("{{{ a }}}"), "{<placeholder:a>}");
}

static void near_misses_are_text(void **state)
{
    (void)state;
    static const char *const texts[] = {"",  "{{jobid}}", "{{  a }}", "{{ a}}",
                                        "$", "${a",       "$(date)",  "$SHELL{never ends $A"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(outline(texts[i]), texts[i]);
}

static void a_snippet_ends_at_the_first_brace_that_is_left(void **state)
{
    (void)state;
    assert_string_equal(outline("$SHELL{echo ${A} b}"), "<snippet:echo ${A> b}");
    assert_string_equal(outline("$SHELL{f {{ a }} $ENV{B}}"), "<snippet:f {{ a }} $ENV{B}>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(each_kind_of_reference),
        ARENA_TEST(near_misses_are_text),
        ARENA_TEST(a_snippet_ends_at_the_first_brace_that_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
