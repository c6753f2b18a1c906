#include "base/pattern.h"

#include "base/guard.h"
#include "base/limits.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define WILDCARD ".*"
#define SIMPLIFY "avoid a repeat inside a repeat"

enum { HEAP_LIMIT_KIB = 16 << 10 };

struct translation {
    struct pattern *pattern;
    struct buffer out;
    const char *class_start; /* where the open [...] has its first member, or NULL */
};

static size_t substitute(struct translation *t, size_t length, const char *with,
                         const char *dialect)
{
    buffer_add(&t->out, with);
    t->pattern->dialect = text_or(dialect, t->pattern->dialect);
    return length;
}

static size_t reject(struct translation *t, const char *at, int length)
{
    t->pattern->error = text_format(t->out.arena, "Python does not know %.*s", length, at);
    return 1;
}

static size_t translate_escape(struct translation *t, const char *at)
{
    if (at[1] == 'Z')
        return substitute(t, 2, "\\z", "\\Z");
    if (at[1] == 'v')
        return substitute(t, 2, "\\x0b", "\\v");
    if (at[1] == 'u' && strspn(at + 2, "0123456789abcdefABCDEF") >= 4)
        return substitute(t, 6, text_format(t->out.arena, "\\x{%.4s}", at + 2), NULL);
    if (text_starts(at, "\\x{"))
        return reject(t, "\\x{}", 4);
    if (is_letter(at[1]) && !strchr("AbBdDsSwWafnrtx", at[1]))
        return reject(t, at, 2);
    size_t length = at[1] ? 2 : 1;
    buffer_append(&t->out, at, length);
    return length;
}

static bool is_foreign_group(const char *at)
{
    return text_starts(at, "(*") || text_starts(at, "(?|") || text_starts(at, "(?'") ||
           text_starts(at, "(?R") || text_starts(at, "(?&") ||
           (text_starts(at, "(?") && is_digit(at[2])) ||
           (text_starts(at, "(?<") && at[3] != '=' && at[3] != '!');
}

/* Translates what starts at `at`, and returns its length. */
static size_t translate_next(struct translation *t, const char *at)
{
    if (*at == '\\')
        return translate_escape(t, at);
    if (t->class_start) {
        if (*at == '[')
            return substitute(t, 1, "\\[", at[1] == ':' ? "a class such as [[:digit:]]" : NULL);
        if (*at == ']' && at > t->class_start)
            t->class_start = NULL;
    } else if (*at == '[') {
        t->class_start = at + 1 + (at[1] == '^');
        if (is_one_of(at[1], ":.="))
            return substitute(t, 1, "[\\", NULL);
    } else if (text_starts(at, "{,") && at[2 + strspn(at + 2, "0123456789")] == '}') {
        return substitute(t, 2, "{0,", "{,n}");
    } else if (is_foreign_group(at)) {
        return reject(t, at, 3);
    }
    buffer_put(&t->out, *at);
    return 1;
}

/* Rewrites the pattern so that PCRE2 gives it Python's meaning. */
static const char *translate(struct arena *arena, struct pattern *pattern)
{
    struct translation t = {.pattern = pattern, .out = {.arena = arena}};
    for (const char *at = pattern->text; *at && !pattern->error;)
        at += translate_next(&t, at);
    /* After a trailing backslash the $ would turn a bad pattern into a good one. */
    if (pattern->mode == PATTERN_SELECTOR && !text_ends(pattern->text, "\\"))
        buffer_put(&t.out, '$');
    return buffer_text(&t.out);
}

static void release_pattern(void *object)
{
    struct pattern *pattern = object;
    pcre2_code_free(pattern->code);
    pcre2_match_context_free(pattern->limits);
}

static pcre2_match_context *limits_new(uint32_t steps)
{
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    if (!limits)
        guard_raise(BATCHCFG_NO_MEMORY);
    pcre2_set_match_limit(limits, steps);
    pcre2_set_heap_limit(limits, HEAP_LIMIT_KIB);
    return limits;
}

static void compile(struct arena *arena, struct pattern *pattern, const char *translated)
{
    uint32_t options = PCRE2_UTF | PCRE2_UCP;
    options |= pattern->mode == PATTERN_SEARCH ? 0 : PCRE2_ANCHORED;
    options |= pattern->mode == PATTERN_WHOLE ? PCRE2_ENDANCHORED : 0;
    int error;
    PCRE2_SIZE offset;
    arena_defer(arena, release_pattern, pattern);
    pattern->code = pcre2_compile((PCRE2_SPTR)translated, PCRE2_ZERO_TERMINATED, options, &error,
                                  &offset, NULL);
    if (!pattern->code && error == PCRE2_ERROR_HEAP_FAILED)
        guard_raise(BATCHCFG_NO_MEMORY);
    if (!pattern->code) {
        PCRE2_UCHAR message[256]; /* twice PCRE2's longest */
        pcre2_get_error_message(error, message, sizeof message);
        pattern->error = text_copy(arena, (const char *)message);
        return;
    }
    pattern->limits = limits_new(COSTLY_PATTERN_STEPS);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_SIZE, &pattern->memory);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &pattern->groups);
}

/* None if the text has any other special character. */
static string_list split_at_wildcards(struct arena *arena, const char *text)
{
    string_list pieces = {0};
    for (;; text += strlen(WILDCARD)) {
        size_t length = strcspn(text, PATTERN_SPECIAL);
        if (text[length] && !text_starts(text + length, WILDCARD))
            return (string_list){0};
        LIST_PUSH(arena, pieces, text_slice(arena, text, length));
        text += length;
        if (!*text)
            return pieces;
    }
}

