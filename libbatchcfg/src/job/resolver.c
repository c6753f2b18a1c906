#include "job/resolver.h"

#include "case/default_layout.h"
#include "case/gpus.h"
#include "case/layout.h"
#include "case/machine.h"
#include "case/new_case.h"
#include "case/roster.h"
#include "case/select.h"
#include "case/test.h"
#include "case/user_values.h"
#include "job/blocks.h"
#include "job/booking.h"
#include "job/guess.h"
#include "job/options.h"
#include "job/read_back.h"
#include "site/acceptance.h"

/* ---- The layout with which create_newcase chose the queues of the later jobs ---- */

struct creation {
    struct variables variables;
    struct findings findings; /* which are not the finished case's */
    const char *thread_hint;
    const struct case_layout *layout;
};

/* Any other value that resizes a case stands for an xmlchange. */
static bool is_flag_of_create_newcase(const struct variable *variable)
{
    return words_hold("COMPILER MPILIB MULTI_DRIVER NINST PECOUNT PES_SPEC_FILE RES TEST_NAME",
                      variable->name);
}

static const struct table *given_at_creation(struct arena *arena, const struct table *given)
{
    struct table *early = table_copy(arena, given);
    variable_list variables = table_variables(arena, given);
    FOR_EACH (const struct variable *, variable, variables)
        if ((*variable)->traits & RESIZES && !is_flag_of_create_newcase(*variable))
            table_set(arena, early, *variable, NULL);
    return early;
}

static void lay_out(void *context)
{
    struct creation *creation = context;
    struct variables *variables = &creation->variables;
    const struct new_case *new_case = variables->new_case;
    variables->findings = &creation->findings;
    variables->snippet_outputs = (struct map){0};
    /* Without a grid, the user's size is all there is, and stands for --pecount. */
    if (new_case->before_user_mods) {
        variables->given = given_at_creation(variables->arena, variables->given);
        variables->model = new_case->before_user_mods;
    }
    variables->keeps_serial_tasks = !new_case->before_user_mods || new_case->tasks_are_forced;
    creation->layout = lay_out_case(variables, creation->thread_hint);
}

/* The layout before the user mods, xmlchange and case.setup changed it, from the variables as they
 * are before a job is chosen. NULL if the source is no checkout, or that layout cannot be known. */
static const struct case_layout *layout_at_creation(const struct variables *of_case,
                                                    const char *thread_hint)
{
    if (!of_case->new_case)
        return NULL;
    struct creation *creation = NEW(of_case->arena, struct creation);
    *creation = (struct creation){
        *of_case, {.arena = of_case->arena, .errors_only = true}, thread_hint, NULL};
    guard_try(lay_out, creation);
    return creation->layout;
}

/* ---- The stages of each job: its layout and its queue ---- */

/* The case's layout is worked out, under the thread hint (which may be NULL), unless one is
 * `supposed`. No trap is looked for. */
