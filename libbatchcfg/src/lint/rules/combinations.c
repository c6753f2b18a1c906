/* Rules for the options that one case gets together. */
#include "lint/rules/private.h"

#include "base/template.h"
#include "job/capacity.h"
#include "job/passing.h"
#include "run/launch_faults.h"
#include "space/condition.h"

/* A kind of request that some cases have, and one that should have it lacks. */
struct request_gap {
    const struct line *given; /* the line that asks for it in another case, or NULL */
    bool given_twice;         /* by two blocks */
    bool lacking;
    size_t cell; /* that lacks it */
};

enum case_kind { PLAIN_CASE, GPU_CASE, CONTRIVED_CASE };

/* One pass over a machine's distinct cases. */
struct case_sweep {
    struct linter *linter;
    const struct space *space;
    struct arena *scratch;
    size_t cell;
    enum case_kind kind;         /* of this cell */
    struct map uses;             /* family -> use: the last of each in this cell */
    struct variables *variables; /* of its case */
    struct tally tally;
    const struct line *asks_size;
    const struct line *asks_gpus;
    bool can_span_nodes; /* some case has all its options in view, and a queue for several nodes */
    struct request_gap size_gap;
    struct request_gap gpu_gap;
};

/* Whether every machine of its kind gets the line, as they do a template's. */
static bool is_generic(const struct line *line)
{
    return !line->block || (!line->block->machine && !line->block->is_overlay);
}

/* Of two lines that clash, the machine's own is to blame; between equals, `preferred`. */
static const struct place *blame(const struct line *preferred, const struct line *other)
{
    return is_generic(preferred) && !is_generic(other) ? other->at : preferred->at;
}

/* The names of the queues that the cell's cases can have. */
static string_list sweep_queues(const struct case_sweep *sweep)
{
    const struct axis *axis = space_axis(sweep->space, AXIS_QUEUE);
    if (!axis || !point_of(axis, sweep->cell)->value)
        return batch_queue_names(sweep->scratch, sweep->linter->platform->batch);
    string_list names = {0};
    LIST_PUSH(sweep->scratch, names, point_of(axis, sweep->cell)->value);
    return names;
}

static bool depends_on(const struct space *space, const struct line *line, const struct axis *axis)
{
    if (!line->group)
        return axis->kind == AXIS_QUEUE && line->job_queue;
    FOR_EACH (const struct selector, selector, line->group->scope.selectors)
        if (space_axis_of(space, selector) == axis)
            return true;
    return false;
}

/* The cell in words, as far as it matters to two lines; without lines, all of it. */
static const char *example(const struct case_sweep *sweep, size_t cell, const struct line *a,
                           const struct line *b)
{
    struct arena *arena = sweep->linter->arena;
    string_list terms = {0};
    FOR_EACH (const struct axis, axis, sweep->space->axes)
        if (!a || depends_on(sweep->space, a, axis) || depends_on(sweep->space, b, axis))
            LIST_PUSH(arena, terms, describe_point(arena, axis, cell));
    return terms.count ? text_concat(arena, "with ", strings_join(arena, &terms, " and "))
                       : "in every case";
}

/* ---- An option that one case gets twice ---- */

/* A directive's {{project}} and an argument's $PROJECT come out alike, and so do $JOB_QUEUE and
 * the name of the only queue that the case can have. */
static const char *plain_value(const struct case_sweep *sweep, const struct use *use)
{
    struct arena *arena = sweep->scratch;
    const char *text = text_or(use->option->value, "");
    text = text_replace(arena, text_replace(arena, text, "{{", "${"), "}}", "}");
    struct buffer plain = {.arena = arena};
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_VARIABLE)
            buffer_format(&plain, "${%s}", text_upper(arena, token_body(arena, &token)));
        else
            buffer_append(&plain, token.start, token.length);
    string_list queues = sweep_queues(sweep);
    return queues.count == 1
               ? text_replace(arena, buffer_text(&plain), "${JOB_QUEUE}", queues.items[0])
               : buffer_text(&plain);
}

static bool have_same_value(const struct case_sweep *sweep, const struct use *a,
                            const struct use *b)
{
    const char *value = plain_value(sweep, a);
    if (strstr(value, "${SHELL}")) /* which stands for any snippet */
        return text_equal(a->given->line->text, b->given->line->text);
    return text_equal(value, plain_value(sweep, b));
}

