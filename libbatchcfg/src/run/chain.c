#include "run/chain.h"

#include "base/expression.h"
#include "case/select.h"
#include "job/resolver.h"
#include "job/script_head.h"
#include "run/environment.h"

/* ---- One job's prerequisite ---- */

struct prereq_test {
    struct job *job;
    const struct job_spec *spec;
    struct prereq prereq;
};

static const char *fill_reference(void *context, const struct token *reference)
{
    const struct prereq_test *test = context;
    return reference_value(test->job->variables, test->prereq.entry->at, reference);
}

struct setting_search {
    const char *name;
    const struct clause *last;
};

static void note_setting(const struct job *job, const struct clause *setting, void *context)
{
    (void)job;
    struct setting_search *search = context;
    if (text_equal(setting->name, search->name))
        search->last = setting;
}

/* CIME loads the machine's environment before it submits. */
static const char *environment_value(void *context, const char *name)
{
    struct job *job = ((const struct prereq_test *)context)->job;
    struct setting_search search = {name, NULL};
    environment_visit(job, ENVIRONMENT_VARIABLES, note_setting, &search);
    if (!search.last)
        return surroundings_get(&job->platform.site->surroundings, name);
    return expand_to_text(job->variables, IN_VALUE, search.last->scope.at, search.last->text);
}

static void evaluate(void *context)
{
    struct prereq_test *test = context;
    struct job *job = test->job;
    const char *name = test->spec->name;
    const struct entry *entry = test->prereq.entry;
    struct expression_result result =
        expression_evaluate_with(job->arena, entry->text, fill_reference, environment_value, test);
    if (result.end == EXPRESSION_FAILED)
        refuse(job->findings, entry->at, RULE_EXPRESSION, NULL, "cannot evaluate '%.200s': %s",
               entry->text, result.text);
    if (result.end == EXPRESSION_FOREIGN)
        refuse(job->findings, entry->at, RULE_PREREQ,
               text_format(job->arena,
                           "decide it yourself, with `include_jobs=%s` or `skip_jobs=%s`", name,
                           name),
               "the prerequisite of %s is a Python expression that batchcfg cannot evaluate", name);
    test->prereq.holds = result.truth;
}

struct prereq prereq_of_job(struct job *any, const struct job_spec *spec)
{
    const struct entry *entry = job_field(spec, any->platform.machine->name, "prereq");
    if (!entry || text_is_blank(entry->text))
        return (struct prereq){.holds = true};
    struct prereq_test test = {any, spec, {.entry = entry}};
    struct findings aside = {.arena = any->arena};
    if (!variables_try(any->variables, &aside, evaluate, &test))
        test.prereq.fault = LIST_LAST(aside.list);
    return test.prereq;
}

/* ---- A case that is not ready ---- */

bool case_is_built(struct job *any)
{
    return !any->platform.site->is_case ||
           !text_equal(variable_get(any->variables, VAR(BUILD_COMPLETE)), "FALSE");
}

void note_not_set_up(struct findings *findings)
{
    add_note(findings, NULL, RULE_NOT_READY, "run ./case.setup, and then ./case.build",
             "the case is not set up yet");
}

void note_not_built(struct findings *findings)
{
    add_note(findings, NULL, RULE_NOT_READY, "run ./case.build", "the case is not built yet");
}

static struct prereq prereq_once_built(struct job *any, const struct job_spec *spec)
{
    const char *settled = variable_settled(any->variables, VAR(BUILD_COMPLETE));
    variable_settle(any->variables, VAR(BUILD_COMPLETE), "TRUE");
    struct prereq prereq = prereq_of_job(any, spec);
    variable_settle(any->variables, VAR(BUILD_COMPLETE), settled);
    return prereq;
}

/* For a prediction, in which a job that may be submitted counts. */
static bool may_hold(struct job *any, const struct job_spec *spec, struct prereq prereq)
{
    if (prereq.fault)
        add_note(any->findings, NULL, RULE_PREREQ, NULL, "%s may or may not be submitted: %s",
                 spec->name, prereq.fault->message);
    return prereq.holds || prereq.fault;
}

/* ---- Chains ---- */

static bool is_driven_from_outside(struct job *first)
{
    return variable_logical(first->variables, VAR(EXTERNAL_WORKFLOW));
}

static bool goes_alone(struct job *first)
{
    return is_driven_from_outside(first) ||
           quirks_of_type(first->platform.batch->type)->submits_first_job_only;
}

