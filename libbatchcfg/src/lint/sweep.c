#include "lint/sweep.h"

#include "analysis/condition.h"

#include <strings.h>

bool is_argument(const struct xml_node *node)
{
    return !xml_is(node, "directive");
}

bool is_generic(const struct xml_node *line)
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

const char *example(const struct sweep *sweep, size_t cell, const struct xml_node *a,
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
