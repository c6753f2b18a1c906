/* Expressions. The first line is the value of every reference, and the rest is the expression. */
#include "harness.h"

#include "base/expression.h"

static const char *the_value(void *value, const struct token *reference)
{
    REQUIRE(reference->kind != TOKEN_TEXT && reference->kind != TOKEN_SNIPPET);
    return value;
}

static struct expression_result evaluate(struct arena *arena, const char *text, const char *value)
{
    return expression_evaluate(arena, text, the_value, (void *)value);
}

/* One more level may pass the limit on nesting, but can change nothing else. */
static void check_negation(struct arena *arena, const char *text, const char *value, bool truth)
{
    struct expression_result negated = evaluate(arena, text_format(arena, "not (%s)", text), value);
    REQUIRE(negated.end != EXPRESSION_FAILED);
    REQUIRE(negated.end == EXPRESSION_FOREIGN || negated.truth != truth);
}

void fuzz_one(const struct input *input)
{
    const char *text = input->text;
    const char *value = take_line(input->arena, &text);
    struct expression_result result = evaluate(input->arena, text, value);
    REQUIRE(result.text);
    /* A value is never syntax, so it has no say in what is an expression. */
    REQUIRE((result.end != EXPRESSION_FOREIGN) == expression_is_valid(input->arena, text));
    if (result.end == EXPRESSION_OK)
        check_negation(input->arena, text, value, result.truth);
    if (expression_is_likely(text))
        REQUIRE(strpbrk(text, "+-*/%("));
}
