#include "run/reply.h"

#include "base/process.h"

#include <signal.h>

enum {
    GRACE_MS = 5000,      /* for a running submit command to answer, once the caller cancels */
    TIMEOUT_STATUS = 124, /* of timeout(1) */
    SIGNAL_STATUS = 128,  /* the shell adds it to the number of the signal that killed a command */
    SSH_STATUS = 255,     /* for a lost connection */
};

struct reply_reader {
    struct job *job;
    const struct pattern *pattern;
    const struct place *at;
    const char *opening; /* what stands before the id in the scheduler's own reply; may be "" */
};

bool is_job_id(const char *id)
{
    for (const char *at = id; *at; at++)
        if (!is_word(*at) && !is_one_of(*at, ".-+@:[]") && (unsigned char)*at < 0x80)
            return false;
    return *id && *id != '-' && text_is_utf8(id);
}

static const char *opening_of(struct arena *arena, const struct scheduler *scheduler)
{
    const char *id = scheduler ? strstr(scheduler->reply, scheduler->id) : NULL;
    return id ? text_slice(arena, scheduler->reply, (size_t)(id - scheduler->reply)) : "";
}

struct reply_reader *reply_reader_open(struct job *job)
{
    const char *text = text_or(batch_text(job->platform.batch, JOBID_PATTERN), "");
    struct reply_reader *reader = NEW(job->arena, struct reply_reader);
    *reader = (struct reply_reader){job, pattern_compile(job->arena, text, PATTERN_SEARCH),
                                    batch_place(job->platform.batch, JOBID_PATTERN),
                                    opening_of(job->arena, job->platform.batch->scheduler)};
    pattern_require(reader->pattern, job->findings, reader->at);
    if (reader->pattern->groups == 0)
        refuse(job->findings, reader->at, RULE_JOBID_PATTERN, NULL,
               "%s needs a <jobid_pattern> with a group, or the job's id could not be read",
               job->platform.machine->name);
    return reader;
}

const struct place *reply_pattern_place(const struct reply_reader *reader)
{
    return reader->at;
}

struct id_search {
    const struct reply_reader *reader;
    const char *text;
    const char *id;
};

static void capture(void *context)
{
    struct id_search *search = context;
    search->id = pattern_capture(search->reader->pattern, search->text,
                                 &(struct findings){.arena = search->reader->job->arena}, NULL);
}

/* A pattern that gives up must not hide that the command has run. */
static const char *id_in(const struct reply_reader *reader, const char *text)
{
    struct id_search search = {reader, text, NULL};
    guard_try(capture, &search);
    return search.id && is_job_id(search.id) ? search.id : NULL;
}

/* The id on the line that the scheduler itself prints, whatever a site's wrapper adds. */
static const char *announced_id(const struct reply_reader *reader, const char *text)
{
    string_list lines = strings_split(reader->job->arena, text, "\n", false);
    FOR_EACH (const char *, line, lines)
        if (*reader->opening && text_starts(*line, reader->opening))
            return id_in(reader, *line);
    return NULL;
}

/* Stderr is where banners go, so it is believed only if stdout cannot hold an id. */
static const char *likely_id(const struct reply_reader *reader, const char *output,
                             const char *errors)
{
    const char *id = id_in(reader, output);
    if (id || strpbrk(output, "0123456789"))
        return id;
    id = id_in(reader, errors);
    if (id)
        add_warning(reader->job->findings, reader->at, RULE_JOBID_PATTERN,
                    "check that the scheduler's queue has a job with that id",
                    "the id %s is from the submit command's stderr, since its stdout has none", id);
    return id;
}

/* The request may have arrived, and only its answer been lost. */
static bool lost_contact(struct arena *arena, const char *text)
{
    static const char *const signs[] = {
        "timed out",        "timeout",           "time out",    "zero bytes were transmitted",
        "connection reset", "connection closed", "broken pipe", "unexpected message",
        "end of file",      "receive failure",
    };
    const char *lower = text_lower(arena, text);
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(lower, signs[i]))
            return true;
    return false;
}

/* PBS refuses with the low byte of its own error number, which is 153 or more for the first hundred
 * of them. The signals above SIGXCPU do not end a submit command in practice. */
static bool was_cut_off(struct process_result result)
{
    bool by_signal = result.status > SIGNAL_STATUS && result.status <= SIGNAL_STATUS + SIGXCPU;
    return result.end != PROCESS_EXITED || result.status < 0 || result.status == TIMEOUT_STATUS ||
           result.status == SSH_STATUS || by_signal;
}

static const char *failure_of(struct arena *arena, struct process_result result)
{
    if (result.end == PROCESS_TIMED_OUT)
        return "was interrupted before it had answered";
    if (result.end == PROCESS_TOO_LOUD)
        return "printed too much, and was stopped";
    if (result.status < 0)
        return "was killed";
    if (was_cut_off(result))
        return text_format(arena, "was killed or cut off, with status %d", result.status);
    return result.status ? text_format(arena, "ended with status %d", result.status) : NULL;
}

struct submit_reply reply_to(const struct reply_reader *reader, const char *command,
                             const char *folder, const batchcfg_submit_options *options)
{
    struct arena *arena = reader->job->arena;
    const char *argv[] = {"/bin/sh", "-c", command, NULL};
    struct process process = {.argv = argv,
                              .inherited = reader->job->platform.site->surroundings.environment,
                              .folder = folder,
                              .supervised = true,
                              .should_stop = options->is_cancelled,
                              .context = options->context,
                              .grace_ms = GRACE_MS};
    struct process_result result = process_run(arena, reader->job->findings, &process);
    const char *output = text_printable(arena, result.output);
    const char *errors = text_printable(arena, result.errors);
    struct submit_reply reply = {
        .failure = failure_of(arena, result),
        .text = text_trim(arena, text_format(arena, "%s\n%s", output, errors))};
    reply.id = announced_id(reader, reply.text);
    if (!reply.id && !reply.failure)
        reply.id = likely_id(reader, output, errors);
    if (reply.id)
        reply.fate = FATE_QUEUED;
    else if (!reply.failure)
        reply.fate = FATE_NO_ID;
    else if (was_cut_off(result) || lost_contact(arena, reply.text) ||
             (!*reader->opening && id_in(reader, output)))
        reply.fate = FATE_UNKNOWN;
    else
        reply.fate = FATE_REFUSED;
    return reply;
}
