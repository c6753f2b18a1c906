/* Collects the selectors that bear on a space, and makes an axis of each variable that they test.
 */
#include "space/selector_axes.h"

#include "case/reach.h"
#include "site/markup.h"
#include "space/classes.h"
#include "space/narrow.h"

struct selector_collector {
    struct arena *arena;
    struct space *space;
    platform_list platforms;
    const struct expectation *expectation;
    struct map axes; /* variable -> axis */
    struct map seen; /* VARIABLE=text */
    string_list expressions;
};

/* ---- Which variables need an axis ---- */

static struct axis *axis_for(struct selector_collector *collector, const char *variable)
{
    struct arena *arena = collector->arena;
    struct axis *axis = map_get(&collector->axes, variable);
    if (!axis) {
        bool of_queue = text_equal(variable, "JOB_QUEUE");
        axis = NEW(arena, struct axis);
        axis->kind = of_queue ? AXIS_QUEUE : AXIS_VARIABLE;
        axis->variable = variable;
        axis->label = of_queue ? "queue" : variable;
        if (words_hold("COMPILER COMPSET MPILIB GPU_ENABLED GPU_TYPE", variable))
            axis->label = text_lower(arena, variable);
        map_put(arena, &collector->axes, variable, axis);
    }
    return axis;
}

/* A launcher's selector is plain text. As a literal pattern, it is classified like any other. */
static const struct selector *as_pattern(struct arena *arena, const struct selector *selector)
{
    if (selector->pattern)
        return selector;
    struct buffer literal = {.arena = arena};
    buffer_escape(&literal, selector->is_fallback ? "mpi-serial" : selector->text, PATTERN_SPECIAL);
    struct selector *copy = arena_copy(arena, selector, sizeof *selector);
    copy->kind = MACHINE_SELECTOR;
    copy->text = buffer_text(&literal);
    copy->pattern = copy->whole = pattern_compile(arena, copy->text, PATTERN_SELECTOR);
    return copy;
}

static void add_selector(struct selector_collector *collector, const struct selector *selector)
{
    struct arena *arena = collector->arena;
    const char *variable = selector_variable(selector);
    selector = as_pattern(arena, selector);
    if (map_add(arena, &collector->seen,
                text_format(arena, "%s%d%s", variable, selector->pattern->mode, selector->text))) {
        struct axis *axis = axis_for(collector, variable);
        LIST_PUSH(arena, axis->selectors, selector);
    }
}

static void add_scope(struct selector_collector *collector, const struct scope *scope)
{
    FOR_EACH (const struct selector, selector, scope->selectors)
        if (!text_equal(selector->name, "unit_testing")) /* A job is never a unit test. */
            add_selector(collector, selector);
    if (scope->when)
        strings_add_new(collector->arena, &collector->expressions, scope->when);
}

static void add_clauses(struct selector_collector *collector, const clause_list *clauses)
{
    FOR_EACH (const struct clause, clause, *clauses)
        add_scope(collector, &clause->scope);
}

static void add_batch(struct selector_collector *collector, const struct platform *platform)
{
    const struct batch *batch = platform->batch;
    const clause_list *flags = table_get(&platform->machine->defaults, VAR(BATCH_COMMAND_FLAGS));
    if (flags)
        add_clauses(collector, flags);
    FOR_EACH (const struct group *, group, batch->groups)
        add_scope(collector, &(*group)->scope);
    if (batch->has_arguments_by_queue)
        axis_for(collector, "JOB_QUEUE");
}

static void add_settings(struct selector_collector *collector,
                         const struct environment_group *group)
{
    add_scope(collector, &group->scope);
    add_clauses(collector, &group->settings);
}

static void add_launch(struct selector_collector *collector, const struct machine *machine)
{
    FOR_EACH (const struct launcher, launcher, machine->launchers) {
        add_scope(collector, &launcher->scope);
        add_clauses(collector, &launcher->arguments);
    }
    FOR_EACH (const struct environment_group, group, machine->environment)
        add_settings(collector, group);
    if (collector->space->aspects & BY_RESOURCE_LIMITS)
        FOR_EACH (const struct environment_group, group, machine->resource_limits)
            add_settings(collector, group);
}

/* A case directory stores the node's limits only for its own compiler and library, so neither gets
 * an axis there. */
static void add_launcher_choice(struct selector_collector *collector,
                                const struct platform *platform)
{
    if (table_find(&platform->machine->fields, "MPILIBS"))
        axis_for(collector, "MPILIB");
    FOR_EACH (const struct launcher, launcher, platform->machine->launchers)
        add_scope(collector, &launcher->scope);
    if (platform->site->is_case) {
        map_put(collector->arena, &collector->axes, "COMPILER", NULL);
        map_put(collector->arena, &collector->axes, "MPILIB", NULL);
    }
}

