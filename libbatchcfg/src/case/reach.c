/* Tries a selector on the values that a machine lists, to find dead or mistyped ones. */
#include "case/reach.h"

#include "base/samples.h"
#include "base/suggest.h"
#include "case/select.h"

const char *selector_variable(const struct selector *selector)
{
    return selects_queue(selector) ? "JOB_QUEUE" : selector->variable->name;
}

/* ---- The values that a machine lists ---- */

bool variable_is_listed(const char *variable)
{
    return words_hold("COMPILER MPILIB JOB_QUEUE", variable);
}

/* A job in an unlisted queue gets the directives of the stand-in. */
static void add_queues(struct arena *arena, struct map *values, const struct batch *batch)
{
    FOR_EACH (const struct queue *, queue, batch->queues)
        map_add(arena, values, (*queue)->name);
    const char *stand_in = batch_text(batch, UNKNOWN_QUEUE_DIRECTIVES);
    if (stand_in && batch->queues.count > 0)
        map_add(arena, values, text_trim(arena, stand_in));
}

/* Says whether the machine has the list. */
static bool add_entries(struct arena *arena, struct map *values, const struct machine *machine,
                        const char *list)
{
    const field_list *fields = table_find(&machine->fields, list);
    if (!fields || !*fields->items[0].text)
        return false;
    FOR_EACH (const struct field, field, *fields) {
        string_list entries = strings_split(arena, field->text, ",", false);
        FOR_EACH (const char *, entry, entries)
            map_add(arena, values, *entry);
    }
    return true;
}

string_list listed_values(struct arena *arena, const struct platform *platforms, size_t count,
                          const char *variable)
{
    struct map values = {0};
    if (!variable_is_listed(variable))
        return values.keys;
    for (size_t i = 0; i < count; i++)
        if (text_equal(variable, "JOB_QUEUE"))
            add_queues(arena, &values, platforms[i].batch);
        else if (!add_entries(arena, &values, platforms[i].machine,
                              text_concat(arena, variable, "S")))
            return (string_list){0};
    if (text_equal(variable, "MPILIB"))
        map_add(arena, &values, "mpi-serial");
    return values.keys;
}

struct domain domain_of(struct arena *arena, const struct platform *platform, const char *variable,
                        struct map *real_names)
{
    string_list values = listed_values(arena, platform, 1, variable);
    return (struct domain){.site = platform->site,
                           .real_names = real_names,
                           .machine = platform->machine->name,
                           .variable = variable,
                           .values = values,
                           .open = values.count == 0};
}

/* The well-known compilers or libraries, and those that any machine of the site lists. A queue's
 * name means nothing on another machine. */
static const struct map *real_names(struct arena *arena, const struct domain *domain)
{
    bool is_new = !map_get(domain->real_names, domain->variable);
    struct map *names = map_ensure(arena, domain->real_names, domain->variable, sizeof *names);
    if (!is_new || text_equal(domain->variable, "JOB_QUEUE"))
        return names;
    string_list known = known_names_of(arena, domain->variable);
    FOR_EACH (const char *, name, known)
        map_add(arena, names, *name);
    FOR_EACH (const char *, machine, domain->site->machines.keys) {
        struct platform platform =
            platform_of_machine(domain->site, map_get(&domain->site->machines, *machine));
        string_list listed = listed_values(arena, &platform, 1, domain->variable);
        FOR_EACH (const char *, name, listed)
            map_add(arena, names, *name);
    }
    return names;
}

/* ---- Matching without refusing ---- */

struct matching {
    struct findings ignored;
    const struct selector *selector;
    const char *value;
    bool logical;
    bool accepted;
    struct trap trap;
};

static void match_value(void *context)
{
    struct matching *matching = context;
    matching->accepted = selector_accepts(matching->selector, matching->value, matching->logical,
                                          &matching->ignored);
}

enum match selector_try(struct arena *arena, const struct selector *selector, const char *value,
                        bool logical)
{
    struct matching matching = {
        .ignored = {.arena = arena}, .selector = selector, .value = value, .logical = logical};
    if (!selector->pattern->error && !guard_try(match_value, &matching))
        return TOO_COSTLY_TO_MATCH;
    return matching.accepted ? MATCH : NO_MATCH;
}

