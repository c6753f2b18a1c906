#include "run/command.h"

#include "base/files.h"
#include "base/shell.h"
#include "base/suggest.h"
#include "case/expand.h"
#include "job/lines.h"
#include "job/passing.h"
#include "scheduler/families.h"

/* ---- What the job's files give ---- */

/* Fills a setting such as <batch_submit>, as shell code. */
static const char *fill_setting(const struct job *job, const struct place *at, const char *text)
{
    struct expansion expansion = {.variables = job->variables, .context = IN_ARGUMENT, .at = at};
    expand(&expansion, text);
    return pieces_as_shell(&expansion);
}

/* The script's lines report their faults when the script is made. */
static void fill_for_command(void *job, struct given *given)
{
    if (given->origin == FROM_SCRIPT)
        fill_quietly(job, given);
    else if (given->origin == FROM_COMMAND)
        given->text = fill_setting(job, given->at, given->text);
    else if (given->line->kind == DIRECTIVE)
        given->text = fill_directive(job, given->line);
    else
        given->text = fill_argument(job, given->line);
}

given_list command_givens(struct job *job)
{
    struct option_sources sources = job_sources(job);
    sources.fill = fill_for_command;
    given_list givens = scheduler_givens(job, &sources);
    FOR_EACH (struct given, given, givens)
        if (given->origin == FROM_ARGUMENT && given->line->kind == DIRECTIVE)
            given->text = words_as_code(job, given->text);
    return givens;
}

static void cut_family(const struct job *job, struct given *given, const char *family)
{
    if (given->origin >= FROM_COMMAND)
        given->text =
            options_without(job->arena, job->platform.batch->scheduler, given->text, family);
}

/* ---- Joining an option of ours with the user's ---- */

/* What goes between two values of the option, or NULL. After a ?, Slurm would wait for either,
 * and LSF's "none" stands alone. */
static const char *joint_of(const struct scheduler *scheduler, const struct use *ours,
                            const struct use *theirs)
{
    const char *value = theirs->option->value;
    bool is_dependency = text_equal(ours->option->key, scheduler->depend_key);
    for (const struct named_value *joint = scheduler->joints; joint && joint->name; joint++)
        if (text_equal(joint->name, ours->option->key) && value && !text_equal(value, "none") &&
            !(is_dependency && strchr(value, '?')))
            return joint->value;
    return NULL;
}

static const char *joined_value(struct arena *arena, const char *ours, const char *joint,
                                const char *theirs)
{
    size_t first = strcspn(ours, ",");
    if (strncmp(ours, theirs, first) == 0 &&
        (!theirs[first] || theirs[first] == ',')) /* LSF's "all" */
        theirs += first + strspn(theirs + first, ", ");
    if (!*theirs)
        return ours;
    return text_format(arena, strchr(joint, '&') && strchr(theirs, '|') ? "%s%s(%s)" : "%s%s%s",
                       ours, joint, theirs);
}

static const char *with_value(struct arena *arena, const struct use *use, const char *value)
{
    const char *text = use->given->text;
    const char *flag = option_label(arena, use->option->key);
    struct span words = use->option->words;
    return text_format(arena, "%.*s%s%s%s%s", (int)words.start, text, flag,
                       text_starts(flag, "--") || strchr(flag, ' ') ? "=" : " ",
                       shell_quote(arena, value), text + words.end);
}

static const struct use *last_of_users(const struct uses *uses, const char *family)
{
    const struct use *last = NULL;
    FOR_EACH (const struct use *const, use, uses->list)
        if ((*use)->given->is_users && (*use)->part == 0 && text_equal((*use)->family, family))
            last = *use;
    return last;
}

static void join(const struct job *job, given_list *givens, const struct use *ours,
                 const struct use *theirs, const char *help)
{
    struct arena *arena = job->arena;
    const struct given *source = theirs->given;
    bool is_known =
        !source->doubt && (source->origin == FROM_SCRIPT || !given_needs_shell(arena, source));
    const char *joint = is_known ? joint_of(job->platform.batch->scheduler, ours, theirs) : NULL;
    if (!joint)
        refuse(job->findings, NULL, RULE_OVERRIDDEN_OPTION, help,
               "submit gives %s the option %s, which cannot be joined with %s", job->spec->name,
               use_words(arena, ours), use_in_words(arena, theirs));
    const char *text = with_value(
        arena, ours, joined_value(arena, ours->option->value, joint, theirs->option->value));
    FOR_EACH (struct given, given, *givens)
        if (given == ours->given)
            *given = (struct given){.origin = FROM_SUBMIT, .text = text, .is_users = true};
        else
            cut_family(job, given, ours->family);
}