static bool has_fields_by(struct arena *arena, const struct machine *machine, const char *variable)
{
    variable_list named = table_variables(arena, &machine->fields);
    FOR_EACH (const struct variable *, name, named) {
        const field_list *fields = table_get(&machine->fields, *name);
        FOR_EACH (const struct field, field, *fields)
            if (text_equal(variable, "COMPILER") ? field->compiler : field->mpilib)
                return true;
    }
    return false;
}

/* Makes a selector of each listed value. If one platform lists none, the axis is open, and only
 * selectors would give these values classes of their own. */
static void set_entries_apart(struct selector_collector *collector, const char *variable,
                              const field_list *lists)
{
    struct arena *arena = collector->arena;
    FOR_EACH (const struct field, list, *lists) {
        string_list entries = strings_split(arena, list->text, ",", false);
        FOR_EACH (const char *, entry, entries)
            add_selector(collector, &(struct selector){.name = variable,
                                                       .variable = known_variable(variable),
                                                       .text = *entry,
                                                       .at = list->at});
    }
}

/* Between two platforms, the machines' own values can differ by compiler and MPI library too. */
static void add_machine_choices(struct selector_collector *collector, const char *variable)
{
    const char *field = text_concat(collector->arena, variable, "S");
    const char *first = machine_text(collector->platforms.items[0].machine, field);
    FOR_EACH (const struct platform, platform, collector->platforms) {
        const field_list *lists = table_find(&platform->machine->fields, field);
        if (has_fields_by(collector->arena, platform->machine, variable) ||
            (lists && lists->count > 1) ||
            !text_equal(first, machine_text(platform->machine, field)))
            axis_for(collector, variable);
    }
    FOR_EACH (const struct platform, platform, collector->platforms) {
        const field_list *lists = table_find(&platform->machine->fields, field);
        if (lists && map_get(&collector->axes, variable))
            set_entries_apart(collector, variable, lists);
    }
}

static bool selects_on(const struct expectation *expectation, const struct variable *variable)
{
    FOR_EACH (const struct selector, selector, expectation->scope.selectors)
        if (text_equal(selector->variable->name, variable->name))
            return true;
    return false;
}

/* A test case has its own primary job, with its own queue and walltime. Where those are not in
 * question, only the job's dependency can set it apart. */
static bool tests_differ(const struct space *space, const struct platform *platform)
{
    const struct map *workflows = &platform->site->workflows;
    FOR_EACH (const char *, id, workflows->keys) {
        const struct workflow *workflow = map_get(workflows, *id);
        FOR_EACH (const struct job_spec, job, workflow->jobs)
            if (text_equal(job->name, "case.test") &&
                job_field(job, platform->machine->name, "dependency"))
                return true;
    }
    return space->aspects & BY_REQUEST;
}

/* A serial case needs no launcher, so it cannot stand for the others. */
static bool is_serial_by_default(const struct machine *machine)
{
    const field_list *lists = table_find(&machine->fields, "MPILIBS");
    for (size_t i = 0; lists && i < lists->count; i++)
        if (text_starts(lists->items[i].text, "mpi-serial"))
            return true;
    return false;
}

/* A variable that the machine's defaults decide has no axis, but those they select on do. */
static void add_expectation(struct selector_collector *collector, const struct platform *platform)
{
    struct arena *arena = collector->arena;
    const struct machine *machine = platform->machine;
    const struct expectation *expectation = collector->expectation;
    FOR_EACH (const struct selector, selector, expectation->scope.selectors)
        if (selector_needs_axis(selector))
            add_selector(collector, selector);
    if (!platform->site->is_case && tests_differ(collector->space, platform))
        axis_for(collector, "TEST");
    string_list decided = {0};
    variable_list defaulted = table_variables(arena, &machine->defaults);
    FOR_EACH (const struct variable *, variable, defaulted)
        if (machine_decides(machine, *variable) && !selects_on(expectation, *variable)) {
            add_clauses(collector, table_get(&machine->defaults, *variable));
            LIST_PUSH(arena, decided, (*variable)->name);
        }
    FOR_EACH (const char *, name, decided)
        map_put(arena, &collector->axes, *name, NULL);
    if (machine_text(machine, "COMPILERS") || has_fields_by(arena, machine, "COMPILER"))
        axis_for(collector, "COMPILER");
    bool reads_mpilib = is_serial_by_default(machine) || has_fields_by(arena, machine, "MPILIB");
    FOR_EACH (const struct block *, block, platform->batch->stack)
        reads_mpilib = reads_mpilib || element_mentions(arena, (*block)->at, "MPILIB");
    if (reads_mpilib)
        axis_for(collector, "MPILIB");
}