const struct pattern *pattern_compile(struct arena *arena, const char *text, enum pattern_mode mode)
{
    struct pattern *pattern = NEW(arena, struct pattern);
    *pattern = (struct pattern){.text = text, .mode = mode};
    pattern->literal = !strpbrk(text, PATTERN_SPECIAL);
    if (strlen(text) > MAX_PATTERN_SIZE) {
        pattern->error =
            text_format(arena, "it is longer than the limit of %d bytes", MAX_PATTERN_SIZE);
    } else if (!pattern->literal || mode == PATTERN_SEARCH) {
        const char *translated = translate(arena, pattern);
        if (!pattern->error)
            compile(arena, pattern, translated);
        if (mode != PATTERN_SEARCH)
            pattern->pieces = split_at_wildcards(arena, text);
    }
    return pattern;
}

const char *pattern_fault(struct arena *arena, const struct pattern *pattern)
{
    return text_format(arena, "'%.100s' is not a valid pattern: %s", pattern->text, pattern->error);
}

const char *pattern_help(const struct pattern *pattern)
{
    return *pattern->text == '*' ? "this is a regular expression, not a glob: write .* for *"
                                 : NULL;
}

void pattern_require(const struct pattern *pattern, struct findings *findings,
                     const struct place *at)
{
    if (pattern->error)
        refuse(findings, at, "bad-pattern", pattern_help(pattern), "%s",
               pattern_fault(findings->arena, pattern));
}

/* Returns what pcre2_match does, and where group 1 lies. */
static int match_within(const struct pattern *pattern, const char *subject,
                        pcre2_match_context *limits, PCRE2_SIZE group[2])
{
    pcre2_match_data *match = pcre2_match_data_create(2, NULL);
    if (!match)
        return PCRE2_ERROR_NOMEMORY;
    int result =
        pcre2_match(pattern->code, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0, 0, match, limits);
    if (result == 0 || result > 1)
        memcpy(group, pcre2_get_ovector_pointer(match) + 2, 2 * sizeof *group);
    pcre2_match_data_free(match);
    return result;
}

/* PCRE2 does not say how many steps a match took. To bound the work of many matches together, each
 * gets a small allowance first, and only a few of them a second try with the full one. */
static int run(const struct pattern *pattern, const char *subject, struct findings *findings,
               const struct place *at, PCRE2_SIZE group[2])
{
    int result = match_within(pattern, subject, pattern->limits, group);
    if (result == PCRE2_ERROR_MATCHLIMIT) {
        if (++findings->costly_matches > MAX_COSTLY_MATCHES)
            refuse(findings, at, "limit", SIMPLIFY,
                   "more than the limit of %d matches need over %d steps each, as '%.100s' does",
                   MAX_COSTLY_MATCHES, COSTLY_PATTERN_STEPS, pattern->text);
        pcre2_match_context *limits = limits_new(MAX_PATTERN_STEPS);
        result = match_within(pattern, subject, limits, group);
        pcre2_match_context_free(limits);
    }
    if (result == PCRE2_ERROR_NOMEMORY)
        guard_raise(BATCHCFG_NO_MEMORY);
    if (result < PCRE2_ERROR_NOMATCH && text_is_utf8(subject))
        refuse(findings, at, "limit", SIMPLIFY,
               "matching '%s' against '%.100s' needs more than the limit of %d steps",
               pattern->text, subject, MAX_PATTERN_STEPS);
    return result;
}

/* Nearly every real selector is like .*MMF.*, on which PCRE2 would spend a third of a resolve. */
static bool pieces_match(const struct pattern *pattern, const char *subject)
{
    const string_list *pieces = &pattern->pieces;
    if (!text_starts(subject, pieces->items[0]))
        return false;
    subject += strlen(pieces->items[0]);
    for (size_t i = 1; i < pieces->count - 1; i++) {
        subject = strstr(subject, pieces->items[i]);
        if (!subject)
            return false;
        subject += strlen(pieces->items[i]);
    }
    return pattern->mode == PATTERN_PREFIX ? strstr(subject, LIST_LAST(*pieces)) != NULL
                                           : text_ends(subject, LIST_LAST(*pieces));
}

bool pattern_matches(const struct pattern *pattern, const char *subject, struct findings *findings,
                     const struct place *at)
{
    pattern_require(pattern, findings, at);
    if (pattern->pieces.count > 0 && !strchr(subject, '\n')) /* which a dot does not match */
        return pieces_match(pattern, subject);
    if (pattern->code)
        return run(pattern, subject, findings, at, (PCRE2_SIZE[2]){0}) >= 0;
    return pattern->mode == PATTERN_PREFIX ? text_starts(subject, pattern->text)
                                           : text_equal(subject, pattern->text);
}

const char *pattern_capture(const struct pattern *pattern, const char *subject,
                            struct findings *findings, const struct place *at)
{
    PCRE2_SIZE group[2] = {PCRE2_UNSET, PCRE2_UNSET};
    pattern_require(pattern, findings, at);
    run(pattern, subject, findings, at, group);
    if (group[0] == PCRE2_UNSET)
        return NULL;
    return text_slice(findings->arena, subject + group[0], group[1] - group[0]);
}