static size_t position_of(const struct job *job)
{
    size_t position = 0;
    while (job->roster->jobs.items[position] != job->spec)
        position++;
    return position;
}

static void add_link(chain *links, struct job *first, size_t position, bool only_shown)
{
    const struct job_spec *spec = first->roster->jobs.items[position];
    struct link link = {first, .only_shown = only_shown,
                        .id = integer_text(first->arena, (long)position)};
    if (spec != first->spec)
        link.job = only_shown ? job_for_show(first, spec) : job_sibling(first, spec);
    LIST_PUSH(first->arena, *links, link);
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

chain chain_foresee(struct job *asked)
{
    const job_list *jobs = &asked->roster->jobs;
    bool alone = goes_alone(asked);
    size_t start = alone || asked->request->options.job ? position_of(asked) : 0;
    chain links = {0};
    for (size_t i = start; i < (alone ? start + 1 : jobs->count); i++) {
        const struct job_spec *spec = jobs->items[i];
        if (spec == asked->spec || may_hold(asked, spec, prereq_once_built(asked, spec)))
            add_link(&links, asked, i, false);
    }
    index_links(asked, &links);
    return links;
}

static string_list checked_names(struct job *first, const char *const *names)
{
    string_list jobs = roster_names(first->arena, first->roster);
    string_list list = strings_from(first->arena, names);
    FOR_EACH (const char *, name, list)
        if (!strings_contain(&jobs, *name))
            refuse_unknown_job(first->findings, first->roster, *name);
    return list;
}

static void report_false(struct job *first, const struct job_spec *spec, const struct entry *prereq,
                         bool is_prediction)
{
    const char *text = text_squeeze(first->arena, prereq->text);
    if (spec != first->spec) {
        add_note(first->findings, NULL, RULE_PREREQ, NULL,
                 "%s is left out of a real submission, because its prerequisite is false: %.80s%s",
                 spec->name, text, strlen(text) > 80 ? "..." : "");
        return;
    }
    finding_add(
        first->findings, is_prediction ? BATCHCFG_WARNING : BATCHCFG_ERROR, prereq->at, RULE_PREREQ,
        text_format(first->arena,
                    "change the variables that it names, or submit it anyway with "
                    "`include_jobs=%s`",
                    spec->name),
        text_format(first->arena, "%s is not submitted, because its prerequisite is false: %s",
                    spec->name, text));
    if (!is_prediction)
        guard_raise(BATCHCFG_INVALID);
}

static bool is_wanted(struct job *first, const struct job_spec *spec, bool dry_run)
{
    bool is_prediction = dry_run && first->platform.site->is_case;
    struct prereq prereq =
        is_prediction ? prereq_once_built(first, spec) : prereq_of_job(first, spec);
    if (prereq.fault && !is_prediction) {
        finding_copy(first->findings, prereq.fault);
        guard_raise(BATCHCFG_INVALID);
    }
    if (may_hold(first, spec, prereq))
        return true;
    report_false(first, spec, prereq.entry, is_prediction);
    return spec == first->spec;
}

/* In a dry run, of a job whose prerequisite is false. */
static bool is_listed_anyway(const struct job *first, const struct job_spec *spec)
{
    if (!site_has(first->platform.site, DRY_RUN_ASKS_PREREQS))
        return true;
    const struct entry *prereq = job_field(spec, first->platform.machine->name, "prereq");
    return text_equal(prereq->text, "$BUILD_COMPLETE");
}

chain chain_select(struct job *first, const batchcfg_submit_options *options)
{
    string_list included = checked_names(first, options->include_jobs);
    string_list skipped = checked_names(first, options->skip_jobs);
    size_t start = position_of(first);
    bool alone = options->only_job || goes_alone(first);
    bool is_forced = options->only_job || is_driven_from_outside(first);
    chain links = {0};
    if (options->dry_run && !case_is_built(first) && case_script(first->variables))
        note_not_built(first->findings);
    for (size_t i = start; i < (alone ? start + 1 : first->roster->jobs.count); i++) {
        const struct job_spec *spec = first->roster->jobs.items[i];
        if (strings_contain(&skipped, spec->name))
            continue;
        bool wanted = is_forced || strings_contain(&included, spec->name) ||
                      is_wanted(first, spec, options->dry_run);
        if (wanted || (options->dry_run && is_listed_anyway(first, spec)))
            add_link(&links, first, i, !wanted);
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
