/* Rules for placeholders, variables and snippets, and for the form of a submit argument. */
#include "base/shell.h"
#include "base/suggest.h"
#include "base/template.h"
#include "lint/linter.h"
#include "resolve/derived.h"

static void check_placeholder(struct linter *linter, const struct xml_node *node, const char *name)
{
    struct arena *arena = linter->arena;
    const char *fallback = xml_attribute(node, "default");
    const char *variable = text_upper(arena, name);
    if (fallback) {
        lint_add(linter, WARNING, node, "default", trap_default_attribute(arena, name, fallback));
        return;
    }
    if (is_cime_placeholder(arena, name) || lint_knows_variable(linter, variable))
        return;
    bool ours =
        placeholder_named(text_lower(arena, name)) < PLACEHOLDER_COUNT || known_variable(variable);
    const char *near =
        strcmp(variable, "QUEUE") == 0 ? "job_queue" : nearest_placeholder(arena, name);
    const char *help = text_format(
        arena, "if the case has it, declare it with <!-- batchcfg: variables %s -->", variable);
    if (ours)
        help = text_concat(arena, "batchcfg fills it, but CIME does not; ", help);
    else if (near)
        help = text_format(arena, "did you mean {{ %s }}?", near);
    lint_report(linter, WARNING, node, NULL, "unknown-placeholder", help,
                "{{ %s }} is not a value that CIME has, so it becomes empty", name);
}

static void check_argument_variable(struct linter *linter, const struct xml_node *node,
                                    const char *name)
{
    if (lint_knows_variable(linter, name))
        return;
    string_list names = variable_names(linter->arena);
    const char *near = nearest_name(name, &names);
    bool usual = words_hold("HOME PWD SCRATCH LOGNAME", name);
    lint_report(
        linter, usual ? NOTE : WARNING, node, NULL, "unfilled-variable",
        near ? text_format(linter->arena, "did you mean $%s?", near)
             : text_format(linter->arena, "for the environment's value, write $ENV{%s}", name),
        "$%s is not a case variable, so it is left to the shell, where it may be empty", name);
}

static void check_snippet(struct linter *linter, const struct xml_node *node,
                          const struct token *token)
{
    const char *text = token_text(linter->arena, token);
    if (token->kind == TOKEN_TEXT && strstr(text, "$SHELL{"))
        lint_report(linter, ERROR, node, NULL, "malformed-snippet", NULL,
                    "this $SHELL{ is empty or never closed, so it goes out as typed");
    else if (token->kind == TOKEN_SNIPPET &&
             strchr(text_replace(linter->arena, text + strlen("$SHELL{"), "$ENV{", ""), '{'))
        lint_report(linter, ERROR, node, NULL, "malformed-snippet",
                    "ask ./xmlquery for values, and write $NAME for ${NAME}",
                    "CIME ends this $SHELL{} at its first }, which closes a brace inside it");
}

/* The edit needs the typed text's place, which entities and comments would make uncertain. */
static void offer_respacing(struct linter *linter, struct lint_finding *finding, const char *typed,
                            size_t length, const char *mend)
{
    const struct xml_node *node = finding->node;
    struct span content = xml_content_span(node);
    const char *raw = text_slice(linter->arena, node->place.source->text + content.start,
                                 content.end - content.start);
    const char *wrong = text_slice(linter->arena, typed, length);
    for (const char *at = raw; !strchr(raw, '<') && (at = strstr(at, wrong)); at += length) {
        size_t start = content.start + (size_t)(at - raw);
        if ((at == raw || at[-1] != '{') && at[length] != '}')
            lint_offer_edit(linter, finding, (struct span){start, start + length}, mend);
    }
}

static void check_braces(struct linter *linter, const struct xml_node *node)
{
    const char *start;
    size_t length;
    for (const char *rest = node->text;; rest = start + length) {
        struct trap trap = trap_braces(linter->arena, batch_reader(&linter->subject->batch, node),
                                       rest, &start, &length);
        if (!trap.rule)
            return;
        struct lint_finding *finding = lint_add(linter, WARNING, node, NULL, trap);
        /* With a default attribute, a mended placeholder would become that default. */
        if (finding && trap.mend && !xml_attribute(node, "default"))
            offer_respacing(linter, finding, start, length, trap.mend);
    }
}

