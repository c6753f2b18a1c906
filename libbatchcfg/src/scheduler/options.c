/* Splits a text into options, by its scheduler's table or without one. */
#include "scheduler/options.h"

#include "base/shell.h"
#include "base/template.h"

enum arity { VALUED, OPTIONAL, PLAIN, ARITIES };

struct option_word {
    const char *text; /* without its quotes */
    struct span span;
};

struct option_reader {
    struct arena *arena;
    const struct scheduler *scheduler;
    const char *outline; /* the text, with a filler in place of each reference */
    LIST(struct option_word) words;
    size_t next;
    option_list options;
};

bool option_has_reference(const char *value)
{
    return strchr(value, '$') || strstr(value, "{{");
}

const struct value_form *option_form(const struct scheduler *scheduler, const struct option *option)
{
    for (const struct value_form *form = scheduler->values; form && form->keys; form++)
        if (words_hold(form->keys, option->key))
            return form;
    return NULL;
}

option_list chunk_resources(struct arena *arena, const struct option *option, const char *chunk)
{
    option_list resources = {0};
    string_list parts = strings_split(arena, chunk, ":", false);
    FOR_EACH (const char *, part, parts) {
        size_t length = resource_name_length(*part);
        if ((*part)[length] != '=')
            continue;
        struct option resource = *option;
        resource.key = text_format(arena, "%s:%.*s", option->typed, (int)length, *part);
        resource.value = *part + length + 1;
        LIST_PUSH(arena, resources, resource);
    }
    return resources;
}

bool option_keeps_first(const struct scheduler *scheduler, const struct option *option)
{
    return scheduler && words_hold(scheduler->first_directive_wins, option->typed);
}

bool option_separates(const struct scheduler *scheduler, const struct option *option)
{
    return scheduler && words_hold(scheduler->separators, option->key);
}

bool option_is_single(const struct scheduler *scheduler, const struct option *option)
{
    return option->key && !words_hold(scheduler->repeatable, option->key) &&
           !words_hold(scheduler->keyed, option->key) && !option_separates(scheduler, option);
}

const char *option_family(const struct scheduler *scheduler, const char *key)
{
    for (const char *const *rivals = scheduler ? scheduler->rivals : NULL; rivals && *rivals;
         rivals++)
        if (words_hold(*rivals, key))
            return *rivals;
    return key;
}

static const char *list_of(const struct scheduler *scheduler, enum arity arity)
{
    const char *const lists[ARITIES] = {scheduler->valued, scheduler->optional, scheduler->plain};
    return text_or(lists[arity], "");
}

string_list option_spellings(struct arena *arena, const struct scheduler *scheduler)
{
    return strings_split(arena,
                         text_format(arena, "%s %s %s", list_of(scheduler, VALUED),
                                     list_of(scheduler, OPTIONAL), list_of(scheduler, PLAIN)),
                         " ,", false);
}

const char *option_label(struct arena *arena, const char *key)
{
    return text_replace(arena, key, ":", " ");
}

/* Sets the option's key, or its fault. */
static enum arity look_up(const struct option_reader *reader, struct option *option, bool prefix)
{
    enum arity found = PLAIN;
    option->fault = OPTION_UNKNOWN;
    for (enum arity arity = VALUED; arity < ARITIES; arity++) {
        const char *list = list_of(reader->scheduler, arity);
        for (const char *at = list; (at = words_find(list, at, option->typed, prefix)); at++) {
            const char *name = at;
            while (name > list && name[-1] != ' ')
                name--;
            const char *key = text_slice(reader->arena, name, strcspn(name, " ,"));
            if (option->key && !text_equal(option->key, key)) {
                *option = (struct option){.typed = option->typed, .fault = OPTION_AMBIGUOUS};
                return PLAIN;
            }
            *option = (struct option){.typed = option->typed, .key = key, .value = option->value};
            found = arity;
        }
    }
    return found;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && (is_letter(word[1]) || word[1] == '-');
}

static enum arity read_long(const struct option_reader *reader, const char *word,
                            struct option *option)
{
    size_t length = strcspn(word, "=");
    option->typed = text_slice(reader->arena, word, length);
    option->value = word[length] ? word + length + 1 : NULL;
    enum arity arity = look_up(reader, option, false);
    if (option->key || !reader->scheduler->abbreviates)
        return arity;
    arity = look_up(reader, option, true);
    option->shortened = option->key != NULL;
    return arity;
}

static const struct option_word *next_value(const struct option_reader *reader)
{
    if (reader->next == reader->words.count)
        return NULL;
    const struct option_word *word = &reader->words.items[reader->next];
    return is_option(reader->outline + word->span.start) ? NULL : word; /* unless it is quoted */
}

/* Where options such as -nnodes have one dash, whether a word is rather a letter with its value:
 * -n4, -R"span[ptile=16]" or -qnormal. */
