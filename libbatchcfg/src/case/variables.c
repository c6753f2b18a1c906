/* Looks a variable up in its sources, reads it as its type, and catches cycles. */
#include "case/variables.h"

#include "case/derived.h"
#include "case/expand.h"
#include "case/new_case.h"
#include "case/select.h"
#include "job/options.h"

/* ---- Finding and reading a value ---- */

struct variables variables_start(struct arena *arena, struct findings *findings,
                                 const struct batchcfg_site *site, const struct table *given,
                                 const batchcfg_job_options *options)
{
    return (struct variables){.arena = arena,
                              .findings = findings,
                              .site = site,
                              .options = options,
                              .given = given,
                              .asked_for = NEW(arena, struct map)};
}

static struct value find_value(struct variables *variables, const struct variable *variable)
{
    const char *text = variable_settled(variables, variable);
    if (text)
        return (struct value){.text = text};
    text = variable_given(variables, variable);
    if (!text)
        return variable_is_derived(variables, variable) ? derived_value(variables, variable)
                                                        : stored_value(variables, variable);
    if (variable_may_go_unread(variable))
        map_add(variables->arena, variables->asked_for, variable->name);
    return (struct value){.text = text,
                          .kind = variable->traits & COMMAND ? VALUE_TEMPLATE : VALUE_FINAL};
}

struct value variable_find(struct variables *variables, const struct variable *variable)
{
    struct value value = find_value(variables, variable);
    value.logical |= variable->type == TYPE_LOGICAL;
    return value;
}

bool value_is_plain(struct value value)
{
    return !value.text || value.kind == VALUE_FINAL || !strpbrk(value.text, "${ (");
}

const char *value_fill(struct variables *variables, const char *name, struct value value)
{
    if (value_is_plain(value))
        return value.text;
    struct expansion expansion = {.variables = variables, .context = IN_VALUE};
    expand_value(&expansion, name, value);
    return pieces_as_text(variables->arena, &expansion.pieces);
}

const char *variable_get(struct variables *variables, const struct variable *variable)
{
    struct value value = variable_find(variables, variable);
    const char *text = value_fill(variables, variable->name, value);
    if (text && value.logical)
        return value_as_logical(variables->findings, variable->name, text, value.at) ? "TRUE"
                                                                                     : "FALSE";
    return text;
}

long value_as_integer(struct findings *findings, const char *name, const char *text,
                      enum variable_type type, const struct place *at)
{
    long number;
    if (!integer_parse(text, &number))
        refuse(findings, at, RULE_BAD_NUMBER, NULL,
               "%s must be a whole number of at most %d, and is '%.100s'", name, MAX_COUNT, text);
    long lowest = type == TYPE_COUNT ? 1 : 0;
    if (number < lowest && (type == TYPE_COUNT || type == TYPE_AMOUNT))
        refuse(findings, at, RULE_BAD_NUMBER, NULL, "%s must be %ld or more, and is %ld", name,
               lowest, number);
    return number;
}

bool value_as_logical(struct findings *findings, const char *name, const char *text,
                      const struct place *at)
{
    bool truth;
    if (!logical_parse(text, &truth))
        refuse(findings, at, RULE_BAD_VALUE, "write TRUE, 1, on or yes; or FALSE, 0, off or no",
               "%s must be TRUE or FALSE, and is '%.100s'", name, text);
    return truth;
}

struct duration value_as_time(struct findings *findings, const char *name, const char *text,
                              const struct place *at)
{
    struct duration time;
    if (!duration_parse(text_trim(findings->arena, text), &time))
        refuse(findings, at, RULE_BAD_TIME, DURATION_HELP, "%s is '%.100s', which is not a time",
               name, text);
    return time;
}

long variable_integer(struct variables *variables, const struct variable *variable, long fallback)
{
    struct value value = variable_find(variables, variable);
    if (!value.text)
        return fallback;
    return value_as_integer(variables->findings, variable->name,
                            value_fill(variables, variable->name, value), variable->type, value.at);
}

bool variable_logical(struct variables *variables, const struct variable *variable)
{
    struct value value = variable_find(variables, variable);
    return value.text && value_as_logical(variables->findings, variable->name,
                                          value_fill(variables, variable->name, value), value.at);
}

