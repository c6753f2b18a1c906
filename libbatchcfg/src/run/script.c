#include "run/script.h"

#include "base/files.h"
#include "base/shell.h"
#include "case/expand.h"
#include "job/lines.h"
#include "job/passing.h"
#include "job/resolver.h"
#include "run/command.h"
#include "run/launch.h"

/* ---- The script's language, which decides how text is quoted ---- */

/* The program that `env` runs, past its options and settings. */
static const char *program_of_env(const string_list *words)
{
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        if (text_starts(word, "--split-string="))
            word += strlen("--split-string=");
        else if (text_starts(word, "-S"))
            word += strlen("-S");
        if (words_hold("-u --unset -C --chdir -a --argv0 -P", word))
            i++;
        else if (*word && *word != '-' && !strchr(word, '='))
            return word;
    }
    return "";
}

static const char *without_version(struct arena *arena, const char *name)
{
    size_t length = strlen(name);
    while (length > 0 && is_one_of(name[length - 1], "0123456789.-"))
        length--;
    return text_slice(arena, name, length);
}

enum language language_of(struct arena *arena, const char *script)
{
    if (!text_starts(script, "#!"))
        return LANGUAGE_SHELL;
    const char *line = text_slice(arena, script + 2, strcspn(script + 2, "\n"));
    string_list words = strings_split(arena, line, WHITESPACE, false);
    const char *name = words.count ? path_name(words.items[0]) : "";
    if (text_equal(name, "env"))
        name = path_name(program_of_env(&words));
    name = without_version(arena, name);
    if (!*name)
        return LANGUAGE_UNKNOWN;
    if (words_hold("sh ash bash dash ksh mksh zsh", name))
        return LANGUAGE_SHELL;
    return words_hold("python platform-python pypy", name) ? LANGUAGE_PYTHON : LANGUAGE_UNKNOWN;
}

/* Whether the text means itself in any language. Perl reads @ and % as the start of a variable. */
static bool language_needs_no_quoting(const char *text)
{
    return shell_is_plain(text) && !strpbrk(text, "@%");
}

/* ---- Filling the template ---- */

struct script {
    struct job *job;
    enum language language;
    struct shell_writer writer;
    batchcfg_launcher launcher; /* made when the template first asks */
    struct launch_pieces launch_pieces;
};

static const struct source *required_template(const struct job *job)
{
    const struct source *template = job_template(job);
    if (template)
        return template;
    string_list paths = template_places(job);
    refuse(job->findings, job->spec->at, RULE_MISSING_TEMPLATE,
           job->request->submitting
               ? "give the first job's with `template_file`, or leave a job out with `skip_jobs`"
               : "give one with `template_file`",
           "%s has no template%s%s", job->spec->name, paths.count ? ": there is no file " : "",
           paths.count ? paths.items[0] : "");
}

static void check_head(struct job *job)
{
    const struct script_head *head = job_head(job);
    struct trap lost = trap_lost_directives(job->arena, head);
    struct trap unread = trap_unread_directive(job->arena, head);
    if (lost.rule && job_lines(job)->directives.count > 0)
        refuse(job->findings, head->misplaced ? head->misplaced : head->start, lost.rule, lost.help,
               "%s", lost.message);
    if (unread.rule)
        refuse(job->findings, head->unread, unread.rule, unread.help, "%s", unread.message);
    struct trap foreign = trap_foreign_directive(job, head);
    if (foreign.rule)
        refuse(job->findings, head->foreign, foreign.rule, foreign.help, "%s", foreign.message);
}

static const char *job_directive_text(struct job *job)
{
    directive_list directives = job_directives(job);
    string_list lines = {0};
    FOR_EACH (const batchcfg_directive *, directive, directives)
        LIST_PUSH(job->arena, lines, (*directive)->text);
    return strings_join(job->arena, &lines, "\n");
}

