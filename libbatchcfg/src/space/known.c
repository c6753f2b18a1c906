/* Fills the lines of an answer as far as their values are certain. */
#include "space/known.h"

#include "job/launcher.h"

/* ---- What the scheduler is given ---- */

/* Every case is taken to have these, so a line is not dropped for want of one. */
#define ALWAYS_SET "CASE CASEROOT CHARGE_ACCOUNT JOB_WALLCLOCK_TIME PROJECT"

static void fill_what_is_known(void *context, struct given *given)
{
    const struct viewpoint *viewpoint = context;
    const struct line *line = given->line;
    enum context place = line->kind == ARGUMENT ? IN_ARGUMENT
                         : line->block          ? IN_DIRECTIVE
                                                : IN_SCRIPT;
    struct filled filled = fill_known(viewpoint, place, given->text, line->fallback);
    bool can_be_dropped = given->origin == FROM_ARGUMENT;
    given->text = can_be_dropped && filled.has_empty ? NULL : filled.text;
    given->unknown = filled.unknown;
    FOR_EACH (const char *, name, filled.unknown)
        given->may_be_dropped |= can_be_dropped && !words_hold(ALWAYS_SET, *name);
}

given_list known_givens(const struct viewpoint *viewpoint, const struct answer *answer)
{
    struct option_sources sources = answer_sources(answer);
    struct viewpoint context = *viewpoint;
    sources.fill = fill_what_is_known;
    sources.context = &context;
    return scheduler_givens(viewpoint->job, &sources);
}

/* ---- What the launcher is given ---- */

static void add_part(const struct viewpoint *viewpoint, const struct place *at, const char *text,
                     const char *fallback, given_list *parts)
{
    struct filled filled = fill_known(viewpoint, IN_LAUNCH, text_or(text, ""), fallback);
    if (!text_is_blank(filled.text))
        LIST_PUSH(viewpoint->job->arena, *parts,
                  (struct given){.at = at,
                                 .text = filled.text,
                                 .unknown = filled.unknown,
                                 .failure = filled.failure});
}

struct uses known_launch(const struct viewpoint *viewpoint, const struct answer *answer)
{
    struct arena *arena = viewpoint->job->arena;
    const struct launcher *launcher = answer->launch.launcher;
    const struct entry *executable = &launcher->executable;
    struct viewpoint launched = *viewpoint;
    launched.settings = answer->launch.settings;
    given_list parts = {0};
    add_part(&launched, executable->at, executable->text, NULL, &parts);
    FOR_EACH (const struct clause *, argument, answer->launch.arguments)
        add_part(&launched, (*argument)->scope.at, (*argument)->text, (*argument)->fallback,
                 &parts);
    if (launcher_is_rewritten(launcher))
        LIST_PUSH(arena, parts, (struct given){.at = executable->at, .text = "$APRUN"});
    return launcher_uses(arena, parts);
}

/* ---- Snippets ---- */

static const char *output_for(const struct answer *answer, const struct worked_out *line,
                              long node_tasks)
{
    struct viewpoint viewpoint = {answer->job,    answer->space, answer->cell,
                                  line->settings, true,          node_tasks};
    return with_snippets_filled(&viewpoint, line->context, line->typed, line->fallback);
}

/* The line's new text, or NULL if it stays as it is. */
static const char *work_out(struct answer *answer, struct worked_out line)
{
    /* The environment has many snippets that only look at the job's surroundings. */
    if (!strstr(line.typed, "$SHELL{") ||
        (line.context == IN_ENVIRONMENT && !strstr(line.typed, "xmlquery") &&
         !strstr(line.typed, "$((") && !strstr(line.typed, "bc}")))
        return NULL;
    line.text = output_for(answer, &line, 0);
    if (text_equal(line.text, line.typed))
        return NULL;
    LIST_PUSH(answer->job->arena, answer->worked_out, line);
    return line.text;
}

/* The list may be the site's own, so it is copied before it is changed. */
static void work_out_lines(struct answer *answer, line_list *lines, enum context context)
{
    struct arena *arena = answer->job->arena;
    for (size_t i = 0; i < lines->count; i++) {
        const struct line *line = lines->items[i];
        struct worked_out typed = {line->text, .context = context, .fallback = line->fallback};
        const char *text = line->is_literal ? NULL : work_out(answer, typed);
        if (!text)
            continue;
        struct line *copy = arena_copy(arena, line, sizeof *line);
        copy->text = text;
        lines->items = arena_copy(arena, lines->items, lines->count * sizeof *lines->items);
        lines->capacity = lines->count;
        lines->items[i] = copy;
    }
}

/* A setting sees only those before it. One that comes out empty is not thereby unset. */
static void work_out_clauses(struct answer *answer, clause_selection *clauses, enum context context)
{
    for (size_t i = 0; i < clauses->count; i++) {
        const struct clause *clause = clauses->items[i];
        struct worked_out typed = {clause->text, NULL, context, clause->fallback,
                                   answer->launch.settings};
        if (context == IN_ENVIRONMENT)
            typed.settings.count = i;
        const char *text = work_out(answer, typed);
        if (text && (*text || context != IN_ENVIRONMENT)) {
            struct clause *copy = arena_copy(answer->job->arena, clause, sizeof *clause);
            copy->text = text;
            clauses->items[i] = copy;
        }
    }
}

void work_out_snippets(struct answer *answer)
{
    work_out_lines(answer, &answer->directives, IN_DIRECTIVE);
    work_out_lines(answer, &answer->submitted, IN_ARGUMENT);
    work_out_clauses(answer, &answer->launch.arguments, IN_LAUNCH);
    /* The lines above keep the settings as they are typed. */
    clause_selection settings = {0};
    FOR_EACH (const struct clause *, setting, answer->launch.settings)
        LIST_PUSH(answer->job->arena, settings, *setting);
    work_out_clauses(answer, &settings, IN_ENVIRONMENT);
    answer->launch.settings = settings;
}

static const char *sample(const struct answer *answer, const struct worked_out *line)
{
    static const long limits[] = {1,  2,  3,  4,  6,  8,  12,  16,  24,  28,  32, 40,
                                  48, 56, 57, 64, 65, 96, 112, 128, 129, 192, 256};
    struct buffer outputs = {.arena = answer->job->arena};
    bool differs = false;
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *output = output_for(answer, line, limits[i]);
        differs |= !text_equal(output, line->text);
        buffer_format(&outputs, "%s\n", text_squeeze(outputs.arena, output));
    }
    return differs ? buffer_text(&outputs) : "";
}

const char *for_other_limits(const struct answer *answer, const struct worked_out *line)
{
    if (!strstr(line->typed, "_PER_NODE"))
        return NULL;
    const struct space *space = answer->space;
    const char *key = text_concat(answer->job->arena, line->typed, line->text);
    const char *outputs = map_get(space->samples, key);
    if (!outputs) {
        outputs = text_copy(space->arena, sample(answer, line));
        map_put(space->arena, space->samples, text_copy(space->arena, key), outputs);
    }
    return *outputs ? outputs : NULL;
}
