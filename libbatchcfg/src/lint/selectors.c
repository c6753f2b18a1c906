/* Rules for how a selector is written. */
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

static bool looks_like_glob(const char *pattern)
{
    size_t stem = strcspn(pattern, PATTERN_SPECIAL);
    return stem > 1 && is_letter(pattern[stem - 1]) && text_equal(pattern + stem, "*");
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
    else if (looks_like_glob(pattern->text))
        lint_report(linter, WARNING, node, selector->name, "bad-pattern", "for any text, write .*",
                    "the * in '%s' only repeats the letter before it", pattern->text);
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
