/* Answers the queries of user mods from a new case, and makes their changes to it. */
#include "case/mods.h"

#include "base/files.h"
#include "case/test.h"

#include <errno.h>

/* The scripts' view of the case. */
struct modded_case {
    struct variables *variables;
    struct map changed; /* name -> its last change */
    string_list lost;   /* the starts of the names that a change may have been to */
    bool has_warned;
};

/* ---- What ./xmlquery gives ---- */

/* The user's other values stand for an xmlchange after the user mods. */
#define GIVEN_AT_CREATION                                                                          \
    "CASE COMPILER COMPSET COMP_INTERFACE MACH MPILIB MULTI_DRIVER NINST PROJECT TEST"

/* Here the files would give a mere default, or one value where CIME gives a list. */
#define NOT_YET_KNOWN                                                                              \
    "BUILD_THREADED CASE CASEROOT CHARGE_ACCOUNT NTASKS NTHRDS PROJECT PSTRID ROOTPE SMP_PRESENT"

/* ATM_GRID and its like. One with a count of levels is left unknown. */
static const char *component_grid(struct arena *arena, const char *grid, const char *name)
{
    static const char *const slots[][2] = {{"ATM_GRID", "_a%"},           {"LND_GRID", "_l%"},
                                           {"OCN_GRID ICE_GRID", "_oi%"}, {"ROF_GRID", "_r%"},
                                           {"GLC_GRID", "_g%"},           {"WAV_GRID", "_w%"}};
    grid = text_concat(arena, "_", grid);
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        const char *start = words_hold(slots[i][0], name) ? strstr(grid, slots[i][1]) : NULL;
        const char *end = start ? strchr(start += strlen(slots[i][1]), '%') : NULL;
        while (end && end > start && *end != '_')
            end--;
        const char *own = end ? text_slice(arena, start, (size_t)(end - start)) : NULL;
        const char *levels = own ? strrchr(own, 'z') : NULL;
        if (own && !(levels && is_digit(levels[1])))
            return own;
    }
    return NULL;
}

/* The files that give the defaults of the model's other variables are not read. */
static const char *model_value(struct variables *variables, const char *name)
{
    struct new_case *new_case = variables->new_case;
    FOR_EACH (const struct component, component, new_case->composition.components)
        if (text_equal(name, text_concat(variables->arena, "COMP_", component->class_name)))
            return component_name(&new_case->reader, component);
    if (text_equal(name, "GRID"))
        return new_case->grid.name;
    return component_grid(variables->arena, text_or(new_case->grid.name, ""), name);
}

static const char *answer_query(void *context, const char *name);

/* CIME answers in tasks for a count of nodes. */
static const char *in_tasks(struct modded_case *modded, const char *count)
{
    long nodes;
    long gpus;
    long per_node;
    if (!count || !integer_parse(count, &nodes) || nodes >= 0)
        return count;
    if (!integer_parse(text_or(answer_query(modded, "NGPUS_PER_NODE"), ""), &gpus))
        return NULL;
    const char *limit = gpus > 0 ? "MAX_CPUTASKS_PER_GPU_NODE" : "MAX_MPITASKS_PER_NODE";
    return integer_parse(text_or(answer_query(modded, limit), ""), &per_node)
               ? integer_text(modded->variables->arena, -nodes * per_node)
               : NULL;
}

struct case_query {
    struct variables *variables;
    const struct variable *variable;
    const char *answer;
};

static void ask_case(void *context)
{
    struct case_query *query = context;
    struct variables *variables = query->variables;
    const struct variable *variable = query->variable;
    const char *name = variable->name;
    if (words_hold("CIMEROOT SRCROOT", name)) {
        const char *path = variable_get(variables, variable);
        query->answer = path ? path_absolute(variables->arena, path) : NULL;
    } else if (words_hold(GIVEN_AT_CREATION, name) &&
               (variable_settled(variables, variable) || variable_given(variables, variable))) {
        query->answer = variable_get(variables, variable);
    } else if (!variable_is_known(variable) && !variable->whole) {
        query->answer = model_value(variables, name);
    } else if (!words_hold(NOT_YET_KNOWN, name) && !(variable->traits & NOT_IN_CIME)) {
        struct value value = stored_value(variables, variable);
        if (!value.text && variable->whole == VAR(ROOTPE) && variables->model)
            value.text = "0";
        query->answer = value.text && !strchr(value.text, '$') ? value.text : NULL;
    }
}