/* CIME gives a machine no other way to change a generic directive. */
static bool outranks_generic(const struct use *first, const struct use *second)
{
    return second->given->line->kind == DIRECTIVE && is_generic(first->given->line) &&
           !is_generic(second->given->line);
}

struct repeat_verdict {
    batchcfg_severity severity;
    enum rule rule;
    const char *help;
};

static struct repeat_verdict judge(const struct case_sweep *sweep, const struct use *first,
                                   const struct use *second)
{
    if (!text_equal(first->option->key, second->option->key))
        return (struct repeat_verdict){
            WARNING, RULE_CONFLICTING_OPTIONS,
            "the last one wins silently, unless the scheduler refuses the pair"};
    enum rule rule = first->given->line->kind == second->given->line->kind ? RULE_DUPLICATE_OPTION
                                                                           : RULE_OVERRIDDEN_OPTION;
    if (have_same_value(sweep, first, second))
        return (struct repeat_verdict){NOTE, rule, "the two agree today; remove one"};
    if (rule == RULE_OVERRIDDEN_OPTION)
        return (struct repeat_verdict){WARNING, rule,
                                       "the command line wins, so the directive has no effect"};
    if (second->given < first->given)
        return (struct repeat_verdict){WARNING, rule, "the first one wins, silently"};
    if (outranks_generic(first, second))
        return (struct repeat_verdict){NOTE, rule, "the machine's own directive wins"};
    return (struct repeat_verdict){WARNING, rule, "the last one wins, silently"};
}

static const char *describe(const struct case_sweep *sweep, enum rule rule, const struct use *first,
                            const struct use *second, const struct place *at)
{
    struct linter *linter = sweep->linter;
    const char *label = option_label(linter->arena, second->option->key);
    const char *here = lint_where(linter, first->given->line->at, at);
    const char *there = lint_where(linter, second->given->line->at, at);
    if (rule == RULE_CONFLICTING_OPTIONS)
        return text_format(linter->arena, "%s at %s is undone by %s at %s", first->option->key,
                           here, label, there);
    if (rule == RULE_OVERRIDDEN_OPTION)
        return text_format(
            linter->arena,
            "%s is set by the directive at %s and overridden by the submit argument at %s", label,
            here, there);
    bool is_swapped = second->given < first->given;
    return text_format(linter->arena, "%s is set at %s and again at %s", label,
                       is_swapped ? there : here, is_swapped ? here : there);
}

/* `second` is the use that counts. */
static void report_repeat(const struct case_sweep *sweep, const struct use *first,
                          const struct use *second)
{
    struct linter *linter = sweep->linter;
    const struct place *at = first->given->line->kind == second->given->line->kind
                                 ? blame(second->given->line, first->given->line)
                                 : blame(first->given->line, second->given->line);
    if (!lint_covers(linter, at))
        return;
    struct repeat_verdict verdict = judge(sweep, first, second);
    const char *key = second->option->key;
    if (!lint_once(linter, at,
                   text_concat(linter->arena, key, verdict.severity == NOTE ? "?" : "!")))
        return;
    struct lint_finding *finding =
        lint_report(linter, verdict.severity, at, NULL, verdict.rule, verdict.help, "%s, %s",
                    example(sweep, sweep->cell, first->given->line, second->given->line),
                    describe(sweep, verdict.rule, first, second, at));
    lint_set_gist(linter, finding, key);
}

/* ---- Cases that lack a request for nodes or GPUs ---- */

/* A compiler's name is a sign only where the machine lists it, or a selector names it. */
static bool is_gpu_case(struct linter *linter, const struct space *space, size_t cell)
{
    const struct axis *enabled = space_variable(space, "GPU_ENABLED");
    if (enabled)
        return text_equal(point_of(enabled, cell)->value, "true");
    const struct axis *compiler = space_variable(space, "COMPILER");
    const char *name = compiler ? point_of(compiler, cell)->value : NULL;
    if (!name || !lint_name_holds(linter, name, "gpu-compiler"))
        return false;
    bool named = !compiler->open;
    FOR_EACH (const struct selector *, selector, compiler->selectors)
        named |= text_equal((*selector)->text, name);
    return named;
}

