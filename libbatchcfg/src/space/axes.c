/* Builds a space: its axes of sizes, times and requests, within the limit on cells. */
#include "space/space.h"

#include "base/guard.h"
#include "case/reach.h"
#include "job/capacity.h"
#include "space/narrow.h"
#include "space/selector_axes.h"

#include <stdlib.h>

enum { CELLS_WHEN_TRUNCATED = 1024 };

typedef LIST(long) number_list;

struct axis_builder {
    struct arena *arena;
    struct space *space;
    platform_list platforms;
    const struct expectation *expectation; /* or NULL */
    size_t lines;                          /* an estimate of the work of one answer */
};

static void add_axis(struct axis_builder *builder, struct axis axis)
{
    LIST_PUSH(builder->arena, builder->space->axes, axis);
}

static struct axis axis_of_values(struct arena *arena, enum axis_kind kind, const char *label,
                                  const char *variable, string_list values)
{
    struct axis axis = {.kind = kind, .label = label, .variable = variable, .complete = true};
    LIST_PUSH(arena, axis.points, (struct point){0});
    FOR_EACH (const char *, value, values)
        LIST_PUSH(arena, axis.points, (struct point){.value = *value});
    return axis;
}

/* ---- Sizes and times ---- */

static int compare_numbers(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

/* A class ends at each maximum, and just before each minimum. */
static void add_ends(struct arena *arena, number_list *ends, struct range range)
{
    if (range.min > 1)
        LIST_PUSH(arena, *ends, range.min - 1);
    if (range.max > 0)
        LIST_PUSH(arena, *ends, range.max);
}

static struct range limits_of(const struct queue *queue, enum axis_kind kind)
{
    if (kind == AXIS_WALLTIME)
        return (struct range){queue->min_time.seconds, queue->max_time.seconds};
    return kind == AXIS_NODES ? queue->nodes : queue->tasks;
}

static struct range bounds_of(const struct expectation *expectation, enum axis_kind kind)
{
    if (kind == AXIS_WALLTIME)
        return expectation->seconds;
    return kind == AXIS_NODES ? expectation->nodes : expectation->tasks;
}

static struct point point_for(struct arena *arena, enum axis_kind kind, struct range range)
{
    if (kind != AXIS_WALLTIME)
        return (struct point){.value = integer_text(arena, range.min), .range = range};
    long next_hour = least((range.min / HOUR + 1) * HOUR, MAX_COUNT);
    return (struct point){.value =
                              duration_text(arena, range.max == NO_LIMIT ? next_hour : range.max),
                          .range = range};
}

static bool accepts_time(struct arena *arena, const struct selector *selector, const char *format,
                         long seconds)
{
    const char *text = format && selector->variable == VAR(JOB_WALLCLOCK_TIME)
                           ? duration_format(arena, format, seconds)
                           : NULL;
    return selector_try(arena, selector, text_or(text, duration_text(arena, seconds)), false) ==
           MATCH;
}

/* A class also ends where a selector changes its verdict. That is looked for around each minute. */
static void add_selector_ends(struct arena *arena, number_list *ends,
                              const struct selector *selector, const struct batch *batch)
{
    enum { LONGEST_TRIED = 200 * HOUR };
    struct arena *scratch = arena_child(arena);
    const char *format = batch_text(batch, WALLTIME_FORMAT);
    bool accepted = accepts_time(scratch, selector, format, 1);
    for (long minute = MINUTE; minute <= LONGEST_TRIED; minute += MINUTE)
        for (long seconds = minute; seconds <= minute + 1; seconds++)
            if (accepts_time(scratch, selector, format, seconds) != accepted) {
                LIST_PUSH(arena, *ends, seconds - 1);
                accepted = !accepted;
            }
    struct duration named;
    if (duration_parse(selector->pattern->text, &named))
        add_ends(arena, ends, (struct range){named.seconds, named.seconds});
    arena_reset(scratch);
}

static void add_number_axis(struct axis_builder *builder, enum axis_kind kind, const char *label)
{
    struct arena *arena = builder->arena;
    number_list ends = {0};
    FOR_EACH (const struct platform, platform, builder->platforms)
        FOR_EACH (const struct queue *, queue, platform->batch->queues)
            add_ends(arena, &ends, limits_of(*queue, kind));
    if (kind == AXIS_WALLTIME)
        FOR_EACH (const struct selector *, selector, builder->space->on_walltime)
            FOR_EACH (const struct platform, platform, builder->platforms)
                add_selector_ends(arena, &ends, *selector, platform->batch);
    if (builder->expectation)
        add_ends(arena, &ends, bounds_of(builder->expectation, kind));
    if (ends.count > 1)
        qsort(ends.items, ends.count, sizeof *ends.items, compare_numbers);
    LIST_PUSH(arena, ends, NO_LIMIT);

    struct axis axis = {.kind = kind, .label = label, .complete = true};
    if (kind == AXIS_WALLTIME)
        axis = axis_of_values(arena, kind, label, "USER_REQUESTED_WALLTIME", (string_list){0});
    long start = 1;
    FOR_EACH (long, end, ends)
        if (*end == NO_LIMIT || *end >= start) {
            LIST_PUSH(arena, axis.points, point_for(arena, kind, (struct range){start, *end}));
            start = *end + 1;
        }
    add_axis(builder, axis);
}

long most_tasks_per_node(const struct machine *machine)
{
    return machine_most(machine, VAR(MAX_MPITASKS_PER_NODE));
}

/* ---- Requests ---- */

struct job_listing {
    struct arena *arena;
    const struct batchcfg_site *site;
    const char *workflow;
    job_list jobs;
};

static void list_jobs(void *context)
{
    struct job_listing *listing = context;
    listing->jobs = workflow_jobs(listing->arena, &(struct findings){.arena = listing->arena},
                                  &listing->site->workflows, listing->workflow);
}

/* None if the workflow is absent or at fault. */
static job_list jobs_of(struct arena *arena, const struct platform *platform, const char *workflow)
{
    struct job_listing listing = {arena, platform->site, workflow, {0}};
    guard_try(list_jobs, &listing);
    return listing.jobs;
}

static string_list job_names(const struct axis_builder *builder, const char *workflow)
{
    string_list names = {0};
    FOR_EACH (const struct platform, platform, builder->platforms) {
        job_list jobs = jobs_of(builder->arena, platform, workflow);
        FOR_EACH (const struct job_spec *, job, jobs)
            strings_add_new(builder->arena, &names, (*job)->name);
    }
    return names;
}

/* Most workflows start with the default one, whose jobs need not be asked about again. */
static bool is_default_job(const struct axis_builder *builder, const char *workflow,
                           const char *name)
{
    FOR_EACH (const struct platform, platform, builder->platforms) {
        job_list own = jobs_of(builder->arena, platform, workflow);
        job_list usual = jobs_of(builder->arena, platform, "default");
        if (map_get(&platform->site->workflows, workflow) &&
            job_named(&own, name) != job_named(&usual, name))
            return false;
    }
    return true;
}

static void add_other_workflows(const struct axis_builder *builder, struct axis *axis)
{
    string_list workflows = {0};
    FOR_EACH (const struct platform, platform, builder->platforms)
        FOR_EACH (const char *, workflow, platform->site->workflows.keys)
            strings_add_new(builder->arena, &workflows, *workflow);
    FOR_EACH (const char *, workflow, workflows) {
        string_list names = job_names(builder, *workflow);
        FOR_EACH (const char *, name, names)
            if (!is_default_job(builder, *workflow, *name))
                LIST_PUSH(builder->arena, axis->points,
                          (struct point){.value = *name, .workflow = *workflow});
    }
}

/* The point without a value is the primary job. */
static void add_job_axis(struct axis_builder *builder)
{
    struct axis axis = axis_of_values(builder->arena, AXIS_JOB, "job", NULL, (string_list){0});
    string_list names = job_names(builder, "default");
    FOR_EACH (const char *, name, names)
        if (!text_equal(*name, "case.run"))
            LIST_PUSH(builder->arena, axis.points, (struct point){.value = *name});
    if (builder->space->aspects & BY_WORKFLOW)
        add_other_workflows(builder, &axis);
    add_axis(builder, axis);
}

static void add_asked_queue_axis(struct axis_builder *builder)
{
    struct map queues = {0};
    FOR_EACH (const struct platform, platform, builder->platforms)
        FOR_EACH (const struct queue *, queue, platform->batch->queues)
            map_add(builder->arena, &queues, (*queue)->name);
    string_list names = queues.keys;
    LIST_PUSH(builder->arena, names, "(unlisted)");
    add_axis(builder, axis_of_values(builder->arena, AXIS_ASKED_QUEUE, "requested queue",
                                     "USER_REQUESTED_QUEUE", names));
}

/* ---- The whole space ---- */

static size_t count_cells(const struct space *space, size_t ceiling)
{
    size_t count = 1;
    FOR_EACH (const struct axis, axis, space->axes)
        if ((count *= axis->points.count) > ceiling)
            break;
    return count;
}

/* Past the limit, a corner of the space is still worth looking at. */
static void enforce_limit(const struct axis_builder *builder)
{
    struct space *space = builder->space;
    size_t ceiling =
        (size_t)greatest(1, least(MAX_CASES, MAX_ANALYSIS_WORK / (long)builder->lines));
    const char *excess = NULL;
    if (count_cells(space, ceiling) > ceiling)
        excess = text_format(builder->arena, "it has more distinct cases than the limit of %zu",
                             ceiling);
    FOR_EACH (const struct platform, platform, builder->platforms)
        if (space->aspects & BY_SIZE_AND_TIME)
            excess = text_or(batch_excess(builder->arena, platform->batch), excess);
    if (!excess)
        return;
    space->truncated = true;
    space->incomplete = excess;
    size_t room = (size_t)least((long)ceiling, CELLS_WHEN_TRUNCATED);
    FOR_EACH (struct axis, axis, space->axes) {
        axis->complete &= axis->points.count <= room;
        axis->points.count = (size_t)greatest(1, least((long)axis->points.count, (long)room));
        room /= axis->points.count;
    }
}

static size_t count_lines(const struct axis_builder *builder)
{
    size_t lines = 1;
    FOR_EACH (const struct platform, platform, builder->platforms) {
        lines += platform->batch->queues.count / 4;
        if (builder->space->aspects & (BY_LAUNCH_RULES | BY_LAUNCHER))
            lines += platform->machine->launchers.count + platform->machine->environment.count;
        FOR_EACH (const struct group *, group, platform->batch->groups)
            lines += builder->space->aspects & BY_SELECTORS ? (*group)->scope.selectors.count : 0;
    }
    return lines;
}

static void add_axes(struct axis_builder *builder)
{
    unsigned aspects = builder->space->aspects;
    if (aspects & BY_REQUEST)
        add_job_axis(builder);
    if ((aspects & (BY_SELECTORS | BY_LAUNCH_RULES | BY_LAUNCHER)) || builder->expectation)
        add_selector_axes(builder->space, builder->platforms, builder->expectation);
    if (aspects & BY_REQUEST)
        add_asked_queue_axis(builder);
    if (aspects & BY_SIZE_AND_TIME) {
        add_number_axis(builder, AXIS_NODES, "nodes");
        add_number_axis(builder, AXIS_TASKS, "tasks");
        add_number_axis(builder, AXIS_WALLTIME, "walltime");
    }
}

/* Says whether any case is left. */
static bool narrow(struct space *space, const struct expectation *expectation)
{
    FOR_EACH (struct axis, axis, space->axes) {
        narrow_axis(space->arena, axis, expectation);
        if (axis->points.count == 0)
            return false;
    }
    return true;
}

static struct space *build(struct arena *arena, platform_list platforms,
                           const struct expectation *expectation, unsigned aspects)
{
    struct space *space = NEW(arena, struct space);
    *space = (struct space){.arena = arena,
                            .aspects = aspects,
                            .heads = NEW(arena, struct map),
                            .samples = NEW(arena, struct map)};
    struct axis_builder builder = {
        .arena = arena, .space = space, .platforms = platforms, .expectation = expectation};
    builder.lines = count_lines(&builder);
    FOR_EACH (const struct platform, platform, platforms) {
        space->has_generic |= platform->batch->generic != NULL;
        space->tasks_per_node =
            greatest(space->tasks_per_node, most_tasks_per_node(platform->machine));
    }
    add_axes(&builder);
    if (expectation && !narrow(space, expectation))
        return space;
    enforce_limit(&builder);
    space->count = 1;
    for (size_t i = space->axes.count; i-- > 0;) {
        space->axes.items[i].stride = space->count;
        space->count *= space->axes.items[i].points.count;
    }
    return space;
}

struct space *space_new(struct arena *arena, const struct platform *platforms, size_t count,
                        unsigned aspects)
{
    return build(arena, (platform_list){platforms, count}, NULL, aspects);
}

struct space *space_of_expectation(struct arena *arena, const struct platform *platform,
                                   const struct expectation *expectation, unsigned aspects)
{
    return build(arena, (platform_list){platform, 1}, expectation, aspects);
}
