#include "run/submit.h"

#include "base/files.h"
#include "base/process.h"
#include "resolve/arguments.h"
#include "resolve/variables.h"
#include "run/chain.h"
#include "run/command.h"
#include "run/script.h"

struct submitter {
    struct arena *arena;
    struct findings *findings;
    const batchcfg_submit_options *options;
    const char *caseroot;
    const struct xml_node *id_node;
    const struct pattern *id_pattern;
    chain links;
    string_list queued; /* "job (id)" */
};

/* An id goes into the next command inside the file's own quoting, so it must need none. */
static bool is_job_id(const char *id)
{
    for (const char *at = id; *at; at++)
        if (!is_word(*at) && !is_one_of(*at, ".-+@:[]") && (unsigned char)*at < 0x80)
            return false;
    return *id && *id != '-' && text_is_utf8(id);
}

static void check_options(struct job *first, const batchcfg_submit_options *options)
{
    if (batch_is_none(&first->batch))
        refuse(first->findings, xml_place(first->machine->node), "no-batch-system",
               "run the output of `batchcfg launch` yourself",
               "%s has no batch system to submit to", first->machine->name);
    if (options->prereq && !is_job_id(options->prereq))
        refuse(first->findings, NULL, "bad-value", NULL, "the prerequisite '%s' is not a job id",
               options->prereq);
    const char *texts[] = {options->mail_user, options->batch_args};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i] && (strpbrk(texts[i], "\r\n") || !text_is_utf8(texts[i])))
            refuse(first->findings, NULL, "bad-value", NULL,
                   "'%s' holds a newline, or is not UTF-8", texts[i]);
    check_project(first);
}

static void compile_id_pattern(struct submitter *submitter, struct job *first)
{
    const char *text = batch_text(&first->batch, JOBID_PATTERN);
    submitter->id_node = batch_setting(&first->batch, JOBID_PATTERN);
    submitter->id_pattern = pattern_compile(submitter->arena, text_or(text, ""), PATTERN_SEARCH);
    pattern_require(submitter->id_pattern, submitter->findings, xml_place(submitter->id_node));
    if (submitter->id_pattern->groups == 0)
        refuse(submitter->findings, xml_place(submitter->id_node), "jobid-pattern", NULL,
               "%s needs a <jobid_pattern> with a group, or the job's id could not be read",
               first->machine->name);
}

struct comparison {
    struct job *job;
    const batchcfg_file *template_file;
    const char *expected;
};

static void render_expected(void *context)
{
    struct comparison *comparison = context;
    struct job *job = comparison->job;
    comparison->expected = comparison->template_file || job_template(job)
                               ? job_script(job, comparison->template_file)
                               : job_directive_text(job);
}

/* A script from an earlier run would quietly undo the flags of this one. */
static void warn_if_stale(struct submitter *submitter, const struct link *link,
                          const batchcfg_file *template_file)
{
    struct comparison comparison = {link->job, template_file, ""};
    struct findings ignored = {.arena = submitter->arena};
    job_try(link->job, &ignored, render_expected, &comparison);
    const struct source *script = path_read(submitter->arena, submitter->findings, link->script);
    string_list present = strings_split(submitter->arena, script->text, "\n", false);
    string_list expected = strings_split(submitter->arena, comparison.expected, "\n", false);
    FOR_EACH (const char *, line, expected)
        if (!strings_contain(&present, *line)) {
            add_warning(submitter->findings, &(struct place){.source = script}, "stale-script",
                        "to replace it, add --rewrite-scripts",
                        "this script is used as it is, although it lacks the line: %s", *line);
            return;
        }
}

/* Does all that can fail, short of touching the disk or the scheduler. */
static void prepare(struct submitter *submitter, struct link *link)
{
    const batchcfg_submit_options *options = submitter->options;
    const batchcfg_file *template_file =
        link == submitter->links.items ? options->template_file : NULL;
    link->script = path_join(submitter->arena, submitter->caseroot, job_script_name(link->job));
    link->id = integer_text(submitter->arena, (long)link->position);
    string_list ids = chain_dependencies(&submitter->links, link, options->prereq);
    submit_command(link->job, options, link->script, &ids);
    if (file_exists(link->script) && !options->rewrite_scripts)
        warn_if_stale(submitter, link, template_file);
    else if (!options->dry_run)
        link->script_text = job_script(link->job, template_file);
}

static const char *already_queued(const struct submitter *submitter)
{
    if (submitter->queued.count == 0)
        return "no earlier job was queued";
    return text_concat(submitter->arena, "already queued: ",
                       strings_join(submitter->arena, &submitter->queued, ", "));
}

/* Returns the job's id. */
static const char *run_command(struct submitter *submitter, const char *job, const char *command)
{
    struct arena *arena = submitter->arena;
    const char *argv[] = {
        "/bin/sh", "-c", "cd \"$1\" && eval \"set --; $2\"", "sh", submitter->caseroot,
        command,   NULL};
    struct process_result result = process_run(
        arena, submitter->findings, &(struct process){.argv = argv, .merge_output = true});
    const char *reply = text_printable(arena, result.output);
    if (result.end == PROCESS_EXITED && result.status > 0)
        refuse(submitter->findings, NULL, "submit-failed", already_queued(submitter),
               "%s was refused, with status %d:\n%s\nThe command was: %s", job, result.status,
               reply, command);
    const char *id = pattern_capture(submitter->id_pattern, reply, submitter->findings,
                                     xml_place(submitter->id_node));
    if (!id || !is_job_id(id))
        refuse(submitter->findings, xml_place(submitter->id_node), "jobid-pattern",
               text_concat(arena, "look at the queue before you submit again; ",
                           already_queued(submitter)),
               "%s may be queued all the same, but jobid_pattern finds no id in the reply:\n%s",
               job, reply);
    return id;
}

static const batchcfg_submitted_job *submit_link(struct submitter *submitter, struct link *link)
{
    struct arena *arena = submitter->arena;
    string_list ids = chain_dependencies(&submitter->links, link, submitter->options->prereq);
    batchcfg_submitted_job *entry = NEW(arena, batchcfg_submitted_job);
    entry->job = text_copy(arena, link->job->spec->name);
    entry->script = text_copy(arena, link->script);
    entry->command = submit_command(link->job, submitter->options, link->script, &ids);
    if (!submitter->options->dry_run)
        link->id = run_command(submitter, entry->job, entry->command);
    entry->id = link->id;
    return entry;
}

void submit_workflow(struct job *first, const batchcfg_submit_options *options,
                     batchcfg_submission *submission)
{
    struct arena *arena = first->arena;
    struct submitter submitter = {.arena = arena, .findings = first->findings, .options = options};
    check_options(first, options);
    submitter.caseroot = path_absolute(arena, variable_get(first, "CASEROOT"));
    submitter.links = chain_select(first, options);
    if (!options->dry_run)
        compile_id_pattern(&submitter, first);
    FOR_EACH (struct link, link, submitter.links)
        prepare(&submitter, link);
    job_finish(first);

    FOR_EACH (struct link, link, submitter.links)
        if (link->script_text)
            file_replace(arena, first->findings, link->script, link->script_text, true);
    const batchcfg_submitted_job **jobs =
        NEW_ARRAY(arena, const batchcfg_submitted_job *, submitter.links.count);
    submission->jobs = jobs;
    FOR_EACH (struct link, link, submitter.links) {
        jobs[submission->job_count] = submit_link(&submitter, link);
        submission->job_count++;
        LIST_PUSH(arena, submitter.queued,
                  text_format(arena, "%s (%s)", link->job->spec->name, link->id));
    }
}
