/* Rules about the options that one case gets together. */
#include "analysis/condition.h"
#include "lint/linter.h"

#include <strings.h>

struct use {
    const struct option *option;
    const struct xml_node *node;
};

/* A kind of request that some cases have, and one that should have it lacks. */
struct gap {
    const struct xml_node *given; /* the line that asks for it in another case, or NULL */
    bool lacking;
    size_t cell; /* that lacks it */
};

struct sweep {
    struct linter *linter;
    const struct space *space;
    struct arena *scratch;
    size_t cell;
    struct map uses; /* key -> use: the last of each option in this cell */
    const struct xml_node *asks_size;
    const struct xml_node *asks_gpus;
    struct gap size_gap;
    struct gap gpu_gap;
};

static bool is_argument(const struct xml_node *node)
{
    return !xml_is(node, "directive");
}

static bool is_generic(const struct xml_node *line)
{
    return !xml_attribute(line->parent->parent, "MACH");
}

static bool depends_on(const struct xml_node *line, const struct axis *axis)
{
    if (is_argument(line))
        return axis->kind == AXIS_QUEUE && xml_attribute(line, "job_queue");
    FOR_EACH (struct xml_attribute, attribute, line->parent->attributes)
        if (strcasecmp(attribute->name, axis->label) == 0 ||
            strcasecmp(attribute->name, axis->variable) == 0)
            return true;
    return false;
}

/* The cell, as far as it matters to these lines; without lines, all of it. */
static const char *example(const struct sweep *sweep, size_t cell, const struct xml_node *a,
                           const struct xml_node *b)
{
    struct arena *arena = sweep->linter->arena;
    string_list terms = {0};
    FOR_EACH (const struct axis, axis, sweep->space->axes)
        if (!a || depends_on(a, axis) || depends_on(b, axis))
            LIST_PUSH(arena, terms, describe_point(arena, axis, cell));
    return terms.count ? text_concat(arena, "with ", strings_join(arena, &terms, " and "))
                       : "in every case";
}

/* Of two lines that clash, the machine's own is to blame; between equals, `preferred`. */
static const struct xml_node *blame(const struct xml_node *preferred, const struct xml_node *other)
{
    return is_generic(preferred) && !is_generic(other) ? other : preferred;
}

static void report_repeat(struct sweep *sweep, const struct use *first, const struct use *second)
{
    struct linter *linter = sweep->linter;
    bool overridden = is_argument(second->node) && !is_argument(first->node);
    const struct xml_node *node =
        overridden ? blame(first->node, second->node) : blame(second->node, first->node);
    if (!lint_covers(linter, node) || !lint_once(linter, node, second->option->key))
        return;
    const char *with = example(sweep, sweep->cell, first->node, second->node);
    const char *label = option_label(linter->arena, second->option->key);
    const char *here = lint_where(linter, first->node, node);
    const char *there = lint_where(linter, second->node, node);
    if (overridden)
        lint_report(
            linter, WARNING, node, NULL, "overridden-option",
            "the command line wins, so the directive has no effect",
            "%s, %s is set by the directive at %s and overridden by the submit argument at %s",
            with, label, here, there);
    else
        lint_report(linter, WARNING, node, NULL, "duplicate-option",
                    text_equal(first->option->value, second->option->value)
                        ? "the two agree today; remove one"
                        : "the last one wins, silently",
                    "%s, %s is set at %s and again at %s", with, label, here, there);
}

static bool asks_for_gpus(const struct scheduler *scheduler, const struct option *option)
{
    if (!option->value || text_equal(option->value, "0"))
        return false;
    if (words_hold(scheduler->gpu_keys, option->key))
        return !text_equal(option->key, "--gres") || strstr(option->value, "gpu");
    return words_hold(scheduler->size_keys, option->key) && strstr(option->value, "gpus=") &&
           !strstr(option->value, "gpus=0");
}

