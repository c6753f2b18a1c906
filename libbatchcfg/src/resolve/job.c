#include "resolve/job.h"

#include "base/suggest.h"
#include "resolve/expand.h"
#include "resolve/node.h"
#include "resolve/select.h"
#include "resolve/variables.h"

void job_add_step(struct job *job, const char *topic, const char *verdict,
                  const struct xml_node *node, const char *text)
{
    batchcfg_step *step = NEW(job->arena, batchcfg_step);
    *step = (batchcfg_step){
        .topic = topic, .verdict = verdict, .text = text_printable(job->arena, text)};
    if (node) {
        step->file = text_printable(job->arena, node->place.source->path);
        step->line = node->place.line;
    }
    LIST_PUSH(job->arena, job->steps, step);
}

string_list job_names(const struct job *job)
{
    string_list names = {0};
    FOR_EACH (const struct job_spec *, spec, job->workflow)
        LIST_PUSH(job->arena, names, (*spec)->name);
    return names;
}

void refuse_unknown_job(struct job *job, const char *name)
{
    string_list names = job_names(job);
    refuse(job->findings, NULL, "unknown-job", suggestion(job->arena, name, &names),
           "the workflow has no job '%s'", name);
}

static const struct job_spec *job_named(const job_list *jobs, const char *name)
{
    const struct job_spec *found = NULL;
    FOR_EACH (const struct job_spec *, spec, *jobs)
        if (text_equal((*spec)->name, name))
            found = *spec;
    return found;
}

static void choose_job(struct job *job)
{
    const batchcfg_job_options *options = &job->request->options;
    if (text_equal(options->job, "case.test") && !variable_is_given(job, "TEST"))
        variable_settle(job, "TEST", "TRUE");
    job_list all =
        workflow_jobs(job->arena, job->findings, job->site, text_or(options->workflow, "default"));
    bool test = variable_logical(job, "TEST") && job_named(&all, "case.test");
    FOR_EACH (const struct job_spec *, spec, all)
        if (!text_equal((*spec)->name, test ? "case.run" : "case.test"))
            LIST_PUSH(job->arena, job->workflow, *spec);
    const char *primary = test ? "case.test" : "case.run";
    if (job->workflow.count > 0 && !job_named(&job->workflow, primary))
        primary = job->workflow.items[0]->name;
    const char *name = text_or(options->job, primary);
    job->primary = job_named(&job->workflow, primary);
    job->spec = job_named(&job->workflow, name);
    if (!job->spec)
        refuse_unknown_job(job, name);
    explain(job, "case", FACT, job->spec->node, "job %s%s", job->spec->name,
            job->spec == job->primary ? ", the primary job" : "");
}

/* A hint among the directives is known only once the queue is, so both may be worked out twice. */
static void size_and_queue(struct job *job)
{
    const struct job before = *job;
    size_t finding_count = job->findings->list.count;
    job->thread_hint = thread_hint_in_environment(job);
    lay_out(job);
    choose_queue(job);
    const char *hint = job->thread_hint ? NULL : thread_hint_in_directives(job);
    if (!hint)
        return;
    *job = before;
    job->findings->list.count = finding_count;
    job->thread_hint = hint;
    lay_out(job);
    choose_queue(job);
}

void job_run_checks(struct job *job, const rule_list *checks)
{
    FOR_EACH (struct rule, check, *checks) {
        if (!rule_applies(job, check))
            continue;
        const char *message =
            text_squeeze(job->arena, expand_to_text(job, IN_RULE, check->node, check->node->text));
        if (xml_is(check->node, "error"))
            refuse(job->findings, &check->node->place, "machine-rule", NULL, "%s", message);
        add_warning(job->findings, &check->node->place, "machine-rule", NULL, "%s", message);
    }
}

struct job *job_open(struct arena *arena, struct findings *findings,
                     const struct batchcfg_site *site, const struct request *request)
{
    struct job *job = NEW(arena, struct job);
    job->arena = arena;
    job->findings = findings;
    job->site = site;
    job->request = request;
    job->used = NEW(arena, struct map);
    accept_user_values(job);
    choose_machine(job);
    choose_job(job);
    size_and_queue(job);
    if (!job_is_analysed(job))
        job_run_checks(job, &job->machine->checks);
    return job;
}

struct job *job_sibling(const struct job *job, const char *name)
{
    struct request *request = arena_copy(job->arena, job->request, sizeof *request);
    struct map *values = NEW(job->arena, struct map);
    FOR_EACH (const char *, key, request->values->keys)
        map_put(job->arena, values, *key, map_get(request->values, *key));
    if (map_get(&job->settled, "TEST"))
        map_put(job->arena, values, "TEST", map_get(&job->settled, "TEST"));
    request->values = values;
    request->options.job = name;
    struct job *sibling = job_open(job->arena, job->findings, job->site, request);
    FOR_EACH (const char *, used, sibling->used->keys)
        map_add(job->arena, job->used, *used);
    sibling->used = job->used;
    return sibling;
}

bool job_try(struct job *job, struct findings *aside, guarded_fn *body, void *context)
{
    struct findings *findings = job->findings;
    job->findings = aside;
    bool finished = guard_try(body, context);
    job->findings = findings;
    job->depth = 0; /* a refusal leaves its variables pending */
    return finished;
}

void job_finish(struct job *job)
{
    note_unused_request(job);
    warn_of_typos(job);
    if (job->request->options.strict)
        findings_be_strict(job->findings);
}
