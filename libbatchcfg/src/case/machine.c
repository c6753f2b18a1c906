/* Detects or chooses the machine, and settles its compiler and MPI library. */
#include "case/machine.h"

#include "base/suggest.h"

/* ---- Detecting the host ---- */

static bool passes(struct findings *findings, const struct batchcfg_site *site,
                   const struct host_test *test, const char *host)
{
    if (test->variable)
        return text_equal(surroundings_get(&site->surroundings, test->variable), test->value);
    return pattern_matches(pattern_compile(findings->arena, test->value, PATTERN_PREFIX), host,
                           findings, test->at);
}

static const char *match_host(struct findings *findings, const struct batchcfg_site *site,
                              bool full_name)
{
    const char *host = surroundings_host(findings->arena, &site->surroundings, full_name);
    FOR_EACH (const struct host_test, test, site->host_tests)
        if (passes(findings, site, test, host)) {
            explain(findings, "case", FACT, test->at, "this host, %s, is detected as %s", host,
                    test->machine);
            return test->machine;
        }
    return NULL;
}

const char *detect_machine(struct findings *findings, const struct batchcfg_site *site)
{
    const char *name = surroundings_get(&site->surroundings, "CIME_MACHINE");
    if (text_is_blank(name))
        name = map_get(&site->user, "MACHINE");
    if (!text_is_blank(name)) {
        explain(findings, "case", FACT, NULL, "$CIME_MACHINE or ~/.cime/config names %s", name);
        return name;
    }
    /* Only a model's own patterns are worth a wait for the name service. */
    name = match_host(findings, site, site->has_machines_file || site->surroundings.host_name);
    return name ? name : match_host(findings, site, false);
}

/* ---- Choosing the machine, compiler and MPI library ---- */

static const char *machine_name(const struct variables *variables)
{
    const struct batchcfg_site *site = variables->site;
    const char *name = variable_given(variables, VAR(MACH));
    if (!name)
        name = site->is_case ? site->default_machine : detect_machine(variables->findings, site);
    if (name)
        return name;
    name = site->machines.keys.count == 1 ? site->machines.keys.items[0] : site->default_machine;
    if (!name)
        refuse(variables->findings, NULL, RULE_UNKNOWN_MACHINE,
               "add `MACH=NAME`; the list of machines shows the names",
               "no machine is named, and this host is not one that the files know");
    add_note(variables->findings, NULL, RULE_DEFAULT_MACHINE, NULL,
             "no machine was named or detected, so the answer is for %s", name);
    return name;
}

const struct machine *choose_machine(const struct variables *variables)
{
    return site_machine(variables->site, machine_name(variables), variables->findings);
}

/* A variable whose values the machine lists in a field. */
struct listed_variable {
    const struct variable *variable;
    const char *field;
    const char *noun;
    enum rule if_unlisted;
    const char *always_listed; /* or NULL */
};

/* Takes the case's value, which the machine must list, or else the first in the list. */
static void settle_listed(struct variables *variables, const struct listed_variable *listed)
{
    const struct machine *machine = variables->machine;
    const char *compiler = variable_settled(variables, VAR(COMPILER));
    string_list choices = machine_choices(variables->arena, machine, listed->field, compiler);
    const char *value = variable_get(variables, listed->variable);
    if (!value && choices.count > 0)
        value = choices.items[0];
    if (choices.count > 0 && !text_equal(value, listed->always_listed) &&
        !strings_contain(&choices, value))
        refuse(variables->findings, machine_field(machine, listed->field, compiler, NULL)->at,
               listed->if_unlisted, suggestion(variables->arena, value, &choices),
               "%s has no %s '%s'", machine->name, listed->noun, value);
    variable_settle(variables, listed->variable, value);
    if (value)
        explain(variables->findings, "case", FACT, NULL, "%s %s%s", listed->noun, value,
                variable_is_set_by_case(variables, listed->variable) ? ""
                                                                     : ", the machine's default");
}

void settle_machine(struct variables *variables, const struct machine *machine)
{
    static const struct listed_variable listed[] = {
        {VAR(COMPILER), "COMPILERS", "compiler", RULE_UNKNOWN_COMPILER, NULL},
        {VAR(MPILIB), "MPILIBS", "MPI library", RULE_UNKNOWN_MPILIB, "mpi-serial"},
    };
    variables->machine = machine;
    variable_settle(variables, VAR(MACH), machine->name);
    explain(variables->findings, "case", FACT, machine->at, "machine %s", machine->name);
    for (size_t i = 0; i < COUNT_OF(listed); i++)
        settle_listed(variables, &listed[i]);
}
