#include "lint/combinations.h"

#include "lint/gaps.h"
#include "lint/omissions.h"
#include "lint/reach.h"
#include "lint/repeats.h"

static void report_conflict(struct sweep *sweep, batchcfg_severity severity, const struct use *a,
                            const struct use *b)
{
    struct linter *linter = sweep->linter;
    bool a_is_later = a->given->line->at->offset > b->given->line->at->offset;
    const struct place *at =
        a_is_later ? blame(a->given->line, b->given->line) : blame(b->given->line, a->given->line);
    const char *pair = text_concat(linter->arena, a->option->key, b->option->key);
    if (lint_once(linter, at, pair))
        lint_set_gist(linter,
                      lint_report(linter, severity, at, NULL, RULE_CONFLICTING_OPTIONS, NULL,
                                  "%s, %s at %s and %s at %s exclude each other",
                                  example(sweep, sweep->cell, a->given->line, b->given->line),
                                  option_label(linter->arena, a->option->key),
                                  lint_where(linter, a->given->line->at, at),
                                  option_label(linter->arena, b->option->key),
                                  lint_where(linter, b->given->line->at, at)),
                      pair);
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
    const struct batch *batch = linter->platform->batch;
    for (const char *const *need = batch->scheduler->needs; need && *need && batch->generic;
         need++) {
        const char *others;
        const struct use *use = use_of_first(sweep, *need, &others);
        bool met = false;
        FOR_EACH (const char *, key, sweep->uses.keys)
            met = met || words_hold(others, *key);
        if (use && !met && lint_once(linter, use->given->line->at, *need))
            lint_report(linter, ERROR, use->given->line->at, NULL, RULE_CONFLICTING_OPTIONS, NULL,
                        "%s, %s is given without an option that it needs, one of:%s",
                        example(sweep, sweep->cell, NULL, NULL), use->option->key, others);
    }
}

static void check_order(const struct sweep *sweep, const struct answer *answer)
{
    struct linter *linter = sweep->linter;
    const struct line *command = NULL;
    FOR_EACH (const struct line *, directive, answer->directives)
        if (directive_is_command(*directive))
            command = *directive;
        else if (command && batch_reader(linter->platform->batch, *directive) &&
                 lint_once(linter, command->at, "too early"))
            lint_report(linter, WARNING, command->at, NULL, RULE_BROKEN_DIRECTIVE,
                        "move it to the end",
                        "%s, this command comes before the directive at %s, which is then ignored",
                        example(sweep, sweep->cell, command, *directive),
                        lint_where(linter, (*directive)->at, command->at));
}

/* Without a task count, a scheduler takes one task a node, and so asks for one GPU a node. */
static void check_task_count(const struct sweep *sweep)
{
    const struct tally *tally = &sweep->tally;
    const struct amount *per_task = &tally->gpus_per_task;
    if (per_task->text && !tally->tasks.text && !tally->tasks_per_node.text)
        lint_report(sweep->linter, NOTE, per_task->use->given->at, NULL, RULE_RESOURCE_GAP,
                    text_format(sweep->linter->arena, "add %s={{ total_tasks }}",
                                sweep->linter->platform->batch->scheduler->keys.tasks),
                    "without a task count, %s asks for the GPUs of one task on each node",
                    per_task->label);
}

/* The number of nodes that every job of the cell has, or 0. */
static long fixed_nodes(const struct sweep *sweep)
{
    string_list names = sweep_queues(sweep);
    long nodes = 0;
    FOR_EACH (const struct queue *, queue, sweep->linter->platform->batch->queues) {
        struct range range = (*queue)->nodes;
        if (!strings_contain(&names, (*queue)->name))
            continue;
        if (range.max != greatest(1, range.min) || (nodes && nodes != range.max))
            return 0;
        nodes = range.max;
    }
    return nodes;
}

/* The options of the job or, if it is made of several parts, of the one that has just ended. */
static void check_part(struct sweep *sweep)
{
    struct linter *linter = sweep->linter;
    const struct scheduler *scheduler = linter->platform->batch->scheduler;
    check_conflicts(sweep, ERROR, scheduler->conflicts);
    check_conflicts(sweep, WARNING, scheduler->tolerated);
    check_needs(sweep);
    check_task_count(sweep);
    if (sweep->tally.gpus.text)
        check_gpu_total(linter, &sweep->tally, fixed_nodes(sweep));
    /* A GPU case has a task for each GPU that it asks for, and our own files have rules for it. */
    bool fills_node =
        (sweep->tally.tasks_per_node.text ||
         (sweep->tally.tasks.text && sweep->tally.nodes.text && !sweep->tally.tasks.number)) &&
        sweep->kind == PLAIN_CASE && !lint_machine_is_ours(linter);
    check_capacity(linter, &sweep->tally, sweep->variables, fills_node);
}

