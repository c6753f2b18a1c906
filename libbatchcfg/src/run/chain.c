#include "run/chain.h"

#include "resolve/resolver.h"
#include "resolve/select.h"

static string_list checked_names(struct job *first, const char *const *names)
{
    string_list jobs = roster_names(first->arena, first->roster);
    string_list list = strings_from(first->arena, names);
    FOR_EACH (const char *, name, list)
        if (!strings_contain(&jobs, *name))
            refuse_unknown_job(first->findings, first->roster, *name);
    return list;
}

/* A prerequisite asks about the case, so any of its jobs can answer. */
static bool prereq_holds(struct job *first, const struct job_spec *spec)
{
    const struct entry *prereq = job_field(spec, first->platform.machine->name, "prereq");
    if (!prereq || text_is_blank(prereq->text))
        return true;
    const char *choice =
        text_format(first->arena, "decide it yourself, with `include_jobs=%s` or `skip_jobs=%s`",
                    spec->name, spec->name);
    bool foreign;
    bool holds = expression_holds(first->variables, prereq->text, prereq->at, &foreign);
    if (foreign)
        refuse(first->findings, prereq->at, RULE_PREREQ, choice,
               "the prerequisite of %s is a Python expression that batchcfg cannot evaluate",
               spec->name);
    if (!holds && spec == first->spec)
        refuse(first->findings, prereq->at, RULE_PREREQ,
               text_format(
                   first->arena,
                   "change the variables that it names, or submit it anyway with `include_jobs=%s`",
                   spec->name),
               "%s is not submitted, because its prerequisite is false: %s", spec->name,
               prereq->text);
    if (!holds)
        add_note(first->findings, NULL, RULE_PREREQ, NULL,
                 "%s is left out of a real submission, because its prerequisite is false: %s",
                 spec->name, prereq->text);
    return holds;
}

struct trial {
    struct job *first;
    const struct job_spec *spec;
    bool holds;
};

static void try_prereq(void *context)
{
    struct trial *trial = context;
    trial->holds = prereq_holds(trial->first, trial->spec);
}

static bool prereq_holds_in_preview(struct job *first, const struct job_spec *spec)
{
    struct trial trial = {first, spec, false};
    struct findings aside = {.arena = first->arena};
    if (variables_try(first->variables, &aside, try_prereq, &trial)) {
        findings_copy(first->findings, &aside);
        return trial.holds;
    }
    const batchcfg_diagnostic *fault = LIST_LAST(aside.list);
    add_warning(first->findings, NULL, RULE_PREREQ, fault->help,
                "a real submission would be refused: %s", fault->message);
    return true;
}

static bool is_driven_from_outside(struct job *first)
{
    return variable_logical(first->variables, VAR(EXTERNAL_WORKFLOW));
}

static bool is_wanted(struct job *first, const struct job_spec *spec,
                      const batchcfg_submit_options *options, const string_list *included)
{
    if (options->only_job || strings_contain(included, spec->name) || is_driven_from_outside(first))
        return true;
    return options->dry_run && first->platform.site->is_case ? prereq_holds_in_preview(first, spec)
                                                             : prereq_holds(first, spec);
}

/* In a dry run, of a job whose prerequisite is false. */
static bool is_listed_anyway(const struct job *first, const struct job_spec *spec)
{
    if (!site_has(first->platform.site, DRY_RUN_ASKS_PREREQS))
        return true;
    const struct entry *prereq = job_field(spec, first->platform.machine->name, "prereq");
    return text_equal(prereq->text, "$BUILD_COMPLETE");
}

static void index_links(struct job *first, chain *links)
{
    bool any = false;
    FOR_EACH (struct link, link, *links) {
        link->namesake = map_get(&links->by_name, link->job->spec->name);
        map_put(first->arena, &links->by_name, link->job->spec->name, link);
        any |= !link->only_shown;
    }
    if (!any)
        refuse(first->findings, NULL, RULE_PREREQ, NULL, "no job is left to submit");
}

chain chain_select(struct job *first, const batchcfg_submit_options *options)
{
    string_list included = checked_names(first, options->include_jobs);
    string_list skipped = checked_names(first, options->skip_jobs);
    size_t start = 0;
    while (first->roster->jobs.items[start] != first->spec)
        start++;
    bool alone = options->only_job || is_driven_from_outside(first) ||
                 quirks_of_type(first->platform.batch->type)->submits_first_job_only;
    chain links = {0};
    for (size_t i = start; i < (alone ? start + 1 : first->roster->jobs.count); i++) {
        const struct job_spec *spec = first->roster->jobs.items[i];
        if (strings_contain(&skipped, spec->name))
            continue;
        bool wanted = is_wanted(first, spec, options, &included);
        if (wanted || (options->dry_run && is_listed_anyway(first, spec)))
            LIST_PUSH(first->arena, links,
                      (struct link){.job = i == start ? first
                                           : wanted   ? job_sibling(first, spec)
                                                      : job_for_show(first, spec),
                                    .position = i,
                                    .only_shown = !wanted});
    }
    index_links(first, &links);
    return links;
}

/* As in CIME, "and" and "or" are alike: a job waits for each named one that was submitted. */
string_list chain_dependencies(const chain *links, const struct link *link, const char *prereq)
{
    struct job *job = link->job;
    const struct entry *dependency =
        job_field(job->spec, job->platform.machine->name, "dependency");
    string_list names =
        strings_split(job->arena, dependency ? dependency->text : "", WHITESPACE "()", false);
    struct map ids = {0};
    if (prereq)
        map_add(job->arena, &ids, prereq);
    FOR_EACH (const char *, name, names)
        for (const struct link *other = map_get(&links->by_name, *name); other;
             other = other->namesake)
            if (other < link)
                map_add(job->arena, &ids, other->id);
    return ids.keys;
}
