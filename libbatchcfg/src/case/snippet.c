/* Gives a $SHELL{} snippet the case's values, and takes its output from the evaluator or a shell.
 */
#include "case/snippet.h"

#include "base/files.h"
#include "base/process.h"
#include "base/shell.h"
#include "case/placeholders.h"
#include "shell/evaluate.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- What a snippet sees of the case ---- */

struct snippet {
    const struct expansion *body;
    struct variables *variables;
    const char *code;
    struct map answers;     /* of ./xmlquery: name -> value */
    const char *unanswered; /* the first name that it had no value for, or NULL */
};

const char *snippet_query(struct variables *variables, const char *name)
{
    if (words_hold("CORES_PER_TASK TASKS_PER_NUMA", name))
        return placeholder_named(text_lower(variables->arena, name))->value(variables);
    return variable_get(variables, variable_named(variables->arena, name));
}

static const char *answer_query(void *context, const char *name)
{
    struct snippet *snippet = context;
    const char *value = snippet_query(snippet->variables, name);
    if (value)
        map_put(snippet->variables->arena, &snippet->answers, name, value);
    else
        snippet->unanswered = text_or(snippet->unanswered, name);
    return value;
}

/* Only what CIME or the machine's file puts into the environment. */
static const char *exported_value(void *context, const char *name)
{
    const struct snippet *snippet = context;
    const struct expansion_hooks *hooks = snippet->body->hooks;
    if (text_equal(name, "CIMEROOT"))
        return variable_get(snippet->variables, VAR(CIMEROOT));
    if (hooks && hooks->exported)
        return hooks->exported(hooks->context, snippet->body->context, name);
    return exported_by_cime(snippet->variables, name);
}

/* Only these are given to a real shell: working out any other value might fail needlessly. */
static string_list names_in(struct arena *arena, const char *code)
{
    string_list names = {0};
    for (const char *at = code; *at; at += greatest(1, (long)text_word_length(at)))
        if (is_word(*at) && !is_digit(*at))
            strings_add_new(arena, &names, text_slice(arena, at, text_word_length(at)));
    return names;
}

/* ---- Running one ---- */

enum { OPEN_FOLDERS = 16 };

/* A snippet's own status can hide a failed query, so a query that fails leaves its name here. */
#define UNANSWERED ".unanswered"

static const char xmlquery_start[] =
    "#!/bin/sh\n"
    "bare= name=\n"
    "for word; do\n"
    "    case $word in --value | -value) bare=1 ;; -*) ;; *) name=$word ;; esac\n"
    "done\n"
    "case $name in\n";

static const char xmlquery_end[] =
    "*) printf '%s' \"$name\" >\"$BATCHCFG_FOLDER/" UNANSWERED "\"; exit 1 ;;\n"
    "esac\n"
    "[ -n \"$bare\" ] || value=\"\t$name: $value\n\"\n"
    "printf '%s' \"$value\"\n";

/* The shell is given the folder, the snippet and the text of ./xmlquery. It answers that command
 * itself, so nothing is executed from the folder, which may be mounted noexec. The file is only for
 * a program such as xargs. The shell writes it, because a file that one of the host's threads has
 * open while another spawns is "busy". */
static const char prologue[] =
    "cd \"$0\" || exit\n"
    "export BATCHCFG_FOLDER=\"$0\"\n"
    "batchcfg_answers=$2\n"
    "batchcfg_query() (set +eu; unset IFS; eval \"$batchcfg_answers\")\n"
    "if [ -n \"$2\" ]; then\n"
    "    printf '%s' \"$2\" >xmlquery && command -p chmod u+x xmlquery || exit\n"
    "    if [ -n \"${BASH_VERSION-}\" ]; then\n"
    "        set +o posix\n"
    "        eval './xmlquery() { batchcfg_query \"$@\"; }' || exit\n"
    "    else\n"
    "        alias ./xmlquery=batchcfg_query || exit\n"
    "    fi\n"
    "fi\n"
    "eval \"set --; $1\"";

/* CIME runs `sh`, which on its machines is bash, and real snippets rely on that. */
static const char best_shell[] =
    "command -v bash >/dev/null && exec bash \"$@\"; exec /bin/sh \"$@\"";

