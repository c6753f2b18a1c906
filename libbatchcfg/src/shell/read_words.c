/* Reads one word of shell code into its texts and expansions. */
#include "shell/private.h"

#include "base/limits.h"

void refuse_syntax(const struct code_reader *reader)
{
    struct arena *arena = reader->shell->arena;
    const char *line = text_slice(arena, reader->at, strcspn(reader->at, "\n"));
    if (!*reader->at)
        reader->shell->result.mistake =
            "ends before a quote, a bracket or a command such as if is closed";
    shell_give_up(reader->shell,
                  *line ? text_format(arena, "has syntax that is not followed, at '%.20s'", line)
                        : "ends too early");
}

static void add_part(struct code_reader *reader, struct word *word, struct word_part part)
{
    shell_spend(reader->shell, SHELL_STEP_WORK);
    LIST_PUSH(reader->shell->arena, word->parts, part);
}

static void take_text(struct code_reader *reader, struct word *word, size_t length, bool is_quoted)
{
    const char *text = text_slice(reader->shell->arena, reader->at, length);
    add_part(reader, word, (struct word_part){PART_TEXT, is_quoted, text, NULL});
    reader->at += length;
}

static void skip_unknown(struct code_reader *reader, struct word *word, size_t length)
{
    const char *text = text_slice(reader->shell->arena, reader->at, length);
    add_part(reader, word, (struct word_part){PART_UNKNOWN, false, text, NULL});
    reader->at += length;
}

static void read_backquotes(struct code_reader *reader, struct word *word, bool is_quoted)
{
    struct buffer code = {.arena = reader->shell->arena};
    for (reader->at++; *reader->at != '`'; reader->at++) {
        if (!*reader->at)
            refuse_syntax(reader);
        if (*reader->at == '\\' && is_one_of(reader->at[1], is_quoted ? "$`\\\"" : "$`\\"))
            reader->at++;
        buffer_put(&code, *reader->at);
    }
    reader->at++;
    add_part(reader, word,
             (struct word_part){PART_OUTPUT, is_quoted, NULL,
                                read_nested(reader->shell, buffer_text(&code))});
}

/* Any form but ${NAME} is unknown. One that holds more than names and text is not even skipped. */
static void read_braces(struct code_reader *reader, struct word *word, bool is_quoted)
{
    const char *body = reader->at + strlen("${");
    size_t length = strcspn(body, "{}'\"`(\\=");
    if (body[length] != '}')
        refuse_syntax(reader);
    const char *name = text_slice(reader->shell->arena, body, length);
    if (!text_is_name(name)) {
        skip_unknown(reader, word, length + strlen("${}"));
        return;
    }
    add_part(reader, word, (struct word_part){PART_VARIABLE, is_quoted, name, NULL});
    reader->at = body + length + 1;
}

static void read_dollar(struct code_reader *reader, struct word *word, bool is_quoted)
{
    const char *next = reader->at + 1;
    if (*next == '(') {
        bool is_sum = next[1] == '(';
        reader->at = next + 1 + is_sum;
        const struct command *code =
            is_sum ? read_arithmetic(reader) : read_commands_until(reader, ")");
        add_part(reader, word,
                 (struct word_part){is_sum ? PART_ARITHMETIC : PART_OUTPUT, is_quoted, NULL, code});
    } else if (*next == '{') {
        read_braces(reader, word, is_quoted);
    } else if (is_digit(*next) || is_one_of(*next, "@*#$!-")) {
        skip_unknown(reader, word, 2);
    } else if (is_word(*next) || *next == '?') {
        size_t length = *next == '?' ? 1 : text_word_length(next);
        const char *name = text_slice(reader->shell->arena, next, length);
        add_part(reader, word, (struct word_part){PART_VARIABLE, is_quoted, name, NULL});
        reader->at = next + length;
    } else if (is_one_of(*next, is_quoted ? "[" : "['\"")) {
        refuse_syntax(reader);
    } else {
        take_text(reader, word, 1, is_quoted);
    }
}

