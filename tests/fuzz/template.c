/* Templates, their expansion and shell quoting. The first line is a user's value, which becomes
 * CASE, and the rest is a template. */
#include "harness.h"

#include "base/guard.h"
#include "base/shell.h"
#include "base/template.h"
#include "case/expand.h"
#include "job/resolver.h"

#define MARK "\1"

/* Syntax that a shell reads, but that shell_split takes as text. */
#define BEYOND_SPLITTING "#$(`<"

static void check_tokens_tile(const char *text)
{
    const char *expected = text;
    for (struct token token; template_next(&text, &token); expected += token.length) {
        REQUIRE(token.start == expected && token.length > 0);
        REQUIRE(token.body >= token.start);
        REQUIRE(token.body + token.body_length <= token.start + token.length);
    }
    REQUIRE(text == expected && *text == '\0');
}

static void check_quoting(struct arena *arena, const char *text)
{
    string_list words = {0};
    REQUIRE(shell_split(arena, shell_quote(arena, text), &words));
    REQUIRE(words.count == 1 && text_equal(words.items[0], text));
}

/* The template as shell code, with `value` written as text for each reference. NULL if refused. */
static const char *write_code(struct arena *arena, const char *template, const char *value)
{
    struct shell_writer writer = {.out = {.arena = arena}};
    for (struct token token; template_next(&template, &token);)
        if (token.kind == TOKEN_TEXT)
            buffer_append(&writer.out, token.start, token.length);
        else if (!shell_write_text(&writer, value))
            return NULL;
    return buffer_text(&writer.out);
}

/* Whatever the value holds, the code has the same words as with a harmless mark in its place. */
static void check_text_stays_text(struct arena *arena, const char *template, const char *value)
{
    const char *code = write_code(arena, template, value);
    const char *marked = write_code(arena, template, MARK);
    if (!*value || !code || !marked || strstr(template, MARK) || strpbrk(marked, BEYOND_SPLITTING))
        return;
    string_list words = {0};
    string_list expected = {0};
    REQUIRE(shell_split(arena, code, &words) == shell_split(arena, marked, &expected));
    REQUIRE(words.count == expected.count);
    for (size_t i = 0; i < words.count; i++)
        REQUIRE(text_equal(words.items[i], text_replace(arena, expected.items[i], MARK, value)));
}

static const batchcfg_site *catalogue(void)
{
    static batchcfg_site *site;
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.no_user_config = true;
    REQUIRE(site || batchcfg_site_load(&options, NULL, &site) == BATCHCFG_OK);
    return site;
}

struct attempt {
    struct expansion expansion;
    const char *template;
};

static void expand_and_quote(void *context)
{
    struct attempt *attempt = context;
    expand_formula(&attempt->expansion, attempt->template);
    pieces_as_shell(&attempt->expansion);
}

/* The request does not allow the shell, so a snippet is refused and never run. */
static void check_expansion(struct arena *arena, const char *template, const char *value)
{
    struct findings findings = {.arena = arena};
    struct table values = {0};
    table_set(arena, &values, VAR(CASE), value);
    struct request request = {.values = &values};
    const struct job *opened = job_open(arena, &findings, catalogue(), &request);
    for (enum context context = IN_VALUE; context <= IN_SCRIPT; context++) {
        struct variables variables = *opened->variables;
        struct attempt attempt = {{.variables = &variables, .context = context}, template};
        findings.list.count = 0;
        bool expanded = guard_try(expand_and_quote, &attempt);
        REQUIRE(expanded != findings_reach(&findings, BATCHCFG_ERROR));
    }
}

void fuzz_one(const struct input *input)
{
    const char *template = input->text;
    const char *value = take_line(input->arena, &template);
    check_tokens_tile(input->text);
    check_quoting(input->arena, input->text);
    check_text_stays_text(input->arena, template, value);
    check_expansion(input->arena, template, value);
}
