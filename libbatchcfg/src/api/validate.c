/* The calls that validate files. */
#include "site/validate.h"
#include "api/call.h"

struct validate_call {
    const batchcfg_file *files;
    size_t file_count;
    const batchcfg_site_options *options;
};

static void validate(struct call *call)
{
    const struct validate_call *given = call->arguments;
    batchcfg_site_options options;
    require_options(call, &options, sizeof options, given->options);
    require_files(call, given->files, given->file_count, "files");
    require_one_source(call, options.srcroot, options.machines_dir, NULL);
    validate_files(call->arena, call->findings, given->files, given->file_count, &options);
}

batchcfg_status batchcfg_validate_files(const batchcfg_file *files, size_t file_count,
                                        const batchcfg_site_options *options,
                                        batchcfg_diagnostics *diagnostics)
{
    return call_run(validate, &(struct validate_call){files, file_count, options}, diagnostics);
}

batchcfg_status batchcfg_validate(const batchcfg_file *file, batchcfg_diagnostics *diagnostics)
{
    return batchcfg_validate_files(file, 1, NULL, diagnostics);
}
