#include "lint/launchers.h"

#include "lint/launch_options.h"
#include "resolve/launcher.h"
#include "resolve/machine.h"

/* What CIME chooses a launcher by. A text may be NULL, for the case's default. */
struct choice {
    const char *compiler;
    const char *mpilib;
    const char *driver;
    const char *queue;
    bool threaded;
};

struct attempt {
    const struct linter *linter;
    struct choice choice;
    struct table given;
    batchcfg_job_options options;
    struct findings findings;
    struct variables variables;
    const struct launcher *launcher;
};

static void choose(void *context)
{
    struct attempt *attempt = context;
    struct arena *arena = attempt->findings.arena;
    const struct choice *choice = &attempt->choice;
    table_set(arena, &attempt->given, VAR(COMPILER), choice->compiler);
    table_set(arena, &attempt->given, VAR(MPILIB), choice->mpilib);
    table_set(arena, &attempt->given, VAR(COMP_INTERFACE), choice->driver);
    table_set(arena, &attempt->given, VAR(BUILD_THREADED), choice->threaded ? "TRUE" : "FALSE");
    attempt->variables = variables_start(arena, &attempt->findings, attempt->linter->site,
                                         &attempt->given, &attempt->options);
    settle_machine(&attempt->variables, attempt->linter->platform->machine);
    variable_settle(&attempt->variables, VAR(JOB_QUEUE), choice->queue);
    attempt->launcher = choose_launcher(&attempt->variables);
}

/* Checks the launcher that the case gets. False only if it is sure that there is none. */
static bool check_case(struct linter *linter, struct choice choice)
{
    struct attempt attempt = {.linter = linter,
                              .choice = choice,
                              .findings = {.arena = linter->scratch, .errors_only = true}};
    bool chosen = guard_try(choose, &attempt);
    bool lacks = !chosen && finding_is(LIST_LAST(attempt.findings.list), RULE_NO_LAUNCHER);
    if (attempt.launcher)
        check_launch_capacity(linter, attempt.launcher, &attempt.variables);
    arena_reset(linter->scratch);
    return !lacks;
}

/* The values of an attribute on the machine's launchers. */
static string_list named_values(struct linter *linter, const char *attribute)
{
    string_list values = {0};
    FOR_EACH (const struct launcher, launcher, linter->platform->machine->launchers)
        if (typed_attribute(launcher->scope.at, attribute))
            strings_add_new(linter->arena, &values, typed_attribute(launcher->scope.at, attribute));
    return values;
}

/* A model may have only one driver, so a launcher for any of them will do. */
static bool check_drivers(struct linter *linter, struct choice choice)
{
    bool found = check_case(linter, choice);
    string_list drivers = named_values(linter, "comp_interface");
    FOR_EACH (const char *, driver, drivers) {
        choice.driver = *driver;
        found |= check_case(linter, choice);
    }
    return found;
}

/* In words, a case with this compiler and library that has no launcher; "" for all, NULL for none.
 */
static const char *case_without_launcher(struct linter *linter, struct choice choice)
{
    string_list queues = {0};
    if (named_values(linter, "queue").count > 0)
        queues = batch_queue_names(linter->arena, linter->platform->batch);
    if (queues.count == 0) /* they are in a file that is not here */
        queues = named_values(linter, "queue");
    size_t builds = named_values(linter, "threaded").count > 0 ? 2 : 1;
    size_t cases = builds * (size_t)greatest(1, (long)queues.count);
    size_t lacking = 0;
    const char *words = NULL;
    for (size_t i = 0; i < cases; i++) {
        choice.threaded = i % builds;
        choice.queue = queues.count ? queues.items[i / builds] : NULL;
        if (!check_drivers(linter, choice) && lacking++ == 0)
            words = text_format(
                linter->arena, "%s%s",
                builds == 1       ? ""
                : choice.threaded ? ", when threaded"
                                  : ", when not threaded",
                choice.queue ? text_format(linter->arena, ", in queue '%s'", choice.queue) : "");
    }
    return lacking == cases ? "" : words;
}

static void check_compiler(struct linter *linter, const char *compiler)
{
    const struct machine *machine = linter->platform->machine;
    const struct field *listing = machine_field(machine, "MPILIBS", compiler, NULL);
    string_list libraries = machine_choices(linter->arena, machine, "MPILIBS", compiler);
    if (libraries.count == 0) /* it takes any, or is a case's machine */
        check_case(linter, (struct choice){.compiler = compiler});
    FOR_EACH (const char *, mpilib, libraries) {
        const char *when =
            case_without_launcher(linter, (struct choice){.compiler = compiler, .mpilib = *mpilib});
        if (when &&
            lint_once(linter, listing->at, text_concat(linter->arena, "launcher for ", *mpilib)))
            lint_report(linter, ERROR, listing->at, NULL, RULE_NO_LAUNCHER,
                        "add an <mpirun> for it, or one with mpilib=\"default\"",
                        "%s has no <mpirun> for %sthe MPI library '%s'%s", machine->name,
                        compiler ? text_format(linter->arena, "the compiler '%s' and ", compiler)
                                 : "",
                        *mpilib, when);
    }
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

static size_t count_entries(struct linter *linter, const char *name)
{
    const field_list *fields = table_find(&linter->platform->machine->fields, name);
    size_t count = 0;
    for (size_t i = 0; fields && i < fields->count; i++)
        count += strings_split(linter->arena, fields->items[i].text, ",", false).count;
    return count;
}

/* At most this many selectors are tried. A real number cannot overflow. */
static double work_for_all_cases(struct linter *linter)
{
    const size_t factors[] = {count_entries(linter, "COMPILERS"), count_entries(linter, "MPILIBS"),
                              named_values(linter, "comp_interface").count,
                              named_values(linter, "queue").count > 0
                                  ? linter->platform->batch->queues.count +
                                        named_values(linter, "queue").count
                                  : 0,
                              linter->platform->machine->launchers.count};
    double work = 1;
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        work *= (double)factors[i] + 1;
    return work;
}

void check_launchers(struct linter *linter)
{
    const struct machine *machine = linter->platform->machine;
    check_twins(linter);
    FOR_EACH (const struct launcher, launcher, machine->launchers)
        check_launch_options(linter, launcher);
    if (work_for_all_cases(linter) > MAX_CASES) {
        lint_report(linter, WARNING, machine->at, NULL, RULE_INCOMPLETE_ANALYSIS, NULL,
                    "not every launcher of %s is checked: the combinations of its cases and "
                    "launchers are past the limit of %d",
                    machine->name, MAX_CASES);
        return;
    }
    string_list compilers = machine_choices(linter->arena, machine, "COMPILERS", NULL);
    if (compilers.count == 0)
        check_compiler(linter, NULL);
    FOR_EACH (const char *, compiler, compilers)
        check_compiler(linter, *compiler);
}
