/* batchcfg submit */
#include "json.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static volatile sig_atomic_t caught_signal;

static void note_signal(int number)
{
    caught_signal = number;
}

/* Dying at once could leave a job in the queue that nobody was told of. */
static void put_off_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (signal(numbers[i], note_signal) == SIG_IGN) /* as under nohup */
            signal(numbers[i], SIG_IGN);
}

static void obey_signal(void)
{
    if (!caught_signal)
        return;
    fflush(stdout);
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

static bool is_cancelled(void *context)
{
    (void)context;
    return caught_signal != 0;
}

static void print_id(const batchcfg_submitted_job *job, void *context)
{
    (void)context;
    printf("%s %s\n", job->job, job->id);
    fflush(stdout);
}

static void say_waiting(const char *lock, void *context)
{
    (void)context;
    fprintf(stderr, "batchcfg: waiting for another submission, which holds %s\n", lock);
}

/* The jobs are queued whatever becomes of stdout, so their ids must not be lost with it. */
static void rescue_ids(const batchcfg_submission *submission)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    for (size_t i = 0; i < submission->job_count; i++)
        fprintf(stderr, "batchcfg: queued: %s %s\n", submission->jobs[i]->job,
                submission->jobs[i]->id);
}

static json_t *json_submission(const batchcfg_submission *submission, bool dry_run)
{
    json_t *jobs = json_array();
    for (size_t i = 0; i < submission->job_count; i++) {
        json_t *job = json_object();
        json_put_text(job, "job", submission->jobs[i]->job);
        json_put_text(job, "id", submission->jobs[i]->id);
        json_put_text(job, "command", submission->jobs[i]->command);
        json_put_text(job, "script", submission->jobs[i]->script);
        json_push(jobs, job);
    }
    json_t *object = json_object();
    json_put(object, "dry_run", json_boolean(dry_run));
    json_put(object, "jobs", jobs);
    return object;
}

static void print_submission(const struct invocation *invocation,
                             const batchcfg_submission *submission)
{
    if (invocation->format == FORMAT_JSON) {
        json_print(invocation, json_submission(submission, invocation->submit.dry_run));
        return;
    }
    for (size_t i = 0; invocation->submit.dry_run && i < submission->job_count; i++) {
        const batchcfg_submitted_job *job = submission->jobs[i];
        printf("# %s, with the id %s\n%s\n", job->job, job->id, job->command);
    }
}

static batchcfg_status submit(const struct invocation *invocation, const batchcfg_site *site,
                              batchcfg_submission **submission)
{
    char *mail_types = joined(&invocation->mail_types, ",");
    char *batch_args = joined(&invocation->batch_args, " ");
    batchcfg_submit_options options = invocation->submit;
    options.mail_types = mail_types;
    options.batch_args = batch_args;
    options.include_jobs = invocation->include_jobs.items;
    options.skip_jobs = invocation->skip_jobs.items;
    options.template_file = invocation->template_file.path ? &invocation->template_file : NULL;
    options.on_queued = invocation->format == FORMAT_JSON ? NULL : print_id;
    options.on_waiting = say_waiting;
    options.is_cancelled = is_cancelled;
    if (!options.dry_run)
        put_off_signals();
    batchcfg_status status = batchcfg_submit(site, invocation->values, &invocation->job, &options,
                                             invocation->diagnostics, submission);
    free(mail_types);
    free(batch_args);
    return status;
}

static enum exit_status run(struct invocation *invocation)
{
    batchcfg_site *site;
    batchcfg_submission *submission = NULL;
    batchcfg_status status = load_site(invocation, &site);
    if (status == BATCHCFG_OK)
        status = submit(invocation, site, &submission);
    enum exit_status exit_status = conclude(invocation, status);
    if (submission && submission->job_count > 0) /* after a failure too: those jobs are queued */
        print_submission(invocation, submission);
    if (submission && !invocation->submit.dry_run)
        rescue_ids(submission);
    batchcfg_submission_free(submission);
    batchcfg_site_free(site);
    obey_signal();
    return exit_status;
}

const struct command submit_command = {
    .name = "submit",
    .operands = "",
    .summary = "Bring the job scripts up to date, and queue the workflow's jobs.",
    .description = "Write or update the job scripts in the case directory, or else in the current "
                   "folder. Then queue the workflow's jobs in order, starting at --job, and print "
                   "their ids. Nothing is written or queued until every job has been worked out. "
                   "This does not build the model or write its namelists.",
    .statuses[EXIT_DONE] = "Every job was queued or, with --dry-run, every command was printed.",
    .statuses[EXIT_FINDINGS] = "The case has no answer, a script could not be used, or the "
                               "scheduler refused a job. Jobs whose ids were printed stay queued.",
    .examples = "  batchcfg submit --compset F2000SCREAMv1 --project m1234 --exe ./e3sm.exe\n"
                "  batchcfg submit --caseroot ~/cases/run1 --dry-run -a=\"--gpu-bind=none\"\n",
    .flags = FOR_A_JOB | FOR_TEMPLATE | FOR_SUBMIT,
    .run = run,
};