static struct job *new_job(const struct job *shared, struct findings *findings,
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

/* The part of a job that all the jobs of its case share. */
static struct job shared_part(struct variables *variables, const struct platform *platform,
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

/* ---- Opening a job ---- */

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

struct hint_search {
    const struct job *shared;
    const struct job_spec *spec;
    struct findings findings;
    const char *thread_hint;
};

static void find_hint(void *context)
{
    struct hint_search *search = context;
    search->thread_hint =
        thread_hint_of_job(new_job(search->shared, &search->findings, search->spec, NULL, NULL));
}

/* A hint among the lines is known only once the queue is, and the queue needs the layout. If this
 * first attempt fails, so will the job, and it will say why. */
static const char *thread_hint_of(const struct job *shared, const struct job_spec *spec)
{
    if (!thread_hint_matters(shared))
        return NULL;
    struct hint_search search = {shared, spec, {.arena = shared->arena, .errors_only = true}, NULL};
    guard_try(find_hint, &search);
    return search.thread_hint;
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

void note_catalogue(struct findings *findings, const struct batchcfg_site *site)
{
    if (site->options.note_catalogue)
        add_note(findings, NULL, RULE_UNUSED_SOURCE, NULL,
                 "this answer is from the built-in catalogue, and not from a model's own files");
}

struct variables *case_open(struct arena *arena, struct findings *findings,
                            const struct batchcfg_site *site, const struct request *request)
{
    struct variables *variables = new_variables(arena, findings, site, request);
    open_test(variables);
    accept_user_values(variables);
    open_new_case(variables);
    settle_machine(variables, choose_machine(variables));
    if (variables->machine->at && variables->machine->at->source->builtin)
        note_catalogue(findings, site);
    settle_compset(variables);
    settle_test(variables);
    report_release(findings, &site->release);
    return variables;
}

/* The remaining stages. */
static struct job *job_of_case(struct variables *variables, const struct request *request)
{
    require_one_test(variables);
    settle_default_layout(variables);
    build_test(variables);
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
    struct variables *variables = case_open(arena, findings, site, request);
    require_acceptance(findings, site, variables->machine);
    struct job *job = job_of_case(variables, request);
    check_gpus(job->of_case, &job->variables->layout->whole);
    return job;
}

struct job *job_reopen(const struct job *job, const struct job_spec *spec,
                       const struct map *changes, const struct kept_script *kept)
{
    struct arena *arena = job->arena;
    const struct request *given = job->request->as_given ? job->request->as_given : job->request;
    const char *test =
        variable_settled(job->of_case, VAR(TEST)); /* the first job's name may have decided it */
    struct request *request = request_with(arena, given, changes);
    if (test)
        request = request_with(arena, request, one_change(arena, "TEST", test));
    if (spec != job->roster->asked) {
        request->options.job = spec->name;
        request->template_file = NULL;
    }
    request->kept = kept;
    struct job *again = job_open(arena, job->findings, job->platform.site, request);
    /* A value that either job reads is not unread. */
    FOR_EACH (const char *, name, again->variables->asked_for->keys)
        map_add(arena, job->variables->asked_for, *name);
    again->variables->asked_for = again->of_case->asked_for = job->variables->asked_for;
    return again;
}

struct job *job_as_it_runs(struct job *job)
{
    const char *gpus = variable_settled(job->variables, VAR(NGPUS_PER_NODE));
    if (!gpus)
        return job;
    struct variables *of_case = arena_copy(job->arena, job->of_case, sizeof *of_case);
    variable_settle(of_case, VAR(NGPUS_PER_NODE), gpus);
    struct job *running = arena_copy(job->arena, job, sizeof *job);
    running->variables = arena_copy(job->arena, job->variables, sizeof *job->variables);
    running->variables->layout = lay_out_case(of_case, job->variables->layout->node.thread_hint);
    running->layout = running->variables->own =
        lay_out_job(running->variables, &running->variables->layout->whole);
    return running;
}

/* What is read back from one job's options need not hold for another. */
struct job *job_sibling(const struct job *job, const struct job_spec *spec)
{
    return job->request->as_given ? job_reopen(job, spec, NULL, NULL) : checked_job(job, spec);
}

struct job *job_for_show(const struct job *job, const struct job_spec *spec)
{
    job->findings->refuses_traps = false;
    job->findings->errors_only = true;
    struct job *shown = checked_job(job, spec);
    job->findings->errors_only = false;
    job->findings->refuses_traps = job->request->acting;
    return shown;
}

void job_finish(const struct job *job, job_question *answer)
{
    const struct job_spec *primary = job->roster->primary;
    if (job->spec != primary && user_requests(job->variables) && !job->request->queue_is_read_back)
        add_note(
            job->findings, NULL, RULE_PRIMARY_JOB_ONLY,
            "to choose them for another job, use `JOB_QUEUE=NAME` or `JOB_WALLCLOCK_TIME=HH:MM:SS`",
            "a requested queue and walltime are for %s alone, and not for %s", primary->name,
            job->spec->name);
    warn_of_unread_values(job->variables, job->platform.batch);
    check_guess(job, answer);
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

/* ---- Trying a case ---- */

const struct map *one_change(struct arena *arena, const char *name, const char *value)
{
    struct map *changes = NEW(arena, struct map);
    map_put(arena, changes, name, value);
    return changes;
}

struct request *request_with(struct arena *arena, const struct request *request,
                             const struct map *changes)
{
    struct table *values =
        request->values ? table_copy(arena, request->values) : NEW(arena, struct table);
    if (changes)
        FOR_EACH (const char *, name, changes->keys)
            table_put(arena, values, text_copy(arena, *name),
                      text_copy(arena, map_get(changes, *name)));
    struct request *copy = arena_copy(arena, request, sizeof *request);
    copy->values = values;
    return copy;
}

struct asking {
    struct job *job;
    job_question *question;
    const char *answer;
};

static void put_question(void *context)
{
    struct asking *asking = context;
    asking->answer = asking->question(asking->job);
}

const char *ask_job(struct job *job, job_question *question, struct findings *aside)
{
    struct asking asking = {job, question, NULL};
    struct findings unwanted = {.arena = job->arena};
    variables_try(job->variables, aside ? aside : &unwanted, put_question, &asking);
    return asking.answer;
}

struct trial_run {
    struct findings findings;
    const struct batchcfg_site *site;
    const struct request *request;
    job_question *question;
    struct trial trial;
};

static void run_trial(void *context)
{
    struct trial_run *run = context;
    struct arena *arena = run->findings.arena;
    const struct request *request = read_back(arena, &run->findings, run->site, run->request);
    run->trial.of_case = case_open(arena, &run->findings, run->site, request);
    struct job *job = job_of_case(run->trial.of_case, request);
    run->trial.answer = run->question ? run->question(job) : NULL;
    run->trial.job = job;
}

struct trial try_case(struct arena *arena, const struct batchcfg_site *site,
                      const struct request *request, const struct map *changes,
                      job_question *question)
{
    struct trial_run *run = NEW(arena, struct trial_run); /* the job keeps its findings */
    *run = (struct trial_run){.findings = {.arena = arena, .errors_only = true},
                              .site = site,
                              .request = request_with(arena, request, changes),
                              .question = question};
    if (!guard_try(run_trial, run))
        run->trial.refusal = LIST_LAST(run->findings.list);
    return run->trial;
}
