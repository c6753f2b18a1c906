#include "job/launcher.h"

#include "base/files.h"
#include "base/shell.h"
#include "case/select.h"
#include "site/markup.h"

/* ---- Choosing it ---- */

static bool is_fallback(const struct launcher *launcher)
{
    FOR_EACH (const struct selector, selector, launcher->scope.selectors)
        if (selector->is_fallback)
            return true;
    return false;
}

static size_t attribute_count(const struct launcher *launcher)
{
    return launcher->scope.selectors.count + (launcher->scope.when != NULL);
}

static bool outranks(const struct launcher *a, const struct launcher *b)
{
    return is_fallback(a) == is_fallback(b) ? attribute_count(a) > attribute_count(b)
                                            : is_fallback(b);
}

const struct launcher *choose_launcher(struct variables *variables)
{
    struct findings *findings = variables->findings;
    const struct machine *machine = variables->machine;
    const struct launcher *best = NULL;
    FOR_EACH (const struct launcher, launcher, machine->launchers) {
        if (!scope_applies(variables, &launcher->scope)) {
            scope_applies_explained(variables, &launcher->scope, "launch");
            continue;
        }
        bool better = !best || outranks(launcher, best);
        if (best)
            explain(findings, "launch", SKIPPED, (better ? best : launcher)->scope.at,
                    "<mpirun>: it matches, but another comes first or is more specific");
        best = better ? launcher : best;
    }
    const char *mpilib = text_or(variable_settled(variables, VAR(MPILIB)), "");
    if (best)
        explain(findings, "launch", TAKEN, best->scope.at, "<mpirun>: the best match");
    else if (!text_equal(mpilib, "mpi-serial"))
        refuse(findings, machine->at, RULE_NO_LAUNCHER,
               "add one to its config_machines.xml, or add `MPI_RUN_COMMAND=COMMAND`",
               "%s has no <mpirun> for compiler '%s' and MPI library '%s'", machine->name,
               text_or(variable_settled(variables, VAR(COMPILER)), ""), mpilib);
    return best;
}

bool launcher_is_rewritten(const struct launcher *launcher)
{
    return strstr(text_or(launcher->executable.text, ""), "aprun") &&
           !text_equal(launcher->aprun_mode, "ignore");
}

/* ---- The program that it starts ---- */

/* CIME compares these as plain text. It holds `threaded` against a logical, which no text equals.
 */
static bool is_named_exactly(const struct variables *variables, const struct launcher *launcher)
{
    FOR_EACH (const struct selector, selector, launcher->scope.selectors)
        if (*selector->text && words_hold("compiler mpilib threaded", selector->name) &&
            (text_equal(selector->name, "threaded") ||
             !text_equal(selector->text, variable_settled(variables, selector->variable))))
            return false;
    return true;
}

static void take_program(struct program *program, const struct launcher *launcher)
{
    if (launcher->run_exe.at)
        program->run_exe = *launcher->run_exe.text ? &launcher->run_exe : NULL;
    if (launcher->run_misc_suffix.at)
        program->run_misc_suffix =
            *launcher->run_misc_suffix.text ? &launcher->run_misc_suffix : NULL;
}

/* CIME takes both out of every <mpirun> when it creates the case, and keeps the last that fit. Any
 * that a case directory still has is its launcher's own. */
struct program choose_program(struct variables *variables, const struct launcher *chosen)
{
    const struct machine *machine = variables->machine;
    struct program program = {0};
    if (chosen && machine->at && typed_attribute(machine->at, "format"))
        return (struct program){chosen->run_exe.at ? &chosen->run_exe : NULL,
                                chosen->run_misc_suffix.at ? &chosen->run_misc_suffix : NULL};
    bool stays = variables->site->is_case || site_has(variables->site, RUN_EXE_STAYS_WITH_LAUNCHER);
    FOR_EACH (const struct launcher, launcher, machine->launchers)
        if (stays ? launcher == chosen : is_named_exactly(variables, launcher))
            take_program(&program, launcher);
    return program;
}

#define BETWEEN_NAMES WHITESPACE ";&'\""

/* ---- Where its options start ---- */

struct options_start {
    size_t part;
    const char *rest; /* of that part, after the name */
    const char *name; /* NULL if no known launcher is there */
};

