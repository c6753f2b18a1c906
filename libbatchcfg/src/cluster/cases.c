/* Chooses the test jobs of a verification: the user's own, or one for each class of case. */
#include "cluster/cases.h"

#include "case/select.h"
#include "case/test.h"
#include "job/guess.h"
#include "job/lines.h"
#include "job/resolver.h"
#include "run/chain.h"

enum { MOST_SELECTIONS = 2000 };

/* How the search for a case of one queue, or of one job, has gone. */
struct goal {
    bool is_reached;
    const char *refusal; /* the resolver's first, or NULL */
};

struct case_collector {
    struct arena *arena;
    struct arena *scratch;
    struct report *report;
    struct job *usual;
    LIST(const struct job_spec *) other_jobs; /* that are tried, besides the primary one */
    const struct space *sizes;
    LIST(size_t) size_cells; /* one for each class of sizes, the smallest first */
    struct map classes;
    struct map goals; /* a queue or a job -> goal */
    test_job_list test_jobs;
};

/* ---- The user's own case ---- */

bool names_one_case(const struct batchcfg_site *site, const struct request *request)
{
    static const char *const names[] = {"NTASKS",
                                        "REQUESTED_NODES",
                                        "PECOUNT",
                                        "RES",
                                        "TEST_NAME",
                                        "SUITE",
                                        "NINST",
                                        "MULTI_DRIVER",
                                        "USER_REQUESTED_QUEUE",
                                        "JOB_QUEUE",
                                        "USER_REQUESTED_WALLTIME",
                                        "JOB_WALLCLOCK_TIME"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (table_find(request->values, names[i]))
            return true;
    FOR_EACH (const char *const, name, request->values->others.keys)
        if (text_starts(*name, "NTASKS_"))
            return true;
    return site->is_case;
}

/* The user's values replace any that the witness has. */
static struct witness with_users_values(struct arena *arena, const struct job *usual,
                                        struct witness witness)
{
    const struct request *request = usual->request;
    witness = witness_with(arena, &witness, "MACH", usual->platform.machine->name);
    witness.job = request->options.job;
    witness.needs_shell = request->options.allow_shell;
    witness.options = &request->options;
    variable_list given = table_variables(arena, request->values);
    FOR_EACH (const struct variable *, variable, given)
        map_put(arena, &witness.values, (*variable)->name, table_get(request->values, *variable));
    return witness;
}

static void note_left_out(struct report *report, const struct job_spec *spec, struct prereq prereq)
{
    report_note(report, NULL, RULE_UNCHECKED,
                text_format(report->findings->arena, "to try it, add `job=%s`", spec->name),
                "the job '%s' is not checked: its prerequisite %s", spec->name,
                prereq.fault ? "cannot be evaluated" : "is false");
}

test_job_list cases_of_user(struct report *report, struct job *usual)
{
    struct witness witness = with_users_values(usual->arena, usual, (struct witness){0});
    test_job_list test_jobs = {0};
    LIST_PUSH(usual->arena, test_jobs, test_job_of(usual, &witness));
    if (!usual->platform.site->is_case || usual->request->options.job)
        return test_jobs;
    const struct roster *roster = usual->roster;
    size_t next = 0;
    while (roster->jobs.items[next++] != usual->spec)
        continue;
    for (; next < roster->jobs.count; next++) {
        const struct job_spec *spec = roster->jobs.items[next];
        struct prereq prereq = prereq_of_job(usual, spec);
        witness.job = spec->name;
        if (prereq.holds)
            LIST_PUSH(usual->arena, test_jobs, test_job_of(job_sibling(usual, spec), &witness));
        else
            note_left_out(report, spec, prereq);
    }
    return test_jobs;
}

/* ---- A suite ---- */

bool names_suite(const struct request *request)
{
    return table_find(request->values, "SUITE") && !table_find(request->values, "TEST_NAME");
}

test_job_list cases_of_suite(struct report *report, const struct batchcfg_site *site,
                             const struct request *request)
{
    struct arena *arena = report->findings->arena;
    struct arena *scratch = arena_child(arena);
    test_list tests = tests_of_suite(case_open(arena, report->findings, site, request));
    /* Jobs that differ only in their names are one job to the scheduler. */
    const struct request *unnamed = request_with(arena, request, one_change(arena, "CASE", "case"));
    struct map distinct = {0};
    test_job_list test_jobs = {0};
    FOR_EACH (const struct listed_test, test, tests) {
        const struct map *named = one_change(arena, "TEST_NAME", test->name);
        arena_reset(scratch);
        struct trial trial = try_case(scratch, site, unnamed, named, job_summary);
        if (trial.job && !map_add(arena, &distinct, text_copy(arena, trial.answer)))
            continue;
        if (trial.job)
            trial = try_case(arena, site, request, named, NULL);
        if (!trial.job) {
            report_error(report, test->at, RULE_UNCHECKED, NULL, "%s has no job to try: %s",
                         test->name, trial.refusal->message);
            continue;
        }
        struct witness witness = with_users_values(arena, trial.job, (struct witness){0});
        LIST_PUSH(arena, test_jobs, test_job_of(trial.job, &witness));
    }
    return test_jobs;
}

/* ---- One case ---- */

static const char *class_of(struct job *job)
{
    const struct lines *lines = job_lines(job);
    const struct node_limits *node = &job->variables->layout->node;
    struct buffer class = {.arena = job->arena};
    buffer_format(&class, "%s %s %ld %ld", job->spec->name,
                  map_key_of(job->arena, job->booking.queue ? job->booking.queue->at : NULL),
                  node->cpus, node->usual_tasks);
    FOR_EACH (const struct line *const, line, lines->directives)
        buffer_format(&class, "\n%s", (*line)->text);
    FOR_EACH (const struct line *const, line, lines->arguments)
        buffer_format(&class, "\n%s", (*line)->text);
    return buffer_text(&class);
}

static struct trial try_for_user(const struct case_collector *collector, struct arena *arena,
                                 const struct witness *witness)
{
    struct request request = *collector->usual->request;
    request.options.job = witness->job;
    return try_case(arena, collector->usual->platform.site, &request, &witness->values, class_of);
}

static void record_refusal(struct case_collector *collector, struct goal *goal,
                           const batchcfg_diagnostic *refusal)
{
    const char *message = text_copy(collector->arena, refusal->message);
    goal->refusal = text_or(goal->refusal, message);
    /* Other cases are given a value for such a selector, which no real case has. */
    if (finding_is(refusal, RULE_UNKNOWN_SELECTOR) &&
        report_once(collector->report, NULL, message)) {
        finding_copy(collector->report->findings, refusal);
        collector->report->faults++;
    }
}

static bool gets_queue(const struct job *job, const struct queue *queue)
{
    return job->booking.queue && job->booking.queue->at == queue->at &&
           job->booking.fit != BATCHCFG_NO_QUEUE;
}

/* Whether the case resolves, and gets the queue if one is given. A class keeps its first case. */
static bool try_witness(struct case_collector *collector, struct goal *goal,
                        const struct witness *witness, const struct queue *queue)
{
    struct arena *arena = collector->arena;
    struct trial trial = try_for_user(collector, collector->scratch, witness);
    if (!trial.job)
        record_refusal(collector, goal, trial.refusal);
    if (!trial.job || (queue && !gets_queue(trial.job, queue)))
        return false;
    goal->is_reached = true;
    if (map_get(&collector->classes, trial.answer))
        return true;
    map_add(arena, &collector->classes, text_copy(arena, trial.answer));
    struct job *lasting = try_for_user(collector, arena, witness).job;
    if (lasting)
        LIST_PUSH(arena, collector->test_jobs, test_job_of(lasting, witness));
    return true;
}

/* ---- The cases of one selection of values ---- */

static struct goal *goal_for(struct case_collector *collector, const void *queue_or_job)
{
    return map_ensure(collector->arena, &collector->goals,
                      map_key_of(collector->arena, queue_or_job), sizeof(struct goal));
}

static bool try_size_cell(struct case_collector *collector, const struct witness *base,
                          const struct queue *queue, size_t cell)
{
    struct extent least = space_extent(collector->sizes, cell);
    witness_list sized = {0};
    if (range_holds(queue->nodes, least.nodes) && range_holds(queue->tasks, least.tasks))
        witness_add_sizes(collector->scratch, &sized, *base, least);
    FOR_EACH (const struct witness, witness, sized)
        if (try_witness(collector, goal_for(collector, queue), witness, queue))
            return true;
    return false;
}

/* Tries the classes of sizes from the smallest up. The queue's own minimum is not enough, since an
 * earlier entry of the same name may take that size. */
static void try_queue(struct case_collector *collector, struct witness witness,
                      const struct queue *queue)
{
    struct arena *scratch = collector->scratch;
    if (*queue->name)
        witness = witness_with(scratch, &witness, "USER_REQUESTED_QUEUE", queue->name);
    if (queue->max_time.form)
        witness = witness_with(scratch, &witness, "USER_REQUESTED_WALLTIME",
                               duration_text(scratch, queue->max_time.seconds));
    witness.job = queue->jobname;
    goal_for(collector, queue); /* it is reported even if no size fits it */
    FOR_EACH (const size_t, cell, collector->size_cells)
        if (try_size_cell(collector, &witness, queue, *cell))
            return;
}

static bool asks_about(const struct job *usual, const struct job_spec *spec)
{
    return !usual->request->options.job || spec == usual->spec;
}

/* A job such as E3SM's case.build, whose prerequisite is false whatever the case, is tried only on
 * request. */
static void choose_other_jobs(struct case_collector *collector)
{
    struct job *usual = collector->usual;
    FOR_EACH (const struct job_spec *const, spec, usual->roster->jobs) {
        if (*spec == usual->roster->primary || !asks_about(usual, *spec))
            continue;
        struct prereq prereq = prereq_of_job(usual, *spec);
        if (usual->request->options.job || prereq.holds || prereq.fault ||
            strchr(prereq.entry->text, '$'))
            LIST_PUSH(usual->arena, collector->other_jobs, *spec);
        else
            note_left_out(collector->report, *spec, prereq);
    }
}

static void try_selection(struct case_collector *collector, struct witness witness)
{
    const struct job *usual = collector->usual;
    const struct job_spec *primary = usual->roster->primary;
    witness = with_users_values(collector->scratch, usual, witness);
    if (asks_about(usual, primary))
        FOR_EACH (const struct queue *const, queue, usual->platform.batch->queues)
            try_queue(collector, witness, *queue);
    FOR_EACH (const struct job_spec *const, spec, collector->other_jobs) {
        witness.job = (*spec)->name;
        try_witness(collector, goal_for(collector, *spec), &witness, NULL);
    }
}

/* ---- The selections ---- */

/* The queue is not selected here, but requested for each selection. */
static bool is_selection(const struct space *space, size_t cell)
{
    FOR_EACH (const struct axis, axis, space->axes)
        if (axis->kind != AXIS_VARIABLE && coordinate(axis, cell) > 0)
            return false;
    return true;
}

static struct witness selection_of(struct arena *arena, const struct space *space,
                                   const struct platform *platform, size_t cell)
{
    struct witness whole = witness_without_size(arena, space, platform, cell);
    struct witness selection = {0};
    FOR_EACH (const char *, name, whole.values.keys)
        if (!words_hold("JOB_QUEUE NTASKS REQUESTED_TASKS_PER_NODE", *name))
            map_put(arena, &selection.values, *name, map_get(&whole.values, *name));
    return selection;
}

static void list_size_cells(struct case_collector *collector)
{
    const struct space *sizes = collector->sizes;
    for (size_t cell = 0; cell < sizes->count; cell++)
        if (coordinate(space_axis(sizes, AXIS_WALLTIME), cell) == 0 &&
            space_is_possible(sizes, cell))
            LIST_PUSH(collector->arena, collector->size_cells, cell);
}

static void note_if_unreached(struct case_collector *collector, const void *sought,
                              const struct place *at, const char *what, const char *name)
{
    const struct goal *goal = map_get(&collector->goals, map_key_of(collector->arena, sought));
    if (goal && !goal->is_reached)
        report_note(collector->report, at, RULE_UNCHECKED, NULL, "the %s '%s' is not checked: %s",
                    what, name, text_or(goal->refusal, "no case was found that gets this entry"));
}

static void note_unreached(struct case_collector *collector)
{
    const struct job *usual = collector->usual;
    FOR_EACH (const struct queue *const, queue, usual->platform.batch->queues)
        note_if_unreached(collector, *queue, (*queue)->at, "queue", (*queue)->name);
    FOR_EACH (const struct job_spec *const, spec, usual->roster->jobs)
        note_if_unreached(collector, *spec, NULL, "job", (*spec)->name);
    const struct job_spec *primary = usual->roster->primary;
    bool has_primary = !asks_about(usual, primary);
    FOR_EACH (const struct test_job *const, test_job, collector->test_jobs)
        has_primary |= text_equal((*test_job)->job, primary->name);
    if (!has_primary)
        report_warning(collector->report, NULL, RULE_UNCHECKED, NULL,
                       "no case was found in which %s gets a queue, so it is not tried",
                       primary->name);
}

test_job_list cases_of_machine(struct report *report, struct job *usual)
{
    struct case_collector collector = {
        .arena = usual->arena,
        .scratch = arena_child(usual->arena),
        .report = report,
        .usual = usual,
        .sizes = space_new(usual->arena, &usual->platform, 1, BY_SIZE_AND_TIME)};
    /* A node's limits may go by the compiler, even where no selector does. */
    const struct space *space =
        space_new(usual->arena, &usual->platform, 1, BY_SELECTORS | BY_COMPILER);
    const char *incomplete = text_or(space->incomplete, collector.sizes->incomplete);
    size_t tried = 0;
    list_size_cells(&collector);
    choose_other_jobs(&collector);
    try_selection(&collector, (struct witness){0});
    for (size_t cell = 0; cell < space->count && !space->truncated; cell++) {
        if (!is_selection(space, cell))
            continue;
        if (tried++ == MOST_SELECTIONS) {
            incomplete = "the selectors distinguish too many kinds";
            break;
        }
        try_selection(&collector, selection_of(collector.scratch, space, &usual->platform, cell));
        arena_reset(collector.scratch);
    }
    if (incomplete)
        report_note(report, batch_home(usual->platform.batch), RULE_UNCHECKED, NULL,
                    "some kinds of case are not checked: %s", incomplete);
    note_unreached(&collector);
    return collector.test_jobs;
}
