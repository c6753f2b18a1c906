#include "run/command.h"

#include "base/shell.h"
#include "base/suggest.h"
#include "resolve/arguments.h"
#include "resolve/expand.h"

struct command {
    struct job *job;
    const batchcfg_submit_options *options;
    string_list parts;
};

static void add(struct command *command, const char *code)
{
    if (!text_is_blank(code))
        LIST_PUSH(command->job->arena, command->parts, text_trim(command->job->arena, code));
}

static void add_word(struct command *command, const char *text)
{
    add(command, shell_quote(command->job->arena, text));
}

static const struct xml_node *required_setting(struct job *job, enum setting setting,
                                               const char *purpose)
{
    const struct block *block = job->batch.blocks[job->batch.blocks[OWN] ? OWN : GENERIC];
    if (!batch_text(&job->batch, setting))
        refuse(job->findings, &block->node->place, "missing-setting", NULL,
               "%s needs <%s>, and %s has none", purpose, setting_names[setting],
               job->machine->name);
    return batch_setting(&job->batch, setting);
}

static const char *fill_setting(struct job *job, const struct xml_node *node, const char *text)
{
    struct expansion expansion = {.job = job, .context = IN_ARGUMENT, .node = node};
    expand(&expansion, text);
    return pieces_as_shell(&expansion);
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
    const char *usual = condition_of(job->arena, batch_text(&job->batch, DEPEND_STRING));
    const char *in_force = condition_of(job->arena, dependency);
    return usual && in_force ? text_replace(job->arena, separator, usual, in_force) : separator;
}

static void add_dependency(struct command *command, const string_list *ids)
{
    struct job *job = command->job;
    if (ids->count == 0)
        return;
    bool allow = command->options->allow_fail && batch_text(&job->batch, DEPEND_ALLOW_STRING);
    const struct xml_node *node =
        required_setting(job, allow ? DEPEND_ALLOW_STRING : DEPEND_STRING, "a dependency");
    if (command->options->allow_fail && !allow)
        add_warning(job->findings, &node->place, "dependency", NULL,
                    "there is no <depend_allow_string>, so a failure still holds later jobs back");
    if (!strstr(node->text, "jobid"))
        refuse(job->findings, &node->place, "dependency", NULL,
               "<%s> lacks the word jobid, where the ids go", node->name);
    const char *separator = ids->count > 1 ? id_separator(job, node->text) : "";
    add(command,
        text_replace(job->arena, node->text, "jobid", strings_join(job->arena, ids, separator)));
}

static void add_user_arguments(struct command *command)
{
    struct job *job = command->job;
    string_list words = {0};
    if (!shell_split(job->arena, text_or(command->options->batch_args, ""), &words))
        refuse(job->findings, NULL, "bad-value", NULL,
               "the batch arguments have an unmatched quote: %s", command->options->batch_args);
    FOR_EACH (const char *, word, words)
        add_word(command, *word);
}

/* The scheduler's words for the types that were asked for. */
static string_list mail_words(struct job *job, const char *types)
{
    struct arena *arena = job->arena;
    string_list slots = strings_split(arena, MAIL_TYPES, " ", false);
    string_list known =
        strings_split(arena, text_or(batch_text(&job->batch, MAIL_TYPE), ""), ",", true);
    string_list asked = strings_split(arena, text_lower(arena, types), ",", false);
    string_list words = {0};
    FOR_EACH (const char *, type, asked) {
        size_t slot = 0;
        while (slot < slots.count && !text_equal(slots.items[slot], *type))
            slot++;
        if (slot == slots.count)
            refuse(job->findings, NULL, "bad-value", suggestion(arena, *type, &slots),
                   "there is no mail type '%s'", *type);
        /* "never" needs no word, and a flag without one would swallow the next. */
        if (slot < known.count && *known.items[slot] && batch_text(&job->batch, MAIL_TYPE_FLAG))
            strings_add_new(arena, &words, known.items[slot]);
        else if (!text_equal(*type, "never"))
            add_warning(job->findings, NULL, "mail", NULL,
                        "%s has no setting for mail type '%s', so it is left out",
                        job->machine->name, *type);
    }
    return words;
}

static void add_mail(struct command *command)
{
    struct job *job = command->job;
    const char *user = text_or(command->options->mail_user, map_get(&job->site->user, "MAIL_USER"));
    const char *user_flag = batch_text(&job->batch, MAIL_FLAG);
    if (!text_is_blank(user) && !text_is_blank(user_flag)) {
        add(command, user_flag);
        add_word(command, user);
    } else if (command->options->mail_user) {
        add_warning(job->findings, NULL, "mail", NULL,
                    "the mail user is left out: it is empty, or %s has no <batch_mail_flag>",
                    job->machine->name);
    }
    const char *types =
        text_or(command->options->mail_types, map_get(&job->site->user, "MAIL_TYPE"));
    string_list words =
        mail_words(job, text_or(types, text_or(batch_text(&job->batch, MAIL_DEFAULT), "")));
    if (words.count == 0)
        return;
    const char *flag = text_trim(job->arena, batch_text(&job->batch, MAIL_TYPE_FLAG));
    const char *between = *flag ? "," : " "; /* without a flag, as on LSF, the words are flags */
    add(command, flag);
    add(command, strings_join(job->arena, &words, text_equal(flag, "-m") ? "" : between));
}

static void add_script(struct command *command, const char *script, bool remote)
{
    struct job *job = command->job;
    const char *name = job->spec->name;
    bool resubmit = !command->options->only_job &&
                    (text_equal(name, "case.run") || text_equal(name, "case.st_archive"));
    bool lsf = job->batch.scheduler == &scheduler_lsf;
    const char *env_flag = batch_text(&job->batch, BATCH_ENV);
    if (resubmit && env_flag) {
        if (text_is_blank(env_flag))
            add_warning(
                job->findings, xml_place(batch_setting(&job->batch, BATCH_ENV)), "blank-batch-env",
                "name the flag, as in <batch_env>-env</batch_env>",
                "<batch_env> holds only a space, so ARGS_FOR_SCRIPT goes out without a flag");
        const char *plain = remote ? "ARGS_FOR_SCRIPT=--resubmit" : "ARGS_FOR_SCRIPT='--resubmit'";
        add(command, env_flag);
        add(command, lsf ? "\"all, ARGS_FOR_SCRIPT=--resubmit\"" : plain);
    }
    const char *redirect = batch_text(&job->batch, BATCH_REDIRECT);
    add(command, redirect);
    add_word(command, script);
    /* After "<", the scheduler would take it as an option of its own. */
    if (resubmit && !env_flag && text_is_blank(redirect))
        add(command, "--resubmit");
}

const char *submit_command(struct job *job, const batchcfg_submit_options *options,
                           const char *script, const string_list *ids)
{
    struct command command = {.job = job, .options = options};
    const struct xml_node *node = required_setting(job, BATCH_SUBMIT, "submitting");
    const char *submit = text_trim(job->arena, node->text);
    const char *remote = text_starts(submit, "ssh") ? strstr(submit, "cd $CASEROOT") : NULL;
    add(&command, fill_setting(job, node, text_or(remote, submit)));
    add(&command, job_arguments(job));
    add_dependency(&command, ids);
    add_user_arguments(&command);
    add_mail(&command);
    add_script(&command, script, remote);
    const char *text = strings_join(job->arena, &command.parts, " ");
    if (!remote)
        return text;
    return text_concat(
        job->arena,
        fill_setting(job, node, text_slice(job->arena, submit, (size_t)(remote - submit))),
        shell_quote(job->arena, text));
}
