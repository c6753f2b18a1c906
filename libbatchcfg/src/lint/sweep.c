#include "lint/sweep.h"

#include "analysis/condition.h"

bool is_generic(const struct line *line)
{
    return !line->block || (!line->block->machine && !line->block->is_overlay);
}

const struct place *blame(const struct line *preferred, const struct line *other)
{
    return is_generic(preferred) && !is_generic(other) ? other->at : preferred->at;
}

string_list sweep_queues(const struct sweep *sweep)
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

const char *example(const struct sweep *sweep, size_t cell, const struct line *a,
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
