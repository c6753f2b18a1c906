#include "review/preview.h"

#include "job/booking.h"
#include "job/launcher.h"
#include "job/limits.h"
#include "job/lines.h"
#include "job/origin.h"
#include "job/passing.h"
#include "job/plan.h"
#include "job/resolver.h"
#include "review/case_checks.h"
#include "run/chain.h"
#include "run/command.h"
#include "run/launch.h"
#include "run/script_file.h"

/* ---- A script that the case has already ---- */

static const char *directives_in_lines(struct job *job)
{
    return directive_difference(job, &(struct source){.path = "", .text = ""});
}

/* If the user's values or overlays change the directives, the preview is of another job than the
 * script's. */
static bool is_as_stored(struct job *job)
{
    const struct batchcfg_site *site = job->platform.site;
    struct request bare = {.options = job->request->options};
    bare.options.job = job->spec->name;
    bare.options.directives = bare.options.drops = NULL;
    return site->overlays.count == 0 && !site->has_added_blocks &&
           text_equal(try_case(job->arena, site, &bare, NULL, directives_in_lines).answer,
                      directives_in_lines(job));
}

/* The job with that script. CIME's arguments outrank each of its lines, whoever wrote it. */
static struct job *with_script(const struct job *job, const struct source *script)
{
    struct script_head *head = arena_copy(job->arena, script_head(job, script), sizeof *head);
    FOR_EACH (const struct line *, entry, head->own) {
        struct line *line = arena_copy(job->arena, *entry, sizeof *line);
        line->is_users = false;
        *entry = line;
    }
    struct job *scripted = arena_copy(job->arena, job, sizeof *job);
    scripted->head = head;
    trap_warn(job->findings, head->unread, trap_unread_directive(job->arena, head));
    return scripted;
}

/* The job as its script in the case has it, or NULL if that is not what would be submitted. */
static struct job *scripted_job(struct job *job)
{
    const char *path = case_script(job->variables);
    if (!path || batch_is_none(job->platform.batch))
        return NULL;
    struct storage storage = site_storage(job->arena, job->platform.site);
    struct source *script = storage_read(&storage, job->findings, &(batchcfg_file){.path = path});
    script->path = path_join(job->arena, site_folder(job->platform.site), path_name(path));
    const char *difference = directive_difference(job, script);
    if (*difference && !is_as_stored(job))
        return NULL;
    if (*difference)
        add_warning(job->findings, &(struct place){.source = script}, RULE_STALE_SCRIPT,
                    "to have CIME write the script again, run ./case.setup --reset",
                    "the job gets this script's directives, marked -, and not those that the "
                    "case's settings give, marked +:%s",
                    difference);
    return with_script(job, script);
}

static void add_scripts_directives(batchcfg_plan *plan, const struct job *job)
{
    directive_list directives = {0};
    FOR_EACH (const struct line *const, line, job->head->own) {
        const struct place *at = (*line)->at;
        const char *start = at->source->text + at->line_start;
        const char *text = text_slice(job->arena, start, strcspn(start, "\r\n"));
        LIST_PUSH(job->arena, directives,
                  directive_new(job->arena, at, text_printable(job->arena, text)));
    }
    plan->directives = directives.items;
    plan->directive_count = directives.count;
}

static const char *fill_directives(struct job *job)
{
    job_directives(job);
    return "";
}

/* The script needs no snippet to be run, but the traps of the lines behind it still hold. */
static void warn_of_directives(struct job *job)
{
    struct findings traps = {.arena = job->arena};
    if (ask_job(job, fill_directives, &traps))
        findings_merge(job->findings, &traps);
}

/* ---- What the options say ---- */

/* The use of any of the keys that is in force, if its value is known. */
static const struct use *known_use(const struct uses *uses, const char *keys)
{
    const struct use *use = uses_find(uses, keys);
    return use && use->option->value && !use->given->doubt &&
                   !option_has_reference(use->option->value)
               ? use
               : NULL;
}

