/* Splits and quotes shell words, and follows the quoting of shell code as it is written. */
#include "base/shell.h"

/* What can be open. A quote or a parenthesis stands for itself. */
enum {
    NOTHING = '\0',
    COMMENT = '#',
    HERE_DOCUMENT = 'h',
    ARITHMETIC = 'a', /* $((, closed by the second of two parentheses */
    DOLLAR_QUOTE = '$',
};

#define SPECIAL_IN_QUOTES "\"\\$`"

bool shell_is_plain(const char *text)
{
    for (; *text; text++)
        if (!is_word(*text) && !strchr("@%+=:,./-", *text))
            return false;
    return true;
}

size_t shell_quote_into(const char *text, char *word, size_t size)
{
    static const char quoted_quote[] = "'\\''";
    const char *quote = *text && shell_is_plain(text) ? "" : "'";
    size_t length = 2 * strlen(quote);
    for (const char *at = text; *at; at++)
        length += *at == '\'' ? strlen(quoted_quote) : 1;
    if (length >= size)
        return length;
    word = stpcpy(word, quote);
    for (; *text; text++)
        word = stpcpy(word, *text == '\'' ? quoted_quote : (char[]){*text, '\0'});
    stpcpy(word, quote);
    return length;
}

const char *shell_quote(struct arena *arena, const char *text)
{
    size_t size = shell_quote_into(text, NULL, 0) + 1;
    char *word = arena_alloc(arena, size);
    shell_quote_into(text, word, size);
    return word;
}

/* Reads one word into `word`, if that is given. Returns its end, and the quote left open. */
static const char *read_word(const char *at, char *word, char *quote)
{
    for (*quote = NOTHING; *at && (*quote || !is_space(*at)); at++) {
        if (*at == *quote) {
            *quote = NOTHING;
        } else if (!*quote && (*at == '\'' || *at == '"')) {
            *quote = *at;
        } else {
            if (*at == '\\' && at[1] &&
                (!*quote || (*quote == '"' && strchr(SPECIAL_IN_QUOTES, at[1]))))
                at++;
            if (word)
                *word++ = *at;
        }
    }
    return at;
}

/* Stops at the first of `stops` that is outside quotes. `*quote` is the one left open. */
static const char *scan_quotes(const char *at, const char *stops, bool backslash_in_single_quotes,
                               char *quote)
{
    for (*quote = NOTHING; *at && (*quote || !strchr(stops, *at)); at++)
        if (*at == '\\' && at[1] && (*quote != '\'' || backslash_in_single_quotes))
            at++;
        else if (*at == *quote)
            *quote = NOTHING;
        else if (!*quote && is_one_of(*at, "'\""))
            *quote = *at;
    return at;
}

char shell_bare_operator(const char *text)
{
    char quote;
    return *scan_quotes(text, "()&|;<>", false, &quote);
}

char shell_open_quote(const char *text, bool backslash_in_single_quotes)
{
    char quote;
    scan_quotes(text, "", backslash_in_single_quotes, &quote);
    return quote;
}

size_t shell_word_length(const char *text)
{
    char quote;
    return (size_t)(read_word(text, NULL, &quote) - text);
}

bool shell_split(struct arena *arena, const char *text, string_list *words)
{
    char quote = NOTHING;
    while (*(text += strspn(text, WHITESPACE))) {
        char *word = arena_alloc(arena, shell_word_length(text) + 1);
        text = read_word(text, word, &quote);
        LIST_PUSH(arena, *words, word);
    }
    return quote == NOTHING;
}

static char innermost(const struct shell_writer *writer)
{
    return (char)(writer->depth ? writer->open[writer->depth - 1] : NOTHING);
}

static size_t enter(struct shell_writer *writer, char kind, size_t length)
{
    if (writer->depth == SHELL_NESTING)
        writer->lost = true;
    else
        writer->open[writer->depth++] = kind;
    return length;
}

static size_t leave(struct shell_writer *writer, size_t length)
{
    writer->depth--;
    return length;
}

/* What is special both in code and between double quotes. */
static size_t scan_expansion(struct shell_writer *writer, const char *at)
{
    if (*at == '\\')
        return at[1] ? 2 : 1;
    if (*at == '`')
        return enter(writer, '`', 1);
    if (text_starts(at, "$(("))
        return enter(writer, ARITHMETIC, 3);
    if (text_starts(at, "$(") || text_starts(at, "${"))
        return enter(writer, at[1], 2);
    return 1;
}

