#include "run/command_line.h"

#include "base/shell.h"
#include "resolve/arguments.h"
#include "resolve/directives.h"
#include "resolve/expand.h"
#include "scheduler/families.h"

const char *fill_setting(const struct job *job, const struct place *at, const char *text)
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

/* ---- Joining ---- */

/* What goes between two values of the option, or NULL. After a ?, Slurm would wait for either. */
static const char *joint_of(const struct scheduler *scheduler, const struct use *ours,
                            const struct use *theirs)
{
    const char *value = theirs->option->value;
    bool is_dependency = text_equal(ours->option->key, scheduler->depend_key);
    for (const struct named_value *joint = scheduler->joints; joint && joint->name; joint++)
        if (text_equal(joint->name, ours->option->key) && value &&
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
    struct stretch words = use->option->words;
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

void join_with_users(const struct job *job, given_list *givens, size_t index, const char *help)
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

/* ---- Giving way ---- */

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
