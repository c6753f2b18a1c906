/* Runs a $SHELL{} snippet in a private folder, with an ./xmlquery that answers from the case. */
#include "case/snippet.h"

#include "base/files.h"
#include "base/process.h"
#include "base/shell.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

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
    "[ -n \"$bare\" ] || printf '\\t%s: ' \"$name\"\n"
    "printf '%s\\n' \"$value\"\n";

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

/* Only the names in the snippet are answered: working out any other might fail needlessly. */
static const char *xmlquery_script(struct variables *variables, const char *command)
{
    struct buffer script = {.arena = variables->arena};
    struct map seen = {0};
    buffer_add(&script, xmlquery_start);
    for (const char *at = command; *at; at += greatest(1, (long)text_word_length(at))) {
        if (!is_letter(*at) || (at > command && at[-1] == '$'))
            continue;
        const char *name = text_slice(variables->arena, at, text_word_length(at));
        const char *value = map_add(variables->arena, &seen, name)
                                ? variable_get(variables, variable_named(variables->arena, name))
                                : NULL;
        if (value)
            buffer_format(&script, "%s) value=%s ;;\n", name, shell_quote(variables->arena, value));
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

static void check_result(struct variables *variables, const struct place *at,
                         const struct process *process, struct process_result result)
{
    if (result.end == PROCESS_TIMED_OUT)
        refuse(variables->findings, at, RULE_SHELL_FAILED,
               "raise the limit with `shell_timeout_ms`",
               "the $SHELL{} snippet timed out after %u ms, and was stopped", process->timeout_ms);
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
    const char *cimeroot = variable_get(variables, VAR(CIMEROOT));
    if (cimeroot)
        LIST_PUSH(variables->arena, environment,
                  text_concat(variables->arena, "CIMEROOT=", cimeroot));
    struct arena *scratch = arena_child(variables->arena);
    const char *folder = make_folder(scratch, variables->findings, &variables->site->surroundings);
    const char *argv[] = {"/bin/sh", "-c",   best_shell, "sh",     "-c",
                          prologue,  folder, command,    xmlquery, NULL};
    unsigned timeout = variables->options->shell_timeout_ms;
    struct process process = {.argv = argv,
                              .inherited = variables->site->surroundings.environment,
                              .environment = environment,
                              .timeout_ms = timeout ? timeout : DEFAULT_SHELL_TIMEOUT_MS,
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
    check_result(variables, at, &process, result);
    return result.output;
}

const char *snippet_run(struct variables *variables, const struct place *at, const char *command,
                        string_list environment)
{
    if (!variables->options->allow_shell)
        refuse(variables->findings, at, RULE_SHELL_NOT_ALLOWED,
               "if you trust the file, add `allow_shell`",
               "the answer needs a $SHELL{} snippet, and running those was not allowed");
    const char *key =
        text_concat(variables->arena, strings_join(variables->arena, &environment, "\n"), command);
    const char *output = map_get(&variables->snippet_outputs, key);
    if (!output) {
        output = run(variables, at, command, environment);
        map_put(variables->arena, &variables->snippet_outputs, key, output);
    }
    return output;
}
