/* Compares two versions of a machine cell by cell, and groups the changes by their conditions. */
#include "review/compare.h"

#include "review/outcome.h"
#include "review/queue_table.h"
#include "space/condition.h"

/* ---- How two outcomes differ ---- */

/* What became of the lines of one topic. */
struct delta {
    string_list removed;
    string_list added;
    bool of_booking;  /* the topic is the queue or the walltime */
    bool of_recovery; /* the case used to fail */
};

typedef LIST(struct delta *) delta_list;

typedef LIST(size_t) index_list;

struct pairing {
    struct arena *arena;
    const struct outcome *before;
    const struct outcome *after;
    bool *kept;  /* for each line before: it is there after too */
    bool *found; /* for each line after: it was there before */
    struct map by_topic;
    delta_list deltas;
};

static const char *form_of(const struct outcome_line *line, bool filled)
{
    return filled ? line->filled : line->normal;
}

static void pair_up(struct pairing *pairing, bool filled)
{
    struct arena *arena = pairing->arena;
    struct map unpaired = {0};
    for (size_t i = pairing->after->lines.count; i-- > 0;) {
        const char *form = form_of(&pairing->after->lines.items[i], filled);
        index_list *indexes = map_ensure(arena, &unpaired, form, sizeof *indexes);
        if (!pairing->found[i])
            LIST_PUSH(arena, *indexes, i);
    }
    for (size_t i = 0; i < pairing->before->lines.count; i++) {
        index_list *indexes = map_get(&unpaired, form_of(&pairing->before->lines.items[i], filled));
        if (!pairing->kept[i] && indexes && indexes->count > 0)
            pairing->kept[i] = pairing->found[indexes->items[--indexes->count]] = true;
    }
}

/* The same lines, in another order, can give an option another value. */
static void unpair_changed_winners(struct pairing *pairing)
{
    FOR_EACH (const char *, option, pairing->before->winners.keys) {
        const struct winner *old = map_get(&pairing->before->winners, *option);
        const struct winner *new = map_get(&pairing->after->winners, *option);
        if (!new || text_equal(old->value, new->value) || !pairing->kept[old->line] ||
            !pairing->found[new->line])
            continue;
        if (!text_equal(pairing->before->lines.items[old->line].filled,
                        pairing->after->lines.items[new->line].filled))
            pairing->kept[old->line] = pairing->found[new->line] = false;
    }
}

static struct delta *delta_for(struct pairing *pairing, const char *topic)
{
    struct delta *delta = map_get(&pairing->by_topic, topic);
    if (!delta) {
        delta = NEW(pairing->arena, struct delta);
        map_put(pairing->arena, &pairing->by_topic, topic, delta);
        LIST_PUSH(pairing->arena, pairing->deltas, delta);
    }
    return delta;
}

static void add_line(struct pairing *pairing, const struct outcome_line *line, bool is_new)
{
    struct delta *delta = delta_for(pairing, line->topic);
    string_list *lines = is_new ? &delta->added : &delta->removed;
    LIST_PUSH(pairing->arena, *lines, line->text);
    delta->of_booking = line->role == PART_OF_BOOKING;
    delta->of_recovery = pairing->before->fails;
}

/* What a case had is beside the point once it fails, but one that recovers shows its answer. */
static void report_failure(struct pairing *pairing)
{
    const struct outcome *after = pairing->after;
    const struct outcome *failing = after->fails ? after : pairing->before;
    FOR_EACH (const struct outcome_line, line, failing->lines)
        add_line(pairing, line, after->fails);
    FOR_EACH (const struct outcome_line, line, after->lines)
        if (line->role == PART_OF_JOB || line->role == PART_OF_BOOKING)
            add_line(pairing, line, true);
    if (after->launch.text)
        add_line(pairing, &after->launch, true);
}

/* Marks the parts of a launch line as paired, and says whether they all were. */
static bool pair_launch_parts(const struct outcome *outcome, bool *paired, bool mark)
{
    bool all = true;
    for (size_t i = 0; i < outcome->lines.count; i++)
        if (outcome->lines.items[i].role == PART_OF_LAUNCH) {
            all &= paired[i];
            paired[i] |= mark;
        }
    return all;
}

