/* Decides which values are the same throughout a cell, and expands a text with those alone. */
#include "space/filling.h"

#include "case/derived.h"
#include "case/placeholders.h"
#include "case/snippet.h"
#include "shell/evaluate.h"
#include "space/classes.h"

/* A snippet stands as a variable that is named after its bytes, so that it stays one word. */
#define SNIPPET "$SHELL_"

/* The same in every case of a checkout, but not in the two checkouts of a diff. */
#define SOME_CIMEROOT "${CIMEROOT}"

/* These come from whoever runs the command, unless the case sets them. */
#define PERSONAL "CASEROOT CHARGE_ACCOUNT PROJECT USER"

struct filler {
    const struct viewpoint *viewpoint;
    struct expansion expansion;
    const char *text;
    string_list unknown;
    const char *failure;
};

/* ---- What all the cases of a cell share ---- */

static bool has_one_number(const struct viewpoint *viewpoint, enum axis_kind kind)
{
    const struct axis *axis = space_axis(viewpoint->space, kind);
    if (!axis || viewpoint->is_for_any_size)
        return false;
    struct range range = point_of(axis, viewpoint->cell)->range;
    return range.min == range.max;
}

static bool has_one_walltime(const struct viewpoint *viewpoint)
{
    return (viewpoint->space->aspects & BY_SIZE_AND_TIME) &&
           (!viewpoint->job->booking.time_is_requested || has_one_number(viewpoint, AXIS_WALLTIME));
}

static bool placeholder_is_certain(const struct viewpoint *viewpoint, const char *name)
{
    if (!viewpoint->space)
        return true;
    return viewpoint->job->spec == viewpoint->job->roster->primary &&
           ((text_equal(name, "num_nodes") && has_one_number(viewpoint, AXIS_NODES)) ||
            (text_equal(name, "total_tasks") && has_one_number(viewpoint, AXIS_TASKS)));
}

/* Whether the machine has a field, and the space tells apart the cases that it differs between. */
static bool has_one_field(const struct viewpoint *viewpoint, const struct variable *variable)
{
    const field_list *fields = table_get(&viewpoint->job->platform.machine->fields, variable);
    for (size_t i = 0; fields && i < fields->count; i++)
        if ((fields->items[i].compiler && !space_variable(viewpoint->space, "COMPILER")) ||
            (fields->items[i].mpilib && !space_variable(viewpoint->space, "MPILIB")))
            return false;
    return fields != NULL;
}

static bool is_same_in_cell(const struct viewpoint *viewpoint, const struct variable *variable)
{
    const struct job *job = viewpoint->job;
    const struct machine *machine = job->platform.machine;
    const struct axis *axis = space_variable(viewpoint->space, variable->name);
    if (variable == VAR(JOB_WALLCLOCK_TIME))
        return has_one_walltime(viewpoint);
    if (variable == VAR(JOB_QUEUE))
        return viewpoint->space->aspects & BY_SIZE_AND_TIME;
    if (axis)
        return axis->kind == AXIS_VARIABLE && is_class_of_one(job->arena, axis, viewpoint->cell);
    if (variable == VAR(NUM_NODES) || variable == VAR(TOTAL_TASKS))
        return placeholder_is_certain(viewpoint, text_lower(job->arena, variable->name));
    if (words_hold(PERSONAL, variable->name) || variable_is_derived(job->variables, variable))
        return false;
    if (table_get(&machine->defaults, variable))
        return machine_decides(machine, variable);
    return variable == VAR(MACH) || variable == VAR(BATCH_SYSTEM) ||
           has_one_field(viewpoint, variable);
}

static bool variable_is_certain(const struct viewpoint *viewpoint, const struct variable *variable)
{
    struct variables *variables = viewpoint->job->variables;
    bool is_settled = viewpoint->space ? is_same_in_cell(viewpoint, variable)
                                       : variable_given(variables, variable) ||
                                             !words_hold(PERSONAL, variable->name);
    return is_settled && variable_find(variables, variable).text;
}