static const char *answer_query(void *context, const char *name)
{
    struct modded_case *modded = context;
    struct variables *variables = modded->variables;
    struct case_query query = {variables, variable_named(variables->arena, name), NULL};
    const struct variable *whole = query.variable->whole;
    const struct change *change = map_get(&modded->changed, name);
    FOR_EACH (const char *, start, modded->lost)
        if (text_starts(name, *start))
            return NULL;
    if (change && !words_hold("NTASKS NTHRDS PSTRID ROOTPE", name)) /* which are lists */
        query.answer = change->text;
    else
        variables_try(variables, &(struct findings){.arena = variables->arena}, ask_case, &query);
    return whole == VAR(NTASKS) || whole == VAR(ROOTPE) ? in_tasks(modded, query.answer)
                                                        : query.answer;
}

/* Later queries see a change even if the answer leaves it out. */
static void remember(struct modded_case *modded, const struct change *change)
{
    struct arena *arena = modded->variables->arena;
    const struct variable *variable = variable_named(arena, change->name);
    struct change *copy = arena_copy(arena, change, sizeof *change);
    if (strchr(change->name, '$'))
        strings_add_new(arena, &modded->lost,
                        text_slice(arena, change->name, strcspn(change->name, "$")));
    if (copy->text && variable->type == TYPE_LOGICAL)
        copy->text = text_upper(arena, copy->text);
    map_put(arena, &modded->changed, change->name, copy);
    FOR_EACH (const char *, class_name, modded->variables->new_case->composition.classes) {
        const char *part = variable_part(arena, variable, *class_name)->name;
        if (variable_named(arena, part)->whole)
            map_put(arena, &modded->changed, part, copy);
    }
}

/* ---- What ./xmlchange does ---- */

#define ASK_THE_CASE "make the case, and then use `caseroot`"

/* If the script computes a name, as in NTASKS_$comp, the part before the $ decides. */
static bool can_change_a_job(struct arena *arena, const char *name)
{
    if (!strchr(name, '$')) {
        const struct variable *variable = variable_named(arena, name);
        return variable != VAR(TOTALPES) && /* which case.setup works out again */
               (variable_is_known(variable) || variable->whole);
    }
    const char *start = text_slice(arena, name, strcspn(name, "$"));
    for (size_t i = 0; i < VARIABLE_COUNT; i++)
        if (text_starts(text_concat(arena, known_variables[i].name, "_"), start))
            return true;
    return false;
}

/* A change to any other variable, such as the queue or the compiler, has side effects in CIME that
 * are not reproduced here. */
static bool can_be_followed(const struct variable *variable)
{
    return !variable_is_known(variable) || variable->type == TYPE_LOGICAL ||
           words_hold("GPU_TYPE JOB_PRIORITY MAX_MEM_PER_NODE MEM_PER_TASK", variable->name) ||
           (variable->traits & RESIZES && variable != VAR(COMPILER));
}

static void follow(struct variables *variables, const struct variable *variable,
                   const struct change *change)
{
    struct arena *arena = variables->arena;
    set_model_value(variables, variable, change->text, change->at);
    FOR_EACH (const char *, class_name, variables->new_case->composition.classes) {
        const struct variable *part = variable_part(arena, variable, *class_name);
        if (table_get(variables->model, part) || variable == VAR(PIO_ASYNC_INTERFACE))
            set_model_value(variables, part, change->text, change->at);
    }
    if (variable == VAR(MPILIB))
        variable_settle(variables, variable, change->text);
    explain(variables->findings, "layout", TAKEN, change->at, "%s=%s, by the user mods",
            change->name, change->text);
}

static const char *users_value(const struct variables *variables, const struct variable *variable)
{
    const char *own = variable_given(variables, variable);
    return own || !variable->whole ? own : variable_given(variables, variable->whole);
}

/* These are flags of create_newcase, and come before the user mods. Any other value of the user's
 * stands for an xmlchange after them. */
static bool comes_before_mods(const struct variable *variable)
{
    return words_hold("MPILIB MULTI_DRIVER NINST",
                      (variable->whole ? variable->whole : variable)->name);
}