/* The same line may be cut into other parts, and the same parts may stand in another order. */
static void compare_launch_lines(struct pairing *pairing)
{
    const struct outcome *before = pairing->before;
    const struct outcome *after = pairing->after;
    bool same = text_equal(before->launch.normal, after->launch.normal);
    bool all_kept = pair_launch_parts(before, pairing->kept, same);
    bool all_found = pair_launch_parts(after, pairing->found, same);
    if (!same && all_kept && all_found) {
        add_line(pairing, &before->launch, false);
        add_line(pairing, &after->launch, true);
    }
}

/* Order counts only where it changes which use of an option wins. At most one outcome may fail. */
static delta_list outcome_deltas(struct arena *arena, const struct outcome *before,
                                 const struct outcome *after)
{
    struct pairing pairing = {
        .arena = arena,
        .before = before,
        .after = after,
        .kept = NEW_ARRAY(arena, bool, before->lines.count + 1),
        .found = NEW_ARRAY(arena, bool, after->lines.count + 1),
    };
    if (before->fails || after->fails) {
        report_failure(&pairing);
        return pairing.deltas;
    }
    pair_up(&pairing, false);
    pair_up(&pairing, true);
    unpair_changed_winners(&pairing);
    compare_launch_lines(&pairing);
    for (size_t i = 0; i < before->lines.count; i++)
        if (!pairing.kept[i])
            add_line(&pairing, &before->lines.items[i], false);
    for (size_t i = 0; i < after->lines.count; i++)
        if (!pairing.found[i])
            add_line(&pairing, &after->lines.items[i], true);
    return pairing.deltas;
}

/* ---- Which cells have each difference ---- */

/* One delta, and the cells that have it. */
struct effect {
    const struct delta *delta;
    bool *cells;
};

typedef LIST(struct effect *) effect_list;

struct platform_comparison {
    struct arena *arena;
    struct arena *cell_arena;
    const struct platform *versions;
    const struct space *space;
    bool *possible;
    bool *takes_requests;           /* for each cell: its job may be the primary one */
    const effect_list **effects_of; /* for each cell */
    struct map outcomes[VERSIONS];  /* signature -> outcome */
    struct map pairs;               /* two outcomes -> effect_list */
    struct map effects;             /* a delta's text -> effect */
};

static const struct outcome *outcome_at(struct platform_comparison *comparison, int version,
                                        size_t cell)
{
    const struct platform *platform = &comparison->versions[version];
    struct answer answer =
        space_ask(comparison->cell_arena, comparison->space, platform, cell, NULL);
    const char *signature = outcome_signature(comparison->cell_arena, &answer);
    const struct outcome *outcome = map_get(&comparison->outcomes[version], signature);
    if (!outcome) {
        outcome = comparison->space->aspects & BY_LAUNCH_RULES
                      ? launch_outcome_of(comparison->arena, comparison->space, &answer)
                      : outcome_of(comparison->arena, comparison->space, platform, &answer);
        map_put(comparison->arena, &comparison->outcomes[version],
                text_copy(comparison->arena, signature), outcome);
    }
    arena_reset(comparison->cell_arena);
    return outcome;
}

static struct effect *effect_of(struct platform_comparison *comparison, const struct delta *delta)
{
    struct arena *arena = comparison->arena;
    const char *key = text_format(arena, "%d%s\r%s", delta->of_recovery,
                                  strings_join(arena, &delta->removed, "\n"),
                                  strings_join(arena, &delta->added, "\n"));
    struct effect *effect = map_get(&comparison->effects, key);
    if (!effect) {
        effect = NEW(arena, struct effect);
        *effect = (struct effect){delta, NEW_ARRAY(arena, bool, comparison->space->count)};
        map_put(arena, &comparison->effects, key, effect);
    }
    return effect;
}

/* NULL for a case that fails in both versions, which conditions need not step round. */
static const effect_list *effects_at(struct platform_comparison *comparison, size_t cell)
{
    struct arena *arena = comparison->arena;
    const struct outcome *before = outcome_at(comparison, BEFORE, cell);
    const struct outcome *after = outcome_at(comparison, AFTER, cell);
    comparison->takes_requests[cell] = before->is_primary || after->is_primary;
    if (before->fails && after->fails)
        return NULL;
    const char *key =
        text_concat(comparison->cell_arena, map_key_of(comparison->cell_arena, before),
                    map_key_of(comparison->cell_arena, after));
    effect_list *effects = map_get(&comparison->pairs, key);
    if (!effects) {
        effects = NEW(arena, effect_list);
        map_put(arena, &comparison->pairs, text_copy(arena, key), effects);
        delta_list deltas = outcome_deltas(arena, before, after);
        FOR_EACH (struct delta *, delta, deltas)
            LIST_PUSH(arena, *effects, effect_of(comparison, *delta));
    }
    return effects;
}

