#include "run/environment.h"

#include "base/shell.h"
#include "case/expand.h"
#include "case/select.h"

#include <errno.h>
#include <stdlib.h>

void environment_visit(const struct job *job, enum environment_part part, setting_visitor *visit,
                       void *context)
{
    const struct machine *machine = job->platform.machine;
    bool of_limits = part == RESOURCE_LIMITS;
    const struct environment_group *groups =
        of_limits ? machine->resource_limits.items : machine->environment.items;
    size_t count = of_limits ? machine->resource_limits.count : machine->environment.count;
    bool in_detail = !of_limits && job->request->options.verbose;
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(in_detail ? scope_applies_explained(job->variables, &groups[i].scope, "launch")
                        : scope_applies(job->variables, &groups[i].scope)))
            continue;
        taken++;
        FOR_EACH (const struct clause, setting, groups[i].settings)
            if (scope_applies(job->variables, &setting->scope))
                visit(job, setting, context);
    }
    if (!of_limits && !in_detail && count > 0)
        explain(job->findings, "launch", FACT, NULL, "<environment_variables>: %zu of %zu apply",
                taken, count);
}

/* ---- Resource limits ---- */

struct resource {
    const char *names;
    char letter; /* of ulimit's option */
    long unit;   /* of ulimit's number; 0 where shells disagree */
};

static const struct resource resources[] = {
    {"RLIMIT_AS", 'v', 1024},    {"RLIMIT_CORE", 'c', 0},
    {"RLIMIT_CPU", 't', 1},      {"RLIMIT_DATA", 'd', 1024},
    {"RLIMIT_FSIZE", 'f', 0},    {"RLIMIT_MEMLOCK", 'l', 1024},
    {"RLIMIT_RSS", 'm', 1024},   {"RLIMIT_NOFILE RLIMIT_OFILE", 'n', 1},
    {"RLIMIT_STACK", 's', 1024},
};

/* NULL if ulimit cannot be given this value. */
static const char *ulimit_value(struct arena *arena, const struct resource *resource,
                                const char *text)
{
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < -1 || (value > 0 && !resource->unit))
        return NULL;
    return value < 0 ? "unlimited" : text_format(arena, "%lld", value ? value / resource->unit : 0);
}

static void add_limit(const struct job *job, const struct clause *limit, void *context)
{
    struct buffer *lines = context;
    const char *name = text_or(limit->name, "?");
    const char *text = text_trim(
        job->arena, expand_to_text(job->variables, IN_VALUE, limit->scope.at, limit->text));
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        const char *value = ulimit_value(job->arena, &resources[i], text);
        if (value && words_hold(resources[i].names, name)) {
            buffer_format(lines, "ulimit -S -%c %s\n", resources[i].letter, value);
            return;
        }
    }
    add_warning(job->findings, limit->scope.at, RULE_BAD_VALUE, "set it yourself, with ulimit",
                "CIME sets %s to '%s' before it launches, and batchcfg cannot", name, text);
}

/* As ulimit commands, each with its newline. */
static const char *resource_limit_lines(const struct job *job)
{
    struct buffer lines = {.arena = job->arena};
    environment_visit(job, RESOURCE_LIMITS, add_limit, &lines);
    return buffer_text(&lines);
}

/* ---- Variables ---- */

struct assignment {
    const char *name;           /* NULL for a file to source */
    const char *text;           /* "" unsets it */
    const struct place *at;     /* or NULL */
    struct assignment *earlier; /* of the same name */
    size_t position;
    piece_list pieces;
    bool filled;
    bool superseded;
    bool referenced; /* a later value holds ${name}, so it must be exported even if superseded */
};

struct environment {
    struct job *job;
    struct expansion_hooks hooks;
    LIST(struct assignment *) assignments;
    struct map latest;                /* name -> assignment */
    const struct assignment *current; /* the one being filled, which sees only those before it */
};

static void assign(struct environment *environment, const char *name, const char *text,
                   const struct place *at)
{
    struct arena *arena = environment->job->arena;
    struct assignment *assignment = NEW(arena, struct assignment);
    *assignment = (struct assignment){
        .name = name, .text = text, .at = at, .position = environment->assignments.count};
    if (name) {
        assignment->earlier = map_get(&environment->latest, name);
        if (assignment->earlier)
            assignment->earlier->superseded = true;
        map_put(arena, &environment->latest, name, assignment);
    }
    LIST_PUSH(arena, environment->assignments, assignment);
}

static struct assignment *visible(const struct environment *environment, const char *name)
{
    struct assignment *assignment = map_get(&environment->latest, name);
    while (assignment && environment->current &&
           assignment->position >= environment->current->position)
        assignment = assignment->earlier;
    return assignment && *assignment->text ? assignment : NULL;
}

static const piece_list *fill(struct environment *environment, struct assignment *assignment,
                              enum context context)
{
    if (assignment->filled)
        return &assignment->pieces;
    struct job *job = environment->job;
    const struct assignment *outer = environment->current;
    struct expansion expansion = {.variables = job->variables,
                                  .context = context,
                                  .at = assignment->at,
                                  .hooks = &environment->hooks};
    environment->current = assignment;
    variable_enter(job->variables,
                   text_format(job->arena, "<env> number %zu", assignment->position),
                   assignment->at);
    expand_formula(&expansion, assignment->text);
    variable_leave(job->variables);
    environment->current = outer;
    assignment->pieces = expansion.pieces;
    assignment->filled = true;
    return &assignment->pieces;
}

static bool is_deferred(const piece_list *pieces)
{
    FOR_EACH (struct piece, piece, *pieces)
        if (piece->kind == PIECE_LATER)
            return true;
    return false;
}

