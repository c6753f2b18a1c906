/* Chooses the jobs of a case from its workflow, and the primary one among them. */
#include "case/roster.h"

#include "base/suggest.h"

string_list roster_names(struct arena *arena, const struct roster *roster)
{
    string_list names = {0};
    FOR_EACH (const struct job_spec *, spec, roster->jobs)
        LIST_PUSH(arena, names, (*spec)->name);
    return names;
}

void refuse_unknown_job(struct findings *findings, const struct roster *roster, const char *name)
{
    string_list names = roster_names(findings->arena, roster);
    refuse(findings, NULL, RULE_UNKNOWN_JOB, suggestion(findings->arena, name, &names),
           "the workflow has no job '%s'", name);
}

const struct roster *choose_roster(struct variables *variables)
{
    struct arena *arena = variables->arena;
    const batchcfg_job_options *options = variables->options;
    if (text_equal(options->job, "case.test") && !variable_is_set_by_case(variables, VAR(TEST)))
        variable_settle(variables, VAR(TEST), "TRUE");
    job_list all = workflow_jobs(arena, variables->findings, &variables->site->workflows,
                                 text_or(options->workflow, "default"));
    bool test = variable_logical(variables, VAR(TEST)) && job_named(&all, "case.test");
    struct roster *roster = NEW(arena, struct roster);
    FOR_EACH (const struct job_spec *, spec, all)
        if (!text_equal((*spec)->name, test ? "case.run" : "case.test"))
            LIST_PUSH(arena, roster->jobs, *spec);
    const char *primary = test ? "case.test" : "case.run";
    if (roster->jobs.count > 0 && !job_named(&roster->jobs, primary))
        primary = roster->jobs.items[0]->name;
    const char *name = text_or(options->job, primary);
    roster->primary = job_named(&roster->jobs, primary);
    roster->asked = job_named(&roster->jobs, name);
    if (!roster->asked)
        refuse_unknown_job(variables->findings, roster, name);
    explain(variables->findings, "case", FACT, roster->asked->at, "job %s%s", name,
            roster->asked == roster->primary ? ", the primary job" : "");
    return roster;
}