/* A request is for the primary job, so a later job's cell is like the one without any. */
static size_t representative(const struct platform_comparison *comparison, size_t cell)
{
    const struct space *space = comparison->space;
    if (!space_axis(space, AXIS_JOB))
        return cell;
    size_t plain = move_to(space_axis(space, AXIS_WALLTIME),
                           move_to(space_axis(space, AXIS_ASKED_QUEUE), cell, 0), 0);
    return comparison->possible[plain] && !comparison->takes_requests[plain] ? plain : cell;
}

static void compare_cells(struct platform_comparison *comparison)
{
    const struct space *space = comparison->space;
    bool jobs_follow_primary = comparison->versions[BEFORE].batch->has_arguments_by_queue ||
                               comparison->versions[AFTER].batch->has_arguments_by_queue;
    for (size_t cell = 0; cell < space->count; cell++) {
        if (!space_is_possible(space, cell))
            continue;
        size_t like = jobs_follow_primary ? cell : representative(comparison, cell);
        comparison->effects_of[cell] =
            like == cell ? effects_at(comparison, cell) : comparison->effects_of[like];
        const effect_list *effects = comparison->effects_of[cell];
        comparison->possible[cell] = effects != NULL;
        for (size_t i = 0; effects && i < effects->count; i++)
            effects->items[i]->cells[cell] = true;
    }
}

static struct platform_comparison compare_by(struct arena *scratch, const struct platform *versions,
                                             unsigned aspects)
{
    const struct space *space = space_new(scratch, versions, VERSIONS, aspects);
    struct platform_comparison comparison = {
        .arena = scratch,
        .cell_arena = arena_child(scratch),
        .versions = versions,
        .space = space,
        .possible = NEW_ARRAY(scratch, bool, space->count),
        .takes_requests = NEW_ARRAY(scratch, bool, space->count),
        .effects_of = NEW_ARRAY(scratch, const effect_list *, space->count),
    };
    compare_cells(&comparison);
    return comparison;
}

/* ---- From effects to entries ---- */

struct entry_draft {
    const struct space *space;
    struct condition condition;
    struct delta lines;
    bool follows_from_queues;
};

struct entry_drafter {
    struct map drafts;   /* by their conditions */
    bool tables_changes; /* the table of queues stands for the queues and walltimes that change, */
    bool tables_recoveries; /* and for those of cases that used to fail */
    bool needs_table;
};

/* A field of the machine can be named by a directive and by the launch line. */
static void add_lines(struct arena *arena, string_list *into, const string_list *lines)
{
    string_list earlier = *into;
    FOR_EACH (const char *, line, *lines)
        if (!strings_contain(&earlier, *line))
            LIST_PUSH(arena, *into, *line);
}

static void add_to_drafts(struct entry_drafter *drafter,
                          const struct platform_comparison *comparison, const struct effect *effect)
{
    struct arena *arena = comparison->arena;
    const struct delta *delta = effect->delta;
    bool tabled = delta->of_booking &&
                  (delta->of_recovery ? drafter->tables_recoveries : drafter->tables_changes);
    drafter->needs_table |= tabled;
    condition_list conditions =
        least_conditions(arena, comparison->space, effect->cells, comparison->possible);
    FOR_EACH (struct condition, condition, conditions) {
        struct entry_draft *draft =
            map_ensure(arena, &drafter->drafts, text_format(arena, "%d%s", tabled, condition->text),
                       sizeof *draft);
        if (!draft->space)
            *draft = (struct entry_draft){
                .space = comparison->space, .condition = *condition, .follows_from_queues = tabled};
        add_lines(arena, &draft->lines.removed, &delta->removed);
        add_lines(arena, &draft->lines.added, &delta->added);
    }
}

static void draft_all(struct entry_drafter *drafter, const struct platform_comparison *comparison)
{
    FOR_EACH (const char *, key, comparison->effects.keys)
        add_to_drafts(drafter, comparison, map_get(&comparison->effects, *key));
}

