#include "job/passing.h"

#include "job/lines.h"

#include <strings.h>

bool text_refers_to(const char *text, const char *variable)
{
    size_t length = strlen(variable);
    for (const char *at = text; (at = strstr(at, "{{"));) {
        at += strspn(at, "{ ");
        if (strncasecmp(at, variable, length) == 0 && !is_word(at[length]))
            return true;
    }
    return text_holds_word(text, variable);
}

bool is_chosen_by_queue(const struct line *line)
{
    if (!line || !line->group)
        return line && line->job_queue;
    FOR_EACH (const struct selector, selector, line->group->scope.selectors)
        if (selects_queue(selector) || selector->variable == VAR(JOB_QUEUE))
            return true;
    return false;
}

static void add_queue_keys(const struct scheduler *scheduler, const line_list *lines,
                           struct buffer *keys)
{
    FOR_EACH (const struct line *, line, *lines) {
        option_list options = options_parse(keys->arena, scheduler, (*line)->text);
        FOR_EACH (const struct option, option, options)
            if (words_hold(scheduler->queue_keys, option->key) && option->value &&
                text_refers_to(option->value, "JOB_QUEUE"))
                buffer_format(keys, "%s ", option->key);
    }
}

const char *keys_that_pass_queue(struct arena *arena, const struct batch *batch)
{
    struct buffer keys = {.arena = arena};
    if (!batch->scheduler)
        return "";
    add_queue_keys(batch->scheduler, &batch->arguments, &keys);
    FOR_EACH (const struct group *, group, batch->groups)
        add_queue_keys(batch->scheduler, &(*group)->lines, &keys);
    return buffer_text(&keys);
}

/* ---- Values that nothing passes ---- */

struct chosen_value {
    const char *what;
    const char *variable;
    const char *keys; /* of the options that take it; NULL without a table */
    const char *text; /* NULL for the walltime, which has too many spellings to look for */
};

enum passage { LOST, FIXED, PASSED };

static enum passage passage_by(const struct use *use, const struct chosen_value *value)
{
    if (!use->option)
        return PASSED; /* for all that is known */
    const char *text = text_or(use->option->value, "");
    bool has_it = value->text && text_holds_word(text, value->text);
    if (!value->keys) /* any option may be the one */
        return has_it                                                             ? PASSED
               : !value->text && strchr(text, ':') && strpbrk(text, "0123456789") ? FIXED
                                                                                  : LOST;
    if (!words_hold(value->keys, use->option->key))
        return LOST;
    bool follows_queue =
        text_equal(value->variable, "JOB_QUEUE") && is_chosen_by_queue(use->given->line);
    /* What the user has written is read back, and so is the value that was chosen. */
    return has_it || follows_queue || option_has_reference(text) || use->given->is_users ? PASSED
                                                                                         : FIXED;
}

/* It looks from the end, where the submit arguments are, since those are the likeliest to. */
static bool any_refers_to(const given_list *givens, const char *variable)
{
    for (size_t i = givens->count; i-- > 0;)
        if (text_refers_to(givens->items[i].text, variable))
            return true;
    return false;
}

static struct omission omission_of(struct arena *arena, const struct batch *batch,
                                   const struct uses *uses, struct chosen_value value)
{
    /* Without the generic block, the usual place for these options is out of sight. */
    if (!batch->generic || batch_is_none(batch) || any_refers_to(&uses->given, value.variable))
        return (struct omission){0};
    long passage = LOST;
    FOR_EACH (const struct use *const, use, uses->list)
        passage = greatest(passage, passage_by(*use, &value));
    if (passage == PASSED)
        return (struct omission){0};
    const char *flag =
        value.keys ? option_label(arena, text_slice(arena, value.keys, strcspn(value.keys, " ")))
                   : "FLAG";
    return (struct omission){
        .trap = {.rule = RULE_NEVER_PASSED,
                 .message = text_format(
                     arena,
                     "no directive or argument passes the %s to the scheduler, so a job gets %s",
                     value.what,
                     passage == FIXED
                         ? "the one that is written into a line, whatever its case asks for"
                         : "the cluster's default"),
                 .help = text_format(arena, "pass it, as in <argument>%s%s$%s</argument>", flag,
                                     strchr(flag, ' ') ? "=" : " ", value.variable)},
        .may_be_meant = passage == FIXED};
}

