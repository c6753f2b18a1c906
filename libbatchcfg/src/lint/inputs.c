#include "lint/inputs.h"

#include "site/expectation.h"
#include "site/folders.h"

static void add_new(const struct storage *storage, batchcfg_file file, file_list *files)
{
    FOR_EACH (const batchcfg_file, listed, *files)
        if (!listed->data && !file.data && storage_same(storage, listed->path, file.path))
            return;
    LIST_PUSH(storage->arena, *files, file);
}

/* Says whether there are any. */
static bool add_files_under(const struct storage *storage, const char *folder, file_list *files)
{
    string_list paths = usual_files_under(storage, folder);
    FOR_EACH (const char *, path, paths)
        add_new(storage, (batchcfg_file){.path = *path}, files);
    return paths.count > 0;
}

/* A folder may have expectations, and no batch file of its own. */
static bool add_stand_ins(const struct locator *locator, const char *batch, file_list *files)
{
    const struct storage *storage = &locator->storage;
    const char *folder = path_folder(storage->arena, batch);
    return text_equal(path_name(batch), BATCH_FILE) &&
           (add_files_under(storage, folder, files) ||
            add_files_under(storage, locate_folder(locator, folder).top, files));
}

static void add_file(const struct locator *locator, const batchcfg_file *file, file_list *files)
{
    const struct storage *storage = &locator->storage;
    const char *batch = file->path ? expected_batch_path(storage->arena, file->path) : NULL;
    if (!batch || !storage_has_file(storage, file->path))
        add_new(storage, *file, files);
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

struct inputs find_inputs(const struct locator *locator, struct findings *findings,
                          const batchcfg_file *files, size_t count,
                          const batchcfg_lint_options *options)
{
    const struct storage *storage = &locator->storage;
    struct inputs inputs = {0};
    for (size_t i = 0; i < count; i++) {
        const char *path = files[i].path;
        if (files[i].data || !storage_has_folder(storage, path))
            add_file(locator, &files[i], &inputs.files);
        else if (folder_has_file(storage, path, "env_case.xml"))
            LIST_PUSH(storage->arena, inputs.cases, path);
        else
            add_machines_folder(storage, findings, text_or(checkout_machines(storage, path), path),
                                &inputs.files);
    }
    if (options->caseroot)
        LIST_PUSH(storage->arena, inputs.cases, options->caseroot);
    if (count + options->overlay_count == 0 && locator->source)
        add_machines_folder(storage, findings, locator->source, &inputs.files);
    return inputs;
}
