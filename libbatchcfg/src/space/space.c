/* Finds the axes of a space, and asks the resolver about its cells. */
#include "space/space.h"

#include "case/layout.h"
#include "case/reach.h"
#include "job/lines.h"
#include "job/resolver.h"
#include "space/classes.h"
#include "space/known.h"

const struct axis *space_axis(const struct space *space, enum axis_kind kind)
{
    FOR_EACH (const struct axis, axis, space->axes)
        if (axis->kind == kind)
            return axis;
    return NULL;
}

const struct axis *space_variable(const struct space *space, const char *variable)
{
    FOR_EACH (const struct axis, axis, space->axes)
        if (text_equal(axis->variable, variable))
            return axis;
    return NULL;
}

const struct axis *space_axis_of(const struct space *space, const struct selector *selector)
{
    return space_variable(space, selector_variable(selector));
}

struct extent space_extent(const struct space *space, size_t cell)
{
    const struct axis *node_axis = space_axis(space, AXIS_NODES);
    if (!node_axis)
        return (struct extent){1, 1};
    long nodes = point_of(node_axis, cell)->range.min;
    long tasks = point_of(space_axis(space, AXIS_TASKS), cell)->range.min;
    if (space->tasks_per_node)
        nodes = greatest(nodes, divide_up(tasks, space->tasks_per_node));
    return (struct extent){nodes, greatest(tasks, nodes)};
}

static bool is_within(long number, const struct axis *axis, size_t cell)
{
    return !axis || point_of(axis, cell)->range.max == NO_LIMIT ||
           number <= point_of(axis, cell)->range.max;
}

/* gpu_enabled is true exactly if there is both a GPU type and a count. */
static bool gpus_agree(const struct space *space, size_t cell)
{
    const struct axis *enabled = space_variable(space, "GPU_ENABLED");
    if (!enabled)
        return true;
    const struct axis *type = space_variable(space, "GPU_TYPE");
    const struct axis *count = space_variable(space, "NGPUS_PER_NODE");
    bool lacks_one = (type && text_equal(point_of(type, cell)->value, "none")) ||
                     (count && text_equal(point_of(count, cell)->value, "0"));
    return text_equal(point_of(enabled, cell)->value, "true") ? !lacks_one
                                                              : lacks_one || !type || !count;
}

/* A test case has case.test in the place of case.run, if the workflow has that job. */
static bool job_is_of_case(const struct space *space, size_t cell)
{
    const struct axis *jobs = space_axis(space, AXIS_JOB);
    const struct axis *test = jobs ? space_variable(space, "TEST") : NULL;
    if (!test)
        return true;
    const char *job = point_of(jobs, cell)->value;
    if (!text_equal(point_of(test, cell)->value, "TRUE"))
        return !text_equal(job, "case.test");
    FOR_EACH (const struct point, point, jobs->points)
        if (!job && text_equal(point->value, "case.test"))
            return false;
    return true;
}

bool space_is_possible(const struct space *space, size_t cell)
{
    struct extent extent = space_extent(space, cell);
    return is_within(extent.nodes, space_axis(space, AXIS_NODES), cell) &&
           is_within(extent.tasks, space_axis(space, AXIS_TASKS), cell) &&
           gpus_agree(space, cell) && job_is_of_case(space, cell);
}

bool space_is_contrived(const struct space *space, size_t cell)
{
    FOR_EACH (const struct axis, axis, space->axes) {
        const char *value = point_of(axis, cell)->value;
        if (!value || strings_contain(&axis->real_values, value))
            continue;
        FOR_EACH (const char *, real, axis->real_values)
            if (**real && text_starts(value, *real))
                return true;
    }
    return false;
}

struct cell_question {
    struct arena *arena;
    const struct space *space;
    const struct platform *platform;
    struct table values;
    struct map assumed;
    struct extent extent;
    struct request request;
    struct findings findings;
    struct answer answer;
};

/* A template is read once for all cells, unless a value of the case decides what it holds. */
static const struct script_head *shared_head(const struct space *space, const struct job *job)
{
    const char *key = text_concat(job->arena, map_key_of(job->arena, job->spec),
                                  map_key_of(job->arena, job->platform.batch));
    const struct script_head *head = map_get(space->heads, key);
    if (!head) {
        head = template_head(space->arena, job);
        map_put(space->arena, space->heads, text_copy(space->arena, key), head);
    } else if (head->varies) {
        head = template_head(job->arena, job);
    }
    return head;
}

