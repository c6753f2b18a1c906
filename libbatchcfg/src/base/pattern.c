/* Translates Python's regular expressions for PCRE2, and matches them within limits. */
#include "base/pattern.h"

#include "base/containers.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* ---- Rewriting a pattern of Python 3.11, so that PCRE2 gives it the same meaning ---- */

#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define ASCII_WORD "[0-9A-Z_a-z]"

struct translation {
    const char *text;
    const char *error;      /* why Python refuses what PCRE2 would take, or NULL */
    const char *difference; /* a part that PCRE2 would have read in another way, or NULL */
};

/* The flags that the translation applies itself, and hides from PCRE2. */
struct flags {
    bool ascii;
    bool verbose;
};

struct translator {
    struct arena *arena;
    struct translation result;
    struct buffer out;
    const char *class_start; /* where the open [...] has its first member, or NULL */
    struct flags flags;
    LIST(struct flags) outer; /* those outside each group that is open */
    bool has_begun;           /* there has been more than flags and comments */
    bool after_repeat;
};

static size_t substitute(struct translator *t, size_t length, const char *with,
                         const char *difference)
{
    buffer_add(&t->out, with);
    t->result.difference = text_or(difference, t->result.difference);
    return length;
}

static size_t keep(struct translator *t, const char *at, size_t length)
{
    buffer_append(&t->out, at, length);
    return length;
}

static size_t fail(struct translator *t, const char *reason)
{
    t->result.error = reason;
    return 1;
}

static size_t reject(struct translator *t, const char *at, int length)
{
    return fail(t, text_format(t->arena, "Python does not know %.*s", length, at));
}

/* The printable ASCII character that has this Unicode name, or NUL. */
static char character_named(struct arena *arena, const char *name)
{
    static const char marks[] = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~" DIGITS;
    static const char names[] =
        "SPACE,EXCLAMATION MARK,QUOTATION MARK,NUMBER SIGN,DOLLAR SIGN,PERCENT SIGN,AMPERSAND,"
        "APOSTROPHE,LEFT PARENTHESIS,RIGHT PARENTHESIS,ASTERISK,PLUS SIGN,COMMA,HYPHEN-MINUS,"
        "FULL STOP,SOLIDUS,COLON,SEMICOLON,LESS-THAN SIGN,EQUALS SIGN,GREATER-THAN SIGN,"
        "QUESTION MARK,COMMERCIAL AT,LEFT SQUARE BRACKET,REVERSE SOLIDUS,RIGHT SQUARE BRACKET,"
        "CIRCUMFLEX ACCENT,LOW LINE,GRAVE ACCENT,LEFT CURLY BRACKET,VERTICAL LINE,"
        "RIGHT CURLY BRACKET,TILDE,DIGIT ZERO,DIGIT ONE,DIGIT TWO,DIGIT THREE,DIGIT FOUR,"
        "DIGIT FIVE,DIGIT SIX,DIGIT SEVEN,DIGIT EIGHT,DIGIT NINE";
    string_list known = strings_split(arena, names, ",", false);
    for (size_t i = 0; i < known.count; i++)
        if (text_equal(known.items[i], name))
            return marks[i];
    const char *last = name + strlen(name) - 1;
    if (is_letter(*last) && text_equal(name, text_concat(arena, "LATIN CAPITAL LETTER ", last)))
        return *last;
    if (is_letter(*last) && text_equal(name, text_concat(arena, "LATIN SMALL LETTER ", last)))
        return *text_lower(arena, last);
    return '\0';
}

/* Only ASCII's names are known here. Any other stands for a character that no text holds. */
static size_t translate_name(struct translator *t, const char *at)
{
    size_t length = at[2] == '{' ? strcspn(at + 3, "}") : 0;
    if (length == 0 || !at[3 + length])
        return fail(t, "\\N needs the name of a character, as in \\N{DIGIT ONE}");
    char named =
        character_named(t->arena, text_upper(t->arena, text_slice(t->arena, at + 3, length)));
    return substitute(t, length + strlen("\\N{}"),
                      named ? text_format(t->arena, "\\x{%x}", (unsigned)named) : "\\x{10ffff}",
                      named ? NULL : "a \\N{} name outside printable ASCII");
}