struct omission omission_of_queue(struct arena *arena, const struct batch *batch,
                                  const struct uses *uses, const char *queue)
{
    const char *keys = batch->scheduler ? batch->scheduler->queue_keys : NULL;
    if (text_is_blank(queue))
        return (struct omission){0};
    return omission_of(arena, batch, uses,
                       (struct chosen_value){"queue", "JOB_QUEUE", keys, queue});
}

struct omission omission_of_walltime(struct arena *arena, const struct batch *batch,
                                     const struct uses *uses)
{
    const struct scheduler *scheduler = batch->scheduler;
    struct chosen_value value = {"walltime", "JOB_WALLCLOCK_TIME", NULL, NULL};
    if (scheduler)
        value.keys = text_format(arena, "%s %s", scheduler->time_key,
                                 text_or(scheduler->other_time_keys, ""));
    struct omission omission = omission_of(arena, batch, uses, value);
    omission.may_be_meant |= !scheduler;
    return omission;
}

/* What may be meant is worth a word only to a user who has asked for a value. */
static void report_omission(const struct job *job, struct omission omission, bool is_asked_for)
{
    const struct place *at = batch_home(job->platform.batch);
    struct trap trap = omission.trap;
    if (trap.rule && is_asked_for)
        add_trap(
            job->findings, at, trap.rule,
            text_concat(job->arena, trap.help, ", or give the option itself with `directives`"),
            "%s", trap.message);
    else if (!omission.may_be_meant)
        trap_warn(job->findings, at, trap);
}

static bool is_given(const struct job *job, const struct variable *variable)
{
    return !text_is_blank(variable_given(job->variables, variable));
}

/* NULL if it is the user's project, or the user's own choice. */
static const char *other_account(const struct job *job)
{
    if (!is_given(job, VAR(PROJECT)) || is_given(job, VAR(CHARGE_ACCOUNT)))
        return NULL;
    const char *account = variable_get(job->variables, VAR(CHARGE_ACCOUNT));
    return text_equal(account, variable_given(job->variables, VAR(PROJECT))) ? NULL : account;
}

static void check_account(const struct job *job, const struct uses *uses)
{
    const struct batch *batch = job->platform.batch;
    const char *project = variable_given(job->variables, VAR(PROJECT));
    const char *keys = batch->scheduler ? batch->scheduler->account_keys : NULL;
    const char *charged = uses_value(uses, keys);
    if (!(charged ? text_refers_to(charged, "CHARGE_ACCOUNT")
                  : any_refers_to(&uses->given, "CHARGE_ACCOUNT")))
        report_omission(job,
                        omission_of(job->arena, batch, uses,
                                    (struct chosen_value){"project", "PROJECT", keys, project}),
                        true);
    else if (other_account(job))
        add_trap(job->findings, variable_find(job->variables, VAR(CHARGE_ACCOUNT)).at,
                 RULE_OTHER_ACCOUNT,
                 text_format(job->arena,
                             "to charge your project, add `CHARGE_ACCOUNT=%s`; to keep that "
                             "account, add `CHARGE_ACCOUNT=%s`",
                             project, other_account(job)),
                 "the job is charged to the account '%s', and not to the project '%s'",
                 other_account(job), project);
}

/* Most machines plainly pass everything, and their lines need not be read as options. */
static bool plainly_passes_all(struct job *job)
{
    const struct lines *lines = job_lines(job);
    given_list givens =
        scheduler_givens(job, &(struct option_sources){.directives = lines->directives,
                                                       .arguments = lines->arguments});
    return any_refers_to(&givens, "JOB_QUEUE") && any_refers_to(&givens, "JOB_WALLCLOCK_TIME") &&
           (!is_given(job, VAR(PROJECT)) ||
            (any_refers_to(&givens, "PROJECT") && !other_account(job)));
}

