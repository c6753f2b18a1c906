/* One file of a case directory, under any release's rules, with a directive laid over it. */
#include "model/release.h"
#include "tree.h"

static const char *const files[] = {"env_batch.xml", "env_workflow.xml", "env_mach_pes.xml",
                                    "env_mach_specific.xml"};

static bool has_directive(const batchcfg_plan *plan, const char *text)
{
    for (size_t i = 0; i < plan->directive_count; i++)
        if (strstr(plan->directives[i]->text, text))
            return true;
    return false;
}

static void resolve(const batchcfg_site *site, const char *job, const char *directive)
{
    batchcfg_job_options options = BATCHCFG_JOB_OPTIONS_INIT;
    options.job = job;
    options.explain = true;
    options.directives = *directive == '-' ? (const char *const[]){directive, NULL} : NULL;
    batchcfg_plan *plan;
    batchcfg_diagnostics *diagnostics = batchcfg_diagnostics_new();
    check_outcome(batchcfg_resolve(site, NULL, &options, diagnostics, &plan), diagnostics);
    if (plan && options.directives && !text_equal(plan->batch_system, "none"))
        REQUIRE(has_directive(plan, directive) || is_space(directive[strlen(directive) - 1]));
    batchcfg_plan_free(plan);
}

static void ask(const char *copy, const char *line)
{
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.caseroot = copy;
    options.no_user_config = true;
    static const char *const releases[] = {"cesm-2.1.0", "cesm-2.1.3", "cesm-2.1",
                                           "cesm-2.2",   "e3sm-2.0",   "e3sm-2.1",
                                           "e3sm-3.0.0", "e3sm-3.0",   "current"};
    options.release = releases[(unsigned char)*line % COUNT_OF(releases)];
    batchcfg_site *site;
    batchcfg_diagnostics *diagnostics = batchcfg_diagnostics_new();
    check_outcome(batchcfg_site_load(&options, diagnostics, &site), diagnostics);
    if (site) {
        resolve(site, NULL, line + (*line != '\0'));
        resolve(site, "case.st_archive", "");
    }
    batchcfg_site_free(site);
}

/* The first line is a digit for the file, one for the release, and then the directive. */
void fuzz_one(const struct input *input)
{
    with_one_file_replaced(input, FIXTURES "/case", files, COUNT_OF(files), ask);
}