static void check_directive(struct linter *linter, const struct xml_node *node)
{
    const char *text = node->text;
    const char *prefix = xml_attribute(node, "prefix");
    bool is_shell_line = prefix && !*prefix;
    for (struct token token; template_next(&text, &token);) {
        const char *name = token_body(linter->arena, &token);
        if (token.kind == TOKEN_PLACEHOLDER)
            check_placeholder(linter, node, name);
        else if (token.kind != TOKEN_VARIABLE)
            check_snippet(linter, node, &token);
        else if (!directive_sees_variable(name) && !is_shell_line &&
                 !text_starts(name, "PBS_")) /* Torque fills its own */
            lint_add(linter, WARNING, node, NULL, trap_directive_variable(linter->arena, name));
    }
    check_braces(linter, node);
}

static void check_argument(struct linter *linter, const struct argument *argument)
{
    const struct xml_node *node = argument->node;
    const char *text = argument->text;
    if (argument->malformed)
        lint_report(linter, ERROR, node, NULL, "malformed-argument", MALFORMED_ARGUMENT_HELP,
                    MALFORMED_ARGUMENT);
    else if (!strstr(text, "$SHELL{") && !strstr(text, "$(") && shell_bare_operator(text))
        lint_report(linter, ERROR, node, NULL, "malformed-argument", "quote the value",
                    "the command goes through a shell, which acts on this %c",
                    shell_bare_operator(text));
    const char *start;
    size_t length;
    struct trap trap = trap_argument(linter->arena, argument);
    if (!trap.rule &&
        trap_braces(linter->arena, linter->subject->batch.scheduler, text, &start, &length).rule)
        trap = (struct trap){.rule = "unfilled-variable",
                             .message =
                                 "braces are not filled in a submit argument, and go out as typed",
                             .help = "use a case variable, as $NAME"};
    lint_add(linter, WARNING, node, NULL, trap);
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_VARIABLE)
            check_argument_variable(linter, node, token_body(linter->arena, &token));
        else
            check_snippet(linter, node, &token);
}

/* The <argument> that gives the same command, or NULL. */
static const char *as_argument(struct arena *arena, const struct argument *argument)
{
    const char *text = argument->text;
    const char *space = strchr(text, ' ');
    for (const char *at = text; *at; at++)
        if (is_control(*at) || (unsigned char)*at >= 0x80) /* the file may not be in UTF-8 */
            return NULL;
    if (argument->malformed || !*text ||
        (space && (strchr(space + 1, ' ') || !space[1] || is_one_of(space[-1], "=:"))))
        return NULL;
    text = text_replace(arena, text_replace(arena, text, "&", "&amp;"), "<", "&lt;");
    return text_format(arena, "<argument>%s</argument>", text_replace(arena, text, ">", "&gt;"));
}

/* The two forms cannot be mixed, so all are converted or none. */
static void check_deprecated_form(struct linter *linter, const struct block *block)
{
    if (block->arguments.count == 0 || !xml_is(block->arguments.items[0].node, "arg"))
        return;
    struct lint_finding *finding =
        lint_report(linter, NOTE, block->settings[SUBMIT_ARGS], NULL, "deprecated-arg",
                    "write <argument>FLAG VALUE</argument>",
                    "<arg> is deprecated, and CIME warns of it in every case");
    FOR_EACH (struct argument, argument, block->arguments)
        if (!as_argument(linter->arena, argument))
            return;
    FOR_EACH (struct argument, argument, block->arguments)
        lint_offer_edit(linter, finding, xml_element_span(argument->node),
                        as_argument(linter->arena, argument));
}

void check_references(struct linter *linter, const struct block *block)
{
    FOR_EACH (struct rule, group, block->groups)
        FOR_EACH_CHILD (directive, group->node)
            check_directive(linter, directive);
    FOR_EACH (struct argument, argument, block->arguments)
        check_argument(linter, argument);
    check_deprecated_form(linter, block);
}
