/* Decides whether an element's selectors and when attribute accept a case. */
#include "case/select.h"

#include "base/expression.h"
#include "base/suggest.h"
#include "case/expand.h"
#include "case/traps.h"
#include "site/markup.h"

#include <strings.h>

/* ---- One selector ---- */

/* What a selector is held against. */
struct operand {
    const char *text;
    bool logical;
};

static bool launcher_accepts(const struct selector *selector, const char *value, bool logical)
{
    if (selector->is_fallback)
        return !text_equal(value, "mpi-serial");
    return logical ? strcasecmp(selector->text, value) == 0 : text_equal(selector->text, value);
}

bool selector_accepts(const struct selector *selector, const char *value, bool logical,
                      struct findings *findings)
{
    if (selector->kind == LAUNCHER_SELECTOR)
        return launcher_accepts(selector, value, logical);
    if (logical && !selector->negated)
        return text_equal(selector->text, value);
    if (logical)
        value = text_equal(value, "TRUE") ? "True" : "False";
    if (selector->pattern->error) {
        struct place place = attribute_place(selector->at, selector->name);
        pattern_require(selector->pattern, findings, &place);
    }
    return pattern_matches(selector->pattern, value, findings, selector->at) != selector->negated;
}

static _Noreturn void refuse_unknown(struct findings *findings, const struct selector *selector)
{
    struct arena *arena = findings->arena;
    const struct variable *variable = selector->variable;
    struct place place = attribute_place(selector->at, selector->name);
    if (variable_is_known(variable) || is_cime_variable(arena, variable->name))
        refuse_missing(findings, &place, variable, "this selector");
    string_list names = variable_names(arena);
    LIST_PUSH(arena, names, "queue");
    const char *near = nearest_name(selector->name, &names);
    const char *help = how_to_set(arena, variable);
    if (near)
        help = text_format(
            arena, "did you mean '%s'? If not, %s",
            text_equal(selector->name, variable->name) ? near : text_lower(arena, near), help);
    refuse(findings, &place, RULE_UNKNOWN_SELECTOR, help,
           "the case has no variable %s for the selector '%s'", variable->name, selector->name);
}

/* Every CIME case has a compset, but many questions do not depend on it, and the user's own
 * program has none. */
static struct operand missing_operand(struct variables *variables, const struct selector *selector)
{
    struct findings *findings = variables->findings;
    if (selector->kind != LAUNCHER_SELECTOR && selector->variable != VAR(COMPSET))
        refuse_unknown(findings, selector);
    if (selector->kind == BATCH_SELECTOR && !variable_given(variables, VAR(EXE)))
        add_warning(
            findings, NULL, RULE_MISSING_VARIABLE, how_to_set(findings->arena, VAR(COMPSET)),
            "the directives depend on the compset, and none is given, so an empty one is assumed");
    return (struct operand){.text = ""};
}

static struct operand operand_of(struct variables *variables, const struct selector *selector)
{
    const struct variable *variable = selector->variable;
    if (selects_queue(selector))
        return (struct operand){.text = text_or(selector->kind == BATCH_SELECTOR
                                                    ? variables->queue_seen
                                                    : variable_settled(variables, VAR(JOB_QUEUE)),
                                                "")};
    if (text_equal(selector->name, "unit_testing")) /* false, in the spelling of the selector */
        return (struct operand){selector->text[selector->negated] == 'F' ? "FALSE" : "false",
                                selector->kind == LAUNCHER_SELECTOR};
    struct value value = variable_find(variables, variable);
    if (!value.text)
        return missing_operand(variables, selector);
    const char *text = value_fill(variables, variable->name, value);
    /* A variable that we do not know is a logical if the file treats it as one. */
    bool logical =
        value.logical || (!variable_is_known(variable) && words_hold("TRUE FALSE", selector->text));
    bool truth;
    return logical && logical_parse(text, &truth) ? (struct operand){truth ? "TRUE" : "FALSE", true}
                                                  : (struct operand){.text = text};
}

static void warn_of_missed_queue(struct variables *variables, const struct selector *selector,
                                 const char *seen)
{
    struct findings *findings = variables->findings;
    const char *queue = variable_settled(variables, VAR(JOB_QUEUE));
    if (!queue || selector_accepts(selector, queue, false, findings) ==
                      selector_accepts(selector, seen, false, findings))
        return;
    struct place place = attribute_place(selector->at, selector->name);
    add_warning(findings, &place, RULE_RELEASE_TRAP, "to change what the job gets, use `overlays`",
                "the job goes to queue '%s', but gets the directives of '%s': %s never shows a "
                "selector the job's own queue",
                queue, seen, variables->site->release.label);
}

