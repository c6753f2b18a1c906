#include "job/uses.h"

#include "base/containers.h"
#include "base/limits.h"
#include "base/shell.h"
#include "scheduler/families.h"

/* ---- What is given ---- */

/* Without a table, a reference could as well be more options. */
static bool awaits_value(struct arena *arena, const struct scheduler *reader, const char *before,
                         const char *text)
{
    char first = text[strspn(text, WHITESPACE)];
    if (first == '-')
        return false;
    option_list options = options_parse(arena, reader, before);
    const struct option *last = options.count > 0 ? &LIST_LAST(options) : NULL;
    return last && (reader ? last->fault == OPTION_NO_VALUE : !last->value && first != '$');
}

void given_add(struct arena *arena, const struct scheduler *reader, given_list *list,
               struct given given)
{
    if (list->count == 0 || LIST_LAST(*list).origin != given.origin ||
        given.origin == FROM_SCRIPT ||
        !awaits_value(arena, reader, LIST_LAST(*list).text, given.text)) {
        LIST_PUSH(arena, *list, given);
        return;
    }
    struct given *last = &LIST_LAST(*list);
    last->text = text_format(arena, "%s %s", last->text, given.text);
    last->options = NULL;
    FOR_EACH (const char *, name, given.unknown)
        strings_add_new(arena, &last->unknown, *name);
}

bool given_needs_shell(struct arena *arena, const struct given *given)
{
    const char *code = given->text;
    for (const char *c = code; (c = strpbrk(c, "$`")); c++)
        if (shell_open_quote(text_slice(arena, code, (size_t)(c - code)), false) != '\'' &&
            (c == code || c[-1] != '\\'))
            return true;
    return shell_bare_operator(code) || shell_open_quote(code, false);
}

bool given_is_argument(const struct given *given)
{
    char first = given->text[strspn(given->text, WHITESPACE)];
    return given->origin == FROM_COMMAND ? first == '-' : given->origin > FROM_COMMAND && first;
}

/* ---- Reading ---- */

struct use_reader {
    struct arena *arena;
    struct uses uses;
    size_t part;
    struct map first_part; /* family -> its last use there */
    struct map later_part; /* the same in the part at hand */
};

/* Whether there is a variable or a snippet between two offsets. A placeholder is only a number. */
static bool hides_options(const char *text, size_t start, size_t end)
{
    size_t first = start + strcspn(text + start, "$`#");
    return start < end && first < end && text[first] != '#';
}

static bool could_be_any(const struct option *option)
{
    return option->fault == OPTION_OPEN_QUOTE ||
           (option->fault != OPTION_STRAY_WORD &&
            (option_has_reference(option->typed) || strchr(option->typed, '`')));
}

/* The newest use goes below those of its family, and before them in the list. */
static void rank_lowest(struct uses *uses, struct use *use, struct use *earlier)
{
    while (earlier->outranks)
        earlier = earlier->outranks;
    earlier->outranks = use;
    use->outranked_by = earlier;
    size_t at = uses->list.count - 1;
    do
        uses->list.items[at] = uses->list.items[at - 1];
    while (uses->list.items[at--] != earlier);
    uses->list.items[at] = use;
}

static void add_use(struct use_reader *reader, const struct given *given,
                    const struct option *option)
{
    struct arena *arena = reader->arena;
    struct use *use = NEW(arena, struct use);
    *use = (struct use){.option = option, .given = given, .part = reader->part};
    LIST_PUSH(arena, reader->uses.list, use);
    use->family = option ? option_single_family(arena, reader->uses.reader, option) : NULL;
    if (!use->family)
        return;
    struct map *families = reader->part == 0 ? &reader->first_part : &reader->later_part;
    struct use *earlier = map_get(families, use->family);
    if (earlier && given->origin == FROM_SCRIPT &&
        option_keeps_first(reader->uses.reader, option)) {
        rank_lowest(&reader->uses, use, earlier);
        return;
    }
    if (earlier)
        earlier->outranked_by = use;
    use->outranks = earlier;
    map_put(arena, families, use->family, use);
}

/* False once a launcher has met the program, whose options are its own. */
static bool read_given(struct use_reader *reader, const struct given *given)
{
    const struct scheduler *table = reader->uses.reader;
    option_list options =
        given->options ? *given->options : options_parse(reader->arena, table, given->text);
    size_t end = 0;
    FOR_EACH (const struct option, option, options) {
        if (hides_options(given->text, end, option->words.start) || could_be_any(option))
            add_use(reader, given, NULL);
        end = option->words.end;
        if (option->fault == OPTION_STRAY_WORD && table && table->takes_program)
            return false;
        if (option_separates(table, option)) {
            reader->part = ++reader->uses.last_part;
            reader->later_part = (struct map){0};
        }
        add_use(reader, given, option);
    }
    if (hides_options(given->text, end, strlen(given->text)))
        add_use(reader, given, NULL);
    return true;
}

struct uses uses_read(struct arena *arena, const struct scheduler *reader, given_list given)
{
    struct use_reader reading = {.arena = arena, .uses = {.reader = reader, .given = given}};
    FOR_EACH (const struct given, each, given) {
        if (each > given.items && each[-1].origin == FROM_SCRIPT && each->origin != FROM_SCRIPT)
            reading.part = 0; /* the command line starts afresh */
        if (!read_given(&reading, each))
            break;
    }
    return reading.uses;
}

