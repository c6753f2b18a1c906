/* Rules for the selectors of <directives>. */
#include "analysis/classes.h"
#include "analysis/samples.h"
#include "base/guard.h"
#include "base/suggest.h"
#include "lint/linter.h"
#include "resolve/known.h"

#define DECLARE "declare it with <!-- batchcfg: variables %s -->, or --variable"

static const char *help_for_name(struct linter *linter, const struct selector *selector)
{
    struct arena *arena = linter->arena;
    if (known_variable(selector->variable))
        return text_format(
            arena, "batchcfg has it, but CIME does not; if only batchcfg reads this file, " DECLARE,
            selector->variable);
    string_list names = variable_names(arena);
    LIST_PUSH(arena, names, "queue");
    FOR_EACH (const char *, name, linter->declared.keys)
        LIST_PUSH(arena, names, *name);
    const char *near =
        text_equal(selector->variable, "MACHINE") ? "MACH" : nearest_name(selector->name, &names);
    if (!near)
        return text_format(arena, "if it is a variable of the model's own, " DECLARE,
                           selector->variable);
    bool upper = text_equal(selector->name, selector->variable) || text_equal(near, "MACH");
    return text_format(arena, "did you mean '%s'? If not, " DECLARE,
                       upper ? near : text_lower(arena, near), selector->variable);
}

static bool is_logical(const char *name)
{
    const struct known_variable *known = known_variable(name);
    if (known)
        return known->type == TYPE_LOGICAL;
    return words_hold(
        "BATCHED_BUILD CONTINUE_RUN EXTERNAL_WORKFLOW KOKKOS_GPU_OFFLOAD OPENACC_GPU_OFFLOAD "
        "OPENMP_GPU_OFFLOAD PIO_ASYNC_INTERFACE RUN_POSTPROCESSING SAVE_TIMING SMP_PRESENT "
        "USE_ESMF_LIB USE_FTORCH USE_MOAB USE_PETSC USE_TRILINOS",
        name);
}

/* Says whether the selector is sound enough for its reach to be worth a finding. */
static bool check_selector(struct linter *linter, const struct selector *selector)
{
    const struct xml_node *node = selector->node;
    const struct pattern *pattern = selector->pattern;
    bool known =
        text_equal(selector->name, "queue") || lint_knows_variable(linter, selector->variable);
    if (!known)
        lint_report(linter, ERROR, node, selector->name, "unknown-selector",
                    help_for_name(linter, selector),
                    "'%s' is not a case variable, so every case that reaches this selector fails",
                    selector->name);
    if (pattern->error)
        lint_report(linter, ERROR, node, selector->name, "bad-pattern", pattern_help(pattern), "%s",
                    pattern_fault(linter->arena, pattern));
    else if (pattern->dialect)
        lint_report(linter, WARNING, node, selector->name, "pattern-dialect",
                    "batchcfg follows Python, but write it so that all agree",
                    "Python and PCRE2 read %s differently", pattern->dialect);
    struct trap trap =
        trap_logical_selector(linter->arena, selector, is_logical(selector->variable));
    lint_add(linter, WARNING, node, selector->name, trap);
    return known && !pattern->error && !pattern->dialect && !trap.rule;
}

void check_selectors(struct linter *linter, const struct block *block)
{
    static const char *const of_directive[] = {"default", "prefix"};
    FOR_EACH (struct rule, group, block->groups) {
        FOR_EACH (struct selector, selector, group->selectors)
            if (!check_selector(linter, selector))
                map_add(linter->arena, &linter->uncertain,
                        node_key(linter->arena, group->node, ""));
        for (size_t i = 0; i < COUNT_OF(of_directive); i++)
            if (xml_attribute(group->node, of_directive[i]))
                lint_report(linter, WARNING, group->node, of_directive[i], "ignored-setting",
                            "put it on each <directive>", "%s has no effect on <directives>",
                            of_directive[i]);
    }
}

/* ---- What a selector reaches, among the subject's cases ---- */

struct anchoring {
    struct findings ignored;
    const struct selector *selector;
    const string_list *values;
    struct trap trap;
};

static void find_anchoring_trap(void *context)
{
    struct anchoring *anchoring = context;
    FOR_EACH (const char *, value, *anchoring->values)
        if (!anchoring->trap.rule)
            anchoring->trap = trap_anchoring(&anchoring->ignored, anchoring->selector, *value);
}

static struct trap anchoring_trap(struct linter *linter, const struct selector *selector,
                                  const string_list *values)
{
    struct anchoring anchoring = {
        .ignored = {.arena = linter->arena}, .selector = selector, .values = values};
    guard_try(find_anchoring_trap, &anchoring);
    return anchoring.trap;
}