static void warn_of_traps(struct variables *variables, const struct selector *selector,
                          struct operand operand)
{
    struct findings *findings = variables->findings;
    if (selects_queue(selector) && site_has(variables->site, SELECTORS_MISS_THE_QUEUE))
        warn_of_missed_queue(variables, selector, operand.text);
    struct trap trap = trap_logical_selector(findings->arena, selector, operand.logical);
    if (!trap.rule && !operand.logical)
        trap = trap_anchoring(findings, selector, operand.text);
    if (trap.rule) {
        struct place place = attribute_place(selector->at, selector->name);
        trap_warn(findings, &place, trap);
    }
}

/* ---- An element's selectors and its when attribute ---- */

/* Where the references of an expression get their values. */
struct expression_scope {
    struct variables *variables;
    const struct place *at;
};

const char *reference_value(struct variables *variables, const struct place *at,
                            const struct token *reference)
{
    return value_fill(variables, NULL,
                      (struct value){.text = token_text(variables->arena, reference),
                                     .kind = VALUE_REQUIRED,
                                     .at = at});
}

static const char *fill_reference(void *context, const struct token *reference)
{
    const struct expression_scope *scope = context;
    return reference_value(scope->variables, scope->at, reference);
}

static bool when_holds(struct variables *variables, const struct scope *scope)
{
    const char *assumed = variables->assumed ? map_get(variables->assumed, scope->when) : NULL;
    if (assumed)
        return text_equal(assumed, "TRUE");
    struct expression_result result =
        expression_evaluate(variables->arena, scope->when, fill_reference,
                            &(struct expression_scope){variables, scope->at});
    if (result.end == EXPRESSION_FAILED || result.end == EXPRESSION_FOREIGN)
        refuse(variables->findings, scope->at, RULE_EXPRESSION, NULL,
               "cannot evaluate '%.200s': %s", scope->when, result.text);
    return result.truth;
}

/* As in CIME, the first selector that fails decides, and those after it are not looked at. */
static bool evaluate(struct variables *variables, const struct scope *scope, string_list *reasons)
{
    struct arena *arena = variables->arena;
    struct findings *findings = variables->findings;
    FOR_EACH (const struct selector, selector, scope->selectors) {
        struct operand operand = operand_of(variables, selector);
        bool accepted = selector_accepts(selector, operand.text, operand.logical, findings);
        if (selector->kind == BATCH_SELECTOR && !findings->errors_only)
            warn_of_traps(variables, selector, operand);
        if (reasons) {
            reasons->count = accepted ? reasons->count : 0;
            LIST_PUSH(arena, *reasons,
                      text_format(arena, "%s=\"%s\" %s '%s'", selector->name, selector->text,
                                  accepted ? "accepts" : "refuses", operand.text));
        }
        if (!accepted)
            return false;
    }
    bool holds = !scope->when || when_holds(variables, scope);
    if (reasons && scope->when)
        LIST_PUSH(arena, *reasons,
                  text_format(arena, "%s is %s", scope->when, holds ? "true" : "false"));
    return holds;
}

bool scope_applies(struct variables *variables, const struct scope *scope)
{
    return evaluate(variables, scope, NULL);
}

bool scope_applies_explained(struct variables *variables, const struct scope *scope,
                             const char *topic)
{
    string_list reasons = {0};
    bool applies = evaluate(variables, scope, variables->findings->steps ? &reasons : NULL);
    explain(variables->findings, topic, applies ? TAKEN : SKIPPED, scope->at, "<%s>: %s",
            scope->element,
            reasons.count ? strings_join(variables->arena, &reasons, ", and ") : "no selectors");
    return applies;
}

/* ---- A machine's own warnings and errors ---- */

void run_checks(struct variables *variables, const clause_list *checks)
{
    FOR_EACH (struct clause, check, *checks) {
        if (!scope_applies(variables, &check->scope))
            continue;
        const struct place *at = check->scope.at;
        const char *message =
            text_squeeze(variables->arena, expand_to_text(variables, IN_RULE, at, check->text));
        if (check->is_error)
            refuse(variables->findings, at, RULE_MACHINE_RULE, NULL, "%s", message);
        add_warning(variables->findings, at, RULE_MACHINE_RULE, NULL, "%s", message);
    }
}
