/* What diff has found so far. */
#pragma once

#include "site/site.h"

enum { BEFORE, AFTER, VERSIONS };

typedef LIST(const batchcfg_value *) value_list;

/* All of it owns its strings in `arena`. */
struct changes {
    struct arena *arena;
    LIST(const batchcfg_change *) lines;
    LIST(const batchcfg_queue_change *) queues;
    LIST(const batchcfg_case_change *) cases;
    value_list incomplete;
    value_list uncompared;
};

/* Adds a copy, unless the list has that name already. */
static inline void add_value(struct arena *arena, value_list *values, const char *name,
                             const char *text)
{
    batchcfg_value value = {text_printable(arena, name), text_printable(arena, text)};
    FOR_EACH (const batchcfg_value *, listed, *values)
        if (text_equal((*listed)->name, value.name))
            return;
    LIST_PUSH(arena, *values, arena_copy(arena, &value, sizeof value));
}