/* It is a warning if a real value falls in the trap or, for branches, if the values are not known.
 */
static void check_anchoring(struct linter *linter, const struct axis *axis,
                            const struct selector *selector)
{
    struct arena *arena = linter->arena;
    if (selector->whole == selector->pattern || selector->pattern->error || axis->logical ||
        text_equal(axis->variable, "GPU_ENABLED"))
        return;
    struct trap trap = anchoring_trap(linter, selector, &axis->real_values);
    batchcfg_severity severity = trap.rule || (axis->open && !selector->negated) ? WARNING : NOTE;
    if (!trap.rule) {
        string_list longer = pattern_samples(arena, selector->pattern->text).texts;
        FOR_EACH (const char *, sample, longer)
            *sample = text_concat(arena, text_replace(arena, *sample, WILDCARD, ""), "-x");
        trap = anchoring_trap(linter, selector, &longer);
    }
    if (trap.rule && lint_once(linter, selector->node,
                               text_concat(arena, selector->name,
                                           severity == NOTE ? " may be loose" : " is loose")))
        lint_add(linter, severity, selector->node, selector->name, trap);
}

static size_t count_accepted(struct linter *linter, const struct axis *axis,
                             const struct selector *selector)
{
    size_t count = 0;
    FOR_EACH (const struct point, point, axis->points)
        count += axis_accepts(linter->arena, axis, selector, point->value);
    return count;
}

static struct trap why_dead(struct linter *linter, const struct axis *axis,
                            const struct selector *selector)
{
    struct arena *arena = linter->arena;
    struct trap trap = {.rule = "dead-block",
                        .help = suggestion(arena, selector->text, &axis->real_values)};
    const char *typed =
        text_format(arena, "no case matches %s=\"%s\"", selector->name, selector->text);
    if (text_equal(axis->variable, "COMPSET")) {
        trap.message = text_concat(
            arena, typed, ": a pattern is held against the whole long name, and never an alias");
        trap.help = "to look for a word in it, write \".*WORD.*\"";
    } else if (axis->open) {
        trap.message = typed;
        trap.help = NULL;
    } else {
        trap.message = text_format(arena, "%s: %s has no such %s", typed,
                                   linter->subject->machine->name, axis->label);
    }
    return trap;
}

static void check_selector_reach(struct linter *linter, const struct axis *axis,
                                 const struct selector *selector)
{
    struct arena *arena = linter->arena;
    const char *key = node_key(arena, selector->node, "");
    check_anchoring(linter, axis, selector);
    if (!axis->complete) {
        map_add(arena, &linter->uncertain, key);
        return;
    }
    size_t accepted = count_accepted(linter, axis, selector);
    if (accepted == 0) {
        struct dead_selector dead = {selector->name, why_dead(linter, axis, selector)};
        map_put(arena, &linter->dead, key, arena_copy(arena, &dead, sizeof dead));
    } else if (selector->negated && accepted == axis->points.count &&
               text_equal(axis->variable, "COMPSET") && !selector->pattern->dialect) {
        lint_report(
            linter, WARNING, selector->node, selector->name, "unanchored-pattern",
            "to rule out a word in it, write \"!.*WORD.*\"",
            "%s=\"%s\" rules out nothing: a pattern is held against the start of the long name",
            selector->name, selector->text);
    }
}

void check_reach(struct linter *linter, const struct space *space)
{
    FOR_EACH_BLOCK (block, &linter->subject->batch)
        FOR_EACH (struct rule, group, block->groups) {
            if (!lint_covers(linter, group->node))
                continue;
            /* A generic block may be waiting for a machine that is not here. */
            if (space->truncated ||
                (!block->machine && (linter->unused || !linter->site->has_machines_file)))
                map_add(linter->arena, &linter->uncertain,
                        node_key(linter->arena, group->node, ""));
            FOR_EACH (const struct selector, selector, group->selectors)
                if (space_axis_of(space, selector))
                    check_selector_reach(linter, space_axis_of(space, selector), selector);
        }
}

void check_dead_blocks(struct linter *linter)
{
    FOR_EACH (const struct block *, block, linter->site->blocks)
        FOR_EACH (struct rule, group, (*block)->groups) {
            const char *key = node_key(linter->arena, group->node, "");
            if (group->selectors.count == 0 || map_get(&linter->matched, key) ||
                map_get(&linter->uncertain, key) || words_hold("none template", (*block)->type))
                continue;
            const struct dead_selector *dead = map_get(&linter->dead, key);
            if (dead)
                lint_add(linter, WARNING, group->node, dead->name, dead->why);
            else
                lint_report(linter, WARNING, group->node, NULL, "dead-block", NULL,
                            "no case matches all of these selectors");
        }
}