static struct tally tally_of(struct arena *arena, const struct uses *uses)
{
    struct tally tally = {0};
    FOR_EACH (const struct use *const, use, uses->list)
        if ((*use)->part == 0 && !(*use)->outranked_by && !(*use)->given->doubt)
            tally_use(arena, &tally, uses->reader, *use);
    return tally;
}

static long gpus_of(struct arena *arena, const struct uses *uses, const batchcfg_plan *plan)
{
    struct tally tally = tally_of(arena, uses);
    long sharing;
    if (tally.gpus_per_node.number)
        return tally.gpus_per_node.number;
    if (tally.gpus_per_task.number)
        return tally.gpus_per_task.number * plan->tasks_per_node;
    if (integer_parse(text_or(uses_value(uses, "--ntasks-per-gpu"), ""), &sharing) && sharing > 0)
        return divide_up(plan->tasks_per_node, sharing);
    return divide_up(tally.gpus.number, plan->num_nodes);
}

/* Some machines give another count than the tasks for the option that means them, so only a change
 * in it says anything. */
static void take_size(batchcfg_plan *plan, const struct tally *real, const struct tally *usual)
{
    if (real->tasks_per_node.number && real->tasks_per_node.number != usual->tasks_per_node.number)
        plan->tasks_per_node = real->tasks_per_node.number;
    if (real->tasks.number && real->tasks.number != usual->tasks.number) {
        plan->total_tasks = real->tasks.number;
        plan->num_nodes = divide_up(plan->total_tasks, plan->tasks_per_node);
    }
    if (real->nodes.number)
        plan->num_nodes = real->nodes.number;
}

/* A line of a script, a stored argument or the environment can outrank what CIME chose. That has
 * been held against the queue's limits, and so must this be. */
static void take_booking(batchcfg_plan *plan, const struct job *job, const struct uses *uses)
{
    struct arena *arena = job->arena;
    const struct batch *batch = job->platform.batch;
    const struct use *queue = known_use(uses, keys_that_pass_queue(arena, batch));
    const struct use *time = known_use(uses, batch->scheduler->time_key);
    struct ask ask = {.job = plan->job,
                      .queue = plan->queue,
                      .extent = {plan->num_nodes, plan->total_tasks},
                      .time = time_as_read(arena, batch, plan->walltime),
                      .zero_is_unlimited = true};
    const struct use *culprit =
        plan->num_nodes != job->layout->nodes ? tally_of(arena, uses).nodes.use : NULL;
    if (culprit && culprit->given->origin != FROM_SCRIPT && plan->num_nodes > job->layout->nodes &&
        job->platform.site->is_case)
        add_warning(job->findings, culprit->given->at, RULE_IDLE_NODES,
                    text_concat(arena, "change or remove ", use_in_words(arena, culprit)),
                    "%s pays for %ld nodes, and its tasks need only %ld", plan->job,
                    (long)plan->num_nodes, job->layout->nodes);
    if (queue && !is_chosen_by_queue(queue->given->line) &&
        !text_equal(queue->option->value, ask.queue)) {
        plan->queue = ask.queue = text_printable(arena, queue->option->value);
        culprit = queue;
    }
    struct duration given = time ? time_as_read(arena, batch, time->option->value) : ask.time;
    if (time && given.form && given.seconds != ask.time.seconds) {
        plan->walltime = time->option->value;
        ask.time = given;
        culprit = time;
    }
    if (ask.time.form)
        plan->node_hours = (double)plan->num_nodes * (double)ask.time.seconds / HOUR;
    if (!culprit)
        return;
    ask.queue_at = ask.time_at = culprit->given->at;
    ask.help = text_format(arena, "change or remove %s", use_in_words(arena, culprit));
    check_ask(job->findings, &job->platform, &ask);
}

