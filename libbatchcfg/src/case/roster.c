#include "case/roster.h"

#include "base/suggest.h"
#include "case/expand.h"

/* ---- Roster ---- */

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

/* ---- Job size ---- */

/* A number among the job's runtime parameters, or 0 if it has none. `*unset` says that the case
 * lacks a variable in it, and the number is then `if_unset`, as in CIME. */
static long size_field(struct variables *variables, const char *name, long if_unset, bool *unset)
{
    const struct entry *entry = job_field(variables->spec, variables->machine->name, name);
    if (!entry || !*entry->text)
        return 0;
    struct expansion expansion = {.variables = variables, .context = IN_VALUE, .at = entry->at};
    expand_formula(&expansion, entry->text);
    if (!expansion.unset)
        return value_as_integer(variables->findings, name,
                                pieces_as_text(variables->arena, &expansion.pieces), TYPE_COUNT,
                                entry->at);
    add_warning(variables->findings, entry->at, RULE_MISSING_VARIABLE,
                how_to_set(variables->arena, expansion.unset),
                "the %s of %s needs %s, which is not set, so %ld is assumed", name,
                variables->spec->name, expansion.unset->name, if_unset);
    if (unset)
        *unset = true;
    return if_unset;
}

static void pack_job(struct variables *variables, struct layout *layout, bool size_is_unset)
{
    long per_node = size_is_unset ? 1 : size_field(variables, "tasks_per_node", 1, NULL);
    layout->threads = greatest(1, size_field(variables, "thread_count", 1, NULL));
    if (per_node) {
        layout->nodes = divide_up(layout->tasks, per_node);
        layout->per_node = layout->tasks / layout->nodes;
    } else if (layout->nodes > divide_up(layout->tasks, layout->per_node)) {
        add_warning(variables->findings, variables->spec->at, RULE_RELEASE_TRAP,
                    "give the job a <tasks_per_node> in the workflow",
                    "%s has %s, but CIME gives it all %ld nodes of the case, because it "
                    "has a task_count and no tasks_per_node",
                    variables->spec->name, text_count(variables->arena, layout->tasks, "task"),
                    layout->nodes);
    }
}

const struct layout *lay_out_job(struct variables *variables, const struct layout *whole)
{
    enum { MEM_IF_UNSET = 10 };
    struct layout *layout = arena_copy(variables->arena, whole, sizeof *whole);
    bool unset = false;
    long tasks = size_field(variables, "task_count", 1, &unset);
    layout->mem_per_task = size_field(variables, "mem_per_task", MEM_IF_UNSET, NULL);
    layout->is_sized = tasks > 0;
    if (!layout->is_sized)
        return layout;
    layout->tasks = tasks;
    if (site_has(variables->site, SIZED_JOB_PACKS_AS_THE_CASE))
        layout->nodes = divide_up(tasks, whole->per_node);
    else
        pack_job(variables, layout, unset);
    explain(variables->findings, "layout", FACT, variables->spec->at,
            "the workflow sizes this job: %s on %s", text_count(variables->arena, tasks, "task"),
            text_count(variables->arena, layout->nodes, "node"));
    return layout;
}
