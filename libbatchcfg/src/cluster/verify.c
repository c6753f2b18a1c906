/* Puts each test job to the live scheduler, within the limit on calls. */
#include "cluster/verify.h"

#include "case/machine.h"
#include "case/test.h"
#include "cluster/backend.h"
#include "cluster/cases.h"
#include "job/blocks.h"
#include "job/guess.h"
#include "job/lines.h"
#include "job/options.h"
#include "job/resolver.h"

enum { DEFAULT_MAX_TRIALS = 50 };

struct verifier {
    struct arena *arena;
    const batchcfg_verify_options *options;
    const struct backend *backend;
    const char *command; /* the scheduler's submit command */
    struct examiner *examiner;
    struct report report;
    struct job *usual;           /* the user's case as it stands */
    const struct request *suite; /* or NULL */
    batchcfg_verification result;

    size_t planned; /* calls of that command */
    size_t called;
    size_t over_cap;
    bool is_silent; /* it has stopped answering */
};

/* This comes before the case is resolved, which might fail for reasons that do not matter. */
static const struct backend *backend_of(struct findings *findings, const struct batchcfg_site *site,
                                        const struct request *request)
{
    struct variables variables =
        variables_start(findings->arena, findings, site, request->values, &request->options);
    open_test(&variables);
    const struct machine *machine = choose_machine(&variables);
    settle_machine(&variables, machine);
    const struct batch *batch = choose_blocks(&variables).batch;
    if (batch->scheduler == backend_slurm.scheduler)
        return &backend_slurm;
    add_error(findings, batch_home(batch), RULE_OTHER_SCHEDULER, NULL,
              "%s has the batch system '%s', and only Slurm can be asked", machine->name,
              batch->type);
    guard_raise(BATCHCFG_IO);
}

/* It keeps the machine, which may come from the user's settings for tests. */
static const struct request *without_suite(struct findings *findings,
                                           const struct batchcfg_site *site,
                                           const struct request *request)
{
    struct arena *arena = findings->arena;
    struct map changes = {0};
    map_put(arena, &changes, "MACH", case_open(arena, findings, site, request)->machine->name);
    map_put(arena, &changes, "SUITE", NULL);
    return request_with(arena, request, &changes);
}

struct verifier *verifier_open(struct arena *arena, struct findings *findings,
                               const struct batchcfg_site *site, const struct request *request,
                               const batchcfg_verify_options *options)
{
    const struct backend *backend = backend_of(findings, site, request);
    bool one_case = names_one_case(site, request);
    const struct request *suite = names_suite(request) ? request : NULL;
    /* A case that is to stand for the whole machine needs no layout from the model. */
    if (!one_case || suite)
        request = request_with(arena, request, one_change(arena, "NTASKS", "-1"));
    if (suite)
        request = without_suite(findings, site, request);
    struct verifier *verifier = NEW(arena, struct verifier);
    *verifier = (struct verifier){
        .arena = arena,
        .options = options,
        .backend = backend,
        .command = backend->scheduler->command,
        .report = {.findings = findings},
        .usual = job_open(arena, findings, site, request),
        .suite = suite,
        .result = {.one_case = one_case},
    };
    check_project(verifier->usual);
    verifier->result.machine = text_copy(arena, verifier->usual->platform.machine->name);
    verifier->examiner =
        backend->open(&(struct channel){findings, &site->surroundings, options->timeout_ms},
                      &verifier->report, verifier->usual, &verifier->result);
    return verifier;
}

/* ---- One trial ---- */

static void show_progress(const struct verifier *verifier)
{
    if (verifier->options->progress)
        verifier->options->progress(verifier->options->context, verifier->called,
                                    verifier->planned);
}

static void stop_if_cancelled(const struct verifier *verifier)
{
    const batchcfg_verify_options *options = verifier->options;
    if (options->is_cancelled && options->is_cancelled(options->context))
        refuse(verifier->usual->findings, NULL, RULE_INTERRUPTED, NULL,
               "the verification was interrupted after %zu of %zu calls of %s", verifier->called,
               verifier->planned, verifier->command);
}

/* Why the job is not put to the scheduler, or NULL. */
static const char *reason_not_to_try(struct verifier *verifier, const struct test_job *test_job)
{
    const char *hazard = verifier->backend->hazard(verifier->arena, &test_job->proposal);
    if (hazard || test_job->unknown) {
        report_add(&verifier->report, hazard ? BATCHCFG_WARNING : BATCHCFG_NOTE, test_job->at,
                   RULE_UNCHECKED, hazard ? NULL : test_job->remedy,
                   "a job for the queue '%s' is not tried with %s: %s", test_job->queue_name,
                   verifier->command, text_or(hazard, test_job->unknown));
        return text_or(hazard, test_job->unknown);
    }
    if (verifier->is_silent)
        return text_concat(verifier->arena, verifier->command, " has stopped answering");
    if (verifier->called < verifier->planned)
        return NULL;
    verifier->over_cap++;
    return text_format(verifier->arena, "the limit on calls of %s was reached", verifier->command);
}

