/* Checks what the user has set, and gives it the spelling that CIME's files expect. */
#include "base/suggest.h"
#include "resolve/known.h"
#include "resolve/variables.h"

static void check_characters(struct job *job, const char *name, const char *value)
{
    for (const char *at = value; *at; at++)
        if (is_control(*at) && *at != '\t')
            refuse(job->findings, NULL, "bad-value", NULL, "the value of %s holds %s", name,
                   is_space(*at) ? "a newline, which would start a directive of its own"
                                 : "a control character");
    if (!text_is_utf8(value))
        refuse(job->findings, NULL, "bad-value", NULL, "the value of %s is not UTF-8", name);
}

static void accept_typed(struct job *job, const struct known_variable *known, const char *name,
                         const char *value)
{
    if (known->type == TYPE_LOGICAL)
        variable_settle(job, name, value_as_logical(job, name, value, NULL) ? "TRUE" : "FALSE");
    else if (text_equal(name, "GPU_ENABLED"))
        variable_settle(job, name, value_as_logical(job, name, value, NULL) ? "true" : "false");
    else if (known->type == TYPE_TIME && *value)
        value_as_time(job, name, value, NULL);
    else if (known->type != TYPE_TEXT && known->type != TYPE_TIME &&
             !(text_equal(name, "NTHRDS") && text_equal(value, "all")))
        value_as_integer(job, name, value, known->type, NULL);
}

static void accept_value(struct job *job, const char *name, const char *value)
{
    check_characters(job, name, value);
    if (text_equal(name, "TASKS_PER_NODE")) { /* what people mean by setting it */
        name = "REQUESTED_TASKS_PER_NODE";
        variable_settle(job, name, value);
    }
    const struct known_variable *known = known_variable_or_part(job->arena, name);
    if (!known)
        return;
    if (known->traits & RESULT)
        refuse(job->findings, NULL, "bad-value",
               "use --ntasks, --nthreads or --tasks-per-node; a negative --ntasks counts nodes",
               "%s is worked out, and cannot be set", name);
    accept_typed(job, known, name, value);
    job->resized |= (known->traits & RESIZES) != 0;
    job->by_component |= !text_equal(known->name, name);
}

void accept_user_values(struct job *job)
{
    const struct map *values = job->request->values;
    job->by_component = job->site->is_case;
    job->resized = job->site->batch_files.count > 1;
    if (job_is_analysed(job))
        return;
    FOR_EACH (const char *, name, values->keys) {
        const char *value = map_get(values, *name);
        if (value)
            accept_value(job, *name, value);
    }
}

/* Any name can be set, for a model's own variables. One that is nearly a known name is a typo. */
void warn_of_typos(struct job *job)
{
    FOR_EACH (const char *, name, job->request->values->keys) {
        if (known_variable(*name) || is_cime_variable(job->arena, *name) ||
            map_get(&job->machine->defaults, *name))
            continue;
        string_list names = variable_names(job->arena);
        const char *near = nearest_name(*name, &names);
        if (near && !map_get(job->used, *name) && map_get(job->request->values, *name))
            add_warning(job->findings, NULL, "unknown-variable",
                        text_format(job->arena, "did you mean %s?", near),
                        "%s is set, but nothing uses it", *name);
    }
}
