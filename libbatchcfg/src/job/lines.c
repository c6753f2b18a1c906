#include "job/lines.h"

#include "base/expression.h"
#include "base/shell.h"
#include "case/expand.h"
#include "case/select.h"
#include "case/traps.h"
#include "job/resolver.h"

/* ---- Selecting them ---- */

static void add_archive_memory(const struct job *job, const struct group *group,
                               line_list *directives)
{
    if (!text_equal(job->spec->name, "case.st_archive") ||
        !release_has_on(&job->platform.site->release, ARCHIVE_JOB_GETS_MEMORY,
                        job->platform.machine->name))
        return;
    struct line line = {
        .kind = DIRECTIVE, .at = group->scope.at, .text = "--mem-per-cpu=16GB", .is_literal = true};
    LIST_PUSH(job->arena, *directives, arena_copy(job->arena, &line, sizeof line));
}

static void add_directives(const struct job *job, const struct block *block, line_list *directives,
                           group_list *groups)
{
    FOR_EACH (const struct group *, group, block->groups) {
        if (scope_applies_explained(job->variables, &(*group)->scope, "directives")) {
            if (groups)
                LIST_PUSH(job->arena, *groups, *group);
            FOR_EACH (const struct line *, directive, (*group)->lines)
                LIST_PUSH(job->arena, *directives, *directive);
        }
        if (!block->is_overlay)
            add_archive_memory(job, *group, directives);
    }
}

static void add_arguments(const struct job *job, const struct block *block, line_list *arguments)
{
    FOR_EACH (const struct line *, entry, block->arguments) {
        const struct line *argument = *entry;
        if (!argument->flag && !block->is_overlay && !argument->at->source->builtin &&
            site_has(job->platform.site, ARGUMENT_IS_UNREAD))
            add_warning(job->findings, argument->at, RULE_RELEASE_TRAP,
                        "write it as <arg flag=\"...\" name=\"...\"/>",
                        "%s does not read <argument>, so '%s' is left out",
                        job->platform.site->release.label, argument->text);
        else if (!argument->job_queue || text_equal(argument->job_queue, job->primary_queue))
            LIST_PUSH(job->arena, *arguments, argument);
        else
            explain(job->findings, "submit", SKIPPED, argument->at,
                    "%s: it is for queue %s, and the primary job has %s", argument->text,
                    argument->job_queue, job->primary_queue);
    }
}

static struct lines select_over(const struct job *job, const line_list *stored, group_list *groups)
{
    const struct batch *batch = job->platform.batch;
    struct lines lines = {0};
    if (batch_is_none(batch))
        return lines;
    if (stored)
        lines.arguments = *stored;
    FOR_EACH (const struct block *, entry, batch->stack) {
        const struct block *block = *entry;
        struct lines added = {0};
        struct lines *into = block->is_overlay ? &added : &lines;
        add_directives(job, block, &into->directives, groups);
        if (block->is_overlay || !stored)
            add_arguments(job, block, &into->arguments);
        if (block->is_overlay)
            lines = overlay_lines(job->findings, batch, block, lines, added);
    }
    return lines;
}

struct lines select_lines(const struct job *job, group_list *groups)
{
    return select_over(job, NULL, groups);
}

/* A case stores its arguments as one string. A word with a dash starts each. */
static line_list split_flags(struct arena *arena, struct value flags)
{
    line_list arguments = {0};
    const char *at = flags.text + strspn(flags.text, WHITESPACE);
    while (*at) {
        const char *start = at;
        do {
            at += shell_word_length(at);
            at += strspn(at, WHITESPACE);
        } while (*at && *at != '-');
        struct line argument = {
            .kind = ARGUMENT,
            .at = flags.at,
            .is_users = !flags.at,
            .text = text_trim(arena, text_slice(arena, start, (size_t)(at - start)))};
        LIST_PUSH(arena, arguments, arena_copy(arena, &argument, sizeof argument));
    }
    return arguments;
}