/* PATH=a:$ENV{PATH} takes in the setting that it replaces. Other deferred ones are referred to. */
static bool add_reference(void *context, struct expansion *expansion, const char *name)
{
    struct environment *environment = context;
    struct assignment *assignment = visible(environment, name);
    if (!assignment)
        return false;
    const piece_list *pieces = fill(environment, assignment, expansion->context);
    bool replaced_here = environment->current && environment->current->earlier == assignment;
    if (expansion->context == IN_ENVIRONMENT && is_deferred(pieces) &&
        (!replaced_here || assignment->referenced)) {
        assignment->referenced = true;
        return false;
    }
    FOR_EACH (struct piece, piece, *pieces)
        expansion_add(expansion, piece->kind, piece->text, piece->name);
    return true;
}

static const char *value_for_snippet(void *context, enum context of_snippet, const char *name)
{
    struct environment *environment = context;
    struct assignment *assignment = visible(environment, name);
    const piece_list *pieces = assignment ? fill(environment, assignment, of_snippet) : NULL;
    return pieces && !is_deferred(pieces) ? pieces_as_text(environment->job->arena, pieces) : NULL;
}

static void add_setting(const struct job *job, const struct clause *setting, void *context)
{
    struct environment *environment = context;
    const struct place *at = setting->scope.at;
    if (setting_is_sourced(setting))
        assign(environment, NULL, text_trim(job->arena, setting->text), at);
    else if (setting->name && text_is_name(setting->name))
        assign(environment, setting->name, setting->text, at);
    else if (!setting->source)
        refuse(job->findings, at, RULE_BAD_VALUE, NULL,
               "'%s' is not a name that a shell variable can have", text_or(setting->name, ""));
}

struct environment *environment_open(struct job *job)
{
    struct environment *environment = NEW(job->arena, struct environment);
    environment->job = job;
    environment->hooks = (struct expansion_hooks){
        .context = environment, .environment = add_reference, .exported = value_for_snippet};
    assign(environment, "OMP_NUM_THREADS", integer_text(job->arena, job->layout->threads), NULL);
    environment_visit(job, ENVIRONMENT_VARIABLES, add_setting, environment);
    return environment;
}

const struct expansion_hooks *environment_hooks(struct environment *environment)
{
    return &environment->hooks;
}

/* One word, in which only the deferred pieces are expanded. */
static const char *as_word(struct arena *arena, const piece_list *pieces)
{
    if (!is_deferred(pieces))
        return shell_quote(arena, pieces_as_text(arena, pieces));
    struct buffer word = {.arena = arena};
    FOR_EACH (struct piece, piece, *pieces)
        buffer_escape(&word, piece->text, piece->kind == PIECE_LATER ? "" : "\"\\$`");
    return text_format(arena, "\"%s\"", buffer_text(&word));
}

static void write_export(struct buffer *exports, const struct assignment *assignment)
{
    if (!assignment->name)
        buffer_format(exports, ". %s\n", as_word(exports->arena, &assignment->pieces));
    else if (*assignment->text)
        buffer_format(exports, "export %s=%s\n", assignment->name,
                      as_word(exports->arena, &assignment->pieces));
    else
        buffer_format(exports, "unset %s\n", assignment->name);
}

static const batchcfg_setting *as_setting(struct arena *arena, const struct assignment *assignment)
{
    batchcfg_setting *setting = NEW(arena, batchcfg_setting);
    setting->name = text_copy(arena, assignment->name);
    setting->value =
        *assignment->text ? text_copy(arena, pieces_as_text(arena, &assignment->pieces)) : NULL;
    setting->deferred = is_deferred(&assignment->pieces);
    return setting;
}

static bool runs_snippet(const struct assignment *assignment)
{
    FOR_EACH (struct piece, piece, assignment->pieces)
        if (piece->kind == PIECE_LATER && text_starts(piece->text, "$("))
            return true;
    return false;
}

static bool is_exported(const struct assignment *assignment)
{
    return !assignment->superseded || assignment->referenced;
}

static void note_snippets(const struct environment *environment)
{
    struct job *job = environment->job;
    string_list names = {0};
    FOR_EACH (struct assignment *, assignment, environment->assignments)
        if (is_exported(*assignment) && runs_snippet(*assignment))
            LIST_PUSH(job->arena, names, text_or((*assignment)->name, "a sourced file's name"));
    if (names.count > 0)
        add_note(job->findings, NULL, RULE_DEFERRED_SHELL,
                 "run this output only if you trust the file",
                 "the machine's $SHELL{} snippets for %s are written out as $(...), and the shell "
                 "that reads them will run them",
                 strings_join(job->arena, &names, ", "));
}

void environment_publish(struct environment *environment, batchcfg_launcher *launcher,
                         piece_list *pieces)
{
    struct arena *arena = environment->job->arena;
    FOR_EACH (struct assignment *, assignment, environment->assignments)
        if (!(*assignment)->superseded)
            fill(environment, *assignment, IN_ENVIRONMENT);

    struct buffer exports = {.arena = arena};
    LIST(const batchcfg_setting *) settings = {0};
    FOR_EACH (struct assignment *, assignment, environment->assignments) {
        if (!is_exported(*assignment))
            continue;
        write_export(&exports, *assignment);
        FOR_EACH (struct piece, piece, (*assignment)->pieces)
            LIST_PUSH(arena, *pieces, *piece);
        if (!(*assignment)->superseded && (*assignment)->name)
            LIST_PUSH(arena, settings, as_setting(arena, *assignment));
    }
    buffer_add(&exports, resource_limit_lines(environment->job));
    note_snippets(environment);
    launcher->exports = buffer_text(&exports);
    launcher->environment = settings.items;
    launcher->environment_count = settings.count;
}
