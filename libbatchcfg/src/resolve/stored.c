#include "resolve/stored.h"

#include "resolve/job_options.h"
#include "resolve/new_case.h"
#include "resolve/select.h"

static const struct entry *entry_of_case(const struct variables *variables,
                                         const struct variable *variable)
{
    const struct entry *entry = variables->site->is_case && variables->spec
                                    ? map_get(&variables->spec->fields, variable->name)
                                    : NULL;
    if (!entry)
        entry = table_get(&variables->site->stored, variable);
    return entry || !variables->model ? entry : table_get(variables->model, variable);
}

/* Without a text if the clause is an <option> that the job lacks. */
static struct value value_of_clause(struct variables *variables, const struct clause *clause)
{
    const struct place *at = clause->scope.at;
    if (!clause->is_option)
        return (struct value){.text = clause->text, .kind = VALUE_REQUIRED, .at = at};
    if (!variables->job)
        refuse(variables->findings, at, RULE_CIRCULAR_VALUE, NULL,
               "the layout or the queue needs %s, which comes from the job's options, but those "
               "are known only once the layout and the queue are",
               clause->name);
    const struct use *use = job_option(variables->job, clause->text);
    return (struct value){.text = use ? text_or(use->option->value, "TRUE") : NULL, .at = at};
}

/* The last that applies wins. */
static struct value machine_default(struct variables *variables, const struct variable *variable)
{
    const clause_list *clauses = table_get(&variables->machine->defaults, variable);
    struct value value = {0};
    for (size_t i = clauses ? clauses->count : 0; i > 0 && !value.text; i--) {
        const struct clause *clause = &clauses->items[i - 1];
        variable_enter(variables, variable->name, clause->scope.at);
        if (scope_applies(variables, &clause->scope))
            value = value_of_clause(variables, clause);
        variable_leave(variables);
    }
    return value;
}

const struct field *stored_field(const struct variables *variables, const struct variable *variable)
{
    const char *mpilib = site_has(variables->site, NODE_LIMITS_IGNORE_MPILIB)
                             ? NULL
                             : variable_settled(variables, VAR(MPILIB));
    return field_for(table_get(&variables->machine->fields, variable),
                     variable_settled(variables, VAR(COMPILER)), mpilib);
}

static struct value value_of_machine(struct variables *variables, const struct variable *variable)
{
    struct value value = machine_default(variables, variable);
    if (value.text)
        return value;
    const struct field *field = stored_field(variables, variable);
    if (field && *field->text)
        return (struct value){.text = field->text, .kind = VALUE_TEMPLATE, .at = field->at};
    return (struct value){0};
}

static struct value value_of_site(struct variables *variables, const struct variable *variable)
{
    const struct batchcfg_site *site = variables->site;
    const struct entry *entry = table_get(&site->values, variable);
    if (entry)
        return (struct value){.text = entry->text, .kind = VALUE_TEMPLATE, .at = entry->at};
    const char *path = table_get(&site->paths, variable);
    if (path)
        return (struct value){.text = path};
    struct value value = new_case_default(variables, variable);
    return value.text ? value : (struct value){.text = variable->fallback, .kind = VALUE_TEMPLATE};
}

struct value stored_value(struct variables *variables, const struct variable *variable)
{
    const struct entry *entry = entry_of_case(variables, variable);
    if (entry)
        return (struct value){entry->text,
                              variable->traits & COMMAND ? VALUE_TEMPLATE : VALUE_STORED, entry->at,
                              entry->logical};
    struct value value = value_of_machine(variables, variable);
    return value.text ? value : value_of_site(variables, variable);
}