static bool has_joined_value(const struct option_reader *reader, const struct option_word *word)
{
    const char *text = word->text;
    if (!is_letter(reader->outline[word->span.start + 2]) || strchr(text, '['))
        return true;
    struct option start = {.typed = text_slice(reader->arena, text, 2)};
    look_up(reader, &start, true);
    return start.key && !strchr(text, '=') && !next_value(reader);
}

/* -nodes=4 is a long option that lost a dash, although getopt would read it as -n odes=4. */
static const char *with_lost_dash(const struct option_reader *reader, const char *word)
{
    const char *name = text_slice(reader->arena, word, strcspn(word, "="));
    struct option as_long = {.typed = text_concat(reader->arena, "-", name)};
    look_up(reader, &as_long, false);
    return as_long.key && strlen(as_long.typed) > strlen("--gid") ? name : NULL;
}

static enum arity read_letter(const struct option_reader *reader, const char *at,
                              struct option *option)
{
    *option = (struct option){.typed = text_format(reader->arena, "-%c", *at),
                              .value = at[1] ? at + 1 : NULL};
    return look_up(reader, option, false);
}

/* Reads a word such as -N4 or -Hv. Letters that take no value and have another after them go to
 * `flags`, and the last to `option`. */
static enum arity read_letters(const struct option_reader *reader, const char *word,
                               option_list *flags, struct option *option)
{
    enum arity arity = read_letter(reader, word + 1, option);
    while (option->key && arity == PLAIN && option->value && is_letter(*option->value) &&
           !reader->scheduler->long_with_one_dash) {
        const char *rest = option->value;
        option->value = NULL;
        LIST_PUSH(reader->arena, *flags, *option);
        arity = read_letter(reader, rest, option);
    }
    return arity;
}

static enum arity read_short(const struct option_reader *reader, const struct option_word *word,
                             option_list *flags, struct option *option)
{
    option->typed = word->text;
    enum arity arity = look_up(reader, option, false);
    if (option->key || !word->text[2] ||
        (reader->scheduler->long_with_one_dash && !has_joined_value(reader, word)))
        return arity;
    option->typed = with_lost_dash(reader, word->text);
    return option->typed ? PLAIN : read_letters(reader, word->text, flags, option);
}

size_t resource_name_length(const char *text)
{
    size_t length = 0;
    while (is_letter(*text) && (is_word(text[length]) || is_one_of(text[length], "-.")))
        length++;
    return length;
}

/* A comma may also be inside a value, as in depend=afterok:1,afterany:2. */
static bool starts_resource(const char *text)
{
    size_t length = resource_name_length(text);
    return is_one_of(*text, "${") || (length > 0 && (!text[length] || strchr("=,", text[length])));
}

static void add_resource(struct option_reader *reader, struct option option, const char *part,
                         bool first)
{
    size_t length = strcspn(part, "=");
    option.value = part;
    if (part[length]) {
        option.key = text_format(reader->arena, "%s:%.*s", option.key, (int)length, part);
        option.value = part + length + 1;
        option.fault = *option.value ? OPTION_FINE : OPTION_NO_VALUE;
    } else if (first && words_hold(reader->scheduler->named_values, option.key)) {
        option.fault = OPTION_NO_RESOURCE;
    }
    LIST_PUSH(reader->arena, reader->options, option);
}

/* The value and the outline have the same commas, which gives each resource its span. */
static void add_resources(struct option_reader *reader, struct option option)
{
    const char *outline = reader->outline;
    size_t at = option.own.start + strlen(option.typed) - strlen("-");
    at += strspn(outline + at, "=\"'" WHITESPACE);
    const char *part = option.value;
    for (const char *end = part; *part; at++, end++) {
        option.own.start = end == part ? at : option.own.start;
        end += strcspn(end, ",");
        at = *end ? at + strcspn(outline + at, ",") : option.words.end;
        if (*end && end[1] && !starts_resource(end + 1 + strspn(end + 1, " ")))
            continue;
        option.own.end = at;
        const char *text = text_slice(reader->arena, part, (size_t)(end - part));
        add_resource(reader, option, text_trim(reader->arena, text), part == option.value);
        part = *end ? end + 1 : end;
    }
}

static void take_value(struct option_reader *reader, struct option *option, enum arity arity)
{
    if (!option->value && next_value(reader) && (arity == VALUED || !option->key))
        option->value = reader->words.items[reader->next++].text;
    if (option->key && arity == VALUED && text_is_blank(option->value))
        option->fault = OPTION_NO_VALUE;
    if (option->key && arity == PLAIN && option->value)
        option->fault = OPTION_UNWANTED_VALUE;
}

static struct span words_from(const struct option_reader *reader, const struct option_word *first)
{
    return (struct span){first->span.start, reader->words.items[reader->next - 1].span.end};
}

