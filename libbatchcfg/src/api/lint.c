/* Linting files, or a loaded site. */
#include "api/call.h"
#include "lint/files.h"
#include "model/release.h"

struct lint_call {
    const batchcfg_lint_options *options;
    const batchcfg_file *files;
    size_t file_count;
    const batchcfg_site *site;
};

static batchcfg_lint_options checked_options(struct call *call, const batchcfg_lint_options *given)
{
    batchcfg_lint_options options;
    require_options(call, &options, sizeof options, given);
    require_files(call, options.overlays, options.overlay_count, "overlays");
    if (!!options.srcroot + !!options.machines_dir + !!options.caseroot > 1)
        refuse_misuse(call->findings, "give only one of srcroot, machines_dir and caseroot");
    if (options.write_baseline && !options.baseline)
        refuse_misuse(call->findings, "write_baseline needs the path in baseline");
    if (options.fix && options.reader)
        refuse_misuse(call->findings,
                      "fix edits the files on disk, and so cannot go with a reader");
    if (options.release)
        release_named(call->findings, options.release);
    return options;
}

static void run_on_files(struct call *call)
{
    const struct lint_call *lint = call->arguments;
    batchcfg_lint_options options = checked_options(call, lint->options);
    require_files(call, lint->files, lint->file_count, "files");
    lint_files(call->arena, call->findings, lint->files, lint->file_count, &options);
}

batchcfg_status batchcfg_lint(const batchcfg_file *files, size_t file_count,
                              const batchcfg_lint_options *options,
                              batchcfg_diagnostics *diagnostics)
{
    batchcfg_status status;
    call_run(run_on_files, &(struct lint_call){options, files, file_count, NULL}, 0, diagnostics,
             &status);
    return status;
}

static void run_on_site(struct call *call)
{
    const struct lint_call *lint = call->arguments;
    batchcfg_lint_options options = checked_options(call, lint->options);
    require_argument(call, lint->site, "site");
    lint_loaded_site(call->arena, call->findings, lint->site, &options);
}

batchcfg_status batchcfg_lint_site(const batchcfg_site *site, const batchcfg_lint_options *options,
                                   batchcfg_diagnostics *diagnostics)
{
    batchcfg_status status;
    call_run(run_on_site, &(struct lint_call){.options = options, .site = site}, 0, diagnostics,
             &status);
    return status;
}
