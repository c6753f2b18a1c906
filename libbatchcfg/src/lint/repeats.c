#include "lint/repeats.h"

#include "base/template.h"

/* A directive's {{project}} and an argument's $PROJECT come out alike, and so do $JOB_QUEUE and
 * the name of the only queue that the case can have. */
static const char *plain_value(const struct sweep *sweep, const struct use *use)
{
    struct arena *arena = sweep->scratch;
    const char *text = text_or(use->option->value, "");
    text = text_replace(arena, text_replace(arena, text, "{{", "${"), "}}", "}");
    struct buffer plain = {.arena = arena};
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_VARIABLE)
            buffer_format(&plain, "${%s}", text_upper(arena, token_body(arena, &token)));
        else
            buffer_append(&plain, token.start, token.length);
    string_list queues = sweep_queues(sweep);
    return queues.count == 1
               ? text_replace(arena, buffer_text(&plain), "${JOB_QUEUE}", queues.items[0])
               : buffer_text(&plain);
}

static bool have_same_value(const struct sweep *sweep, const struct use *a, const struct use *b)
{
    const char *value = plain_value(sweep, a);
    if (strstr(value, "${SHELL}")) /* which stands for any snippet */
        return text_equal(a->given->line->text, b->given->line->text);
    return text_equal(value, plain_value(sweep, b));
}

/* CIME gives a machine no other way to change a generic directive. */
static bool outranks_generic(const struct use *first, const struct use *second)
{
    return second->given->line->kind == DIRECTIVE && is_generic(first->given->line) &&
           !is_generic(second->given->line);
}

struct verdict {
    batchcfg_severity severity;
    enum rule rule;
    const char *help;
};

static struct verdict judge(const struct sweep *sweep, const struct use *first,
                            const struct use *second)
{
    if (!text_equal(first->option->key, second->option->key))
        return (struct verdict){
            WARNING, RULE_CONFLICTING_OPTIONS,
            "the last one wins silently, unless the scheduler refuses the pair"};
    enum rule rule = first->given->line->kind == second->given->line->kind ? RULE_DUPLICATE_OPTION
                                                                           : RULE_OVERRIDDEN_OPTION;
    if (have_same_value(sweep, first, second))
        return (struct verdict){NOTE, rule, "the two agree today; remove one"};
    if (rule == RULE_OVERRIDDEN_OPTION)
        return (struct verdict){WARNING, rule,
                                "the command line wins, so the directive has no effect"};
    if (outranks_generic(first, second))
        return (struct verdict){NOTE, rule, "the machine's own directive wins"};
    return (struct verdict){WARNING, rule, "the last one wins, silently"};
}

static const char *describe(const struct sweep *sweep, enum rule rule, const struct use *first,
                            const struct use *second, const struct place *at)
{
    struct linter *linter = sweep->linter;
    const char *label = option_label(linter->arena, second->option->key);
    const char *here = lint_where(linter, first->given->line->at, at);
    const char *there = lint_where(linter, second->given->line->at, at);
    if (rule == RULE_CONFLICTING_OPTIONS)
        return text_format(linter->arena, "%s at %s is undone by %s at %s", first->option->key,
                           here, label, there);
    if (rule == RULE_OVERRIDDEN_OPTION)
        return text_format(
            linter->arena,
            "%s is set by the directive at %s and overridden by the submit argument at %s", label,
            here, there);
    return text_format(linter->arena, "%s is set at %s and again at %s", label, here, there);
}

void report_repeat(const struct sweep *sweep, const struct use *first, const struct use *second)
{
    struct linter *linter = sweep->linter;
    const struct place *at = first->given->line->kind == second->given->line->kind
                                 ? blame(second->given->line, first->given->line)
                                 : blame(first->given->line, second->given->line);
    if (!lint_covers(linter, at))
        return;
    struct verdict verdict = judge(sweep, first, second);
    const char *key = second->option->key;
    if (!lint_once(linter, at,
                   text_concat(linter->arena, key, verdict.severity == NOTE ? "?" : "!")))
        return;
    struct lint_finding *finding =
        lint_report(linter, verdict.severity, at, NULL, verdict.rule, verdict.help, "%s, %s",
                    example(sweep, sweep->cell, first->given->line, second->given->line),
                    describe(sweep, verdict.rule, first, second, at));
    lint_set_gist(linter, finding, key);
}