const char *certainty_signature(struct arena *arena, const struct viewpoint *viewpoint)
{
    const struct booking *booking = &viewpoint->job->booking;
    struct buffer signature = {.arena = arena};
    buffer_format(&signature, "%s\n%s\n", booking->queue_name,
                  has_one_walltime(viewpoint) ? booking->walltime : "");
    FOR_EACH (const struct axis, axis, viewpoint->space->axes) {
        bool is_size = axis->kind == AXIS_NODES || axis->kind == AXIS_TASKS;
        if (is_size ? has_one_number(viewpoint, axis->kind)
                    : axis->kind != AXIS_WALLTIME && axis->kind != AXIS_ASKED_QUEUE)
            buffer_add(&signature, integer_text(arena, (long)coordinate(axis, viewpoint->cell)));
        buffer_put(&signature, ' ');
    }
    return buffer_text(&signature);
}

/* ---- Filling a text ---- */

static const char *snippet_name(struct arena *arena, const struct token *token)
{
    struct buffer name = {.arena = arena};
    buffer_add(&name, SNIPPET);
    for (const char *at = text_trim(arena, token_body(arena, token)); *at; at++)
        buffer_format(&name, "%02x", (unsigned char)*at);
    buffer_put(&name, '_');
    return buffer_text(&name);
}

/* What the machine has set a variable of the environment to, or NULL if it may be anything. */
static const char *value_of_setting(const struct viewpoint *viewpoint, const char *name)
{
    struct viewpoint earlier = *viewpoint;
    while (earlier.settings.count > 0) {
        const struct clause *setting = earlier.settings.items[--earlier.settings.count];
        if (setting->source)
            return NULL;
        if (text_equal(setting->name, name))
            return *setting->text ? fill_known(&earlier, IN_ENVIRONMENT, setting->text, NULL).text
                                  : NULL;
    }
    return text_equal(name, "OMP_NUM_THREADS")
               ? fill_known(viewpoint, IN_LAUNCH, "{{ thread_count }}", NULL).text
               : NULL;
}

/* What stands for a reference, or NULL if the resolver may fill it. */
static const char *stand_in(struct filler *filler, const struct token *token)
{
    struct arena *arena = filler->viewpoint->job->arena;
    const char *name = token_body(arena, token);
    if (token->kind == TOKEN_ENVIRONMENT)
        return text_or(value_of_setting(filler->viewpoint, name), token_text(arena, token));
    const char *lower = text_lower(arena, name);
    if (token->kind == TOKEN_PLACEHOLDER && placeholder_named(lower))
        return placeholder_is_certain(filler->viewpoint, lower)
                   ? NULL
                   : text_format(arena, "{{ %s }}", lower);
    name = token->kind == TOKEN_PLACEHOLDER ? text_upper(arena, name) : name;
    if (variable_is_certain(filler->viewpoint, variable_named(arena, name)))
        return NULL;
    strings_add_new(arena, &filler->unknown, name);
    return text_format(arena, "${%s}", name);
}

static bool withhold(void *context, struct expansion *expansion, const struct token *token)
{
    const char *text = stand_in(context, token);
    if (text && expansion->is_snippet && option_has_reference(text))
        expansion_add(expansion, PIECE_LATER, "${batchcfg_unknown}", NULL);
    else if (text)
        expansion_add(expansion, PIECE_CODE, text, NULL);
    return text != NULL;
}

static const char *certain_export(void *context, const char *name)
{
    if (text_equal(name, "CIMEROOT"))
        return SOME_CIMEROOT;
    const char *value = value_of_setting(((struct filler *)context)->viewpoint, name);
    return value && !option_has_reference(value) ? value : NULL;
}

