/* Whole-number arithmetic, as bash, bc and expr each read it. What would overflow is unknown. */
#include "shell/private.h"

#include "base/limits.h"
#include "base/scalar.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

enum { CHOICE = 1, POWER = 12, LARGEST_POWER = 256 };

/* A higher rank binds more tightly, and 0 means that the calculator lacks the operator. Of two that
 * start alike, the longer comes first. */
static const struct operator_entry {
    const char *sign;
    char operation;
    int rank[CALCULATORS];
} operators[] = {
    {"||", 'o', {2, 0, 0}},     {"&&", 'a', {3, 0, 0}},   {"|", '|', {4, 0, 0}},
    {"^", 'x', {5, 0, 0}},      {"&", '&', {6, 0, 0}},    {"==", '=', {7, 0, 8}},
    {"=", '=', {0, 0, 8}},      {"!=", '!', {7, 0, 8}},   {"<<", 'L', {9, 0, 0}},
    {">>", 'R', {9, 0, 0}},     {"<=", 'l', {8, 0, 8}},   {">=", 'g', {8, 0, 8}},
    {"<", '<', {8, 0, 8}},      {">", '>', {8, 0, 8}},    {"+", '+', {10, 10, 10}},
    {"**", '^', {POWER, 0, 0}}, {"-", '-', {10, 10, 10}}, {"^", '^', {0, POWER, 0}},
    {"*", '*', {11, 11, 11}},   {"/", '/', {11, 11, 11}}, {"%", '%', {11, 11, 11}},
    {"?", '?', {CHOICE, 0, 0}},
};

struct sum {
    struct shell *shell;
    enum calculator calculator;
    const char *at;
    size_t skipping;   /* inside operands that &&, || or ?: leave out */
    const char *fault; /* the first, or NULL; "" if it only meets a value that is unknown */
};

static long read_expression(struct sum *sum);
static long read_operand(struct sum *sum);

#define BY_ZERO "divides by zero"
#define UNREADABLE "is not followed"

static long fail(struct sum *sum, const char *fault)
{
    sum->fault = text_or(sum->fault, fault);
    sum->at = "";
    return 0;
}

static const char *next(struct sum *sum)
{
    return sum->at += strspn(sum->at, " \t\n");
}

static bool take(struct sum *sum, const char *sign)
{
    bool is_next = text_starts(next(sum), sign);
    sum->at += is_next ? strlen(sign) : 0;
    return is_next;
}

/* ---- Operations ---- */

static bool power_overflows(long base, long exponent, long *result)
{
    *result = 1;
    for (; exponent > 0; exponent--)
        if (__builtin_mul_overflow(*result, base, result))
            return true;
    return false;
}

static bool overflows(char operation, long a, long b, long *result)
{
    switch (operation) {
    case '+':
        return __builtin_add_overflow(a, b, result);
    case '-':
        return __builtin_sub_overflow(a, b, result);
    case '*':
        return __builtin_mul_overflow(a, b, result);
    case '^':
        return b < 0 || b > LARGEST_POWER || power_overflows(a, b, result);
    case 'L':
        return b < 0 || power_overflows(2, b, result) || __builtin_mul_overflow(a, *result, result);
    default: /* >> */
        if (b < 0 || b >= (long)sizeof a * CHAR_BIT)
            return true;
        *result = a >> b;
        return false;
    }
}

static long operate(struct sum *sum, char operation, long a, long b)
{
    if (sum->skipping || sum->fault)
        return 0;
    if (is_one_of(operation, "/%"))
        return b == 0 ? fail(sum, BY_ZERO) : operation == '/' ? a / b : a % b;
    const long plain[] = {a || b, a && b, a | b,  a ^ b,  a & b,
                          a == b, a != b, a <= b, a >= b, a<b, a> b};
    static const char plain_operations[] = "oa|x&=!lg<>";
    const char *found = strchr(plain_operations, operation);
    long result = found ? plain[found - plain_operations] : 0;
    if ((!found && overflows(operation, a, b, &result)) || result == LONG_MIN)
        return fail(sum, "is out of range");
    return result;
}

