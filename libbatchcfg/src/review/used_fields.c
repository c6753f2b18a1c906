/* Follows the references in a job's lines to the machine's values that they reach. */
#include "review/used_fields.h"

#include "base/template.h"
#include "case/variables.h"

/* The resolver may read any other variable that it knows, whether or not a line names it. */
#define ONLY_IF_NAMED                                                                              \
    "BATCH_SYSTEM CHARGE_ACCOUNT CIME_OUTPUT_ROOT DOUT_S_ROOT EXEROOT MPI_GPU_WRAPPER_SCRIPT "     \
    "PROJECT RUNDIR"

const char *field_text(const struct job *job, const struct variable *variable)
{
    const struct field *field = stored_field(job->variables, variable);
    return field ? field->text : NULL;
}

static bool is_read_unnamed(const struct variable *variable)
{
    return (variable_is_known(variable) || variable->whole) &&
           !words_hold(ONLY_IF_NAMED, variable->name);
}

/* Any word of a snippet may be a name, as in ./xmlquery NAME. */
static void add_words(struct arena *arena, struct map *names, const char *text)
{
    while (*text) {
        size_t length = text_word_length(text);
        if (length > 0)
            map_add(arena, names, text_slice(arena, text, length));
        text += length > 0 ? length : 1;
    }
}

static void add_references(struct arena *arena, struct map *names, const char *text)
{
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_PLACEHOLDER)
            map_add(arena, names, text_upper(arena, token_body(arena, &token)));
        else if (token.kind == TOKEN_VARIABLE || token.kind == TOKEN_SNIPPET)
            add_words(arena, names, token_body(arena, &token));
}

/* A cell sets these outright, but a real case has the machine's value. */
static void add_axes(struct arena *arena, struct map *names, const struct space *space)
{
    FOR_EACH (const struct axis, axis, space->axes)
        if (axis->kind == AXIS_VARIABLE)
            map_add(arena, names, axis->variable);
        else if (axis->kind == AXIS_EXPRESSION)
            add_references(arena, names, axis->label);
}

static void add_selectors(struct arena *arena, struct map *names, const clause_list *clauses)
{
    FOR_EACH (const struct clause, clause, *clauses)
        FOR_EACH (const struct selector, selector, clause->scope.selectors)
            map_add(arena, names, selector->variable->name);
}

static void add_unnamed(struct arena *arena, struct map *names, const struct machine *machine)
{
    variable_list fields = table_variables(arena, &machine->fields);
    FOR_EACH (const struct variable *, variable, fields)
        if (is_read_unnamed(*variable))
            map_add(arena, names, (*variable)->name);
    variable_list defaulted = table_variables(arena, &machine->defaults);
    FOR_EACH (const struct variable *, variable, defaulted)
        add_selectors(arena, names, table_get(&machine->defaults, *variable));
    add_selectors(arena, names, &machine->checks);
}

/* The names that are added here are followed in their turn. */
static void follow(struct arena *arena, struct map *names, const struct job *job)
{
    for (size_t i = 0; i < names->keys.count; i++) {
        const struct variable *variable = variable_named(arena, names->keys.items[i]);
        const char *text = field_text(job, variable);
        add_references(arena, names, text_is_blank(text) ? text_or(variable->fallback, "") : text);
        if (variable == VAR(CHARGE_ACCOUNT))
            map_add(arena, names, "PROJECT");
    }
}

variable_list fields_used(struct arena *arena, const struct space *space, const struct job *job,
                          const string_list *lines)
{
    const struct machine *machine = job->platform.machine;
    bool of_launch = space->aspects & BY_LAUNCH_RULES;
    struct map names = {0};
    FOR_EACH (const char *, line, *lines)
        add_references(arena, &names, *line);
    add_axes(arena, &names, space);
    if (!of_launch)
        add_unnamed(arena, &names, machine);
    follow(arena, &names, job);
    variable_list fields = table_variables(arena, &machine->fields);
    variable_list used = {0};
    FOR_EACH (const struct variable *, variable, fields)
        if (map_get(&names, (*variable)->name) && field_text(job, *variable) &&
            !(of_launch && is_read_unnamed(*variable)))
            LIST_PUSH(arena, used, *variable);
    return used;
}