static void add_uses(struct sweep *sweep, const struct xml_node *node, const char *text)
{
    const struct scheduler *scheduler = sweep->linter->subject->batch.scheduler;
    const option_list *options = lint_options_of(sweep->linter, scheduler, node, text);
    FOR_EACH (const struct option, option, *options) {
        if (words_hold(scheduler->size_keys, option->key))
            sweep->asks_size = node;
        if (asks_for_gpus(scheduler, option))
            sweep->asks_gpus = node;
        if (!option_is_single(scheduler, option))
            continue;
        struct use use = {option, node};
        const struct use *earlier = map_get(&sweep->uses, option->key);
        if (earlier)
            report_repeat(sweep, earlier, &use);
        map_put(sweep->scratch, &sweep->uses, option->key,
                arena_copy(sweep->scratch, &use, sizeof use));
    }
}

static void report_conflict(struct sweep *sweep, const struct use *a, const struct use *b)
{
    struct linter *linter = sweep->linter;
    bool a_is_later = a->node->place.offset > b->node->place.offset;
    const struct xml_node *node = a_is_later ? blame(a->node, b->node) : blame(b->node, a->node);
    if (lint_once(linter, node, text_concat(sweep->linter->arena, a->option->key, b->option->key)))
        lint_report(linter, ERROR, node, NULL, "conflicting-options", NULL,
                    "%s, %s at %s and %s at %s exclude each other",
                    example(sweep, sweep->cell, a->node, b->node),
                    option_label(linter->arena, a->option->key), lint_where(linter, a->node, node),
                    option_label(linter->arena, b->option->key), lint_where(linter, b->node, node));
}

static void check_conflicts(struct sweep *sweep)
{
    const char *const *conflict = sweep->linter->subject->batch.scheduler->conflicts;
    for (; conflict && *conflict; conflict++) {
        size_t length = strcspn(*conflict, " ");
        const struct use *first =
            map_get(&sweep->uses, text_slice(sweep->scratch, *conflict, length));
        FOR_EACH (const char *, key, sweep->uses.keys)
            if (first && words_hold(*conflict + length, *key))
                report_conflict(sweep, first, map_get(&sweep->uses, *key));
    }
}

/* Without a task count, Slurm takes one task a node, and so asks for one GPU a node. */
static void check_task_count(const struct sweep *sweep)
{
    const struct use *per_task = map_get(&sweep->uses, "--gpus-per-task");
    if (per_task && !map_get(&sweep->uses, "--ntasks") &&
        !map_get(&sweep->uses, "--ntasks-per-node"))
        lint_report(
            sweep->linter, NOTE, per_task->node, NULL, "resource-gap",
            "add --ntasks={{ total_tasks }}",
            "without a task count, --gpus-per-task asks for the GPUs of one task on each node");
}

/* A compiler's name is a sign only where the machine lists it. */
static bool is_gpu_case(const struct space *space, size_t cell)
{
    const struct axis *enabled = space_variable(space, "GPU_ENABLED");
    if (enabled)
        return text_equal(point_of(enabled, cell)->value, "true");
    const struct axis *compiler = space_variable(space, "COMPILER");
    return compiler && !compiler->open && strstr(point_of(compiler, cell)->value, "gpu");
}

/* Such as mi300ax beside mi300a: it tells two patterns apart, but nobody has it. */
static bool has_contrived_value(const struct space *space, size_t cell)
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

static void note_request(struct gap *gap, const struct xml_node *line, size_t cell)
{
    if (line && (!gap->given || is_generic(gap->given)))
        gap->given = line;
    if (!line && !gap->lacking) {
        gap->lacking = true;
        gap->cell = cell;
    }
}

static void check_answer(struct sweep *sweep, const struct answer *answer)
{
    const struct batch *batch = &sweep->linter->subject->batch;
    sweep->uses = (struct map){0};
    sweep->asks_size = sweep->asks_gpus = NULL;
    FOR_EACH (const struct xml_node *, directive, answer->directives)
        if (batch_reader(batch, *directive) == batch->scheduler)
            add_uses(sweep, *directive, (*directive)->text);
    FOR_EACH (const struct argument *, argument, answer->arguments)
        add_uses(sweep, (*argument)->node, (*argument)->text);
    check_conflicts(sweep);
    check_task_count(sweep);
    if (has_contrived_value(sweep->space, sweep->cell))
        return;
    note_request(&sweep->size_gap, sweep->asks_size, sweep->cell);
    if (is_gpu_case(sweep->space, sweep->cell) && (sweep->asks_size || !batch->blocks[GENERIC]))
        note_request(&sweep->gpu_gap, sweep->asks_gpus, sweep->cell);
}

