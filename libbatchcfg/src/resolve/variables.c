#include "resolve/variables.h"

#include "base/expression.h"
#include "resolve/derived.h"
#include "resolve/expand.h"
#include "resolve/select.h"

void variable_settle(struct job *job, const char *name, const char *text)
{
    map_put(job->arena, &job->settled, name, text);
}

bool variable_is_given(const struct job *job, const char *name)
{
    return map_get(job->request->values, name) || map_get(&job->site->stored, name);
}

static _Noreturn void refuse_depth(struct job *job, const char *name, const struct xml_node *node)
{
    string_list chain = {0};
    for (size_t i = 0; i < job->depth; i++)
        if (chain.count > 0 || text_equal(job->pending[i], name))
            LIST_PUSH(job->arena, chain, job->pending[i]);
    if (chain.count == 0)
        refuse(job->findings, xml_place(node), "limit", NULL,
               "values refer to each other deeper than the limit of %d", MAX_EXPANSION_DEPTH);
    refuse(job->findings, xml_place(node), "circular-value", NULL, "%s refers to itself: %s -> %s",
           name, strings_join(job->arena, &chain, " -> "), name);
}

void variable_enter(struct job *job, const char *name, const struct xml_node *node)
{
    bool again = job->depth == MAX_EXPANSION_DEPTH;
    for (size_t i = 0; i < job->depth; i++)
        again |= text_equal(job->pending[i], name);
    if (again)
        refuse_depth(job, name, node);
    if (++job->steps_taken > MAX_EXPANSION_STEPS)
        refuse(job->findings, xml_place(node), "limit", NULL,
               "filling in %s takes more than the limit of %d substitutions", name,
               MAX_EXPANSION_STEPS);
    job->pending[job->depth++] = name;
}

void variable_leave(struct job *job)
{
    job->depth--;
}

static const struct xml_node *machine_default(struct job *job, const char *name)
{
    const rule_list *rules = map_get(&job->machine->defaults, name);
    const struct xml_node *found = NULL;
    for (size_t i = rules ? rules->count : 0; i > 0 && !found; i--) {
        const struct rule *rule = &rules->items[i - 1];
        variable_enter(job, name, rule->node);
        found = rule_applies(job, rule) ? rule->node : NULL;
        variable_leave(job);
    }
    return found;
}

static bool is_command(const char *name)
{
    const struct known_variable *known = known_variable(name);
    return known && (known->traits & COMMAND);
}

static const struct entry *stored_entry(const struct job *job, const char *name)
{
    if (!job->site->is_case)
        return NULL;
    const struct entry *entry = job->spec ? map_get(&job->spec->fields, name) : NULL;
    return entry ? entry : map_get(&job->site->stored, name);
}

struct value variable_find_in_files(struct job *job, const char *name)
{
    const struct entry *entry = stored_entry(job, name);
    if (entry)
        return (struct value){entry->text, is_command(name) ? VALUE_TEMPLATE : VALUE_STORED,
                              entry->node, entry->logical};
    const struct xml_node *node = machine_default(job, name);
    if (node)
        return (struct value){
            .text = text_squeeze(job->arena, node->text), .kind = VALUE_RULE, .node = node};
    node = machine_field(job->machine, name, job->compiler, job->mpilib);
    if (node && !text_is_blank(node->text))
        return (struct value){
            .text = text_trim(job->arena, node->text), .kind = VALUE_TEMPLATE, .node = node};
    entry = map_get(&job->site->values, name);
    if (entry)
        return (struct value){.text = entry->text, .kind = VALUE_TEMPLATE, .node = entry->node};
    const char *path = map_get(&job->site->paths, name);
    const struct known_variable *known = path ? NULL : known_variable(name);
    if (known && known->fallback)
        return (struct value){.text = known->fallback, .kind = VALUE_TEMPLATE};
    return (struct value){.text = path};
}

static struct value user_value(struct job *job, const char *name, const char *text)
{
    const struct known_variable *known = known_variable(name);
    if (!known)
        map_add(job->arena, job->used, name);
    return (struct value){
        .text = text, .kind = known && (known->traits & COMMAND) ? VALUE_TEMPLATE : VALUE_FINAL};
}