static const char *certain_answer(void *context, const char *name)
{
    struct filler *filler = context;
    const struct viewpoint *viewpoint = filler->viewpoint;
    struct arena *arena = viewpoint->job->arena;
    const struct variable *variable = variable_named(arena, name);
    if (viewpoint->node_tasks && words_hold("MAX_MPITASKS_PER_NODE MAX_TASKS_PER_NODE", name))
        return integer_text(arena,
                            viewpoint->node_tasks * (variable == VAR(MAX_TASKS_PER_NODE) ? 2 : 1));
    if (!variable_is_certain(viewpoint, variable)) {
        strings_add_new(arena, &filler->unknown, name);
        return viewpoint->space || variable_is_known(variable)
                   ? NULL
                   : snippet_query(viewpoint->job->variables, name);
    }
    const char *value = fill_known(viewpoint, IN_VALUE, text_concat(arena, "$", name), NULL).text;
    return option_has_reference(value) ? NULL : snippet_query(viewpoint->job->variables, name);
}

static const char *certain_output(void *context, const struct token *token, const char *code)
{
    struct filler *filler = context;
    struct arena *arena = filler->viewpoint->job->arena;
    struct shell_world world = {filler, .variable = certain_export, .query = certain_answer};
    struct shell_result result = shell_evaluate(arena, code, &world);
    if (!result.obstacle && result.status != 0)
        filler->failure = "ends with a status other than 0, which stops CIME";
    filler->failure = text_or(result.mistake, filler->failure);
    return result.obstacle || result.status != 0 ? snippet_name(arena, token)
                                                 : text_trim(arena, result.output);
}

static void run_filler(void *context)
{
    struct filler *filler = context;
    if (filler->expansion.context == IN_ENVIRONMENT)
        expand_formula(&filler->expansion, filler->text);
    else
        expand(&filler->expansion, filler->text);
}

/* A text that cannot be filled could be anything, as a snippet could. */
struct filled fill_known(const struct viewpoint *viewpoint, enum context context, const char *text,
                         const char *fallback)
{
    const struct job *job = viewpoint->job;
    struct filler filler = {.viewpoint = viewpoint, .text = text};
    struct expansion_hooks hooks = {
        .context = &filler, .withhold = withhold, .snippet = certain_output};
    filler.expansion = (struct expansion){
        .variables = job->variables, .context = context, .fallback = fallback, .hooks = &hooks};
    if (!variables_try(job->variables, &(struct findings){.arena = job->arena}, run_filler,
                       &filler))
        return (struct filled){
            .text = snippet_name(job->arena,
                                 &(struct token){.body = text, .body_length = strlen(text)})};
    return (struct filled){pieces_as_text(job->arena, &filler.expansion.pieces), filler.unknown,
                           filler.expansion.empty != NULL, filler.failure};
}

const char *with_snippets_filled(const struct viewpoint *viewpoint, enum context context,
                                 const char *text, const char *fallback)
{
    struct arena *arena = viewpoint->job->arena;
    struct buffer filled = {.arena = arena};
    for (struct token token; template_next(&text, &token);) {
        const char *typed = token_text(arena, &token);
        const char *output = token.kind == TOKEN_SNIPPET
                                 ? fill_known(viewpoint, context, typed, fallback).text
                                 : typed;
        bool is_plain = !strpbrk(text_replace(arena, output, SOME_CIMEROOT, ""), "${\n");
        buffer_add(&filled, is_plain ? output : typed);
    }
    return buffer_text(&filled);
}

const char *filled_in_words(struct arena *arena, const char *text)
{
    struct buffer words = {.arena = arena};
    for (const char *at; (at = strstr(text, SNIPPET));) {
        buffer_append(&words, text, (size_t)(at - text));
        buffer_add(&words, "$SHELL{...}");
        text = at + strlen(SNIPPET);
        text += strspn(text, "0123456789abcdef");
        text += *text == '_';
    }
    buffer_add(&words, text);
    return buffer_text(&words);
}