void check_passing(struct job *job)
{
    if (job->findings->errors_only || plainly_passes_all(job))
        return;
    const struct batch *batch = job->platform.batch;
    bool is_primary = job->spec == job->roster->primary;
    struct uses uses = job_uses(job, "");
    report_omission(job, omission_of_queue(job->arena, batch, &uses, job->booking.queue_name),
                    (is_primary && is_given(job, VAR(USER_REQUESTED_QUEUE))) ||
                        is_given(job, VAR(JOB_QUEUE)));
    report_omission(job, omission_of_walltime(job->arena, batch, &uses),
                    (is_primary && is_given(job, VAR(USER_REQUESTED_WALLTIME))) ||
                        is_given(job, VAR(JOB_WALLCLOCK_TIME)));
    if (is_given(job, VAR(PROJECT)))
        check_account(job, &uses);
}

/* ---- Options that are outranked ---- */

/* Only a submission knows the environment that the scheduler will see. */
static void report_inherited(const struct job *job, const struct use *directive,
                             const struct use *variable)
{
    struct arena *arena = job->arena;
    finding_add(job->findings, job->request->submitting ? BATCHCFG_ERROR : BATCHCFG_WARNING,
                directive->given->at->line ? directive->given->at : NULL, RULE_OVERRIDDEN_OPTION,
                text_format(arena, "unset %s or, if you mean it, give `directives=%s`",
                            variable->given->name, variable->given->text),
                text_format(arena, "%s in the environment outranks the directive %s",
                            use_words(arena, variable), use_words(arena, directive)));
    if (job->request->submitting)
        guard_raise(BATCHCFG_INVALID);
}

/* The user may outrank their own options, but not by accident with a line of the script. */
static bool is_meant(const struct use *loser, const struct use *winner)
{
    const struct line *line = winner->given->line;
    bool is_scripts_own = winner->given->origin == FROM_SCRIPT && !line->block;
    return !loser->given->is_users ||
           (winner->given->is_users && !(is_scripts_own && loser->given->line->block));
}

void report_idle_request(const struct job *job, bool is_trap, const char *help, const char *message)
{
    const struct kept_script *kept = job_kept_script(job);
    if (kept && kept->is_insisted_on)
        finding_add(job->findings, severity_of_kept_script(job), NULL, RULE_OVERRIDDEN_OPTION, help,
                    message);
    else if (is_trap)
        add_trap(job->findings, NULL, RULE_OVERRIDDEN_OPTION, help, "%s", message);
    else
        add_warning(job->findings, NULL, RULE_OVERRIDDEN_OPTION, help, "%s", message);
}

static void report_outranked(const struct job *job, const struct use *loser,
                             const struct use *winner)
{
    report_idle_request(job, true, "take one of the two out, or swap them",
                        text_format(job->arena, "%s has no effect, since %s outranks it",
                                    use_in_words(job->arena, loser),
                                    use_in_words(job->arena, winner)));
}

void check_outranked(const struct job *job, const struct uses *uses)
{
    FOR_EACH (const struct use *const, entry, uses->list) {
        const struct use *use = *entry;
        const struct use *winner = use_in_force(use);
        if (use->given->origin != FROM_SCRIPT || winner == use || uses_agree(use, winner))
            continue;
        if (use->outranked_by->given->origin == FROM_ENVIRONMENT &&
            winner->given->origin == FROM_ENVIRONMENT)
            report_inherited(job, use, winner);
        else if (winner->given->origin == FROM_SCRIPT && !is_meant(use, winner))
            report_outranked(job, use, winner);
    }
}

struct trap trap_foreign_directive(struct job *job, const struct script_head *head)
{
    if (!head->foreign)
        return (struct trap){0};
    const struct scheduler *scheduler = job->platform.batch->scheduler;
    struct option_sources sources = job_sources(job);
    sources.head = head;
    given_list givens = scheduler_givens(job, &sources);
    add_batch_args(job, &givens);
    struct uses uses = uses_read(job->arena, scheduler, givens);
    if (uses_find(&uses, scheduler->ignore_foreign))
        return (struct trap){0};
    return (struct trap){
        .rule = RULE_OVERRIDDEN_OPTION,
        .message = text_format(job->arena,
                               "%s obeys this directive of another scheduler, even over its own",
                               scheduler->command),
        .help = text_format(job->arena, "take it out, or give `directives=%s`",
                            scheduler->ignore_foreign)};
}

void check_environment(struct job *job)
{
    if (job->findings->errors_only || environment_givens(job).count == 0)
        return;
    struct uses uses = job_uses(job, NULL);
    check_outranked(job, &uses);
}
