/* The variables that batchcfg and CIME know, and tables that are indexed by them. */
#include "site/variable.h"

#include "base/text.h"

#include <stdlib.h>

const struct variable known_variables[VARIABLE_COUNT] = {
#define VARIABLE(name, type, traits, fallback, meaning)                                            \
    {#name, VAR_##name, TYPE_##type, traits, fallback, meaning, NULL},
#include "site/variables.def"
#undef VARIABLE
};

const char *const components[] = {"CPL", "ATM", "LND", "ICE", "OCN", "ROF",
                                  "GLC", "WAV", "IAC", "ESP", NULL};

/* What else E3SM's and CESM's cases have that a batch file might ask for. */
#define OTHER_CIME_LOGICALS                                                                        \
    "BATCHED_BUILD CONTINUE_RUN EXTERNAL_WORKFLOW KOKKOS_GPU_OFFLOAD OPENACC_GPU_OFFLOAD "         \
    "OPENMP_GPU_OFFLOAD RUN_POSTPROCESSING SAVE_TIMING SMP_PRESENT "                               \
    "USE_ESMF_LIB USE_FTORCH USE_MOAB USE_PETSC USE_TRILINOS"

static const char other_cime_variables[] =
    "BASELINE_ROOT CALENDAR CAM_CONFIG_OPTS CAM_DYCORE CAM_TARGET CASEBUILD CASESTR CASETOOLS "
    "CASE_GROUP CASE_HASH COMPILERS COMP_CLASSES COST_PES DIN_LOC_ROOT GMAKE GMAKE_J GPU_OFFLOAD "
    "GRID JOB_IDS LIBROOT MODEL MODEL_VERSION MPILIBS OBJROOT OS PIO_VERSION REALUSER RESUBMIT "
    "REST_N REST_OPTION RUN_STARTDATE RUN_TYPE SCRIPTSROOT STOP_N STOP_OPTION SUPPORTED_BY "
    "TESTCASE " OTHER_CIME_LOGICALS;

static int compare_name(const void *name, const void *variable)
{
    return strcmp(name, ((const struct variable *)variable)->name);
}

const struct variable *known_variable(const char *name)
{
    return bsearch(name, known_variables, VARIABLE_COUNT, sizeof *known_variables, compare_name);
}

/* The name without its _ATM or the like, or NULL if it has none. */
static const char *without_component(struct arena *arena, const char *name)
{
    const char *last = strrchr(name, '_');
    for (const char *const *component = components; last && *component; component++)
        if (text_equal(last + 1, *component))
            return text_slice(arena, name, (size_t)(last - name));
    return NULL;
}

static const struct variable *other_variable(struct arena *arena, const char *name,
                                             const struct variable *whole)
{
    struct variable variable = {.name = name, .id = OTHER_VARIABLE, .whole = whole};
    if (whole) {
        variable.type = whole->type;
        variable.traits = whole->traits;
    }
    return arena_copy(arena, &variable, sizeof variable);
}

const struct variable *variable_named(struct arena *arena, const char *name)
{
    const struct variable *known = known_variable(name);
    if (known)
        return known;
    const char *stem = without_component(arena, name);
    bool is_part = words_hold("NINST NTASKS NTHRDS PIO_ASYNC_INTERFACE PSTRID ROOTPE", stem);
    return other_variable(arena, name, is_part ? known_variable(stem) : NULL);
}

const struct variable *variable_part(struct arena *arena, const struct variable *whole,
                                     const char *component)
{
    return other_variable(arena, text_format(arena, "%s_%s", whole->name, component), whole);
}

const char *variable_type_name(enum variable_type type)
{
    static const char *const names[] = {
        "text", "integer, 1 or more", "integer, 0 or more", "integer", "logical", "time"};
    return names[type];
}

bool is_cime_variable(struct arena *arena, const char *name)
{
    const struct variable *variable = variable_named(arena, name);
    if (variable_is_known(variable) || variable->whole)
        return !(variable->traits & NOT_IN_CIME);
    for (const char *const *component = components; *component; component++)
        if (text_starts(name, *component) &&
            words_hold("_GRID _NX _NY _NCPL", name + strlen(*component)))
            return true;
    return words_hold(other_cime_variables, name) ||
           words_hold("COMP PIO_TYPENAME", without_component(arena, name));
}

bool is_logical_variable(const char *name)
{
    const struct variable *known = known_variable(name);
    return known ? known->type == TYPE_LOGICAL : words_hold(OTHER_CIME_LOGICALS, name);
}

string_list variable_names(struct arena *arena)
{
    string_list names = strings_split(arena, other_cime_variables, " ", false);
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        LIST_PUSH(arena, names, known_variables[i].name);
    return names;
}

const char *how_to_set(struct arena *arena, const struct variable *variable)
{
    const char *name = variable->name;
    if (variable->type == TYPE_LOGICAL)
        return text_format(arena, "add `%s=TRUE`, or FALSE", name);
    if (variable->type != TYPE_TEXT && variable->type != TYPE_TIME)
        return text_format(arena, "add `%s=N`", name);
    return text_format(arena, "add `%s=%s`", name,
                       words_hold("COMPILER COMPSET MPILIB PROJECT", name) ? "NAME" : "VALUE");
}

void table_set(struct arena *arena, struct table *table, const struct variable *variable,
               const void *value)
{
    if (variable_is_known(variable))
        table->known[variable->id] = value;
    else
        map_put(arena, &table->others, variable->name, value);
}

void *table_find(const struct table *table, const char *name)
{
    const struct variable *known = known_variable(name);
    return known ? table_get(table, known) : map_get(&table->others, name);
}

void table_put(struct arena *arena, struct table *table, const char *name, const void *value)
{
    const struct variable *known = known_variable(name);
    if (known)
        table_set(arena, table, known, value);
    else
        map_put(arena, &table->others, name, value);
}

void *table_ensure(struct arena *arena, struct table *table, const char *name, size_t size)
{
    void *value = table_find(table, name);
    if (!value) {
        value = arena_alloc(arena, size);
        table_put(arena, table, name, value);
    }
    return value;
}

struct table *table_copy(struct arena *arena, const struct table *table)
{
    struct table *copy = arena_copy(arena, table, sizeof *table);
    copy->others = (struct map){0};
    FOR_EACH (const char *, name, table->others.keys)
        map_put(arena, &copy->others, *name, map_get(&table->others, *name));
    return copy;
}

variable_list table_variables(struct arena *arena, const struct table *table)
{
    variable_list variables = {0};
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        if (table->known[i])
            LIST_PUSH(arena, variables, &known_variables[i]);
    FOR_EACH (const char *, name, table->others.keys)
        if (map_get(&table->others, *name))
            LIST_PUSH(arena, variables, variable_named(arena, *name));
    return variables;
}