static void settle_conflict(struct variables *variables, const struct variable *variable,
                            const struct change *change, const char *given)
{
    bool mods_win = comes_before_mods(variable);
    if (mods_win) {
        follow(variables, variable, change);
        variable_give(variables, variable, change->text);
    }
    add_warning(variables->findings, change->at, RULE_USER_MODS,
                text_format(variables->arena, "for %s, use xmlchange in the new case", given),
                "the user mods (scripts that adjust a new case) set %s to %s, %s %s", change->name,
                change->text, mods_win ? "in place of your" : "but this answer is for", given);
}

/* xmlchange keeps a queue or a walltime as a request, which case.setup then follows. It also sets
 * that of every other job, and only a test seldom has one. */
static const struct variable *request_for(const struct variables *variables,
                                          const struct variable *variable)
{
    if (variables->test && variable == VAR(JOB_QUEUE))
        return VAR(USER_REQUESTED_QUEUE);
    return variables->test && variable == VAR(JOB_WALLCLOCK_TIME) ? VAR(USER_REQUESTED_WALLTIME)
                                                                  : NULL;
}

static void apply_change(void *context, const struct change *change)
{
    struct modded_case *modded = context;
    struct variables *variables = modded->variables;
    const struct variable *variable = variable_named(variables->arena, change->name);
    const char *given = users_value(variables, variable);
    remember(modded, change);
    if (!can_change_a_job(variables->arena, change->name))
        set_model_value(variables, variable, change->text, change->at);
    else if (change->text && request_for(variables, variable))
        variable_give(variables, request_for(variables, variable), change->text);
    else if (given && change->text && !text_equal(given, change->text))
        settle_conflict(variables, variable, change, given);
    else if (change->text && can_be_followed(variable))
        follow(variables, variable, change);
    else if (!given || variable == VAR(MPILIB))
        add_warning(variables->findings, change->at, RULE_USER_MODS, ASK_THE_CASE,
                    "the user mods (scripts that adjust a new case) may change %s, which this "
                    "answer leaves out",
                    text_equal(change->name, ANY_VARIABLE) ? "any variable" : change->name);
}

static void warn_of_change(void *context, const struct change *change)
{
    struct modded_case *modded = context;
    struct variables *variables = modded->variables;
    remember(modded, change);
    if (modded->has_warned || !(variable_named(variables->arena, change->name)->traits & RESIZES))
        return;
    modded->has_warned = true;
    add_warning(variables->findings, change->at, RULE_USER_MODS, "to apply them, give `RES`",
                "the user mods (scripts that adjust a new case) change %s, which this answer "
                "leaves out",
                change->name);
}

/* As in create_newcase, one that is not a folder here is looked for among the model's. */
static void add_users_folders(struct variables *variables, const char *primary,
                              mod_folder_list *folders)
{
    struct arena *arena = variables->arena;
    struct storage storage = site_storage(arena, variables->site);
    const char *models = index_path(&variables->new_case->reader, "USER_MODS_DIR", primary);
    string_list paths = strings_split(
        arena, text_or(variable_given(variables, VAR(USER_MODS_DIRS)), ""), ":", false);
    FOR_EACH (const char *, path, paths) {
        const char *folder = storage_has_folder(&storage, *path) || !models
                                 ? *path
                                 : path_join(arena, models, *path);
        if (!storage_has_folder(&storage, folder))
            refuse_io(variables->findings, "read the user mods in", *path, ENOENT);
        LIST_PUSH(arena, *folders, (struct mod_folder){folder, NULL});
    }
}

static void follow_mods(struct variables *variables, const char *primary,
                        void (*change)(void *context, const struct change *change))
{
    struct new_case *new_case = variables->new_case;
    mod_folder_list folders = compset_mod_folders(&new_case->reader, &new_case->composition,
                                                  primary, text_or(new_case->grid.name, ""));
    add_users_folders(variables, primary, &folders);
    add_test_mods(variables, &folders);
    struct modded_case modded = {.variables = variables};
    user_mods_follow(&new_case->reader, &folders,
                     &(struct mod_target){&modded, answer_query, change});
}

void apply_user_mods(struct variables *variables)
{
    follow_mods(variables, variables->new_case->primary, apply_change);
}

void warn_of_user_mods(struct variables *variables)
{
    struct new_case *new_case = variables->new_case;
    if (new_case->composition.components.count > 0 && !new_case->composition.unknown)
        follow_mods(variables, primary_component(&new_case->reader, &new_case->composition),
                    warn_of_change);
}
