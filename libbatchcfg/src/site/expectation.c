/* Finds and reads the files of expectations. */
#include "site/expectation.h"

#include "site/locator.h"
#include "site/markup.h"
#include "site/read_batch.h"

/* ---- Reading a file ---- */

#define SUFFIX ".expect.xml"

static const struct {
    const char *element;
    enum claim_topic topic;
} topics[] = {
    {"queue", OF_QUEUE},
    {"option", OF_OPTION},
    {"launch-option", OF_LAUNCH_OPTION},
    {"env", OF_ENVIRONMENT},
};

static struct claim read_claim(struct arena *arena, const struct xml_node *node)
{
    struct claim claim = {.at = &node->place, .absent = text_starts(node->name, "no-")};
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        if (text_equal(node->name + (claim.absent ? strlen("no-") : 0), topics[i].element))
            claim.topic = topics[i].topic;
    if (claim.topic != OF_QUEUE)
        claim.name = text_squeeze(arena, xml_attribute(node, "name"));
    if (claim.topic == OF_QUEUE || !text_is_blank(node->text))
        claim.value = text_trim(arena, node->text);
    return claim;
}

static long read_seconds(struct site_reader *reader, const struct xml_node *node, const char *name)
{
    struct duration time = read_time(reader, node, name);
    return time.form ? time.seconds : NO_LIMIT;
}

static const char *typed_condition(struct arena *arena, const struct xml_node *node)
{
    string_list terms = {0};
    FOR_EACH (struct xml_attribute, attribute, node->attributes)
        if (!text_equal(attribute->name, "why"))
            LIST_PUSH(arena, terms,
                      text_format(arena, "%s=\"%s\"", attribute->name, attribute->value));
    return strings_join(arena, &terms, " ");
}

static void read_selectors(struct site_reader *reader, const struct xml_node *node,
                           struct expectation *expectation)
{
    struct scope all = read_scope(reader, node, BATCH_SELECTOR, "why " EXPECTATION_BOUNDS);
    expectation->scope = (struct scope){.at = all.at, .element = all.element};
    FOR_EACH (const struct selector, selector, all.selectors) {
        struct place place = attribute_place(all.at, selector->name);
        pattern_require(selector->pattern, reader->findings, &place);
        if (text_equal(selector->name, "job"))
            expectation->job = selector;
        else
            LIST_PUSH(reader->arena, expectation->scope.selectors, *selector);
    }
}

static const struct expectation *read_expectation(struct site_reader *reader,
                                                  const struct xml_node *node)
{
    struct arena *arena = reader->arena;
    const char *why = xml_attribute(node, "why");
    struct expectation expectation = {
        .nodes = {read_limit(reader, node, "nodemin"), read_limit(reader, node, "nodemax")},
        .tasks = {read_limit(reader, node, "jobmin"), read_limit(reader, node, "jobmax")},
        .seconds = {read_seconds(reader, node, "walltimemin"),
                    read_seconds(reader, node, "walltimemax")},
        .condition = typed_condition(arena, node),
        .why = text_is_blank(why) ? NULL : text_squeeze(arena, why),
    };
    read_selectors(reader, node, &expectation);
    FOR_EACH_CHILD (child, node)
        LIST_PUSH(arena, expectation.claims, read_claim(arena, child));
    return arena_copy(arena, &expectation, sizeof expectation);
}

expectation_list expectations_read(struct arena *arena, struct findings *findings,
                                   const struct document *document)
{
    struct site_reader reader = {.arena = arena, .findings = findings};
    if (!xml_validate(xml_schema_load(arena, findings, "config_batch.expect.xsd", NULL),
                      document->root, findings))
        guard_raise(BATCHCFG_INVALID);
    expectation_list expectations = {0};
    FOR_EACH_CHILD (child, document->root)
        LIST_PUSH(arena, expectations, read_expectation(&reader, child));
    return expectations;
}

