/* The calls that make a case, and set its variables. */
#include "api/call.h"

#include <stdlib.h>
#include <strings.h>

batchcfg_case *batchcfg_case_new(void)
{
    struct arena *arena;
    batchcfg_case *values = handle_new(sizeof *values, &arena);
    if (values)
        values->arena = arena;
    return values;
}

void batchcfg_case_free(batchcfg_case *values)
{
    if (!values)
        return;
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        free(table_get(&values->values, &known_variables[i]));
    FOR_EACH (const char *, name, values->values.others.keys)
        free(map_get(&values->values.others, *name));
    arena_free_handle(values);
}

/* In upper case. Nothing is allocated for a name that the case has had, so that one which is set
 * again and again does not grow. For the same reason the values are not in the arena. */
static const char *stored_name(batchcfg_case *values, const char *name)
{
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        if (strcasecmp(known_variables[i].name, name) == 0)
            return known_variables[i].name;
    FOR_EACH (const char *, key, values->values.others.keys)
        if (strcasecmp(*key, name) == 0)
            return *key;
    name = text_upper(values->arena, name);
    table_put(values->arena, &values->values, name, NULL);
    return name;
}

struct value_change {
    batchcfg_case *values;
    const char *name;
    char *value; /* which the case takes over */
};

static void assign(void *context)
{
    const struct value_change *change = context;
    batchcfg_case *values = change->values;
    const char *name = stored_name(values, change->name);
    free(table_find(&values->values, name));
    table_put(values->arena, &values->values, name, change->value);
}

static void refuse_name(struct call *call)
{
    const char *name = call->arguments;
    require_argument(call, name, "name");
    refuse_misuse(call->findings,
                  text_format(call->arena,
                              "'%s' is not a variable's name: use letters, digits and underscores",
                              name));
}

batchcfg_status batchcfg_case_assign(batchcfg_case *values, const char *name, const char *value,
                                     batchcfg_diagnostics *diagnostics)
{
    if (!values)
        return call_misuse(diagnostics, "the case is NULL");
    if (!name || !text_is_name(name))
        return call_run(refuse_name, name, diagnostics);
    struct value_change change = {values, name, value ? strdup(value) : NULL};
    if (value && !change.value)
        return BATCHCFG_NO_MEMORY;
    batchcfg_status status = guard_run(assign, &change);
    if (status != BATCHCFG_OK)
        free(change.value);
    return status;
}

batchcfg_status batchcfg_case_set(batchcfg_case *values, const char *name, const char *value)
{
    return batchcfg_case_assign(values, name, value, NULL);
}
