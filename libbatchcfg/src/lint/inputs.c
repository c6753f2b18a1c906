#include "lint/inputs.h"

#include "base/guard.h"
#include "base/xml_text.h"
#include "site/expectation.h"

static void add_new(const struct storage *storage, batchcfg_file file, file_list *files)
{
    FOR_EACH (const batchcfg_file, listed, *files)
        if (listed->path && !file.data && storage_same(storage, listed->path, file.path))
            return;
    LIST_PUSH(storage->arena, *files, file);
}

static void add_if_present(const struct storage *storage, const char *folder, const char *name,
                           file_list *files)
{
    if (folder_has_file(storage, folder, name))
        add_new(storage, (batchcfg_file){.path = path_join(storage->arena, folder, name)}, files);
}

/* Says whether there are any. */
static bool add_files_under(const struct storage *storage, const char *folder, file_list *files)
{
    string_list paths = usual_files_under(storage, folder);
    FOR_EACH (const char *, path, paths)
        add_new(storage, (batchcfg_file){.path = *path}, files);
    add_if_present(storage, folder, WORKFLOW_FILE, files);
    return paths.count > 0;
}

/* ---- What is named ---- */

/* A folder may have expectations, and no batch file of its own. */
static bool add_stand_ins(const struct locator *locator, const char *batch, file_list *files)
{
    const struct storage *storage = &locator->storage;
    const char *folder = path_folder(storage->arena, batch);
    return text_equal(path_name(batch), BATCH_FILE) &&
           (add_files_under(storage, folder, files) ||
            add_files_under(storage, locate_folder(locator, folder).top, files));
}

static batchcfg_file file_or_its_workflow(struct locator *locator, const batchcfg_file *file)
{
    if (!file->path || text_ends(file->path, ".xml") || !is_part_of_site(locator, file->path))
        return *file;
    const struct location *location = locate(locator, file).items;
    return location->is_template ? (batchcfg_file){.path = location->includer} : *file;
}

static void add_file(struct locator *locator, const batchcfg_file *file, file_list *files)
{
    const struct storage *storage = &locator->storage;
    const char *batch = file->path ? expected_batch_path(storage->arena, file->path) : NULL;
    if (!batch || !storage_has_file(storage, file->path))
        add_new(storage, file_or_its_workflow(locator, file), files);
    else if (storage_has_file(storage, batch) || !add_stand_ins(locator, batch, files))
        add_new(storage, (batchcfg_file){.path = batch}, files);
}

static void add_machines_folder(const struct storage *storage, struct findings *findings,
                                const char *folder, file_list *files)
{
    require_machines_folder(storage, findings, folder);
    if (add_files_under(storage, folder, files))
        return;
    add_error(findings, NULL, RULE_IO,
              "name a checkout, a machines folder, a case directory or files",
              "%s holds no config_batch.xml and no config_machines.xml", folder);
    guard_raise(BATCHCFG_IO);
}

struct relation {
    struct locator locator;
    const char *path;
    bool is_related;
};

/* A file that stands alone is told by its first tag, since a slip may have left it malformed. */
static void find_relation(void *context)
{
    struct relation *relation = context;
    const struct storage *storage = &relation->locator.storage;
    const char *name = path_name(relation->path);
    relation->is_related = is_part_of_site(&relation->locator, relation->path);
    if (relation->is_related || !text_ends(name, ".xml"))
        return;
    relation->is_related =
        text_starts(name, "config_batch") || expected_batch_path(storage->arena, relation->path);
    if (relation->is_related)
        return;
    const struct source *file = storage_read(storage, &(struct findings){.arena = storage->arena},
                                             &(batchcfg_file){.path = relation->path});
    relation->is_related = words_hold("overlay config_batch batch_system config_machines",
                                      root_name(storage->arena, file->text, file->size));
}

/* A hook may name every file of a model, so nothing is kept of each but what the locator learns. */
static bool is_related(struct locator *locator, struct arena *scratch, const char *path)
{
    struct relation relation = {*locator, path, false};
    relation.locator.storage.arena = scratch;
    guard_try(find_relation, &relation);
    locator->inclusions = relation.locator.inclusions;
    arena_reset(scratch);
    return relation.is_related;
}

static bool was_deleted(const struct locator *locator, const struct locator *earlier,
                        const batchcfg_file *file)
{
    return earlier && !file->data && !storage_has_file(&locator->storage, file->path) &&
           storage_has_file(&earlier->storage, file->path);
}

static void add_folder(const struct storage *storage, struct findings *findings, const char *path,
                       bool may_be_unrelated, struct lint_inputs *inputs)
{
    const char *machines = text_or(checkout_machines(storage, path), path);
    if (folder_has_file(storage, path, "env_case.xml"))
        LIST_PUSH(storage->arena, inputs->cases, path);
    else if (!may_be_unrelated || usual_files_under(storage, machines).count > 0)
        add_machines_folder(storage, findings, machines, &inputs->files);
}

struct lint_inputs find_inputs(struct locator *locator, struct locator *earlier,
                               struct findings *findings, const file_list *named,
                               const batchcfg_lint_options *options)
{
    const struct storage *storage = &locator->storage;
    struct arena *scratch = arena_child(storage->arena);
    bool takes_all = !options->skip_unrelated;
    struct lint_inputs inputs = {0};
    FOR_EACH (const batchcfg_file, file, *named) {
        if (was_deleted(locator, earlier, file)) {
            if (takes_all || is_related(earlier, scratch, file->path))
                add_file(earlier, file, &inputs.deleted);
        } else if (!file->data && storage_has_folder(storage, file->path)) {
            add_folder(storage, findings, file->path, !takes_all, &inputs);
        } else if (takes_all || file->data ||
                   (storage_has_file(storage, file->path) &&
                    is_related(locator, scratch, file->path))) {
            add_file(locator, file, &inputs.files);
        }
    }
    if (options->caseroot)
        LIST_PUSH(storage->arena, inputs.cases, options->caseroot);
    if (named->count + options->overlay_count == 0 && locator->source && takes_all)
        add_machines_folder(storage, findings, locator->source, &inputs.files);
    return inputs;
}

/* ---- What a change to those files can reach ---- */

void add_locations(struct locator *locator, const file_list *files, location_list *locations)
{
    FOR_EACH (const batchcfg_file, file, *files) {
        location_list found = locate(locator, file);
        FOR_EACH (const struct location, location, found)
            LIST_PUSH(locator->storage.arena, *locations, *location);
    }
}

/* A file in one machine's folder cannot bear on the other machines' folders. */
static void add_site(const struct storage *storage, const struct location *location,
                     file_list *files)
{
    if (!location->machine) {
        add_files_under(storage, location->top, files);
        return;
    }
    add_if_present(storage, location->top, BATCH_FILE, files);
    add_if_present(storage, location->top, MACHINES_FILE, files);
    add_if_present(storage, location->top, WORKFLOW_FILE, files);
    add_files_under(storage, path_join(storage->arena, location->top, location->machine), files);
}

void add_files_around(const struct locator *locator, const location_list *locations,
                      file_list *files)
{
    const struct storage *storage = &locator->storage;
    struct map done = {0};
    FOR_EACH (const struct location, location, *locations) {
        const batchcfg_file *extra = location->extra;
        if (extra && extra->path && storage_has_file(storage, extra->path))
            add_new(storage, (batchcfg_file){.path = extra->path}, files);
        else if (!extra && !map_get(&done, path_join(storage->arena, location->top, "")) &&
                 map_add(storage->arena, &done,
                         path_join(storage->arena, location->top, text_or(location->machine, ""))))
            add_site(storage, location, files);
    }
}