static const char *with_suffix(struct arena *arena, const char *path, const char *old,
                               const char *new)
{
    size_t stem = strlen(path) - (text_ends(path, old) ? strlen(old) : 0);
    return text_concat(arena, text_slice(arena, path, stem), new);
}

const char *expected_batch_path(struct arena *arena, const char *path)
{
    return text_ends(path, SUFFIX) ? with_suffix(arena, path, SUFFIX, ".xml") : NULL;
}

const char *claim_text(struct arena *arena, const struct claim *claim)
{
    if (claim->topic == OF_QUEUE)
        return text_format(arena, "the queue is %s", *claim->value ? claim->value : "unnamed");
    const char *owner = claim->topic == OF_LAUNCH_OPTION ? "the launcher's " : "";
    if (claim->value)
        return text_format(arena, "%s%s is %s", owner, claim->name, claim->value);
    return text_format(arena, "%s%s is %s%s", owner, claim->name, claim->absent ? "not " : "",
                       claim->topic == OF_ENVIRONMENT ? "set" : "given");
}

/* ---- Finding the files ---- */

/* Two links to one file are for different machines, so each of them counts. */
static void add_new(const struct storage *storage, struct expectation_file file,
                    expectation_file_list *files)
{
    FOR_EACH (const struct expectation_file, listed, *files)
        if (is_same_entry(storage, listed->path, file.path))
            return;
    LIST_PUSH(storage->arena, *files, file);
}

/* The batch file itself need not exist. */
static void add_beside(const struct storage *storage, const char *batch_path,
                       expectation_file_list *files)
{
    const char *path = with_suffix(storage->arena, batch_path, ".xml", SUFFIX);
    if (storage_has_file(storage, path))
        add_new(storage, (struct expectation_file){path, batch_path}, files);
}

static void add_beside_sources(const struct storage *storage, const struct document *document,
                               expectation_file_list *files)
{
    FOR_EACH (const struct source *, source, document->sources)
        add_beside(storage, (*source)->path, files);
}

/* Those of a top and of its machines' folders, or of `only` one machine's. */
static void add_top(const struct locator *locator, const char *top, const char *only,
                    expectation_file_list *files)
{
    const struct storage *storage = &locator->storage;
    struct arena *arena = storage->arena;
    add_beside(storage, path_join(arena, top, BATCH_FILE), files);
    string_list names = only ? (string_list){&only, 1, 1} : storage_subfolders(storage, top);
    FOR_EACH (const char *, name, names) {
        const char *folder = path_join(arena, top, *name);
        if (folder_has_file(storage, folder, EXPECTATIONS_FILE) &&
            locate_folder(locator, folder).machine)
            add_beside(storage, path_join(arena, folder, BATCH_FILE), files);
    }
}

expectation_file_list expectation_files_of(struct arena *arena, const struct batchcfg_site *site)
{
    struct locator locator = {.storage = site_storage(arena, site),
                              .source = table_get(&site->paths, VAR(MACHDIR)),
                              .home = site->surroundings.home};
    expectation_file_list files = {0};
    FOR_EACH (const struct document *, document, site->batch_files)
        add_beside_sources(&locator.storage, *document, &files);
    FOR_EACH (const char *, name, site->machines.keys) {
        const struct machine *machine = map_get(&site->machines, *name);
        const char *folder = machine->at ? path_folder(arena, machine->at->source->path) : "";
        if (text_equal(path_name(folder), *name))
            add_beside(&locator.storage, path_join(arena, folder, BATCH_FILE), &files);
    }
    if (locator.source)
        add_top(&locator, locator.source, NULL, &files);
    if (site->surroundings.home && !site->options.no_user_config && !site->is_case)
        add_top(&locator, path_join(arena, site->surroundings.home, USER_FOLDER), NULL, &files);
    return files;
}

/* A file at the top can break what any machine expects, and one in a machine's folder only what
 * that machine does. */
