/* Puts each test job to sbatch, and judges it by the answer and by the cluster's limits. */
#include "cluster/verify.h"

#include "case/machine.h"
#include "cluster/audit.h"
#include "cluster/cases.h"
#include "cluster/slurm/commands.h"
#include "job/blocks.h"
#include "job/guess.h"
#include "job/lines.h"
#include "job/options.h"
#include "job/resolver.h"

enum { DEFAULT_MAX_TRIALS = 50 };

struct verifier {
    struct arena *arena;
    const batchcfg_verify_options *options;
    struct slurm slurm;
    struct report report;
    struct job *usual; /* the user's case as it stands */
    const struct cluster *cluster;
    bool one_case;

    size_t planned; /* calls of sbatch */
    size_t called;
    size_t over_cap;
    const struct reply *breakdown;  /* after which sbatch is not called again, or NULL */
    string_list partitions;         /* that the jobs go to */
    const struct destination *home; /* of the default queue, or NULL */
};

/* This comes before the case is resolved, which might fail for reasons that do not matter. */
static void require_slurm(struct findings *findings, const struct batchcfg_site *site,
                          const struct request *request)
{
    struct variables variables =
        variables_start(findings->arena, findings, site, request->values, &request->options);
    const struct machine *machine = choose_machine(&variables);
    settle_machine(&variables, machine);
    const struct batch *batch = choose_blocks(&variables).batch;
    if (batch->scheduler == &scheduler_slurm)
        return;
    add_error(findings, batch_home(batch), RULE_OTHER_SCHEDULER, NULL,
              "%s has the batch system '%s', and only Slurm can be asked", machine->name,
              batch->type);
    guard_raise(BATCHCFG_IO);
}

struct verifier *verifier_open(struct arena *arena, struct findings *findings,
                               const struct batchcfg_site *site, const struct request *request,
                               const batchcfg_verify_options *options)
{
    require_slurm(findings, site, request);
    bool one_case = names_one_case(site, request);
    /* A case that is to stand for the whole machine needs no layout from the model. */
    if (!one_case)
        request = request_with(arena, request, one_change(arena, "NTASKS", "-1"));
    struct verifier *verifier = NEW(arena, struct verifier);
    *verifier = (struct verifier){
        .arena = arena,
        .options = options,
        .slurm = {findings, &site->surroundings, options->timeout_ms},
        .report = {.findings = findings},
        .usual = job_open(arena, findings, site, request),
        .one_case = one_case,
    };
    check_project(verifier->usual);
    verifier->cluster = cluster_inquire(arena, &verifier->slurm);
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
               "the verification was interrupted after %zu of %zu calls of sbatch",
               verifier->called, verifier->planned);
}

/* Why the job is not put to sbatch, or NULL. */
static const char *reason_not_to_try(struct verifier *verifier, const struct test_job *test_job)
{
    const char *hazard = test_job->hazard;
    if (hazard || test_job->unknown) {
        report_add(&verifier->report, hazard ? BATCHCFG_WARNING : BATCHCFG_NOTE, test_job->at,
                   RULE_UNCHECKED, hazard ? NULL : test_job->remedy,
                   "a job for the queue '%s' is not tried with sbatch: %s", test_job->queue_name,
                   text_or(hazard, test_job->unknown));
        return text_or(hazard, test_job->unknown);
    }
    if (verifier->breakdown)
        return "Slurm has stopped answering";
    if (verifier->called < verifier->planned)
        return NULL;
    verifier->over_cap++;
    return "the limit on calls of sbatch was reached";
}

/* NULL if sbatch gives no ruling. */
static const struct ruling *ask_sbatch(struct verifier *verifier, const struct test_job *test_job,
                                       batchcfg_trial *trial)
{
    if ((trial->reply = reason_not_to_try(verifier, test_job)))
        return NULL;
    stop_if_cancelled(verifier);
    struct ruling *ruling = NEW(verifier->arena, struct ruling);
    *ruling = sbatch_test(verifier->arena, &verifier->slurm, &test_job->proposal);
    verifier->called++;
    show_progress(verifier);
    trial->reply = *ruling->reply.words ? ruling->reply.words : "sbatch gives no reason";
    if (reply_is_breakdown(ruling->reply)) {
        verifier->breakdown = &ruling->reply;
        return NULL;
    }
    trial->verdict = ruling->forecast.start ? "accepted" : "refused";
    trial->partition = ruling->forecast.partition;
    trial->start = ruling->forecast.start;
    return ruling;
}

static const char *how_to_see(const struct verifier *verifier, const struct test_job *test_job)
{
    return text_concat(verifier->arena, "to see the job, run: ", test_job->command);
}

/* `excess` is the limit that the job is beyond, or NULL. */
static void report_refusal(struct verifier *verifier, const struct test_job *test_job,
                           const char *words, const char *excess)
{
    if (report_once(&verifier->report, test_job->at, words))
        report_error(&verifier->report, test_job->at, RULE_JOB_REFUSED,
                     how_to_see(verifier, test_job), "Slurm refuses %s in the queue '%s': %s%s",
                     test_job->job, test_job->queue_name, words,
                     excess ? text_format(verifier->arena, " (%s)", excess) : "");
}

