#include "run/submit.h"

#include "base/files.h"
#include "base/writing.h"
#include "job/guess.h"
#include "job/lines.h"
#include "job/passing.h"
#include "job/resolver.h"
#include "run/case_files.h"
#include "run/chain.h"
#include "run/command.h"
#include "run/launch.h"
#include "run/reply.h"
#include "run/script.h"
#include "run/script_file.h"

#include <errno.h>
#include <poll.h>

#define LOCK_FILE ".batchcfg.lock"
#define LOOK_FIRST "look at the queue before you submit again; "

enum { LOCK_POLL_MS = 20 };

struct submitter {
    struct arena *arena;
    struct findings *findings;
    struct job *first;
    const batchcfg_submit_options *options;
    const char *caseroot;
    const struct reply_reader *reader;
    chain links;
    struct arena *lock;
    batchcfg_submission *submission;
};

static void check_options(struct job *first, const batchcfg_submit_options *options)
{
    if (batch_is_none(first->platform.batch))
        refuse(first->findings, first->platform.machine->at, RULE_NO_BATCH_SYSTEM,
               "get the job's launch line, and run that yourself",
               "%s has no batch system to submit to", first->platform.machine->name);
    if (options->keep_scripts && options->rewrite_scripts) {
        add_error(first->findings, NULL, RULE_USAGE,
                  "give only one of `keep_scripts` and `rewrite_scripts`",
                  "scripts cannot be both kept and rewritten");
        guard_raise(BATCHCFG_MISUSE);
    }
    if (options->prereq && !is_job_id(options->prereq))
        refuse(first->findings, NULL, RULE_BAD_VALUE, NULL, "the prerequisite '%s' is not a job id",
               options->prereq);
    const char *texts[] = {options->mail_user, options->batch_args};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i] && (strpbrk(texts[i], "\r\n") || !text_is_utf8(texts[i])))
            refuse(first->findings, NULL, RULE_BAD_VALUE, NULL,
                   "'%s' holds a newline, or is not UTF-8", texts[i]);
}

/* The job starts in CASEROOT, where a relative path would no longer lead to it. */
static struct job *with_absolute_caseroot(struct job *job)
{
    const char *caseroot = variable_get(job->variables, VAR(CASEROOT));
    if (*caseroot == '/')
        return job;
    return job_reopen(job, job->spec,
                      one_change(job->arena, "CASEROOT", path_absolute(job->arena, caseroot)),
                      NULL);
}

static struct job *job_with_template(const struct job *job, const struct source *template)
{
    struct request *request = request_with(job->arena, job->request->as_given, NULL);
    request->template_file = template;
    return job_open(job->arena, job->findings, job->platform.site, request);
}

/* Does what it can without looking at the folder. */
static void prepare(struct submitter *submitter, struct link *link, bool is_first)
{
    struct arena *arena = submitter->arena;
    const struct source *template = submitter->first->request->template_file;
    if (is_first && template && link->job != submitter->first) /* that job is skipped */
        link->job = job_with_template(link->job, template);
    link->script = path_join(arena, submitter->caseroot, job_script_name(link->job));
    check_passing(link->job);
    if (!link->only_shown)
        link->file = script_file_open(link->job, link->script);
}

/* Does all else that can fail, short of writing or asking the scheduler. */
static void judge(struct submitter *submitter, struct link *link)
{
    const batchcfg_submit_options *options = submitter->options;
    if (link->file) {
        check_later_segments(link->job, options);
        link->job = script_file_judge(link->file, options);
    }
    check_project(link->job);
    string_list ids = chain_dependencies(&submitter->links, link, options->prereq);
    submit_command(link->job, options, link->script, &ids);
}

static const char *already_queued(const struct submitter *submitter)
{
    const batchcfg_submission *submission = submitter->submission;
    struct buffer text = {.arena = submitter->arena};
    for (size_t i = 0; i < submission->job_count; i++)
        buffer_format(&text, "%s%s (%s)", i ? ", " : "already queued: ", submission->jobs[i]->job,
                      submission->jobs[i]->id);
    return text.length ? buffer_text(&text) : "no earlier job was queued";
}

static void stop_if_cancelled(const struct submitter *submitter)
{
    const batchcfg_submit_options *options = submitter->options;
    if (options->is_cancelled && options->is_cancelled(options->context))
        refuse(submitter->findings, NULL, RULE_INTERRUPTED, already_queued(submitter),
               "the submission was interrupted, and %s is not queued",
               submitter->links.items[submitter->submission->job_count].job->spec->name);
}

/* A scheduler copies a script while its submit command runs. Until the last has, nobody else may
 * replace one. Where we can make no file, we can make no script either. */
