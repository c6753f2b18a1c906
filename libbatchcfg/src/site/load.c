/* Reads a site's files in order: the source, the user's, the named ones and the overlays. */
#include "site/load.h"

#include "site/dating.h"
#include "site/locator.h"
#include "site/read_batch.h"
#include "site/read_case.h"
#include "site/read_machines.h"
#include "site/reader.h"
#include "site/site.h"

#include <errno.h>

#define CATALOGUE BUILTIN "machines"

struct loader {
    struct site_reader reader;
    struct storage storage;
    const struct site_request *request;
    const char *model_folder; /* or NULL */
    const char *user_folder;  /* ~/.cime, or NULL */
    enum file_origin origin;  /* of the files being read */
    bool document_used;
    const char *machine_folder; /* the one being read */
    bool skip_batch_file;
};

/* The root element says what kind of file it is. */
static void read_document(struct loader *loader, const struct document *document)
{
    struct site_reader *reader = &loader->reader;
    reader->is_checked = loader->request->document && document == loader->request->document;
    loader->document_used |= reader->is_checked;
    if (!document->at->source->builtin)
        LIST_PUSH(reader->arena, reader->site->files,
                  (struct site_file){document, loader->origin, reader->folder});
    reader->site->has_machines_v3 |= document->kind == MACHINES_DOCUMENT &&
                                     text_equal(xml_attribute(document->root, "version"), "3.0");
    if (document->kind == MACHINES_DOCUMENT)
        read_machines_document(reader, document);
    else if (document->kind == WORKFLOW_DOCUMENT)
        read_workflow_file(reader, document->root);
    else if (document->kind == COMPSETS_DOCUMENT)
        read_compsets_file(reader, document->root);
    else
        read_batch_file(reader, document);
    reader->is_checked = false;
}

static const struct document *open_file(struct loader *loader, const batchcfg_file *file)
{
    const struct document *given = loader->request->document;
    if (given && storage_same(&loader->storage, source_name(file), given->at->source->path))
        return given;
    return document_read(&loader->storage, loader->reader.findings, file, loader->model_folder);
}

/* NULL if the file is not there. */
static const struct document *open_if_present(struct loader *loader, const char *folder,
                                              const char *name)
{
    batchcfg_file file = {.path = path_join(loader->reader.arena, folder, name)};
    return storage_has_file(&loader->storage, file.path) ? open_file(loader, &file) : NULL;
}

/* Says whether the file is there. */
static bool read_if_present(struct loader *loader, const char *folder, const char *name)
{
    const struct document *document = open_if_present(loader, folder, name);
    if (document)
        read_document(loader, document);
    return document;
}

static void read_machine_files(void *context)
{
    struct loader *loader = context;
    struct site_reader *reader = &loader->reader;
    read_if_present(loader, loader->machine_folder, MACHINES_FILE);
    const char *batch_file = path_join(reader->arena, loader->machine_folder, BATCH_FILE);
    if (!storage_has_file(&loader->storage, batch_file))
        return;
    if (loader->skip_batch_file)
        reader_machine(reader, reader->folder)->unread = batch_file;
    else if (text_starts(batch_file, BUILTIN) || !site_has(reader->site, NO_BATCH_FILE_IN_FOLDERS))
        read_if_present(loader, loader->machine_folder, BATCH_FILE);
}

/* A fault in one machine's folder is kept for whoever asks for that machine. */
static void read_machine_folder(struct loader *loader, const char *parent, const char *name)
{
    struct site_reader *reader = &loader->reader;
    struct findings faults = {.arena = reader->arena};
    loader->machine_folder = path_join(reader->arena, parent, name);
    reader->folder = name;
    if (!findings_try(reader->findings, &faults, read_machine_files, loader))
        reader_machine(reader, name)->faults = faults;
    reader->folder = NULL;
}