/* `usual` is the same job without any script of the case's. */
static void take_options(batchcfg_previewed_job *entry, batchcfg_plan *plan, struct job *job,
                         struct job *usual)
{
    const struct scheduler *scheduler = job->platform.batch->scheduler;
    if (!scheduler) {
        entry->account = variable_get(job->variables, VAR(CHARGE_ACCOUNT));
        return;
    }
    struct uses uses = job_uses(job, NULL);
    struct uses usual_uses = job == usual ? uses : job_uses(usual, NULL);
    struct tally real = tally_of(job->arena, &uses);
    struct tally expected = tally_of(job->arena, &usual_uses);
    take_size(plan, &real, &expected);
    take_booking(plan, job, &uses);
    entry->account =
        text_printable(job->arena, text_or(uses_value(&uses, scheduler->account_keys), ""));
    entry->gpus_per_node = gpus_of(job->arena, &uses, plan);
}

/* ---- The commands ---- */

/* What batchcfg cannot work out here is no fault of the case's. */
static bool is_our_inability(const batchcfg_diagnostic *fault)
{
    return finding_is(fault, RULE_SHELL_NOT_ALLOWED) || finding_is(fault, RULE_SHELL_FAILED) ||
           finding_is(fault, RULE_MISSING_VARIABLE) || finding_is(fault, RULE_NO_LAUNCHER);
}

/* Says whether the part could be made. The rest of the preview stands without it. */
static bool try_part(struct job *job, const char *part, guarded_fn *make, void *context)
{
    struct findings own = {.arena = job->arena};
    if (variables_try(job->variables, &own, make, context)) {
        findings_merge(job->findings, &own);
        return true;
    }
    batchcfg_diagnostic fault = *LIST_LAST(own.list);
    fault.severity = is_our_inability(&fault) ? BATCHCFG_NOTE : BATCHCFG_WARNING;
    fault.message = text_format(job->arena, "the %s of %s is not known: %s", part, job->spec->name,
                                fault.message);
    finding_copy(job->findings, &fault);
    return false;
}

struct submitting {
    struct job *job;
    batchcfg_previewed_job *entry;
    string_list ids;
};

static void make_command(void *context)
{
    const struct submitting *of = context;
    const batchcfg_submit_options options = BATCHCFG_SUBMIT_OPTIONS_INIT;
    of->entry->command = submit_command(of->job, &options, of->entry->script, &of->ids);
}

struct launching {
    struct job *job;
    batchcfg_launcher launcher;
};

static void make_launch_line(void *context)
{
    struct launching *of = context;
    of->launcher.command = job_launch_command(of->job);
}

static void make_environment(void *context)
{
    struct launching *of = context;
    batchcfg_launcher whole = {0};
    job_launch(of->job, &whole);
    of->launcher = whole;
}

/* CIME sets the environment itself, so what we could not write as shell code is of no concern. */
static const batchcfg_launcher *launcher_of(struct job *job)
{
    struct launching *of = NEW(job->arena, struct launching);
    *of = (struct launching){job, {.exports = ""}};
    if (!try_part(job, "launch line", make_launch_line, of))
        return NULL;
    variables_try(job->variables, &(struct findings){.arena = job->arena}, make_environment, of);
    return &of->launcher;
}

/* Where a job gets whole nodes, only its launcher may ask for their GPUs. */
static long gpus_of_launch(struct job *job, const batchcfg_preview *preview,
                           const batchcfg_plan *plan)
{
    given_list line = {0};
    if (preview->launcher)
        LIST_PUSH(job->arena, line, (struct given){.text = preview->launcher->command});
    struct uses uses = launcher_uses(job->arena, line);
    long gpus = gpus_of(job->arena, &uses, plan);
    return gpus ? gpus : variable_integer(job->variables, VAR(NGPUS_PER_NODE), 0);
}

/* ---- The preview ---- */

