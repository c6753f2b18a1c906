#include "resolve/hint.h"

#include "resolve/expand.h"
#include "resolve/job_options.h"
#include "resolve/select.h"

bool thread_hint_matters(const struct job *job)
{
    const struct scheduler *scheduler = job->platform.batch->scheduler;
    return scheduler && scheduler->one_thread_options &&
           variable_find(job->of_case, VAR(CORES_PER_NODE)).text;
}

/* Whether an <env> sets a variable that stands for the option. */
static bool stands_for(const struct job *job, const struct clause *setting, const char *key)
{
    for (const struct named_value *variable = job->platform.batch->scheduler->option_variables;
         variable && variable->name; variable++)
        if (text_equal(variable->name, setting->name))
            return text_equal(variable->value, key);
    return false;
}

/* The machine's last <env> for an option, of those that apply to the job. */
static const struct clause *setting_for(const struct job *job, const char *key)
{
    const struct clause *last = NULL;
    FOR_EACH (const struct environment_group, group, job->platform.machine->environment)
        FOR_EACH (const struct clause, setting, group->settings)
            if (stands_for(job, setting, key) && scope_applies(job->variables, &group->scope) &&
                scope_applies(job->variables, &setting->scope))
                last = setting;
    return last;
}

static const char *hint_of_machine(const struct job *job, const struct named_value *hint)
{
    const struct clause *setting = setting_for(job, hint->name);
    if (!setting)
        return NULL;
    const struct place *at = setting->scope.at;
    const char *value =
        text_trim(job->arena, expand_to_text(job->variables, IN_LAUNCH, at, setting->text));
    if (!words_hold(hint->value, value))
        return NULL;
    return text_format(job->arena, "%s=%s at %s:%u", setting->name, value, at->source->path,
                       at->line);
}

const char *thread_hint_of_job(struct job *job)
{
    for (const struct named_value *hint = job->platform.batch->scheduler->one_thread_options;
         hint->name; hint++) {
        const struct use *use = job_option(job, hint->name);
        const char *found = use && words_hold(hint->value, use->option->value)
                                ? use_in_words(job->arena, use)
                                : hint_of_machine(job, hint);
        if (found)
            return found;
    }
    return NULL;
}