/* Stored flags were chosen for the stored queue and blocks. */
static bool stored_flags_are_stale(const struct job *job)
{
    const struct entry *queue = map_get(&job->roster->primary->fields, "JOB_QUEUE");
    return job->platform.site->has_added_blocks ||
           (job->platform.batch->has_arguments_by_queue && queue &&
            !text_equal(queue->text, job->primary_queue));
}

static bool flags_replace_arguments(const struct job *job, struct value flags)
{
    const struct batchcfg_site *site = job->platform.site;
    if (!site_has(site, ARGUMENTS_NAME_VARIABLES))
        return flags.text && !(flags.at && site->is_case && stored_flags_are_stale(job));
    if (text_is_blank(flags.text))
        return false;
    if (site_has(site, STORED_FLAGS_ARE_IGNORED))
        add_warning(job->findings, flags.at, RULE_RELEASE_TRAP,
                    "pass them to submit as `batch_args`", "%s ignores BATCH_COMMAND_FLAGS",
                    site->release.label);
    return !site_has(site, STORED_FLAGS_ARE_IGNORED);
}

const struct lines *job_lines(struct job *job)
{
    if (job->lines)
        return job->lines;
    struct value flags = variable_find(job->variables, VAR(BATCH_COMMAND_FLAGS));
    bool flags_hold = flags_replace_arguments(job, flags);
    line_list stored = flags_hold ? split_flags(job->arena, flags) : (line_list){0};
    struct lines lines = select_over(job, flags_hold ? &stored : NULL, NULL);
    job->lines = arena_copy(job->arena, &lines, sizeof lines);
    return job->lines;
}

/* ---- Filling a directive ---- */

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

/* ---- An <arg flag name> as older releases read it: see ARGUMENTS_NAME_VARIABLES ---- */

bool argument_is_named(const struct batchcfg_site *site, const struct line *argument)
{
    return argument->flag && !argument->block->is_overlay &&
           site_has(site, ARGUMENTS_NAME_VARIABLES);
}

static const char *drop(const struct job *job, const struct line *argument, const char *reason)
{
    explain(job->findings, "submit", SKIPPED, argument->at, "%s: %s", argument->text, reason);
    return NULL;
}

/* Says whether the name has a value. */
static bool expand_name(const struct job *job, struct expansion *expansion, const char *name)
{
    if (strchr(name, '$')) {
        if (!site_has(job->platform.site, NAME_IS_CUT_AT_DOLLARS))
            expansion->variables = variables_of_job(job->variables, NULL); /* the primary's */
        expand_formula(expansion, name);
        return true;
    }
    const struct variable *variable = variable_named(job->arena, name);
    struct value value = variable_find(job->variables, variable);
    if (value.text)
        expand_value(expansion, name, value);
    else if (!variable_is_known(variable) && !is_cime_variable(job->arena, name))
        add_warning(job->findings, expansion->at, RULE_RELEASE_TRAP,
                    "put fixed text in the flag attribute, and leave out the name",
                    "this argument is dropped: %s takes '%s' for the name of a variable",
                    job->platform.site->release.label, name);
    return value.text;
}

static bool is_decimal(const char *text)
{
    const char *digits = text + is_one_of(*text, "+-");
    const char *end = digits + strspn(digits, "0123456789");
    if (*end == '.')
        end += 1 + strspn(end + 1, "0123456789");
    return !*end && strpbrk(digits, "0123456789");
}

/* As Python rounds, with halves going to the even number. */
static const char *rounded(struct arena *arena, const char *decimal)
{
    bool negative = *decimal == '-';
    const char *digits = decimal + is_one_of(*decimal, "+-");
    size_t length = strcspn(digits, ".");
    const char *fraction = digits + length + (digits[length] == '.');
    long whole = 0;
    if (length > 0 && !integer_parse(text_slice(arena, digits, length), &whole))
        return decimal;
    bool is_half = *fraction == '5' && !fraction[1 + strspn(fraction + 1, "0")];
    whole += is_half ? whole % 2 : *fraction >= '5';
    return integer_text(arena, negative ? -whole : whole);
}

