/* Loading and validating. */
#include "site/site.h"

#include "api/call.h"

static void load(struct call *call)
{
    site_load(call->arena, call->findings, call->arguments, call->result);
}

static bool options_make_sense(const batchcfg_site_options *options)
{
    for (size_t i = 0; i < options->file_count; i++)
        if (!options->files || !file_is_given(&options->files[i]))
            return false;
    return !!options->srcroot + !!options->machines_dir + !!options->caseroot <= 1;
}

batchcfg_status batchcfg_site_load(const batchcfg_site_options *options,
                                   batchcfg_diagnostics *diagnostics, batchcfg_site **site)
{
    struct site_request request = {0};
    batchcfg_status status = BATCHCFG_MISUSE;
    if (!site)
        return status;
    *site = NULL;
    if (options_read(&request.options, sizeof request.options, options) &&
        options_make_sense(&request.options))
        *site = call_run(load, &request, sizeof **site, diagnostics, &status);
    return status;
}

void batchcfg_site_free(batchcfg_site *site)
{
    arena_free_handle(site);
}

static void validate(struct call *call)
{
    site_validate(call->arena, call->findings, call->arguments);
}

batchcfg_status batchcfg_validate(const batchcfg_file *file, batchcfg_diagnostics *diagnostics)
{
    batchcfg_status status = BATCHCFG_MISUSE;
    if (file_is_given(file))
        call_run(validate, file, 0, diagnostics, &status);
    return status;
}