/* And so may the output of a snippet that asks for them. */
static bool limits_differ_by_compiler(struct arena *arena, const struct platform *platform)
{
    const struct machine *machine = platform->machine;
    return has_fields_by(arena, machine, "COMPILER") &&
           (element_mentions(arena, machine->at, "MAX_MPITASKS_PER_NODE") ||
            element_mentions(arena, machine->at, "MAX_TASKS_PER_NODE"));
}

static void collect(struct selector_collector *collector)
{
    unsigned aspects = collector->space->aspects;
    map_put(collector->arena, &collector->axes, "COMPILER", NULL); /* conditions name it first */
    FOR_EACH (const struct platform, platform, collector->platforms) {
        if (aspects & BY_SELECTORS)
            add_batch(collector, platform);
        if (aspects & BY_LAUNCH_RULES)
            add_launch(collector, platform->machine);
        if ((aspects & BY_LAUNCH_RULES) && limits_differ_by_compiler(collector->arena, platform))
            axis_for(collector, "COMPILER");
        if ((aspects & BY_COMPILER) && machine_text(platform->machine, "COMPILERS"))
            axis_for(collector, "COMPILER");
        if (aspects & BY_LAUNCHER)
            add_launcher_choice(collector, platform);
    }
    if (collector->platforms.count > 1) {
        add_machine_choices(collector, "COMPILER");
        add_machine_choices(collector, "MPILIB");
    }
    if (collector->expectation)
        add_expectation(collector, collector->platforms.items);
}

/* ---- The points of each axis ---- */

/* Whether a cell may set the variable. The platform fixes the machine and the batch system, and in
 * a space by size and time the resolver chooses the queue. */
static bool is_free(const struct space *space, const struct axis *axis)
{
    return !words_hold("MACH BATCH_SYSTEM", axis->variable) &&
           !(axis->kind == AXIS_QUEUE && (space->aspects & BY_SIZE_AND_TIME));
}

static bool has_default_for_all(const struct machine *machine, const char *variable)
{
    const clause_list *defaults = table_find(&machine->defaults, variable);
    for (size_t i = 0; defaults && i < defaults->count; i++) {
        const struct clause *clause = &defaults->items[i];
        if (clause->scope.selectors.count == 0 && !clause->scope.when && !clause->is_option)
            return true;
    }
    return false;
}

/* No case lacks a variable that its machine has a default for. */
static void drop_unset_point(struct axis *axis, platform_list platforms)
{
    FOR_EACH (const struct platform, platform, platforms)
        if (!has_default_for_all(platform->machine, axis->variable))
            return;
    if (axis->points.count > 1 && !LIST_LAST(axis->points).value)
        axis->points.count--;
}

/* An expression can turn on any number, so each of its two results is taken to be possible. */
static struct axis axis_of_expression(struct arena *arena, const char *text)
{
    struct axis axis = {.kind = AXIS_EXPRESSION, .label = text, .complete = true};
    LIST_PUSH(arena, axis.points, (struct point){.value = "FALSE"});
    LIST_PUSH(arena, axis.points, (struct point){.value = "TRUE"});
    return axis;
}

void add_selector_axes(struct space *space, platform_list platforms,
                       const struct expectation *expectation)
{
    struct arena *arena = space->arena;
    struct selector_collector collector = {
        .arena = arena, .space = space, .platforms = platforms, .expectation = expectation};
    collect(&collector);
    FOR_EACH (const char *, variable, collector.axes.keys) {
        struct axis *axis = map_get(&collector.axes, *variable);
        if (!axis || !is_free(space, axis))
            continue;
        if ((space->aspects & BY_SIZE_AND_TIME) && !expectation &&
            words_hold("JOB_WALLCLOCK_TIME USER_REQUESTED_WALLTIME", *variable)) {
            FOR_EACH (const struct selector *, selector, axis->selectors)
                LIST_PUSH(arena, space->on_walltime, *selector);
            continue;
        }
        string_list listed = listed_values(arena, platforms.items, platforms.count, *variable);
        const char *incomplete = classify_values(arena, axis, platforms.items, listed);
        drop_unset_point(axis, platforms);
        space->incomplete = text_or(space->incomplete, incomplete);
        space->truncated |= axis->truncated;
        LIST_PUSH(arena, space->axes, *axis);
    }
    FOR_EACH (const char *, text, collector.expressions)
        LIST_PUSH(arena, space->axes, axis_of_expression(arena, *text));
}