static bool is_skipped(const struct verifier *verifier, const struct test_job *test_job)
{
    string_list skipped = strings_from(verifier->arena, verifier->options->skip_queues);
    return strings_contain(&skipped, test_job->queue_name);
}

static const batchcfg_trial *try_out(struct verifier *verifier, const struct test_job *test_job)
{
    struct arena *arena = verifier->arena;
    batchcfg_trial *trial = NEW(arena, batchcfg_trial);
    *trial = (batchcfg_trial){.job = text_copy(arena, test_job->job),
                              .queue = text_copy(arena, test_job->queue_name),
                              .walltime = text_copy(arena, test_job->walltime),
                              .num_nodes = test_job->nodes,
                              .command = test_job->command,
                              .verdict = "untried",
                              .reply = reason_not_to_try(verifier, test_job)};
    bool may_ask = !trial->reply;
    if (may_ask)
        stop_if_cancelled(verifier);
    verifier->is_silent = !verifier->backend->judge(verifier->examiner, test_job, may_ask, trial);
    if (may_ask) {
        verifier->called++;
        show_progress(verifier);
    }
    return trial;
}

/* ---- All the trials ---- */

static test_job_list all_cases(struct verifier *verifier)
{
    if (verifier->suite)
        return cases_of_suite(&verifier->report, verifier->usual->platform.site, verifier->suite);
    return verifier->result.one_case ? cases_of_user(&verifier->report, verifier->usual)
                                     : cases_of_machine(&verifier->report, verifier->usual);
}

static test_job_list choose_cases(struct verifier *verifier)
{
    test_job_list all = all_cases(verifier);
    test_job_list kept = {0};
    FOR_EACH (const struct test_job *, test_job, all)
        if (is_skipped(verifier, *test_job))
            report_note(&verifier->report, NULL, RULE_UNCHECKED, NULL,
                        "the queue '%s' is skipped, as was asked", (*test_job)->queue_name);
        else
            LIST_PUSH(verifier->arena, kept, *test_job);
    return kept;
}

static void plan_calls(struct verifier *verifier, const test_job_list *test_jobs)
{
    size_t cap = verifier->options->max_trials ? verifier->options->max_trials : DEFAULT_MAX_TRIALS;
    FOR_EACH (const struct test_job *const, test_job, *test_jobs)
        if (verifier->planned < cap && !(*test_job)->unknown &&
            !verifier->backend->hazard(verifier->arena, &(*test_job)->proposal))
            verifier->planned++;
    show_progress(verifier);
}

static void note_unchecked(struct verifier *verifier)
{
    struct report *report = &verifier->report;
    const struct batch *batch = verifier->usual->platform.batch;
    const char *submit = text_trim(verifier->arena, text_or(batch_text(batch, BATCH_SUBMIT), ""));
    given_list inherited = environment_givens(verifier->usual);
    string_list variables = {0};
    FOR_EACH (const struct given, variable, inherited)
        LIST_PUSH(verifier->arena, variables, variable->name);
    if (!*submit)
        report_error(
            report, batch_home(batch), RULE_MISSING_SETTING,
            text_format(verifier->arena, "add <batch_submit>%s</batch_submit>", verifier->command),
            "%s has no batch_submit, so CIME cannot submit its jobs",
            verifier->usual->platform.machine->name);
    else if (!text_equal(submit, verifier->command))
        report_note(report, batch_place(batch, BATCH_SUBMIT), RULE_UNCHECKED, NULL,
                    "'%s' is not called, since it might really submit: %s is asked instead", submit,
                    verifier->command);
    if (variables.count > 0)
        report_note(report, NULL, RULE_UNCHECKED, NULL,
                    "the environment sets %s, which %s obeys in place of a directive",
                    strings_join(verifier->arena, &variables, ", "), verifier->command);
    if (verifier->over_cap > 0)
        report_note(report, NULL, RULE_UNCHECKED, "to try them all, raise `max_trials`",
                    "the limit of %s of %s leaves %s untried",
                    text_count(verifier->arena, (long)verifier->planned, "call"), verifier->command,
                    text_count(verifier->arena, (long)verifier->over_cap, "test job"));
    if (verifier->called == 0)
        report_warning(report, NULL, RULE_UNCHECKED, NULL, "no job could be tried with %s",
                       verifier->command);
}

void verifier_run(struct verifier *verifier, batchcfg_verification *result)
{
    *result = verifier->result;
    test_job_list test_jobs = choose_cases(verifier);
    LIST(const batchcfg_trial *) trials = {0};
    plan_calls(verifier, &test_jobs);
    FOR_EACH (const struct test_job *, test_job, test_jobs)
        LIST_PUSH(verifier->arena, trials, try_out(verifier, *test_job));
    result->trials = trials.items;
    result->trial_count = trials.count;
    verifier->backend->close(verifier->examiner);
    note_unchecked(verifier);
    if (verifier->report.faults > 0)
        guard_raise(BATCHCFG_INVALID);
    job_finish(verifier->usual, job_summary);
    if (findings_reach(verifier->report.findings, BATCHCFG_WARNING))
        guard_raise(BATCHCFG_INVALID);
}
