/* Rules for selectors, and for the blocks that no case gets. */
#include "lint/rules/private.h"

#include "base/samples.h"
#include "base/suggest.h"
#include "case/reach.h"
#include "space/classes.h"

/* ---- How a selector is written ---- */

#define DECLARE "declare it with <!-- batchcfg: variables %s -->, or `variables`"

static const char *help_for_name(struct linter *linter, const struct selector *selector)
{
    struct arena *arena = linter->arena;
    if (selector->variable == VAR(SMP_PRESENT))
        return "this release calls it BUILD_THREADED";
    if (variable_is_known(selector->variable))
        return text_format(
            arena, "batchcfg has it, but CIME does not; if only batchcfg reads this file, " DECLARE,
            selector->variable->name);
    string_list names = variable_names(arena);
    LIST_PUSH(arena, names, "queue");
    FOR_EACH (const char *, name, linter->declared.keys)
        LIST_PUSH(arena, names, *name);
    const char *near = text_equal(selector->variable->name, "MACHINE")
                           ? "MACH"
                           : nearest_name(selector->name, &names);
    if (!near)
        return text_format(arena, "if it is a variable of the model's own, " DECLARE,
                           selector->variable->name);
    bool upper = text_equal(selector->name, selector->variable->name) || text_equal(near, "MACH");
    return text_format(arena, "did you mean '%s'? If not, " DECLARE,
                       upper ? near : text_lower(arena, near), selector->variable->name);
}

static bool looks_like_glob(const char *pattern)
{
    size_t stem = strcspn(pattern, PATTERN_SPECIAL);
    return stem > 1 && is_letter(pattern[stem - 1]) && text_equal(pattern + stem, "*");
}

/* != and == are not operators: the = is part of the pattern. Says whether it is there. */
static bool check_equals_sign(struct linter *linter, const struct selector *selector)
{
    const char *typed = selector->pattern->text;
    if (*typed != '=')
        return false;
    const char *rest = text_trim(linter->arena, typed + strspn(typed, "="));
    bool needs_anchor = selector->pattern->mode == PATTERN_PREFIX && !text_ends(rest, ".*");
    lint_report(linter, WARNING, selector->at, selector->name, RULE_BAD_PATTERN,
                text_format(linter->arena, "write %s=\"%s%s%s\"", selector->name,
                            selector->negated ? "!" : "", rest, needs_anchor ? "$" : ""),
                "the = in \"%s\" is part of the pattern, so %s case matches", selector->text,
                selector->negated ? "every" : "no");
    return true;
}

/* Says whether the selector is sound enough for its reach to be worth a finding. */
static bool check_selector(struct linter *linter, const struct selector *selector)
{
    const struct place *at = selector->at;
    const struct pattern *pattern = selector->pattern;
    bool known = text_equal(selector->name, "queue") ||
                 lint_knows_variable(linter, selector->variable->name);
    if (!known)
        lint_report(linter, ERROR, at, selector->name, RULE_UNKNOWN_SELECTOR,
                    help_for_name(linter, selector),
                    "'%s' is not a case variable, so every case that reaches this selector fails",
                    selector->name);
    if (check_equals_sign(linter, selector))
        return false;
    if (pattern->error)
        lint_report(linter, ERROR, at, selector->name, RULE_BAD_PATTERN, pattern_help(pattern),
                    "%s", pattern_fault(linter->arena, pattern));
    else if (pattern->dialect)
        lint_report(linter, WARNING, at, selector->name, RULE_PATTERN_DIALECT,
                    "batchcfg gives Python's answer, but it is safer to write the pattern so that "
                    "both agree",
                    "Python, which CIME uses, and PCRE2, which batchcfg uses, read %s differently",
                    pattern->dialect);
    else if (looks_like_glob(pattern->text))
        lint_report(linter, WARNING, at, selector->name, RULE_BAD_PATTERN, "for any text, write .*",
                    "the * in '%s' only repeats the letter before it", pattern->text);
    struct trap trap = trap_logical_selector(linter->arena, selector,
                                             is_logical_variable(selector->variable->name));
    lint_add(linter, WARNING, at, selector->name, trap);
    return known && !pattern->error && !pattern->dialect && !trap.rule;
}

