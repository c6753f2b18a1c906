/* Reads from a checkout what create_newcase would: the compset and the defaults. */
#include "case/new_case.h"

#include "base/suggest.h"
#include "model/checkout.h"
#include "model/compsets.h"
#include "model/entries.h"

/* ---- The compset ---- */

static _Noreturn void refuse_compset(struct variables *variables, const char *given)
{
    struct map aliases = site_compsets(variables->arena, variables->findings, variables->site);
    refuse(variables->findings, NULL, RULE_UNKNOWN_COMPSET,
           suggestion(variables->arena, given, &aliases.keys),
           "'%s' is neither a compset alias nor a long name", given);
}

/* A checkout's own aliases come first. */
static struct compset look_up(struct variables *variables, const char *given)
{
    struct compset compset = {0};
    if (variables->new_case)
        compset = compset_find(&variables->new_case->reader, given);
    if (compset.name)
        return compset;
    compset.name = map_get(&variables->site->compsets, given);
    if (compset.name && variables->new_case && variable_given(variables, VAR(RES)))
        add_note(variables->findings, NULL, RULE_UNKNOWN_COMPSET, NULL,
                 "the checkout has no alias %s, so create_newcase would need its long name, %s",
                 given, compset.name);
    return compset;
}

/* The rest of a job can still be worked out, unless the layout depends on the model. */
static void report_unknown_model(struct variables *variables, const struct composition *composition,
                                 const struct place *at)
{
    const char *message =
        text_format(variables->arena, "the checkout has no model for '%s' in the compset %s",
                    composition->unknown, composition->name);
    if (variable_given(variables, VAR(RES)))
        refuse(variables->findings, at, RULE_UNKNOWN_COMPSET, NULL, "%s", message);
    add_warning(variables->findings, at, RULE_UNKNOWN_COMPSET, NULL, "%s, so CIME would refuse it",
                message);
}

/* With a checkout, a long name may leave out the stubs, and so be as short as an alias. */
static const char *complete(struct variables *variables, const char *given, struct compset compset)
{
    struct new_case *new_case = variables->new_case;
    const char *name = text_or(compset.name, given);
    bool is_long = compset.name || is_long_name(given);
    if (!new_case || !strchr(name, '_'))
        return is_long ? name : NULL;
    new_case->composition = composition_of(&new_case->reader, name);
    if (!is_long && new_case->composition.components.count == 0)
        return NULL;
    if (new_case->composition.unknown)
        report_unknown_model(variables, &new_case->composition, compset.at);
    return new_case->composition.name;
}

void settle_compset(struct variables *variables)
{
    const char *given = variable_given(variables, VAR(COMPSET));
    if (!given)
        return;
    struct compset compset = look_up(variables, given);
    const char *name = complete(variables, given, compset);
    if (!name)
        refuse_compset(variables, given);
    variable_settle(variables, VAR(COMPSET), name);
    if (variables->site->is_case)
        add_note(variables->findings, NULL, RULE_LAYOUT_FALLBACK,
                 "for a new case's size, use `srcroot` and `RES`",
                 "the case keeps its own layout, and only the selectors see this compset");
    if (text_equal(name, given))
        explain(variables->findings, "case", FACT, compset.at, "compset %s", name);
    else
        explain(variables->findings, "case", FACT, compset.at, "compset %s = %s", given, name);
}

/* ---- The checkout and its defaults ---- */

/* The checkout's default is not looked up, which saves reading a file. */
static void check_driver(const struct variables *variables)
{
    const struct model_reader *reader = &variables->new_case->reader;
    if (text_equal(reader->driver,
                   text_or(driver_preferred(reader), variables->site->default_driver)))
        return;
    string_list choices = driver_choices(reader);
    if (choices.count > 0 && !strings_contain(&choices, reader->driver))
        refuse(variables->findings, NULL, RULE_BAD_VALUE,
               suggestion(variables->arena, reader->driver, &choices),
               "the checkout has no driver '%.100s'", reader->driver);
}

