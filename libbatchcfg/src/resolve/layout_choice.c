#include "resolve/layout_choice.h"

#define TOPIC "layout"
#define OTHER_SIZES "give `PECOUNT` as TASKSxTHREADS, or see the list of layouts"

struct new_case *settle_grid(struct variables *variables, const char *alias)
{
    struct new_case *new_case = require_layouts(variables);
    new_case->grid = grid_find(&new_case->reader, text_trim(variables->arena, alias),
                               new_case->composition.name);
    new_case->primary = primary_component(&new_case->reader, &new_case->composition);
    explain(variables->findings, "case", FACT, new_case->grid.at, "grid %s is %s",
            new_case->grid.alias, new_case->grid.name);
    return new_case;
}

static struct pes_query query_of(const struct variables *variables, const char *size)
{
    const struct new_case *new_case = variables->new_case;
    return (struct pes_query){new_case->primary,
                              {[BY_MACHINE] = variables->machine->name,
                               [BY_GRID] = new_case->grid.name,
                               [BY_COMPSET] = new_case->composition.name,
                               [BY_SIZE] = size}};
}

void read_layouts(struct variables *variables, const char *size)
{
    struct pes_query query = query_of(variables, size);
    variables->new_case->layouts = pes_read(&variables->new_case->reader, &query);
}

/* As in: for machine "chrysalis", grid "a%ne30" and size "L". */
static const char *describe(struct arena *arena, const struct pes_entry *entry)
{
    string_list wants = {0};
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
        if (!text_equal(entry->wants[criterion], ANY))
            LIST_PUSH(arena, wants,
                      text_format(arena, "%s \"%s\"", criterion_name(criterion),
                                  entry->wants[criterion]));
    return wants.count ? strings_join(arena, &wants, ", ") : "any case";
}

static const char *why_it_lost(struct arena *arena, const struct pes_entry *entry, const char *size)
{
    if (entry->misses[BY_SIZE])
        return text_format(arena, "the case asks for size %s", size);
    if (entry->misses[BY_COMPSET])
        return "the compset does not match";
    return text_format(arena, "it fits, but is less specific (score %u)", entry->score);
}

static void explain_entry(const struct variables *variables, const struct pes_entry *entry,
                          const char *size)
{
    struct findings *findings = variables->findings;
    const char *wants = describe(variables->arena, entry);
    if (entry == variables->new_case->layout)
        explain(findings, TOPIC, TAKEN, entry->at,
                "for %s: it is the most specific that fits (score %u)%s%s", wants, entry->score,
                entry->comment ? ": " : "", text_or(entry->comment, ""));
    else if (pes_is_laid_on_top(entry))
        explain(findings, TOPIC, TAKEN, entry->at, "for %s: it overrides part of the chosen layout",
                wants);
    else
        explain(findings, TOPIC, SKIPPED, entry->at, "for %s: %s", wants,
                why_it_lost(variables->arena, entry, size));
}

static void explain_choice(const struct variables *variables, const char *size)
{
    const struct new_case *new_case = variables->new_case;
    size_t for_other_grids = 0;
    explain(variables->findings, TOPIC, FACT, new_case->layouts.at,
            "the layouts are those of the primary component, %s", new_case->primary);
    FOR_EACH (const struct pes_entry, entry, new_case->layouts.entries)
        if (entry->misses[BY_GRID])
            for_other_grids++;
        else
            explain_entry(variables, entry, size);
    explain(variables->findings, TOPIC, SKIPPED, NULL,
            "not shown: the layouts for other machines (%zu) and for other grids (%zu)",
            new_case->layouts.for_other_machines, for_other_grids);
}

/* It is a trap only for a user who has asked for the size. */
static void report_fallback(const struct variables *variables, const struct place *at,
                            const char *help, const char *message)
{
    if (variable_given(variables, VAR(PECOUNT)))
        add_trap(variables->findings, at, RULE_LAYOUT_FALLBACK, help, "%s", message);
    else
        add_warning(variables->findings, at, RULE_LAYOUT_FALLBACK, help, "%s", message);
}

static void check_size(const struct variables *variables, const char *size)
{
    struct arena *arena = variables->arena;
    const struct new_case *new_case = variables->new_case;
    string_list sizes = pes_sizes(arena, &new_case->layouts);
    if (!strings_contain(&sizes, size))
        report_fallback(
            variables, new_case->layout->at,
            text_format(arena,
                        "the sizes of this case are: %s; give one of them as `PECOUNT`, or none",
                        strings_join(arena, &sizes, ", ")),
            text_format(arena,
                        "this case has no layout of size %s on %s, so CIME silently "
                        "takes the one for any size",
                        size, variables->machine->name));
}

static const char *nothing_fits(const struct variables *variables, const char *size)
{
    return text_format(variables->arena,
                       "no layout of size %s fits this compset on the grid %s and on %s", size,
                       variables->new_case->grid.alias, variables->machine->name);
}

struct pes_presets choose_layout(struct variables *variables, struct pecount pecount)
{
    struct new_case *new_case = variables->new_case;
    read_layouts(variables, pecount.size);
    new_case->layout = pes_choose(&new_case->reader, &new_case->layouts);
    if (variables->findings->steps)
        explain_choice(variables, pecount.size);
    if (new_case->layout)
        check_size(variables, pecount.size);
    else if (release_has(new_case->reader.release, CASE_NEEDS_A_LAYOUT) && !pecount.tasks &&
             !pecount.threads)
        refuse(variables->findings, new_case->layouts.at, RULE_NO_LAYOUTS, OTHER_SIZES,
               "%s, so this release of CIME fails", nothing_fits(variables, pecount.size));
    else if (!pecount.tasks && !variable_given(variables, VAR(NTASKS)))
        report_fallback(variables, new_case->layouts.at, OTHER_SIZES,
                        text_concat(variables->arena, nothing_fits(variables, pecount.size),
                                    ", so CIME silently gives the case one task"));
    return pes_presets(&new_case->reader, &new_case->layouts, new_case->layout);
}
