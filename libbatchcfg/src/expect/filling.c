/* Decides which values are the same throughout a cell, and expands a text with those alone. */
#include "expect/filling.h"

#include "case/derived.h"
#include "case/placeholders.h"
#include "space/classes.h"

/* A snippet stands as a variable that is named after its bytes, so that it stays one word. */
#define SNIPPET "$SHELL_"

/* These come from whoever runs the command, unless the case sets them. */
#define PERSONAL "CASEROOT CHARGE_ACCOUNT PROJECT USER"

struct filler {
    const struct viewpoint *viewpoint;
    struct expansion expansion;
    const char *text;
    string_list unknown;
};

/* ---- What all the cases of a cell share ---- */

static bool has_one_number(const struct viewpoint *viewpoint, enum axis_kind kind)
{
    const struct axis *axis = space_axis(viewpoint->space, kind);
    if (!axis)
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
    if (words_hold(PERSONAL " MAX_TASKS_PER_NODE MAX_MPITASKS_PER_NODE", variable->name) ||
        variable_is_derived(job->variables, variable))
        return false;
    if (table_get(&machine->defaults, variable))
        return machine_decides(machine, variable);
    return variable == VAR(MACH) || variable == VAR(BATCH_SYSTEM) ||
           table_get(&machine->fields, variable);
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
    return NULL;
}

/* What stands for a reference, or NULL if the resolver may fill it. */
static const char *stand_in(struct filler *filler, const struct token *token)
{
    struct arena *arena = filler->viewpoint->job->arena;
    const char *name = token_body(arena, token);
    if (token->kind == TOKEN_SNIPPET)
        return snippet_name(arena, token);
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
    if (text)
        expansion_add(expansion, PIECE_CODE, text, NULL);
    return text != NULL;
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
    struct expansion_hooks hooks = {.context = &filler, .withhold = withhold};
    filler.expansion = (struct expansion){
        .variables = job->variables, .context = context, .fallback = fallback, .hooks = &hooks};
    if (!variables_try(job->variables, &(struct findings){.arena = job->arena}, run_filler,
                       &filler))
        return (struct filled){
            .text = snippet_name(job->arena,
                                 &(struct token){.body = text, .body_length = strlen(text)})};
    return (struct filled){pieces_as_text(job->arena, &filler.expansion.pieces), filler.unknown,
                           filler.expansion.empty != NULL};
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
