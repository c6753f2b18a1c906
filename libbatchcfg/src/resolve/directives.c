#include "resolve/directives.h"

#include "resolve/expand.h"
#include "resolve/lines.h"
#include "resolve/traps.h"

const batchcfg_directive *directive_new(struct arena *arena, const struct place *at,
                                        const char *line)
{
    const char *path = at->source->path;
    batchcfg_directive directive = {
        line, text_is_utf8(path) ? text_copy(arena, path) : text_printable(arena, path), at->line};
    return arena_copy(arena, &directive, sizeof directive);
}

static const char *write_pieces(const struct expansion *expansion,
                                const struct scheduler *scheduler)
{
    struct arena *arena = expansion->variables->arena;
    struct buffer text = {.arena = arena};
    FOR_EACH (struct piece, piece, expansion->pieces)
        if (piece->kind == PIECE_CODE)
            buffer_add(&text, piece->text);
        else if (!scheduler_write_text(scheduler, &text, piece->text))
            refuse_piece(expansion, piece,
                         text_format(arena, "a directive for %s",
                                     scheduler ? scheduler->name : "this scheduler"));
    return buffer_text(&text);
}

static size_t count_options(struct arena *arena, const char *text)
{
    string_list words = strings_split(arena, text, WHITESPACE, false);
    size_t count = 0;
    FOR_EACH (const char *, word, words)
        count += **word == '-';
    return count;
}

/* A bare --account would take the next directive as its value. */
static bool lacks_project(const struct job *job, const struct expansion *expansion,
                          const char *text)
{
    if (expansion->empty != VAR(PROJECT) && expansion->empty != VAR(CHARGE_ACCOUNT))
        return false;
    if (count_options(job->arena, text) > 1)
        refuse_missing(job->findings, expansion->at, VAR(PROJECT),
                       "this directive, which holds other options too,");
    explain(job->findings, "directives", SKIPPED, expansion->at,
            "there is no project, so its directive is dropped");
    return true;
}

static void check_text(const struct job *job, const struct line *directive, const char *text)
{
    if (strchr(text, '{'))
        trap_warn(job->findings, directive->at,
                  trap_braces(job->arena, job->platform.batch->scheduler, directive->text));
    if (!strpbrk(text, "\r\n"))
        return;
    if (!strpbrk(directive->text, "\r\n"))
        refuse(job->findings, directive->at, RULE_BAD_VALUE, NULL,
               "a value in this directive holds a newline, which would start a line of its own");
    if (directive_is_broken(directive->text) || directive_is_broken(text))
        add_warning(job->findings, directive->at, RULE_BROKEN_DIRECTIVE,
                    "keep the text on the line of its tags",
                    "the directive's text holds a newline, and what follows it has no prefix");
}

const char *fill_directive(const struct job *job, const struct line *directive)
{
    const struct batch *batch = job->platform.batch;
    if (directive->is_literal)
        return directive->text;
    struct expansion expansion = {.variables = job->variables,
                                  .context = directive->block ? IN_DIRECTIVE : IN_SCRIPT,
                                  .at = directive->at,
                                  .fallback = directive->fallback};
    expand(&expansion, directive->text);
    const char *text = write_pieces(&expansion, batch_reader(batch, directive));
    if (directive->block && lacks_project(job, &expansion, text))
        return NULL;
    check_text(job, directive, text);
    return text;
}

directive_list job_directives(struct job *job)
{
    directive_list lines = {0};
    const line_list *selected = &job_lines(job)->directives;
    FOR_EACH (const struct line *, directive, *selected) {
        const char *text = fill_directive(job, *directive);
        if (text)
            LIST_PUSH(
                job->arena, lines,
                directive_new(job->arena, (*directive)->at,
                              batch_prefixed(job->arena, job->platform.batch, *directive, text)));
    }
    return lines;
}