static void read_option(struct option_reader *reader, const struct option_word *word)
{
    option_list flags = {0};
    struct option option = {0};
    take_value(reader, &option,
               word->text[1] == '-' ? read_long(reader, word->text, &option)
                                    : read_short(reader, word, &flags, &option));
    option.words = words_from(reader, word);
    size_t at = word->span.start + strcspn(reader->outline + word->span.start, "-") + 1;
    FOR_EACH (struct option, flag, flags) {
        at += strspn(reader->outline + at, "'\"\\"); /* as in -"Hv" */
        flag->words = option.words;
        flag->own = (struct span){at, at + 1};
        LIST_PUSH(reader->arena, reader->options, *flag);
        at++;
    }
    option.own = (struct span){at, option.words.end};
    if (option.fault == OPTION_FINE && option.value &&
        words_hold(reader->scheduler->keyed, option.key))
        add_resources(reader, option);
    else
        LIST_PUSH(reader->arena, reader->options, option);
}

static void read_without_table(struct option_reader *reader, const struct option_word *word)
{
    size_t length = strcspn(word->text, "=");
    string_list values = {0};
    if (word->text[length])
        LIST_PUSH(reader->arena, values, word->text + length + 1);
    while (next_value(reader))
        LIST_PUSH(reader->arena, values, reader->words.items[reader->next++].text);
    LIST_PUSH(
        reader->arena, reader->options,
        (struct option){.typed = text_slice(reader->arena, word->text, length),
                        .value = values.count ? strings_join(reader->arena, &values, " ") : NULL,
                        .fault = OPTION_UNKNOWN,
                        .words = words_from(reader, word),
                        .own = words_from(reader, word)});
}

static void read_bare_word(struct option_reader *reader, const struct option_word *word)
{
    /* A reference may hold whole options, unless it starts the path of a program. */
    bool is_path = reader->scheduler && reader->scheduler->takes_program && strchr(word->text, '/');
    if ((*word->text == '$' || text_starts(word->text, "{{")) && !is_path)
        return;
    struct option option = {.typed = word->text,
                            .key = text_lower(reader->arena, word->text),
                            .words = word->span,
                            .own = word->span};
    if (!option_separates(reader->scheduler, &option)) {
        option.key = NULL;
        option.fault = OPTION_STRAY_WORD;
        if (reader->scheduler && reader->scheduler->takes_program)
            reader->next = reader->words.count;
    }
    LIST_PUSH(reader->arena, reader->options, option);
}

/* Makes each reference free of spaces and quotes, so that it stays inside its word. */
static const char *mask_references(struct arena *arena, const char *text)
{
    struct buffer masked = {.arena = arena};
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_PLACEHOLDER)
            buffer_format(&masked, "{{%s}}", text_lower(arena, token_body(arena, &token)));
        else if (token.kind == TOKEN_SNIPPET)
            buffer_add(&masked, "$SHELL");
        else
            buffer_append(&masked, token.start, token.length);
    return buffer_text(&masked);
}

const char *options_outline(struct arena *arena, const char *text)
{
    char *outline = text_slice(arena, text, strlen(text));
    const char *cursor = text;
    for (struct token token; template_next(&cursor, &token);)
        if (token.kind != TOKEN_TEXT)
            memset(outline + (token.start - text), '$', token.length);
    return outline;
}

/* False if a quote is left open. */
static bool read_words(struct option_reader *reader, const char *text)
{
    const char *outline = reader->outline;
    size_t at = strspn(outline, WHITESPACE);
    while (outline[at] && outline[at] != '#') { /* the rest is a comment */
        size_t length = shell_word_length(outline + at);
        const char *typed = text_slice(reader->arena, text + at, length);
        string_list bare = {0};
        if (!shell_split(reader->arena, mask_references(reader->arena, typed), &bare))
            return false;
        LIST_PUSH(reader->arena, reader->words,
                  (struct option_word){bare.items[0], {at, at + length}});
        at += length + strspn(outline + at + length, WHITESPACE);
    }
    return true;
}

option_list options_parse(struct arena *arena, const struct scheduler *scheduler, const char *text)
{
    struct option_reader reader = {
        .arena = arena, .scheduler = scheduler, .outline = options_outline(arena, text)};
    if (!read_words(&reader, text)) {
        LIST_PUSH(arena, reader.options,
                  (struct option){.typed = text, .fault = OPTION_OPEN_QUOTE});
        return reader.options;
    }
    while (reader.next < reader.words.count) {
        const struct option_word *word = &reader.words.items[reader.next++];
        if (!is_option(word->text))
            read_bare_word(&reader, word);
        else if (scheduler)
            read_option(&reader, word);
        else
            read_without_table(&reader, word);
    }
    return reader.options;
}
