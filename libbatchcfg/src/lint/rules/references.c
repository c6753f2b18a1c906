/* Rules for placeholders, variables and snippets, and for the form of a submit argument. */
#include "lint/rules/private.h"

#include "base/shell.h"
#include "base/suggest.h"
#include "base/template.h"
#include "case/placeholders.h"
#include "job/lines.h"
#include "shell/evaluate.h"

/* ---- Directives and submit arguments ---- */

/* A text in which placeholders are filled. */
struct fillable {
    const char *text;
    const struct place *at;
    const char *fallback; /* its default attribute, or NULL */
    bool is_ours;         /* only batchcfg reads it */
};

static void check_placeholder(struct linter *linter, const struct fillable *fillable,
                              const char *name)
{
    const struct place *at = fillable->at;
    struct arena *arena = linter->arena;
    const char *fallback = fillable->fallback;
    const char *variable = text_upper(arena, name);
    if (fallback) {
        lint_add(linter, WARNING, at, "default", trap_default_attribute(arena, name, fallback));
        return;
    }
    if (!fillable->is_ours && text_equal(name, "mem_per_node") &&
        site_has(linter->site, NO_MEM_PER_NODE))
        lint_report(linter, WARNING, at, NULL, RULE_UNKNOWN_PLACEHOLDER, NULL,
                    "%s has no {{ %s }}, so it becomes empty", linter->site->release.label, name);
    if (is_cime_placeholder(arena, name) || lint_knows_variable(linter, variable) ||
        (fillable->is_ours && placeholder_named(text_lower(arena, name))))
        return;
    bool ours = placeholder_named(text_lower(arena, name)) || known_variable(variable);
    const char *near =
        strcmp(variable, "QUEUE") == 0 ? "job_queue" : nearest_placeholder(arena, name);
    const char *help = text_format(
        arena, "if the case has it, declare it with <!-- batchcfg: variables %s -->", variable);
    if (ours)
        help = text_concat(arena, "batchcfg fills it, but CIME does not; ", help);
    else if (near)
        help = text_format(arena, "did you mean {{ %s }}?", near);
    lint_report(linter, WARNING, at, NULL, RULE_UNKNOWN_PLACEHOLDER, help,
                "{{ %s }} is not a value that CIME has, so it becomes empty", name);
}

static void check_argument_variable(struct linter *linter, const struct place *at, const char *name)
{
    if (lint_knows_variable(linter, name))
        return;
    string_list names = variable_names(linter->arena);
    const char *near = nearest_name(name, &names);
    bool usual = words_hold("HOME PWD SCRATCH LOGNAME", name);
    lint_report(
        linter, usual ? NOTE : WARNING, at, NULL, RULE_UNFILLED_VARIABLE,
        near ? text_format(linter->arena, "did you mean $%s?", near)
             : text_format(linter->arena, "for the environment's value, write $ENV{%s}", name),
        "$%s is not a case variable, so it is left to the shell, where it may be empty", name);
}

struct snippet_check {
    struct linter *linter;
    const struct place *at;
};

static const char *check_query(void *context, const char *name)
{
    const struct snippet_check *check = context;
    struct linter *linter = check->linter;
    if (lint_knows_variable(linter, name) ||
        is_cime_placeholder(linter->arena, text_lower(linter->arena, name)) ||
        !lint_once(linter, check->at, name))
        return NULL;
    string_list names = variable_names(linter->arena);
    const char *near = nearest_name(name, &names);
    lint_report(
        linter, WARNING, check->at, NULL, RULE_FAILING_SNIPPET,
        near ? text_format(linter->arena, "did you mean %s?", near)
             : text_format(linter->arena,
                           "if the case has it, declare it with <!-- batchcfg: variables %s -->",
                           name),
        "this $SHELL{} snippet asks ./xmlquery for %s, which is not a case variable", name);
    return NULL;
}