void check_selectors(struct linter *linter, const struct block *block)
{
    static const char *const of_directive[] = {"default", "prefix"};
    FOR_EACH (const struct group *, group, block->groups) {
        FOR_EACH (struct selector, selector, (*group)->scope.selectors)
            if (!check_selector(linter, selector))
                lint_mark_uncertain(linter, (*group)->scope.at);
        for (size_t i = 0; i < COUNT_OF(of_directive); i++)
            if (typed_attribute((*group)->scope.at, of_directive[i]))
                lint_report(linter, WARNING, (*group)->scope.at, of_directive[i],
                            RULE_IGNORED_SETTING, "put it on each <directive>",
                            "%s has no effect on <directives>", of_directive[i]);
    }
}

/* ---- Which cases a selector reaches ---- */

/* A pattern without an anchor also matches longer values. That is a warning if a real value is
 * affected, or if the values are not listed and the selector is not negated. */
static void check_anchoring(struct linter *linter, const struct axis *axis,
                            const struct selector *selector)
{
    struct arena *arena = linter->arena;
    if (selector->whole == selector->pattern || selector->pattern->error || axis->logical ||
        text_equal(axis->variable, "GPU_ENABLED"))
        return;
    struct trap trap = trap_anchoring_among(arena, selector, &axis->real_values);
    batchcfg_severity severity = trap.rule || (axis->open && !selector->negated) ? WARNING : NOTE;
    if (!trap.rule) {
        string_list longer = pattern_samples(arena, selector->pattern->text).texts;
        FOR_EACH (const char *, sample, longer)
            *sample = text_concat(arena, text_replace(arena, *sample, WILDCARD, ""), "-x");
        trap = trap_anchoring_among(arena, selector, &longer);
    }
    if (trap.rule && lint_once(linter, selector->at,
                               text_concat(arena, selector->name,
                                           severity == NOTE ? " may be loose" : " is loose")))
        lint_add(linter, severity, selector->at, selector->name, trap);
}

static struct domain domain_of_axis(struct linter *linter, const struct axis *axis)
{
    struct domain domain = {.site = linter->site,
                            .real_names = &linter->real_names,
                            .machine = linter->platform->machine->name,
                            .variable = axis->variable,
                            .logical = axis->logical,
                            .open = axis->open};
    FOR_EACH (const struct point, point, axis->points)
        if (point->value)
            LIST_PUSH(linter->scratch, domain.values, point->value);
    return domain;
}

/* The points of an open axis stand for all values, so a selector that accepts none is dead too. */
static struct trap dead_on_open_axis(struct arena *arena, const struct selector *selector)
{
    struct trap trap = {
        .rule = RULE_DEAD_BLOCK,
        .message = text_format(arena, "no case matches %s=\"%s\"", selector->name, selector->text)};
    if (selector->variable == VAR(COMPSET)) {
        trap.message = text_concat(
            arena, trap.message,
            ": a pattern is compared with the compset's whole long name, and never with an alias");
        trap.help = "to look for a word in it, write \".*WORD.*\"";
    }
    return trap;
}

/* ".*%MMF" matches only a long name that ends in %MMF, but real names have it in the middle. */
static void check_compset_ending(struct linter *linter, const struct axis *axis,
                                 const struct selector *selector)
{
    if (selector->negated || selector->pattern->error || text_ends(selector->text, ".*"))
        return;
    struct selector open_ended = *selector;
    open_ended.pattern = pattern_compile(linter->scratch, selector->text, PATTERN_PREFIX);
    const char *missed = NULL;
    FOR_EACH (const char *, name, axis->real_values) {
        if (is_long_name(*name) && axis_accepts(linter->scratch, axis, selector, *name))
            return;
        if (!missed && is_long_name(*name) &&
            axis_accepts(linter->scratch, axis, &open_ended, *name))
            missed = *name;
    }
    /* CIME appends stub components, so a long name can end in one that its alias lacks. */
    if (missed && !strstr(selector->text, "_S"))
        lint_report(linter, WARNING, selector->at, selector->name, RULE_UNANCHORED_PATTERN,
                    "end it with .*", "%s=\"%s\" must match to the end, so it misses %s",
                    selector->name, selector->text, missed);
}

