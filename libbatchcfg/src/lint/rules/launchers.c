/* Rules for a machine's <mpirun> elements. */
#include "lint/rules/private.h"

#include "job/launcher.h"

/* ---- The options on a launcher's line ---- */

static struct uses read_launch(struct arena *arena, const struct launcher *launcher,
                               bool with_optional)
{
    given_list parts = {0};
    LIST_PUSH(arena, parts,
              (struct given){.text = text_or(launcher->executable.text, ""),
                             .at = launcher->executable.at});
    FOR_EACH (const struct clause, argument, launcher->arguments)
        if (with_optional || (argument->scope.selectors.count == 0 && !argument->scope.when))
            LIST_PUSH(arena, parts,
                      (struct given){.text = argument->text, .at = argument->scope.at});
    return launcher_uses(arena, parts);
}

static bool excludes(const struct scheduler *table, const char *key, const char *other)
{
    size_t length = strlen(key);
    for (const char *const *list = table->conflicts; list && *list; list++)
        if (text_starts(*list, key) && (*list)[length] == ' ' && words_hold(*list + length, other))
            return true;
    return false;
}

static void check_pair(struct linter *linter, const struct scheduler *table,
                       const struct use *first, const struct use *second)
{
    const struct place *at = second->given->at;
    const char *there = lint_where(linter, first->given->at, at);
    const char *key = first->option->key;
    const char *other = second->option->key;
    if (second->outranks == first && text_equal(key, other))
        lint_report(linter, uses_agree(first, second) ? NOTE : WARNING, at, NULL,
                    RULE_DUPLICATE_OPTION, "the last one wins, silently",
                    "%s is set at %s, and again here", key, there);
    else if (excludes(table, key, other) || excludes(table, other, key))
        lint_report(linter, ERROR, at, NULL, RULE_CONFLICTING_OPTIONS, NULL,
                    "%s and %s at %s exclude each other", other, key, there);
}

static void check_pairs(struct linter *linter, const struct launcher *launcher)
{
    struct uses uses = read_launch(linter->arena, launcher, false);
    struct map earlier = {0};
    FOR_EACH (const struct use *const, use, uses.list) {
        const struct option *option = (*use)->option;
        if (!option || !option->key)
            continue;
        if (option_separates(uses.reader, option))
            earlier = (struct map){0};
        FOR_EACH (const char *, key, earlier.keys)
            check_pair(linter, uses.reader, map_get(&earlier, *key), *use);
        map_put(linter->arena, &earlier, option->key, *use);
    }
}

/* Against the launcher's table, if it has one. */
static void check_launch_options(struct linter *linter, const struct launcher *launcher)
{
    if (!launcher->executable.at || !lint_covers(linter, launcher->scope.at))
        return;
    struct uses uses = read_launch(linter->arena, launcher, true);
    struct map with_sums = {0};
    FOR_EACH (const struct given, part, uses.given)
        if (check_arithmetic(linter, uses.reader, part->text, part->at, true))
            map_add(linter->arena, &with_sums, map_key_of(linter->arena, part));
    if (!uses.reader)
        return;
    FOR_EACH (const struct use *const, use, uses.list)
        if ((*use)->option && !map_get(&with_sums, map_key_of(linter->arena, (*use)->given)))
            check_option(linter, uses.reader, (*use)->option, (*use)->given->at);
    check_pairs(linter, launcher);
}

/* ---- Which <mpirun> a case gets ---- */

/* The cases of one compiler and MPI library. A variant is a queue and a build, in words. */
struct coverage {
    const char *compiler; /* NULL if the machine lists none */
    const char *mpilib;
    struct map variants; /* words -> bool: some case of it has a launcher, or may have */
};

/* The value of a cell's cases, or NULL if the machine does not list its values. */
static const char *listed_value(const struct space *space, size_t cell, const char *variable)
{
    const struct axis *axis = space_variable(space, variable);
    return axis && !axis->open ? point_of(axis, cell)->value : NULL;
}

/* NULL for a queue that was made up because the machine's are in a file that is not here. */
static const char *variant_of(struct arena *arena, const struct space *space, size_t cell)
{
    const char *threaded = listed_value(space, cell, "BUILD_THREADED");
    const char *build = !threaded                      ? ""
                        : text_equal(threaded, "TRUE") ? ", when threaded"
                                                       : ", when not threaded";
    const struct axis *queues = space_axis(space, AXIS_QUEUE);
    if (!queues)
        return build;
    const char *queue = point_of(queues, cell)->value;
    return queue && strings_contain(&queues->real_values, queue)
               ? text_format(arena, "%s, in queue '%s'", build, queue)
               : NULL;
}

