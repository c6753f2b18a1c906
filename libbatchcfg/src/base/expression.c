/* A recursive-descent parser that evaluates as it reads. */
#include "base/expression.h"

#include "base/limits.h"
#include "base/scalar.h"
#include "base/text.h"

#include <math.h>
#include <strings.h>

/* Numbers are doubles, which hold every whole number up to here. */
#define LARGEST_NUMBER 9e15

struct expression_value {
    enum { LOGICAL, INTEGER, REAL, STRING } type;
    double number;
    const char *string;
};

struct parser {
    struct arena *arena;
    const char *at;
    reference_fn *lookup;
    environment_fn *environment;
    void *context;
    unsigned depth;
    bool syntax_only; /* nothing is looked up, and nothing fails */
    bool foreign;     /* the text is not in this language */
    const char *failure;
};

static struct expression_value logical(bool truth)
{
    return (struct expression_value){.type = LOGICAL, .number = truth};
}

static bool is_true(struct expression_value value)
{
    return value.type == STRING ? *value.string != '\0' : value.number != 0;
}

static struct expression_value fail(struct parser *p, const char *reason)
{
    if (!p->syntax_only && !p->failure)
        p->failure = reason;
    return logical(false);
}

static struct expression_value give_up(struct parser *p)
{
    p->foreign = true;
    p->at = "";
    return logical(false);
}

static void skip_space(struct parser *p)
{
    while (is_space(*p->at) || text_starts(p->at, "\\\n"))
        p->at++;
}

static bool accept(struct parser *p, const char *symbol)
{
    skip_space(p);
    size_t length = strlen(symbol);
    if (!text_starts(p->at, symbol) || (is_word(*symbol) && is_word(p->at[length])))
        return false;
    p->at += length;
    return true;
}

static struct expression_value read_number(const char **at)
{
    struct expression_value value = {.type = INTEGER};
    double scale = 1;
    for (; is_digit(**at) || (**at == '.' && value.type == INTEGER); ++*at) {
        if (**at == '.') {
            value.type = REAL;
        } else {
            value.number = value.number * 10 + (**at - '0');
            scale *= value.type == REAL ? 10 : 1;
        }
    }
    value.number /= scale;
    return value;
}

static struct expression_value in_range(struct parser *p, struct expression_value value)
{
    return fabs(value.number) <= LARGEST_NUMBER ? value : fail(p, "a number overflows");
}

static struct expression_value typed(struct parser *p, const char *text)
{
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        return logical(strcasecmp(text, "true") == 0);
    const char *digits = text + (*text == '-');
    if (is_digit(*digits)) {
        struct expression_value value = read_number(&digits);
        value.number *= *text == '-' ? -1 : 1;
        if (!*digits)
            return in_range(p, value);
    }
    return (struct expression_value){.type = STRING, .string = text};
}

static const char *look_up(struct parser *p, const struct token *reference)
{
    if (reference->kind == TOKEN_SNIPPET || (!p->lookup && !p->syntax_only))
        give_up(p);
    return p->syntax_only || p->foreign || p->failure || !p->lookup
               ? ""
               : p->lookup(p->context, reference);
}

static struct expression_value parse_string(struct parser *p)
{
    const char *end = strchr(p->at + 1, *p->at);
    if (!end || memchr(p->at, '\\', (size_t)(end - p->at)))
        return give_up(p);
    const char *inside = text_slice(p->arena, p->at + 1, (size_t)(end - p->at - 1));
    p->at = end + 1;
    struct buffer text = {.arena = p->arena};
    for (struct token token; template_next(&inside, &token);)
        buffer_add(&text,
                   token.kind == TOKEN_TEXT ? token_text(p->arena, &token) : look_up(p, &token));
    return (struct expression_value){.type = STRING, .string = buffer_text(&text)};
}

/* Less than, equal to or greater than zero. */
static int order(struct parser *p, struct expression_value a, struct expression_value b)
{
    if ((a.type == STRING) != (b.type == STRING))
        return (int)fail(p, "text is compared with a number").number;
    return a.type == STRING ? strcmp(a.string, b.string)
                            : (a.number > b.number) - (a.number < b.number);
}

static struct expression_value parse_or(struct parser *p);

/* `direction` is -1 for min, and 1 for max. */
static struct expression_value parse_extreme(struct parser *p, int direction)
{
    if (!accept(p, "("))
        return give_up(p);
    struct expression_value best = parse_or(p);
    while (accept(p, ",")) {
        struct expression_value next = parse_or(p);
        best = order(p, next, best) * direction > 0 ? next : best;
    }
    return accept(p, ")") ? best : give_up(p);
}

