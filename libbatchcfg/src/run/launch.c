#include "run/launch.h"

#include "base/files.h"
#include "base/shell.h"
#include "case/select.h"
#include "job/launcher.h"
#include "job/options.h"
#include "job/resolver.h"
#include "run/environment.h"
#include "run/launch_faults.h"
#include "run/placement.h"

struct launch_line {
    struct job *job;
    struct environment *environment;
    const struct launcher *launcher; /* or NULL */
    string_list parts;
    piece_list pieces; /* of all the parts */
    given_list givens; /* the parts again, with their places */
    size_t own_parts;  /* how many of them come before the program */
};

static void add_expansion(struct launch_line *line, struct expansion *expansion)
{
    struct arena *arena = line->job->arena;
    FOR_EACH (struct piece, piece, expansion->pieces)
        if (piece->kind == PIECE_CODE) /* a newline would end the command */
            piece->text = text_replace(arena, piece->text, "\n", " ");
    FOR_EACH (struct piece, piece, expansion->pieces)
        LIST_PUSH(arena, line->pieces, *piece);
    const char *part = text_trim(arena, pieces_as_shell(expansion));
    if (!*part)
        return;
    LIST_PUSH(arena, line->parts, part);
    LIST_PUSH(arena, line->givens, (struct given){.text = part, .at = expansion->at});
}

static struct expansion new_expansion(const struct launch_line *line, const struct place *at)
{
    return (struct expansion){.variables = line->job->variables,
                              .context = IN_LAUNCH,
                              .at = at,
                              .hooks = environment_hooks(line->environment)};
}

static void add_text(struct launch_line *line, const char *text, const struct place *at,
                     const char *fallback)
{
    struct expansion expansion = new_expansion(line, at);
    expansion.fallback = fallback;
    expand(&expansion, text_or(text, ""));
    add_expansion(line, &expansion);
}

static void add_variable(struct launch_line *line, const struct variable *variable)
{
    struct value value = variable_find(line->job->variables, variable);
    struct expansion expansion = new_expansion(line, value.at);
    if (value.text)
        expand_value(&expansion, variable->name, value);
    add_expansion(line, &expansion);
}

static void refuse_aprun(const struct job *job, const struct launcher *launcher)
{
    if (launcher_is_rewritten(launcher))
        refuse(job->findings, launcher->executable.at, RULE_NO_LAUNCHER,
               "give the line yourself, with `MPI_RUN_COMMAND='aprun ...'`",
               "%s launches with aprun, whose arguments CIME computes in its own code, and "
               "batchcfg does not",
               job->platform.machine->name);
}

static void add_launcher(struct launch_line *line, const struct launcher *launcher)
{
    const struct job *job = line->job;
    refuse_aprun(job, launcher);
    run_checks(job->variables, &launcher->checks);
    add_text(line, launcher->executable.text, launcher->executable.at, NULL);
    FOR_EACH (struct clause, argument, launcher->arguments)
        if (scope_applies(job->variables, &argument->scope))
            add_text(line, argument->text, argument->scope.at, argument->fallback);
    line->own_parts = line->givens.count;
    const char *after_launcher = quirks_of_type(job->platform.batch->type)->after_launcher;
    if (after_launcher)
        LIST_PUSH(job->arena, line->parts, after_launcher);
    if (variable_integer(job->variables, VAR(NGPUS_PER_NODE), 0) > 0)
        add_variable(line, VAR(MPI_GPU_WRAPPER_SCRIPT));
}

/* The launcher's own, which may be NULL, gives way only to the user's. */
static void add_own_or_default(struct launch_line *line, const struct entry *own,
                               const struct variable *variable)
{
    if (own && !variable_given(line->job->variables, variable))
        add_text(line, own->text, own->at, NULL);
    else
        add_variable(line, variable);
}

static void add_users_program(struct launch_line *line, const char *exe)
{
    const char *first = text_slice(line->job->arena, exe, strcspn(exe, " "));
    bool may_be_a_path = strchr(exe + strlen(first), '/') && !strstr(exe, " -");
    if (exe[strlen(first)] && shell_is_plain(first) && !may_be_a_path && !file_exists(exe))
        add_warning(line->job->findings, NULL, RULE_BAD_VALUE,
                    "give the program alone, and its arguments as `EXE_ARGS`",
                    "all of '%s' is taken for the name of the program", exe);
    add_variable(line, VAR(EXE));
}

static void add_program_arguments(struct launch_line *line)
{
    struct arena *arena = line->job->arena;
    const char *text = text_or(variable_get(line->job->variables, VAR(EXE_ARGS)), "");
    string_list words = {0};
    if (!shell_split(arena, text, &words))
        refuse(line->job->findings, NULL, RULE_BAD_VALUE, NULL,
               "the program's arguments have an unmatched quote: %s", text);
    FOR_EACH (const char *, word, words) {
        LIST_PUSH(arena, line->pieces, (struct piece){PIECE_TEXT, *word, "EXE_ARGS"});
        LIST_PUSH(arena, line->parts, shell_quote(arena, *word));
    }
}