static size_t translate_code(struct translator *t, const char *at, int digits)
{
    if (strspn(at + 2, HEX_DIGITS) < (size_t)digits)
        return fail(
            t, text_format(t->arena, "Python needs %d hexadecimal digits after %.2s", digits, at));
    return substitute(t, 2 + (size_t)digits, text_format(t->arena, "\\x{%.*s}", digits, at + 2),
                      NULL);
}

/* \d and its like, under the flag a. */
static size_t translate_ascii_class(struct translator *t, char letter)
{
    static const char letters[] = "dDsSwW";
    static const char *const members[] = {
        "0-9",          "\\x00-/:-\\x{10ffff}",
        "\\t-\\r\\x20", "\\x00-\\x08\\x0e-\\x1f!-\\x{10ffff}",
        "0-9A-Z_a-z",   "\\x00-/:-@\\[-\\^`{-\\x{10ffff}",
    };
    const char *set = members[strchr(letters, letter) - letters];
    return substitute(t, 2, t->class_start ? set : text_format(t->arena, "(?-i:[%s])", set), NULL);
}

static size_t translate_ascii_boundary(struct translator *t, bool wanted)
{
    return substitute(t, 2,
                      text_format(t->arena, "(?%c(?<=%s)(?!%s)|(?<!%s)(?=%s))", wanted ? '=' : '!',
                                  ASCII_WORD, ASCII_WORD, ASCII_WORD, ASCII_WORD),
                      NULL);
}