/* case.get_value("NAME") is CIME's own way to write $NAME. */
static struct expression_value parse_get_value(struct parser *p)
{
    if (!accept(p, "("))
        return give_up(p);
    skip_space(p);
    if (!is_one_of(*p->at, "'\""))
        return give_up(p);
    const char *name = p->at + 1;
    size_t length = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    if (length == 0 || name[length] != *p->at)
        return give_up(p);
    p->at = name + length + 1;
    const char *reference = text_concat(p->arena, "$", text_slice(p->arena, name, length));
    struct token token;
    template_next(&reference, &token);
    return accept(p, ")") ? typed(p, look_up(p, &token)) : give_up(p);
}

static const char *as_text(struct parser *p, struct expression_value value)
{
    if (value.type != STRING)
        fail(p, "a number is used as text");
    return value.type == STRING ? value.string : "";
}

/* os.environ.get("NAME", DEFAULT). Without a default, Python's None is as good as False. */
static struct expression_value parse_environ_get(struct parser *p)
{
    if (!accept(p, "(") || !p->environment)
        return give_up(p);
    const char *name = as_text(p, parse_or(p));
    struct expression_value fallback = accept(p, ",") ? parse_or(p) : logical(false);
    if (!accept(p, ")"))
        return give_up(p);
    const char *value = p->syntax_only ? NULL : p->environment(p->context, name);
    return value ? (struct expression_value){.type = STRING, .string = value} : fallback;
}

static struct expression_value parse_atom(struct parser *p)
{
    if (accept(p, "(")) {
        struct expression_value value = parse_or(p);
        return accept(p, ")") ? value : give_up(p);
    }
    if (accept(p, "min"))
        return parse_extreme(p, -1);
    if (accept(p, "max"))
        return parse_extreme(p, 1);
    if (accept(p, "case.get_value"))
        return parse_get_value(p);
    if (accept(p, "os.environ.get"))
        return parse_environ_get(p);
    if (accept(p, "True") || accept(p, "TRUE"))
        return logical(true);
    if (accept(p, "False") || accept(p, "FALSE"))
        return logical(false);
    if (is_digit(*p->at))
        return in_range(p, read_number(&p->at));
    if (is_one_of(*p->at, "'\""))
        return parse_string(p);
    struct token token;
    if (!template_next(&p->at, &token) || token.kind == TOKEN_TEXT)
        return give_up(p);
    return typed(p, look_up(p, &token));
}

/* An atom, and the methods of text that are called on it. */
static struct expression_value parse_methods(struct parser *p)
{
    struct expression_value value = parse_atom(p);
    for (;;) {
        if (accept(p, ".lower()")) {
            value.string = text_lower(p->arena, as_text(p, value));
        } else if (accept(p, ".startswith(")) {
            value = logical(text_starts(as_text(p, value), as_text(p, parse_or(p))));
            if (!accept(p, ")"))
                return give_up(p);
        } else {
            return value;
        }
    }
}

/* `sign` is one of + - * / %, or f for the floor division. */
static struct expression_value calculate(struct parser *p, struct expression_value a, char sign,
                                         struct expression_value b)
{
    if (a.type == STRING || b.type == STRING)
        return fail(p, "arithmetic is done on text");
    if (is_one_of(sign, "/f%") && b.number == 0)
        return fail(p, "it divides by zero");
    struct expression_value result = {
        .type = sign == '/' || a.type == REAL || b.type == REAL ? REAL : INTEGER};
    if (sign == '+' || sign == '-')
        result.number = sign == '+' ? a.number + b.number : a.number - b.number;
    else if (sign == '*' || sign == '/')
        result.number = sign == '*' ? a.number * b.number : a.number / b.number;
    else if (sign == 'f')
        result.number = floor(a.number / b.number);
    else
        result.number = a.number - floor(a.number / b.number) * b.number;
    return in_range(p, result);
}

static struct expression_value nested(struct parser *p,
                                      struct expression_value (*parse)(struct parser *))
{
    struct expression_value value = ++p->depth > MAX_EXPRESSION_DEPTH ? give_up(p) : parse(p);
    p->depth--;
    return value;
}

static struct expression_value parse_signed(struct parser *p)
{
    if (accept(p, "-"))
        return calculate(p, logical(false), '-', nested(p, parse_signed));
    return nested(p, parse_methods);
}

static struct expression_value parse_product(struct parser *p)
{
    struct expression_value value = parse_signed(p);
    for (;;) {
        char sign = 'f';
        if (!accept(p, "//")) {
            if (!is_one_of(*p->at, "*/%"))
                return value;
            sign = *p->at++;
        }
        value = calculate(p, value, sign, parse_signed(p));
    }
}

