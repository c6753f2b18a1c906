/* Chooses a new case's entry in config_pes.xml as create_newcase does, and takes its values. */
#include "case/default_layout.h"

#include "case/mods.h"
#include "site/read_case.h"

#include <errno.h>

/* ---- Choosing an entry of config_pes.xml ---- */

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

/* The file that takes the place of the model's layouts, from the root, or NULL. */
static const char *users_layouts(const struct variables *variables)
{
    const char *path = variable_given(variables, VAR(PES_SPEC_FILE));
    struct storage storage = site_storage(variables->arena, variables->site);
    if (path && !storage_has_file(&storage, path))
        refuse_io(variables->findings, "read the layouts in", path, ENOENT);
    return path ? storage_absolute(&storage, path) : NULL;
}

static struct pes_query query_of(const struct variables *variables, const char *size)
{
    const struct new_case *new_case = variables->new_case;
    return (struct pes_query){new_case->primary,
                              {[BY_MACHINE] = variables->machine->name,
                               [BY_GRID] = new_case->grid.name,
                               [BY_COMPSET] = new_case->composition.name,
                               [BY_SIZE] = size},
                              users_layouts(variables)};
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
    size_t lost = 0;
    if (!variable_given(variables, VAR(PES_SPEC_FILE)))
        explain(variables->findings, TOPIC, FACT, new_case->layouts.at,
                "the layouts are those of the primary component, %s", new_case->primary);
    FOR_EACH (const struct pes_entry, entry, new_case->layouts.entries)
        if (entry->misses[BY_GRID])
            for_other_grids++;
        else if (variables->options->verbose || entry == new_case->layout ||
                 pes_is_laid_on_top(entry))
            explain_entry(variables, entry, size);
        else
            lost++;
    if (lost > 0)
        explain(variables->findings, TOPIC, SKIPPED, NULL,
                "%s for another compset or size, or less specific",
                text_count(variables->arena, (long)lost, "layout"));
    explain(variables->findings, TOPIC, SKIPPED, NULL,
            "not shown: the layouts for other machines (%zu) and for other grids (%zu)",
            new_case->layouts.for_other_machines, for_other_grids);
}

/* A fallback is a trap only if the user has asked for the size. */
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

/* Chooses the entry that fits best, and returns the values that it sets. `pecount` must have a
 * size. */
static struct pes_presets choose_layout(struct variables *variables, struct pecount pecount)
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

/* ---- The values that the case gets ---- */

static void set_for_each_class(struct variables *variables, const struct variable *whole,
                               long count)
{
    struct arena *arena = variables->arena;
    const char *text = integer_text(arena, count);
    FOR_EACH (const char *, class_name, variables->new_case->composition.classes)
        set_model_value(variables, variable_part(arena, whole, *class_name), text, NULL);
}

/* If PECOUNT counts the tasks, only the entry's threads are kept, and the other way round. Its
 * roots, strides and other values are then dropped. */
static void take_presets(struct variables *variables, const struct pes_presets *presets,
                         struct pecount pecount)
{
    struct arena *arena = variables->arena;
    bool whole_entry = !pecount.tasks && !pecount.threads;
    const struct variable *kept = pecount.tasks ? VAR(NTHRDS) : VAR(NTASKS);
    FOR_EACH (const struct preset, preset, presets->counts) {
        const struct variable *variable = variable_named(arena, preset->name);
        if (variable->whole && (whole_entry || variable->whole == kept))
            set_model_value(variables, variable, preset->text, preset->at);
    }
    FOR_EACH (const struct preset, preset, presets->others) {
        const struct variable *variable = variable_named(arena, preset->name);
        if (whole_entry && !variable->whole)
            set_model_value(variables, variable, preset->text, preset->at);
    }
}