/* For an option that the submission cannot do without, such as a dependency: if the user has the
 * same one, the two become one, or the job is refused. `index` is its place among the givens. */
static void join_with_users(const struct job *job, given_list *givens, size_t index,
                            const char *help)
{
    struct uses uses = uses_read(job->arena, job->platform.batch->scheduler, *givens);
    FOR_EACH (const struct use *const, ours, uses.list) {
        bool is_ours = (*ours)->given == &givens->items[index] && (*ours)->family &&
                       (*ours)->option->key && (*ours)->option->value;
        const struct use *theirs = is_ours ? last_of_users(&uses, (*ours)->family) : NULL;
        if (theirs) {
            join(job, givens, *ours, theirs, help);
            return;
        }
    }
}

/* ---- Giving way to the user ---- */

void yield_to_user(const struct job *job, given_list *givens)
{
    struct uses uses = uses_read(job->arena, job->platform.batch->scheduler, *givens);
    FOR_EACH (const struct use *const, use, uses.list) {
        const struct use *winner = use_in_force(*use);
        if (!(*use)->given->is_users || winner->given->is_users || uses_agree(*use, winner))
            continue;
        FOR_EACH (struct given, given, *givens)
            if (!given->is_users)
                cut_family(job, given, (*use)->family);
    }
}

/* ---- The command ---- */

struct command {
    struct job *job;
    const batchcfg_submit_options *options;
    given_list givens;
};

/* Returns its place among the givens. */
static size_t add(struct command *command, const char *code, bool is_users)
{
    LIST_PUSH(
        command->job->arena, command->givens,
        (struct given){.origin = FROM_SUBMIT, .text = text_or(code, ""), .is_users = is_users});
    return command->givens.count - 1;
}

static const struct entry *required_setting(const struct job *job, enum setting setting,
                                            const char *purpose)
{
    const struct batch *batch = job->platform.batch;
    if (!batch_text(batch, setting))
        refuse(job->findings, batch_home(batch), RULE_MISSING_SETTING, NULL,
               "%s needs <%s>, and %s has none", purpose, setting_names[setting],
               job->platform.machine->name);
    return batch->settings[setting];
}

/* The "done(" of -w 'done(jobid)', or NULL. */
static const char *condition_of(struct arena *arena, const char *dependency)
{
    const char *end = dependency ? strstr(dependency, "(jobid)") : NULL;
    const char *start = end;
    while (start && start > dependency && is_word(start[-1]))
        start--;
    return start == end ? NULL : text_slice(arena, start, (size_t)(end - start) + 1);
}

/* LSF names the condition for each id, so its separator is ") && done(". CIME's format has only
 * one separator, which must then repeat the condition that is in force. */
static const char *id_separator(struct job *job, const char *dependency)
{
    const char *separator =
        required_setting(job, DEPEND_SEPARATOR, "a dependency on two jobs")->text;
    const char *usual = condition_of(job->arena, batch_text(job->platform.batch, DEPEND_STRING));
    const char *in_force = condition_of(job->arena, dependency);
    return usual && in_force ? text_replace(job->arena, separator, usual, in_force) : separator;
}

/* The option that makes the job wait for others, or NULL. */
static const char *dependency_on(const struct command *command, const string_list *ids)
{
    struct job *job = command->job;
    if (ids->count == 0)
        return NULL;
    bool allow =
        command->options->allow_fail && batch_text(job->platform.batch, DEPEND_ALLOW_STRING);
    enum setting setting = allow ? DEPEND_ALLOW_STRING : DEPEND_STRING;
    const struct entry *string = required_setting(job, setting, "a dependency");
    if (command->options->allow_fail && !allow)
        add_warning(job->findings, string->at, RULE_DEPENDENCY, NULL,
                    "the machine has no <depend_allow_string>, so later jobs will still not start "
                    "if an earlier one fails");
    if (!strstr(string->text, "jobid"))
        refuse(job->findings, string->at, RULE_DEPENDENCY, NULL,
               "<%s> lacks the word jobid, which marks where the ids of the earlier jobs go",
               setting_names[setting]);
    const char *separator = ids->count > 1 ? id_separator(job, string->text) : "";
    return text_replace(job->arena, string->text, "jobid",
                        strings_join(job->arena, ids, separator));
}

