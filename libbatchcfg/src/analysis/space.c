/* Cells, and asking the resolver about them. axes.c builds the space. */
#include "analysis/space.h"

#include "base/guard.h"
#include "resolve/select.h"

struct subject subject_of_machine(struct arena *arena, const struct batchcfg_site *site,
                                  const struct machine *machine)
{
    return (struct subject){site, machine,
                            batch_of_machine(arena, site, machine,
                                             text_or(machine_batch_type(arena, machine), "none"))};
}

struct subject subject_of_type(struct arena *arena, const struct batchcfg_site *site,
                               const char *type)
{
    struct machine *machine = NEW(arena, struct machine);
    machine->name = text_format(arena, "(any %s machine)", type);
    return (struct subject){site, machine, batch_of_machine(arena, site, machine, type)};
}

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

bool space_is_possible(const struct space *space, size_t cell)
{
    struct extent extent = space_extent(space, cell);
    return is_within(extent.nodes, space_axis(space, AXIS_NODES), cell) &&
           is_within(extent.tasks, space_axis(space, AXIS_TASKS), cell) && gpus_agree(space, cell);
}

struct question {
    struct arena *arena;
    const struct space *space;
    const struct subject *subject;
    struct map values;
    struct request request;
    struct findings findings;
    struct answer answer;
};

static void ask(void *context)
{
    struct question *question = context;
    struct job *job =
        job_open(question->arena, &question->findings, question->subject->site, &question->request);
    const struct batch *batch = &job->batch;
    /* The generic block may be in a file that is not here, but not if another version has it. */
    if (question->space->has_generic && !batch->blocks[GENERIC] && !batch_is_none(batch))
        refuse(job->findings, NULL, "missing-generic-block", NULL,
               "there is no generic block of type %s", batch->type);
    if (question->space->aspects & BY_SELECTORS) {
        question->answer.directives = select_directives(job);
        question->answer.arguments =
            batch_is_none(&job->batch) ? (argument_list){0} : select_arguments(job);
    }
    question->answer.job = job;
}

/* Where the queue is not in question, a fault in the queues must not hide the directives. */
static void hold_queue(struct question *question)
{
    const struct batch *batch = &question->subject->batch;
    map_put(question->arena, &question->values, "JOB_QUEUE",
            batch->queues.count ? batch->queues.items[0]->name : "");
    map_put(question->arena, &question->values, "JOB_WALLCLOCK_TIME", "00:20:00");
}

struct answer space_ask(struct arena *arena, const struct space *space,
                        const struct subject *subject, size_t cell, const char *queue)
{
    struct question *question = NEW(arena, struct question);
    *question = (struct question){
        .arena = arena,
        .space = space,
        .subject = subject,
        .request = {.values = &question->values,
                    .machine = subject->machine,
                    .batch = &subject->batch,
                    .extent = space_extent(space, cell)},
        .findings = {.arena = arena},
    };
    bool is_bare_type =
        !subject->machine->node && !subject->batch.blocks[OWN] && subject->batch.queues.count == 0;
    if (!(space->aspects & BY_SIZE_AND_TIME) || is_bare_type)
        hold_queue(question);
    FOR_EACH (const struct axis, axis, space->axes) {
        const char *value = point_of(axis, cell)->value;
        if (axis->kind == AXIS_JOB)
            question->request.options.job = value;
        else if (axis->variable && value)
            map_put(arena, &question->values, axis->variable, value);
    }
    if (queue)
        map_put(arena, &question->values, "USER_REQUESTED_QUEUE", queue);
    if (guard_try(ask, question))
        return question->answer;
    return (struct answer){.error = LIST_LAST(question->findings.list)};
}

const char *answer_signature(struct arena *arena, const struct answer *answer)
{
    struct buffer signature = {.arena = arena};
    const struct xml_node *group = NULL;
    FOR_EACH (const struct xml_node *, directive, answer->directives)
        if ((*directive)->parent != group) {
            group = (*directive)->parent;
            buffer_add(&signature, map_key_of(arena, group));
        }
    FOR_EACH (const struct argument *, argument, answer->arguments)
        if ((*argument)->job_queue)
            buffer_add(&signature, map_key_of(arena, *argument));
    return buffer_text(&signature);
}
