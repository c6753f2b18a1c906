/* xi:include as CIME has it: the content of a local file is appended to the root. */
#include "xml/include.h"

#include "base/guard.h"
#include "base/limits.h"
#include "base/xml_text.h"
#include "xml/parse.h"

#define XINCLUDE "http://www.w3.org/2001/XInclude"

struct inclusion {
    struct arena *arena;
    const struct storage *storage;
    struct findings *findings;
    const char *model_folder;
    struct xml_goal goal;
    string_list chain; /* the files being read, outermost first */
    size_t files;
    size_t bytes;
    struct xml_tally tally;
};

static void resolve_includes(struct inclusion *inclusion, struct xml_document *document);

static const char *locate(struct inclusion *inclusion, const struct xml_node *include)
{
    const char *href = xml_attribute(include, "href");
    if (!href || strstr(href, "://"))
        refuse(inclusion->findings, &include->place, RULE_INCLUDE, NULL,
               "an include needs an href that names a local file");
    const char *beside = path_folder(inclusion->arena, include->place.source->path);
    const char *path = path_join(inclusion->arena, text_or(inclusion->model_folder, beside), href);
    if (text_starts(href, BUILTIN))
        path = href;
    else if (!storage_has_file(inclusion->storage, path))
        path = path_join(inclusion->arena, beside, href);
    if (!storage_has_file(inclusion->storage, path))
        refuse(inclusion->findings, &include->place, RULE_INCLUDE, NULL,
               "there is no file %s to include", path);
    return path;
}

struct parsing {
    struct inclusion *inclusion;
    struct source *source;
    struct findings faults;
    struct xml_document *document;
};

static void parse_aside(void *context)
{
    struct parsing *parsing = context;
    parsing->document = xml_parse_part(parsing->inclusion->arena, &parsing->faults, parsing->source,
                                       &parsing->inclusion->tally, parsing->inclusion->goal);
}

static bool is_include(const struct xml_node *node)
{
    return xml_is(node, "include") && text_equal(node->uri, XINCLUDE);
}

/* CIME takes the children of any root. */
static bool wraps_our_elements(const struct xml_node *root)
{
    FOR_EACH_CHILD (child, root)
        if (!format_has_element(child->name) && !is_include(child))
            return false;
    return root->children != NULL;
}

/* Whoever wrote an include or a link chose the file, and it may be a secret of whoever runs us. So
 * unless it is in one of our formats, no message may quote it, not even the parser's. */
static struct xml_document *parse_untrusted(struct inclusion *inclusion, struct source *source,
                                            const struct place *at, enum rule rule)
{
    struct arena *arena = inclusion->arena;
    if (source->builtin || format_is_ours(arena, source->text, source->size))
        return xml_parse_part(arena, inclusion->findings, source, &inclusion->tally,
                              inclusion->goal);
    struct parsing parsing = {inclusion, source, .faults = {.arena = arena}};
    if (!guard_try(parse_aside, &parsing) || !wraps_our_elements(parsing.document->root))
        refuse(inclusion->findings, at, rule,
               "its content is not shown; to see what is wrong, validate that file itself",
               "%s is not a batch, machine, workflow or compset file",
               storage_absolute(inclusion->storage, source->path));
    return parsing.document;
}

static struct xml_document *read_included(struct inclusion *inclusion,
                                          const struct xml_node *include)
{
    const char *path = locate(inclusion, include);
    FOR_EACH (const char *, outer, inclusion->chain)
        if (storage_same(inclusion->storage, *outer, path))
            refuse(inclusion->findings, &include->place, RULE_INCLUDE, NULL,
                   "the includes form a cycle: %s -> %s",
                   strings_join(inclusion->arena, &inclusion->chain, " -> "), path);
    struct source *source =
        storage_read(inclusion->storage, inclusion->findings, &(batchcfg_file){.path = path});
    inclusion->bytes += source->size;
    if (inclusion->chain.count > MAX_INCLUDE_DEPTH || ++inclusion->files > MAX_INCLUDES ||
        inclusion->bytes > MAX_FILE_SIZE)
        refuse(inclusion->findings, &include->place, RULE_LIMIT, NULL,
               "the includes are past the limit of %d files, %d deep and %d MiB in all",
               MAX_INCLUDES, MAX_INCLUDE_DEPTH, MAX_FILE_SIZE >> 20);
    struct xml_document *document =
        parse_untrusted(inclusion, source, &include->place, RULE_INCLUDE);
    resolve_includes(inclusion, document);
    return document;
}

/* Returns the new end of the root's children. */
static struct xml_node **append(const struct inclusion *inclusion, struct xml_document *document,
                                struct xml_node **tail, const struct xml_document *included)
{
    struct arena *arena = inclusion->arena;
    bool bare = xml_meets(included->root, inclusion->goal) ||
                xml_is(included->root, "batch_system") || xml_is(included->root, "machine");
    for (*tail = bare ? included->root : included->root->children; *tail; tail = &(*tail)->next)
        (*tail)->parent = document->root;
    FOR_EACH (const struct source *, source, included->sources)
        LIST_PUSH(arena, document->sources, *source);
    FOR_EACH (struct xml_pragma, pragma, included->pragmas)
        LIST_PUSH(arena, document->pragmas, *pragma);
    return tail;
}

static void resolve_includes(struct inclusion *inclusion, struct xml_document *document)
{
    LIST(const struct xml_node *) includes = {0};
    struct xml_node **tail = &document->root->children;
    while (*tail)
        if (is_include(*tail)) {
            LIST_PUSH(inclusion->arena, includes, *tail);
            *tail = (*tail)->next;
        } else {
            tail = &(*tail)->next;
        }
    LIST_PUSH(inclusion->arena, inclusion->chain, document->root->place.source->path);
    FOR_EACH (const struct xml_node *, include, includes)
        if (!inclusion->goal.name || !xml_find(document->root, inclusion->goal))
            tail = append(inclusion, document, tail, read_included(inclusion, *include));
    inclusion->chain.count--;
}

struct xml_document *xml_load(const struct storage *storage, struct findings *findings,
                              const batchcfg_file *file, const char *model_folder)
{
    struct arena *arena = storage->arena;
    struct source *source = storage_read(storage, findings, file);
    struct inclusion inclusion = {.arena = storage->arena,
                                  .storage = storage,
                                  .findings = findings,
                                  .model_folder = model_folder,
                                  .bytes = source->size};
    struct xml_document *document =
        !file->data && storage_is_link(storage, file->path) && !text_starts(file->path, "/dev/")
            ? parse_untrusted(&inclusion, source, &(struct place){.source = source},
                              RULE_MALFORMED_XML)
            : xml_parse_part(arena, findings, source, &inclusion.tally, inclusion.goal);
    resolve_includes(&inclusion, document);
    return document;
}

struct xml_document *xml_load_until(const struct storage *storage, struct findings *findings,
                                    struct source *source, struct xml_goal goal)
{
    struct inclusion inclusion = {.arena = storage->arena,
                                  .storage = storage,
                                  .findings = findings,
                                  .goal = goal,
                                  .bytes = source->size};
    struct xml_document *document =
        parse_untrusted(&inclusion, source, &(struct place){.source = source}, RULE_MALFORMED_XML);
    resolve_includes(&inclusion, document);
    return document;
}