/* The number that CIME makes of the text, or NULL. */
static const char *as_number(const struct job *job, const struct line *argument, const char *text)
{
    const struct release *release = &job->platform.site->release;
    struct expression_result sum = {.end = EXPRESSION_FOREIGN};
    if (strchr(text, ' '))
        sum = expression_evaluate(job->arena, text, NULL, NULL);
    const char *number = sum.end == EXPRESSION_OK ? sum.text : text_trim(job->arena, text);
    if (!is_decimal(number))
        return NULL;
    if (!release_has(release, ARGUMENTS_ARE_ROUNDED)) {
        if (sum.end == EXPRESSION_OK && strchr(number, '.'))
            add_warning(job->findings, argument->at, RULE_RELEASE_TRAP, "divide with //",
                        "under Python 3, %s does not round this argument, and sends %s",
                        release->label, number);
        return number;
    }
    const char *whole = rounded(job->arena, number);
    if (sum.end != EXPRESSION_OK && !text_equal(whole, number))
        add_warning(job->findings, argument->at, RULE_RELEASE_TRAP,
                    "put the option in a <directive>, where it stays text",
                    "%s takes '%s' for a number, and sends %s", release->label, number, whole);
    bool is_no_node = text_equal(argument->flag, "-n") && (*whole == '0' || *whole == '-');
    return is_no_node ? "1" : whole;
}

/* CIME has Cobalt's archive job written into its code. */
static bool is_cobalt_archive(const struct job *job)
{
    return text_equal(job->platform.batch->type, "cobalt") &&
           text_equal(job->spec->name, "case.st_archive");
}

static bool is_implied_queue(const struct job *job, const char *flag, const char *text)
{
    return text_equal(flag, "-q") && text_equal(text, "batch") &&
           release_has_on(&job->platform.site->release, BATCH_QUEUE_IS_UNNAMED,
                          job->platform.machine->name);
}

static const char *send_bare_name(const struct job *job, const struct line *argument)
{
    const char *name = argument->value + 1;
    add_warning(job->findings, argument->at, RULE_RELEASE_TRAP,
                how_to_set(job->arena, variable_named(job->arena, name)),
                "%s is empty, so %s sends its name in place of a value", name,
                job->platform.site->release.label);
    return join_argument(job->arena, argument->flag, shell_quote(job->arena, name));
}

/* Shell code, or NULL if the argument is dropped. */
static const char *fill_named_argument(const struct job *job, const struct line *argument)
{
    const char *flag = argument->flag;
    if (is_cobalt_archive(job) && text_equal(flag, "--mode"))
        return drop(job, argument, "Cobalt's archive job has no mode");
    struct expansion expansion = {
        .variables = job->variables, .context = IN_ARGUMENT, .at = argument->at};
    if (is_cobalt_archive(job) && text_equal(flag, "-n"))
        expand(&expansion, integer_text(job->arena, job->layout->tasks));
    else if (argument->value &&
             !expand_name(job, &expansion, argument->value + (*argument->value == '$')))
        return drop(job, argument, "the case has no such variable");
    const char *text = pieces_as_text(job->arena, &expansion.pieces);
    if (argument->value && !*text && *argument->value == '$' &&
        site_has(job->platform.site, NAME_IS_CUT_AT_DOLLARS))
        return send_bare_name(job, argument);
    if (argument->value && (!*text || text_equal(text, "None")))
        return drop(job, argument, "its value is empty");
    if (is_implied_queue(job, flag, text))
        return drop(job, argument, "CIME never names this queue on this machine");
    const char *value = text_or(as_number(job, argument, text), pieces_as_shell(&expansion));
    const char *code = join_argument(job->arena, flag, argument->value ? value : NULL);
    explain(job->findings, "submit", TAKEN, argument->at, "%s", code);
    return code;
}

static const struct line *with_second_word_as_name(const struct job *job,
                                                   const struct line *argument)
{
    const char *space = strchr(argument->text, ' ');
    if (argument->value || !space || !strchr(space, '$') || !argument->block ||
        argument->block->is_overlay || !site_has(job->platform.site, SECOND_WORD_IS_A_NAME))
        return argument;
    struct line *named = arena_copy(job->arena, argument, sizeof *argument);
    named->flag = text_slice(job->arena, argument->text, (size_t)(space - argument->text));
    named->value = space + 1;
    return named;
}