struct value variable_find(struct job *job, const char *name)
{
    const char *text = value_in_force(job, name);
    if (text || (text = map_get(&job->settled, name)))
        return (struct value){.text = text};
    text = map_get(job->request->values, name);
    if (text)
        return user_value(job, name, text);
    struct value value;
    return derived_variable(job, name, &value) ? value : variable_find_in_files(job, name);
}

bool value_is_logical(const char *name, struct value value)
{
    const struct known_variable *known = known_variable(name);
    return value.logical || (known && known->type == TYPE_LOGICAL);
}

const char *value_fill(struct job *job, const char *name, struct value value)
{
    if (value_is_plain(value))
        return value.text;
    struct expansion expansion = {.job = job, .context = IN_VALUE};
    expand_value(&expansion, name, value);
    return pieces_as_text(job->arena, &expansion.pieces);
}

const char *variable_get(struct job *job, const char *name)
{
    struct value value = variable_find(job, name);
    const char *text = value_fill(job, name, value);
    if (text && value_is_logical(name, value))
        return value_as_logical(job, name, text, value.node) ? "TRUE" : "FALSE";
    return text;
}

long value_as_integer(struct job *job, const char *name, const char *text, enum variable_type type,
                      const struct xml_node *node)
{
    long number;
    if (!integer_parse(text, &number))
        refuse(job->findings, xml_place(node), "bad-number", NULL,
               "%s must be a whole number of at most %d, and is '%.100s'", name, MAX_COUNT, text);
    long lowest = type == TYPE_COUNT ? 1 : 0;
    if (number < lowest && type != TYPE_INTEGER)
        refuse(job->findings, xml_place(node), "bad-number", NULL,
               "%s must be %ld or more, and is %ld", name, lowest, number);
    return number;
}

bool value_as_logical(struct job *job, const char *name, const char *text,
                      const struct xml_node *node)
{
    bool truth;
    if (!logical_parse(text, &truth))
        refuse(job->findings, xml_place(node), "bad-value",
               "write TRUE, 1, on or yes; or FALSE, 0, off or no",
               "%s is a logical, and is '%.100s'", name, text);
    return truth;
}

struct duration value_as_time(struct job *job, const char *name, const char *text,
                              const struct xml_node *node)
{
    struct duration time;
    if (!duration_parse(text_trim(job->arena, text), &time))
        refuse(job->findings, xml_place(node), "bad-time", DURATION_HELP,
               "%s is '%.100s', which is not a time", name, text);
    return time;
}

long variable_integer(struct job *job, const char *name, long fallback)
{
    struct value value = variable_find(job, name);
    if (!value.text)
        return fallback;
    const char *text = value_fill(job, name, value);
    long number;
    if (integer_parse(text, &number) && number > 0) /* valid for every type */
        return number;
    const struct known_variable *known = known_variable_or_part(job->arena, name);
    return value_as_integer(job, name, text, known ? known->type : TYPE_INTEGER, value.node);
}

bool variable_logical(struct job *job, const char *name)
{
    struct value value = variable_find(job, name);
    return value.text && value_as_logical(job, name, value_fill(job, name, value), value.node);
}

void refuse_missing(struct job *job, const struct place *at, const char *name,
                    const char *needed_by)
{
    refuse(job->findings, at, "missing-variable", how_to_set(job->arena, name),
           "%s needs %s, which is not set", needed_by, name);
}

struct asker {
    struct job *job;
    const struct xml_node *node;
};

static const char *fill_reference(void *context, const struct token *reference)
{
    const struct asker *asker = context;
    return expand_to_text(asker->job, IN_RULE, asker->node,
                          token_text(asker->job->arena, reference));
}

bool expression_holds(struct job *job, const char *text, const struct xml_node *node, bool *foreign)
{
    struct expression_result result =
        expression_evaluate(job->arena, text, fill_reference, &(struct asker){job, node});
    if (foreign)
        *foreign = result.end == EXPRESSION_FOREIGN;
    if (result.end == EXPRESSION_FAILED || (result.end == EXPRESSION_FOREIGN && !foreign))
        refuse(job->findings, xml_place(node), "expression", NULL, "cannot evaluate '%.200s': %s",
               text, result.text);
    return result.truth;
}
