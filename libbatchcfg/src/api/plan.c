/* Resolving a job, previewing a case, and reading a plan's variables afterwards. */
#include "job/plan.h"
#include "api/call.h"
#include "api/site.h"
#include "case/placeholders.h"
#include "job/guess.h"
#include "job/resolver.h"
#include "review/preview.h"
#include "run/launch.h"

#include <pthread.h>

/* A plan keeps its job, since a case has hundreds of variables and most are never asked for. */
struct kept_plan {
    batchcfg_plan plan;
    const struct batchcfg_site *site;
    const struct request *request;
    struct findings *findings;
    struct job *job; /* NULL in a preview, and in a partial plan that failed before there was one */
    struct map values; /* that have been asked for */
    pthread_mutex_t lock;
};

static void open_job(void *context)
{
    struct kept_plan *kept = context;
    kept->job = job_open(kept->findings->arena, kept->findings, kept->site, kept->request);
    plan_describe(&kept->plan, kept->job);
}

static void publish_directives(void *context)
{
    struct kept_plan *kept = context;
    plan_add_directives(&kept->plan, kept->job);
}

static void publish_arguments(void *context)
{
    struct kept_plan *kept = context;
    plan_add_arguments(&kept->plan, kept->job);
}

/* Says whether it could. In a partial plan a part that has no answer stays empty. */
static bool make_part(struct kept_plan *kept, guarded_fn *make, const char *topic)
{
    batchcfg_status status = guard_run(make, kept);
    if (status == BATCHCFG_OK)
        return true;
    if (status != BATCHCFG_INVALID || !kept->request->options.partial_plan)
        guard_raise(status);
    if (kept->job)
        kept->job->variables->effort.depth = 0;
    explain(kept->findings, topic, FACT, NULL, "%s could not be worked out: %s",
            kept->job ? "these" : "the rest", LIST_LAST(kept->findings->list)->message);
    return false;
}

static void make_plan(struct call *call)
{
    const struct case_call *arguments = call->arguments;
    struct kept_plan *kept = call->result;
    *kept = (struct kept_plan){.plan = plan_empty(),
                               .site = arguments->site,
                               .request = request_of_call(call, arguments),
                               .findings = call->findings,
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    site_retain(call->arena, kept->site);
    step_list *steps = NEW(call->arena, step_list);
    call->findings->steps = kept->request->options.explain ? steps : NULL;
    bool whole = make_part(kept, open_job, "case");
    if (kept->job) {
        whole &= make_part(kept, publish_directives, "directives");
        whole &= make_part(kept, publish_arguments, "submit");
    }
    if (kept->job && call->findings->steps)
        job_explain_launch(kept->job);
    call->findings->steps = NULL;
    kept->plan.steps = steps->items;
    kept->plan.step_count = steps->count;
    call->keep_on_failure = !whole;
    if (!whole)
        guard_raise(BATCHCFG_INVALID);
    job_finish(kept->job, job_summary);
}

batchcfg_status batchcfg_resolve(const batchcfg_site *site, const batchcfg_case *values,
                                 const batchcfg_job_options *options,
                                 batchcfg_diagnostics *diagnostics, batchcfg_plan **plan)
{
    return call_for_result(make_plan, &(struct case_call){site, values, options},
                           sizeof(struct kept_plan), diagnostics, plan);
}

void batchcfg_plan_free(batchcfg_plan *plan)
{
    arena_free_handle(plan);
}

static void make_preview(struct call *call)
{
    const struct case_call *arguments = call->arguments;
    const struct request *request = request_of_call(call, arguments);
    site_retain(call->arena, arguments->site);
    struct job *job = job_open(call->arena, call->findings, arguments->site, request);
    previewed_job_list jobs = preview_case(job, call->result);
    FOR_EACH (batchcfg_previewed_job *, each, jobs) { /* any plan may be asked for a variable */
        struct kept_plan *kept = NEW(call->arena, struct kept_plan);
        *kept = (struct kept_plan){.plan = *(*each)->plan, .lock = PTHREAD_MUTEX_INITIALIZER};
        (*each)->plan = &kept->plan;
    }
    call->keep_on_failure = true;
    job_finish(job, job_summary);
}

batchcfg_status batchcfg_preview_case(const batchcfg_site *site, const batchcfg_case *values,
                                      const batchcfg_job_options *options,
                                      batchcfg_diagnostics *diagnostics, batchcfg_preview **preview)
{
    return call_for_result(make_preview, &(struct case_call){site, values, options},
                           sizeof **preview, diagnostics, preview);
}

void batchcfg_preview_free(batchcfg_preview *preview)
{
    arena_free_handle(preview);
}

struct lookup {
    struct kept_plan *kept;
    const char *name;
    const char **value;
};

static void work_out(void *context)
{
    const struct lookup *lookup = context;
    struct variables *variables = lookup->kept->job->variables;
    struct arena *arena = variables->arena;
    const char *name = text_copy(arena, lookup->name);
    const char *value = variable_get(variables, variable_named(arena, text_upper(arena, name)));
    const struct placeholder *placeholder =
        value ? NULL : placeholder_named(text_lower(arena, name));
    if (placeholder)
        value = placeholder->value(variables);
    map_put(arena, &lookup->kept->values, name,
            arena_copy(arena, &(struct entry){.text = value}, sizeof(struct entry)));
    *lookup->value = value;
}

/* The job's findings were handed over when it was resolved, so each lookup can reuse their list. */
static void look_up(struct call *call)
{
    const struct lookup *lookup = call->arguments;
    struct kept_plan *kept = lookup->kept;
    require_argument(call, lookup->name, "name");
    if (!kept->job)
        refuse_misuse(call->findings,
                      "this plan is partial or a preview's, and so has no variables");
    const struct entry *known = map_get(&kept->values, lookup->name);
    if (known) {
        *lookup->value = known->text;
        return;
    }
    kept->findings->list.count = 0;
    kept->job->variables->effort = (struct effort){0};
    batchcfg_status status = guard_run(work_out, (void *)lookup);
    findings_copy(call->findings, kept->findings);
    if (status != BATCHCFG_OK)
        guard_raise(status);
}

batchcfg_status batchcfg_plan_variable(const batchcfg_plan *plan, const char *name,
                                       batchcfg_diagnostics *diagnostics, const char **value)
{
    if (value)
        *value = NULL;
    if (!plan || !value)
        return call_misuse(diagnostics, value ? "the plan is NULL" : NO_RESULT_POINTER);
    struct kept_plan *kept = (struct kept_plan *)plan;
    pthread_mutex_lock(&kept->lock);
    batchcfg_status status = call_run(look_up, &(struct lookup){kept, name, value}, diagnostics);
    pthread_mutex_unlock(&kept->lock);
    if (status != BATCHCFG_OK)
        *value = NULL;
    return status;
}