/* A line that an overlay has cut lasts only as long as its cell, so the gap keeps a copy. */
static void note_request(const struct case_sweep *sweep, struct request_gap *gap,
                         const struct line *line)
{
    gap->given_twice |=
        line && gap->given && enclosing_place(line->at) != enclosing_place(gap->given->at);
    if (line && (!gap->given || is_generic(gap->given)))
        gap->given = arena_copy(sweep->linter->arena, line, sizeof *line);
    if (!line && !gap->lacking) {
        gap->lacking = true;
        gap->cell = sweep->cell;
    }
}

static void report_gap(const struct case_sweep *sweep, const struct request_gap *gap,
                       const char *what)
{
    struct linter *linter = sweep->linter;
    if (gap->given && gap->lacking)
        lint_report(linter, WARNING, enclosing_place(gap->given->at), NULL, RULE_RESOURCE_GAP,
                    "widen a selector, or add a block for the other cases",
                    "%s, nothing asks for %s, as %s does for other cases",
                    example(sweep, gap->cell, NULL, NULL), what,
                    lint_where(linter, gap->given->at, gap->given->at));
}

static void note_option(struct case_sweep *sweep, const struct option *option,
                        const struct line *line)
{
    const struct scheduler *scheduler = sweep->linter->platform->batch->scheduler;
    if (words_hold(scheduler->size_keys, option->key))
        sweep->asks_size = line;
    if (asks_for_gpus(scheduler, option))
        sweep->asks_gpus = line;
}

static void note_requests(struct case_sweep *sweep)
{
    const struct batch *batch = sweep->linter->platform->batch;
    if (sweep->kind == CONTRIVED_CASE)
        return;
    note_request(sweep, &sweep->size_gap, sweep->asks_size);
    if (sweep->kind == GPU_CASE && (sweep->asks_size || !batch->generic))
        note_request(sweep, &sweep->gpu_gap, sweep->asks_gpus);
}

static enum case_kind kind_of_case(const struct case_sweep *sweep)
{
    if (space_is_contrived(sweep->space, sweep->cell))
        return CONTRIVED_CASE;
    return is_gpu_case(sweep->linter, sweep->space, sweep->cell) ? GPU_CASE : PLAIN_CASE;
}

/* A gap is known only once every case has been noted. */
static void report_gaps(const struct case_sweep *sweep)
{
    struct linter *linter = sweep->linter;
    const struct batch *batch = linter->platform->batch;
    /* A generic block that is not at hand may be the one that asks for the nodes. */
    if (batch->generic || !batch->scheduler->generic_asks_size)
        report_gap(sweep, &sweep->size_gap, "nodes or tasks");
    /* Without a machines file, one block for one kind of GPU case may be all that is meant. */
    const struct axis *compiler = space_variable(sweep->space, "COMPILER");
    if (space_variable(sweep->space, "GPU_ENABLED") || (compiler && !compiler->open) ||
        sweep->gpu_gap.given_twice)
        report_gap(sweep, &sweep->gpu_gap, "GPUs");
    if (sweep->size_gap.lacking && !sweep->size_gap.given && sweep->can_span_nodes &&
        batch->generic && batch->own)
        lint_report(linter, linter->unused ? NOTE : WARNING, batch->own->at, NULL,
                    RULE_RESOURCE_GAP, UNASKED_SIZE_HELP, "no case of %s asks for nodes or tasks",
                    linter->platform->machine->name);
}

/* ---- A queue or a walltime that nothing passes to the scheduler ---- */

/* A fixed value does no harm where the case has nothing else to choose. */
static void report(const struct case_sweep *sweep, struct omission omission, bool has_choice)
{
    struct linter *linter = sweep->linter;
    lint_add(linter, omission.may_be_meant && !has_choice ? NOTE : WARNING,
             batch_home(linter->platform->batch), NULL, omission.trap);
}