static void check_selector_reach(struct linter *linter, const struct axis *axis,
                                 const struct selector *selector)
{
    struct arena *arena = linter->arena;
    const char *key = place_key(arena, selector->at, "");
    check_anchoring(linter, axis, selector);
    if (!axis->complete) {
        lint_mark_uncertain(linter, selector->at);
        return;
    }
    struct domain domain = domain_of_axis(linter, axis);
    struct reach reach = selector_reach(arena, selector, &domain);
    size_t accepted = reach.accepted;
    if (accepted > 0 && text_equal(axis->variable, "COMPSET"))
        check_compset_ending(linter, axis, selector);
    else if (accepted > 0 && typed_attribute(enclosing_place(selector->at), "MACH"))
        lint_add(linter, WARNING, selector->at, selector->name, reach.fault);
    if (accepted == 0) {
        struct dead_selector dead = {selector->name,
                                     axis->open ? dead_on_open_axis(arena, selector) : reach.fault};
        map_put(arena, &linter->dead, key, arena_copy(arena, &dead, sizeof dead));
    } else if (selector->negated && accepted == axis->points.count &&
               text_equal(axis->variable, "COMPSET") && !selector->pattern->dialect) {
        lint_report(linter, WARNING, selector->at, selector->name, RULE_UNANCHORED_PATTERN,
                    "to rule out a word in it, write \"!.*WORD.*\"",
                    "%s=\"%s\" rules out nothing: a pattern is compared with the start of the "
                    "compset's long name",
                    selector->name, selector->text);
    }
}

void check_reach(struct linter *linter, const struct space *space)
{
    FOR_EACH (const struct group *, group, linter->platform->batch->groups) {
        if (!lint_covers(linter, (*group)->scope.at))
            continue;
        /* A generic block may be waiting for a machine that is not here. */
        if (space->truncated ||
            (!(*group)->block->machine &&
             (linter->unused || linter->is_partial || !linter->site->has_machines_file)))
            lint_mark_uncertain(linter, (*group)->scope.at);
        FOR_EACH (const struct selector, selector, (*group)->scope.selectors)
            if (space_axis_of(space, selector))
                check_selector_reach(linter, space_axis_of(space, selector), selector);
    }
}

static void check_dead_group(struct linter *linter, const struct group *group)
{
    const struct place *at = group->scope.at;
    const char *key = place_key(linter->arena, at, "");
    if (group->scope.selectors.count == 0 || map_get(&linter->matched, key) ||
        map_get(&linter->uncertain, key))
        return;
    const struct dead_selector *dead = map_get(&linter->dead, key);
    if (dead)
        lint_add(linter, WARNING, at, dead->name, dead->why);
    else if (typed_attribute(at, "queue") && site_has(linter->site, SELECTORS_MISS_THE_QUEUE))
        lint_report(linter, WARNING, at, "queue", RULE_RELEASE_TRAP, NULL,
                    "no case gets these directives: %s shows a selector the default queue, "
                    "and never the job's own",
                    linter->site->release.label);
    else
        lint_report(linter, WARNING, at, NULL, RULE_DEAD_BLOCK, NULL,
                    "no case matches all of these selectors");
}

void check_dead_blocks(struct linter *linter)
{
    FOR_EACH (const struct block *, block, linter->site->blocks)
        FOR_EACH (const struct group *, group, (*block)->groups)
            if (!words_hold("none template", (*block)->type))
                check_dead_group(linter, *group);
    /* An overlay without a MACH may be waiting for a machine that is not here. */
    FOR_EACH (const struct block *, overlay, linter->site->overlays) {
        const char *name = (*overlay)->machine;
        const struct machine *machine = name ? map_get(&linter->site->machines, name) : NULL;
        if (machine && batch_has_block(machine->batch, *overlay) && !batch_is_none(machine->batch))
            FOR_EACH (const struct group *, group, (*overlay)->groups)
                check_dead_group(linter, *group);
    }
}

/* ---- The selectors of a machines file ---- */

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
