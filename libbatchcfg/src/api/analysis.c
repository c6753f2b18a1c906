/* The calls that examine a configuration: diff, the survey and lint. */
#include "api/call.h"
#include "lint/lint.h"
#include "model/release.h"
#include "review/cases.h"
#include "review/diff.h"
#include "review/survey.h"

/* ---- Diff and the survey ---- */

struct diff_call {
    const batchcfg_site *before;
    const batchcfg_site *after;
    const char *machine;
};

static void run_diff(struct call *call)
{
    const struct diff_call *diff = call->arguments;
    require_argument(call, diff->before, "before");
    require_argument(call, diff->after, "after");
    diff_sites(call->arena, call->findings, diff->before, diff->after, diff->machine, call->result);
}

batchcfg_status batchcfg_diff_machine(const batchcfg_site *before, const batchcfg_site *after,
                                      const char *machine, batchcfg_diagnostics *diagnostics,
                                      batchcfg_difference **difference)
{
    return call_for_result(run_diff, &(struct diff_call){before, after, machine},
                           sizeof **difference, diagnostics, difference);
}

batchcfg_status batchcfg_diff(const batchcfg_site *before, const batchcfg_site *after,
                              batchcfg_diagnostics *diagnostics, batchcfg_difference **difference)
{
    return batchcfg_diff_machine(before, after, NULL, diagnostics, difference);
}

struct suite_call {
    struct case_call before;
    const batchcfg_site *after;
};

static void run_suite_diff(struct call *call)
{
    const struct suite_call *diff = call->arguments;
    require_argument(call, diff->after, "after");
    diff_suite(call->arena, call->findings,
               (const batchcfg_site *[]){diff->before.site, diff->after},
               request_of_call(call, &diff->before), call->result);
}

batchcfg_status batchcfg_diff_suite(const batchcfg_site *before, const batchcfg_site *after,
                                    const batchcfg_case *values, batchcfg_diagnostics *diagnostics,
                                    batchcfg_difference **difference)
{
    return call_for_result(run_suite_diff, &(struct suite_call){{before, values, NULL}, after},
                           sizeof **difference, diagnostics, difference);
}

void batchcfg_difference_free(batchcfg_difference *difference)
{
    arena_free_handle(difference);
}

struct survey_call {
    const batchcfg_site *site;
    const char *machine;
};

static void run_survey(struct call *call)
{
    const struct survey_call *survey = call->arguments;
    require_argument(call, survey->site, "site");
    require_argument(call, survey->machine, "machine");
    survey_machine(call->arena, survey->site,
                   site_machine(survey->site, survey->machine, call->findings), call->result);
}

batchcfg_status batchcfg_survey_machine(const batchcfg_site *site, const char *machine,
                                        batchcfg_diagnostics *diagnostics, batchcfg_survey **survey)
{
    return call_for_result(run_survey, &(struct survey_call){site, machine}, sizeof **survey,
                           diagnostics, survey);
}

void batchcfg_survey_free(batchcfg_survey *survey)
{
    arena_free_handle(survey);
}

/* ---- Lint ---- */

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
    require_one_source(call, options.srcroot, options.machines_dir, options.caseroot);
    if (options.write_baseline && !options.baseline)
        refuse_misuse(call->findings, "write_baseline needs the path in baseline");
    if (options.write_baseline && (options.machine || options.since))
        refuse_misuse(call->findings,
                      "a baseline holds all of a file's findings, and so cannot be written for one "
                      "machine or since an earlier version");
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
    return call_run(run_on_files, &(struct lint_call){options, files, file_count, NULL},
                    diagnostics);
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
    return call_run(run_on_site, &(struct lint_call){.options = options, .site = site},
                    diagnostics);
}
