#include "run/case_files.h"

#include "base/files.h"
#include "base/shell.h"
#include "base/writing.h"
#include "case/variables.h"
#include "job/lines.h"
#include "job/options.h"
#include "job/resolver.h"
#include "run/launch.h"

#include <errno.h>
#include <unistd.h>

/* The names of the user's values, but for those that only say which job is meant. */
static string_list user_names(struct arena *arena, const struct request *request)
{
    string_list names = {0};
    variable_list given = table_variables(arena, request->values);
    FOR_EACH (const struct variable *, variable, given)
        if (*variable != VAR(MACH) && *variable != VAR(CASEROOT) && *variable != VAR(TEST))
            LIST_PUSH(arena, names, (*variable)->name);
    return names;
}

/* The answer for the case without these values of the user's, or NULL if it has none. */
static const char *answer_without(const struct job *job, const struct request *request,
                                  string_list names, job_question *question)
{
    struct map changes = {0};
    FOR_EACH (const char *, name, names)
        map_put(job->arena, &changes, *name, NULL);
    return try_case(job->arena, job->platform.site, request, &changes, question).answer;
}

static const char *answer_as_stored(const struct job *job, const struct request *request,
                                    job_question *question)
{
    return answer_without(job, request, user_names(job->arena, request), question);
}

/* ---- The layout and the launch line ---- */

static const char *layout_in_words(struct job *job)
{
    const struct layout *layout = &case_layout(job->variables)->whole;
    return text_format(job->arena, "%s of %s on %s (%ld per node)",
                       text_count(job->arena, layout->tasks, "task"),
                       text_count(job->arena, layout->threads, "thread"),
                       text_count(job->arena, layout->nodes, "node"), layout->per_node);
}

static bool resizes(struct job *job, const char *name)
{
    return variable_named(job->arena, name)->traits & RESIZES;
}

static bool differs_from_stored(struct job *job, const struct variable *given,
                                const struct variable *kept)
{
    if (!table_get(&job->platform.site->stored, kept))
        return false;
    const char *stored = value_fill(job->variables, kept->name, stored_value(job->variables, kept));
    return !text_equal(stored, variable_get(job->variables, given));
}

/* These have their effect inside the job, where CIME reads them from the case's files. */
static void warn_of_lost_values(struct job *job)
{
    const struct variable *read_by_cime[] = {VAR(CIME_OUTPUT_ROOT), VAR(DEBUG), VAR(DOUT_S_ROOT),
                                             VAR(EXEROOT), VAR(RUNDIR)};
    for (size_t i = 0; i < COUNT_OF(read_by_cime); i++)
        if (variable_given(job->variables, read_by_cime[i]) &&
            differs_from_stored(job, read_by_cime[i], read_by_cime[i]))
            add_warning(job->findings, NULL, RULE_UNKNOWN_VARIABLE,
                        "change it in the case, with ./xmlchange",
                        "%s is set, but the job will read the one in the case's files",
                        read_by_cime[i]->name);
}

/* A component's tasks can change while the sum stays the same. */
static bool overrides_stored_size(struct job *job, const char *name)
{
    const struct variable *variable = variable_named(job->arena, name);
    if (variable == VAR(NINST) && !table_get(&job->platform.site->stored, variable))
        return differs_from_stored(job, variable, variable_part(job->arena, variable, "ATM"));
    return resizes(job, name) && differs_from_stored(job, variable, variable);
}

static bool changes_layout(struct job *job, const char *name)
{
    return overrides_stored_size(job, name) ||
           !text_equal(
               layout_in_words(job),
               answer_without(job, job->request, (string_list){&name, 1, 1}, layout_in_words));
}

/* What ./xmlchange takes for one of the user's values. */
static const char *as_change(struct job *job, const char *name)
{
    const char *value = table_find(job->request->values, name);
    if (text_equal(name, "NTHRDS"))
        value = integer_text(job->arena, case_layout(job->variables)->whole.threads);
    if (words_hold("TASKS_PER_NODE REQUESTED_TASKS_PER_NODE", name))
        name = "MAX_MPITASKS_PER_NODE";
    return text_format(job->arena, "%s=%s", name, shell_quote(job->arena, value));
}

