#include "resolve/default_layout.h"

#include "model/pecount.h"
#include "resolve/layout_choice.h"
#include "resolve/new_case.h"
#include "resolve/user_mods.h"

/* The table of the model's values, as it is being filled. */
struct draft {
    struct variables *variables;
    struct table *table;
};

static void set(const struct draft *draft, const struct variable *variable, const char *text,
                const struct place *at)
{
    struct arena *arena = draft->variables->arena;
    table_set(arena, draft->table, variable,
              arena_copy(arena, &(struct entry){.text = text, .at = at}, sizeof(struct entry)));
}

static void set_for_each_class(const struct draft *draft, const struct variable *whole, long count)
{
    struct arena *arena = draft->variables->arena;
    const char *text = integer_text(arena, count);
    FOR_EACH (const char *, class_name, draft->variables->new_case->composition.classes)
        set(draft, variable_part(arena, whole, *class_name), text, NULL);
}

/* A count in PECOUNT replaces its kind, and drops the roots, the strides and all else. */
static void take_presets(const struct draft *draft, const struct pes_presets *presets,
                         struct pecount pecount)
{
    struct arena *arena = draft->variables->arena;
    bool whole_entry = !pecount.tasks && !pecount.threads;
    const struct variable *kept = pecount.tasks ? VAR(NTHRDS) : VAR(NTASKS);
    FOR_EACH (const struct preset, preset, presets->counts) {
        const struct variable *variable = variable_named(arena, preset->name);
        if (variable->whole && (whole_entry || variable->whole == kept))
            set(draft, variable, preset->text, preset->at);
    }
    FOR_EACH (const struct preset, preset, presets->others) {
        const struct variable *variable = variable_named(arena, preset->name);
        if (whole_entry && !variable->whole)
            set(draft, variable, preset->text, preset->at);
    }
}

static void lay_out_on_grid(const struct draft *draft, const char *alias, struct pecount pecount)
{
    struct variables *variables = draft->variables;
    struct new_case *new_case = settle_grid(variables, alias);
    set(draft, variable_named(variables->arena, "GRID"), new_case->grid.name, new_case->grid.at);
    set(draft, variable_named(variables->arena, "COMP_CLASSES"),
        strings_join(variables->arena, &new_case->composition.classes, ","), NULL);
    set_for_each_class(draft, VAR(NTASKS), greatest(1, pecount.tasks));
    set_for_each_class(draft, VAR(NTHRDS), greatest(1, pecount.threads));
    if (pecount.size) {
        struct pes_presets presets = choose_layout(variables, pecount);
        take_presets(draft, &presets, pecount);
    }
    if (text_equal(variable_settled(variables, VAR(MPILIB)), "mpi-serial"))
        set_for_each_class(draft, VAR(ROOTPE), 0);
    new_case->before_user_mods = table_copy(variables->arena, draft->table);
    new_case->tasks_are_forced = pecount.tasks > 0;
    apply_user_mods(variables, draft->table);
}

static void lay_out_without_grid(const struct draft *draft, struct pecount pecount)
{
    struct variables *variables = draft->variables;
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
    set(draft, VAR(NTASKS), integer_text(variables->arena, pecount.tasks), NULL);
    if (pecount.threads)
        set(draft, VAR(NTHRDS), integer_text(variables->arena, pecount.threads), NULL);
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
    struct draft draft = {variables, NEW(variables->arena, struct table)};
    struct pecount pecount = pecount_read(variables->findings, text_or(size, DEFAULT_SIZE));
    variables->model = draft.table;
    if (alias)
        lay_out_on_grid(&draft, alias, pecount);
    else
        lay_out_without_grid(&draft, pecount);
}