/* ---- Filling an argument ---- */

/* CIME leaves it to the shell, where it is empty unless it is exported. */
static void report_unset(const struct job *job, const struct line *argument,
                         const struct variable *variable)
{
    if (surroundings_get(&job->platform.site->surroundings, variable->name))
        return;
    if (job->request->acting)
        refuse_missing(job->findings, argument->at, variable, "this submit argument");
    add_warning(job->findings, argument->at, RULE_MISSING_VARIABLE,
                how_to_set(job->arena, variable), "this submit argument needs %s, which is not set",
                variable->name);
}

/* Some versions fill an argument only in the finished command, and without naming the job. */
static struct variables *variables_seen_by(const struct job *job, const struct line *argument)
{
    const struct batchcfg_site *site = job->platform.site;
    bool sees_primary =
        job->spec != job->roster->primary && strchr(argument->text, '$') &&
        !(argument->block && (argument->block->is_overlay || argument->at->source->builtin)) &&
        (site_has(site, ARGUMENTS_SEE_PRIMARY_JOB) || site_has(site, ARGUMENTS_NAME_VARIABLES));
    if (!sees_primary)
        return job->variables;
    struct variables *primary = variables_of_job(job->variables, NULL);
    const char *walltime = variable_settled(primary, VAR(JOB_WALLCLOCK_TIME));
    if (strstr(argument->text, "JOB_WALLCLOCK_TIME") &&
        !text_equal(walltime, job->booking.walltime))
        add_warning(job->findings, argument->at, RULE_RELEASE_TRAP, NULL,
                    "%s asks for the primary job's walltime, %s, and not for its own, because %s "
                    "fills every job's arguments alike",
                    job->spec->name, walltime, site->release.label);
    return primary;
}

const char *fill_argument(const struct job *job, const struct line *argument)
{
    if (argument->is_literal)
        return argument->text;
    if (argument->malformed)
        refuse(job->findings, argument->at, RULE_MALFORMED_ARGUMENT, MALFORMED_ARGUMENT_HELP,
               MALFORMED_ARGUMENT);
    argument = with_second_word_as_name(job, argument);
    if (argument_is_named(job->platform.site, argument))
        return fill_named_argument(job, argument);
    trap_warn(job->findings, argument->at, trap_argument(job->arena, argument));
    struct expansion expansion = {
        .variables = variables_seen_by(job, argument), .context = IN_ARGUMENT, .at = argument->at};
    expand(&expansion, argument->text);
    if (expansion.empty) {
        explain(job->findings, "submit", SKIPPED, argument->at, "%s: %s is empty", argument->text,
                expansion.empty->name);
        return NULL;
    }
    if (expansion.unset)
        report_unset(job, argument, expansion.unset);
    const char *text = pieces_as_shell(&expansion);
    explain(job->findings, "submit", TAKEN, argument->at, "%s", text);
    return text;
}

const char *job_arguments(struct job *job)
{
    string_list filled = {0};
    const line_list *arguments = &job_lines(job)->arguments;
    FOR_EACH (const struct line *, argument, *arguments) {
        const char *text = fill_argument(job, *argument);
        if (text)
            LIST_PUSH(job->arena, filled, text);
    }
    return strings_join(job->arena, &filled, " ");
}

void check_project(const struct job *job)
{
    const char *machine = job->platform.machine->name;
    if (*variable_get(job->variables, VAR(PROJECT)) ||
        !variable_logical(job->variables, VAR(PROJECT_REQUIRED)))
        return;
    if (job->request->submitting)
        refuse_missing(job->findings, NULL, VAR(PROJECT), machine);
    add_warning(job->findings, NULL, RULE_MISSING_VARIABLE,
                job->platform.site->is_case ? "run ./xmlchange PROJECT=NAME,CHARGE_ACCOUNT=NAME"
                                            : how_to_set(job->arena, VAR(PROJECT)),
                "%s needs a PROJECT, the account to charge, and there is none", machine);
}
