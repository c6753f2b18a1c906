#include "lint/machine_selectors.h"

#include "base/suggest.h"
#include "lint/selectors.h"
#include "resolve/reach.h"

#define LAUNCHER_ATTRIBUTES "compiler mpilib threaded queue comp_interface unit_testing"

/* Sites keep the settings of a compiler or a library that they have stopped listing, so only a
 * name that looks mistyped is worth a warning. */
static void report_reach(struct linter *linter, const struct place *at, const char *name,
                         struct reach reach)
{
    lint_add(linter, reach.is_typo ? WARNING : NOTE, at, name, reach.fault);
}

static void check_exact_value(struct linter *linter, const struct place *at, const char *name,
                              const char *value)
{
    struct arena *arena = linter->arena;
    bool is_queue = text_equal(name, "queue");
    struct domain domain =
        domain_of(arena, linter->platform, is_queue ? "JOB_QUEUE" : text_upper(arena, name),
                  &linter->real_names);
    if (strings_contain(&domain.values, value))
        return;
    if (*value == '!' || strpbrk(value, "|*?[(") || (strchr(value, ',') && !is_queue))
        lint_report(
            linter, WARNING, at, name, RULE_DEAD_BLOCK, "write one element for each value",
            "no case matches %s=\"%s\": on <%s> it is compared as plain text, and not as a pattern",
            name, value, typed_name(at));
    else if (!domain.open)
        report_reach(linter, at, name, unlisted_reach(arena, name, value, &domain));
}

static void check_reach_of(struct linter *linter, const struct selector *selector)
{
    struct arena *arena = linter->arena;
    struct domain domain =
        domain_of(arena, linter->platform, selector_variable(selector), &linter->real_names);
    lint_add(linter, WARNING, selector->at, selector->name,
             trap_anchoring_among(arena, selector, &domain.values));
    report_reach(linter, selector->at, selector->name, selector_reach(arena, selector, &domain));
}

static void check_switch(struct linter *linter, const struct selector *selector)
{
    const char *typed = text_lower(linter->arena, selector->text + selector->negated);
    bool truth;
    if (!words_hold("true false", typed))
        lint_add(linter, WARNING, selector->at, selector->name,
                 (struct trap){.rule = RULE_BOOLEAN_SPELLING,
                               .message = text_format(
                                   linter->arena, "%s is true or false, so \"%s\" never matches",
                                   selector->name, selector->text),
                               .correction = !selector->negated && logical_parse(typed, &truth)
                                                 ? (truth ? "true" : "false")
                                                 : NULL});
}

static void report_foreign_attribute(struct linter *linter, const struct selector *selector)
{
    string_list names = strings_split(linter->arena, LAUNCHER_ATTRIBUTES, " ", false);
    lint_report(linter, ERROR, selector->at, selector->name, RULE_UNKNOWN_SELECTOR,
                suggestion(linter->arena, selector->name, &names),
                "CIME does not choose an <mpirun> by '%s', and refuses a file that has it",
                selector->name);
}

static void check_one(struct linter *linter, const struct scope *scope,
                      const struct selector *selector)
{
    bool is_exact = selector->kind == LAUNCHER_SELECTOR;
    if (text_equal(selector->name, "unit_testing") ||
        (is_exact && text_equal(selector->name, "threaded")))
        check_switch(linter, selector);
    else if (is_exact && !selector->is_fallback)
        check_exact_value(linter, selector->at, selector->name, selector->text);
    else if (!is_exact && text_equal(scope->element, "mpirun") && !lint_machine_is_ours(linter))
        report_foreign_attribute(linter, selector);
    else if (!is_exact && check_selector(linter, selector))
        check_reach_of(linter, selector);
}

static void check_scope(struct linter *linter, const struct scope *scope)
{
    FOR_EACH (const struct selector, selector, scope->selectors)
        if (lint_covers(linter, scope->at))
            check_one(linter, scope, selector);
}

static void check_clauses(struct linter *linter, const clause_list *clauses)
{
    FOR_EACH (const struct clause, clause, *clauses)
        check_scope(linter, &clause->scope);
}

/* CIME puts every <arg> on the line. Only our own files can select among them. */
static void check_arguments(struct linter *linter, const clause_list *arguments)
{
    if (lint_machine_is_ours(linter)) {
        check_clauses(linter, arguments);
        return;
    }
    FOR_EACH (const struct clause, argument, *arguments)
        FOR_EACH (const struct selector, selector, argument->scope.selectors)
            lint_report(linter, WARNING, selector->at, selector->name, RULE_IGNORED_SETTING,
                        "give those cases an <mpirun> of their own",
                        "CIME ignores '%s' on an <arg>, so every case gets this one",
                        selector->name);
}

static void check_fields(struct linter *linter)
{
    const struct machine *machine = linter->platform->machine;
    static const char *const names[] = {"MAX_TASKS_PER_NODE", "MAX_MPITASKS_PER_NODE",
                                        "MAX_GPUS_PER_NODE", "MAX_CPUTASKS_PER_GPU_NODE",
                                        "MPILIBS"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const field_list *fields = table_find(&machine->fields, names[i]);
        for (size_t j = 0; fields && j < fields->count; j++) {
            const struct field *field = &fields->items[j];
            if (field->compiler)
                check_exact_value(linter, field->at, "compiler", field->compiler);
            if (field->mpilib)
                check_exact_value(linter, field->at, "mpilib", field->mpilib);
        }
    }
}

void check_machine_selectors(struct linter *linter)
{
    const struct machine *machine = linter->platform->machine;
    FOR_EACH (const struct launcher, launcher, machine->launchers) {
        check_scope(linter, &launcher->scope);
        check_arguments(linter, &launcher->arguments);
        check_clauses(linter, &launcher->checks);
    }
    FOR_EACH (const struct environment_group, group, machine->environment) {
        check_scope(linter, &group->scope);
        check_clauses(linter, &group->settings);
    }
    variable_list defaulted = table_variables(linter->arena, &machine->defaults);
    FOR_EACH (const struct variable *, variable, defaulted)
        check_clauses(linter, table_get(&machine->defaults, *variable));
    check_clauses(linter, &machine->checks);
    check_fields(linter);
}