/* With no value known, every branch is followed. */
static void check_code(struct linter *linter, const struct place *at, const char *body)
{
    struct buffer code = {.arena = linter->arena};
    for (struct token token; template_next(&body, &token);)
        if (token.kind == TOKEN_PLACEHOLDER || token.kind == TOKEN_ENVIRONMENT)
            buffer_add(&code, "${unknown}");
        else
            buffer_append(&code, token.start, token.length);
    struct shell_world world = {&(struct snippet_check){linter, at}, .query = check_query};
    struct shell_result result = shell_evaluate(linter->arena, buffer_text(&code), &world);
    if (result.mistake && lint_once(linter, at, rule_table[RULE_FAILING_SNIPPET].name))
        lint_report(linter, WARNING, at, NULL, RULE_FAILING_SNIPPET, NULL,
                    "this $SHELL{} snippet %s", result.mistake);
    const char *sign = result.text_comparison;
    if (sign)
        lint_report(linter, WARNING, at, NULL, RULE_TEXT_COMPARISON,
                    *sign == '<' ? "for numbers, write -lt" : "for numbers, write -gt",
                    "the %s in this snippet's test does not compare numbers: as text, 112 comes "
                    "before 56",
                    sign);
}

static void check_snippet(struct linter *linter, const struct place *at, const struct token *token)
{
    const char *text = token_text(linter->arena, token);
    if (token->kind == TOKEN_TEXT && strstr(text, "$SHELL{"))
        lint_report(linter, ERROR, at, NULL, RULE_MALFORMED_SNIPPET, NULL,
                    "this $SHELL{ is empty or never closed, so it goes out as typed");
    else if (token->kind == TOKEN_SNIPPET &&
             strchr(text_replace(linter->arena, text + strlen("$SHELL{"), "$ENV{", ""), '{'))
        lint_report(linter, ERROR, at, NULL, RULE_MALFORMED_SNIPPET,
                    "ask ./xmlquery for values, and write $NAME for ${NAME}",
                    "CIME ends this $SHELL{} at its first }, which closes a brace inside it");
    else if (token->kind == TOKEN_SNIPPET)
        check_code(linter, at, token_body(linter->arena, token));
}

/* The edit needs the typed text's place, which entities and comments would make uncertain. */
static void offer_respacing(struct linter *linter, struct lint_finding *finding, const char *typed,
                            size_t length, const char *correction)
{
    const struct place *at = finding->at;
    struct span content = content_span(at);
    const char *raw =
        text_slice(linter->arena, at->source->text + content.start, content.end - content.start);
    const char *wrong = text_slice(linter->arena, typed, length);
    for (const char *at = raw; !strchr(raw, '<') && (at = strstr(at, wrong)); at += length) {
        size_t start = content.start + (size_t)(at - raw);
        if ((at == raw || at[-1] != '{') && at[length] != '}')
            lint_offer_edit(linter, finding, (struct span){start, start + length}, correction);
    }
}

static void check_braces(struct linter *linter, const struct fillable *fillable,
                         const struct scheduler *scheduler)
{
    struct trap trap;
    for (const char *rest = fillable->text;
         (trap = trap_braces(linter->arena, scheduler, rest)).rule; rest += trap.span.end) {
        struct lint_finding *finding = lint_add(linter, WARNING, fillable->at, NULL, trap);
        /* With a default attribute, a corrected placeholder would become that default. */
        if (finding && trap.correction && !fillable->fallback)
            offer_respacing(linter, finding, rest + trap.span.start,
                            trap.span.end - trap.span.start, trap.correction);
    }
}

static void check_directive(struct linter *linter, const struct line *directive)
{
    const struct place *at = directive->at;
    const char *text = directive->text;
    const char *prefix = directive->prefix;
    struct fillable fillable = {text, at, directive->fallback, directive->block->is_overlay};
    bool is_shell_line = prefix && !*prefix;
    for (struct token token; template_next(&text, &token);) {
        const char *name = token_body(linter->arena, &token);
        if (token.kind == TOKEN_PLACEHOLDER)
            check_placeholder(linter, &fillable, name);
        else if (token.kind != TOKEN_VARIABLE)
            check_snippet(linter, at, &token);
        else if (!directive_sees_variable(name) &&
                 !directive_sees_primary_job(&linter->site->release, name) && !is_shell_line &&
                 !text_starts(name, "PBS_")) /* Torque fills its own */
            lint_add(linter, WARNING, at, NULL, trap_directive_variable(linter->arena, name));
    }
    check_braces(linter, &fillable, batch_reader(linter->platform->batch, directive));
}