/* The scheduler's words for the types that were asked for. */
static string_list mail_words(struct job *job, const char *types)
{
    struct arena *arena = job->arena;
    string_list slots = strings_split(arena, MAIL_TYPES, " ", false);
    string_list known =
        strings_split(arena, text_or(batch_text(job->platform.batch, MAIL_TYPE), ""), ",", true);
    string_list asked = strings_split(arena, text_lower(arena, types), ",", false);
    string_list words = {0};
    FOR_EACH (const char *, type, asked) {
        size_t slot = 0;
        while (slot < slots.count && !text_equal(slots.items[slot], *type))
            slot++;
        if (slot == slots.count)
            refuse(job->findings, NULL, RULE_BAD_VALUE, suggestion(arena, *type, &slots),
                   "there is no mail type '%s'", *type);
        /* "never" needs no word, and a flag without one would swallow the next. */
        if (slot < known.count && *known.items[slot] &&
            batch_text(job->platform.batch, MAIL_TYPE_FLAG))
            strings_add_new(arena, &words, known.items[slot]);
        else if (!text_equal(*type, "never"))
            add_warning(job->findings, NULL, RULE_MAIL, NULL,
                        "%s has no setting for mail type '%s', so it is left out",
                        job->platform.machine->name, *type);
    }
    return words;
}

static void add_mail_address(struct command *command)
{
    struct job *job = command->job;
    const char *user =
        text_or(command->options->mail_user, map_get(&job->platform.site->user, "MAIL_USER"));
    const char *user_flag = batch_text(job->platform.batch, MAIL_FLAG);
    if (!text_is_blank(user) && !text_is_blank(user_flag)) {
        add(command,
            text_format(job->arena, "%s %s", text_trim(job->arena, user_flag),
                        shell_quote(job->arena, user)),
            command->options->mail_user != NULL);
    } else if (command->options->mail_user) {
        add_warning(
            job->findings, NULL, RULE_MAIL, NULL,
            "the mail address is left out, because it is empty or %s has no <batch_mail_flag>",
            job->platform.machine->name);
    }
}

static void add_mail_types(struct command *command)
{
    struct job *job = command->job;
    const struct map *settings = &job->platform.site->user;
    const char *types = command->options->mail_types;
    if (!types && text_equal(job->spec->name, "case.test"))
        types = map_get(settings, TEST_SETTING "MAIL_TYPE");
    types = text_or(types, map_get(settings, "MAIL_TYPE"));
    string_list words =
        mail_words(job, text_or(types, text_or(batch_text(job->platform.batch, MAIL_DEFAULT), "")));
    if (words.count == 0)
        return;
    const char *flag = text_trim(job->arena, batch_text(job->platform.batch, MAIL_TYPE_FLAG));
    const char *separator = mail_type_separator(flag);
    if (*separator && site_has(job->platform.site, MAIL_FLAG_IS_REPEATED))
        separator = text_format(job->arena, " %s ", flag);
    add(command,
        text_format(job->arena, "%s %s", flag, strings_join(job->arena, &words, separator)),
        command->options->mail_types != NULL);
}

static bool resubmits(const struct command *command)
{
    const char *name = command->job->spec->name;
    return !command->options->only_job &&
           (text_equal(name, "case.run") || text_equal(name, "case.st_archive"));
}

/* The option that hands the script its arguments in the environment, or NULL. */
static const char *script_arguments(const struct command *command, bool remote)
{
    const struct job *job = command->job;
    const struct batch *batch = job->platform.batch;
    const char *flag = batch_text(batch, BATCH_ENV);
    if (!flag || !(resubmits(command) || site_has(job->platform.site, SCRIPT_ARGUMENTS_ALWAYS_GO)))
        return NULL;
    if (text_is_blank(flag))
        add_warning(job->findings, batch_place(batch, BATCH_ENV), RULE_BLANK_BATCH_ENV,
                    "name the flag, as in <batch_env>-env</batch_env>",
                    "<batch_env> holds only a space, so ARGS_FOR_SCRIPT goes out without a flag");
    const char *value = remote ? "ARGS_FOR_SCRIPT=--resubmit" : "ARGS_FOR_SCRIPT='--resubmit'";
    if (batch->scheduler && !site_has(job->platform.site, LSF_TAKES_PLAIN_ARGUMENTS))
        value = text_or(batch->scheduler->resubmit_argument, value);
    return text_format(job->arena, "%s %s", text_trim(job->arena, flag),
                       resubmits(command) ? value
                                          : text_replace(job->arena, value, "--resubmit", ""));
}

/* Some releases put them before LSF's command, where they are a command themselves. */
static bool script_arguments_go_first(const struct job *job)
{
    const struct batch *batch = job->platform.batch;
    const char *flag = batch_text(batch, BATCH_ENV);
    bool first = flag && text_equal(batch->type, "lsf") &&
                 (site_has(job->platform.site, LSF_ARGUMENTS_GO_FIRST) ||
                  (site_has(job->platform.site, LSF_NONE_GOES_FIRST) && text_equal(flag, "none")));
    if (first && !text_is_blank(flag))
        add_warning(job->findings, batch_place(batch, BATCH_ENV), RULE_RELEASE_TRAP,
                    "empty <batch_env>, or move to a later release",
                    "%s puts '%s' before the submit command, which no shell can then run",
                    job->platform.site->release.label, flag);
    return first;
}

