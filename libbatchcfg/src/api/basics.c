/* Versions, statuses, diagnostics and cases. */
#include "api/call.h"
#include "base/files.h"
#include "base/guard.h"

#include <stdlib.h>
#include <strings.h>

const char *batchcfg_version(void)
{
    return BATCHCFG_VERSION;
}

const char *batchcfg_status_text(batchcfg_status status)
{
    static const char *const texts[] = {
        [BATCHCFG_OK] = "done",
        [BATCHCFG_INVALID] = "the input is at fault",
        [BATCHCFG_IO] = "a file could not be read or written",
        [BATCHCFG_NO_MEMORY] = "out of memory",
        [BATCHCFG_MISUSE] = "the call's arguments are not valid",
    };
    return (size_t)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}

batchcfg_diagnostics *batchcfg_diagnostics_new(void)
{
    struct arena *arena;
    batchcfg_diagnostics *diagnostics = handle_new(sizeof *diagnostics, &arena);
    if (diagnostics)
        diagnostics->findings.arena = arena;
    return diagnostics;
}

void batchcfg_diagnostics_free(batchcfg_diagnostics *diagnostics)
{
    arena_free_handle(diagnostics);
}

size_t batchcfg_diagnostics_count(const batchcfg_diagnostics *diagnostics)
{
    return diagnostics ? diagnostics->findings.list.count : 0;
}

const batchcfg_diagnostic *batchcfg_diagnostics_get(const batchcfg_diagnostics *diagnostics,
                                                    size_t index)
{
    return index < batchcfg_diagnostics_count(diagnostics) ? diagnostics->findings.list.items[index]
                                                           : NULL;
}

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
    FOR_EACH (const char *, name, values->values.keys)
        free(map_get(&values->values, *name));
    arena_free_handle(values);
}

struct assignment {
    batchcfg_case *values;
    const char *name;
    char *value; /* which the case takes over */
};

static void assign(void *context)
{
    const struct assignment *assignment = context;
    batchcfg_case *values = assignment->values;
    const char *name = NULL;
    FOR_EACH (const char *, key, values->values.keys)
        if (strcasecmp(*key, assignment->name) == 0)
            name = *key;
    if (!name) {
        name = text_upper(values->arena, assignment->name);
        map_put(values->arena, &values->values, name, NULL);
    }
    free(map_get(&values->values, name));
    map_put(values->arena, &values->values, name, assignment->value);
}

batchcfg_status batchcfg_case_set(batchcfg_case *values, const char *name, const char *value)
{
    if (!values || !name || !text_is_name(name))
        return BATCHCFG_MISUSE;
    /* Not in the arena, so that a case which is set again and again does not grow. */
    struct assignment assignment = {values, name, value ? strdup(value) : NULL};
    if (value && !assignment.value)
        return BATCHCFG_NO_MEMORY;
    batchcfg_status status = guard_run(assign, &assignment);
    if (status != BATCHCFG_OK)
        free(assignment.value);
    return status;
}

struct writing {
    const char *path;
    const char *text;
    bool executable;
};

static void write_file(struct call *call)
{
    const struct writing *writing = call->arguments;
    file_replace(call->arena, call->findings, writing->path, writing->text, writing->executable);
}

batchcfg_status batchcfg_write_file(const char *path, const char *text, bool executable,
                                    batchcfg_diagnostics *diagnostics)
{
    batchcfg_status status = BATCHCFG_MISUSE;
    if (path && text)
        call_run(write_file, &(struct writing){path, text, executable}, 0, diagnostics, &status);
    return status;
}