static void note_use(struct sweep *sweep, const struct use *use)
{
    const struct scheduler *scheduler = sweep->linter->platform->batch->scheduler;
    note_option(sweep, use->option, use->given->line);
    tally_use(sweep->scratch, &sweep->tally, scheduler, use);
    if (!use->family || !use->option->key)
        return;
    if (use->outranks)
        report_repeat(sweep, use->outranks, use);
    map_put(sweep->scratch, &sweep->uses, use->family, use);
}

static void check_answer(struct sweep *sweep, const struct answer *answer, const struct uses *uses)
{
    sweep->variables = answer->job->variables;
    sweep->tally = (struct tally){0};
    sweep->asks_size = sweep->asks_gpus = NULL;
    for (size_t part = 0; part <= uses->last_part; part++) {
        sweep->uses = (struct map){0};
        FOR_EACH (const struct use *const, use, uses->list)
            if ((*use)->option && (*use)->part == part)
                note_use(sweep, *use);
        check_part(sweep);
    }
    check_order(sweep, answer);
    note_requests(sweep);
}

static void fill_for_lint(void *linter, struct given *given)
{
    const struct scheduler *scheduler = ((struct linter *)linter)->platform->batch->scheduler;
    given->text = lint_text_of(linter, given->line);
    given->options = scheduler ? lint_options_of(linter, scheduler, given->line) : NULL;
}

/* A template that loses the directives is one finding, and not one for each option. */
static struct uses uses_of(const struct sweep *sweep, const struct answer *answer)
{
    struct option_sources sources = {.head = answer->head->reads_directives ? answer->head : NULL,
                                     .directives = answer->directives,
                                     .arguments = answer->arguments,
                                     .fill = fill_for_lint,
                                     .context = sweep->linter};
    return uses_read(sweep->scratch, sweep->linter->platform->batch->scheduler,
                     scheduler_givens(answer->job, &sources));
}

static void note_matches(struct linter *linter, const struct answer *answer)
{
    FOR_EACH (const struct group *, group, answer->groups)
        map_add(linter->arena, &linter->matched, place_key(linter->arena, (*group)->scope.at, ""));
}

/* A case that fails hides what it would have matched. Says whether to go on to other cases. */
static bool note_failure(const struct sweep *sweep, const struct answer *answer)
{
    struct linter *linter = sweep->linter;
    if (finding_is(answer->error, RULE_UNKNOWN_SELECTOR) ||
        finding_is(answer->error, RULE_UNKNOWN_COMPILER) ||
        finding_is(answer->error, RULE_UNKNOWN_MPILIB))
        return true; /* a cell without a variable, or with a library that its compiler lacks */
    bool too_costly = finding_is(answer->error, RULE_LIMIT);
    FOR_EACH (const struct group *, group, linter->platform->batch->groups) {
        map_add(linter->arena, &linter->uncertain,
                place_key(linter->arena, (*group)->scope.at, ""));
        if (too_costly && (*group)->scope.at->line == answer->error->line)
            lint_report(
                linter, ERROR, (*group)->scope.at, NULL, RULE_BAD_PATTERN,
                "simplify the pattern; a repeat inside a repeat, such as (a*)*, is the usual cause",
                "%s", answer->error->message);
    }
    return !too_costly;
}

/* `seen` holds the answers that were checked already. Says whether to go on. */
static bool check_cell(struct sweep *sweep, struct arena *arena, struct map *seen)
{
    struct linter *linter = sweep->linter;
    struct answer answer =
        space_ask(sweep->scratch, sweep->space, linter->platform, sweep->cell, NULL);
    if (!answer.job)
        return note_failure(sweep, &answer);
    sweep->kind = kind_of_case(sweep);
    const char *lines = answer_signature(sweep->scratch, &answer);
    if (map_add(arena, seen, text_format(arena, "%d%s", sweep->kind, lines))) {
        note_matches(linter, &answer);
        struct uses uses = uses_of(sweep, &answer);
        check_omissions(sweep, &uses);
        if (linter->platform->batch->scheduler)
            check_answer(sweep, &answer, &uses);
    }
    return true;
}

void check_combinations(struct linter *linter)
{
    struct arena *arena = linter->scratch;
    struct sweep sweep = {.linter = linter,
                          .space = space_new(arena, linter->platform, 1, BY_SELECTORS),
                          .scratch = arena_child(arena)};
    struct map seen = {0};
    report_incomplete(linter, sweep.space);
    check_reach(linter, sweep.space);
    for (bool go_on = true; go_on && sweep.cell < sweep.space->count; sweep.cell++) {
        go_on = !space_is_possible(sweep.space, sweep.cell) || check_cell(&sweep, arena, &seen);
        arena_reset(sweep.scratch);
    }
    if (linter->platform->batch->scheduler)
        report_gaps(&sweep);
    arena_reset(arena);
}