static void add_part(struct arena *arena, string_list *parts, const char *code)
{
    if (!text_is_blank(code))
        LIST_PUSH(arena, *parts, text_trim(arena, code));
}

static void add_script(const struct command *command, string_list *parts, const char *script)
{
    const struct job *job = command->job;
    const char *redirect = batch_text(job->platform.batch, BATCH_REDIRECT);
    const char *path =
        site_has(job->platform.site, SCRIPT_HAS_NO_FOLDER) ? path_name(script) : script;
    add_part(job->arena, parts, redirect);
    add_part(job->arena, parts, shell_quote(job->arena, path));
    /* After "<", the scheduler would take it as an option of its own. */
    if (resubmits(command) && !batch_text(job->platform.batch, BATCH_ENV) &&
        text_is_blank(redirect))
        add_part(job->arena, parts, "--resubmit");
}

/* The scheduler would take a loose word for the script, and our next word for a missing value. What
 * follows an option that we do not know may be its value. */
static void check_batch_args(const struct job *job)
{
    const struct scheduler *scheduler = job->platform.batch->scheduler;
    if (!scheduler || text_is_blank(job->request->batch_args))
        return;
    const char *text = words_as_code(job, job->request->batch_args);
    option_list options = options_parse(job->arena, scheduler, text);
    FOR_EACH (const struct option, option, options) {
        bool is_loose = option->fault == OPTION_STRAY_WORD && !option_separates(scheduler, option);
        if (is_loose || (option->fault == OPTION_NO_VALUE && !text[option->words.end]))
            refuse(job->findings, NULL, RULE_BAD_VALUE, NULL,
                   is_loose
                       ? "%s in the batch arguments is no option, and %s would take it for the job"
                       : "%s in the batch arguments has no value, and %s would take the next word",
                   option->typed, scheduler->command);
        if (option->fault == OPTION_UNKNOWN || option->fault == OPTION_AMBIGUOUS)
            return;
    }
}

/* All that stands between the command's name and the script, in CIME's order. */
static void add_options(struct command *command, string_list *parts, const string_list *ids,
                        const char *for_script)
{
    struct job *job = command->job;
    check_batch_args(job);
    command->givens = command_givens(job);
    size_t dependency = add(command, dependency_on(command, ids), false);
    add_batch_args(job, &command->givens);
    add_mail_address(command);
    add_mail_types(command);
    size_t arguments = add(command, for_script, false);
    join_with_users(job, &command->givens, dependency,
                    "to wait for another job, use `prereq=ID`; for any other condition, submit one "
                    "job at a time with `only_job`");
    join_with_users(
        job, &command->givens, arguments,
        "set your variables in the job's script, or submit one job at a time with `only_job`");
    yield_to_user(job, &command->givens);
    struct uses uses = uses_read(job->arena, job->platform.batch->scheduler, command->givens);
    check_outranked(job, &uses);
    FOR_EACH (const struct given, given, command->givens)
        if (given->origin >= FROM_COMMAND)
            add_part(job->arena, parts, given->text);
}

const char *submit_command(struct job *job, const batchcfg_submit_options *options,
                           const char *script, const string_list *ids)
{
    struct arena *arena = job->arena;
    struct command command = {.job = job, .options = options};
    const struct entry *entry = required_setting(job, BATCH_SUBMIT, "submitting");
    const char *name =
        text_trim(arena, text_slice(arena, entry->text, submit_name_length(job->platform.batch)));
    bool is_quoted = text_starts(name, "ssh") && !site_has(job->platform.site, SSH_IS_UNQUOTED);
    const char *remote = is_quoted ? strstr(name, "cd $CASEROOT") : NULL;
    const char *for_script = script_arguments(&command, remote);
    bool for_script_first = script_arguments_go_first(job);
    string_list parts = {0};
    add_part(arena, &parts, for_script_first ? for_script : NULL);
    add_part(arena, &parts, fill_setting(job, entry->at, text_or(remote, name)));
    add_options(&command, &parts, ids, for_script_first ? NULL : for_script);
    add_script(&command, &parts, script);
    const char *text = strings_join(arena, &parts, " ");
    if (!remote)
        return text;
    return text_concat(
        arena, fill_setting(job, entry->at, text_slice(arena, name, (size_t)(remote - name))),
        shell_quote(arena, text));
}
