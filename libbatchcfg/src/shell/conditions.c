/* The tests of [ ], [[ ]] and case. */
#include "shell/private.h"

#include "base/pattern.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

enum { FAULTY_TEST = 2, LONGEST_PATTERN = 256 };

/* Bash complains, and goes on. */
static int faulty(struct shell *shell)
{
    shell_cannot(shell, "has a test that bash cannot read");
    return FAULTY_TEST;
}

static int negated(int status)
{
    return status == 0 || status == 1 ? !status : status;
}

/* ---- Comparisons ---- */

static bool read_number(const char *text, long *number)
{
    char *end;
    errno = 0;
    *number = strtol(text, &end, 10);
    return !errno && end > text && !end[strspn(end, " \t")];
}

static int compare_numbers(struct shell *shell, const char *left, const char *sign,
                           const char *right)
{
    long a;
    long b;
    if (!shell_knows(left) || !shell_knows(right))
        return UNKNOWN_STATUS;
    if (!read_number(left, &a) || !read_number(right, &b))
        return faulty(shell);
    return status_of(words_hold(a < b   ? "-ne -lt -le"
                                : a > b ? "-ne -gt -ge"
                                        : "-eq -le -ge",
                                sign));
}

static bool may_be_number(const char *text)
{
    return *text && !text[strspn(text, DIGITS UNKNOWN_TEXT)];
}

/* The order of texts depends on the locale, but all locales agree on digits. */
static int compare_order(struct shell *shell, const char *left, const char *sign, const char *right)
{
    if (may_be_number(left) && may_be_number(right))
        shell->result.text_comparison = sign;
    else if (*left && *right && !text_equal(left, right))
        return shell_cannot(shell, "orders text, which depends on the locale");
    if (!shell_knows(left) || !shell_knows(right))
        return UNKNOWN_STATUS;
    return status_of(*sign == '<' ? strcmp(left, right) < 0 : strcmp(left, right) > 0);
}

static int test_one(struct shell *shell, const char *sign, const char *text)
{
    if (!words_hold("-n -z", sign))
        return *sign == '-' ? shell_cannot(shell, "has the test %.20s", sign) : faulty(shell);
    return shell_knows(text) ? status_of((*text != '\0') == (sign[1] == 'n')) : UNKNOWN_STATUS;
}

/* ---- Patterns ---- */

/* Whether each library reads the pattern alike, whatever the locale. */
static bool is_portable(const char *pattern, const char *text)
{
    for (const char *at = pattern; (at = strchr(at, '[')); at++) {
        const char *set = at + 1 + is_one_of(at[1], "^!");
        size_t length = strcspn(set, "[]\\:=");
        if ((at == pattern || at[-1] != '\\') && (length == 0 || set[length] != ']'))
            return false;
    }
    const char *both[] = {pattern, text};
    for (size_t i = 0; i < COUNT_OF(both); i++)
        for (const char *at = both[i]; *at; at++)
            if (is_control(*at) || (unsigned char)*at >= 0x80)
                return false;
    return strlen(pattern) <= LONGEST_PATTERN && !text_ends(pattern, "\\");
}

int test_pattern(struct shell *shell, const char *text, const struct word *word)
{
    const char *pattern = expand_whole(shell, word, "\\*?[]()!^-");
    if (!shell_knows(text) || !shell_knows(pattern))
        return UNKNOWN_STATUS;
    if (!strpbrk(pattern, "\\*?[("))
        return status_of(text_equal(text, pattern));
    if (!is_portable(pattern, text) ||
        strchr(text_replace(shell->arena, pattern, "\\(", ""), '(') || strstr(pattern, "\\\\("))
        return shell_cannot(shell, "has the pattern '%.100s'", pattern);
    shell_spend(shell, strlen(pattern) * strlen(text));
    return status_of(fnmatch(pattern, text, 0) == 0);
}

/* Whether POSIX and PCRE2 read it alike: it has no count, no escaped letter, and no repeat of a
 * repeat or of nothing. */
static bool is_common_regex(const char *regex)
{
    for (const char *at = regex; *at; at++)
        if (*at == '\\' ? !is_one_of(*++at, PATTERN_SPECIAL)
                        : *at == '{' || (is_one_of(*at, "*+?") &&
                                         (at == regex || is_one_of(at[-1], "*+?(|^$"))))
            return false;
    return *regex != '\0';
}