void refuse_missing(struct findings *findings, const struct place *at,
                    const struct variable *variable, const char *needed_by)
{
    refuse(findings, at, RULE_MISSING_VARIABLE, how_to_set(findings->arena, variable),
           "%s needs %s, which is not set", needed_by, variable->name);
}

bool variable_is_set_by_case(const struct variables *variables, const struct variable *variable)
{
    return variable_given(variables, variable) || table_get(&variables->site->stored, variable) ||
           (variables->model && table_get(variables->model, variable));
}

void variable_give(struct variables *variables, const struct variable *variable, const char *text)
{
    struct table *given = table_copy(variables->arena, variables->given);
    table_set(variables->arena, given, variable, text);
    variables->given = given;
}

void variable_settle(struct variables *variables, const struct variable *variable, const char *text)
{
    table_set(variables->arena, &variables->settled, variable, text);
}

/* ---- Cycles and limits ---- */

static void require_layout(const struct variables *variables, const void *layout)
{
    if (!layout)
        refuse(variables->findings, NULL, RULE_CIRCULAR_VALUE, NULL,
               "the layout needs %s, which itself needs the layout",
               variables->effort.depth ? variables->effort.pending[0] : "a value");
}

const struct case_layout *case_layout(struct variables *variables)
{
    require_layout(variables, variables->layout);
    return variables->layout;
}

const struct layout *job_layout(struct variables *variables)
{
    require_layout(variables, variables->own);
    return variables->own;
}

static _Noreturn void refuse_depth(struct variables *variables, const char *name,
                                   const struct place *at)
{
    const struct effort *effort = &variables->effort;
    string_list chain = {0};
    for (size_t i = 0; i < effort->depth; i++)
        if (chain.count > 0 || text_equal(effort->pending[i], name))
            LIST_PUSH(variables->arena, chain, effort->pending[i]);
    if (chain.count == 0)
        refuse(variables->findings, at, RULE_LIMIT, NULL,
               "values refer to each other deeper than the limit of %d", MAX_EXPANSION_DEPTH);
    refuse(variables->findings, at, RULE_CIRCULAR_VALUE, NULL, "%s refers to itself: %s -> %s",
           name, strings_join(variables->arena, &chain, " -> "), name);
}

void variable_enter(struct variables *variables, const char *name, const struct place *at)
{
    struct effort *effort = &variables->effort;
    bool again = effort->depth == MAX_EXPANSION_DEPTH;
    for (size_t i = 0; i < effort->depth; i++)
        again |= text_equal(effort->pending[i], name);
    if (again)
        refuse_depth(variables, name, at);
    if (++effort->steps > MAX_EXPANSION_STEPS)
        refuse(variables->findings, at, RULE_LIMIT, NULL,
               "filling in %s takes more than the limit of %d substitutions", name,
               MAX_EXPANSION_STEPS);
    effort->pending[effort->depth++] = name;
}

void variable_leave(struct variables *variables)
{
    variables->effort.depth--;
}

bool variables_try(struct variables *variables, struct findings *aside, guarded_fn *body,
                   void *context)
{
    const struct effort before = variables->effort;
    bool finished = findings_try(variables->findings, aside, body, context);
    variables->effort.depth = before.depth; /* a refusal leaves its variables pending */
    variables->effort.at = before.at;
    return finished;
}

/* ---- The values that the files hold ---- */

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
    const field_list *fields = table_get(&variables->machine->fields, variable);
    const char *compiler = variable_settled(variables, VAR(COMPILER));
    const struct field *field =
        field_for(fields, compiler, variable_settled(variables, VAR(MPILIB)));
    if (field && field->mpilib && site_has(variables->site, NODE_LIMITS_IGNORE_MPILIB))
        return field_for(fields, compiler, NULL);
    return field;
}

static struct value value_of_machine(struct variables *variables, const struct variable *variable)
{
    struct value value = machine_default(variables, variable);
    if (value.text)
        return value;
    if (words_hold("GPU_TYPE GPU_OFFLOAD", variable->name) &&
        site_has(variables->site, GPU_TYPE_LISTS_CHOICES))
        return (struct value){.text = "none"};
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