static void take_layout(struct variables *variables, struct pecount pecount)
{
    set_for_each_class(variables, VAR(NTASKS), greatest(1, pecount.tasks));
    set_for_each_class(variables, VAR(NTHRDS), greatest(1, pecount.threads));
    if (pecount.size) {
        struct pes_presets presets = choose_layout(variables, pecount);
        take_presets(variables, &presets, pecount);
    }
    if (text_equal(variable_settled(variables, VAR(MPILIB)), "mpi-serial"))
        set_for_each_class(variables, VAR(ROOTPE), 0);
}

/* Says whether the user's file is another case's env_mach_pes.xml, which CIME takes whole. */
static bool copy_layout_of_case(struct variables *variables)
{
    if (!read_layout_of_case(&variables->new_case->reader, users_layouts(variables),
                             variables->model))
        return false;
    if (variable_given(variables, VAR(PECOUNT)))
        add_trap(variables->findings, NULL, RULE_LAYOUT_FALLBACK, "leave out one of the two",
                 "CIME ignores PECOUNT when it copies the layout of another case");
    return true;
}

static void lay_out_on_grid(struct variables *variables, const char *alias, struct pecount pecount)
{
    struct new_case *new_case = settle_grid(variables, alias);
    set_model_value(variables, variable_named(variables->arena, "GRID"), new_case->grid.name,
                    new_case->grid.at);
    set_model_value(variables, variable_named(variables->arena, "COMP_CLASSES"),
                    strings_join(variables->arena, &new_case->composition.classes, ","), NULL);
    if (!copy_layout_of_case(variables))
        take_layout(variables, pecount);
    new_case->before_user_mods = table_copy(variables->arena, variables->model);
    new_case->tasks_are_forced = pecount.tasks > 0;
    apply_user_mods(variables);
}

static void lay_out_without_grid(struct variables *variables, struct pecount pecount)
{
    if (!pecount.tasks || variables->site->is_case) {
        require_layouts(variables);
        refuse(variables->findings, NULL, RULE_NO_LAYOUTS, "give `RES` too",
               "the layout of size %s depends on the grid", pecount.size);
    }
    if (!pecount.threads && variables->new_case && !variable_given(variables, VAR(NTHRDS)))
        add_warning(variables->findings, NULL, RULE_LAYOUT_FALLBACK,
                    "give `RES`, or write `PECOUNT` as TASKSxTHREADS",
                    "CIME takes the number of threads from the grid's layout, but there is no "
                    "grid, so 1 thread is assumed");
    set_model_value(variables, VAR(NTASKS), integer_text(variables->arena, pecount.tasks), NULL);
    if (pecount.threads)
        set_model_value(variables, VAR(NTHRDS), integer_text(variables->arena, pecount.threads),
                        NULL);
}

bool user_gives_tasks(const struct variables *variables)
{
    variable_list given = table_variables(variables->arena, variables->given);
    FOR_EACH (const struct variable *, variable, given)
        if (*variable == VAR(NTASKS) || (*variable)->whole == VAR(NTASKS))
            return true;
    return false;
}

void settle_default_layout(struct variables *variables)
{
    const char *alias = variable_given(variables, VAR(RES));
    const char *size = variable_given(variables, VAR(PECOUNT));
    bool has_mods = variable_given(variables, VAR(USER_MODS_DIRS));
    if (!alias && (has_mods || variable_given(variables, VAR(PES_SPEC_FILE)))) {
        require_layouts(variables);
        refuse_missing(variables->findings, NULL, VAR(RES),
                       has_mods ? "a folder of user mods" : "a file of layouts");
    }
    if (!alias && variables->new_case) {
        if (size || user_gives_tasks(variables))
            warn_of_user_mods(variables);
        else
            add_note(variables->findings, NULL, RULE_DEFAULT_SIZE,
                     "give `RES` for the layout that create_newcase would choose",
                     "the case has no grid and no size, so one full node is assumed");
    }
    if (!alias && !size)
        return;
    struct pecount pecount = pecount_read(variables->findings, text_or(size, DEFAULT_SIZE));
    variables->model = NEW(variables->arena, struct table);
    if (alias)
        lay_out_on_grid(variables, alias, pecount);
    else
        lay_out_without_grid(variables, pecount);
}