static void check_omissions(const struct case_sweep *sweep, const struct uses *uses)
{
    struct linter *linter = sweep->linter;
    const struct batch *batch = linter->platform->batch;
    if (batch->queues.count == 0) /* there is no job */
        return;
    string_list queues = sweep_queues(sweep);
    bool has_choice = batch_queue_names(sweep->scratch, batch).count > 1;
    FOR_EACH (const char *, queue, queues)
        report(sweep, omission_of_queue(linter->arena, batch, uses, *queue), has_choice);
    report(sweep, omission_of_walltime(linter->arena, batch, uses), false);
}

/* ---- Options that exclude or need each other ---- */

static void report_conflict(struct case_sweep *sweep, batchcfg_severity severity,
                            const struct use *a, const struct use *b)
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

/* The use of the first key in a table's list, or NULL. `*others` is the rest of the list. */
static const struct use *use_of_first(const struct case_sweep *sweep, const char *list,
                                      const char **others)
{
    size_t length = strcspn(list, " ");
    *others = list + length;
    return map_get(&sweep->uses, text_slice(sweep->scratch, list, length));
}

static void check_conflicts(struct case_sweep *sweep, batchcfg_severity severity,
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

static void check_needs(const struct case_sweep *sweep)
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
                        example(sweep, sweep->cell, NULL, NULL),
                        option_label(linter->arena, use->option->key),
                        option_label(linter->arena, others));
    }
}

static void check_order(const struct case_sweep *sweep, const struct answer *answer)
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
static void check_task_count(const struct case_sweep *sweep)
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
static long fixed_nodes(const struct case_sweep *sweep)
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
static void check_part(struct case_sweep *sweep)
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

/* ---- The pass over the cases ---- */

static void note_use(struct case_sweep *sweep, const struct use *use)
{
    const struct scheduler *scheduler = sweep->linter->platform->batch->scheduler;
    const struct line *line = use->given->line;
    note_option(sweep, use->option, line);
    if (line->at->element && template_has(typed_text(line->at), TOKEN_SNIPPET))
        check_option(sweep->linter, scheduler, use->option, line->at); /* now that it has a value */
    tally_use(sweep->scratch, &sweep->tally, scheduler, use);
    if (!use->family || !use->option->key)
        return;
    if (use->outranks)
        report_repeat(sweep, use->outranks, use);
    map_put(sweep->scratch, &sweep->uses, use->family, use);
}

static void check_answer(struct case_sweep *sweep, const struct answer *answer,
                         const struct uses *uses)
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
    sweep->can_span_nodes |= !uses_have_unknown(uses) && fixed_nodes(sweep) != 1;
    note_requests(sweep);
}

static void fill_for_lint(void *linter, struct given *given)
{
    const struct scheduler *scheduler = ((struct linter *)linter)->platform->batch->scheduler;
    given->text =
        lint_drops_argument(linter, given->line) ? NULL : lint_text_of(linter, given->line);
    given->options = scheduler ? lint_options_of(linter, scheduler, given->line) : NULL;
}

/* A template that loses the directives is one finding, and not one for each option. */
static struct uses uses_of(const struct case_sweep *sweep, const struct answer *answer)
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
static bool note_failure(const struct case_sweep *sweep, const struct answer *answer)
{
    struct linter *linter = sweep->linter;
    if (finding_is(answer->error, RULE_UNKNOWN_SELECTOR) ||
        finding_is(answer->error, RULE_UNKNOWN_COMPILER) ||
        finding_is(answer->error, RULE_UNKNOWN_MPILIB))
        return true; /* a cell without a variable, or with a library that its compiler lacks */
    bool too_costly = finding_is(answer->error, RULE_LIMIT);
    FOR_EACH (const struct group *, group, linter->platform->batch->groups) {
        lint_mark_uncertain(linter, (*group)->scope.at);
        if (too_costly && (*group)->scope.at->line == answer->error->line)
            lint_report(
                linter, ERROR, (*group)->scope.at, NULL, RULE_BAD_PATTERN,
                "simplify the pattern; a repeat inside a repeat, such as (a*)*, is the usual cause",
                "%s", answer->error->message);
    }
    return !too_costly;
}

/* `seen` holds the answers that were checked already. Says whether to go on. */
static bool check_cell(struct case_sweep *sweep, struct arena *arena, struct map *seen)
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
    struct case_sweep sweep = {.linter = linter,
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
