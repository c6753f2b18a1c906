/* Rules for how one job waits for another, and how a job's id is read. */
#include "lint/rules/private.h"

#include "base/guard.h"
#include "base/shell.h"

/* ---- depend_string and its companions ---- */

static bool is_dependency(struct linter *linter, const char *setting, const char *ids)
{
    const struct scheduler *scheduler = linter->platform->batch->scheduler;
    option_list options =
        options_parse(linter->arena, scheduler, text_replace(linter->arena, setting, "jobid", ids));
    size_t uses = 0;
    bool has_all = !strstr(ids, "22");
    FOR_EACH (const struct option, option, options) {
        if (option->fault != OPTION_FINE)
            return false;
        if (!text_equal(option->key, scheduler->depend_key))
            continue;
        has_all |= strstr(option->value, "22") != NULL;
        const char *value =
            uses++ > 0 ? text_replace(linter->arena, option->value, "22", "11") : option->value;
        if ((uses > 1 && option_is_single(scheduler, option)) ||
            (scheduler->depend_pattern && !lint_matches(linter, scheduler->depend_pattern, value)))
            return false;
    }
    return uses > 0 && has_all;
}

static void check_separator(struct linter *linter, const char *string)
{
    struct arena *arena = linter->arena;
    const struct batch *batch = linter->platform->batch;
    const struct scheduler *scheduler = batch->scheduler;
    const struct place *at = batch_place(batch, DEPEND_SEPARATOR);
    const char *separator = batch_text(batch, DEPEND_SEPARATOR);
    const char *ids = text_format(arena, "11%s22", separator);
    const char *both = text_trim(arena, text_replace(arena, string, "jobid", ids));
    if (scheduler && !is_dependency(linter, string, ids))
        lint_report(linter, WARNING, at, NULL, RULE_DEPENDENCY,
                    scheduler->depend_separator
                        ? text_concat(arena, "write ", scheduler->depend_separator)
                        : "the option takes one id, so the separator must repeat the option",
                    "waiting for two jobs gives %s, which %s does not read as that kind of "
                    "dependency on both",
                    both, scheduler->name);
    else if (scheduler && scheduler->depend_pair && strstr(both, "(11") && !strstr(both, "11)"))
        lint_report(linter, NOTE, at, NULL, RULE_DEPENDENCY, NULL,
                    "waiting for two jobs gives %s, where %s's manual has %s", both,
                    scheduler->name, scheduler->depend_pair);
}

/* Says whether the string works for one job. */
static bool check_depend_string(struct linter *linter, enum setting setting)
{
    const struct place *at = batch_place(linter->platform->batch, setting);
    const char *text = batch_text(linter->platform->batch, setting);
    const struct scheduler *scheduler = linter->platform->batch->scheduler;
    const char *help =
        scheduler ? text_concat(linter->arena, "write, for example, ", scheduler->depend_example)
                  : NULL;
    if (!strstr(text, "jobid"))
        lint_report(linter, ERROR, at, NULL, RULE_DEPENDENCY, help,
                    "%s lacks the word jobid, so CIME refuses any dependency",
                    setting_names[setting]);
    else if (shell_bare_operator(text))
        lint_report(
            linter, ERROR, at, NULL, RULE_DEPENDENCY, help,
            "the submit command goes through a shell, which treats this %c as its own syntax",
            shell_bare_operator(text));
    else if (scheduler && !is_dependency(linter, text, "11"))
        lint_report(linter, ERROR, at, NULL, RULE_DEPENDENCY, help,
                    "'%s' is not a dependency that %s reads", text_trim(linter->arena, text),
                    scheduler->command);
    else
        return true;
    return false;
}

/* Whether a text holds one of the `signs`, which are words between spaces. */
static bool holds_sign(struct arena *arena, const char *text, const char *signs)
{
    string_list list = strings_split(arena, text_or(signs, ""), " ", false);
    FOR_EACH (const char *, sign, list)
        if (strstr(text, *sign))
            return true;
    return false;
}

/* A scheduler without a table may have taken over another's words. */
static bool depends_on(struct linter *linter, const char *text, bool success)
{
    for (const struct scheduler *const *scheduler = schedulers; *scheduler; scheduler++)
        if (holds_sign(linter->arena, text,
                       success ? (*scheduler)->depend_on_success : (*scheduler)->depend_on_failure))
            return true;
    return false;
}

static void check_plain_dependency(struct linter *linter, const struct entry *string)
{
    const struct batch *batch = linter->platform->batch;
    const struct entry *separator = batch->settings[DEPEND_SEPARATOR];
    if (!lint_once_for(linter, DEPEND_STRING, DEPEND_SEPARATOR) ||
        !check_depend_string(linter, DEPEND_STRING))
        return;
    if (depends_on(linter, string->text, false))
        lint_report(linter, WARNING, string->at, NULL, RULE_DEPENDENCY,
                    "that belongs in depend_allow_string",
                    "with this depend_string, a failed run does not hold later jobs back");
    if (separator && *separator->text)
        check_separator(linter, string->text);
    else if (separator || lint_home_of_settings(batch))
        lint_report(linter, WARNING, (separator ? separator : string)->at, NULL, RULE_DEPENDENCY,
                    NULL,
                    "there is no depend_separator, and without one CIME refuses any dependency");
}

