/* Reads a checkout's files on demand, and finds them through its index. */
#include "model/checkout.h"

#include "base/files.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/pattern.h"
#include "base/template.h"
#include "model/literal.h"
#include "xml/include.h"
#include "xml/parse.h"
#include "xml/tree.h"

#include <stdatomic.h>

/* ---- Reading and keeping files ---- */

/* What was read from one file. It lives in its own arena, and never changes once it is kept. */
struct kept_file {
    struct kept_file *next;
    struct arena *arena;
    const char *path;
    struct xml_goal goal;
    const void *content; /* an element, a source or a literal; NULL if there is no such file */
};

enum { SHELVES = 128 };

struct checkout {
    struct storage storage;
    const char *root;
    const char *shown_root;
    const char *model;
    /* A list for each hash of a path. It only grows, at its head, so it needs no lock. Two threads
     * that miss the same file both read it, which is harmless. */
    _Atomic(struct kept_file *) shelves[SHELVES];
};

static void close_checkout(void *object)
{
    struct checkout *checkout = object;
    for (size_t i = 0; i < SHELVES; i++)
        for (struct kept_file *reading = checkout->shelves[i], *next; reading; reading = next) {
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
    for (size_t i = 0; i < SHELVES; i++)
        atomic_init(&checkout->shelves[i], NULL);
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

typedef const void *reading_fn(const struct model_reader *reader, const struct kept_file *reading);

static const void *read_xml(const struct model_reader *reader, const struct kept_file *reading)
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

static const void *read_text(const struct model_reader *reader, const struct kept_file *reading)
{
    struct storage storage = checkout_storage(reading->arena, reader->checkout);
    struct source *source =
        storage_read(&storage, reader->findings, &(batchcfg_file){.path = reading->path});
    source->path = show(reading->arena, reader->checkout, reading->path);
    source->text = source_plain_text(reading->arena, reader->findings, source);
    source->size = strlen(source->text);
    return source;
}

static _Atomic(struct kept_file *) *shelf_of(const struct model_reader *reader, const char *path)
{
    return &reader->checkout->shelves[hash_of(path) % SHELVES];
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
    struct kept_file *reading = NEW(arena, struct kept_file);
    reading->arena = arena;
    reading->path = text_copy(arena, path);
    reading->goal = (struct xml_goal){text_copy(arena, goal.name), text_copy(arena, goal.id)};
    struct storage storage = checkout_storage(reader->arena, reader->checkout);
    reading->content = storage_has_file(&storage, path) ? read(reader, reading) : NULL;
    *owner = NULL;
    while (!atomic_compare_exchange_weak(shelf_of(reader, path), &reading->next, reading))
        continue;
    return reading->content;
}

static const void *content_of(const struct model_reader *reader, const char *path,
                              struct xml_goal goal, reading_fn *read)
{
    if (!path)
        return NULL;
    for (const struct kept_file *kept = *shelf_of(reader, path); kept; kept = kept->next)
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

static const void *read_data(const struct model_reader *reader, const struct kept_file *reading)
{
    return literal_assigned(reading->arena, reader->findings, read_text(reader, reading),
                            reading->goal.id);
}

const struct literal *checkout_literal(const struct model_reader *reader, const char *path,
                                       const char *name)
{
    return content_of(reader, path, (struct xml_goal){"#literal", name}, read_data);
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

/* ---- The index, config_files.xml ---- */

/* A component that is checked out alone, such as CAM or CTSM, moves some entries with this. */
#define OVERRIDING_INDEX ".config_files.xml"

static const struct xml_node *file_at(const struct model_reader *reader, const char *inside)
{
    return checkout_file(reader, path_join(reader->arena, checkout_root(reader->checkout), inside));
}

static const struct xml_node *index_root(const struct model_reader *reader)
{
    static const char *const folders_in_cime[] = {"CIME/data/config", "config"};
    const struct xml_node *root = file_at(reader, "cime_config/config_files.xml");
    for (size_t i = 0; !root && i < COUNT_OF(folders_in_cime); i++)
        root = file_at(reader, text_format(reader->arena, "cime/%s/%s/config_files.xml",
                                           folders_in_cime[i], checkout_model(reader->checkout)));
    return root;
}

bool index_exists(const struct model_reader *reader)
{
    return index_root(reader) != NULL;
}

static const struct xml_node *find_entry(const struct model_reader *reader, const char *id)
{
    struct xml_goal goal = {"entry", id};
    const struct xml_node *entry = xml_find(file_at(reader, OVERRIDING_INDEX), goal);
    return entry ? entry : xml_find(index_root(reader), goal);
}

string_list index_components(const struct model_reader *reader, const char *id)
{
    string_list components = {0};
    FOR_EACH_CHILD (value, xml_child(find_entry(reader, id), "values"))
        if (xml_attribute(value, "component"))
            LIST_PUSH(reader->arena, components, xml_attribute(value, "component"));
    return components;
}

/* Of the values that have these attributes, the one with the fewest others. NULL is any. */
static const struct xml_node *value_with(const struct xml_node *values, const char *component,
                                         const char *driver)
{
    const struct xml_node *best = NULL;
    FOR_EACH_CHILD (value, values)
        if ((!component || text_equal(xml_attribute(value, "component"), component)) &&
            (!driver || text_equal(xml_attribute(value, "comp_interface"), driver)) &&
            (!best || value->attributes.count < best->attributes.count))
            best = value;
    return best;
}

static const struct xml_node *choose_value(const struct model_reader *reader, const char *id,
                                           const char *component)
{
    const struct xml_node *entry = find_entry(reader, id);
    const struct xml_node *values = xml_child(entry, "values");
    const struct xml_node *value = value_with(values, component, reader->driver);
    if (!value && component)
        value = value_with(values, component, NULL);
    if (!value)
        value = xml_child(values, "value");
    return value ? value : xml_child(entry, "default_value");
}

struct path_filling {
    const struct model_reader *reader;
    const char *component;
    struct buffer out;
    size_t steps;
};

static const char *fixed_value(const struct model_reader *reader, const char *name)
{
    const char *root = checkout_root(reader->checkout);
    if (text_equal(name, "SRCROOT"))
        return root;
    if (text_equal(name, "CIMEROOT"))
        return path_join(reader->arena, root, "cime");
    if (text_equal(name, "MODEL"))
        return checkout_model(reader->checkout);
    return text_equal(name, "COMP_INTERFACE") ? reader->driver : NULL;
}

static void fill(struct path_filling *filling, const char *text, const struct place *at)
{
    const struct model_reader *reader = filling->reader;
    if (++filling->steps > MAX_EXPANSION_DEPTH)
        refuse(reader->findings, at, RULE_LIMIT,
               "check whether an entry of config_files.xml refers to itself",
               "filling in this path needs more than the limit of %d entries", MAX_EXPANSION_DEPTH);
    text = text_trim(reader->arena, text);
    for (struct token token; template_next(&text, &token);) {
        const char *name = token.kind == TOKEN_VARIABLE ? token_body(reader->arena, &token) : NULL;
        const char *fixed = fixed_value(reader, name);
        const struct xml_node *value =
            name && !fixed ? choose_value(reader, name, filling->component) : NULL;
        if (value)
            fill(filling, value->text, &value->place);
        else if (fixed)
            buffer_add(&filling->out, fixed);
        else
            buffer_append(&filling->out, token.start, token.length);
    }
}

const char *index_fill(const struct model_reader *reader, const char *text, const char *component)
{
    struct path_filling filling = {reader, component, {.arena = reader->arena}, 0};
    fill(&filling, text, NULL);
    return text_replace(reader->arena, buffer_text(&filling.out), "//", "/");
}

const char *index_path(const struct model_reader *reader, const char *id, const char *component)
{
    const struct xml_node *value = choose_value(reader, id, component);
    const char *path = value ? index_fill(reader, value->text, component) : "";
    return *path == '/' ? path : NULL; /* and not, for example, "unset" */
}

const char *index_schema(const struct model_reader *reader, const char *id, const char *version)
{
    FOR_EACH_CHILD (child, find_entry(reader, id))
        if (xml_is(child, "schema") &&
            text_starts(text_or(xml_attribute(child, "version"), version), version))
            return index_fill(reader, child->text, NULL);
    return NULL;
}