void check_case_layout(struct job *job)
{
    string_list names = user_names(job->arena, job->request);
    if (!job->platform.site->is_case || names.count == 0)
        return;
    warn_of_lost_values(job);
    const char *stored = answer_as_stored(job, job->request, layout_in_words);
    bool differs = stored && !text_equal(stored, layout_in_words(job));
    string_list changes = {0};
    FOR_EACH (const char *, name, names)
        if (differs ? resizes(job, *name) || changes_layout(job, *name)
                    : overrides_stored_size(job, *name))
            LIST_PUSH(job->arena, changes, as_change(job, *name));
    if (changes.count == 0 && !differs)
        return;
    refuse(job->findings, NULL, RULE_CASE_LAYOUT,
           text_format(job->arena,
                       "in the case, run ./xmlchange %s and ./case.setup --reset, build again if "
                       "CIME asks, and then submit without those values",
                       strings_join(job->arena, &changes, ",")),
           "the layout of a case cannot be changed at submission, because its script launches "
           "from the case's files%s",
           differs ? text_format(job->arena, ": the job would ask for %s, and run %s",
                                 layout_in_words(job), stored)
                   : "");
}

void check_case_launch(struct job *job, const char *script)
{
    if (!job->platform.site->is_case || job->spec != job->roster->primary ||
        user_names(job->arena, job->request).count == 0)
        return;
    const char *exe = variable_given(job->variables, VAR(EXE));
    const char *asked = answer_without(job, job->request, (string_list){0}, job_launch_command);
    const char *stored = answer_as_stored(job, job->request, job_launch_command);
    const char *needed = asked && stored ? asked : exe;
    if (needed && !text_equal(needed, stored) && !strstr(script, needed))
        refuse(job->findings, NULL, RULE_CASE_LAUNCH,
               "change the case with ./xmlchange, or submit anyway with `keep_scripts`",
               "the script of %s launches from the case's files, and so would not run: %s",
               job->spec->name, needed);
}

/* ---- Later segments of the run ---- */

#define SUBMIT_OPTIONS ".submit_options"

static bool has_later_segments(const struct job *job, const batchcfg_submit_options *options)
{
    const struct variable *resubmit = variable_named(job->arena, "RESUBMIT");
    struct value stored = stored_value(job->variables, resubmit);
    long count;
    return job->platform.site->is_case && !options->only_job && stored.text &&
           integer_parse(stored.text, &count) && count > 0;
}

static bool overlays_change_arguments(struct job *job)
{
    FOR_EACH (const struct line *, argument, job_lines(job)->arguments)
        if ((*argument)->block && (*argument)->block->is_overlay)
            return true;
    return job_lines(job)->displaced.count > 0;
}

void check_later_segments(struct job *job, const batchcfg_submit_options *options)
{
    if (!has_later_segments(job, options))
        return;
    const char *asked = job_arguments(job);
    const char *stored = answer_as_stored(job, job->request->as_given, job_arguments);
    if (overlays_change_arguments(job) || (stored && !text_equal(asked, stored)))
        refuse(job->findings, NULL, RULE_LATER_SEGMENTS,
               "change the case with ./xmlchange, or give the options as `batch_args`, which CIME "
               "carries on",
               "RESUBMIT is above 0, and CIME submits the later segments from the case's files, so "
               "only the first %s would get: %s",
               job->spec->name, asked);
}

static void add_setting(struct buffer *text, const char *name, const char *value)
{
    if (!text_is_blank(value))
        buffer_format(text, "%s = %s\n", name, value);
}

void store_submit_options(const struct job *job, const batchcfg_submit_options *options,
                          const char *caseroot)
{
    if (!has_later_segments(job, options))
        return;
    struct arena *arena = job->arena;
    const char *path = path_join(arena, caseroot, SUBMIT_OPTIONS);
    string_list types =
        strings_split(arena, text_lower(arena, text_or(options->mail_types, "")), ",", false);
    struct buffer settings = {.arena = arena};
    add_setting(&settings, "mail_user", options->mail_user);
    add_setting(&settings, "mail_type", strings_join(arena, &types, ","));
    add_setting(&settings, "batch_args", words_as_code(job, text_or(options->batch_args, "")));
    if (settings.length > 0)
        file_replace(arena, job->findings, path,
                     text_concat(arena, "[SubmitOptions]\n", buffer_text(&settings)), false);
    else if (file_exists(path) && unlink(path) != 0)
        refuse_io(job->findings, "remove", path, errno);
}