void open_new_case(struct variables *variables)
{
    if (!variables->site->checkout)
        return;
    variables->new_case = NEW(variables->arena, struct new_case);
    variables->new_case->reader =
        site_model_reader(variables->arena, variables->findings, variables->site,
                          variable_given(variables, VAR(COMP_INTERFACE)));
    check_driver(variables);
    variable_settle(variables, VAR(COMP_INTERFACE), variables->new_case->reader.driver);
}

void require_checkout(const struct variables *variables)
{
    if (variables->site->checkout)
        return;
    if (variables->site->is_case)
        refuse(variables->findings, NULL, RULE_NO_LAYOUTS,
               "change its size with ./xmlchange, or use `srcroot` to ask about a new case",
               "a case directory has its grid and its layout already");
    refuse(variables->findings, NULL, RULE_NO_LAYOUTS,
           "use `srcroot`, or give the size with `NTASKS` and `NTHRDS`",
           "%s has no grids, layouts or tests: they are in a checkout of the model",
           table_get(&variables->site->paths, VAR(MACHDIR)) ? "a machines folder"
                                                            : "the catalogue");
}

struct new_case *require_layouts(struct variables *variables)
{
    struct new_case *new_case = variables->new_case;
    require_checkout(variables);
    if (!index_exists(&new_case->reader))
        refuse(variables->findings, NULL, RULE_NO_LAYOUTS,
               "is CIME checked out, in the folder cime?",
               "the checkout has no config_files.xml, which says where its grids and layouts are");
    if (!variable_given(variables, VAR(COMPSET)))
        refuse_missing(variables->findings, NULL, VAR(COMPSET), "a grid or a layout");
    if (new_case->composition.components.count == 0)
        refuse(variables->findings, NULL, RULE_NO_LAYOUTS,
               "check the driver out, or name another with `COMP_INTERFACE=NAME`",
               "the checkout does not say which components the driver %s has",
               new_case->reader.driver);
    return new_case;
}

void set_model_value(struct variables *variables, const struct variable *variable, const char *text,
                     const struct place *at)
{
    struct entry entry = {.text = text, .at = at};
    table_set(variables->arena, variables->model, variable,
              arena_copy(variables->arena, &entry, sizeof entry));
}

/* A default such as that of ATM_NX or COST_PES only holds a place: CIME works the real value out
 * from files that are not read here. */
static bool is_dummy_default(const char *text)
{
    return text_equal(text, "0") || text_starts(text, "-99") || text_starts(text, "USERDEFINED");
}

static struct preset find_default(struct new_case *new_case, const struct variable *variable)
{
    struct model_reader *reader = &new_case->reader;
    struct configuration configuration = {text_or(new_case->composition.name, ""),
                                          text_or(new_case->grid.name, "")};
    struct preset preset = driver_default(reader, variable->name, configuration);
    if (!preset.name || variable_is_known(variable) || !new_case->composition.components.count)
        return preset;
    struct preset special = compset_override(
        reader, primary_component(reader, &new_case->composition), variable->name, configuration);
    return special.text ? special : preset;
}

/* The driver's file is large, so it is read only for the variables that it is known to decide, and
 * for those that would otherwise have no value. */
struct value new_case_default(struct variables *variables, const struct variable *variable)
{
    bool may_have = variable_is_known(variable) ? variable->traits & FROM_DRIVER : !variable->whole;
    if (!variables->new_case || !may_have)
        return (struct value){0};
    variables->new_case->reader.findings = variables->findings;
    struct preset preset = find_default(variables->new_case, variable);
    if (!preset.text || is_dummy_default(preset.text))
        return (struct value){0};
    return (struct value){preset.text, VALUE_STORED, preset.at,
                          words_hold("TRUE FALSE", preset.text)};
}