static struct expression_value parse_sum(struct parser *p)
{
    struct expression_value value = parse_product(p);
    while (is_one_of(*p->at, "+-")) {
        char sign = *p->at++;
        value = calculate(p, value, sign, parse_product(p));
    }
    return value;
}

static bool compare(struct parser *p, struct expression_value a, const char *sign,
                    struct expression_value b)
{
    bool equality = *sign == '=' || *sign == '!';
    if (equality && (a.type == STRING) != (b.type == STRING))
        return *sign == '!';
    int ordering = order(p, a, b);
    if (ordering == 0)
        return *sign != '!' && sign[1] == '=';
    return *sign == '!' || *sign == (ordering < 0 ? '<' : '>');
}

static const char *accept_comparison(struct parser *p)
{
    static const char *const signs[] = {"==", "!=", "<=", ">=", "<", ">"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (accept(p, signs[i]))
            return signs[i];
    return NULL;
}

/* Whether a value is among those of a tuple. Without a comma, Python would look for it in a text.
 */
static struct expression_value parse_members(struct parser *p, struct expression_value value)
{
    if (!accept(p, "("))
        return give_up(p);
    bool found = compare(p, value, "==", parse_sum(p));
    if (!accept(p, ","))
        return give_up(p);
    while (!accept(p, ")")) {
        found |= compare(p, value, "==", parse_sum(p));
        if (!accept(p, ",") && *p->at != ')')
            return give_up(p);
    }
    return logical(found);
}

/* As in Python, a < b < c means a < b and b < c. */
static struct expression_value parse_comparison(struct parser *p)
{
    struct expression_value left = parse_sum(p);
    if (accept(p, "in"))
        return parse_members(p, left);
    struct expression_value result = left;
    bool holds = true;
    for (const char *sign; (sign = accept_comparison(p));) {
        struct expression_value right = parse_sum(p);
        holds = holds && compare(p, left, sign, right);
        result = logical(holds);
        left = right;
    }
    return result;
}

static struct expression_value parse_not(struct parser *p)
{
    return accept(p, "not") ? logical(!is_true(nested(p, parse_not))) : parse_comparison(p);
}

/* The first operand whose truth is `decisive`, or else the last. */
static struct expression_value parse_chain(struct parser *p, const char *keyword, bool decisive,
                                           struct expression_value (*operand)(struct parser *))
{
    bool was_syntax_only = p->syntax_only;
    struct expression_value value = operand(p);
    while (accept(p, keyword)) {
        bool decided = is_true(value) == decisive;
        p->syntax_only = was_syntax_only || decided;
        struct expression_value next = operand(p);
        value = decided ? value : next;
    }
    p->syntax_only = was_syntax_only;
    return value;
}

static struct expression_value parse_and(struct parser *p)
{
    return parse_chain(p, "and", false, parse_not);
}

static struct expression_value parse_or(struct parser *p)
{
    return parse_chain(p, "or", true, parse_and);
}

static bool is_in_language(struct arena *arena, const char *text, environment_fn *environment)
{
    struct parser p = {.arena = arena, .at = text, .environment = environment, .syntax_only = true};
    parse_or(&p);
    return !p.foreign && !*p.at;
}

bool expression_is_valid(struct arena *arena, const char *text)
{
    return is_in_language(arena, text, NULL);
}

static const char *printed(struct arena *arena, struct expression_value value)
{
    if (value.type == LOGICAL)
        return is_true(value) ? "True" : "False";
    if (value.type == INTEGER)
        return integer_text(arena, (long)value.number);
    return value.type == REAL ? real_text(arena, value.number) : value.string;
}

struct expression_result expression_evaluate(struct arena *arena, const char *text,
                                             reference_fn *lookup, void *context)
{
    return expression_evaluate_with(arena, text, lookup, NULL, context);
}

struct expression_result expression_evaluate_with(struct arena *arena, const char *text,
                                                  reference_fn *lookup, environment_fn *environment,
                                                  void *context)
{
    struct parser p = {arena, text, lookup, environment, .context = context};
    struct expression_value value =
        is_in_language(arena, text, environment) ? parse_or(&p) : give_up(&p);
    if (p.foreign)
        return (struct expression_result){.end = EXPRESSION_FOREIGN,
                                          .text = "it is not an expression"};
    if (p.failure)
        return (struct expression_result){.end = EXPRESSION_FAILED, .text = p.failure};
    return (struct expression_result){EXPRESSION_OK, printed(arena, value), is_true(value)};
}

bool expression_is_likely(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, WHITESPACE)); at++) {
        size_t length = text_starts(at + 1, "//") ? 2 : is_one_of(at[1], "+-*/%");
        if (length > 0 && is_space(at[1 + length]))
            return true;
    }
    return strchr(text, '(') && (strstr(text, "min(") || strstr(text, "max("));
}
