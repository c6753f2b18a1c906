/* Runs the body of a public call under a guard, and checks its arguments. */
#include "api/call.h"

#include "base/guard.h"
#include "base/limits.h"

struct guarded_call {
    call_body *body;
    struct call call;
    size_t result_size;
    batchcfg_diagnostics *diagnostics;
};

static void run_body(void *context)
{
    struct guarded_call *run = context;
    run->call.findings = NEW(run->call.arena, struct findings);
    run->call.findings->arena = run->call.arena;
    run->call.result = arena_handle(run->call.arena, run->result_size);
    run->body(&run->call);
}

static void hand_over_findings(void *context)
{
    const struct guarded_call *run = context;
    struct findings *findings = &run->diagnostics->findings;
    if (arena_reached_limit(run->call.arena)) /* a copy of its findings might not fit */
        add_error(findings, NULL, RULE_LIMIT, NULL,
                  "the input needs more than the limit of %d MiB of memory", MAX_CALL_MEMORY >> 20);
    else
        findings_copy(findings, run->call.findings);
}

/* Sets `*result` only if there is one to hand over. Otherwise the call's arena is freed. */
static batchcfg_status perform(call_body *body, const void *arguments, size_t result_size,
                               batchcfg_diagnostics *diagnostics, void **result)
{
    struct guarded_call run = {
        body, {.arena = arena_new(), .arguments = arguments}, result_size, diagnostics};
    if (!run.call.arena)
        return BATCHCFG_NO_MEMORY;
    batchcfg_status status = guard_run(run_body, &run);
    if (arena_reached_limit(run.call.arena))
        status = BATCHCFG_INVALID;
    if (diagnostics && run.call.findings && guard_run(hand_over_findings, &run) != BATCHCFG_OK)
        status = BATCHCFG_NO_MEMORY;
    if (result && (status == BATCHCFG_OK || run.call.keep_on_failure))
        *result = run.call.result;
    else
        arena_free(run.call.arena);
    return status;
}

batchcfg_status call_run(call_body *body, const void *arguments, batchcfg_diagnostics *diagnostics)
{
    return perform(body, arguments, 0, diagnostics, NULL);
}

batchcfg_status call_for_result(call_body *body, const void *arguments, size_t result_size,
                                batchcfg_diagnostics *diagnostics, void *result_pointer)
{
    if (!result_pointer)
        return call_misuse(diagnostics, NO_RESULT_POINTER);
    void *result = NULL;
    batchcfg_status status = perform(body, arguments, result_size, diagnostics, &result);
    memcpy(result_pointer, &result, sizeof result);
    return status;
}

static void report_misuse(struct call *call)
{
    refuse_misuse(call->findings, call->arguments);
}

batchcfg_status call_misuse(batchcfg_diagnostics *diagnostics, const char *reason)
{
    return call_run(report_misuse, reason, diagnostics);
}

void require_argument(struct call *call, const void *argument, const char *name)
{
    if (!argument)
        refuse_misuse(call->findings, text_format(call->arena, "the argument %s is NULL", name));
}

void require_files(struct call *call, const batchcfg_file *files, size_t count, const char *name)
{
    if (count > 0)
        require_argument(call, files, name);
    for (size_t i = 0; i < count; i++)
        if (!files[i].path && !files[i].data)
            refuse_misuse(
                call->findings,
                text_format(call->arena, "a file in %s has neither a path nor data", name));
}

void require_one_source(struct call *call, const char *srcroot, const char *machines_dir,
                        const char *caseroot)
{
    if (!!srcroot + !!machines_dir + !!caseroot > 1)
        refuse_misuse(call->findings, "give only one of srcroot, machines_dir and caseroot");
}

void require_options(struct call *call, void *into, size_t size, const void *given)
{
    if (!options_read(into, size, given))
        refuse_misuse(call->findings,
                      *(const size_t *)given < sizeof(size_t)
                          ? "the options have no struct_size: start them from their _INIT macro"
                          : "an option is set that only a later version of the library has");
}

bool options_read(void *into, size_t size, const void *given)
{
    memset(into, 0, size);
    if (!given)
        return true;
    size_t given_size = *(const size_t *)given;
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i] != 0)
            return false;
    memcpy(into, given, given_size < size ? given_size : size);
    return given_size >= sizeof given_size;
}

struct handle_creation {
    struct arena *arena;
    size_t size;
    void *handle;
};

static void create(void *context)
{
    struct handle_creation *creation = context;
    creation->handle = arena_handle(creation->arena, creation->size);
}

void *handle_new(size_t size, struct arena **arena)
{
    struct handle_creation creation = {.arena = arena_new(), .size = size};
    if (creation.arena && guard_run(create, &creation) != BATCHCFG_OK)
        arena_free(creation.arena);
    *arena = creation.arena;
    return creation.handle;
}

static const struct table *copy_values(struct arena *arena, const batchcfg_case *values)
{
    struct table *copy = NEW(arena, struct table);
    if (!values)
        return copy;
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        if (values->values.known[i])
            copy->known[i] = text_copy(arena, values->values.known[i]);
    FOR_EACH (const char *, name, values->values.others.keys)
        map_put(arena, &copy->others, text_copy(arena, *name),
                text_copy(arena, map_get(&values->values.others, *name)));
    return copy;
}

struct request *request_of_call(struct call *call, const struct case_call *arguments)
{
    struct request *request = NEW(call->arena, struct request);
    require_argument(call, arguments->site, "site");
    require_options(call, &request->options, sizeof request->options, arguments->options);
    request->values = copy_values(call->arena, arguments->values);
    return request;
}