static struct launch_line make_line(struct job *job)
{
    job = job_as_it_runs(job);
    struct launch_line line = {.job = job, .environment = environment_open(job)};
    struct value override = variable_find(job->variables, VAR(MPI_RUN_COMMAND));
    bool overridden = !text_is_blank(override.text) && !text_equal(override.text, "UNSET");
    const struct launcher *launcher = overridden ? NULL : choose_launcher(job->variables);
    line.launcher = launcher;
    if (launcher)
        add_launcher(&line, launcher);
    if (overridden) {
        explain(job->findings, "launch", TAKEN, override.at,
                "MPI_RUN_COMMAND replaces the machine's <mpirun>");
        add_variable(&line, VAR(MPI_RUN_COMMAND));
        line.own_parts = line.givens.count;
    }
    struct program program = choose_program(job->variables, launcher);
    const char *exe = variable_find(job->variables, VAR(EXE)).text;
    if (!text_is_blank(exe))
        add_users_program(&line, exe);
    else
        add_own_or_default(&line, program.run_exe, VAR(RUN_EXE));
    add_program_arguments(&line);
    add_own_or_default(&line, program.run_misc_suffix, VAR(RUN_MISC_SUFFIX));
    return line;
}

const char *job_launch_command(struct job *job)
{
    struct launch_line line = make_line(job);
    return strings_join(job->arena, &line.parts, " ");
}

struct launch_pieces job_launch(struct job *job, batchcfg_launcher *launcher)
{
    struct launch_line line = make_line(job);
    struct launch_pieces pieces = {.command = line.pieces};
    launcher->command = strings_join(job->arena, &line.parts, " ");
    environment_publish(line.environment, launcher, &pieces.exports);
    return pieces;
}

/* ---- Checking it ---- */

static bool matches_whole(void *job, const char *pattern, const char *value)
{
    struct findings *findings = ((struct job *)job)->findings;
    return pattern_matches(pattern_compile(findings->arena, pattern, PATTERN_WHOLE), value,
                           findings, NULL);
}

struct line_check {
    struct job *job;
    struct launch_line line;
    fault_list faults;
};

static void make_line_to_check(void *context)
{
    struct line_check *check = context;
    check->line = make_line(check->job);
    check->line.givens.count = check->line.own_parts;
}

static void find_faults(void *context)
{
    struct line_check *check = context;
    struct job *job = check->job;
    check->faults = launch_faults(&(struct launch_facts){
        job, check->line.launcher, launcher_uses(job->arena, check->line.givens),
        job_uses(job, NULL), true, matches_whole, job});
}

/* Whoever needs the line reports what keeps it from being made. */
void job_check_launch(struct job *job)
{
    const struct kept_script *kept = job_kept_script(job);
    if (job->spec != job->roster->primary || (kept && kept->has_own_launch))
        return;
    struct line_check check = {.job = job};
    struct findings aside = {.arena = job->arena};
    variables_try(job->variables, &aside, make_line_to_check, &check);
    variables_try(job->variables, &aside, find_faults, &check);
    FOR_EACH (const struct fault, fault, check.faults)
        trap_warn(job->findings, fault->at, fault->trap);
}

/* ---- Explaining it ---- */

/* The environment is not explained, so its snippets are not needed. */
static void explain_line(void *context)
{
    struct launch_line *line = context;
    struct job *job = line->job;
    *line = make_line(job);
    explain(job->findings, "launch", FACT, NULL, "%s", strings_join(job->arena, &line->parts, " "));
}

static void explain_ranks(void *context)
{
    const struct launch_line *line = context;
    explain_placement(line->job, line->launcher);
}

/* Its warnings are the call's own. A fault only leaves the ranks unexplained. */
static void try_placement(struct launch_line *line)
{
    struct job *job = line->job;
    struct findings own = {.arena = job->arena};
    if (variables_try(job->variables, &own, explain_ranks, line))
        findings_copy(job->findings, &own);
    else
        explain(job->findings, "placement", FACT, NULL, "the ranks' cores are not known: %s",
                LIST_LAST(own.list)->message);
}

/* The directives can be explained even if the launch line cannot be made. */
void job_explain_launch(struct job *job)
{
    struct findings own = {.arena = job->arena};
    struct launch_line line = {.job = job};
    bool made = variables_try(job->variables, &own, explain_line, &line);
    FOR_EACH (batchcfg_diagnostic *, finding, own.list) {
        const batchcfg_diagnostic *found = *finding;
        bool fatal = !made && found->severity == BATCHCFG_ERROR;
        struct source file = {.path = found->file};
        struct place place = {.source = found->file ? &file : NULL, .line = found->line};
        explain(job->findings, "launch", FACT, &place, "%s: %s",
                fatal ? "there is no launch line" : "warning", found->message);
    }
    if (made)
        try_placement(&line);
}
