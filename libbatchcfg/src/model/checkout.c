#include "model/checkout.h"

#include "base/guard.h"
#include "base/pattern.h"
#include "xml/entities.h"
#include "xml/include.h"

#include <stdatomic.h>

/* What was read from one file. It lives in its own arena, and never changes once it is kept. */
struct reading {
    struct reading *next;
    struct arena *arena;
    const char *path;
    struct xml_goal goal;
    const void *content; /* a root element or a source; NULL if there is no such file */
};

struct checkout {
    struct storage storage;
    const char *root;
    const char *shown_root;
    const char *model;
    /* The list only grows, at its head, so it needs no lock. Two threads that miss the same file
     * both read it, which is harmless. */
    _Atomic(struct reading *) readings;
};

static void close_checkout(void *object)
{
    struct checkout *checkout = object;
    for (struct reading *reading = checkout->readings, *next; reading; reading = next) {
        next = reading->next;
        arena_free(reading->arena);
    }
}

struct checkout *checkout_open(const struct storage *storage, const char *srcroot,
                               const char *model)
{
    struct arena *arena = storage->arena;
    struct checkout *checkout = NEW(arena, struct checkout);
    checkout->storage = *storage;
    checkout->root = storage_absolute(storage, srcroot);
    checkout->shown_root = text_copy(arena, srcroot);
    checkout->model = model;
    atomic_init(&checkout->readings, NULL);
    arena_defer(arena, close_checkout, checkout);
    return checkout;
}

const char *checkout_root(const struct checkout *checkout)
{
    return checkout->root;
}

const char *checkout_model(const struct checkout *checkout)
{
    return checkout->model;
}

struct storage checkout_storage(struct arena *arena, const struct checkout *checkout)
{
    return (struct storage){arena, checkout->storage.reader, checkout->storage.context};
}

static const char *show(struct arena *arena, const struct checkout *checkout, const char *path)
{
    size_t length = strlen(checkout->root);
    if (text_starts(path, checkout->root) && path[length] == '/')
        path = path_join(arena, checkout->shown_root, path + length + strspn(path + length, "/"));
    return text_copy(arena, path);
}

const char *checkout_show(const struct model_reader *reader, const char *path)
{
    return show(reader->arena, reader->checkout, path);
}

typedef const void *reading_fn(const struct model_reader *reader, const struct reading *reading);

static const void *read_xml(const struct model_reader *reader, const struct reading *reading)
{
    struct storage storage = checkout_storage(reading->arena, reader->checkout);
    struct source *file =
        storage_read(&storage, reader->findings, &(batchcfg_file){.path = reading->path});
    entities_write_out(reading->arena, reader->findings, file);
    struct xml_document *document = xml_load_until(&storage, reader->findings, file, reading->goal);
    FOR_EACH (const struct source *, source, document->sources)
        ((struct source *)*source)->path = show(reading->arena, reader->checkout, (*source)->path);
    return document->root;
}

static const void *read_text(const struct model_reader *reader, const struct reading *reading)
{
    struct storage storage = checkout_storage(reading->arena, reader->checkout);
    struct source *source =
        storage_read(&storage, reader->findings, &(batchcfg_file){.path = reading->path});
    source->path = show(reading->arena, reader->checkout, reading->path);
    source->text = source_plain_text(reading->arena, reader->findings, source);
    source->size = strlen(source->text);
    return source;
}

static void release_unless_kept(void *owner)
{
    arena_free(*(struct arena **)owner);
}

/* If the reading fails, its memory goes with the call's, and the next call tries again. */
static const void *read_and_keep(const struct model_reader *reader, const char *path,
                                 struct xml_goal goal, reading_fn *read)
{
    struct arena **owner = NEW(reader->arena, struct arena *);
    arena_defer(reader->arena, release_unless_kept, owner);
    struct arena *arena = *owner = arena_new();
    if (!arena)
        guard_raise(BATCHCFG_NO_MEMORY);
    struct reading *reading = NEW(arena, struct reading);
    reading->arena = arena;
    reading->path = text_copy(arena, path);
    reading->goal = (struct xml_goal){text_copy(arena, goal.name), text_copy(arena, goal.id)};
    struct storage storage = checkout_storage(reader->arena, reader->checkout);
    reading->content = storage_has_file(&storage, path) ? read(reader, reading) : NULL;
    *owner = NULL;
    while (!atomic_compare_exchange_weak(&reader->checkout->readings, &reading->next, reading))
        continue;
    return reading->content;
}

static const void *content_of(const struct model_reader *reader, const char *path,
                              struct xml_goal goal, reading_fn *read)
{
    if (!path)
        return NULL;
    for (const struct reading *kept = reader->checkout->readings; kept; kept = kept->next)
        if (text_equal(kept->goal.name, goal.name) && text_equal(kept->goal.id, goal.id) &&
            text_equal(kept->path, path))
            return kept->content;
    return read_and_keep(reader, path, goal, read);
}

const struct xml_node *checkout_file(const struct model_reader *reader, const char *path)
{
    return content_of(reader, path, (struct xml_goal){0}, read_xml);
}

const struct xml_node *checkout_element(const struct model_reader *reader, const char *path,
                                        const char *name, const char *id)
{
    struct xml_goal goal = {name, id};
    return xml_find(content_of(reader, path, goal, read_xml), goal);
}

const struct source *checkout_text(const struct model_reader *reader, const char *path)
{
    static const struct xml_goal not_xml = {.name = "#text"};
    return content_of(reader, path, not_xml, read_text);
}

bool model_finds(struct model_reader *reader, const char *pattern, const char *subject,
                 const struct place *at)
{
    if (!strpbrk(pattern, PATTERN_SPECIAL))
        return strstr(subject, pattern) != NULL;
    const struct pattern *compiled = map_get(&reader->patterns, pattern);
    if (!compiled) {
        compiled = pattern_compile(reader->arena, pattern, PATTERN_SEARCH);
        map_put(reader->arena, &reader->patterns, pattern, compiled);
    }
    return pattern_matches(compiled, subject, reader->findings, at);
}
