/* Holds the launch line of each class of case against its job, at a few sizes. */
#include "lint/rules/private.h"

#include "case/select.h"
#include "job/lines.h"
#include "run/launch_faults.h"
#include "space/classes.h"
#include "space/condition.h"
#include "space/known.h"

/* ---- Reporting ---- */

/* The case in words, without the axes on which it has their first value. */
static const char *example(const struct answer *answer)
{
    struct arena *arena = answer->job->arena;
    const struct layout *layout = answer->job->layout;
    string_list terms = {0};
    FOR_EACH (const struct axis, axis, answer->space->axes)
        if (axis->points.count > 1 &&
            (text_equal(axis->variable, "COMPILER") || coordinate(axis, answer->cell) > 0))
            LIST_PUSH(arena, terms, describe_point(arena, axis, answer->cell));
    const char *size = text_count(arena, layout->tasks, "task");
    LIST_PUSH(arena, terms,
              layout->threads > 1 ? text_format(arena, "%s of %ld threads", size, layout->threads)
                                  : size);
    return strings_join(arena, &terms, " and ");
}

/* The rules for an option as it is typed come first. */
static bool has_finding(const struct linter *linter, const struct place *at)
{
    FOR_EACH (struct lint_finding *const, finding, linter->findings)
        if ((*finding)->at == at && (*finding)->severity > NOTE &&
            (*finding)->rule != RULE_TEXT_COMPARISON)
            return true;
    return false;
}

/* A job that asks for no size is the batch file's finding. */
static void report(struct linter *linter, const struct answer *answer, struct fault fault)
{
    struct arena *arena = answer->job->arena;
    enum rule rule = fault.trap.rule;
    bool is_of_value = rule == RULE_BAD_OPTION_VALUE || rule == RULE_MISSING_VALUE;
    const char *aspect = text_concat(arena, rule_table[rule].name,
                                     rule == RULE_ENVIRONMENT_GAP ? fault.trap.message : "");
    if (rule == RULE_RESOURCE_GAP || !fault.at || (is_of_value && has_finding(linter, fault.at)) ||
        !lint_once(linter, fault.at, aspect))
        return;
    if (rule != RULE_IGNORED_SETTING)
        fault.trap.message = text_format(arena, "with %s, %s", example(answer), fault.trap.message);
    lint_add(linter, WARNING, fault.at, NULL, fault.trap);
}

/* ---- One job ---- */

static bool matches(void *linter, const char *pattern, const char *value)
{
    return lint_matches(linter, pattern, value);
}

struct job_check {
    struct linter *linter;
    struct answer answer;
};

/* Only a launcher that starts a step of the job is held against the job's options. */
static struct uses uses_of_job(struct answer *answer, const struct scheduler *launcher)
{
    struct job *job = answer->job;
    const struct scheduler *scheduler = job->platform.batch->scheduler;
    if (!launcher || launcher->steps_of != scheduler)
        return (struct uses){0};
    job->lines = NULL;
    answer->directives = job_lines(job)->directives;
    answer->submitted = job_lines(job)->arguments;
    return uses_read(job->arena, scheduler, known_givens(&(struct viewpoint){.job = job}, answer));
}

/* The lines are chosen afresh, since a `when` may go by the size. */
static void check_job(void *context)
{
    struct job_check *check = context;
    struct answer *answer = &check->answer;
    struct job *job = answer->job;
    run_checks(job->variables, &job->platform.machine->checks);
    answer->launch = choose_launch(job, false);
    if (!answer->launch.launcher || answer->launch.settings_error)
        return;
    struct launch_facts facts = {.job = job,
                                 .launcher = answer->launch.launcher,
                                 .launch = known_launch(&(struct viewpoint){.job = job}, answer),
                                 .matches = matches,
                                 .context = check->linter};
    facts.batch = uses_of_job(answer, facts.launch.reader);
    fault_list faults = launch_faults(&facts);
    FOR_EACH (const struct given, given, facts.launch.given)
        if (given->failure)
            add_fault(job->arena, faults, given->at, RULE_FAILING_SNIPPET,
                      strstr(given->failure, "status")
                          ? "write if ...; then ...; fi in place of ... && ..."
                          : NULL,
                      "this $SHELL{} snippet %s", given->failure);
    FOR_EACH (const struct fault, fault, faults)
        report(check->linter, answer, *fault);
}

/* ---- The sizes of one class ---- */

/* Where the class is of one queue, only the jobs that this queue takes are of it. */
static bool queue_takes(const struct answer *answer)
{
    const struct job *job = answer->job;
    const struct axis *axis = space_axis(answer->space, AXIS_QUEUE);
    bool is_listed = false;
    FOR_EACH (const struct queue *, queue, job->platform.batch->queues) {
        if (axis && !text_equal((*queue)->name, job->booking.queue_name))
            continue;
        if (range_holds((*queue)->nodes, job->layout->nodes) &&
            range_holds((*queue)->tasks, job->layout->tasks))
            return true;
        is_listed = true;
    }
    return !is_listed;
}

static long fewest_nodes(const struct answer *answer)
{
    FOR_EACH (const struct queue *, queue, answer->job->platform.batch->queues)
        if (text_equal((*queue)->name, answer->job->booking.queue_name))
            return (*queue)->nodes.min;
    return 0;
}

/* A negative number of tasks counts nodes. Says whether there is such a job. */
static bool check_size(struct linter *linter, const struct answer *answer, long tasks, long threads)
{
    if (!answer_resize(answer, tasks, threads) || !queue_takes(answer))
        return false;
    variables_try(answer->job->variables, &(struct findings){.arena = answer->job->arena},
                  check_job, &(struct job_check){linter, *answer});
    return true;
}