/* ---- Bash's variables ---- */

/* A value is an expression in its turn, and an empty one is 0. */
static long read_whole(struct sum *sum, const char *text)
{
    const char *rest = sum->at;
    if (!shell_knows(text))
        return fail(sum, "");
    shell_spend(sum->shell, strlen(text));
    sum->at = text;
    long value = *next(sum) || sum->calculator != BY_BASH ? read_expression(sum) : 0;
    while (sum->calculator == BY_BASH && take(sum, ","))
        value = read_expression(sum);
    if (*next(sum) || sum->fault)
        return fail(sum, UNREADABLE);
    sum->at = rest;
    return value;
}

static long value_of_name(struct sum *sum, const char *name)
{
    return sum->skipping ? 0 : read_whole(sum, shell_get(sum->shell, name));
}

static long store(struct sum *sum, const char *name, long value)
{
    if (!sum->skipping && !sum->fault)
        shell_set(sum->shell, name, integer_text(sum->shell->arena, value));
    return value;
}

/* NULL if none is next. */
static const char *take_name(struct sum *sum)
{
    if (sum->calculator != BY_BASH || !is_word(*next(sum)) || is_digit(*sum->at))
        return NULL;
    const char *name = text_slice(sum->shell->arena, sum->at, text_word_length(sum->at));
    sum->at += strlen(name);
    return name;
}

/* ---- The grammar ---- */

static long read_number(struct sum *sum)
{
    char *end;
    errno = 0;
    long value = strtol(sum->at, &end, sum->calculator == BY_BASH ? 0 : 10);
    if (errno || is_word(*end))
        return fail(sum, UNREADABLE);
    sum->at = end;
    return value;
}

static long read_variable(struct sum *sum, const char *name)
{
    long value = value_of_name(sum, name);
    if (take(sum, "++") || take(sum, "--"))
        store(sum, name, operate(sum, sum->at[-1], value, 1));
    return value;
}

/* From after a ++ or --, which before anything but a name bash reads as two signs. */
static long read_increment(struct sum *sum, char operation)
{
    const char *name = take_name(sum);
    if (text_starts(next(sum), "++") || text_starts(sum->at, "--") ||
        (!name && *sum->at == operation))
        return fail(sum, UNREADABLE);
    if (name)
        return store(sum, name, operate(sum, operation, value_of_name(sum, name), 1));
    return sum->calculator == BY_BASH ? read_operand(sum) : fail(sum, UNREADABLE);
}

static long read_signed(struct sum *sum)
{
    bool is_bash = sum->calculator == BY_BASH;
    const char *name = take_name(sum);
    if (name)
        return read_variable(sum, name);
    if (take(sum, "++") || take(sum, "--"))
        return read_increment(sum, sum->at[-1]);
    if (take(sum, "-"))
        return sum->calculator == BY_EXPR && !is_digit(*sum->at) ? fail(sum, UNREADABLE)
                                                                 : -read_operand(sum);
    if (is_bash && take(sum, "+"))
        return read_operand(sum);
    if (is_bash && take(sum, "!"))
        return !read_operand(sum);
    if (is_bash && take(sum, "~"))
        return operate(sum, '-', -1, read_operand(sum));
    if (!take(sum, "("))
        return is_digit(*sum->at) ? read_number(sum) : fail(sum, UNREADABLE);
    long value = read_expression(sum);
    return take(sum, ")") ? value : fail(sum, UNREADABLE);
}

/* A sign binds more tightly than a power, so -2**2 is 4. */
static long read_operand(struct sum *sum)
{
    shell_descend(sum->shell);
    long value = read_signed(sum);
    sum->shell->depth--;
    return value;
}

