/* Diff and the survey. */
#include "analysis/diff.h"
#include "analysis/survey.h"
#include "api/call.h"

static void run_diff(struct call *call)
{
    const batchcfg_site *const *sites = call->arguments;
    diff_sites(call->arena, call->findings, sites[0], sites[1], call->result);
}

batchcfg_status batchcfg_diff(const batchcfg_site *before, const batchcfg_site *after,
                              batchcfg_diagnostics *diagnostics, batchcfg_difference **difference)
{
    batchcfg_status status = BATCHCFG_MISUSE;
    const batchcfg_site *sites[] = {before, after};
    if (difference)
        *difference = before && after
                          ? call_run(run_diff, sites, sizeof **difference, diagnostics, &status)
                          : NULL;
    return status;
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
    survey_machine(call->arena, survey->site,
                   site_machine(survey->site, survey->machine, call->findings), call->result);
}

batchcfg_status batchcfg_survey_machine(const batchcfg_site *site, const char *machine,
                                        batchcfg_diagnostics *diagnostics, batchcfg_survey **survey)
{
    batchcfg_status status = BATCHCFG_MISUSE;
    if (survey)
        *survey = site && machine ? call_run(run_survey, &(struct survey_call){site, machine},
                                             sizeof **survey, diagnostics, &status)
                                  : NULL;
    return status;
}

void batchcfg_survey_free(batchcfg_survey *survey)
{
    arena_free_handle(survey);
}
