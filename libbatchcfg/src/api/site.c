/* The calls that load a site, and locate a file. */
#include "api/site.h"

#include "api/call.h"
#include "job/overlay_checks.h"
#include "site/expectation.h"
#include "site/locator.h"
#include "site/markup.h"

static batchcfg_site_options checked_options(struct call *call, const batchcfg_site_options *given)
{
    batchcfg_site_options options;
    require_options(call, &options, sizeof options, given);
    require_files(call, options.files, options.file_count, "files");
    require_files(call, options.overlays, options.overlay_count, "overlays");
    require_one_source(call, options.srcroot, options.machines_dir, options.caseroot);
    if (options.location && options.caseroot)
        refuse_misuse(call->findings, "a case has its own files, and so cannot go with a location");
    return options;
}

static struct site_request request_at_location(struct call *call, batchcfg_site_options options)
{
    const batchcfg_location *given = options.location;
    batchcfg_file extra = {.path = given->extra};
    struct location location = {
        .top = given->folder, .machine = given->machine, .extra = extra.path ? &extra : NULL};
    struct locator locator = locator_from(call->arena, call->findings, &options);
    const char *root =
        locator.source ? NULL : checkout_of_machines(&locator.storage, given->folder);
    if (root) {
        options.srcroot = root;
        locator.source = given->folder;
    }
    return location_request(&locator, &location, options, NULL);
}

static void load(struct call *call)
{
    struct site_request request = {.options = checked_options(call, call->arguments)};
    if (request.options.location)
        request = request_at_location(call, request.options);
    else
        find_source(call->arena, &request.options);
    site_load(call->arena, call->findings, &request, call->result);
    require_overlay_machines(call->findings, call->result);
}

batchcfg_status batchcfg_site_load(const batchcfg_site_options *options,
                                   batchcfg_diagnostics *diagnostics, batchcfg_site **site)
{
    return call_for_result(load, options, sizeof **site, diagnostics, site);
}

static void site_release(void *object)
{
    batchcfg_site *site = object;
    if (atomic_fetch_sub(&site->plan_count, 1) == 0)
        arena_free_handle(site);
}

void site_retain(struct arena *arena, const batchcfg_site *site)
{
    batchcfg_site *shared = (batchcfg_site *)site;
    atomic_fetch_add(&shared->plan_count, 1);
    arena_defer(arena, site_release, shared);
}

void batchcfg_site_free(batchcfg_site *site)
{
    if (site)
        site_release(site);
}

void batchcfg_content_add(batchcfg_content *content, const void *data, size_t size)
{
    content_add(content, data, size);
}

struct locate_call {
    const char *path;
    const batchcfg_site_options *options;
};

#define SITE_ROOTS "config_batch batch_system overlay config_machines machine rules config_workflow"

/* A checkout itself, and the rest of its files, such as its layouts, belong to the site of its
 * machines folder. Returns the file to locate in the place of `path`. */
static const char *stand_in_for(struct locator *locator, const char *path)
{
    const struct storage *storage = &locator->storage;
    const char *root = path;
    if (!storage_has_folder(storage, path)) {
        const struct document *document =
            document_if_sound(storage, &(batchcfg_file){.path = path}, locator->source);
        bool may_be_ours =
            document ? words_hold(SITE_ROOTS, typed_name(document->at)) : text_ends(path, ".xml");
        if (may_be_ours || is_part_of_site(locator, path))
            return path;
        root = checkout_around(storage, path_folder(storage->arena, path));
    }
    const char *machines = root ? checkout_machines(storage, root) : NULL;
    return machines ? path_join(storage->arena, machines, BATCH_FILE) : path;
}

static void locate_path(struct call *call)
{
    const struct locate_call *given = call->arguments;
    struct arena *arena = call->arena;
    require_argument(call, given->path, "path");
    batchcfg_site_options options = checked_options(call, given->options);
    struct locator locator = locator_from(arena, call->findings, &options);
    const char *path =
        text_or(expected_batch_path(arena, given->path), stand_in_for(&locator, given->path));
    location_list found = locate(&locator, &(batchcfg_file){.path = path});
    batchcfg_location *location = call->result;
    location->folder = text_copy(arena, found.items->top);
    location->extra = found.items->extra ? text_copy(arena, path) : NULL;
    location->machine = location->extra ? NULL : found.items->machine;
    FOR_EACH (const struct location, other, found)
        if (!text_equal(other->machine, location->machine))
            location->machine = NULL;
}

batchcfg_status batchcfg_locate(const char *path, const batchcfg_site_options *options,
                                batchcfg_diagnostics *diagnostics, batchcfg_location **location)
{
    return call_for_result(locate_path, &(struct locate_call){path, options}, sizeof **location,
                           diagnostics, location);
}

void batchcfg_location_free(batchcfg_location *location)
{
    arena_free_handle(location);
}
