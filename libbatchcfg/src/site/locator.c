/* Recognises checkouts and folders of machine files, and chooses the site to load for a file. */
#include "site/locator.h"

#include "site/markup.h"

#include <errno.h>

/* ---- Recognising a checkout ---- */

static const struct checkout_kind kinds[] = {
    {"cime_config/machines", "e3sm", "moab", false},
    {"ccs_config/machines", "cesm", "nuopc", true},
    {"cime/config/cesm/machines", "cesm", "nuopc", false},
    {"cime/config/e3sm/machines", "e3sm", "mct", true},
    {"cime/config/acme/machines", "acme", "mct", true},
};

/* Before version 2, E3SM's copy of CIME held CESM's machines beside its own. */
static bool is_ruled_out(const struct storage *storage, const char *folder,
                         const struct checkout_kind *kind)
{
    return text_starts(kind->machines, "cime/config/cesm") &&
           storage_has_folder(storage, path_join(storage->arena, folder, "components/mpas-ocean"));
}

static const struct checkout_kind *find_kind(const struct storage *storage, const char *folder)
{
    for (const struct checkout_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (folder_has_file(storage, path_join(storage->arena, folder, kind->machines),
                            BATCH_FILE) &&
            !is_ruled_out(storage, folder, kind))
            return kind;
    return NULL;
}

const struct checkout_kind *kind_of_checkout(const struct storage *storage,
                                             struct findings *findings, const char *srcroot)
{
    const struct checkout_kind *kind = find_kind(storage, srcroot);
    if (kind)
        return kind;
    add_error(findings, NULL, RULE_IO, "for a folder of machine files, use `machines_dir`",
              "%s is not an E3SM or CESM checkout: there is no " BATCH_FILE " in %s, %s or %s",
              srcroot, kinds[0].machines, kinds[1].machines, kinds[2].machines);
    guard_raise(BATCHCFG_IO);
}

const char *checkout_machines(const struct storage *storage, const char *folder)
{
    const struct checkout_kind *kind = find_kind(storage, folder);
    return kind ? path_join(storage->arena, folder, kind->machines) : NULL;
}

/* The nearest folder, from this one up, for which `find` gives something; or NULL. */
static const char *nearest_with(const struct storage *storage, const char *folder,
                                const char *find(const struct storage *, const char *))
{
    while (!find(storage, folder)) {
        const char *above = folder_above(storage, folder);
        if (storage_same(storage, above, folder))
            return NULL;
        folder = above;
    }
    return folder;
}

const char *checkout_around(const struct storage *storage, const char *folder)
{
    return nearest_with(storage, folder, checkout_machines);
}

const char *checkout_of_machines(const struct storage *storage, const char *folder)
{
    const char *root = folder ? checkout_around(storage, folder) : NULL;
    return root && storage_same(storage, checkout_machines(storage, root), folder) ? root : NULL;
}

void require_machines_folder(const struct storage *storage, struct findings *findings,
                             const char *folder)
{
    if (!storage_has_folder(storage, folder))
        refuse_io(findings, "read the machines folder", folder,
                  storage_has_file(storage, folder) ? ENOTDIR : ENOENT);
}

/* LockedFiles has an env_case.xml too. */
static const char *case_in(const struct storage *storage, const char *folder)
{
    bool is_case = folder_has_file(storage, folder, "env_case.xml") &&
                   !text_equal(path_name(storage_absolute(storage, folder)), LOCKED_FOLDER);
    return is_case ? folder : NULL;
}

void find_source(struct arena *arena, batchcfg_site_options *options)
{
    struct storage storage = {arena, options->reader, options->context};
    if (options->srcroot || options->machines_dir || options->caseroot)
        return;
    if (options->find_case)
        options->caseroot = nearest_with(&storage, ".", case_in);
    if (options->find_checkout && !options->caseroot)
        options->srcroot = checkout_around(&storage, ".");
}

/* ---- Locating a folder ---- */

struct locator locator_from(struct arena *arena, struct findings *findings,
                            const batchcfg_site_options *options)
{
    struct locator locator = {.storage = {arena, options->reader, options->context},
                              .source = options->machines_dir,
                              .home = surroundings_from(arena, options).home,
                              .kept = arena};
    if (options->srcroot)
        locator.source =
            path_join(arena, options->srcroot,
                      kind_of_checkout(&locator.storage, findings, options->srcroot)->machines);
    return locator;
}

/* Whether a file of this name is read along with its folder. */
static bool has_usual_name(const char *path)
{
    return words_hold(BATCH_FILE " " MACHINES_FILE " " WORKFLOW_FILE, path_name(path));
}

static bool has_usual_files(const struct storage *storage, const char *folder)
{
    return folder_has_file(storage, folder, BATCH_FILE) ||
           folder_has_file(storage, folder, MACHINES_FILE) ||
           folder_has_file(storage, folder, EXPECTATIONS_FILE);
}

static void add_if_present(const struct storage *storage, const char *folder, const char *name,
                           string_list *paths)
{
    if (folder_has_file(storage, folder, name))
        LIST_PUSH(storage->arena, *paths, path_join(storage->arena, folder, name));
}

string_list usual_files_under(const struct storage *storage, const char *folder)
{
    string_list paths = {0};
    string_list names = storage_subfolders(storage, folder);
    for (size_t i = 0; i <= names.count; i++) {
        const char *each = i ? path_join(storage->arena, folder, names.items[i - 1]) : folder;
        add_if_present(storage, each, BATCH_FILE, &paths);
        add_if_present(storage, each, MACHINES_FILE, &paths);
    }
    return paths;
}

/* The home folder whose .cime this is, or NULL. */
static const char *home_of(const struct locator *locator, const char *folder)
{
    const struct storage *storage = &locator->storage;
    struct arena *arena = storage->arena;
    const char *absolute = storage_absolute(storage, folder);
    if (text_equal(path_name(absolute), USER_FOLDER))
        return path_folder(arena, text_equal(path_name(folder), USER_FOLDER) ? folder : absolute);
    const char *home = locator->home;
    return home && storage_same(storage, folder, path_join(arena, home, USER_FOLDER)) ? home : NULL;
}

static bool is_source(const struct locator *locator, const char *folder)
{
    return locator->source && storage_same(&locator->storage, locator->source, folder);
}

/* Whether the files of a folder inside a top are one machine's, and not a top of their own. */
static bool holds_one_machine(const struct storage *storage, const char *folder, const char *name,
                              const char *top)
{
    const struct document *batch = document_in_folder(storage, folder, BATCH_FILE, top);
    if (batch && text_equal(batch->first_machine, name))
        return true;
    const struct document *machines = document_in_folder(storage, folder, MACHINES_FILE, top);
    const char *described = machines ? typed_attribute(machines->at, "MACH") : NULL;
    if (!has_usual_files(storage, folder))
        return usual_files_under(storage, folder).count == 0;
    if (!batch)
        return !machines || described || document_is_about(machines, name) ||
               folder_has_file(storage, folder, BATCH_FILE);
    /* Blocks that cannot stand alone belong to the batch file above, even if a name is misspelt. */
    return text_equal(described, name) || (batch->first_machine && !batch->has_generic_block &&
                                           folder_has_file(storage, folder, MACHINES_FILE) &&
                                           folder_has_file(storage, top, BATCH_FILE));
}

struct location locate_folder(const struct locator *locator, const char *folder)
{
    const struct storage *storage = &locator->storage;
    const char *name = path_name(storage_absolute(storage, folder));
    const char *above = folder_above(storage, folder);
    if (*name && *name != '.' && !is_source(locator, folder) &&
        (has_usual_files(storage, above) || home_of(locator, above) || is_source(locator, above)) &&
        holds_one_machine(storage, folder, name, above))
        return (struct location){.top = above, .machine = name};
    return (struct location){.top = folder};
}

/* ---- Finding the files that include a file ---- */

struct include_search {
    const struct storage *storage;
    const char *path;
    bool found;
};

/* Most files include nothing, and a search of the text is far quicker than a parse. */
static void look_for_includes(void *context)
{
    struct include_search *search = context;
    const struct source *file =
        storage_read(search->storage, &(struct findings){.arena = search->storage->arena},
                     &(batchcfg_file){.path = search->path});
    bool is_utf16 = strlen(file->text) != file->size;
    search->found = is_utf16 || strstr(file->text, "XInclude") || strstr(file->text, "<template");
}

static void add_templates(const struct locator *locator, const char *top, const char *path,
                          const struct document *document, inclusion_list *list)
{
    struct arena *kept = locator->kept;
    place_list names = places_named(locator->storage.arena, document->at, "template");
    FOR_EACH (const struct place *, at, names) {
        const char *name = text_replace(kept, text_trim(kept, typed_text(*at)), "$MACHDIR/", "");
        LIST_PUSH(kept, *list, (struct included_file){path, path_join(kept, top, name), true});
    }
}

static void add_inclusions(const struct locator *locator, const char *top, const char *path,
                           inclusion_list *list)
{
    const struct storage *storage = &locator->storage;
    struct arena *kept = locator->kept;
    struct include_search search = {storage, path, false};
    guard_try(look_for_includes, &search);
    const struct document *document =
        search.found ? document_if_sound(storage, &(batchcfg_file){.path = path},
                                         text_or(locator->source, top))
                     : NULL;
    path = text_copy(kept, path);
    if (storage_is_link(storage, path))
        LIST_PUSH(kept, *list, (struct included_file){path, path, false});
    for (size_t i = 1; document && i < document->sources.count; i++)
        LIST_PUSH(
            kept, *list,
            (struct included_file){path, text_copy(kept, document->sources.items[i]->path), false});
    if (document)
        add_templates(locator, top, path, document, list);
}

const inclusion_list *inclusions_under(struct locator *locator, const char *top)
{
    inclusion_list *list = map_get(&locator->inclusions, top);
    if (list)
        return list;
    list = NEW(locator->kept, inclusion_list);
    string_list paths = usual_files_under(&locator->storage, top);
    add_if_present(&locator->storage, top, WORKFLOW_FILE, &paths);
    FOR_EACH (const char *, path, paths)
        add_inclusions(locator, top, *path, list);
    map_put(locator->kept, &locator->inclusions, text_copy(locator->kept, top), list);
    return list;
}

static void add_includers(struct locator *locator, const char *top, const char *path,
                          location_list *found)
{
    const struct storage *storage = &locator->storage;
    const inclusion_list *inclusions = inclusions_under(locator, top);
    FOR_EACH (const struct included_file, each, *inclusions) {
        if (!storage_same(storage, each->included, path) ||
            is_same_entry(storage, each->includer, path))
            continue;
        struct location location =
            locate_folder(locator, path_folder(storage->arena, each->includer));
        location.includer = each->includer;
        location.is_template = each->is_template;
        LIST_PUSH(storage->arena, *found, location);
    }
}

/* The top that a folder is, or else the one that it holds as a checkout or as ccs_config does. NULL
 * if there is none. */
static const char *top_at(const struct storage *storage, const char *folder)
{
    if (has_usual_files(storage, folder))
        return folder;
    const char *inside = path_join(storage->arena, folder, "machines");
    return has_usual_files(storage, inside) ? inside : checkout_machines(storage, folder);
}

const char *top_around(const struct storage *storage, const char *folder)
{
    folder = nearest_with(storage, folder, top_at);
    return folder ? top_at(storage, folder) : NULL;
}

/* They are looked for in the folders around the file, the nearest first, and in the source. */
static location_list locate_includers(struct locator *locator, const char *path)
{
    const struct storage *storage = &locator->storage;
    location_list found = {0};
    const char *folder = path_folder(storage->arena, path);
    struct map searched = {0};
    for (const char *last = NULL;
         storage_has_folder(storage, folder) && !(last && storage_same(storage, folder, last));
         last = folder, folder = folder_above(storage, folder)) {
        const char *top = top_at(storage, folder);
        if (top && !is_source(locator, top) &&
            map_add(storage->arena, &searched, storage_absolute(storage, top)))
            add_includers(locator, top, path, &found);
    }
    if (locator->source)
        add_includers(locator, locator->source, path, &found);
    return found;
}

/* ---- Locating a file ---- */

static struct location locate_extra(const struct locator *locator, const batchcfg_file *file,
                                    const char *folder)
{
    const struct storage *storage = &locator->storage;
    struct location location = locate_folder(locator, folder);
    const struct document *document =
        document_if_sound(storage, file, text_or(locator->source, location.top));
    if (document_is_overlay(document)) /* it is for the source, as it would be in any other call */
        location = (struct location){0};
    else if (location.machine && !has_usual_files(storage, folder) &&
             !document_is_about(document, location.machine))
        location = (struct location){.top = folder};
    location.extra = file;
    return location;
}

/* A folder of included files looks like a top, but is a part of the site that includes them. */
static bool is_only_included(const struct locator *locator, const char *path,
                             const struct location *own, const location_list *includers)
{
    if (own->machine || !text_equal(path_name(path), BATCH_FILE) || is_source(locator, own->top))
        return false;
    FOR_EACH (const struct location, includer, *includers)
        if (!storage_same(&locator->storage, includer->top, own->top) &&
            !storage_same(&locator->storage, includer->includer, path))
            return true;
    return false;
}

bool is_part_of_site(struct locator *locator, const char *path)
{
    return has_usual_name(path) || locate_includers(locator, path).count > 0;
}

location_list locate(struct locator *locator, const batchcfg_file *file)
{
    struct arena *arena = locator->storage.arena;
    location_list found = {0};
    if (!file->path) {
        LIST_PUSH(arena, found, (struct location){.extra = file});
        return found;
    }
    const char *folder = path_folder(arena, file->path);
    location_list includers = locate_includers(locator, file->path);
    if (has_usual_name(file->path)) {
        struct location own = locate_folder(locator, folder);
        if (!is_only_included(locator, file->path, &own, &includers))
            LIST_PUSH(arena, found, own);
    } else if (includers.count == 0) {
        LIST_PUSH(arena, found, locate_extra(locator, file, folder));
    }
    FOR_EACH (const struct location, includer, includers)
        LIST_PUSH(arena, found, *includer);
    return found;
}

const struct document *location_read(const struct locator *locator, struct findings *findings,
                                     const struct location *location, const batchcfg_file *file)
{
    return document_read(&locator->storage, findings, file,
                         text_or(locator->source, location->top));
}

/* ---- The files of a site ---- */

struct contents {
    const struct document *batch; /* at the top; NULL if it is absent or at fault */
    const struct document *extra; /* likewise */
    string_list machines_files;   /* in the machines' own folders */
    string_list batch_files;      /* likewise */
};

static const struct document *peek(const struct locator *locator, const char *top,
                                   const batchcfg_file *file, const struct document *known)
{
    if (known && text_equal(known->at->source->path, file->path))
        return known;
    return document_if_sound(&locator->storage, file, text_or(locator->source, top));
}

/* The files of this name that are about the machine whose folder they are in. A file that cannot be
 * read counts only if its machine is in use: the location is in its folder, or the batch file has a
 * block for it. With an extra file, only the machines in use count at all. */
static string_list machines_own(const struct locator *locator, const struct location *location,
                                const struct contents *contents, const char *name)
{
    struct arena *arena = locator->storage.arena;
    string_list paths = {0};
    string_list machines = storage_subfolders(&locator->storage, location->top);
    FOR_EACH (const char *, machine, machines) {
        batchcfg_file file = {
            .path = path_join(arena, path_join(arena, location->top, *machine), name)};
        bool is_used =
            text_equal(*machine, location->machine) ||
            document_is_about(location->extra ? contents->extra : contents->batch, *machine);
        if ((location->extra && !is_used) || !storage_has_file(&locator->storage, file.path))
            continue;
        const struct document *own = peek(locator, location->top, &file, NULL);
        if (own ? document_is_about(own, *machine) : is_used)
            LIST_PUSH(arena, paths, file.path);
    }
    return paths;
}

static bool has_generic_block(const struct document *document)
{
    return document && document->has_generic_block;
}

/* Whether the top needs no other source. An extra file that has generic blocks needs none either,
 * and so takes the place of the top's batch file. */
static bool is_machines_folder(const struct location *location, const struct contents *contents)
{
    if (location->extra)
        return has_generic_block(contents->batch) && !has_generic_block(contents->extra);
    return !contents->batch || has_generic_block(contents->batch) ||
           contents->batch_files.count > 0;
}

/* A port goes on top of the source: first its machines, and then its blocks. */
static string_list files_of_port(const struct storage *storage, const struct location *location,
                                 const struct contents *contents)
{
    string_list paths = {0};
    add_if_present(storage, location->top, MACHINES_FILE, &paths);
    FOR_EACH (const char *, path, contents->machines_files)
        LIST_PUSH(storage->arena, paths, *path);
    add_if_present(storage, location->top, WORKFLOW_FILE, &paths);
    if (location->extra && (!contents->extra || contents->extra->kind == BATCH_DOCUMENT))
        return paths;
    add_if_present(storage, location->top, BATCH_FILE, &paths);
    FOR_EACH (const char *, path, contents->batch_files)
        LIST_PUSH(storage->arena, paths, *path);
    return paths;
}

/* Says which files go on top of the source, if the top is not read as a folder. */
static string_list choose_source(const struct locator *locator, const struct location *location,
                                 const struct document *known, struct site_request *request)
{
    const struct storage *storage = &locator->storage;
    const char *top = location->top;
    batchcfg_site_options *options = &request->options;
    batchcfg_file batch = {.path = path_join(storage->arena, top, BATCH_FILE)};
    struct contents contents = {.batch = peek(locator, top, &batch, known)};
    bool has_machines = folder_has_file(storage, top, MACHINES_FILE);
    const char *home = home_of(locator, top);
    if (home) {
        options->home = home;
        options->no_user_config = false;
        /* Its generic blocks are not meant for the catalogue's machines. */
        options->no_builtin_machines |= !contents.batch || has_generic_block(contents.batch);
        request->is_partial = !locator->source;
        return (string_list){0};
    }
    contents.extra = location->extra ? peek(locator, top, location->extra, known) : NULL;
    bool is_complete = !locator->source && has_machines && has_generic_block(contents.batch) &&
                       is_machines_folder(location, &contents);
    if (!is_complete) {
        contents.machines_files = machines_own(locator, location, &contents, MACHINES_FILE);
        contents.batch_files = machines_own(locator, location, &contents, BATCH_FILE);
    }
    request->is_partial = !locator->source && !has_machines && contents.machines_files.count > 0;
    if (locator->source || !is_machines_folder(location, &contents) ||
        usual_files_under(storage, top).count == 0)
        return files_of_port(storage, location, &contents);
    options->machines_dir = top;
    if (!is_complete && contents.machines_files.count + contents.batch_files.count == 0)
        request->only_folder = ""; /* the folders near a lone file have nothing to do with it */
    return (string_list){0};
}

struct site_request location_request(const struct locator *locator, const struct location *location,
                                     batchcfg_site_options options, const struct document *known)
{
    const struct storage *storage = &locator->storage;
    struct site_request request = {.options = options};
    request.options.no_user_config = true;
    string_list paths = {0};
    if (location->top && !is_source(locator, location->top))
        paths = choose_source(locator, location, known, &request);
    file_list files = {0};
    FOR_EACH (const char *, path, paths)
        LIST_PUSH(storage->arena, files, (batchcfg_file){.path = *path});
    const batchcfg_file *extra = location->extra;
    if (extra && (extra->data || storage_has_file(storage, extra->path))) /* and is not a pipe */
        LIST_PUSH(storage->arena, files, *extra);
    for (size_t i = 0; i < options.file_count; i++)
        LIST_PUSH(storage->arena, files, options.files[i]);
    request.options.files = files.items;
    request.options.file_count = files.count;
    request.options.reader = storage->reader;
    request.options.context = storage->context;
    return request;
}