static size_t translate_escape(struct translator *t, const char *at)
{
    char letter = at[1];
    if (!letter)
        return fail(t, "\\ at end of pattern");
    if (is_letter(letter) &&
        !strchr(t->class_start ? "bdDsSwWafnrtvxuUN" : "ABZbdDsSwWafnrtvxuUN", letter))
        return reject(t, at, 2);
    if (letter == 'Z')
        return substitute(t, 2, "\\z", "\\Z");
    if (letter == 'v')
        return substitute(t, 2, "\\x0b", "\\v");
    if (letter == 'N')
        return translate_name(t, at);
    if (is_one_of(letter, "xuU"))
        return translate_code(t, at, letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
    if (t->flags.ascii && is_one_of(letter, "dDsSwW"))
        return translate_ascii_class(t, letter);
    if (t->flags.ascii && is_one_of(letter, "bB") && !t->class_start)
        return translate_ascii_boundary(t, letter == 'b');
    return keep(t, at, 2);
}

/* The letters of a group of flags that PCRE2 is to see. */
static void add_shared_flags(struct translator *t, const char *letters)
{
    for (; *letters; letters++)
        if (strchr("ims", *letters))
            buffer_put(&t->out, *letters);
}

/* (?i) for the whole pattern, or the start of (?i-s:...). */
static size_t translate_flags(struct translator *t, const char *at)
{
    const char *on = text_slice(t->arena, at + 2, strspn(at + 2, "aimsux"));
    const char *end = at + 2 + strlen(on);
    const char *off = *end == '-' ? text_slice(t->arena, end + 1, strspn(end + 1, "imsx")) : "";
    end += *off ? 1 + strlen(off) : 0;
    if ((*end != ':' && (*end != ')' || *off || !*on)) || strpbrk(on, off) ||
        (strchr(on, 'a') && strchr(on, 'u')))
        return reject(t, at, (int)(end - at) + is_one_of(*end, "-)"));
    if (*end == ')' && t->has_begun)
        return fail(t, text_format(t->arena, "Python takes (?%s) only at the start", on));
    if (*end == ':')
        LIST_PUSH(t->arena, t->outer, t->flags);
    t->has_begun = *end == ':';
    t->flags.ascii = strchr(on, 'a') || (t->flags.ascii && !strchr(on, 'u'));
    t->flags.verbose = strchr(on, 'x') || (t->flags.verbose && !strchr(off, 'x'));
    buffer_add(&t->out, "(?");
    add_shared_flags(t, on);
    buffer_add(&t->out, strpbrk(off, "ims") ? "-" : "");
    add_shared_flags(t, off);
    buffer_put(&t->out, *end);
    return (size_t)(end - at) + 1;
}

/* The length of what opens a group other than one of flags, or 0. */
static size_t opening_length(const char *at)
{
    static const char *const openings[] = {"(?=", "(?!", "(?>", "(?<=", "(?<!", "(?P<", "(?P="};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (text_starts(at, openings[i]))
            return strlen(openings[i]);
    if (text_starts(at, "(?(") && is_word(at[3]))
        return strlen("(?");
    return is_one_of(at[1], "?*") ? 0 : 1;
}

static size_t translate_group(struct translator *t, const char *at)
{
    size_t length = opening_length(at);
    if (length == 0)
        return at[1] == '?' && is_one_of(at[2], "aimsux-:") ? translate_flags(t, at)
                                                            : reject(t, at, 3);
    LIST_PUSH(t->arena, t->outer, t->flags);
    t->has_begun = true;
    return keep(t, at, length);
}

/* The length of the *, +, ? or {m,n} at `at`, or 0. */
static size_t repeat_length(const char *at)
{
    if (*at != '{')
        return is_one_of(*at, "*+?");
    size_t length = 1 + strspn(at + 1, DIGITS);
    if (at[length] == ',')
        length += 1 + strspn(at + length + 1, DIGITS);
    return length > 1 && at[length] == '}' ? length + 1 : 0;
}

static size_t translate_repeat(struct translator *t, const char *at)
{
    size_t length = repeat_length(at);
    length += is_one_of(at[length], "?+"); /* lazy or possessive */
    if (t->after_repeat)
        return fail(t, "a repeat follows a repeat");
    t->after_repeat = true;
    if (text_starts(at, "{,"))
        return substitute(t, 1, "{0", "{,n}") + keep(t, at + 1, length - 1);
    return keep(t, at, length);
}

static size_t translate_in_class(struct translator *t, const char *at)
{
    if (*at == '\\')
        return translate_escape(t, at);
    if (*at == '[')
        return substitute(t, 1, "\\[", at[1] == ':' ? "a class such as [[:digit:]]" : NULL);
    if (*at == ']' && at > t->class_start)
        t->class_start = NULL;
    return keep(t, at, 1);
}

static size_t translate_item(struct translator *t, const char *at)
{
    t->has_begun = true;
    if (*at == '\\')
        return translate_escape(t, at);
    if (*at == '{') /* newer releases of PCRE2 take { 1 } for a repeat */
        return substitute(t, 1, "\\{", NULL);
    if (*at == ')' && t->outer.count > 0)
        t->flags = t->outer.items[--t->outer.count];
    if (*at == '[')
        t->class_start = at + 1 + (at[1] == '^');
    return *at == '[' && is_one_of(at[1], ":.=") ? substitute(t, 1, "[\\", NULL) : keep(t, at, 1);
}

/* The length of the comment, or in a verbose pattern the space, at `at`, or 0. */
static size_t ignored_length(const struct translator *t, const char *at)
{
    if (text_starts(at, "(?#") && strchr(at, ')'))
        return strcspn(at, ")") + 1;
    if (!t->flags.verbose)
        return 0;
    return *at == '#' ? strcspn(at, "\n") : strspn(at, WHITESPACE "\v\f");
}

/* Translates what starts at `at`, and returns its length. */
static size_t translate_next(struct translator *t, const char *at)
{
    if (t->class_start)
        return translate_in_class(t, at);
    if (ignored_length(t, at))
        return substitute(t, ignored_length(t, at), "(?#)", NULL);
    if (repeat_length(at))
        return translate_repeat(t, at);
    t->after_repeat = false;
    return *at == '(' ? translate_group(t, at) : translate_item(t, at);
}

static struct translation dialect_translate(struct arena *arena, const char *pattern)
{
    struct translator t = {.arena = arena, .out = {.arena = arena}};
    while (*pattern && !t.result.error)
        pattern += translate_next(&t, pattern);
    t.result.text = buffer_text(&t.out);
    return t.result;
}

/* ---- Compiling and matching ---- */

#define SIMPLIFY "simplify the pattern; a repeat inside a repeat, such as (a*)*, is the usual cause"

enum { HEAP_LIMIT_KIB = 16 << 10 };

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

/* Matching .*X from the start is searching for X from within the first line, which PCRE2 does
 * without backtracking. Most selectors on a compset have this form. */
static bool is_really_a_search(const struct pattern *pattern, const char *translated)
{
    return pattern->mode != PATTERN_SEARCH && text_starts(translated, ".*") &&
           is_word(translated[2]) && !strpbrk(translated, "|(");
}

static void compile(struct arena *arena, struct pattern *pattern, const char *translated)
{
    uint32_t options = PCRE2_UTF | PCRE2_UCP;
    pattern->searches_first_line = is_really_a_search(pattern, translated);
    if (pattern->searches_first_line)
        translated += strlen(".*");
    else if (pattern->mode != PATTERN_SEARCH)
        options |= PCRE2_ANCHORED;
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

const struct pattern *pattern_compile(struct arena *arena, const char *text, enum pattern_mode mode)
{
    struct pattern *pattern = NEW(arena, struct pattern);
    *pattern = (struct pattern){.text = text, .mode = mode};
    pattern->literal = !strpbrk(text, PATTERN_SPECIAL);
    if (strlen(text) > MAX_PATTERN_SIZE) {
        pattern->error =
            text_format(arena, "it is longer than the limit of %d bytes", MAX_PATTERN_SIZE);
    } else if (!pattern->literal || mode == PATTERN_SEARCH) {
        struct translation translation = dialect_translate(arena, text);
        pattern->error = translation.error;
        pattern->dialect = translation.difference;
        if (!pattern->error)
            compile(arena, pattern,
                    text_concat(arena, translation.text, mode == PATTERN_SELECTOR ? "$" : ""));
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
        refuse(findings, at, RULE_BAD_PATTERN, pattern_help(pattern), "%s",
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
    if (result >= 0 && pattern->searches_first_line &&
        *pcre2_get_ovector_pointer(match) > strcspn(subject, "\n"))
        result = PCRE2_ERROR_NOMATCH;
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
            refuse(findings, at, RULE_LIMIT, SIMPLIFY,
                   "more than the limit of %d matches need over %d steps each, as '%.100s' does",
                   MAX_COSTLY_MATCHES, COSTLY_PATTERN_STEPS, pattern->text);
        pcre2_match_context *limits = limits_new(MAX_PATTERN_STEPS);
        result = match_within(pattern, subject, limits, group);
        pcre2_match_context_free(limits);
    }
    if (result == PCRE2_ERROR_NOMEMORY)
        guard_raise(BATCHCFG_NO_MEMORY);
    if (result < PCRE2_ERROR_NOMATCH && text_is_utf8(subject))
        refuse(findings, at, RULE_LIMIT, SIMPLIFY,
               "matching '%s' against '%.100s' needs more than the limit of %d steps",
               pattern->text, subject, MAX_PATTERN_STEPS);
    return result;
}

bool pattern_matches(const struct pattern *pattern, const char *subject, struct findings *findings,
                     const struct place *at)
{
    pattern_require(pattern, findings, at);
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