static void find_anchoring_trap(void *context)
{
    struct matching *matching = context;
    matching->trap = trap_anchoring(&matching->ignored, matching->selector, matching->value);
}

struct trap trap_anchoring_among(struct arena *arena, const struct selector *selector,
                                 const string_list *values)
{
    struct matching matching = {.ignored = {.arena = arena}, .selector = selector};
    FOR_EACH (const char *, value, *values) {
        matching.value = *value;
        if (!guard_try(find_anchoring_trap, &matching) || matching.trap.rule)
            break;
    }
    return matching.trap;
}

/* ---- Selectors that no case meets ---- */

static const char *noun_of(struct arena *arena, const char *variable)
{
    if (text_equal(variable, "JOB_QUEUE"))
        return "queue";
    return variable_is_listed(variable) ? text_lower(arena, variable) : variable;
}

struct reach unlisted_reach(struct arena *arena, const char *attribute, const char *text,
                            const struct domain *domain)
{
    const char *noun = noun_of(arena, domain->variable);
    const char *reason = domain->machine
                             ? text_format(arena, "%s has no such %s", domain->machine, noun)
                             : text_concat(arena, "no machine here has that ", noun);
    return (struct reach){.fault = {.rule = RULE_DEAD_BLOCK,
                                    .message = text_format(arena, "no case matches %s=\"%s\": %s",
                                                           attribute, text, reason),
                                    .help = suggestion(arena, text, &domain->values)},
                          .is_typo = text_equal(domain->variable, "JOB_QUEUE") ||
                                     (nearest_name(text, &domain->values) &&
                                      !map_get(real_names(arena, domain), text))};
}

/* The value that a name in a pattern is a typo of, or NULL. Where a case may have any value, the
 * name may well be a new one. Sites also keep the names of old compilers, such as intel18. */
static const char *value_meant(struct arena *arena, const struct domain *domain, const char *name)
{
    bool is_listed = strings_contain(&domain->values, name);
    if (strstr(name, WILDCARD) || (is_listed && !domain->open))
        return NULL;
    if (text_equal(domain->variable, "JOB_QUEUE") && !is_listed)
        return domain->open ? respelling_of(arena, name, &domain->values)
                            : nearest_name(name, &domain->values);
    const struct map *real = real_names(arena, domain);
    if (map_get(real, name))
        return NULL;
    return domain->open ? respelling_of(arena, name, &real->keys) : slip_of(name, &domain->values);
}

/* A selector that still matches something can hide a mistyped name, in a branch or after "!". A
 * pattern such as q[0-9] stands for many names, and is not meant to hit with each. */
static struct trap mistyped_name(struct arena *arena, const struct selector *selector,
                                 const struct domain *domain)
{
    string_list named = pattern_samples(arena, selector->pattern->text).texts;
    if (!domain->open && named.count > domain->values.count + 1)
        return (struct trap){0};
    FOR_EACH (const char *, name, named) {
        const char *meant = value_meant(arena, domain, *name);
        if (meant)
            return (struct trap){.rule = RULE_DEAD_BLOCK,
                                 .message = text_format(arena, "there is no %s '%s'",
                                                        noun_of(arena, domain->variable), *name),
                                 .help = did_you_mean(arena, meant)};
    }
    return (struct trap){0};
}

struct reach selector_reach(struct arena *arena, const struct selector *selector,
                            const struct domain *domain)
{
    struct reach reach = {0};
    FOR_EACH (const char *, value, domain->values)
        reach.accepted += selector_try(arena, selector, *value, domain->logical) != NO_MATCH;
    if (reach.accepted == 0 && !domain->open)
        return unlisted_reach(arena, selector->name, selector->text, domain);
    if (variable_is_listed(domain->variable) && !selector->pattern->error)
        reach.fault = mistyped_name(arena, selector, domain);
    reach.is_typo = reach.fault.rule != NO_RULE;
    return reach;
}