static batchcfg_previewed_job *preview_job(const chain *links, const struct link *link,
                                           bool scripts_stand)
{
    struct job *usual = link->job;
    struct arena *arena = usual->arena;
    batchcfg_plan *plan = NEW(arena, batchcfg_plan);
    batchcfg_previewed_job *entry = NEW(arena, batchcfg_previewed_job);
    const char *caseroot = path_absolute(arena, variable_get(usual->variables, VAR(CASEROOT)));
    *entry = (batchcfg_previewed_job){
        .plan = plan, .script = path_join(arena, caseroot, job_script_name(usual)), .id = link->id};
    plan_describe(plan, usual);
    struct job *job = scripts_stand ? scripted_job(usual) : NULL;
    if (job) {
        add_scripts_directives(plan, job);
        warn_of_directives(usual);
    } else {
        job = usual;
        plan_add_directives(plan, job);
    }
    plan_add_arguments(plan, usual);
    take_options(entry, plan, job, usual);
    if (!batch_is_none(job->platform.batch))
        try_part(job, "submit command", make_command,
                 &(struct submitting){job, entry, chain_dependencies(links, link, NULL)});
    return entry;
}

/* An old release's way with the archive job is the same for every case, healthy or not. */
static void soften_release_traps(struct findings *findings, size_t first)
{
    for (size_t i = first; i < findings->list.count; i++)
        if (finding_is(findings->list.items[i], RULE_RELEASE_TRAP))
            findings->list.items[i]->severity = BATCHCFG_NOTE;
}

static const char *set_by_case(struct job *job, const char *name)
{
    const struct variable *variable = variable_named(job->arena, name);
    return variable_is_set_by_case(job->variables, variable)
               ? variable_get(job->variables, variable)
               : NULL;
}

static long count_segments(struct job *job)
{
    const char *text = text_or(set_by_case(job, "RESUBMIT"), "0");
    return 1 + greatest(0, value_as_integer(job->findings, "RESUBMIT", text, TYPE_INTEGER, NULL));
}

static previewed_job_list preview_jobs(struct job *asked, batchcfg_preview *preview,
                                       bool scripts_stand)
{
    struct findings *findings = asked->findings;
    size_t known = findings->list.count;
    chain links = chain_foresee(asked);
    soften_release_traps(findings, known);
    previewed_job_list jobs = {0};
    FOR_EACH (const struct link, link, links) {
        known = findings->list.count;
        batchcfg_previewed_job *entry = preview_job(&links, link, scripts_stand);
        LIST_PUSH(asked->arena, jobs, entry);
        if (link->job != asked) {
            soften_release_traps(findings, known);
            continue;
        }
        if (entry->gpus_per_node == 0 && !asked->layout->is_sized)
            entry->gpus_per_node = gpus_of_launch(asked, preview, entry->plan);
        preview->main_job = entry;
        preview->node_hours = entry->plan->node_hours * (double)preview->segments;
    }
    return jobs;
}

previewed_job_list preview_case(struct job *asked, batchcfg_preview *preview)
{
    bool is_case = asked->platform.site->is_case;
    bool scripts_stand = is_case && check_locked_files(asked);
    check_idle_nodes(asked);
    *preview = (batchcfg_preview){.name = variable_get(asked->variables, VAR(CASE)),
                                  .grid = text_or(set_by_case(asked, "GRID"), ""),
                                  .srcroot = "",
                                  .launcher = asked->layout->is_sized ? NULL : launcher_of(asked),
                                  .segments = count_segments(asked)};
    previewed_job_list jobs = preview_jobs(asked, preview, scripts_stand);
    preview->jobs = (const batchcfg_previewed_job *const *)jobs.items;
    preview->job_count = jobs.count;
    job_check_launch(asked);
    if (is_case) {
        preview->srcroot =
            text_or(origin_folder(asked->variables), text_or(set_by_case(asked, "SRCROOT"), ""));
        compare_with_new_case(asked);
        note_readiness(asked);
    }
    return jobs;
}