static void check_argument(struct linter *linter, const struct line *argument)
{
    const struct place *at = argument->at;
    const char *text = lint_text_of(linter, argument);
    if (argument->malformed)
        lint_report(linter, ERROR, at, NULL, RULE_MALFORMED_ARGUMENT, MALFORMED_ARGUMENT_HELP,
                    MALFORMED_ARGUMENT);
    else if (!strstr(text, "$SHELL{") && !strstr(text, "$(") && shell_bare_operator(text))
        lint_report(
            linter, ERROR, at, NULL, RULE_MALFORMED_ARGUMENT, "quote the value",
            "the submit command goes through a shell, which treats this %c as its own syntax",
            shell_bare_operator(text));
    struct line as_read = *argument;
    as_read.text = text;
    struct trap trap = trap_argument(linter->arena, &as_read);
    if (!trap.rule && trap_braces(linter->arena, linter->platform->batch->scheduler, text).rule)
        trap = (struct trap){.rule = RULE_UNFILLED_VARIABLE,
                             .message =
                                 "braces are not filled in a submit argument, and go out as typed",
                             .help = "use a case variable, as $NAME"};
    lint_add(linter, WARNING, at, NULL, trap);
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_VARIABLE)
            check_argument_variable(linter, at, token_body(linter->arena, &token));
        else
            check_snippet(linter, at, &token);
}

/* The <argument> that gives the same command, or NULL. */
static const char *as_argument(struct arena *arena, const struct line *argument)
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

/* Files that cannot be dated count as current. But CESM 2 would ignore every <argument>. */
static bool surely_reads_argument(const struct batchcfg_site *site)
{
    if (site->options.release || site->options.srcroot)
        return true;
    FOR_EACH (const struct block *, block, site->blocks)
        if ((*block)->arguments.count > 0 && !(*block)->arguments.items[0]->flag)
            return true;
    return false;
}

/* The two forms cannot be mixed, so all are converted or none. */
static void check_deprecated_form(struct linter *linter, const struct block *block)
{
    if (block->arguments.count == 0 || !block->arguments.items[0]->flag ||
        lint_argument_is_named(linter, block->arguments.items[0]))
        return;
    bool is_sure = block->is_overlay || surely_reads_argument(linter->site);
    struct lint_finding *finding = lint_report(
        linter, NOTE, block->settings[SUBMIT_ARGS].at, NULL, RULE_DEPRECATED_ARG,
        is_sure
            ? "write <argument>FLAG VALUE</argument>"
            : "write <argument>FLAG VALUE</argument>, unless this file is for CESM 2 or E3SM 2.0",
        "<arg> is deprecated, and CIME warns of it in every case");
    FOR_EACH (const struct line *, argument, block->arguments)
        if (!is_sure || !as_argument(linter->arena, *argument))
            return;
    FOR_EACH (const struct line *, argument, block->arguments)
        lint_offer_edit(linter, finding, element_span((*argument)->at),
                        as_argument(linter->arena, *argument));
}

void check_references(struct linter *linter, const struct block *block)
{
    FOR_EACH (const struct group *, group, block->groups)
        FOR_EACH (const struct line *, directive, (*group)->lines)
            check_directive(linter, *directive);
    FOR_EACH (const struct line *, argument, block->arguments)
        check_argument(linter, *argument);
    check_deprecated_form(linter, block);
}

/* ---- Launchers and the environment ---- */

static bool machine_exports(const struct machine *machine, const char *name)
{
    FOR_EACH (const struct environment_group, group, machine->environment)
        FOR_EACH (const struct clause, setting, group->settings)
            if (text_equal(setting->name, name))
                return true;
    return false;
}

/* The job's shell fills any other name, so only a slip of a case variable's is a sign. */
static void check_launch_variable(struct linter *linter, const struct place *at, const char *name)
{
    if (strlen(name) <= strlen("CASE") || !text_equal(name, text_upper(linter->arena, name)) ||
        lint_knows_variable(linter, name) || machine_exports(linter->platform->machine, name))
        return;
    string_list names = variable_names(linter->arena);
    const char *meant = slip_of(name, &names);
    if (meant && !text_equal(meant, name))
        lint_report(linter, WARNING, at, NULL, RULE_UNFILLED_VARIABLE,
                    text_format(linter->arena, "did you mean $%s?", meant),
                    "$%s is not a case variable, so it is left to the shell, where it may be empty",
                    name);
}

/* Here placeholders are filled before snippets are run, so a snippet may hold them. */
static void check_launch_snippet(struct linter *linter, const struct fillable *fillable,
                                 const struct token *snippet)
{
    struct buffer filled = {.arena = linter->arena};
    const char *body = token_body(linter->arena, snippet);
    for (struct token token; template_next(&body, &token);)
        if (token.kind == TOKEN_PLACEHOLDER)
            check_placeholder(linter, fillable, token_body(linter->arena, &token));
        else
            buffer_append(&filled, token.start, token.length);
    const char *text = text_format(linter->arena, "$SHELL{ %s}", buffer_text(&filled));
    check_snippet(
        linter, fillable->at,
        &(struct token){TOKEN_SNIPPET, text, strlen(text), snippet->body, snippet->body_length});
}

