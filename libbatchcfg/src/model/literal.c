#include "model/literal.h"

#include "base/limits.h"

struct literal_reader {
    struct arena *arena;
    struct findings *findings;
    const char *next;
    struct place at; /* no further on than `next` */
};

static struct place here(struct literal_reader *reader)
{
    reader->at = place_at(reader->at, (size_t)(reader->next - reader->at.source->text));
    return reader->at;
}

static _Noreturn void refuse_code(struct literal_reader *reader)
{
    struct place at = here(reader);
    refuse(reader->findings, &at, RULE_EXPRESSION, NULL,
           "this is not plain data, and batchcfg never runs the file");
}

/* Moves past spaces and comments, and returns the next character. */
static char peek(struct literal_reader *reader)
{
    for (;;) {
        reader->next += strspn(reader->next, WHITESPACE);
        if (*reader->next != '#')
            return *reader->next;
        reader->next += strcspn(reader->next, "\n");
    }
}

static bool take(struct literal_reader *reader, char wanted)
{
    bool is_next = peek(reader) == wanted;
    reader->next += is_next;
    return is_next;
}

/* Strings that follow each other are one, as when a comma was forgotten. */
static const char *read_strings(struct literal_reader *reader)
{
    struct buffer text = {.arena = reader->arena};
    for (char quote; is_one_of(quote = peek(reader), "\"'");) {
        size_t length = strcspn(++reader->next, (const char[]){quote, '\\', '\n', '\0'});
        buffer_append(&text, reader->next, length);
        reader->next += length;
        if (*reader->next != quote)
            refuse_code(reader);
        reader->next++;
    }
    return buffer_text(&text);
}

static const struct literal *read_literal(struct literal_reader *reader, int depth);

/* Says whether there was a comma, without which (x) is only x. */
static bool read_items(struct literal_reader *reader, struct literal *whole, char end, int depth)
{
    bool has_comma = false;
    while (!take(reader, end)) {
        const struct literal *item = read_literal(reader, depth + 1);
        if (end != '}')
            LIST_PUSH(reader->arena, whole->items, item);
        else if (item->text && take(reader, ':'))
            map_put(reader->arena, &whole->members, item->text, read_literal(reader, depth + 1));
        else
            refuse_code(reader);
        if (take(reader, ','))
            has_comma = true;
        else if (peek(reader) != end)
            refuse_code(reader);
    }
    return has_comma;
}

static const struct literal *read_literal(struct literal_reader *reader, int depth)
{
    struct literal *literal = NEW(reader->arena, struct literal);
    char first = peek(reader);
    literal->at = here(reader);
    if (is_one_of(first, "\"'")) {
        literal->text = read_strings(reader);
    } else if (is_one_of(first, "([{") && depth < MAX_EXPANSION_DEPTH) {
        reader->next++;
        char closer = strchr("()[]{}", first)[1];
        bool has_comma = read_items(reader, literal, closer, depth);
        if (first == '(' && !has_comma && literal->items.count == 1)
            return literal->items.items[0];
    } else {
        literal->text = text_slice(reader->arena, reader->next, text_word_length(reader->next));
        if (!words_hold("True False None", literal->text))
            refuse_code(reader);
        reader->next += strlen(literal->text);
    }
    return literal;
}

const struct literal *literal_assigned(struct arena *arena, struct findings *findings,
                                       const struct source *file, const char *name)
{
    struct literal_reader reader = {arena, findings, file->text, place_start(file)};
    const struct literal *value = NULL;
    while ((reader.next = strstr(reader.next, name))) {
        bool starts_line = reader.next == file->text || reader.next[-1] == '\n';
        reader.next += strlen(name);
        if (!starts_line || is_word(*reader.next))
            continue;
        if (!take(&reader, '=')) /* such as a later change to the value */
            refuse_code(&reader);
        value = read_literal(&reader, 0);
    }
    return value;
}