static bool recovers_into_several_queues(const struct platform_comparison *comparison)
{
    size_t queues = 0;
    FOR_EACH (const char *, key, comparison->effects.keys) {
        const struct delta *delta = ((struct effect *)map_get(&comparison->effects, *key))->delta;
        queues +=
            delta->of_recovery && delta->of_booking && text_starts(delta->added.items[0], "queue:");
    }
    return queues > 1;
}

/* NULL if the example leaves it unset. Nodes and tasks come from one extent, so that they agree. */
static const batchcfg_value *example_value(struct arena *arena, const struct space *space,
                                           const struct axis *axis, size_t cell)
{
    struct extent extent = space_extent(space, cell);
    batchcfg_value value = {axis->label, point_of(axis, cell)->value};
    if (axis->kind == AXIS_JOB)
        value.value = text_or(value.value, "case.run");
    else if (axis->kind == AXIS_ASKED_QUEUE)
        value.name = "queue";
    else if (axis->kind == AXIS_NODES || axis->kind == AXIS_TASKS)
        value.value = integer_text(arena, axis->kind == AXIS_NODES ? extent.nodes : extent.tasks);
    value = (batchcfg_value){text_copy(arena, value.name), text_copy(arena, value.value)};
    return value.value ? arena_copy(arena, &value, sizeof value) : NULL;
}

static const char *const *copy_lines(struct arena *arena, const string_list *lines)
{
    const char **copy = NEW_ARRAY(arena, const char *, lines->count + 1);
    for (size_t i = 0; i < lines->count; i++)
        copy[i] = text_printable(arena, lines->items[i]);
    return copy;
}

static const batchcfg_change *publish(struct arena *arena, const char *machine,
                                      const struct entry_draft *draft)
{
    const struct space *space = draft->space;
    value_list example = {0};
    for (size_t i = 0; i < space->axes.count; i++) {
        const batchcfg_value *value =
            box_constrains(&draft->condition.box, i)
                ? example_value(arena, space, &space->axes.items[i], draft->condition.cell)
                : NULL;
        if (value)
            LIST_PUSH(arena, example, value);
    }
    const struct axis *jobs = space_axis(space, AXIS_JOB);
    if (jobs && point_of(jobs, draft->condition.cell)->workflow)
        add_value(arena, &example, "workflow", point_of(jobs, draft->condition.cell)->workflow);
    batchcfg_change change = {
        .machine = machine,
        .condition = text_printable(arena, draft->condition.text),
        .example = example.items,
        .example_count = example.count,
        .removed = copy_lines(arena, &draft->lines.removed),
        .removed_count = draft->lines.removed.count,
        .added = copy_lines(arena, &draft->lines.added),
        .added_count = draft->lines.added.count,
        .follows_from_queues = draft->follows_from_queues,
    };
    return arena_copy(arena, &change, sizeof change);
}

void compare_platforms(struct changes *changes, struct arena *scratch,
                       const struct platform versions[VERSIONS], bool same_workflow)
{
    struct arena *arena = changes->arena;
    batchcfg_queue_change queues = {text_copy(arena, versions[AFTER].machine->name),
                                    queue_table(arena, versions[BEFORE].batch),
                                    queue_table(arena, versions[AFTER].batch)};
    struct platform_comparison batch =
        compare_by(scratch, versions, BY_SELECTORS | BY_SIZE_AND_TIME | BY_REQUEST | BY_WORKFLOW);
    struct platform_comparison launch =
        compare_by(scratch, versions, BY_LAUNCH_RULES | BY_RESOURCE_LIMITS);
    struct entry_drafter drafter = {
        .tables_changes = same_workflow && !same_queues(scratch, queues.before, queues.after, true),
        .tables_recoveries = recovers_into_several_queues(&batch),
        .needs_table = !same_queues(scratch, queues.before, queues.after, false)};
    draft_all(&drafter, &batch);
    draft_all(&drafter, &launch);
    FOR_EACH (const char *, key, drafter.drafts.keys)
        LIST_PUSH(arena, changes->lines,
                  publish(arena, queues.machine, map_get(&drafter.drafts, *key)));
    if (drafter.needs_table)
        LIST_PUSH(arena, changes->queues, arena_copy(arena, &queues, sizeof queues));
    const char *gap = text_or(batch.space->incomplete, launch.space->incomplete);
    if (gap)
        add_value(arena, &changes->incomplete, queues.machine, gap);
}