/* False only if it is sure that there is none. */
static bool has_launcher(struct linter *linter, const struct space *space, size_t cell)
{
    struct answer answer = space_ask(linter->scratch, space, linter->platform, cell, NULL);
    const batchcfg_diagnostic *error = answer.launch.launcher_error;
    bool lacks = error && finding_is(error, RULE_NO_LAUNCHER);
    arena_reset(linter->scratch);
    return !lacks;
}

/* The cells of a variant differ in such things as the driver. A model may have only one driver, so
 * a launcher for any of them will do. */
static void record_cell(struct linter *linter, struct map *coverages, const struct space *space,
                        size_t cell)
{
    struct arena *arena = linter->arena;
    const char *compiler = listed_value(space, cell, "COMPILER");
    const char *mpilib = listed_value(space, cell, "MPILIB");
    const char *variant = variant_of(arena, space, cell);
    if (!mpilib || !variant)
        return;
    struct coverage *coverage =
        map_ensure(arena, coverages, text_format(arena, "%s,%s", text_or(compiler, ""), mpilib),
                   sizeof *coverage);
    coverage->compiler = compiler;
    coverage->mpilib = mpilib;
    *(bool *)map_ensure(arena, &coverage->variants, variant, sizeof(bool)) |=
        has_launcher(linter, space, cell);
}

static void check_coverage(struct linter *linter, const struct coverage *coverage)
{
    struct arena *arena = linter->arena;
    const struct machine *machine = linter->platform->machine;
    const char *compiler = coverage->compiler;
    const struct field *listing = machine_field(machine, "MPILIBS", compiler, NULL);
    string_list lacking = {0};
    FOR_EACH (const char *, variant, coverage->variants.keys)
        if (!*(const bool *)map_get(&coverage->variants, *variant))
            LIST_PUSH(arena, lacking, *variant);
    if (listing && lacking.count > 0 &&
        lint_once(linter, listing->at, text_concat(arena, "launcher for ", coverage->mpilib)))
        lint_report(linter, ERROR, listing->at, NULL, RULE_NO_LAUNCHER,
                    "add an <mpirun> for it, or one with mpilib=\"default\"",
                    "%s has no <mpirun> for %sthe MPI library '%s'%s", machine->name,
                    compiler ? text_format(arena, "the compiler '%s' and ", compiler) : "",
                    coverage->mpilib,
                    lacking.count == coverage->variants.keys.count ? "" : lacking.items[0]);
}

static const char *conditions_of(struct arena *arena, const struct launcher *launcher)
{
    string_list terms = {0};
    FOR_EACH (const struct selector, selector, launcher->scope.selectors)
        LIST_PUSH(arena, terms, text_format(arena, "%s=%s", selector->name, selector->text));
    strings_sort(&terms);
    return text_concat(arena, strings_join(arena, &terms, " "), text_or(launcher->scope.when, ""));
}

static void check_twins(struct linter *linter)
{
    struct map seen = {0};
    FOR_EACH (const struct launcher, launcher, linter->platform->machine->launchers) {
        const char *key = conditions_of(linter->arena, launcher);
        const struct launcher *first = map_get(&seen, key);
        if (!first)
            map_put(linter->arena, &seen, key, launcher);
        else if (!lint_machine_is_ours(linter)) /* where it is the way to replace an included one */
            lint_report(linter, WARNING, launcher->scope.at, NULL, RULE_DEAD_BLOCK,
                        "remove one of the two",
                        "no case gets this <mpirun>: the one at %s has the same attributes, and "
                        "comes first",
                        lint_where(linter, first->scope.at, launcher->scope.at));
    }
}

void check_launchers(struct linter *linter)
{
    const struct machine *machine = linter->platform->machine;
    check_twins(linter);
    FOR_EACH (const struct launcher, launcher, machine->launchers)
        check_launch_options(linter, launcher);
    const struct space *space =
        space_new(linter->arena, linter->platform, 1, BY_LAUNCHER | BY_COMPILER);
    if (space->truncated) {
        lint_report(linter, WARNING, machine->at, NULL, RULE_INCOMPLETE_ANALYSIS, NULL,
                    "not every launcher of %s is checked: %s", machine->name, space->incomplete);
        return;
    }
    struct map coverages = {0};
    for (size_t cell = 0; cell < space->count; cell++)
        if (space_is_possible(space, cell))
            record_cell(linter, &coverages, space, cell);
    FOR_EACH (const char *, key, coverages.keys)
        check_coverage(linter, map_get(&coverages, *key));
    check_launch_lines(linter);
}