static void read_machine_folders(struct loader *loader, const char *parent, bool skip_batch_file)
{
    const char *only = loader->request->only_folder;
    if (site_has(loader->reader.site, NO_MACHINE_FOLDERS) && !text_equal(parent, CATALOGUE))
        return;
    string_list names = storage_subfolders(&loader->storage, parent);
    loader->skip_batch_file = skip_batch_file;
    FOR_EACH (const char *, name, names)
        if (!only || text_equal(*name, only))
            read_machine_folder(loader, parent, *name);
}

static void read_catalogue(struct loader *loader)
{
    const struct site_request *request = loader->request;
    read_if_present(loader, CATALOGUE, WORKFLOW_FILE);
    if (!request->no_builtin_blocks)
        read_if_present(loader, CATALOGUE, BATCH_FILE);
    if (!request->options.no_builtin_machines) {
        read_machine_folders(loader, CATALOGUE, false);
        loader->reader.site->default_machine = "pm-gpu";
    }
}

static bool has_batch_file(const struct loader *loader, const char *folder)
{
    return folder && folder_has_file(&loader->storage, folder, BATCH_FILE);
}

static void read_model(struct loader *loader, const char *folder)
{
    struct site_reader *reader = &loader->reader;
    require_machines_folder(&loader->storage, reader->findings, folder);
    loader->model_folder = folder;
    table_set(reader->arena, &reader->site->paths, VAR(MACHDIR),
              storage_absolute(&loader->storage, folder));
    const struct document *machines = open_if_present(loader, folder, MACHINES_FILE);
    const struct document *batch = open_if_present(loader, folder, BATCH_FILE);
    const struct document *workflow = open_if_present(loader, folder, WORKFLOW_FILE);
    if (!loader->request->options.release)
        reader->site->release = date_folder(&loader->storage, folder,
                                            (struct folder_documents){batch, machines, workflow});
    if (workflow)
        read_document(loader, workflow);
    else
        read_if_present(loader, CATALOGUE, WORKFLOW_FILE);
    if (machines)
        read_document(loader, machines);
    if (batch)
        read_document(loader, batch);
    else if (!loader->request->no_builtin_blocks)
        read_if_present(loader, CATALOGUE, BATCH_FILE);
    read_machine_folders(loader, folder,
                         has_batch_file(loader, loader->user_folder) ||
                             has_batch_file(loader, loader->request->options.extra_machines_dir));
}

static void require_model_files(const struct loader *loader)
{
    const struct batchcfg_site *site = loader->reader.site;
    bool found = site->machines.keys.count > 0;
    FOR_EACH (const struct document *, file, site->batch_files)
        found |= !(*file)->at->source->builtin;
    if (!found && !loader->request->document)
        refuse_io(loader->reader.findings, "read",
                  path_join(loader->reader.arena, loader->model_folder, BATCH_FILE), ENOENT);
}

/* E3SM names its driver in a file, which a partial checkout may lack. Only today's is not mct. */
static const char *default_driver(const struct batchcfg_site *site,
                                  const struct checkout_kind *kind)
{
    bool is_mct = text_equal(kind->model, "cesm") ? site_has(site, MCT_IS_THE_DRIVER)
                                                  : site->release.tag < TODAY;
    return is_mct ? "mct" : kind->driver;
}

static void read_checkout(struct loader *loader, const char *srcroot)
{
    struct site_reader *reader = &loader->reader;
    const struct checkout_kind *kind =
        kind_of_checkout(&loader->storage, reader->findings, srcroot);
    read_model(loader, path_join(reader->arena, srcroot, kind->machines));
    reader->site->checkout = checkout_open(&loader->storage, srcroot, kind->model);
    reader->site->default_driver = default_driver(reader->site, kind);
    if (kind->has_one_driver)
        table_set(reader->arena, &reader->site->values, VAR(COMP_INTERFACE),
                  entry_new(reader->arena, reader->site->default_driver, NULL));
    const char *root = checkout_root(reader->site->checkout);
    table_set(reader->arena, &reader->site->paths, VAR(SRCROOT), root);
    table_set(reader->arena, &reader->site->paths, VAR(CIMEROOT),
              path_join(reader->arena, root, "cime"));
}