static void record_destination(struct verifier *verifier, const struct test_job *test_job,
                               const struct destination *destination)
{
    strings_add_new(verifier->arena, &verifier->partitions, destination->route.partition->name);
    if (!verifier->home && test_job->queue == verifier->usual->platform.batch->default_queue)
        verifier->home = arena_copy(verifier->arena, destination, sizeof *destination);
}

static void judge(struct verifier *verifier, const struct test_job *test_job,
                  const struct ruling *ruling, batchcfg_trial *trial)
{
    struct report *report = &verifier->report;
    struct destination destination = find_destination(report, verifier->cluster, test_job, ruling);
    size_t faults = report->faults;
    const char *excess = NULL;
    if (destination.route.partition) {
        record_destination(verifier, test_job, &destination);
        excess = audit_job(report, verifier->cluster, test_job, &destination);
        if (!verifier->one_case)
            audit_machine(report, verifier->cluster, test_job, &destination);
    }
    if (ruling && !trial->start)
        report_refusal(verifier, test_job, trial->reply, excess);
    else if (excess && report->faults == faults) /* or else the file's limit has been blamed */
        report_error(report, test_job->at, RULE_JOB_STUCK, how_to_see(verifier, test_job),
                     "%s would never run in the queue '%s': %s", test_job->job,
                     test_job->queue_name, excess);
    if (trial->start && (excess || destination.is_closed)) {
        trial->verdict = "stuck";
        trial->start = NULL;
    }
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
                              .verdict = "untried"};
    judge(verifier, test_job, ask_sbatch(verifier, test_job, trial), trial);
    return trial;
}

/* ---- All the trials ---- */

static test_job_list choose_cases(struct verifier *verifier)
{
    test_job_list all = verifier->one_case ? cases_of_user(&verifier->report, verifier->usual)
                                           : cases_of_machine(&verifier->report, verifier->usual);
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
        if (verifier->planned < cap && !(*test_job)->unknown && !(*test_job)->hazard)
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
        report_error(report, batch_home(batch), RULE_MISSING_SETTING,
                     "add <batch_submit>sbatch</batch_submit>",
                     "%s has no batch_submit, so CIME cannot submit its jobs",
                     verifier->usual->platform.machine->name);
    else if (!text_equal(submit, "sbatch"))
        report_note(report, batch_place(batch, BATCH_SUBMIT), RULE_UNCHECKED, NULL,
                    "'%s' is not called, since it might really submit: sbatch is asked instead",
                    submit);
    if (variables.count > 0)
        report_note(report, NULL, RULE_UNCHECKED, NULL,
                    "the environment sets %s, which sbatch obeys in place of a directive",
                    strings_join(verifier->arena, &variables, ", "));
    if (verifier->cluster->database_fault)
        report_note(report, NULL, RULE_UNCHECKED, NULL,
                    "the limits of QOS and accounts are not checked, since sacctmgr fails: %s",
                    verifier->cluster->database_fault);
    if (verifier->over_cap > 0)
        report_note(report, NULL, RULE_UNCHECKED, "to try them all, raise `max_trials`",
                    "the limit of %s of sbatch leaves %s untried",
                    text_count(verifier->arena, (long)verifier->planned, "call"),
                    text_count(verifier->arena, (long)verifier->over_cap, "test job"));
    if (verifier->called == 0)
        report_warning(report, NULL, RULE_UNCHECKED, NULL, "no job could be tried with sbatch");
}

void verifier_run(struct verifier *verifier, batchcfg_verification *result)
{
    *result =
        (batchcfg_verification){text_copy(verifier->arena, verifier->usual->platform.machine->name),
                                verifier->cluster->name,
                                verifier->cluster->version,
                                verifier->one_case,
                                NULL,
                                0};
    test_job_list test_jobs = choose_cases(verifier);
    LIST(const batchcfg_trial *) trials = {0};
    plan_calls(verifier, &test_jobs);
    FOR_EACH (const struct test_job *, test_job, test_jobs)
        LIST_PUSH(verifier->arena, trials, try_out(verifier, *test_job));
    result->trials = trials.items;
    result->trial_count = trials.count;
    if (verifier->breakdown)
        slurm_give_up(&verifier->slurm, "sbatch", *verifier->breakdown);
    if (!verifier->one_case && verifier->home)
        note_omissions(&verifier->report, verifier->cluster, verifier->usual->platform.batch,
                       verifier->home, &verifier->partitions);
    note_unchecked(verifier);
    if (verifier->report.faults > 0)
        guard_raise(BATCHCFG_INVALID);
    job_finish(verifier->usual, job_summary);
    if (findings_reach(verifier->report.findings, BATCHCFG_WARNING))
        guard_raise(BATCHCFG_INVALID);
}
