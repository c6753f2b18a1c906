#include "resolve/stages.h"

#include "resolve/booking.h"
#include "resolve/creation.h"
#include "resolve/job_size.h"
#include "resolve/layout.h"

struct job *new_job(const struct job *shared, struct findings *findings,
                    const struct job_spec *spec, const char *thread_hint,
                    const struct case_layout *supposed)
{
    bool is_primary = spec == shared->roster->primary;
    struct variables *variables = arena_copy(shared->arena, shared->of_case, sizeof *variables);
    variables->findings = findings;
    variables->spec = spec;
    variables->snippet_outputs = (struct map){0};
    variables->layout = supposed ? supposed : lay_out_case(variables, thread_hint);
    const struct case_layout *created =
        is_primary ? NULL : layout_at_creation(shared->of_case, thread_hint);
    variables->booked = created ? created : variables->layout;
    variables->own = lay_out_job(variables, &variables->layout->whole);

    struct job *job = arena_copy(shared->arena, shared, sizeof *job);
    job->findings = findings;
    job->spec = spec;
    job->variables = variables;
    job->layout = variables->own;
    job->booking = book_job(variables, &job->platform, is_primary);
    job->lines = NULL;
    job->head = NULL;
    job->options = NULL;
    variables->job = job;
    if (is_primary)
        job->primary_queue = job->booking.queue_name;
    return job;
}

/* ---- Values that one job takes from another ---- */

struct other_jobs {
    struct job shared;
    struct map pending; /* the names of those that are being worked out */
    struct map made;    /* name -> job */
};

struct other_job {
    const struct variables *asker;
    const struct job_spec *spec;
    struct findings faults; /* its warnings are not the asker's */
    struct job *job;
};

static void open_other_job(void *context)
{
    struct other_job *other = context;
    other->job = new_job(&other->asker->other_jobs->shared, &other->faults, other->spec, NULL,
                         other->asker->layout);
}

static struct job *make_other_job(struct variables *asker, const struct job_spec *spec)
{
    struct arena *arena = asker->arena;
    struct other_jobs *others = asker->other_jobs;
    if (map_get(&others->pending, spec->name) || others->pending.keys.count > MAX_EXPANSION_DEPTH)
        refuse(asker->findings, spec->at, RULE_CIRCULAR_VALUE, NULL,
               "the values of the job %s depend on those of other jobs in a circle, or on more "
               "than the limit of %d jobs",
               spec->name, MAX_EXPANSION_DEPTH);
    struct other_job *other = NEW(arena, struct other_job);
    *other = (struct other_job){asker, spec, {.arena = arena, .errors_only = true}, NULL};
    map_put(arena, &others->pending, spec->name, other);
    guard_try(open_other_job, other);
    map_put(arena, &others->pending, spec->name, NULL);
    if (!other->job)
        findings_refuse_faults(asker->findings, &other->faults);
    map_put(arena, &others->made, spec->name, other->job);
    return other->job;
}

struct variables *variables_of_job(struct variables *asker, const char *name)
{
    if (!asker->other_jobs)
        return NULL;
    const struct roster *roster = asker->other_jobs->shared.roster;
    const struct job_spec *spec = name ? job_named(&roster->jobs, name) : roster->primary;
    if (!spec || spec == asker->spec)
        return spec ? asker : NULL;
    struct job *job = map_get(&asker->other_jobs->made, spec->name);
    if (!job)
        job = make_other_job(asker, spec);
    job->variables->findings = asker->findings;
    return job->variables;
}

struct job shared_part(struct variables *variables, const struct platform *platform,
                       const struct request *request)
{
    variable_settle(variables, VAR(BATCH_SYSTEM), platform->batch->type);
    struct job shared = {.arena = variables->arena,
                         .findings = variables->findings,
                         .request = request,
                         .platform = *platform,
                         .roster = choose_roster(variables),
                         .of_case = variables};
    variables->other_jobs = NEW(variables->arena, struct other_jobs);
    variables->other_jobs->shared = shared;
    return shared;
}