static void read_user_files(struct loader *loader)
{
    read_if_present(loader, loader->user_folder, MACHINES_FILE);
    read_machine_folders(loader, loader->user_folder, true);
    read_if_present(loader, loader->user_folder, BATCH_FILE);
    if (!site_has(loader->reader.site, JOBS_ARE_IN_BATCH_FILE))
        read_if_present(loader, loader->user_folder, WORKFLOW_FILE);
}

static void read_extra_machines(struct loader *loader, const char *folder)
{
    struct site_reader *reader = &loader->reader;
    if (reader->site->is_case || site_has(reader->site, NO_EXTRA_MACHINES_DIR))
        refuse(reader->findings, NULL, RULE_USAGE, "to add a file all the same, use `files`",
               "%s takes no `extra_machines_dir`",
               reader->site->is_case ? "a case that exists" : reader->site->release.label);
    require_machines_folder(&loader->storage, reader->findings, folder);
    bool has_machines = read_if_present(loader, folder, MACHINES_FILE);
    if (!read_if_present(loader, folder, BATCH_FILE) && !has_machines)
        add_warning(reader->findings, NULL, RULE_HIDDEN_FILE, NULL,
                    "%s has neither " MACHINES_FILE " nor " BATCH_FILE
                    ", so CIME reads nothing there",
                    folder);
}

/* A faulty block stops only its own machine. But if a file that the user named has no sound block,
 * its faults are refused at once. */
static void read_named_file(struct loader *loader, const batchcfg_file *file)
{
    struct batchcfg_site *site = loader->reader.site;
    size_t first_block = site->blocks.count;
    size_t first_fault = site->block_faults.list.count;
    const struct document *document = open_file(loader, file);
    doubt_release(&site->release, document);
    read_document(loader, document);
    if (loader->request->document) /* lint reports the faults of a block, and goes on */
        return;
    for (size_t i = first_block; i < site->blocks.count; i++)
        if (site->blocks.items[i]->faults.list.count == 0)
            return;
    struct findings faults = {0};
    for (size_t i = first_fault; i < site->block_faults.list.count; i++)
        LIST_PUSH(loader->reader.arena, faults.list, site->block_faults.list.items[i]);
    findings_refuse_faults(loader->reader.findings, &faults);
}

static void read_overlays(struct loader *loader)
{
    struct site_reader *reader = &loader->reader;
    const batchcfg_site_options *options = &loader->request->options;
    for (size_t i = 0; i < options->overlay_count; i++)
        read_overlay_file(reader, document_read(&loader->storage, reader->findings,
                                                &options->overlays[i], loader->model_folder));
}

/* If the user's files are about one machine, there is no need to name it. */
static void read_extra_files(struct loader *loader)
{
    const batchcfg_site_options *options = &loader->request->options;
    struct batchcfg_site *site = loader->reader.site;
    size_t first = site->blocks.count;
    for (size_t i = 0; i < options->file_count; i++)
        read_named_file(loader, &options->files[i]);
    site->has_added_blocks = site->is_case && site->blocks.count > first;
    read_overlays(loader);
    struct map named = {0};
    for (size_t i = first; i < site->blocks.count; i++)
        if (site->blocks.items[i]->machine)
            map_add(loader->reader.arena, &named, site->blocks.items[i]->machine);
    FOR_EACH (const struct block *, overlay, site->overlays)
        if ((*overlay)->machine && map_get(&site->machines, (*overlay)->machine))
            map_add(loader->reader.arena, &named, (*overlay)->machine);
    if (named.keys.count == 1 && !site->is_case)
        site->default_machine = named.keys.items[0];
}

/* A machine is stopped by the faults of the blocks that it gets, and by no others. */
static void merge_blocks(struct arena *arena, struct batchcfg_site *site)
{
    FOR_EACH (const char *, name, site->machines.keys) {
        struct machine *machine = map_get(&site->machines, *name);
        const char *type = text_or(machine_batch_type(machine), "none");
        machine->batch = batch_merge(arena, type, stack_of_machine(arena, site, machine, type));
        FOR_EACH (const struct block *, block, machine->batch->stack)
            findings_copy(&machine->faults, &(*block)->faults);
    }
}