struct regex_search {
    struct arena *arena;
    const char *regex;
    const char *text;
    bool is_found;
};

static void search(void *context)
{
    struct regex_search *test = context;
    test->is_found = pattern_matches(pattern_compile(test->arena, test->regex, PATTERN_SEARCH),
                                     test->text, &(struct findings){.arena = test->arena}, NULL);
}

static int test_regex(struct shell *shell, const char *text, const struct word *word)
{
    enum { WORK_OF_SEARCH = 10000 };
    struct regex_search test = {shell->arena, expand_whole(shell, word, PATTERN_SPECIAL), text,
                                false};
    if (!shell_knows(text) || !shell_knows(test.regex))
        return UNKNOWN_STATUS;
    shell_spend(shell, WORK_OF_SEARCH);
    if (!is_portable(test.regex, text) || !is_common_regex(test.regex) || !guard_try(search, &test))
        return shell_cannot(shell, "has the regular expression '%.100s'", test.regex);
    return status_of(test.is_found);
}

/* ---- [[ ]] ---- */

int test_in_brackets(struct shell *shell, const struct command *test)
{
    const struct word *words = test->words.items;
    size_t count = test->words.count;
    const char *sign = count == 1 ? "-n" : words[count - 2].typed;
    if (count < 3)
        return test_one(shell, sign, expand_whole(shell, &words[count - 1], ""));
    const char *left = expand_whole(shell, &words[0], "");
    if (text_equal(sign, "=~"))
        return test_regex(shell, left, &words[2]);
    if (strchr(sign, '=')) {
        int status = test_pattern(shell, left, &words[2]);
        return *sign == '!' ? negated(status) : status;
    }
    const char *right = expand_whole(shell, &words[2], "");
    if (*sign != '-')
        return compare_order(shell, left, sign, right);
    left = calculate(shell, BY_BASH, left);
    return compare_numbers(shell, left, sign, calculate(shell, BY_BASH, right));
}

/* ---- [ ], which goes by the number of its arguments ---- */

static int test_two(struct shell *shell, const char *left, const char *sign, const char *right)
{
    if (*sign == '-')
        return compare_numbers(shell, left, sign, right);
    if (!strchr(sign, '='))
        return compare_order(shell, left, sign, right);
    if (!shell_knows(left) || !shell_knows(right))
        return UNKNOWN_STATUS;
    return status_of(text_equal(left, right) != (*sign == '!'));
}

static bool is_comparison(const char *const *arguments)
{
    return words_hold(NUMBER_TESTS " " TEXT_TESTS, arguments[1]);
}

/* Only comparisons are followed between -a and -o, of which -a binds more tightly. */
static int test_several(struct shell *shell, const char *const *arguments, size_t count)
{
    bool any = false;
    bool all = true;
    for (size_t i = 0; i < count; i += 4) {
        const char *const *test = arguments + i;
        if (count % 4 != 3 || !is_comparison(test) || is_one_of(*test[0], "!(") ||
            (i + 3 < count && !words_hold("-a -o", test[3])))
            return shell_cannot(shell, "has a test that is not followed");
        int status = test_two(shell, test[0], test[1], test[2]);
        if (status != 0 && status != 1)
            return status;
        all &= status == 0;
        if (i + 3 == count || text_equal(test[3], "-o")) {
            any |= all;
            all = true;
        }
    }
    return status_of(any);
}

int test_arguments(struct shell *shell, const char *const *arguments, size_t count)
{
    if (count == 3 && is_comparison(arguments))
        return test_two(shell, arguments[0], arguments[1], arguments[2]);
    for (size_t i = 0; i < count; i++)
        if (!shell_knows(arguments[i]))
            return UNKNOWN_STATUS;
    if (count <= 1)
        return status_of(count == 1 && *arguments[0]);
    if (count <= 4 && text_equal(arguments[0], "!") &&
        !(count == 3 && *arguments[1] == '-' && !words_hold("-n -z", arguments[1])))
        return negated(test_arguments(shell, arguments + 1, count - 1));
    return count == 2 ? test_one(shell, arguments[0], arguments[1])
                      : test_several(shell, arguments, count);
}
