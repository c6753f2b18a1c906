#include "lint/history.h"

/* ---- Pairing the findings of two versions ---- */

/* What two findings of one rule have in common. */
enum likeness {
    SAME_FILE = 1 << 0,
    SAME_BLOCK = 1 << 1,
    SAME_ELEMENT = 1 << 2,
    SAME_WORDS = 1 << 3, /* but for their numbers, which are lines and limits */
    SAME_QUEUE = 1 << 4, /* by name, or else the same element */
};

/* The closest pairs are made first, so that what is left over is what the change has brought. */
static const unsigned likenesses_in_time[] = {
    SAME_FILE | SAME_BLOCK | SAME_ELEMENT | SAME_WORDS,
    SAME_BLOCK | SAME_ELEMENT | SAME_WORDS, /* the block is in another file */
    SAME_BLOCK | SAME_WORDS,                /* the element was edited, and its fault left */
    SAME_BLOCK | SAME_ELEMENT,              /* the same fault reaches other cases */
    SAME_BLOCK | SAME_QUEUE,                /* both, as when a queue's new limits narrow a hole */
    0,
};

/* A case keeps its launchers outside any <machine>. */
static const unsigned likenesses_of_copies[] = {SAME_ELEMENT | SAME_WORDS, SAME_ELEMENT, SAME_WORDS,
                                                0};

static const char *without_numbers(struct arena *arena, const char *text)
{
    struct buffer words = {.arena = arena};
    for (; *text; text++)
        if (!is_digit(*text))
            buffer_put(&words, *text);
    return buffer_text(&words);
}

/* A record that is in no element has only its words and its line to tell it from another. */
static const char *key_of(struct arena *arena, const struct record *record, unsigned likeness)
{
    const batchcfg_diagnostic *diagnostic = &record->diagnostic;
    if (!record->element)
        likeness |= SAME_WORDS;
    const char *element =
        text_or(record->element, text_squeeze(arena, text_or(diagnostic->excerpt, "")));
    if ((likeness & SAME_QUEUE) && record->element && text_starts(element, "<queue "))
        element = strrchr(element, '>');
    return text_format(arena, "%s\n%s\n%s\n%s\n%s", diagnostic->rule,
                       likeness & SAME_FILE ? record->path : "",
                       likeness & SAME_BLOCK ? record->block : "",
                       likeness & (SAME_ELEMENT | SAME_QUEUE) ? element : "",
                       likeness & SAME_WORDS ? without_numbers(arena, diagnostic->message) : "");
}

typedef LIST(size_t) index_list;

struct record_pairing {
    struct arena *arena;
    const record_list *records;
    const record_list *others;
    const struct record **twins; /* for each of the records: one of the others, or NULL */
    bool *is_taken;              /* for each of the others */
};

/* A warning that has become an error is new. */
static void take_twin(struct record_pairing *pairing, size_t index, const index_list *candidates)
{
    FOR_EACH (const size_t, candidate, *candidates) {
        const struct record *other = &pairing->others->items[*candidate];
        if (pairing->is_taken[*candidate] ||
            other->diagnostic.severity < pairing->records->items[index].diagnostic.severity)
            continue;
        pairing->twins[index] = other;
        pairing->is_taken[*candidate] = true;
        return;
    }
}

static void pair_by(struct record_pairing *pairing, unsigned likeness)
{
    struct arena *arena = pairing->arena;
    struct map by_key = {0};
    for (size_t i = 0; i < pairing->others->count; i++) {
        const char *key = key_of(arena, &pairing->others->items[i], likeness);
        index_list *indexes = map_ensure(arena, &by_key, key, sizeof *indexes);
        LIST_PUSH(arena, *indexes, i);
    }
    for (size_t i = 0; i < pairing->records->count; i++) {
        const index_list *candidates =
            map_get(&by_key, key_of(arena, &pairing->records->items[i], likeness));
        if (candidates && !pairing->twins[i])
            take_twin(pairing, i, candidates);
    }
}

/* Each of the others is the twin of at most one record. `likenesses` ends with 0. */
static const struct record **find_twins(struct arena *arena, const record_list *records,
                                        const record_list *others, const unsigned *likenesses)
{
    struct record_pairing pairing = {arena, records, others,
                                     NEW_ARRAY(arena, const struct record *, records->count + 1),
                                     NEW_ARRAY(arena, bool, others->count + 1)};
    for (; *likenesses; likenesses++)
        pair_by(&pairing, *likenesses);
    return pairing.twins;
}

/* ---- What is old ---- */

void forget_names(record_list *records, const struct map *other_machines)
{
    FOR_EACH (struct record, record, *records)
        if (record->diagnostic.machine && !map_get(other_machines, record->diagnostic.machine))
            record->block = "";
}

void mark_old(struct arena *arena, record_list *records, const record_list *earlier)
{
    const struct record **twins = find_twins(arena, records, earlier, likenesses_in_time);
    for (size_t i = 0; i < records->count; i++)
        records->items[i].is_old = twins[i] && !records->items[i].hides_change;
}

void mark_old_lines(struct arena *arena, record_list *records, const char *path,
                    const char *earlier_text)
{
    const char *text = text_squeeze(arena, earlier_text);
    FOR_EACH (struct record, record, *records)
        if (record->element && text_equal(record->path, path) &&
            !text_is_blank(record->diagnostic.excerpt))
            record->is_old |= strstr(text, text_squeeze(arena, record->diagnostic.excerpt)) != NULL;
}

/* ---- What is inherited ---- */

static void add_to_message(struct arena *arena, struct record *record, const char *remark)
{
    record->diagnostic.message = text_format(arena, "%s (%s)", record->diagnostic.message, remark);
}

void mark_inherited(struct arena *arena, record_list *records, const record_list *of_model)
{
    const struct record **twins = find_twins(arena, records, of_model, likenesses_of_copies);
    for (size_t i = 0; i < records->count; i++)
        if (twins[i] && twins[i]->diagnostic.file)
            add_to_message(arena, &records->items[i],
                           text_format(arena, "inherited from the model's %s:%u",
                                       twins[i]->diagnostic.file, twins[i]->diagnostic.line));
}

/* An <entry> is a value of the case's own, and any other file is an overlay. */
void mark_copied(struct arena *arena, record_list *records)
{
    FOR_EACH (struct record, record, *records)
        if (record->element && !text_starts(record->element, "<entry") &&
            words_hold("env_batch.xml env_mach_specific.xml", path_name(record->path)))
            add_to_message(arena, record,
                           "inherited from the model's files, unless the case's copy was edited");
}
