#include "run/variant.h"

#include "resolve/resolver.h"
#include "resolve/trial.h"

const char *variant_user_value(const struct job *job, const char *name)
{
    return table_find(job->request->values, name);
}

string_list variant_user_names(const struct job *job)
{
    string_list names = {0};
    variable_list given = table_variables(job->arena, job->request->values);
    FOR_EACH (const struct variable *, variable, given)
        if (*variable != VAR(MACH) && *variable != VAR(CASEROOT))
            LIST_PUSH(job->arena, names, (*variable)->name);
    return names;
}

struct job *variant_open(struct arena *arena, struct findings *findings, const struct job *job,
                         const char *name, const char *value)
{
    return job_open(
        arena, findings, job->platform.site,
        request_with(arena, request_for_job(arena, job), one_change(arena, name, value)));
}

struct job *variant_without_overlays(const struct job *job)
{
    const struct batch *batch = job->platform.batch;
    block_list stack = {0};
    FOR_EACH (const struct block *, block, batch->stack)
        if (!(*block)->is_overlay)
            LIST_PUSH(job->arena, stack, *block);
    struct job *variant = arena_copy(job->arena, job, sizeof *job);
    variant->platform.batch = batch_merge(job->arena, batch->type, stack);
    variant->lines = NULL;
    return variant;
}

const char *variant_answer(struct arena *arena, const struct job *job, const char *name,
                           const char *value, const char *(*ask)(struct job *variant))
{
    struct map changes = {0};
    string_list unset = name ? (string_list){0} : variant_user_names(job);
    FOR_EACH (const char *, given, unset)
        map_put(arena, &changes, *given, NULL);
    if (name)
        map_put(arena, &changes, name, value);
    if (variable_settled(job->of_case, VAR(TEST))) /* it decides which job is the primary one */
        map_put(arena, &changes, "TEST", variable_settled(job->of_case, VAR(TEST)));
    return try_case(arena, job->platform.site, request_for_job(arena, job), &changes, ask).answer;
}
