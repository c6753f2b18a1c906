#include "resolve/arguments.h"

#include "resolve/expand.h"
#include "resolve/lines.h"
#include "resolve/named_argument.h"
#include "resolve/traps.h"

/* CIME leaves it to the shell, where it is empty unless it is exported. */
static void report_unset(const struct job *job, const struct line *argument,
                         const struct variable *variable)
{
    if (surroundings_get(&job->platform.site->surroundings, variable->name))
        return;
    if (job->request->acting)
        refuse_missing(job->findings, argument->at, variable, "this submit argument");
    add_warning(job->findings, argument->at, RULE_MISSING_VARIABLE,
                how_to_set(job->arena, variable), "this submit argument needs %s, which is not set",
                variable->name);
}

const char *fill_argument(const struct job *job, const struct line *argument)
{
    if (argument->is_literal)
        return argument->text;
    if (argument_is_named(job->platform.site, argument))
        return fill_named_argument(job, argument);
    if (argument->malformed)
        refuse(job->findings, argument->at, RULE_MALFORMED_ARGUMENT, MALFORMED_ARGUMENT_HELP,
               MALFORMED_ARGUMENT);
    trap_warn(job->findings, argument->at, trap_argument(job->arena, argument));
    struct expansion expansion = {
        .variables = job->variables, .context = IN_ARGUMENT, .at = argument->at};
    expand(&expansion, argument->text);
    if (expansion.empty) {
        explain(job->findings, "submit", SKIPPED, argument->at, "%s: %s is empty", argument->text,
                expansion.empty->name);
        return NULL;
    }
    if (expansion.unset)
        report_unset(job, argument, expansion.unset);
    const char *text = pieces_as_shell(&expansion);
    explain(job->findings, "submit", TAKEN, argument->at, "%s", text);
    return text;
}

const char *job_arguments(struct job *job)
{
    string_list filled = {0};
    const line_list *arguments = &job_lines(job)->arguments;
    FOR_EACH (const struct line *, argument, *arguments) {
        const char *text = fill_argument(job, *argument);
        if (text)
            LIST_PUSH(job->arena, filled, text);
    }
    return strings_join(job->arena, &filled, " ");
}

void check_project(const struct job *job)
{
    const char *machine = job->platform.machine->name;
    if (*variable_get(job->variables, VAR(PROJECT)) ||
        !variable_logical(job->variables, VAR(PROJECT_REQUIRED)))
        return;
    if (job->request->submitting)
        refuse_missing(job->findings, NULL, VAR(PROJECT), machine);
    add_warning(job->findings, NULL, RULE_MISSING_VARIABLE, how_to_set(job->arena, VAR(PROJECT)),
                "%s needs a PROJECT, the account to charge, and there is none", machine);
}
