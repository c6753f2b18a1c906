#include "analysis/delta.h"

typedef LIST(size_t) index_list;

struct comparison {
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

static void pair_up(struct comparison *comparison, bool filled)
{
    struct arena *arena = comparison->arena;
    struct map unpaired = {0};
    for (size_t i = comparison->after->lines.count; i-- > 0;) {
        const char *form = form_of(&comparison->after->lines.items[i], filled);
        index_list *indexes = map_ensure(arena, &unpaired, form, sizeof *indexes);
        if (!comparison->found[i])
            LIST_PUSH(arena, *indexes, i);
    }
    for (size_t i = 0; i < comparison->before->lines.count; i++) {
        index_list *indexes =
            map_get(&unpaired, form_of(&comparison->before->lines.items[i], filled));
        if (!comparison->kept[i] && indexes && indexes->count > 0)
            comparison->kept[i] = comparison->found[indexes->items[--indexes->count]] = true;
    }
}

/* The same lines, in another order, can give an option another value. */
static void unpair_changed_winners(struct comparison *comparison)
{
    FOR_EACH (const char *, option, comparison->before->winners.keys) {
        const struct winner *old = map_get(&comparison->before->winners, *option);
        const struct winner *new = map_get(&comparison->after->winners, *option);
        if (!new || text_equal(old->value, new->value) || !comparison->kept[old->line] ||
            !comparison->found[new->line])
            continue;
        if (!text_equal(comparison->before->lines.items[old->line].filled,
                        comparison->after->lines.items[new->line].filled))
            comparison->kept[old->line] = comparison->found[new->line] = false;
    }
}

static struct delta *delta_for(struct comparison *comparison, const char *topic)
{
    struct delta *delta = map_get(&comparison->by_topic, topic);
    if (!delta) {
        delta = NEW(comparison->arena, struct delta);
        map_put(comparison->arena, &comparison->by_topic, topic, delta);
        LIST_PUSH(comparison->arena, comparison->deltas, delta);
    }
    return delta;
}

/* Beside a failure, the lines that the case has or had are beside the point. */
static void report_failure(struct comparison *comparison)
{
    struct delta *delta = delta_for(comparison, "error");
    if (comparison->before->fails)
        LIST_PUSH(comparison->arena, delta->removed, comparison->before->lines.items[0].text);
    else
        LIST_PUSH(comparison->arena, delta->added, comparison->after->lines.items[0].text);
}

delta_list outcome_deltas(struct arena *arena, const struct outcome *before,
                          const struct outcome *after)
{
    struct comparison comparison = {
        .arena = arena,
        .before = before,
        .after = after,
        .kept = NEW_ARRAY(arena, bool, before->lines.count + 1),
        .found = NEW_ARRAY(arena, bool, after->lines.count + 1),
    };
    if (before->fails || after->fails) {
        report_failure(&comparison);
        return comparison.deltas;
    }
    pair_up(&comparison, false);
    pair_up(&comparison, true);
    unpair_changed_winners(&comparison);
    for (size_t i = 0; i < before->lines.count; i++)
        if (!comparison.kept[i]) {
            struct delta *delta = delta_for(&comparison, before->lines.items[i].topic);
            LIST_PUSH(arena, delta->removed, before->lines.items[i].text);
        }
    for (size_t i = 0; i < after->lines.count; i++)
        if (!comparison.found[i]) {
            struct delta *delta = delta_for(&comparison, after->lines.items[i].topic);
            LIST_PUSH(arena, delta->added, after->lines.items[i].text);
        }
    return comparison.deltas;
}