static void add_beside_included(struct locator *locator, const struct location *location,
                                expectation_file_list *files)
{
    const struct storage *storage = &locator->storage;
    const inclusion_list *inclusions = inclusions_under(locator, location->top);
    FOR_EACH (const struct included_file, each, *inclusions) {
        if (!text_equal(path_name(each->includer), BATCH_FILE))
            continue;
        struct location other = locate_folder(locator, path_folder(storage->arena, each->includer));
        if (storage_same(storage, other.top, location->top) &&
            (!location->machine || !other.machine || text_equal(location->machine, other.machine)))
            add_beside(storage, each->included, files);
    }
}

void expectation_files_add(struct locator *locator, const struct location *location,
                           const char *named, expectation_file_list *files)
{
    const struct storage *storage = &locator->storage;
    const batchcfg_file *extra = location->extra;
    if (named) {
        const char *batch_path =
            extra ? extra->path : path_join(storage->arena, location->top, BATCH_FILE);
        add_new(storage, (struct expectation_file){named, batch_path}, files);
    } else if (!extra) {
        add_top(locator, location->top, location->machine, files);
        add_beside_included(locator, location, files);
    } else if (extra->path) {
        add_beside(storage, extra->path, files);
        const struct document *document =
            document_if_sound(storage, extra, text_or(locator->source, location->top));
        if (document)
            add_beside_sources(storage, document, files);
    }
}

expectation_list expectation_file_read(struct findings *findings, const struct batchcfg_site *site,
                                       const struct expectation_file *file)
{
    struct storage storage = site_storage(findings->arena, site);
    return expectations_read(
        findings->arena, findings,
        document_read(&storage, findings, &(batchcfg_file){.path = file->path}, NULL));
}

/* ---- The machines that a file is for ---- */

/* The site has no document of its own for an included file. NULL if it cannot be read. */
static const struct document *document_at(const struct storage *storage,
                                          const struct batchcfg_site *site, const char *path)
{
    FOR_EACH (const struct document *, document, site->batch_files)
        if (storage_same(storage, (*document)->at->source->path, path))
            return *document;
    return document_if_sound(storage, &(batchcfg_file){.path = path},
                             table_get(&site->paths, VAR(MACHDIR)));
}

static bool gets_block_from(const struct storage *storage, const struct platform *platform,
                            const char *path)
{
    const struct document *document = document_at(storage, platform->site, path);
    if (document)
        FOR_EACH (const struct block *, block, platform->batch->stack)
            if (document_has_file(storage, document, (*block)->at->source->path))
                return true;
    return false;
}

/* In a folder that goes on top of a source, the usual batch file speaks for those of the machines'
 * folders too. If there is none, the machines that are described there take its place. */
static bool is_served_by_folder(const struct storage *storage, const struct platform *platform,
                                const char *folder)
{
    struct arena *arena = storage->arena;
    const struct machine *machine = platform->machine;
    const char *own_folder = path_join(arena, folder, machine->name);
    if (gets_block_from(storage, platform, path_join(arena, own_folder, BATCH_FILE)))
        return true;
    if (!machine->at || folder_has_file(storage, folder, BATCH_FILE))
        return false;
    const char *described_in = path_folder(arena, machine->at->source->path);
    return storage_same(storage, described_in, folder) ||
           storage_same(storage, described_in, own_folder);
}

bool expectation_file_is_for(struct arena *arena, const struct expectation_file *file,
                             const struct platform *platform)
{
    const struct place *machine = platform->machine->at;
    if (text_starts(file->path, BUILTIN) && !(machine && machine->source->builtin))
        return false;
    if (!file->batch_path)
        return true;
    struct storage storage = site_storage(arena, platform->site);
    const char *folder = storage_absolute(&storage, path_folder(arena, file->batch_path));
    if (text_equal(path_name(folder), platform->machine->name) ||
        gets_block_from(&storage, platform, file->batch_path))
        return true;
    return text_equal(path_name(file->batch_path), BATCH_FILE) &&
           (text_equal(folder, table_get(&platform->site->paths, VAR(MACHDIR))) ||
            is_served_by_folder(&storage, platform, folder));
}