static void ask(void *context)
{
    struct cell_question *question = context;
    struct job *job = job_suppose(question->arena, &question->findings, question->platform,
                                  &question->request, question->extent);
    const struct batch *batch = job->platform.batch;
    job->variables->assumed = &question->assumed;
    /* The generic block may be in a file that is not here, but not if another version has it. */
    if (question->space->has_generic && !batch->generic && !batch_is_none(batch))
        refuse(job->findings, NULL, RULE_MISSING_GENERIC_BLOCK, NULL,
               "there is no generic block of type %s", batch->type);
    question->answer.head = job->head = shared_head(question->space, job);
    if (question->space->aspects & BY_SELECTORS) {
        struct lines lines = select_lines(job, &question->answer.groups);
        question->answer.directives = lines.directives;
        question->answer.arguments = lines.arguments;
        question->answer.submitted = machine_sets(job->platform.machine, VAR(BATCH_COMMAND_FLAGS))
                                         ? job_lines(job)->arguments
                                         : lines.arguments;
    }
    if (question->space->aspects & (BY_LAUNCH_RULES | BY_LAUNCHER))
        question->answer.launch = choose_launch(job, question->space->aspects & BY_RESOURCE_LIMITS);
    question->answer.job = job;
    if (!(question->space->aspects & BY_LAUNCHER))
        work_out_snippets(&question->answer);
}

/* Where the queue is not in question, a fault in the queues must not hide the directives. */
static void hold_queue(struct cell_question *question)
{
    const struct batch *batch = question->platform->batch;
    table_set(question->arena, &question->values, VAR(JOB_QUEUE),
              batch->queues.count ? batch->queues.items[0]->name : "");
    table_set(question->arena, &question->values, VAR(JOB_WALLCLOCK_TIME), "00:20:00");
}

struct answer space_ask(struct arena *arena, const struct space *space,
                        const struct platform *platform, size_t cell, const char *queue)
{
    struct cell_question *question = NEW(arena, struct cell_question);
    *question = (struct cell_question){
        .arena = arena,
        .space = space,
        .platform = platform,
        .extent = space_extent(space, cell),
        .request = {.values = &question->values},
        .findings = {.arena = arena, .errors_only = true},
        .answer = {.space = space, .cell = cell},
    };
    bool is_bare_type =
        !platform->machine->at && !platform->batch->own && platform->batch->queues.count == 0;
    if (!(space->aspects & BY_SIZE_AND_TIME) || is_bare_type)
        hold_queue(question);
    FOR_EACH (const struct axis, axis, space->axes) {
        const char *value = point_of(axis, cell)->value;
        if (axis->kind == AXIS_JOB)
            question->request.options =
                (batchcfg_job_options){.job = value, .workflow = point_of(axis, cell)->workflow};
        else if (axis->kind == AXIS_EXPRESSION)
            map_put(arena, &question->assumed, axis->label, value);
        else if (axis->variable && value)
            table_put(arena, &question->values, axis->variable, value);
    }
    if (queue)
        table_set(arena, &question->values, VAR(USER_REQUESTED_QUEUE), queue);
    if (guard_try(ask, question))
        return question->answer;
    return (struct answer){.error = LIST_LAST(question->findings.list)};
}

static void lay_out(void *context)
{
    struct job *job = context;
    struct variables *variables = job->variables;
    variables->layout = NULL;
    variables->layout = variables->booked = lay_out_case(variables, NULL);
    job->layout = variables->own = lay_out_job(variables, &variables->layout->whole);
}

bool answer_resize(const struct answer *answer, long tasks, long threads)
{
    struct job *job = answer->job;
    struct table *given = table_copy(job->arena, job->variables->given);
    table_set(job->arena, given, VAR(NTASKS), integer_text(job->arena, tasks));
    table_set(job->arena, given, VAR(NTHRDS), integer_text(job->arena, threads));
    job->variables->given = given;
    variable_settle(job->variables, VAR(NTHRDS), NULL);
    return variables_try(job->variables, &(struct findings){.arena = job->arena}, lay_out, job);
}

struct option_sources answer_sources(const struct answer *answer)
{
    return (struct option_sources){
        .head = answer->head, .directives = answer->directives, .arguments = answer->submitted};
}

const char *answer_signature(struct arena *arena, const struct answer *answer)
{
    struct buffer signature = {.arena = arena};
    buffer_add(&signature, answer->head->reads_directives ? "" : "lost");
    FOR_EACH (const struct line *const, line, answer->head->own)
        buffer_format(&signature, "%s\n", (*line)->text);
    FOR_EACH (const struct group *, group, answer->groups)
        buffer_add(&signature, map_key_of(arena, *group));
    FOR_EACH (const struct line *, argument, answer->arguments)
        if ((*argument)->job_queue)
            buffer_add(&signature, map_key_of(arena, (*argument)->at));
    FOR_EACH (const struct worked_out, line, answer->worked_out)
        buffer_format(&signature, "%s\n", line->text);
    if (answer->submitted.count > 0)
        buffer_add(&signature, map_key_of(arena, answer->submitted.items[0]->at));
    return buffer_text(&signature);
}