static const struct operator_entry *next_operator(struct sum *sum)
{
    const char *at = next(sum);
    for (size_t i = 0; *at && i < COUNT_OF(operators); i++)
        if (operators[i].rank[sum->calculator] && text_starts(at, operators[i].sign))
            return &operators[i];
    return NULL;
}

/* Whether what starts like an operator is something else to this calculator. */
static bool is_mistaken(const struct sum *sum, const char *sign)
{
    const char *after = sum->at + strlen(sign);
    if (sum->calculator == BY_EXPR)
        return *after != ' ';
    if (!is_one_of(*sign, "+-") || *after != *sign)
        return false;
    after += 1 + strspn(after + 1, WHITESPACE);
    return sum->calculator == BY_BC || (is_word(*after) && !is_digit(*after));
}

static long read_operations(struct sum *sum, int lowest_rank);

static long read_unless(struct sum *sum, bool is_skipped, int lowest_rank)
{
    shell_descend(sum->shell);
    sum->skipping += is_skipped;
    long value = lowest_rank ? read_operations(sum, lowest_rank) : read_expression(sum);
    sum->skipping -= is_skipped;
    sum->shell->depth--;
    return value;
}

static long read_choice(struct sum *sum, bool condition)
{
    long first = read_unless(sum, !condition, 0);
    long second = take(sum, ":") ? read_unless(sum, condition, CHOICE) : fail(sum, UNREADABLE);
    return condition ? first : second;
}

static long read_operations(struct sum *sum, int lowest_rank)
{
    long value = read_operand(sum);
    for (const struct operator_entry *entry; (entry = next_operator(sum));) {
        int rank = entry->rank[sum->calculator];
        if (rank < lowest_rank)
            break;
        if (is_mistaken(sum, entry->sign))
            return fail(sum, UNREADABLE);
        take(sum, entry->sign);
        char operation = entry->operation;
        if (rank == CHOICE)
            return read_choice(sum, value != 0);
        bool is_decided = (operation == 'o' && value) || (operation == 'a' && !value);
        long right = read_unless(sum, is_decided, rank + (rank != POWER));
        /* Bash objects to a negative power even where it leaves the result out. */
        value = operation == '^' && sum->skipping ? fail(sum, UNREADABLE)
                                                  : operate(sum, operation, value, right);
    }
    return value;
}

static long read_expression(struct sum *sum)
{
    const char *start = sum->at;
    const char *name = take_name(sum);
    const char *sign = next(sum);
    bool combines = is_one_of(*sign, "+-*/%");
    if (!name || sign[combines] != '=' || sign[combines + 1] == '=') {
        sum->at = start;
        return read_operations(sum, CHOICE);
    }
    sum->at = sign + combines + 1;
    long old = combines ? value_of_name(sum, name) : 0;
    long value = read_unless(sum, false, 0);
    return store(sum, name, combines ? operate(sum, *sign, old, value) : value);
}

/* After a fault, it is not known which of its assignments bash has made. */
static void forget_names(struct shell *shell, const char *text)
{
    if (!strchr(text, '=') && !strstr(text, "++") && !strstr(text, "--"))
        return;
    for (; *text; text += greatest(1, (long)text_word_length(text)))
        if (is_word(*text) && !is_digit(*text))
            shell_set(shell, text_slice(shell->arena, text, text_word_length(text)), UNKNOWN_TEXT);
}

const char *calculate(struct shell *shell, enum calculator calculator, const char *text)
{
    struct sum sum = {.shell = shell, .calculator = calculator, .at = ""};
    long value = read_whole(&sum, text);
    if (!sum.fault)
        return integer_text(shell->arena, value);
    if (text_equal(sum.fault, BY_ZERO) && shell_is_certain(shell))
        shell->result.mistake = BY_ZERO;
    if (*sum.fault)
        shell_cannot(shell, "has the arithmetic '%.100s', which %s", text, sum.fault);
    if (calculator == BY_BASH)
        forget_names(shell, text);
    return UNKNOWN_TEXT;
}
