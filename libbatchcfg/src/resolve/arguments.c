#include "resolve/arguments.h"

#include "base/shell.h"
#include "resolve/expand.h"
#include "resolve/traps.h"

#include <stdlib.h>

static const char *primary_queue(struct job *job)
{
    if (job->spec == job->primary)
        return job->queue_name;
    return job_sibling(job, job->primary->name)->queue_name;
}

argument_list select_arguments(struct job *job)
{
    argument_list selected = {0};
    const char *queue = NULL;
    FOR_EACH_BLOCK (block, &job->batch)
        FOR_EACH (const struct argument, argument, block->arguments) {
            if (argument->job_queue && !queue)
                queue = primary_queue(job);
            if (!argument->job_queue || text_equal(argument->job_queue, queue))
                LIST_PUSH(job->arena, selected, argument);
            else
                explain(job, "submit", SKIPPED, argument->node,
                        "%s: it is for queue %s, and the primary job has %s", argument->text,
                        argument->job_queue, queue);
        }
    return selected;
}

/* A case stores its arguments as one string. A word with a dash starts each. */
static argument_list split_flags(struct arena *arena, struct value flags)
{
    argument_list arguments = {0};
    const char *at = flags.text + strspn(flags.text, WHITESPACE);
    while (*at) {
        const char *start = at;
        do {
            at += shell_word_length(at);
            at += strspn(at, WHITESPACE);
        } while (*at && *at != '-');
        struct argument *argument = NEW(arena, struct argument);
        *argument = (struct argument){
            .node = flags.node,
            .text = text_trim(arena, text_slice(arena, start, (size_t)(at - start)))};
        LIST_PUSH(arena, arguments, argument);
    }
    return arguments;
}

/* Stored flags were chosen for the stored queue and blocks. */
static bool stored_flags_are_stale(struct job *job)
{
    const struct entry *stored = job->primary ? map_get(&job->primary->fields, "JOB_QUEUE") : NULL;
    return job->site->batch_files.count > 1 ||
           (batch_has_arguments_by_queue(&job->batch) && stored &&
            !text_equal(stored->text, primary_queue(job)));
}

static argument_list arguments_in_force(struct job *job)
{
    struct value flags = variable_find(job, "BATCH_COMMAND_FLAGS");
    if (!flags.text || (flags.node && job->site->is_case && stored_flags_are_stale(job)))
        return select_arguments(job);
    return split_flags(job->arena, flags);
}

/* CIME leaves it to the shell, where it is empty unless it is exported. */
static void report_unset(struct job *job, const struct argument *argument, const char *name)
{
    if (getenv(name))
        return;
    if (job->request->submitting)
        refuse_missing(job, xml_place(argument->node), name, "this submit argument");
    add_warning(job->findings, xml_place(argument->node), "missing-variable",
                how_to_set(job->arena, name), "this submit argument needs %s, which is not set",
                name);
}

/* NULL if it is dropped. */
static const char *fill_argument(struct job *job, const struct argument *argument)
{
    if (argument->malformed)
        refuse(job->findings, xml_place(argument->node), "malformed-argument",
               MALFORMED_ARGUMENT_HELP, MALFORMED_ARGUMENT);
    trap_warn(job->findings, xml_place(argument->node), trap_argument(job->arena, argument));
    struct expansion expansion = {.job = job, .context = IN_ARGUMENT, .node = argument->node};
    expand(&expansion, argument->text);
    if (expansion.empty) {
        explain(job, "submit", SKIPPED, argument->node, "%s: %s is empty", argument->text,
                expansion.empty);
        return NULL;
    }
    if (expansion.unset)
        report_unset(job, argument, expansion.unset);
    const char *text = pieces_as_shell(&expansion);
    explain(job, "submit", TAKEN, argument->node, "%s", text);
    return text;
}

const char *job_arguments(struct job *job)
{
    string_list filled = {0};
    argument_list arguments =
        batch_is_none(&job->batch) ? (argument_list){0} : arguments_in_force(job);
    FOR_EACH (const struct argument *, argument, arguments) {
        const char *text = fill_argument(job, *argument);
        if (text)
            LIST_PUSH(job->arena, filled, text);
    }
    return strings_join(job->arena, &filled, " ");
}

void check_project(struct job *job)
{
    if (*variable_get(job, "PROJECT") || !variable_logical(job, "PROJECT_REQUIRED"))
        return;
    if (job->request->submitting)
        refuse_missing(job, NULL, "PROJECT", job->machine->name);
    add_warning(job->findings, NULL, "missing-variable", how_to_set(job->arena, "PROJECT"),
                "%s needs a PROJECT, and there is none", job->machine->name);
}
