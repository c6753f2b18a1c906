/* Loading and validating. */
#include "api/site.h"

#include "api/call.h"
#include "resolve/overlay_checks.h"
#include "site/load.h"
#include "site/validate.h"

static void load(struct call *call)
{
    struct site_request request = {0};
    const batchcfg_site_options *options = &request.options;
    require_options(call, &request.options, sizeof request.options, call->arguments);
    require_files(call, options->files, options->file_count, "files");
    require_files(call, options->overlays, options->overlay_count, "overlays");
    if (!!options->srcroot + !!options->machines_dir + !!options->caseroot > 1)
        refuse_misuse(call->findings, "give only one of srcroot, machines_dir and caseroot");
    site_load(call->arena, call->findings, &request, call->result);
    require_overlay_machines(call->findings, call->result);
}

batchcfg_status batchcfg_site_load(const batchcfg_site_options *options,
                                   batchcfg_diagnostics *diagnostics, batchcfg_site **site)
{
    batchcfg_status status;
    if (!site)
        return call_misuse(diagnostics, NO_RESULT_POINTER);
    *site = call_run(load, options, sizeof **site, diagnostics, &status);
    return status;
}

static void let_go(void *object)
{
    batchcfg_site *site = object;
    if (atomic_fetch_sub(&site->borrowers, 1) == 0)
        arena_free_handle(site);
}

void site_borrow(struct arena *arena, const batchcfg_site *site)
{
    batchcfg_site *shared = (batchcfg_site *)site;
    atomic_fetch_add(&shared->borrowers, 1);
    arena_defer(arena, let_go, shared);
}

void batchcfg_site_free(batchcfg_site *site)
{
    if (site)
        let_go(site);
}

static void validate(struct call *call)
{
    require_files(call, call->arguments, 1, "file");
    site_validate(call->arena, call->findings, call->arguments);
}

batchcfg_status batchcfg_validate(const batchcfg_file *file, batchcfg_diagnostics *diagnostics)
{
    batchcfg_status status;
    call_run(validate, file, 0, diagnostics, &status);
    return status;
}