static void report_gap(const struct sweep *sweep, const struct gap *gap, const char *what)
{
    struct linter *linter = sweep->linter;
    if (gap->given && gap->lacking)
        lint_report(linter, WARNING, gap->given->parent, NULL, "resource-gap",
                    "widen a selector, or add a block for the other cases",
                    "%s, nothing asks for %s, as %s does for other cases",
                    example(sweep, gap->cell, NULL, NULL), what,
                    lint_where(linter, gap->given, gap->given));
}

static void report_gaps(const struct sweep *sweep)
{
    struct linter *linter = sweep->linter;
    const struct batch *batch = &linter->subject->batch;
    /* Slurm's generic blocks ask for the nodes, even where they are not here to be read. */
    if (batch->blocks[GENERIC] || batch->scheduler != &scheduler_slurm)
        report_gap(sweep, &sweep->size_gap, "nodes or tasks");
    report_gap(sweep, &sweep->gpu_gap, "GPUs");
    if (sweep->size_gap.lacking && !sweep->size_gap.given && batch->blocks[GENERIC] &&
        batch->blocks[OWN])
        lint_report(linter, NOTE, batch->blocks[OWN]->node, NULL, "resource-gap", NULL,
                    "no case of %s asks for nodes or tasks", linter->subject->machine->name);
}

static void note_matches(struct linter *linter, const struct answer *answer)
{
    FOR_EACH (const struct xml_node *, directive, answer->directives)
        if (*directive == (*directive)->parent->children)
            map_add(linter->arena, &linter->matched,
                    node_key(linter->arena, (*directive)->parent, ""));
}

/* A case that fails hides what it would have matched. Says whether to go on to other cases. */
static bool note_failure(const struct sweep *sweep, const struct answer *answer)
{
    struct linter *linter = sweep->linter;
    if (words_hold("unknown-selector unknown-compiler unknown-mpilib", answer->error->rule))
        return true; /* a cell without a variable, or with a library that its compiler lacks */
    bool too_costly = text_equal(answer->error->rule, "limit");
    FOR_EACH_BLOCK (block, &linter->subject->batch)
        FOR_EACH (struct rule, group, block->groups) {
            map_add(linter->arena, &linter->uncertain, node_key(linter->arena, group->node, ""));
            if (too_costly && group->node->place.line == answer->error->line)
                lint_report(linter, ERROR, group->node, NULL, "bad-pattern",
                            "avoid a repeat inside a repeat", "%s", answer->error->message);
        }
    return !too_costly;
}

/* `seen` holds the answers that were checked already. Says whether to go on. */
static bool check_cell(struct sweep *sweep, struct arena *arena, struct map *seen)
{
    struct linter *linter = sweep->linter;
    struct answer answer =
        space_ask(sweep->scratch, sweep->space, linter->subject, sweep->cell, NULL);
    if (!answer.job)
        return note_failure(sweep, &answer);
    const char kind[] = {is_gpu_case(sweep->space, sweep->cell) ? 'g' : '-',
                         has_contrived_value(sweep->space, sweep->cell) ? 'c' : '-', '\0'};
    if (map_add(arena, seen, text_concat(arena, kind, answer_signature(sweep->scratch, &answer)))) {
        note_matches(linter, &answer);
        if (linter->subject->batch.scheduler)
            check_answer(sweep, &answer);
    }
    return true;
}

void check_combinations(struct linter *linter)
{
    struct arena *arena = linter->scratch;
    struct sweep sweep = {.linter = linter,
                          .space = space_new(arena, linter->subject, 1, BY_SELECTORS),
                          .scratch = arena_child(arena)};
    struct map seen = {0};
    report_incomplete(linter, sweep.space);
    check_reach(linter, sweep.space);
    for (bool go_on = true; go_on && sweep.cell < sweep.space->count; sweep.cell++) {
        go_on = !space_is_possible(sweep.space, sweep.cell) || check_cell(&sweep, arena, &seen);
        arena_reset(sweep.scratch);
    }
    if (linter->subject->batch.scheduler)
        report_gaps(&sweep);
    arena_reset(arena);
}
