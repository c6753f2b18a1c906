/* Checks the values that the user gives, and warns of those that nothing reads. */
#include "case/user_values.h"

#include "base/files.h"
#include "base/suggest.h"
#include "site/markup.h"

static void check_characters(struct findings *findings, const char *name, const char *value)
{
    for (const char *at = value; *at; at++)
        if (is_control(*at) && *at != '\t')
            refuse(findings, NULL, RULE_BAD_VALUE, NULL, "the value of %s holds %s", name,
                   is_space(*at) ? "a newline, which would start a directive of its own"
                                 : "a control character");
    if (!text_is_utf8(value))
        refuse(findings, NULL, RULE_BAD_VALUE, NULL, "the value of %s is not UTF-8", name);
}

static void accept_typed(struct variables *variables, const struct variable *variable,
                         const char *value)
{
    struct findings *findings = variables->findings;
    const char *name = variable->name;
    if (variable->type == TYPE_LOGICAL)
        variable_settle(variables, variable,
                        value_as_logical(findings, name, value, NULL) ? "TRUE" : "FALSE");
    else if (variable == VAR(GPU_ENABLED))
        variable_settle(variables, variable,
                        value_as_logical(findings, name, value, NULL) ? "true" : "false");
    else if (variable->type == TYPE_TIME && *value)
        value_as_time(findings, name, value, NULL);
    else if (variable->type != TYPE_TEXT && variable->type != TYPE_TIME &&
             !(variable == VAR(NTHRDS) && text_equal(value, "all")))
        value_as_integer(findings, name, value, variable->type, NULL);
}

static void accept_value(struct variables *variables, const struct variable *variable,
                         const char *value)
{
    check_characters(variables->findings, variable->name, value);
    if (variable == VAR(TASKS_PER_NODE)) { /* what people mean by setting it */
        variable = VAR(REQUESTED_TASKS_PER_NODE);
        variable_settle(variables, variable, value);
    }
    if (variable->traits & RESULT)
        refuse(variables->findings, NULL, RULE_BAD_VALUE,
               variable->type == TYPE_LOGICAL
                   ? NULL
                   : "use `NTASKS`, `NTHRDS` or `REQUESTED_TASKS_PER_NODE`; a negative `NTASKS` "
                     "counts nodes",
               "%s is worked out by batchcfg, and cannot be set", variable->name);
    accept_typed(variables, variable, value);
}

void accept_user_values(struct variables *variables)
{
    variable_list given = table_variables(variables->arena, variables->given);
    FOR_EACH (const struct variable *, variable, given)
        accept_value(variables, *variable, variable_given(variables, *variable));
}

bool user_sets_any(const struct variables *variables, enum variable_trait traits)
{
    variable_list given = table_variables(variables->arena, variables->given);
    FOR_EACH (const struct variable *, variable, given)
        if ((*variable)->traits & traits)
            return true;
    return false;
}

/* A variable that this call never reads may still be read for another command, job or case. */
static bool files_mention(const struct variables *variables, const struct batch *batch,
                          const char *name)
{
    struct arena *arena = variables->arena;
    const struct batchcfg_site *site = variables->site;
    bool found = table_find(&variables->machine->defaults, name) ||
                 element_mentions(arena, variables->machine->at, name);
    FOR_EACH (const struct block *, block, batch->stack)
        found = found || element_mentions(arena, (*block)->at, name);
    FOR_EACH (const char *, id, site->workflows.keys) {
        const struct workflow *workflow = map_get(&site->workflows, *id);
        found = found || element_mentions(arena, workflow->at, name);
    }
    return found;
}

/* A nickname such as QUEUE is not a typo, so the search for a close spelling would miss it. */
static const char *meant_variable(struct arena *arena, const char *name)
{
    static const char *const nicknames[][2] = {
        {"ACCOUNT", "PROJECT"},
        {"MACHINE", "MACH"},
        {"NODES", "NTASKS"},
        {"PARTITION", "USER_REQUESTED_QUEUE"},
        {"QUEUE", "USER_REQUESTED_QUEUE"},
        {"TIME", "USER_REQUESTED_WALLTIME"},
        {"WALLTIME", "USER_REQUESTED_WALLTIME"},
    };
    for (size_t i = 0; i < COUNT_OF(nicknames); i++)
        if (text_equal(name, nicknames[i][0]))
            return nicknames[i][1];
    string_list names = variable_names(arena);
    const struct variable *wholes[] = {VAR(NINST), VAR(NTASKS), VAR(NTHRDS), VAR(PSTRID),
                                       VAR(ROOTPE)};
    for (const char *const *component = components; *component; component++)
        for (size_t i = 0; i < COUNT_OF(wholes); i++)
            LIST_PUSH(arena, names, variable_part(arena, wholes[i], *component)->name);
    return closest_name(name, &names);
}

static const char *advice_on_unread(const struct variables *variables, const char *name)
{
    struct arena *arena = variables->arena;
    if (known_variable(name))
        return "it has an effect only on a machine whose files ask for it, and this one's do not";
    if (table_find(&variables->site->stored, name))
        return "the model reads it from the case's files, so change it there, with ./xmlchange";
    if (is_cime_variable(arena, name))
        return "it is a variable of CIME, but this machine's files do not ask for it";
    return text_format(arena, "did you mean %s?", meant_variable(arena, name));
}

void warn_of_unread_values(const struct variables *variables, const struct batch *batch)
{
    struct arena *arena = variables->arena;
    variable_list given = table_variables(arena, variables->given);
    FOR_EACH (const struct variable *, variable, given) {
        const char *name = (*variable)->name;
        if (variable_may_go_unread(*variable) && !map_get(variables->asked_for, name) &&
            !files_mention(variables, batch, name))
            add_warning(variables->findings, NULL, RULE_UNKNOWN_VARIABLE,
                        advice_on_unread(variables, name), "%s is set, but nothing uses it", name);
    }
}