/* Full nodes show what is too much for one, and a single task what rounds down to nothing. */
static void check_sizes(struct linter *linter, const struct answer *answer)
{
    const struct axis *axis = space_variable(answer->space, "BUILD_THREADED");
    axis = axis ? axis : space_variable(answer->space, "SMP_PRESENT");
    bool is_threaded = axis && text_equal(point_of(axis, answer->cell)->value, "TRUE");
    for (long threads = is_threaded ? 2 : 1; threads <= (axis && !is_threaded ? 1 : 2); threads++) {
        if (!check_size(linter, answer, -greatest(2, fewest_nodes(answer)), threads))
            check_size(linter, answer, -1, threads);
        check_size(linter, answer, 1, threads);
    }
}

/* ---- The classes ---- */

/* Also the ones that give srun its tasks, and the files that could set anything. */
static bool may_bear_on_launch(const struct machine *machine, const struct clause *setting)
{
    if (!setting->name || strstr(setting->name, "TASK") || strstr(setting->name, "NPROCS"))
        return true;
    FOR_EACH (const struct launcher, launcher, machine->launchers) {
        if (text_holds_word(text_or(launcher->executable.text, ""), setting->name))
            return true;
        FOR_EACH (const struct clause, argument, launcher->arguments)
            if (text_holds_word(argument->text, setting->name))
                return true;
    }
    return false;
}

/* The rest of the environment would only multiply the classes. */
static const struct machine *with_launch_settings(struct arena *arena,
                                                  const struct machine *machine)
{
    struct machine *copy = arena_copy(arena, machine, sizeof *machine);
    memset(&copy->environment, 0, sizeof copy->environment);
    FOR_EACH (const struct environment_group, group, machine->environment) {
        struct environment_group kept = {.scope = group->scope};
        FOR_EACH (const struct clause, setting, group->settings)
            if (may_bear_on_launch(machine, setting))
                LIST_PUSH(arena, kept.settings, *setting);
        if (kept.settings.count > 0)
            LIST_PUSH(arena, copy->environment, kept);
    }
    return copy;
}

static bool may_use_srun(const struct machine *machine)
{
    FOR_EACH (const struct launcher, launcher, machine->launchers) {
        if (strstr(text_or(launcher->executable.text, ""), "srun"))
            return true;
        FOR_EACH (const struct clause, argument, launcher->arguments)
            if (strstr(argument->text, "srun"))
                return true;
    }
    return false;
}

/* Our own files select on values that their rules work out, which no case is free to choose. */
static unsigned aspects_of(const struct linter *linter)
{
    if (lint_machine_is_ours(linter))
        return BY_LAUNCHER | BY_COMPILER;
    return BY_LAUNCHER | BY_COMPILER | BY_LAUNCH_RULES |
           (may_use_srun(linter->platform->machine) ? BY_SELECTORS : 0);
}

/* The same for two cells if their launch lines and their jobs are alike at every size. */
static const char *class_of(const struct answer *answer)
{
    struct arena *arena = answer->job->arena;
    const struct variables *variables = answer->job->variables;
    const struct launcher *launcher = answer->launch.launcher;
    bool has_program = launcher->run_exe.at || launcher->run_misc_suffix.at;
    struct buffer class = {.arena = arena};
    buffer_format(&class, "%s%s%s%s", answer_signature(arena, answer),
                  launch_signature(arena, &answer->launch),
                  map_key_of(arena, stored_field(variables, VAR(MAX_TASKS_PER_NODE))),
                  map_key_of(arena, stored_field(variables, VAR(MAX_MPITASKS_PER_NODE))));
    FOR_EACH (const struct queue *, queue, answer->job->platform.batch->queues)
        if (text_equal((*queue)->name, answer->job->booking.queue_name))
            buffer_format(&class, " %ld %ld", (*queue)->nodes.min, least((*queue)->nodes.max, 2));
    const char *line = launch_text(arena, &answer->launch);
    FOR_EACH (const struct axis, axis, answer->space->axes)
        if (has_program || !axis->variable || text_holds_word(line, axis->variable) ||
            words_hold("BUILD_THREADED SMP_PRESENT NGPUS_PER_NODE", axis->variable))
            buffer_format(&class, " %zu", coordinate(axis, answer->cell));
    return buffer_text(&class);
}

void check_launch_lines(struct linter *linter)
{
    struct platform platform = *linter->platform;
    if (platform.machine->launchers.count == 0 ||
        machine_sets(platform.machine, VAR(MPI_RUN_COMMAND)))
        return;
    struct arena *arena = linter->scratch;
    struct arena *scratch = arena_child(arena);
    platform.machine = with_launch_settings(arena, platform.machine);
    const struct space *space = space_new(arena, &platform, 1, aspects_of(linter));
    struct map seen = {0};
    if (space->truncated)
        lint_report(linter, WARNING, platform.machine->at, NULL, RULE_INCOMPLETE_ANALYSIS, NULL,
                    "not every launch line of %s is checked: %s", platform.machine->name,
                    space->incomplete);
    for (size_t cell = 0; cell < space->count; cell++) {
        struct answer answer = {0};
        if (space_is_possible(space, cell) && !space_is_contrived(space, cell))
            answer = space_ask(scratch, space, &platform, cell, NULL);
        if (answer.job && answer.launch.launcher &&
            map_add(arena, &seen, text_copy(arena, class_of(&answer))))
            check_sizes(linter, &answer);
        arena_reset(scratch);
    }
    arena_reset(arena);
}