static bool add_section(void *context, struct expansion *expansion, const char *name)
{
    struct script *script = context;
    if (text_equal(name, "batchdirectives")) {
        expansion_add(expansion, PIECE_CODE, job_directive_text(script->job), name);
        return true;
    }
    if (!text_equal(name, "mpirun") && !text_equal(name, "environment"))
        return false;
    if (!script->launcher.command)
        script->launch_pieces = job_launch(script->job, &script->launcher);
    const char *code = text_equal(name, "mpirun")
                           ? script->launcher.command
                           : text_trim(script->job->arena, script->launcher.exports);
    expansion_add(expansion, script->language == LANGUAGE_PYTHON ? PIECE_TEXT : PIECE_CODE, code,
                  name);
    return true;
}

/* In Python, text is safe in a comment, and in a plain string that starts on the same line. */
static bool write_for_python(struct buffer *out, const char *line, const char *text)
{
    const char *quote = NULL;
    const char *at = line;
    for (; *at && (quote || *at != '#'); at++)
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote ? *at == *quote : is_one_of(*at, "'\""))
            quote = quote ? NULL : at;
    if (*at != '#' && (!quote || (quote > line && is_letter(quote[-1]))))
        return false;
    struct buffer escaped = {.arena = out->arena};
    buffer_escape(&escaped, text, quote ? "\\'\"" : "");
    buffer_add(out, text_replace(out->arena, buffer_text(&escaped), "\n", "\\n"));
    return true;
}

/* `line` is what the script has so far of the current line. */
static bool write_text(struct script *script, const char *line, const char *text)
{
    struct buffer *out = &script->writer.out;
    const struct batch *batch = script->job->platform.batch;
    if (*batch->prefix && text_starts(line, batch->prefix)) {
        struct buffer directive = {.arena = out->arena};
        buffer_add(&directive, line);
        if (!scheduler_write_text(batch->scheduler, &directive, text))
            return false;
        buffer_add(out, directive.data + strlen(line));
        return true;
    }
    if (script->language == LANGUAGE_UNKNOWN && !language_needs_no_quoting(text))
        return false;
    if (script->language == LANGUAGE_SHELL || shell_is_plain(text))
        return shell_write_text(&script->writer, text);
    return write_for_python(out, line, text);
}

/* The launcher's texts are quoted for a shell's top level. That protects nothing inside quotes, or
 * in another language. */
static void check_launch_text(const struct script *script, const struct expansion *expansion,
                              const char *line, const char *section)
{
    bool is_command = text_equal(section, "mpirun");
    if (!is_command && !text_equal(section, "environment"))
        return;
    if (script->language == LANGUAGE_SHELL && !shell_open_quote(line, false))
        return;
    const struct launch_pieces *pieces = &script->launch_pieces;
    FOR_EACH (struct piece, piece, *(is_command ? &pieces->command : &pieces->exports))
        if (piece->kind == PIECE_TEXT && !language_needs_no_quoting(piece->text))
            refuse_piece(expansion, piece, "this line of the script");
}

/* Single braces are the script's own language. */
static void warn_of_braces(struct job *job, const struct place *place, const char *line)
{
    struct trap trap = trap_braces(job->arena, NULL, line);
    if (trap.rule && text_starts(line + trap.span.start, "{{"))
        add_warning(job->findings, place, trap.rule,
                    "a placeholder is one name, as in {{ name }}; do arithmetic in the script's "
                    "own language",
                    "these braces are not a placeholder, and stay as typed");
}

static void write_line(struct script *script, const struct place *place, const char *line)
{
    struct expansion_hooks hooks = {.context = script, .placeholder = add_section};
    struct expansion expansion = {
        .variables = script->job->variables, .context = IN_SCRIPT, .at = place, .hooks = &hooks};
    struct buffer *out = &script->writer.out;
    size_t start = out->length;
    expand(&expansion, line);
    warn_of_braces(script->job, place, line);
    FOR_EACH (struct piece, piece, expansion.pieces)
        if (piece->kind != PIECE_TEXT) {
            check_launch_text(script, &expansion, buffer_text(out) + start, piece->name);
            buffer_add(out, piece->text);
        } else if (!write_text(script, buffer_text(out) + start, piece->text)) {
            refuse_piece(&expansion, piece, "this line of the script");
        }
}

