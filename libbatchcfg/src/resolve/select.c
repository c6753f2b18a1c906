#include "resolve/select.h"

#include "base/suggest.h"
#include "resolve/traps.h"
#include "resolve/variables.h"
#include "xml/spans.h"

struct subject {
    const char *text;
    bool logical;
};

bool selector_accepts(const struct selector *selector, const char *value, bool logical,
                      struct findings *findings)
{
    if (logical && !selector->negated)
        return text_equal(selector->text, value);
    if (logical)
        value = text_equal(value, "TRUE") ? "True" : "False";
    if (selector->pattern->error) {
        struct place place = xml_attribute_place(selector->node, selector->name);
        pattern_require(selector->pattern, findings, &place);
    }
    return pattern_matches(selector->pattern, value, findings, &selector->node->place) !=
           selector->negated;
}

static bool is_batch_selector(const struct selector *selector)
{
    return xml_is(selector->node, "directives");
}

static const char *queue_seen(const struct job *job, const struct selector *selector)
{
    if (job->queue || !job->queue_name || !is_batch_selector(selector))
        return text_or(job->queue_name, "");
    const char *stand_in = batch_text(&job->batch, UNKNOWN_QUEUE_DIRECTIVES);
    const struct queue *fallback = batch_default_queue(&job->batch);
    return stand_in ? text_trim(job->arena, stand_in)
                    : text_or(fallback ? fallback->name : NULL, "");
}

static _Noreturn void refuse_unknown(struct job *job, const struct selector *selector)
{
    struct place place = xml_attribute_place(selector->node, selector->name);
    if (known_variable(selector->variable) || is_cime_variable(job->arena, selector->variable))
        refuse_missing(job, &place, selector->variable, "this selector");
    string_list names = variable_names(job->arena);
    LIST_PUSH(job->arena, names, "queue");
    const char *near = nearest_name(selector->name, &names);
    const char *help = how_to_set(job->arena, selector->variable);
    if (near)
        help = text_format(
            job->arena, "did you mean '%s'? If not, %s",
            text_equal(selector->name, selector->variable) ? near : text_lower(job->arena, near),
            help);
    refuse(job->findings, &place, "unknown-selector", help,
           "the case has no variable %s for the selector '%s'", selector->variable, selector->name);
}

/* Every CIME case has a compset, but many questions do not depend on it. */
static struct subject missing_compset(struct job *job, const struct selector *selector)
{
    if (is_batch_selector(selector))
        add_warning(job->findings, NULL, "missing-variable", how_to_set(job->arena, "COMPSET"),
                    "the directives depend on the compset, and none is given: taking it as empty");
    return (struct subject){.text = ""};
}

static struct subject subject_of(struct job *job, const struct selector *selector)
{
    if (text_equal(selector->name, "queue"))
        return (struct subject){.text = queue_seen(job, selector)};
    if (text_equal(selector->name, "unit_testing"))
        return (struct subject){.text = *selector->pattern->text == 'F' ? "FALSE" : "false"};
    struct value value = variable_find(job, selector->variable);
    if (!value.text && text_equal(selector->variable, "COMPSET"))
        return missing_compset(job, selector);
    if (!value.text)
        refuse_unknown(job, selector);
    const char *text = value_fill(job, selector->variable, value);
    bool truth;
    if (!logical_parse(text, &truth))
        return (struct subject){.text = text};
    /* A variable that we do not know is a logical if the file treats it as one. */
    bool logical = value_is_logical(selector->variable, value) ||
                   (!known_variable(selector->variable) &&
                    (text_equal(selector->text, "TRUE") || text_equal(selector->text, "FALSE")));
    return logical ? (struct subject){truth ? "TRUE" : "FALSE", true}
                   : (struct subject){.text = text};
}

static void warn_of_traps(struct job *job, const struct selector *selector, struct subject subject)
{
    struct trap trap = trap_logical_selector(job->arena, selector, subject.logical);
    if (!trap.rule && !subject.logical)
        trap = trap_anchoring(job->findings, selector, subject.text);
    if (trap.rule) {
        struct place place = xml_attribute_place(selector->node, selector->name);
        trap_warn(job->findings, &place, trap);
    }
}

/* As in CIME, the first selector that fails decides, and those after it are not looked at. */
static bool evaluate(struct job *job, const struct rule *rule, string_list *reasons)
{
    FOR_EACH (const struct selector, selector, rule->selectors) {
        struct subject subject = subject_of(job, selector);
        bool accepted = selector_accepts(selector, subject.text, subject.logical, job->findings);
        if (is_batch_selector(selector) && !job_is_analysed(job))
            warn_of_traps(job, selector, subject);
        if (reasons) {
            reasons->count = accepted ? reasons->count : 0;
            LIST_PUSH(job->arena, *reasons,
                      text_format(job->arena, "%s=\"%s\" %s '%s'", selector->name, selector->text,
                                  accepted ? "accepts" : "refuses", subject.text));
        }
        if (!accepted)
            return false;
    }
    bool holds = !rule->when || expression_holds(job, rule->when, rule->node, NULL);
    if (reasons && rule->when)
        LIST_PUSH(job->arena, *reasons,
                  text_format(job->arena, "%s is %s", rule->when, holds ? "true" : "false"));
    return holds;
}

bool rule_applies(struct job *job, const struct rule *rule)
{
    return evaluate(job, rule, NULL);
}

bool rule_applies_explained(struct job *job, const struct rule *rule, const char *topic)
{
    string_list reasons = {0};
    bool applies = evaluate(job, rule, job->request->options.explain ? &reasons : NULL);
    explain(job, topic, applies ? TAKEN : SKIPPED, rule->node, "<%s>: %s", rule->node->name,
            reasons.count ? strings_join(job->arena, &reasons, ", and ") : "no selectors");
    return applies;
}

node_list select_directives(struct job *job)
{
    node_list directives = {0};
    if (batch_is_none(&job->batch))
        return directives;
    FOR_EACH_BLOCK (block, &job->batch)
        FOR_EACH (struct rule, group, block->groups)
            if (rule_applies_explained(job, group, "directives"))
                FOR_EACH_CHILD (directive, group->node)
                    LIST_PUSH(job->arena, directives, directive);
    return directives;
}