/* ---- Asking ---- */

const struct use *uses_find(const struct uses *uses, const char *keys)
{
    for (size_t i = uses->list.count; i > 0; i--) {
        const struct use *use = uses->list.items[i - 1];
        if (use->option && use->part == 0 && words_hold(keys, use->option->key))
            return use->option->fault == OPTION_FINE && !use->outranked_by ? use : NULL;
    }
    return NULL;
}

const char *uses_value(const struct uses *uses, const char *keys)
{
    const struct use *use = uses_find(uses, keys);
    return use ? text_or(use->option->value, "") : NULL;
}

bool uses_have_unknown(const struct uses *uses)
{
    FOR_EACH (const struct use *const, use, uses->list)
        if (!(*use)->option)
            return true;
    return false;
}

const struct use *use_in_force(const struct use *use)
{
    while (use->outranked_by)
        use = use->outranked_by;
    return use;
}

bool uses_agree(const struct use *a, const struct use *b)
{
    return text_equal(a->option->key, b->option->key) &&
           text_equal(a->option->value, b->option->value);
}

const char *use_words(struct arena *arena, const struct use *use)
{
    const struct given *given = use->given;
    struct span words = use->option->words;
    if (given->name && use->option->value)
        return text_format(arena, "%s=%s", given->name, use->option->value);
    return text_or(given->name,
                   text_slice(arena, given->text + words.start, words.end - words.start));
}

const char *use_in_words(struct arena *arena, const struct use *use)
{
    const struct place *at = use->given->at;
    const char *words = use_words(arena, use);
    if (at && at->line)
        return text_format(arena, "%s at %s:%u", words, at->source->path, at->line);
    return use->given->name ? words : text_concat(arena, words, " on the command line");
}

/* ---- The sizes that are asked for ---- */

static struct amount amount_of(const char *label, const char *text, const struct use *use)
{
    const char *after_type = strrchr(text, ':'); /* a100:4 */
    long number;
    bool is_number = integer_parse(after_type ? after_type + 1 : text, &number) && number > 0 &&
                     number <= MAX_COUNT;
    return (struct amount){text, is_number ? number : 0, label, use};
}

static void tally_amount(struct tally *tally, const struct size_keys *keys, struct amount amount)
{
    const struct {
        const char *keys;
        struct amount *slot;
    } slots[] = {
        {keys->nodes, &tally->nodes},
        {keys->tasks, &tally->tasks},
        {keys->tasks_per_node, &tally->tasks_per_node},
        {keys->cpus_per_task, &tally->cpus_per_task},
        {keys->cpus_per_node, &tally->cpus_per_node},
        {keys->gpus, &tally->gpus},
        {keys->gpus_per_node, &tally->gpus_per_node},
        {keys->gpus_per_task, &tally->gpus_per_task},
    };
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        if (words_hold(slots[i].keys, amount.label))
            *slots[i].slot = amount;
}

/* The chunks of 2:ncpus=64:ngpus=4+1:ncpus=8 each start with their count, unless that is 1. */
static struct amount count_chunks(struct arena *arena, const char *value, const struct use *use)
{
    struct amount total = {value, 0, use->option->key, use};
    string_list chunks = strings_split(arena, value, "+", false);
    FOR_EACH (const char *, chunk, chunks) {
        const char *first = text_slice(arena, *chunk, strcspn(*chunk, ":"));
        long count = strchr(first, '=') ? 1 : amount_of(NULL, first, use).number;
        if (count == 0)
            return (struct amount){value, 0, total.label, use};
        total.number += count;
    }
    return total;
}

/* Only the first chunk says what a node has, since later ones may be for other kinds of node. */
static void tally_chunks(struct arena *arena, struct tally *tally, const struct size_keys *keys,
                         const struct use *use)
{
    const char *value = use->option->value;
    string_list parts =
        strings_split(arena, text_slice(arena, value, strcspn(value, "+")), ":", false);
    tally->nodes = count_chunks(arena, value, use);
    FOR_EACH (const char *, part, parts) {
        size_t length = strcspn(*part, "=");
        if ((*part)[length])
            tally_amount(tally, keys,
                         amount_of(text_slice(arena, *part, length), *part + length + 1, use));
    }
}

void tally_use(struct arena *arena, struct tally *tally, const struct scheduler *reader,
               const struct use *use)
{
    const struct option *option = use->option;
    const char *value = option ? option->value : NULL;
    if (!value)
        return;
    if (!reader && strchr(value, ':')) /* as in jsrun's -d plane:4 */
        return;
    if (!reader)
        tally_amount(tally, &usual_launcher_keys,
                     amount_of(option->typed, text_slice(arena, value, strcspn(value, " ")), use));
    else if (words_hold(reader->chunk_keys, option->key))
        tally_chunks(arena, tally, &reader->keys, use);
    else if (words_hold(reader->mixed_keys, option->key) && text_starts(value, "gpu:") &&
             !strchr(value, ','))
        tally->gpus_per_node = amount_of(option->key, value, use);
    else
        tally_amount(tally, &reader->keys, amount_of(option->key, value, use));
}