const char *job_script(struct job *job)
{
    struct arena *arena = job->arena;
    const struct source *template = required_template(job);
    const char *text = template->text;
    struct script script = {
        .job = job, .language = language_of(arena, text), .writer = {.out = {.arena = arena}}};
    struct place place = place_start(template);
    check_head(job);
    for (const char *at = text; *at;) {
        size_t length = strcspn(at, "\n");
        length += at[length] == '\n';
        place = place_at(place, (size_t)(at - text));
        write_line(&script, &place, text_slice(arena, at, length));
        at += length;
    }
    return buffer_text(&script.writer.out);
}

/* ---- A script that needs no arguments ---- */

/* Where no quoting is known to work, a file's own quotes are still its author's to answer for. */
static const char *as_directive(const struct job *job, const struct given *argument)
{
    struct arena *arena = job->arena;
    string_list words = {0};
    struct buffer text = {.arena = arena};
    bool is_written =
        !given_needs_shell(arena, argument) && shell_split(arena, argument->text, &words);
    FOR_EACH (const char *, word, words) {
        buffer_add(&text, text.length ? " " : "");
        is_written &= scheduler_write_text(job->platform.batch->scheduler, &text, *word);
    }
    if (is_written)
        return buffer_text(&text);
    if (given_needs_shell(arena, argument) || option_has_reference(argument->line->text))
        refuse(job->findings, argument->at, RULE_UNSAFE_TEXT,
               "use letters, digits and . _ - + only, or queue the job with `submit`",
               "the submit argument %s cannot be written as a directive", argument->text);
    return argument->text;
}

static void add_arguments(struct job *job, line_list *directives)
{
    given_list givens = command_givens(job);
    yield_to_user(job, &givens);
    FOR_EACH (const struct given, given, givens) {
        if (!given_is_argument(given))
            continue;
        struct line *line = NEW(job->arena, struct line);
        *line = (struct line){.kind = DIRECTIVE,
                              .at = given->at ? given->at : job_head(job)->start,
                              .text = as_directive(job, given),
                              .block = given->line->block,
                              .is_literal = true,
                              .is_users = given->is_users};
        LIST_PUSH(job->arena, *directives, line);
    }
}

/* The arguments go last, as they outrank the directives, but above any that is a command. */
static struct job *with_arguments_as_directives(struct job *job)
{
    const line_list *own = &job_lines(job)->directives;
    struct lines *lines = NEW(job->arena, struct lines);
    size_t i = 0;
    for (; i < own->count && !directive_ends_head(own->items[i]); i++)
        LIST_PUSH(job->arena, lines->directives, own->items[i]);
    add_arguments(job, &lines->directives);
    for (; i < own->count; i++)
        LIST_PUSH(job->arena, lines->directives, own->items[i]);
    struct job *whole = arena_copy(job->arena, job, sizeof *job);
    whole->lines = lines;
    return whole;
}

static const char *plain_command(struct job *job)
{
    const batchcfg_submit_options options = BATCHCFG_SUBMIT_OPTIONS_INIT;
    return submit_command(job, &options, job_script_name(job), &(string_list){0});
}

/* The script is right whether or not its command can be made. */
static void give_command(struct job *job)
{
    struct findings aside = {.arena = job->arena};
    const char *command = ask_job(job, plain_command, &aside);
    if (command) {
        findings_copy(job->findings, &aside);
        add_note(job->findings, NULL, RULE_NEEDS_ARGUMENTS, NULL,
                 "this script leaves part of the job to its submit command, which is: %s", command);
        return;
    }
    add_warning(job->findings, NULL, RULE_NEEDS_ARGUMENTS, LIST_LAST(aside.list)->help,
                "this script leaves part of the job to its submit command, which could not be "
                "worked out: %s",
                LIST_LAST(aside.list)->message);
}

const char *job_whole_script(struct job *job)
{
    const struct batch *batch = job->platform.batch;
    if (job_head(job)->is_cimes || !job_head(job)->start || !*batch->prefix) {
        const char *text = job_script(job);
        if (!batch_is_none(batch))
            give_command(job);
        return text;
    }
    struct job *whole = with_arguments_as_directives(job);
    const char *text = job_script(whole);
    struct uses uses = job_uses(whole, NULL);
    check_outranked(whole, &uses);
    return text;
}