/* What is special both inside double quotes and outside. False if nothing of the kind is next. */
static bool read_expansion(struct code_reader *reader, struct word *word, bool is_quoted)
{
    const char *at = reader->at;
    if (!*at || text_starts(at, "\\\n")) {
        /* The lines are joined before anything is read, so this may lie inside a name. */
        if (!*at || (!is_space(at[2]) && at > reader->start && !is_space(at[-1])))
            refuse_syntax(reader);
        reader->at += 2;
    } else if (*at == '$') {
        read_dollar(reader, word, is_quoted);
    } else if (*at == '`') {
        read_backquotes(reader, word, is_quoted);
    } else if (*at == '\\' && at[1] && (!is_quoted || strchr("$`\"\\", at[1]))) {
        reader->at++;
        take_text(reader, word, 1, true);
    } else {
        return false;
    }
    return true;
}

static void read_double_quotes(struct code_reader *reader, struct word *word)
{
    reader->at++;
    take_text(reader, word, 0, true); /* "" is a field */
    while (*reader->at != '"')
        if (!read_expansion(reader, word, true))
            take_text(reader, word, 1 + strcspn(reader->at + 1, "\"$`\\"), true);
    reader->at++;
}

static void read_single_quotes(struct code_reader *reader, struct word *word)
{
    const char *end = strchr(reader->at + 1, '\'');
    if (!end)
        refuse_syntax(reader);
    reader->at++;
    take_text(reader, word, (size_t)(end - reader->at), true);
    reader->at++;
}

/* Whether a home folder or a list in braces may start here. */
static bool starts_other_expansion(const char *word, const char *at)
{
    if (*at == '~')
        return at == word || is_one_of(at[-1], "=:");
    return *at == '{' && !is_one_of(at[1], WHITESPACE);
}

bool read_shell_word(struct code_reader *reader, enum word_kind kind, struct word *word)
{
    const char *start = reader->at;
    size_t open = 0; /* parentheses of a regular expression */
    *word = (struct word){0};
    for (char c; (c = *reader->at);) {
        bool is_regex = kind == REGEX_WORD && (is_one_of(c, "(|") || (c == ')' && open > 0));
        if (!is_regex && is_one_of(c, WORD_ENDS))
            break;
        open += (size_t)((c == '(') - (c == ')'));
        if (c == '\'')
            read_single_quotes(reader, word);
        else if (c == '"')
            read_double_quotes(reader, word);
        else if (starts_other_expansion(start, reader->at))
            skip_unknown(reader, word, 1);
        else if (!read_expansion(reader, word, false))
            take_text(reader, word, 1 + strcspn(reader->at + 1, WORD_ENDS "'\"$`\\~{"), false);
    }
    if (open > 0)
        refuse_syntax(reader);
    word->typed = text_slice(reader->shell->arena, start, (size_t)(reader->at - start));
    shell_spend(reader->shell, (size_t)(reader->at - start));
    return reader->at > start;
}

struct command *read_arithmetic(struct code_reader *reader)
{
    struct command *command = command_new(reader, COMMAND_ARITHMETIC);
    struct word word = {.typed = ""};
    shell_descend(reader->shell);
    for (size_t open = 0; open > 0 || *reader->at != ')';) {
        open += (size_t)((*reader->at == '(') - (*reader->at == ')'));
        if (is_one_of(*reader->at, "'\"\\#"))
            refuse_syntax(reader);
        if (!read_expansion(reader, &word, true))
            take_text(reader, &word, 1 + strcspn(reader->at + 1, "()$`'\"\\#"), true);
    }
    if (!text_starts(reader->at, "))"))
        refuse_syntax(reader);
    reader->at += 2;
    reader->shell->depth--;
    LIST_PUSH(reader->shell->arena, command->words, word);
    return command;
}
