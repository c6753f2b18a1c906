/* Selects the launcher, its arguments and the settings of a job, and puts them in words. */
#include "space/launch_choice.h"

#include "case/select.h"
#include "job/launcher.h"
#include "run/environment.h"

struct launch_chooser {
    const struct job *job;
    bool with_limits;
    struct launch_choice choice;
};

static void choose_line(void *context)
{
    struct launch_chooser *chooser = context;
    const struct launcher *launcher = choose_launcher(chooser->job->variables);
    clause_selection arguments = {0};
    if (launcher)
        FOR_EACH (const struct clause, argument, launcher->arguments)
            if (scope_applies(chooser->job->variables, &argument->scope))
                LIST_PUSH(chooser->job->arena, arguments, argument);
    chooser->choice.launcher = launcher;
    chooser->choice.arguments = arguments;
}

bool setting_reads(const struct clause *setting, const char *name)
{
    return strchr(setting->text, '$') && text_holds_word(setting->text, name);
}

/* Whether a later setting replaces this one before anything has read it. */
static bool is_pointless(const clause_selection *settings, size_t index)
{
    const struct clause *setting = settings->items[index];
    if (setting_is_sourced(setting) || !setting->name)
        return !setting_is_sourced(setting);
    for (size_t i = index + 1; i < settings->count; i++) {
        const struct clause *later = settings->items[i];
        if (setting_is_sourced(later) || setting_reads(later, setting->name))
            return false;
        if (text_equal(later->name, setting->name))
            return true;
    }
    return false;
}

static void collect_setting(const struct job *job, const struct clause *setting, void *context)
{
    clause_selection *settings = context;
    LIST_PUSH(job->arena, *settings, setting);
}

static clause_selection in_force(const struct job *job, enum environment_part part)
{
    clause_selection all = {0};
    environment_visit(job, part, collect_setting, &all);
    clause_selection kept = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!is_pointless(&all, i))
            LIST_PUSH(job->arena, kept, all.items[i]);
    return kept;
}

static void choose_settings(void *context)
{
    struct launch_chooser *chooser = context;
    chooser->choice.settings = in_force(chooser->job, ENVIRONMENT_VARIABLES);
    if (chooser->with_limits)
        chooser->choice.limits = in_force(chooser->job, RESOURCE_LIMITS);
}

static const batchcfg_diagnostic *attempt(struct launch_chooser *chooser, guarded_fn *body)
{
    struct findings aside = {.arena = chooser->job->arena};
    return variables_try(chooser->job->variables, &aside, body, chooser) ? NULL
                                                                         : LIST_LAST(aside.list);
}

struct launch_choice choose_launch(const struct job *job, bool with_limits)
{
    struct launch_chooser chooser = {.job = job, .with_limits = with_limits};
    chooser.choice.launcher_error = attempt(&chooser, choose_line);
    chooser.choice.settings_error = attempt(&chooser, choose_settings);
    return chooser.choice;
}

const char *launch_signature(struct arena *arena, const struct launch_choice *choice)
{
    struct buffer signature = {.arena = arena};
    buffer_add(&signature, choice->launcher_error ? choice->launcher_error->message
                                                  : map_key_of(arena, choice->launcher));
    buffer_add(&signature, choice->settings_error ? choice->settings_error->message : "");
    FOR_EACH (const struct clause *, argument, choice->arguments)
        buffer_add(&signature, map_key_of(arena, (*argument)->scope.at));
    FOR_EACH (const struct clause *, setting, choice->settings)
        buffer_add(&signature, map_key_of(arena, (*setting)->scope.at));
    FOR_EACH (const struct clause *, limit, choice->limits)
        buffer_add(&signature, map_key_of(arena, *limit));
    return buffer_text(&signature);
}

const char *launch_text(struct arena *arena, const struct launch_choice *choice)
{
    string_list parts = {0};
    if (choice->launcher && !text_is_blank(choice->launcher->executable.text))
        LIST_PUSH(arena, parts, text_trim(arena, choice->launcher->executable.text));
    FOR_EACH (const struct clause *, argument, choice->arguments)
        if (!text_is_blank((*argument)->text))
            LIST_PUSH(arena, parts, text_trim(arena, (*argument)->text));
    return text_replace(arena, strings_join(arena, &parts, " "), "\n", " ");
}

const char *setting_text(struct arena *arena, const struct clause *setting)
{
    if (setting_is_sourced(setting))
        return text_concat(arena, "source ", text_trim(arena, setting->text));
    return *setting->text ? text_format(arena, "%s=%s", setting->name, setting->text)
                          : text_concat(arena, "unset ", setting->name);
}