static void lock_folder(struct submitter *submitter)
{
    const char *path = path_join(submitter->arena, submitter->caseroot, LOCK_FILE);
    const batchcfg_submit_options *options = submitter->options;
    int error;
    for (long tries = 1; (error = lock_try(submitter->lock, path)) == EWOULDBLOCK; tries++) {
        arena_reset(submitter->lock);
        if (tries == 1 && options->on_waiting)
            options->on_waiting(path, options->context);
        stop_if_cancelled(submitter);
        poll(NULL, 0, LOCK_POLL_MS);
    }
    if (error && error != EACCES && error != EROFS)
        add_warning(submitter->findings, NULL, RULE_NO_LOCK,
                    "submit one case at a time here, or give each case a folder of its own",
                    "%s cannot be locked (%s), so another submission at this moment could replace "
                    "a script before it is queued",
                    submitter->caseroot, strerror(error));
}

static void refuse_unless_clean(const struct submitter *submitter,
                                const batchcfg_submitted_job *entry,
                                const struct submit_reply *reply)
{
    struct findings *findings = submitter->findings;
    if (reply->fate == FATE_QUEUED && !reply->failure)
        return;
    const char *queued = already_queued(submitter);
    const char *look = text_concat(submitter->arena, LOOK_FIRST, queued);
    if (reply->fate == FATE_NO_ID)
        refuse(findings, reply_pattern_place(submitter->reader), RULE_JOBID_PATTERN, look,
               "%s may be queued all the same, but jobid_pattern finds no id in the reply:\n%s",
               entry->job, reply->text);
    static const char *const verdicts[] = {[FATE_QUEUED] = "is queued, but",
                                           [FATE_REFUSED] = "was refused:",
                                           [FATE_UNKNOWN] = "may be queued:"};
    refuse(findings, NULL, RULE_SUBMIT_FAILED, reply->fate == FATE_REFUSED ? queued : look,
           "%s %s the submit command %s%s%s\nThe command was: %s", entry->job,
           verdicts[reply->fate], reply->failure, *reply->text ? "\n" : "", reply->text,
           entry->command);
}

static void submit_link(struct submitter *submitter, struct link *link,
                        batchcfg_submitted_job *entry)
{
    struct arena *arena = submitter->arena;
    const batchcfg_submit_options *options = submitter->options;
    string_list ids = chain_dependencies(&submitter->links, link, options->prereq);
    entry->job = text_copy(arena, link->job->spec->name);
    entry->script = text_copy(arena, link->script);
    entry->command = submit_command(link->job, options, link->script, &ids);
    stop_if_cancelled(submitter);
    struct submit_reply reply = {.fate = FATE_QUEUED, .id = link->id};
    if (!options->dry_run)
        reply = reply_to(submitter->reader, entry->command, submitter->caseroot, options);
    entry->id = link->id = reply.id;
    submitter->submission->job_count += reply.fate == FATE_QUEUED;
    if (reply.fate == FATE_QUEUED && options->on_queued && !options->dry_run)
        options->on_queued(entry, options->context);
    refuse_unless_clean(submitter, entry, &reply);
}

static void submit_links(struct submitter *submitter)
{
    const batchcfg_submitted_job **jobs =
        NEW_ARRAY(submitter->arena, const batchcfg_submitted_job *, submitter->links.count);
    submitter->submission->jobs = jobs;
    FOR_EACH (struct link, link, submitter->links) {
        batchcfg_submitted_job *entry = NEW(submitter->arena, batchcfg_submitted_job);
        *jobs++ = entry;
        submit_link(submitter, link, entry);
    }
}

static void write_and_submit(void *context)
{
    struct submitter *submitter = context;
    bool real = !submitter->options->dry_run;
    if (real)
        lock_folder(submitter);
    FOR_EACH (struct link, link, submitter->links)
        judge(submitter, link);
    job_check_launch(submitter->first);
    job_finish(submitter->first, job_summary);
    stop_if_cancelled(submitter);
    FOR_EACH (struct link, link, submitter->links)
        if (real && link->file)
            script_file_write(link->file);
    if (real)
        store_submit_options(submitter->first, submitter->options, submitter->caseroot);
    submit_links(submitter);
}

void submit_workflow(struct job *first, const batchcfg_submit_options *options,
                     batchcfg_submission *submission)
{
    struct arena *arena = first->arena;
    first = with_absolute_caseroot(first);
    struct submitter submitter = {
        .arena = arena,
        .findings = first->findings,
        .first = first,
        .options = options,
        .caseroot = path_absolute(arena, variable_get(first->variables, VAR(CASEROOT))),
        .lock = arena_child(arena),
        .submission = submission};
    check_options(first, options);
    check_case_layout(first);
    if (!folder_exists(submitter.caseroot))
        refuse_io(first->findings, "submit from", submitter.caseroot,
                  file_exists(submitter.caseroot) ? ENOTDIR : ENOENT);
    submitter.links = chain_select(first, options);
    submitter.reader = reply_reader_open(first);
    bool is_first = true;
    FOR_EACH (struct link, link, submitter.links) {
        prepare(&submitter, link, is_first && !link->only_shown);
        is_first &= link->only_shown;
    }

    batchcfg_status status = guard_run(write_and_submit, &submitter);
    arena_reset(submitter.lock); /* the arena itself lives on, in the result */
    if (status != BATCHCFG_OK)
        guard_raise(status);
}