static bool is_launcher(struct arena *arena, const char *name)
{
    return launcher_by_command(name) ||
           words_hold(usual_launchers, text_slice(arena, name, strcspn(name, "._")));
}

/* The first launcher of the last command that has one, as in "date; time srun". */
static struct options_start find_known(struct arena *arena, const given_list *parts)
{
    struct options_start start = {0};
    bool is_sought = true;
    for (size_t i = 0; i < parts->count; i++)
        for (const char *at = parts->items[i].text; *at; at += *at != '\0') {
            size_t length = strcspn(at, BETWEEN_NAMES);
            const char *name = path_name(text_slice(arena, at, length));
            at += length;
            if (is_sought && is_launcher(arena, name)) {
                start = (struct options_start){i, at, name};
                is_sought = false;
            }
            is_sought |= is_one_of(*at, ";&");
        }
    return start;
}

/* Failing that, it is the first word. One with a reference stays, since it may hold options. */
static struct options_start find_start(struct arena *arena, const given_list *parts)
{
    struct options_start start = find_known(arena, parts);
    if (start.name && !text_equal(start.name, "flux"))
        return start;
    const char *text = text_or(start.rest, parts->items[0].text); /* flux has a subcommand */
    text += strspn(text, WHITESPACE);
    size_t length = shell_word_length(text);
    start.rest = strcspn(text, "$`") < length ? text : text + length;
    return start;
}

static given_list after_start(struct arena *arena, const struct scheduler *reader,
                              const given_list *parts, struct options_start start)
{
    given_list lines = {0};
    LIST_PUSH(arena, lines, parts->items[start.part]);
    lines.items[0].text = start.rest;
    for (size_t i = start.part + 1; i < parts->count; i++)
        given_add(arena, reader, &lines, parts->items[i]);
    return lines;
}

/* ---- Where they may end, if there is no table ---- */

static const char *next_word(const char *text)
{
    text += shell_word_length(text);
    return text + strspn(text, WHITESPACE);
}

static bool looks_like_program(const char *word)
{
    return *word == '/' || text_starts(word, "./") || text_ends(word, ".sh") ||
           text_ends(word, ".py");
}

/* Where the first of an option's words starts that may rather be a program, or else its end. */
static size_t program_in(struct arena *arena, const char *text, const struct option *option)
{
    const char *word = text + option->words.start;
    if (option->fault != OPTION_UNKNOWN || text_equal(option->typed, "--"))
        return option->words.start;
    int values =
        words_hold(usual_launcher_pairs, option->typed) ? 2 : word[strlen(option->typed)] != '=';
    while ((word = next_word(word)) < text + option->words.end)
        if (values-- == 0 || looks_like_program(text_slice(arena, word, shell_word_length(word))))
            return (size_t)(word - text);
    return option->words.end;
}

static const char *first_program(struct arena *arena, const char *text)
{
    const char *outline = options_outline(arena, text); /* in which a placeholder is one word */
    option_list options = options_parse(arena, NULL, text);
    FOR_EACH (const struct option, option, options) {
        size_t start = program_in(arena, outline, option);
        if (start < option->words.end)
            return text + start;
    }
    return NULL;
}

static given_list with_doubts(struct arena *arena, const given_list *lines)
{
    given_list cut = {0};
    const char *doubt = NULL;
    FOR_EACH (const struct given, line, *lines) {
        struct given rest = *line;
        const char *program = doubt ? NULL : first_program(arena, line->text);
        if (program) {
            LIST_PUSH(arena, cut, *line);
            LIST_LAST(cut).text = text_slice(arena, line->text, (size_t)(program - line->text));
            rest.text = program;
            doubt = text_format(arena, "'%.*s' may be a wrapper, which gets the options after it",
                                (int)shell_word_length(program), program);
        }
        rest.doubt = doubt;
        LIST_PUSH(arena, cut, rest);
    }
    return cut;
}

struct uses launcher_uses(struct arena *arena, given_list parts)
{
    if (parts.count == 0)
        return (struct uses){0};
    FOR_EACH (struct given, part, parts)
        part->origin = FROM_COMMAND;
    struct options_start start = find_start(arena, &parts);
    const struct scheduler *reader = start.name ? launcher_by_command(start.name) : NULL;
    given_list lines = after_start(arena, reader, &parts, start);
    return uses_read(arena, reader, reader ? lines : with_doubts(arena, &lines));
}