static const char *xmlquery_script(struct variables *variables, const char *command)
{
    struct arena *arena = variables->arena;
    struct buffer script = {.arena = arena};
    buffer_add(&script, xmlquery_start);
    string_list names = names_in(arena, command);
    FOR_EACH (const char *, name, names) {
        const char *value = snippet_query(variables, *name);
        if (value)
            buffer_format(&script, "%s) value=%s ;;\n", *name, shell_quote(arena, value));
    }
    buffer_add(&script, xmlquery_end);
    return buffer_text(&script);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type, (void)position;
    remove(path);
    return 0;
}

static void remove_folder(void *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* It is removed when the arena goes. */
static const char *make_folder(struct arena *arena, struct findings *findings,
                               const struct surroundings *surroundings)
{
    const char *parent = surroundings_get(surroundings, "TMPDIR");
    parent = path_absolute(arena, text_is_blank(parent) ? "/tmp" : parent);
    char *path = (char *)text_concat(arena, parent, "/batchcfg-XXXXXX");
    if (!mkdtemp(path))
        refuse_io(findings, "make a temporary folder in", parent, errno);
    arena_defer(arena, remove_folder, path);
    return path;
}

static unsigned timeout_of(const struct variables *variables)
{
    unsigned timeout = variables->options->shell_timeout_ms;
    return timeout ? timeout : DEFAULT_SHELL_TIMEOUT_MS;
}

static void check_result(struct variables *variables, const struct place *at,
                         struct process_result result)
{
    if (result.end == PROCESS_TIMED_OUT)
        refuse(
            variables->findings, at, RULE_SHELL_FAILED, "raise the limit with `shell_timeout_ms`",
            "the $SHELL{} snippet timed out after %u ms, and was stopped", timeout_of(variables));
    if (result.end == PROCESS_TOO_LOUD)
        refuse(variables->findings, at, RULE_LIMIT, NULL,
               "the $SHELL{} snippet printed more than the limit of %d MiB", MAX_TEXT_SIZE >> 20);
    if (result.status != 0)
        refuse(variables->findings, at, RULE_SHELL_FAILED, NULL,
               "the $SHELL{} snippet failed with status %d%s%.2000s", result.status,
               *result.errors ? ": " : "", result.errors);
    if (!text_is_utf8(result.output))
        refuse(variables->findings, at, RULE_SHELL_FAILED, NULL,
               "the output of the $SHELL{} snippet is not UTF-8");
    /* Without an answer from ./xmlquery, an `if` takes its other branch and succeeds. */
    if (*result.errors && (!*result.output || strstr(result.errors, "xmlquery")))
        refuse(variables->findings, at, RULE_SHELL_FAILED, NULL,
               "the $SHELL{} snippet gave no answer that can be trusted: %.2000s", result.errors);
    if (*result.errors)
        add_warning(variables->findings, at, RULE_SHELL_FAILED, NULL,
                    "the $SHELL{} snippet complained: %.2000s", result.errors);
}

static const char *run(struct variables *variables, const struct place *at, const char *command,
                       string_list environment)
{
    const char *xmlquery = strstr(command, "xmlquery") ? xmlquery_script(variables, command) : "";
    struct arena *scratch = arena_child(variables->arena);
    const char *folder = make_folder(scratch, variables->findings, &variables->site->surroundings);
    const char *argv[] = {"/bin/sh", "-c",   best_shell, "sh",     "-c",
                          prologue,  folder, command,    xmlquery, NULL};
    struct process process = {.argv = argv,
                              .inherited = variables->site->surroundings.environment,
                              .environment = environment,
                              .timeout_ms = timeout_of(variables),
                              .supervised = true};
    struct process_result result = process_run(variables->arena, variables->findings, &process);
    const char *unanswered = path_join(scratch, folder, UNANSWERED);
    if (file_exists(unanswered))
        refuse_missing(
            variables->findings, at,
            variable_named(variables->arena,
                           path_read(variables->arena, variables->findings, unanswered)->text),
            "the snippet's ./xmlquery");
    arena_reset(scratch);
    check_result(variables, at, result);
    return result.output;
}

static const char *run_once(struct snippet *snippet)
{
    struct variables *variables = snippet->variables;
    struct arena *arena = variables->arena;
    string_list environment = {0};
    string_list names = names_in(arena, text_concat(arena, "CIMEROOT ", snippet->code));
    FOR_EACH (const char *, name, names) {
        const char *value = exported_value(snippet, *name);
        if (value)
            LIST_PUSH(arena, environment, text_format(arena, "%s=%s", *name, value));
    }
    const char *key = text_concat(arena, strings_join(arena, &environment, "\n"), snippet->code);
    const char *output = map_get(&variables->snippet_outputs, key);
    if (!output) {
        output = run(variables, snippet->body->at, snippet->code, environment);
        map_put(arena, &variables->snippet_outputs, key, output);
    }
    return output;
}

/* ---- Its output ---- */

static const char *output_of(struct snippet *snippet, const struct shell_result *result)
{
    struct variables *variables = snippet->variables;
    const struct place *at = snippet->body->at;
    if (!result->obstacle) {
        const char *output = text_trim(variables->arena, result->output);
        check_result(
            variables, at,
            (struct process_result){.status = result->status, .output = output, .errors = ""});
        return output;
    }
    if (variables->options->allow_shell)
        return run_once(snippet);
    if (snippet->unanswered)
        refuse_missing(variables->findings, at,
                       variable_named(variables->arena, snippet->unanswered),
                       "the snippet's ./xmlquery");
    refuse(variables->findings, at, RULE_SHELL_NOT_ALLOWED,
           "if you trust the file, add `allow_shell`",
           "the answer needs a $SHELL{} snippet that only a shell can work out, because it %s",
           result->obstacle);
}

/* The job's shell may not be in the case's folder, so each query is replaced by its answer. NULL if
 * one is left. */
static const char *without_queries(const struct snippet *snippet)
{
    struct arena *arena = snippet->variables->arena;
    const char *code = snippet->code;
    FOR_EACH (const char *, name, snippet->answers.keys) {
        const char *value = map_get(&snippet->answers, *name);
        for (const char *end = "`)"; *end && shell_is_plain(value) && *value != '-'; end++)
            code = text_replace(arena, code,
                                text_format(arena, "./xmlquery --value %s%c", *name, *end),
                                text_format(arena, "echo %s%c", value, *end));
    }
    return strstr(code, "xmlquery") ? NULL : code;
}

/* The user's texts that the snippet was given, and that a shell would take for code. */
static string_list awkward_texts(const struct snippet *snippet)
{
    struct arena *arena = snippet->variables->arena;
    string_list texts = {0};
    FOR_EACH (const struct piece, piece, snippet->body->pieces)
        if (piece->kind == PIECE_TEXT && !shell_is_plain(piece->text))
            LIST_PUSH(arena, texts, piece->text);
    FOR_EACH (const char *, name, snippet->answers.keys) {
        const char *value = map_get(&snippet->answers, *name);
        if (!shell_is_plain(value) && !(variable_named(arena, *name)->traits & COMMAND))
            LIST_PUSH(arena, texts, value);
    }
    return texts;
}

/* Where the first of the texts comes out again, with its spaces or without, and how long it is. */
static struct span find_text(struct arena *arena, const char *output, const string_list *texts)
{
    struct span first = {strlen(output), strlen(output)};
    FOR_EACH (const char *, text, *texts) {
        const char *form = strstr(output, *text) ? *text : text_squeeze(arena, *text);
        const char *found = text_is_blank(form) ? NULL : strstr(output, form);
        if (found && (size_t)(found - output) < first.start)
            first =
                (struct span){(size_t)(found - output), (size_t)(found - output) + strlen(form)};
    }
    return first;
}

void snippet_add(struct expansion *outer, const struct expansion *body, enum piece_kind kind,
                 const char *name)
{
    struct arena *arena = outer->variables->arena;
    struct snippet snippet = {body, outer->variables, pieces_as_shell(body), {0}, NULL};
    struct shell_world world = {&snippet, .variable = exported_value, .query = answer_query};
    struct shell_result result = shell_evaluate(arena, snippet.code, &world);
    bool can_wait = result.obstacle && outer->context == IN_ENVIRONMENT &&
                    (result.lacks_only_variables || body->context == IN_ENVIRONMENT);
    const char *later = can_wait ? without_queries(&snippet) : NULL;
    if (later) {
        expansion_add(outer, PIECE_LATER,
                      text_format(arena, "$(%s%s)", *later == '(' ? " " : "", later), name);
        return;
    }
    string_list texts = awkward_texts(&snippet);
    for (const char *rest = output_of(&snippet, &result); *rest;) {
        struct span text = find_text(arena, rest, &texts);
        expansion_add(outer, kind, text_slice(arena, rest, text.start), name);
        if (text.end > text.start)
            expansion_add(outer, PIECE_TEXT,
                          text_slice(arena, rest + text.start, text.end - text.start), name);
        rest += text.end;
    }
}
