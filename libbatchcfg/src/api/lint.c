#include "lint/lint.h"

#include "api/call.h"

struct lint_call {
    batchcfg_lint_options options;
    const batchcfg_file *files;
    size_t file_count;
    const batchcfg_site *site;
};

static void run_lint(struct call *call)
{
    const struct lint_call *lint = call->arguments;
    if (lint->site)
        lint_loaded_site(call->arena, call->findings, lint->site, &lint->options);
    else
        lint_files(call->arena, call->findings, lint->files, lint->file_count, &lint->options);
}

static batchcfg_status call_lint(struct lint_call *lint, const batchcfg_lint_options *options,
                                 batchcfg_diagnostics *diagnostics)
{
    batchcfg_status status = BATCHCFG_MISUSE;
    const batchcfg_lint_options *read = &lint->options;
    if (options_read(&lint->options, sizeof lint->options, options) &&
        !(read->srcroot && read->machines_dir) && (read->baseline || !read->write_baseline))
        call_run(run_lint, lint, 0, diagnostics, &status);
    return status;
}

batchcfg_status batchcfg_lint(const batchcfg_file *files, size_t file_count,
                              const batchcfg_lint_options *options,
                              batchcfg_diagnostics *diagnostics)
{
    for (size_t i = 0; i < file_count; i++)
        if (!files || !file_is_given(&files[i]))
            return BATCHCFG_MISUSE;
    return call_lint(&(struct lint_call){.files = files, .file_count = file_count}, options,
                     diagnostics);
}

batchcfg_status batchcfg_lint_site(const batchcfg_site *site, const batchcfg_lint_options *options,
                                   batchcfg_diagnostics *diagnostics)
{
    return site ? call_lint(&(struct lint_call){.site = site}, options, diagnostics)
                : BATCHCFG_MISUSE;
}