static size_t scan_delimiter(struct shell_writer *writer, const char *at)
{
    if (text_starts(at, "<<<"))
        return 3;
    const char *word = at + 2 + strspn(at + 2, "- \t");
    const char *typed = text_slice(writer->out.arena, word, strcspn(word, WHITESPACE ";|&<>)"));
    string_list words = {0};
    shell_split(writer->out.arena, typed, &words);
    writer->lost |= writer->delimiter != NULL;
    writer->delimiter = words.count ? words.items[0] : NULL;
    writer->delimiter_quoted = !text_equal(writer->delimiter, typed);
    return (size_t)(word - at) + strlen(typed);
}

static size_t scan_here_document(struct shell_writer *writer, const char *at)
{
    const char *line = at + strspn(at, "\t");
    size_t length = strlen(writer->delimiter);
    if (at[-1] == '\n' && strncmp(line, writer->delimiter, length) == 0 && line[length] == '\n') {
        writer->delimiter = NULL;
        return leave(writer, (size_t)(line - at) + length);
    }
    return writer->delimiter_quoted ? 1 : scan_expansion(writer, at);
}

static size_t scan_code(struct shell_writer *writer, const char *at)
{
    char inside = innermost(writer);
    if ((*at == ')' && inside == '(') || (*at == '}' && inside == '{'))
        return leave(writer, 1);
    if (text_starts(at, "))") && inside == ARITHMETIC)
        return leave(writer, 2);
    if (is_one_of(*at, "'\"("))
        return enter(writer, *at, 1);
    if (text_starts(at, "$'"))
        return enter(writer, DOLLAR_QUOTE, 2);
    if (inside == '{' || inside == ARITHMETIC)
        return scan_expansion(writer, at);
    if (*at == '#' && (at == writer->out.data || is_one_of(at[-1], WHITESPACE ";&|(")))
        return enter(writer, COMMENT, 1);
    if (text_starts(at, "<<"))
        return scan_delimiter(writer, at);
    if (*at == '\n' && writer->delimiter && !memchr(writer->open, HERE_DOCUMENT, writer->depth))
        return enter(writer, HERE_DOCUMENT, 1);
    return scan_expansion(writer, at);
}

/* Steps over what starts at `at`, and returns its length. */
static size_t scan_next(struct shell_writer *writer, const char *at)
{
    char inside = innermost(writer);
    switch (inside) {
    case COMMENT:
        return *at == '\n' ? leave(writer, 0) : 1;
    case '\'':
        return *at == '\'' ? leave(writer, 1) : 1;
    case '"':
        return *at == '"' ? leave(writer, 1) : scan_expansion(writer, at);
    case '`':
    case DOLLAR_QUOTE:
        if (*at == (inside == '`' ? '`' : '\''))
            return leave(writer, 1);
        return *at == '\\' && at[1] ? 2 : 1;
    case HERE_DOCUMENT:
        return writer->delimiter ? scan_here_document(writer, at) : leave(writer, 0);
    default:
        return scan_code(writer, at);
    }
}

static char catch_up(struct shell_writer *writer)
{
    while (writer->scanned < writer->out.length)
        writer->scanned += scan_next(writer, writer->out.data + writer->scanned);
    return innermost(writer);
}

bool shell_write_text(struct shell_writer *writer, const char *text)
{
    struct buffer *out = &writer->out;
    if (shell_is_plain(text)) {
        buffer_add(out, text);
        return true;
    }
    char inside = catch_up(writer);
    bool after_prefix = out->length > 0 && is_one_of(out->data[out->length - 1], "\\$");
    if (writer->lost || after_prefix ||
        ((inside == COMMENT || inside == HERE_DOCUMENT) && strchr(text, '\n')))
        return false;
    if (inside == NOTHING || inside == '(')
        buffer_add(out, shell_quote(out->arena, text));
    else if (inside == '\'')
        buffer_add(out, text_replace(out->arena, text, "'", "'\\''"));
    else if (inside == '"')
        buffer_escape(out, text, SPECIAL_IN_QUOTES);
    else if (inside == COMMENT || inside == HERE_DOCUMENT)
        buffer_escape(out, text, inside == COMMENT || writer->delimiter_quoted ? "" : "\\$`");
    else
        return false;
    return true;
}

void shell_write_expansion(struct shell_writer *writer, const char *code)
{
    buffer_format(&writer->out, catch_up(writer) == '\'' ? "'\"%s\"'" : "%s", code);
}
