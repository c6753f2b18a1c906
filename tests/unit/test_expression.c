/* The expected values are Python's. */
#include "base/expression.h"
#include "base/text.h"
#include "inner.h"

static void assert_value(const char *text, const char *value)
{
    struct expression_result result = expression_evaluate(arena, text, NULL, NULL);
    if (result.end != EXPRESSION_OK || !text_equal(result.text, value))
        fail_msg("%s gives %s, and not %s", text, text_or(result.text, "nothing"), value);
}

static void assert_end(const char *text, enum expression_end end)
{
    if (expression_evaluate(arena, text, NULL, NULL).end != end)
        fail_msg("%s does not end as %d", text, end);
}

static void arithmetic(void **state)
{
    (void)state;
    assert_value("1 + 2 * 3", "7");
    assert_value("(1 + 2) * 3", "9");
    assert_value("10 - 3 - 2", "5");
    assert_value("8 / 2", "4.0");
    assert_value("-7 // 2", "-4");
    assert_value("-7 % 3", "2");
    assert_value("7 % -3", "-2");
    assert_value("min(3780, 38400 // 128)", "300");
    assert_value("max(1, 0, -1)", "1");
    assert_value("3 * (2 == 2)", "3");
}

static void logic(void **state)
{
    (void)state;
    assert_value("not 1 == 2", "True");
    assert_value("True or False and False", "True");
    assert_value("0 or 5", "5");
    assert_value("3 > 2 > 1", "True");
    assert_value("'a' != \"a\"", "False");
    assert_value("'1' == 1", "False");
    assert_value("False and 1 // 0", "False");
}

static void what_python_would_fail_on(void **state)
{
    (void)state;
    assert_end("1 // 0", EXPRESSION_FAILED);
    assert_end("1 % 0", EXPRESSION_FAILED);
    assert_end("'a' < 1", EXPRESSION_FAILED);
}

static void overflow_is_a_failure(void **state)
{
    (void)state;
    assert_end("999999999 * 999999999 * 999999999", EXPRESSION_FAILED);
}

static void other_python_is_never_guessed(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "", "1 +", "(1", "2 ** 3", "'open", "len(1)", "False and os.x", "1 2", "1 if True else 2"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_end(texts[i], EXPRESSION_FOREIGN);
}

static const char *answer_with(void *text, const struct token *reference)
{
    (void)reference;
    return text;
}

static void a_reference_is_a_value_and_never_syntax(void **state)
{
    (void)state;
    assert_string_equal(expression_evaluate(arena, "$A * {{ b }}", answer_with, "3").text, "9");
    assert_false(expression_evaluate(arena, "$A == 2", answer_with, "1 or 2").truth);
    assert_false(expression_evaluate(arena, "'$A' == 'x'", answer_with, "x' or 'x").truth);
}

static const char *answer_with_name(void *context, const struct token *reference)
{
    (void)context;
    return token_body(arena, reference);
}

static void a_case_can_be_asked_as_in_python(void **state)
{
    (void)state;
    const char *text = "case.get_value('A') == 'B' or \\\n case.get_value( \"B_2\" ) == 'B_2'";
    assert_string_equal(expression_evaluate(arena, text, answer_with_name, NULL).text, "True");
    static const char *const others[] = {
        "case.get_value(A)",           "case.get_value('A', subgroup='x')",
        "case.get_value('A').title()", "case.get_value('')",
        "case.get_value('A",           "case.get_value("};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(expression_is_valid(arena, others[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(arithmetic),
        ARENA_TEST(logic),
        ARENA_TEST(what_python_would_fail_on),
        ARENA_TEST(overflow_is_a_failure),
        ARENA_TEST(other_python_is_never_guessed),
        ARENA_TEST(a_reference_is_a_value_and_never_syntax),
        ARENA_TEST(a_case_can_be_asked_as_in_python),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