/* CIME would not apply one that it finds in a model's files or in ~/.cime. */
static void leave_out_overlays(const struct loader *loader)
{
    struct batchcfg_site *site = loader->reader.site;
    if (!loader->model_folder || loader->request->document)
        return;
    FOR_EACH (const struct block *, overlay, site->overlays)
        add_warning(loader->reader.findings, (*overlay)->at, RULE_UNUSED_OVERLAY,
                    "move it to a file of its own, and give that as `overlays`",
                    "this <overlay> is not applied, because CIME reads this file and has none");
    site->overlays.count = 0;
}

static void read_base(struct loader *loader)
{
    const batchcfg_site_options *options = &loader->request->options;
    if (options->caseroot) {
        read_case_directory(&loader->reader, options->caseroot);
    } else if (options->srcroot) {
        read_checkout(loader, options->srcroot);
    } else if (options->machines_dir) {
        read_model(loader, options->machines_dir);
        require_model_files(loader);
    } else {
        read_catalogue(loader);
    }
}

static const batchcfg_file *copy_paths(struct arena *arena, const batchcfg_file *files,
                                       size_t count)
{
    batchcfg_file *copies = NEW_ARRAY(arena, batchcfg_file, count + 1);
    for (size_t i = 0; i < count; i++)
        copies[i].path = text_copy(arena, files[i].path);
    return copies;
}

static batchcfg_site_options copy_options(struct arena *arena, const batchcfg_site_options *given)
{
    return (batchcfg_site_options){
        .srcroot = text_copy(arena, given->srcroot),
        .machines_dir = text_copy(arena, given->machines_dir),
        .caseroot = text_copy(arena, given->caseroot),
        .files = copy_paths(arena, given->files, given->file_count),
        .file_count = given->file_count,
        .no_user_config = given->no_user_config,
        .no_builtin_machines = given->no_builtin_machines,
        .note_catalogue = given->note_catalogue,
        .overlays = copy_paths(arena, given->overlays, given->overlay_count),
        .overlay_count = given->overlay_count,
        .release = text_copy(arena, given->release),
        .extra_machines_dir = text_copy(arena, given->extra_machines_dir),
        .reader = given->reader,
        .context = given->context,
    };
}

void site_load(struct arena *arena, struct findings *findings, const struct site_request *request,
               struct batchcfg_site *site)
{
    struct loader loader = {.reader = {.arena = arena, .findings = findings, .site = site},
                            .storage = {arena, request->options.reader, request->options.context},
                            .request = request};
    site->block_faults.arena = arena;
    site->options = copy_options(arena, &request->options);
    site->release = request->options.release ? release_named(findings, request->options.release)
                                             : release_at(TODAY, NULL);
    site->surroundings = surroundings_from(arena, &request->options);
    const char *home = request->options.no_user_config ? NULL : site->surroundings.home;
    if (home) {
        loader.user_folder = path_join(arena, home, USER_FOLDER);
        read_user_settings(&loader.reader, home);
    }
    read_base(&loader);
    loader.origin = FROM_USER;
    if (home && !site->is_case) /* a case has its own copies */
        read_user_files(&loader);
    if (request->options.extra_machines_dir)
        read_extra_machines(&loader, request->options.extra_machines_dir);
    leave_out_overlays(&loader);
    loader.reader.takes_batch_jobs = !loader.model_folder;
    loader.origin = FROM_CALLER;
    read_extra_files(&loader);
    loader.reader.folder = text_is_blank(request->only_folder) ? NULL : request->only_folder;
    if (request->document && !loader.document_used)
        read_document(&loader, request->document);
    read_if_present(&loader, CATALOGUE, "config_compsets.xml");
    merge_blocks(arena, site);
}
