#include "resolve/resolver.h"

#include "resolve/blocks.h"
#include "resolve/booking.h"
#include "resolve/checks.h"
#include "resolve/compset.h"
#include "resolve/default_layout.h"
#include "resolve/hint.h"
#include "resolve/machine.h"
#include "resolve/new_case.h"
#include "resolve/read_back.h"
#include "resolve/stages.h"
#include "resolve/trial.h"
#include "resolve/user_values.h"

static struct variables *new_variables(struct arena *arena, struct findings *findings,
                                       const struct batchcfg_site *site,
                                       const struct request *request)
{
    struct variables *variables = arena_reserve(arena, sizeof *variables);
    *variables = variables_start(arena, findings, site, request->values, &request->options);
    variables->queue_is_read_back = request->queue_is_read_back;
    if (request->submitting)
        variable_settle(variables, VAR(SUBMITTING), "TRUE");
    return variables;
}

/* A job that is worked out only to learn something from it. */
struct rehearsal {
    const struct job *shared;
    const struct job_spec *spec;
    struct findings findings;
    const char *thread_hint;
};

static void find_hint(void *context)
{
    struct rehearsal *rehearsal = context;
    rehearsal->thread_hint = thread_hint_of_job(
        new_job(rehearsal->shared, &rehearsal->findings, rehearsal->spec, NULL, NULL));
}

/* A hint among the lines is known only once the queue is, and the queue needs the layout. If the
 * rehearsal fails, so will the job, and it will say why. */
static const char *thread_hint_of(const struct job *shared, const struct job_spec *spec)
{
    if (!thread_hint_matters(shared))
        return NULL;
    struct rehearsal rehearsal = {
        shared, spec, {.arena = shared->arena, .errors_only = true}, NULL};
    guard_try(find_hint, &rehearsal);
    return rehearsal.thread_hint;
}

static struct job *checked_job(const struct job *shared, const struct job_spec *spec)
{
    struct job *job = new_job(shared, shared->findings, spec, thread_hint_of(shared, spec), NULL);
    if (shared->request->is_rehearsal)
        return job;
    check_booking(job->variables, &job->platform, &job->booking, spec == job->roster->primary);
    run_checks(job->variables, &job->platform.machine->checks);
    return job;
}

/* An argument with job_queue goes by the primary job's queue, whichever job it is for. */
static bool needs_primary_queue(const struct job *shared)
{
    return shared->roster->asked != shared->roster->primary &&
           shared->platform.batch->has_arguments_by_queue;
}

static const char *primary_queue(const struct job *shared)
{
    step_list *steps = shared->findings->steps;
    shared->findings->steps = NULL; /* it is not the job that is being explained */
    const char *queue = checked_job(shared, shared->roster->primary)->primary_queue;
    shared->findings->steps = steps;
    return queue;
}

struct variables *case_open(struct arena *arena, struct findings *findings,
                            const struct batchcfg_site *site, const struct request *request)
{
    struct variables *variables = new_variables(arena, findings, site, request);
    accept_user_values(variables);
    open_new_case(variables);
    settle_machine(variables, choose_machine(variables));
    settle_compset(variables);
    report_release(findings, &site->release);
    return variables;
}

struct job *job_of_case(struct variables *variables, const struct request *request)
{
    settle_default_layout(variables);
    struct platform platform = choose_blocks(variables);
    struct job shared = shared_part(variables, &platform, request);
    if (needs_primary_queue(&shared))
        shared.primary_queue = primary_queue(&shared);
    struct job *job = checked_job(&shared, shared.roster->asked);
    report_read_back(job);
    return job;
}

struct job *job_open(struct arena *arena, struct findings *findings,
                     const struct batchcfg_site *site, const struct request *request)
{
    findings->refuses_traps = request->acting;
    request = read_back(arena, findings, site, request);
    return job_of_case(case_open(arena, findings, site, request), request);
}

struct job *job_reopen(const struct job *job, const struct job_spec *spec,
                       const struct map *changes, const struct kept_script *kept)
{
    struct arena *arena = job->arena;
    struct job other = *job;
    other.spec = spec;
    other.request = job->request->as_given ? job->request->as_given : job->request;
    struct request *request = request_with(arena, request_for_job(arena, &other), changes);
    request->kept = kept;
    struct job *again = job_open(arena, job->findings, job->platform.site, request);
    /* A value that either job reads is not unread. */
    FOR_EACH (const char *, name, again->variables->asked_for->keys)
        map_add(arena, job->variables->asked_for, *name);
    again->variables->asked_for = again->of_case->asked_for = job->variables->asked_for;
    return again;
}

/* What is read back from one job's options need not hold for another. */
struct job *job_sibling(const struct job *job, const struct job_spec *spec)
{
    return job->request->as_given ? job_reopen(job, spec, NULL, NULL) : checked_job(job, spec);
}

struct job *job_for_show(const struct job *job, const struct job_spec *spec)
{
    job->findings->refuses_traps = false;
    struct job *shown = checked_job(job, spec);
    job->findings->refuses_traps = job->request->acting;
    return shown;
}

void job_finish(const struct job *job)
{
    const struct job_spec *primary = job->roster->primary;
    if (job->spec != primary && user_requests(job->variables) && !job->request->queue_is_read_back)
        add_note(
            job->findings, NULL, RULE_PRIMARY_JOB_ONLY,
            "to choose them for another job, use `JOB_QUEUE=NAME` or `JOB_WALLCLOCK_TIME=HH:MM:SS`",
            "a requested queue and walltime are for %s alone, and not for %s", primary->name,
            job->spec->name);
    warn_of_unread_values(job->variables, job->platform.batch);
    if (job->request->options.strict)
        findings_be_strict(job->findings);
}

static const struct case_layout *layout_of_extent(struct arena *arena, struct extent extent)
{
    long per_node = divide_up(extent.tasks, extent.nodes);
    struct case_layout layout = {
        .node = {.cpus = per_node, .tasks = per_node, .usual_tasks = per_node},
        .whole = {.tasks = extent.tasks, .threads = 1, .per_node = per_node, .nodes = extent.nodes},
    };
    return arena_copy(arena, &layout, sizeof layout);
}

struct job *job_suppose(struct arena *arena, struct findings *findings,
                        const struct platform *platform, const struct request *request,
                        struct extent extent)
{
    struct variables *variables = new_variables(arena, findings, platform->site, request);
    settle_machine(variables, platform->machine);
    struct job shared = shared_part(variables, platform, request);
    const struct case_layout *layout = layout_of_extent(arena, extent);
    if (needs_primary_queue(&shared))
        shared.primary_queue =
            new_job(&shared, findings, shared.roster->primary, NULL, layout)->primary_queue;
    return new_job(&shared, findings, shared.roster->asked, NULL, layout);
}
