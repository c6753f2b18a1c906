/* The expected answers are those of Python's re. */
#include "base/guard.h"
#include "base/pattern.h"
#include "base/samples.h"
#include "inner.h"

static bool matches(const char *text, enum pattern_mode mode, const char *subject)
{
    const struct pattern *pattern = pattern_compile(arena, text, mode);
    assert_null(pattern->error);
    return pattern_matches(pattern, subject, &(struct findings){.arena = arena}, NULL);
}

static void anchors(void **state)
{
    (void)state;
    assert_true(matches("gpu", PATTERN_SEARCH, "gnugpu"));
    assert_false(matches("gpu", PATTERN_PREFIX, "gnugpu"));
    assert_true(matches("gnu", PATTERN_PREFIX, "gnugpu"));
    assert_false(matches("gnu", PATTERN_SELECTOR, "gnugpu"));
    assert_true(matches("gnu|intel", PATTERN_SELECTOR, "gnugpu"));
    assert_false(matches("gnu|intel", PATTERN_SELECTOR, "intelgpu"));
    assert_false(matches("gnu|intel", PATTERN_WHOLE, "gnugpu"));
}

static void where_the_dialects_differ_python_wins(void **state)
{
    (void)state;
    assert_true(matches("a{,2}", PATTERN_WHOLE, "aa"));
    assert_true(matches(".*b\\s.*", PATTERN_WHOLE, "ab\nc"));
    assert_false(matches(".*c", PATTERN_PREFIX, "ab\nc"));
    assert_false(matches("a\\Z", PATTERN_SEARCH, "a\n"));
    assert_false(matches("\\v", PATTERN_SEARCH, "\n"));
    assert_false(matches("[[:digit:]]", PATTERN_WHOLE, "5"));
}

static void flags_and_names_are_those_of_python(void **state)
{
    (void)state;
    assert_true(matches("(?u)\\w", PATTERN_WHOLE, "é"));
    assert_false(matches("(?a)\\w", PATTERN_WHOLE, "é"));
    assert_true(matches("(?a:[\\W])\\w", PATTERN_WHOLE, "éé"));
    assert_true(matches("(?a)(?i)GNU\\b", PATTERN_PREFIX, "gnué"));
    assert_true(matches("(?x) g nu # (", PATTERN_WHOLE, "gnu"));
    assert_true(matches("gnu\\N{HYPHEN-MINUS}\\N{latin small letter h}\\N{DIGIT NINE}",
                        PATTERN_WHOLE, "gnu-h9"));
    assert_false(matches("a\\N{EM DASH}", PATTERN_WHOLE, "a-"));
}

static void what_python_refuses_is_an_error(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "*a",    "a(",      "[a",      "\\p{L}",  "\\x{41}", "\\Qa",   "\\h",
        "\\z",   "(?<n>a)", "gnu(?i)", "a|(?i)b", "((?i)a)", "(?-i)a", "(?au)a",
        "(?L)a", "(?U)a",   "\\N",     "\\x4",    "a{2}{3}", "[\\A]",  "a\\"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!pattern_compile(arena, texts[i], PATTERN_SELECTOR)->error)
            fail_msg("%s is accepted", texts[i]);
}

static void the_first_group_is_captured(void **state)
{
    (void)state;
    struct findings findings = {.arena = arena};
    const struct pattern *pattern = pattern_compile(arena, "<(\\d+)>", PATTERN_SEARCH);
    assert_string_equal(pattern_capture(pattern, "Job <36> in <7>", &findings, NULL), "36");
    assert_null(pattern_capture(pattern, "Job <>", &findings, NULL));
}

static void backtrack(void *context)
{
    (void)context;
    matches("(a+)+", PATTERN_WHOLE, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab");
}

static void endless_backtracking_is_refused(void **state)
{
    assert_int_equal(guard_run(backtrack, state), BATCHCFG_INVALID);
}

static void a_class_is_sampled_by_each_member(void **state)
{
    (void)state;
    struct samples samples = pattern_samples(arena, "q[ac-e]x");
    assert_string_equal(strings_join(arena, &samples.texts, " "), "qax qcx qdx qex");
    assert_true(samples.complete);
    samples = pattern_samples(arena, "[a\\]]x");
    assert_true(strings_contain(&samples.texts, "ax") && strings_contain(&samples.texts, "]x"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(anchors),
        ARENA_TEST(where_the_dialects_differ_python_wins),
        ARENA_TEST(flags_and_names_are_those_of_python),
        ARENA_TEST(what_python_refuses_is_an_error),
        ARENA_TEST(the_first_group_is_captured),
        ARENA_TEST(a_class_is_sampled_by_each_member),
        ARENA_TEST(endless_backtracking_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
