/* Rules about the options that one case gets together. */
#include "lint/sweep.h"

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
    if (!text_equal(first->option->key, second->option->key))
        lint_report(linter, WARNING, node, NULL, "conflicting-options",
                    "the last one wins, silently", "%s, %s at %s is undone by %s at %s", with,
                    first->option->key, here, label, there);
    else if (overridden)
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

static void add_uses(struct sweep *sweep, const struct xml_node *node, const char *text)
{
    const struct scheduler *scheduler = sweep->linter->subject->batch.scheduler;
    const option_list *options = lint_options_of(sweep->linter, scheduler, node, text);
    FOR_EACH (const struct option, option, *options) {
        note_option(sweep, option, node);
        if (!option_is_single(scheduler, option))
            continue;
        struct use use = {option, node};
        const char *subject = option_subject(scheduler, option->key);
        const struct use *earlier = map_get(&sweep->uses, subject);
        if (earlier)
            report_repeat(sweep, earlier, &use);
        map_put(sweep->scratch, &sweep->uses, subject,
                arena_copy(sweep->scratch, &use, sizeof use));
    }
}

static void report_conflict(struct sweep *sweep, batchcfg_severity severity, const struct use *a,
                            const struct use *b)
{
    struct linter *linter = sweep->linter;
    bool a_is_later = a->node->place.offset > b->node->place.offset;
    const struct xml_node *node = a_is_later ? blame(a->node, b->node) : blame(b->node, a->node);
    if (lint_once(linter, node, text_concat(sweep->linter->arena, a->option->key, b->option->key)))
        lint_report(linter, severity, node, NULL, "conflicting-options", NULL,
                    "%s, %s at %s and %s at %s exclude each other",
                    example(sweep, sweep->cell, a->node, b->node),
                    option_label(linter->arena, a->option->key), lint_where(linter, a->node, node),
                    option_label(linter->arena, b->option->key), lint_where(linter, b->node, node));
}

/* The use of the first key in one of a table's lists, or NULL. `*others` is the rest of the list.
 */
static const struct use *use_of_first(const struct sweep *sweep, const char *list,
                                      const char **others)
{
    size_t length = strcspn(list, " ");
    *others = list + length;
    return map_get(&sweep->uses, text_slice(sweep->scratch, list, length));
}

static void check_conflicts(struct sweep *sweep, batchcfg_severity severity,
                            const char *const *conflict)
{
    for (; conflict && *conflict; conflict++) {
        const char *others;
        const struct use *first = use_of_first(sweep, *conflict, &others);
        FOR_EACH (const char *, key, sweep->uses.keys)
            if (first && words_hold(others, *key))
                report_conflict(sweep, severity, first, map_get(&sweep->uses, *key));
    }
}

static void check_needs(const struct sweep *sweep)
{
    struct linter *linter = sweep->linter;
    const struct batch *batch = &linter->subject->batch;
    for (const char *const *need = batch->scheduler->needs; need && *need && batch->blocks[GENERIC];
         need++) {
        const char *others;
        const struct use *use = use_of_first(sweep, *need, &others);
        bool met = false;
        FOR_EACH (const char *, key, sweep->uses.keys)
            met = met || words_hold(others, *key);
        if (use && !met && lint_once(linter, use->node, *need))
            lint_report(linter, ERROR, use->node, NULL, "conflicting-options", NULL,
                        "%s, %s lacks what it needs: one of%s",
                        example(sweep, sweep->cell, NULL, NULL), use->option->key, others);
    }
}

static void check_order(const struct sweep *sweep, const struct answer *answer)
{
    struct linter *linter = sweep->linter;
    const struct xml_node *command = NULL;
    FOR_EACH (const struct xml_node *, directive, answer->directives)
        if (directive_is_command(*directive))
            command = *directive;
        else if (command && batch_reader(&linter->subject->batch, *directive) &&
                 lint_once(linter, command, "too early"))
            lint_report(linter, WARNING, command, NULL, "broken-directive", "move it to the end",
                        "%s, this command comes before the directive at %s, which is then ignored",
                        example(sweep, sweep->cell, command, *directive),
                        lint_where(linter, *directive, command));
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
    check_conflicts(sweep, ERROR, batch->scheduler->conflicts);
    check_conflicts(sweep, WARNING, batch->scheduler->tolerated);
    check_needs(sweep);
    check_order(sweep, answer);
    check_task_count(sweep);
    note_requests(sweep);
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
    sweep->kind = kind_of_case(sweep->space, sweep->cell);
    const char *lines = answer_signature(sweep->scratch, &answer);
    if (map_add(arena, seen, text_format(arena, "%d%s", sweep->kind, lines))) {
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