void check_dependencies(struct linter *linter)
{
    const struct batch *batch = linter->platform->batch;
    const struct entry *allow = batch->settings[DEPEND_ALLOW_STRING];
    const struct entry *string = batch->settings[DEPEND_STRING];
    const char *separator = batch_text(batch, DEPEND_SEPARATOR);
    if (string && *string->text)
        check_plain_dependency(linter, string);
    else if (lint_home_of_settings(batch))
        lint_report(linter, allow || string || separator ? WARNING : NOTE,
                    lint_home_of_settings(batch), NULL, RULE_DEPENDENCY, NULL,
                    "there is no depend_string, so no job can follow another");
    else if (separator && batch->scheduler) /* The absent generic block has the usual string. */
        check_separator(linter, batch->scheduler->depend_example);
    if (allow && *allow->text && lint_once_for(linter, DEPEND_ALLOW_STRING, DEPEND_STRING) &&
        check_depend_string(linter, DEPEND_ALLOW_STRING) && depends_on(linter, allow->text, true))
        lint_report(linter, WARNING, allow->at, NULL, RULE_DEPENDENCY, NULL,
                    "depend_allow_string waits for success, so it does not allow a failure");
}

/* ---- jobid_pattern ---- */

struct jobid_reading {
    struct findings ignored;
    const struct pattern *pattern;
    const char *reply;
    const char *id;
};

static void capture_id(void *context)
{
    struct jobid_reading *reading = context;
    reading->id = pattern_capture(reading->pattern, reading->reply, &reading->ignored, NULL);
}

static const char *id_in(struct linter *linter, const struct pattern *pattern, const char *reply)
{
    struct jobid_reading reading = {
        .ignored = {.arena = linter->arena}, .pattern = pattern, .reply = reply};
    guard_try(capture_id, &reading);
    return reading.id;
}

/* NULL behind a wrapper, which may print anything. */
static const char *expected_reply(struct linter *linter)
{
    const struct batch *batch = linter->platform->batch;
    const char *command = batch_text(batch, BATCH_SUBMIT);
    if (command && !text_equal(text_trim(linter->arena, command), batch->scheduler->command))
        return NULL;
    FOR_EACH (const struct line *, argument, batch->arguments)
        if (batch->scheduler->id_only_key &&
            strstr((*argument)->text, batch->scheduler->id_only_key))
            return batch->scheduler->id;
    return batch->scheduler->reply;
}

/* Where the reply names the site's server, the number alone will do, and a pattern with a dot in it
 * may be asking for that name. */
static bool is_right_id(const struct scheduler *scheduler, const struct pattern *pattern,
                        const char *id)
{
    if (!scheduler->reply_names_site || text_equal(id, scheduler->id))
        return text_equal(id, scheduler->id);
    if (!id)
        return strchr(pattern->text, '.') != NULL;
    return strlen(id) == strcspn(scheduler->id, ".") && text_starts(scheduler->id, id);
}

static void try_on_reply(struct linter *linter, const struct place *at,
                         const struct pattern *pattern)
{
    const struct scheduler *scheduler = linter->platform->batch->scheduler;
    const char *reply = expected_reply(linter);
    const char *id = reply ? id_in(linter, pattern, reply) : NULL;
    if (reply && !is_right_id(scheduler, pattern, id))
        lint_report(linter, ERROR, at, NULL, RULE_JOBID_PATTERN, NULL,
                    "in %s's reply, \"%s\", this finds %s", scheduler->command, reply,
                    id ? text_format(linter->arena, "'%s' as the id", id) : "no id");
}

void check_jobid_pattern(struct linter *linter)
{
    struct arena *arena = linter->arena;
    const struct batch *batch = linter->platform->batch;
    const struct place *at = batch_place(batch, JOBID_PATTERN);
    const char *text = batch_text(batch, JOBID_PATTERN);
    if (!text && lint_home_of_settings(batch))
        lint_report(linter, batch_text(batch, DEPEND_STRING) || at ? ERROR : NOTE,
                    at ? at : lint_home_of_settings(batch), NULL, RULE_JOBID_PATTERN, NULL,
                    "there is no jobid_pattern, so CIME fails after it has queued the job");
    if (!text || !lint_once_for(linter, JOBID_PATTERN, BATCH_SUBMIT))
        return;
    const struct pattern *pattern = pattern_compile(arena, text, PATTERN_SEARCH);
    if (pattern->error)
        lint_report(linter, ERROR, at, NULL, RULE_BAD_PATTERN, NULL, "%s",
                    pattern_fault(arena, pattern));
    else if (pattern->dialect)
        lint_report(linter, WARNING, at, NULL, RULE_PATTERN_DIALECT, NULL,
                    "Python, which CIME uses, and PCRE2, which batchcfg uses, read %s differently",
                    pattern->dialect);
    else if (pattern->groups == 0)
        lint_report(linter, ERROR, at, NULL, RULE_JOBID_PATTERN, "put parentheses round the id",
                    "the pattern has no group in parentheses, but CIME takes the job's id from the "
                    "first group");
    else if (*text == '^' && text_ends(text, "$"))
        lint_report(linter, WARNING, at, NULL, RULE_JOBID_PATTERN,
                    "drop the anchors, or start with (?m)",
                    "the pattern must match the whole reply, so one more line, from a wrapper or a "
                    "module, makes a queued job look failed");
    if (!pattern->error && !pattern->dialect && pattern->groups > 0 && batch->scheduler)
        try_on_reply(linter, at, pattern);
}