static void check_launch_text(struct linter *linter, const char *text, const struct place *at,
                              const char *fallback, bool is_command)
{
    struct fillable fillable = {text, at, fallback, lint_machine_is_ours(linter)};
    if (!text || !lint_covers(linter, at))
        return;
    for (struct token token; template_next(&text, &token);)
        if (token.kind == TOKEN_PLACEHOLDER)
            check_placeholder(linter, &fillable, token_body(linter->arena, &token));
        else if (token.kind == TOKEN_SNIPPET)
            check_launch_snippet(linter, &fillable, &token);
        else if (token.kind == TOKEN_TEXT)
            check_snippet(linter, at, &token);
        else if (token.kind == TOKEN_VARIABLE && is_command)
            check_launch_variable(linter, at, token_body(linter->arena, &token));
    check_braces(linter, &fillable, linter->platform->batch->scheduler);
}

void check_machine_references(struct linter *linter)
{
    const struct machine *machine = linter->platform->machine;
    FOR_EACH (const struct launcher, launcher, machine->launchers) {
        const struct entry *entries[] = {&launcher->executable, &launcher->run_exe,
                                         &launcher->run_misc_suffix};
        for (size_t i = 0; i < COUNT_OF(entries); i++)
            check_launch_text(linter, entries[i]->text, entries[i]->at, NULL, true);
        FOR_EACH (const struct clause, argument, launcher->arguments)
            check_launch_text(linter, argument->text, argument->scope.at, argument->fallback, true);
    }
    FOR_EACH (const struct environment_group, group, machine->environment)
        FOR_EACH (const struct clause, setting, group->settings)
            check_launch_text(linter, setting->text, setting->scope.at, setting->fallback, false);
}

/* ---- What an older release of CIME reads differently ---- */

bool lint_drops_argument(const struct linter *linter, const struct line *line)
{
    if (line->kind != ARGUMENT || !argument_is_named(linter->site, line) ||
        text_is_blank(line->value))
        return false;
    const char *name = line->value + (*line->value == '$');
    return !strchr(name, '$') && !lint_knows_variable(linter, name);
}

static void check_argument_form(struct linter *linter, const struct line *argument)
{
    const struct batchcfg_site *site = linter->site;
    const char *release = site->release.label;
    if (!argument->flag && site_has(site, ARGUMENT_IS_UNREAD))
        lint_report(linter, WARNING, argument->at, NULL, RULE_RELEASE_TRAP,
                    "write it as <arg flag=\"...\" name=\"...\"/>",
                    "%s does not read <argument>, so '%s' is left out", release, argument->text);
    if (lint_drops_argument(linter, argument))
        lint_report(linter, WARNING, argument->at, "name", RULE_RELEASE_TRAP,
                    "put fixed text in the flag attribute, and leave out the name",
                    "this argument is dropped: %s takes '%s' for the name of a variable", release,
                    argument->value + (*argument->value == '$'));
}

static void check_queue(struct linter *linter, const struct queue *queue)
{
    if (queue->default_time.form && site_has(linter->site, ONLY_WALLTIMEMAX))
        lint_report(linter, WARNING, queue->at, "walltimedef", RULE_RELEASE_TRAP, NULL,
                    "%s does not read walltimedef, so a job with no walltime gets walltimemax",
                    linter->site->release.label);
}

static void note_doubt(struct linter *linter)
{
    const struct release *release = &linter->site->release;
    if (release->is_doubtful)
        lint_report(linter, NOTE, release->at, NULL, RULE_RELEASE_TRAP,
                    "to choose the rules, use `release`",
                    "the rules of the current release are assumed, and older forms are let "
                    "through, since %s",
                    release->evidence);
}

void check_release_traps(struct linter *linter, const struct block *block)
{
    if (block->is_overlay || block->at->source->builtin) /* which CIME never reads */
        return;
    note_doubt(linter);
    FOR_EACH (const struct line *, argument, block->arguments)
        check_argument_form(linter, *argument);
    FOR_EACH (const struct queue *, queue, block->queues)
        check_queue(linter, *queue);
}
