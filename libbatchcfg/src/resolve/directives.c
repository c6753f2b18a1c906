#include "resolve/directives.h"

#include "resolve/expand.h"
#include "resolve/select.h"
#include "resolve/traps.h"

const batchcfg_directive *directive_new(struct arena *arena, const struct xml_node *node,
                                        const char *line)
{
    const char *path = node->place.source->path;
    batchcfg_directive directive = {
        line, text_is_utf8(path) ? text_copy(arena, path) : text_printable(arena, path),
        node->place.line};
    return arena_copy(arena, &directive, sizeof directive);
}

static const char *write_pieces(const struct expansion *expansion,
                                const struct scheduler *scheduler)
{
    struct job *job = expansion->job;
    struct buffer text = {.arena = job->arena};
    FOR_EACH (struct piece, piece, expansion->pieces)
        if (piece->kind == PIECE_CODE)
            buffer_add(&text, piece->text);
        else if (!scheduler_write_text(scheduler, &text, piece->text))
            refuse_piece(expansion, piece,
                         text_format(job->arena, "a directive for %s",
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
static bool lacks_project(const struct expansion *expansion, const char *text)
{
    struct job *job = expansion->job;
    if (!text_equal(expansion->empty, "PROJECT") && !text_equal(expansion->empty, "CHARGE_ACCOUNT"))
        return false;
    if (count_options(job->arena, text) > 1)
        refuse_missing(job, &expansion->node->place, "PROJECT",
                       "this directive, which holds other options too,");
    explain(job, "directives", SKIPPED, expansion->node,
            "there is no project, so its directive is dropped");
    return true;
}

static void check_text(struct job *job, const struct xml_node *node, const char *text)
{
    const char *start;
    size_t length;
    if (strchr(text, '{'))
        trap_warn(job->findings, &node->place,
                  trap_braces(job->arena, job->batch.scheduler, node->text, &start, &length));
    if (!strpbrk(text, "\r\n"))
        return;
    if (!strpbrk(node->text, "\r\n"))
        refuse(job->findings, &node->place, "bad-value", NULL,
               "a value in this directive holds a newline, which would start a line of its own");
    add_warning(job->findings, &node->place, "broken-directive",
                "keep the text on the line of its tags",
                "the directive's text holds a newline, and what follows it has no prefix");
}

directive_list job_directives(struct job *job)
{
    directive_list lines = {0};
    node_list selected = select_directives(job);
    FOR_EACH (const struct xml_node *, node, selected) {
        struct expansion expansion = {.job = job, .context = IN_DIRECTIVE, .node = *node};
        expand(&expansion, (*node)->text);
        const char *text = write_pieces(&expansion, batch_reader(&job->batch, *node));
        if (lacks_project(&expansion, text))
            continue;
        check_text(job, *node, text);
        LIST_PUSH(
            job->arena, lines,
            directive_new(job->arena, *node, batch_line(job->arena, &job->batch, *node, text)));
    }
    return lines;
}
