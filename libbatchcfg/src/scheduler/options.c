#include "scheduler/options.h"

#include "base/shell.h"
#include "base/template.h"

enum arity { VALUED, OPTIONAL, PLAIN, ARITIES };

struct reader {
    struct arena *arena;
    const struct scheduler *scheduler;
    string_list words;
    size_t next;
    option_list options;
};

bool option_has_reference(const char *value)
{
    return strchr(value, '$') || strstr(value, "{{");
}

bool option_is_single(const struct scheduler *scheduler, const struct option *option)
{
    return option->key && !words_hold(scheduler->repeatable, option->key) &&
           !words_hold(scheduler->keyed, option->key);
}

const char *option_subject(const struct scheduler *scheduler, const char *key)
{
    for (const char *const *rivals = scheduler->rivals; rivals && *rivals; rivals++)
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
static enum arity look_up(const struct reader *reader, struct option *option, bool prefix)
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

static enum arity read_long(const struct reader *reader, const char *word, struct option *option)
{
    size_t length = strcspn(word, "=");
    option->typed = text_slice(reader->arena, word, length);
    option->value = word[length] ? word + length + 1 : NULL;
    enum arity arity = look_up(reader, option, false);
    return !option->key && reader->scheduler->abbreviates ? look_up(reader, option, true) : arity;
}

static enum arity read_short(const struct reader *reader, const char *word, struct option *option)
{
    option->typed = word;
    enum arity arity = look_up(reader, option, false);
    if (option->key || !word[2] || (reader->scheduler->long_with_one_dash && is_letter(word[2])))
        return arity;
    /* -nodes=4 is a long option that lost a dash, although getopt would read it as -n odes=4. */
    struct option as_long = {
        .typed =
            text_concat(reader->arena, "-", text_slice(reader->arena, word, strcspn(word, "=")))};
    look_up(reader, &as_long, false);
    if (as_long.key && strlen(as_long.typed) > strlen("--gid")) {
        option->typed = as_long.typed + 1;
        return PLAIN;
    }
    *option = (struct option){.typed = text_slice(reader->arena, word, 2), .value = word + 2};
    return look_up(reader, option, false);
}

static void add_resources(struct reader *reader, struct option whole)
{
    string_list parts = strings_split(reader->arena, whole.value, ",", false);
    FOR_EACH (const char *, part, parts) {
        struct option option = whole;
        size_t length = strcspn(*part, "=");
        if ((*part)[length]) {
            option.key = text_format(reader->arena, "%s:%.*s", whole.key, (int)length, *part);
            option.value = *part + length + 1;
            option.fault = *option.value ? OPTION_FINE : OPTION_NO_VALUE;
        } else if (part == parts.items && words_hold(reader->scheduler->named_values, whole.key)) {
            option.fault = OPTION_NO_RESOURCE;
        }
        LIST_PUSH(reader->arena, reader->options, option);
    }
}

static void read_option(struct reader *reader, const char *word)
{
    struct option option = {0};
    enum arity arity =
        word[1] == '-' ? read_long(reader, word, &option) : read_short(reader, word, &option);
    bool word_follows =
        reader->next < reader->words.count && !is_option(reader->words.items[reader->next]);
    if (!option.value && word_follows && (arity == VALUED || !option.key))
        option.value = reader->words.items[reader->next++];
    if (option.key && arity == VALUED && text_is_blank(option.value))
        option.fault = OPTION_NO_VALUE;
    if (option.key && arity == PLAIN && option.value)
        option.fault = OPTION_UNWANTED_VALUE;
    if (option.fault == OPTION_FINE && option.value &&
        words_hold(reader->scheduler->keyed, option.key))
        add_resources(reader, option);
    else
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

option_list options_parse(struct arena *arena, const struct scheduler *scheduler, const char *text)
{
    struct reader reader = {.arena = arena, .scheduler = scheduler};
    const char *masked = mask_references(arena, text);
    const char *end = masked + strspn(masked, WHITESPACE);
    while (*end && *end != '#') { /* the rest is a comment */
        end += shell_word_length(end);
        end += strspn(end, WHITESPACE);
    }
    if (!shell_split(arena, text_slice(arena, masked, (size_t)(end - masked)), &reader.words)) {
        LIST_PUSH(arena, reader.options,
                  (struct option){.typed = text, .fault = OPTION_OPEN_QUOTE});
        return reader.options;
    }
    while (reader.next < reader.words.count) {
        const char *word = reader.words.items[reader.next++];
        if (is_option(word))
            read_option(&reader, word);
        else if (*word != '$' && !text_starts(word, "{{")) /* a reference may hold whole options */
            LIST_PUSH(arena, reader.options,
                      (struct option){.typed = word, .fault = OPTION_STRAY_WORD});
    }
    return reader.options;
}
