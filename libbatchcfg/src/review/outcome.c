/* Writes an answer as lines, each with a topic and a spelling that can be compared. */
#include "review/outcome.h"

#include "base/shell.h"
#include "base/template.h"
#include "case/traps.h"
#include "job/launcher.h"
#include "job/lines.h"
#include "review/used_fields.h"
#include "scheduler/options.h"
#include "space/classes.h"
#include "space/known.h"

struct outcome_writer {
    struct arena *arena;
    const struct platform *platform;
    const struct job *job;
    struct outcome *outcome;
    struct map *indexes; /* a directive or an argument -> its place among the lines */
};

const char *unfilled_directive(struct arena *arena, const struct batch *batch,
                               const struct line *directive)
{
    const char *fallback = directive->fallback;
    const char *text = directive->text;
    struct buffer line = {.arena = arena};
    for (struct token token; template_next(&text, &token);)
        buffer_add(&line, fallback && token.kind == TOKEN_PLACEHOLDER ? fallback
                                                                      : token_text(arena, &token));
    return batch_prefixed(arena, batch, directive, buffer_text(&line));
}

/* Space still counts inside quotes. */
static const char *single_spaced(struct arena *arena, const char *text)
{
    struct buffer spaced = {.arena = arena};
    for (size_t length; *(text += strspn(text, WHITESPACE)); text += length) {
        length = shell_word_length(text);
        buffer_append(&spaced, text, length);
        buffer_put(&spaced, ' ');
    }
    return buffer_text(&spaced);
}

/* One spelling for each reference. With `queue`, that takes the place of the reference to it. */
static const char *normalise(struct arena *arena, const char *text, const char *queue,
                             enum token_kind filled_kind)
{
    struct buffer normal = {.arena = arena};
    for (struct token token; template_next(&text, &token);) {
        const char *name = token_body(arena, &token);
        if (token.kind == TOKEN_PLACEHOLDER)
            name = text_upper(arena, name);
        if (queue && token.kind == filled_kind && text_equal(name, "JOB_QUEUE"))
            buffer_add(&normal, queue);
        else if (token.kind == TOKEN_PLACEHOLDER || token.kind == TOKEN_VARIABLE)
            buffer_format(&normal, token.kind == TOKEN_VARIABLE ? "${%s}" : "{{ %s }}", name);
        else
            buffer_append(&normal, token.start, token.length);
    }
    return single_spaced(arena, buffer_text(&normal));
}

static struct outcome_line outcome_line(struct arena *arena, enum line_role role, const char *topic,
                                        const char *text)
{
    const char *normal = normalise(arena, text, NULL, TOKEN_TEXT);
    return (struct outcome_line){role, text, normal, normal, topic};
}

static void add_literal(const struct outcome_writer *writer, enum line_role role, const char *topic,
                        const char *value)
{
    const char *text =
        text_format(writer->arena, "%s: %s", topic, text_squeeze(writer->arena, value));
    LIST_PUSH(writer->arena, writer->outcome->lines,
              (struct outcome_line){role, text, text, text, topic});
}

static void add_fact(const struct outcome_writer *writer, const char *topic, const char *value)
{
    add_literal(writer, BACKGROUND, topic, value);
}

/* Without a table, it is the first word, up to its value. */
static const char *topic_of(struct arena *arena, const struct scheduler *scheduler,
                            const char *text)
{
    option_list options = scheduler ? options_parse(arena, scheduler, text) : (option_list){0};
    if (options.count > 0 && options.items[0].key)
        return option_family(scheduler, options.items[0].key);
    const char *words = text_squeeze(arena, text);
    return text_slice(arena, words, strcspn(words, " ="));
}

static void add_option_line(const struct outcome_writer *writer, const struct line *line,
                            const char *shown)
{
    struct arena *arena = writer->arena;
    struct outcome *outcome = writer->outcome;
    enum token_kind filled_kind = line->kind == DIRECTIVE ? TOKEN_PLACEHOLDER : TOKEN_VARIABLE;
    map_put(arena, writer->indexes, map_key_of(arena, line),
            arena_copy(arena, &outcome->lines.count, sizeof outcome->lines.count));
    LIST_PUSH(
        arena, outcome->lines,
        (struct outcome_line){
            .role = PART_OF_JOB,
            .text = text_copy(arena, shown),
            .normal = normalise(arena, shown, NULL, filled_kind),
            .filled = normalise(arena, shown, writer->job->booking.queue_name, filled_kind),
            .topic = text_copy(
                arena, topic_of(arena, batch_reader(writer->platform->batch, line), line->text)),
        });
}

static void add_directives(const struct outcome_writer *writer, const struct answer *answer)
{
    const struct batch *batch = writer->platform->batch;
    line_list directives = head_directives(writer->arena, answer->head, &answer->directives);
    bool after_command = false;
    FOR_EACH (const struct line *, directive, directives) {
        const char *line = unfilled_directive(writer->arena, batch, *directive);
        if (directive_is_broken((*directive)->text))
            line = text_concat(writer->arena, "broken by a newline: ", line);
        else if (after_command && batch_reader(batch, *directive))
            line = text_concat(writer->arena, "ignored after a command: ", line);
        if (!text_is_blank((*directive)->text))
            add_option_line(writer, *directive, line);
        after_command |= directive_is_command(*directive);
    }
}

/* Older releases take the name of an <arg> for a variable or for arithmetic, and leave its flag as
 * it is. NULL if the argument is dropped, since no case has that variable. */
static const char *named_argument(const struct outcome_writer *writer, const struct line *argument)
{
    struct arena *arena = writer->arena;
    const char *flag = argument->flag;
    const char *name = argument->value ? argument->value + (*argument->value == '$') : NULL;
    const char *label = strchr(flag, '$') ? "submit argument, whose flag CIME does not fill: "
                                          : "submit argument: ";
    if (!name)
        return text_concat(arena, label, flag);
    if (!text_is_name(name) && strchr(name, '$'))
        return text_concat(arena, "submit argument, worked out by CIME: ", argument->text);
    const struct variable *variable = variable_named(arena, name);
    if (!variable_is_known(variable) && !is_cime_variable(arena, name) &&
        !machine_sets(writer->platform->machine, variable))
        return argument_is_named(writer->platform->site, argument)
                   ? NULL
                   : text_concat(arena,
                                 "submit argument, which older releases drop: ", argument->text);
    return text_concat(arena, label, join_argument(arena, flag, text_concat(arena, "$", name)));
}

static void add_arguments(const struct outcome_writer *writer, const struct answer *answer)
{
    FOR_EACH (const struct line *, argument, answer->submitted) {
        const char *label =
            (*argument)->malformed ? "malformed submit argument: " : "submit argument: ";
        const struct batchcfg_site *site = writer->platform->site;
        bool may_be_named =
            (*argument)->flag && (argument_is_named(site, *argument) || site->release.is_doubtful);
        const char *text = may_be_named ? named_argument(writer, *argument)
                                        : text_concat(writer->arena, label, (*argument)->text);
        if (text)
            add_option_line(writer, *argument, text);
    }
}

static void add_winners(const struct outcome_writer *writer, const struct answer *answer)
{
    struct arena *arena = writer->arena;
    struct option_sources sources = answer_sources(answer);
    struct uses uses = uses_read(arena, writer->platform->batch->scheduler,
                                 scheduler_givens(answer->job, &sources));
    FOR_EACH (const struct use *const, entry, uses.list) {
        const struct use *use = *entry;
        const size_t *index = map_get(writer->indexes, map_key_of(arena, use->given->line));
        if (!use->family || use->outranked_by || !index)
            continue;
        struct winner winner = {text_format(arena, "%s %s", text_or(use->option->key, ""),
                                            text_or(use->option->value, "")),
                                *index};
        map_put(arena, &writer->outcome->winners,
                text_format(arena, "%zu %s", use->part, use->family),
                arena_copy(arena, &winner, sizeof winner));
    }
}

static void add_submit_settings(const struct outcome_writer *writer)
{
    static const enum setting settings[] = {
        BATCH_SUBMIT,   BATCH_REDIRECT,      BATCH_ENV,        JOBID_PATTERN,
        DEPEND_STRING,  DEPEND_ALLOW_STRING, DEPEND_SEPARATOR, MAIL_FLAG,
        MAIL_TYPE_FLAG, MAIL_TYPE,           MAIL_DEFAULT,     WALLTIME_FORMAT,
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *text = batch_text(writer->platform->batch, settings[i]);
        if (text)
            add_fact(writer, setting_names[settings[i]], text);
    }
}

/* The walltime and the template have lines of their own. */
static void add_job_fields(const struct outcome_writer *writer)
{
    const struct job_spec *spec = writer->job->spec;
    const char *machine = writer->platform->machine->name;
    const struct map *own = map_get(&spec->by_machine, machine);
    string_list names = {0};
    FOR_EACH (const char *, name, spec->fields.keys)
        LIST_PUSH(writer->arena, names, *name);
    for (size_t i = 0; own && i < own->keys.count; i++)
        strings_add_new(writer->arena, &names, own->keys.items[i]);
    FOR_EACH (const char *, name, names)
        if (!words_hold("walltime template", *name))
            add_fact(writer, *name, job_field(spec, machine, *name)->text);
    if (writer->job->layout->is_sized && job_field(spec, machine, "tasks_per_node"))
        add_fact(writer, "nodes", integer_text(writer->arena, writer->job->layout->nodes));
}

/* A job can wait only for those that are submitted before it. */
static void add_job_order(const struct outcome_writer *writer)
{
    const struct job *job = writer->job;
    const struct entry *dependency =
        job_field(job->spec, writer->platform->machine->name, "dependency");
    string_list named =
        strings_split(writer->arena, dependency ? dependency->text : "", WHITESPACE "()", false);
    bool is_later = false;
    FOR_EACH (const struct job_spec *, other, job->roster->jobs) {
        if (is_later && strings_contain(&named, (*other)->name))
            add_fact(writer, "cannot wait for the later job", (*other)->name);
        is_later |= *other == job->spec;
    }
}

static void add_template(const struct outcome_writer *writer, const struct script_head *head)
{
    const struct entry *name =
        job_field(writer->job->spec, writer->platform->machine->name, "template");
    if (name)
        add_fact(writer, "template",
                 text_concat(writer->arena, name->text, head->start ? "" : ", which is not there"));
}

/* A strict queue that a job cannot avoid gives it the same lines as any other would. */
static bool is_refused_by_queue(const struct booking *booking)
{
    const struct queue *queue = booking->queue;
    return queue && queue->strict && queue->max_time.form && booking->time_is_requested &&
           booking->time.duration.seconds > queue->max_time.seconds;
}

static const char *describe_clause(struct arena *arena, const struct clause *clause)
{
    struct buffer text = {.arena = arena};
    buffer_add(&text, clause->text);
    if (clause->is_option)
        buffer_add(&text, " [option]");
    FOR_EACH (struct selector, selector, clause->scope.selectors)
        buffer_format(&text, " [%s=\"%s\"]", selector->name, selector->text);
    if (clause->scope.when)
        buffer_format(&text, " [when=\"%s\"]", clause->scope.when);
    return buffer_text(&text);
}

static void add_defaults(const struct outcome_writer *writer, const struct machine *machine)
{
    struct arena *arena = writer->arena;
    variable_list defaulted = table_variables(arena, &machine->defaults);
    FOR_EACH (const struct variable *, variable, defaulted) {
        const clause_list *clauses = table_get(&machine->defaults, *variable);
        string_list alternatives = {0};
        FOR_EACH (const struct clause, clause, *clauses)
            LIST_PUSH(arena, alternatives, describe_clause(arena, clause));
        add_fact(writer, text_concat(arena, "default of ", (*variable)->name),
                 strings_join(arena, &alternatives, "; "));
    }
}

/* A machine's or a launcher's <warning> and <error> elements, which are compared as text. */
static void add_checks(const struct outcome_writer *writer, const clause_list *checks)
{
    FOR_EACH (const struct clause, check, *checks)
        add_fact(writer, check->is_error ? "machine's error" : "machine's warning",
                 describe_clause(writer->arena, check));
}

/* Placeholders are compared unfilled, so the machine's values behind them must be compared too. */
static void add_used_fields(const struct outcome_writer *writer, const struct space *space)
{
    string_list texts = {0};
    FOR_EACH (struct outcome_line, line, writer->outcome->lines)
        LIST_PUSH(writer->arena, texts, line->normal);
    variable_list used = fields_used(writer->arena, space, writer->job, &texts);
    FOR_EACH (const struct variable *, variable, used)
        add_fact(writer, (*variable)->name, field_text(writer->job, *variable));
}

/* A snippet's output is for the machine's own limits, which a layout may replace. */
static void add_snippets(const struct outcome_writer *writer, const struct answer *answer)
{
    FOR_EACH (const struct worked_out, line, answer->worked_out) {
        const char *outputs = for_other_limits(answer, line);
        const char *text = text_concat(
            writer->arena, "with other node limits: ", text_trim(writer->arena, line->typed));
        if (outputs)
            LIST_PUSH(writer->arena, writer->outcome->lines,
                      (struct outcome_line){BACKGROUND, text, outputs, outputs, "snippet"});
    }
}

/* A case that names none gets the first of the list. */
static void add_first_choice(const struct outcome_writer *writer, const char *topic,
                             const char *field, const char *compiler)
{
    string_list choices =
        machine_choices(writer->arena, writer->platform->machine, field, compiler);
    if (choices.count > 0)
        add_fact(writer, topic, choices.items[0]);
}

static void add_machine_values(const struct outcome_writer *writer, const struct space *space)
{
    const struct machine *machine = writer->platform->machine;
    add_checks(writer, &machine->checks);
    add_defaults(writer, machine);
    add_used_fields(writer, space);
    add_first_choice(writer, "default compiler", "COMPILERS", NULL);
    add_first_choice(writer, "default MPI library", "MPILIBS",
                     variable_settled(writer->job->variables, VAR(COMPILER)));
}

/* A class of requested walltimes has one outcome, whichever of them stands for it. The format is a
 * line of its own, so that a change to it is one change. */
static const char *walltime_of(struct arena *arena, const struct job *job)
{
    if (job->booking.time_is_requested)
        return "as requested";
    return batch_text(job->platform.batch, WALLTIME_FORMAT)
               ? duration_text(arena, job->booking.time.duration.seconds)
               : job->booking.walltime;
}

const struct outcome *outcome_of(struct arena *arena, const struct space *space,
                                 const struct platform *platform, const struct answer *answer)
{
    struct outcome_writer writer = {arena, platform, answer->job, NEW(arena, struct outcome),
                                    NEW(arena, struct map)};
    if (!answer->job) {
        writer.outcome->fails = true;
        add_fact(&writer, "error", answer->error->message);
        return writer.outcome;
    }
    if (batch_is_none(platform->batch)) {
        add_fact(&writer, "batch system", "none");
    } else {
        add_directives(&writer, answer);
        add_arguments(&writer, answer);
        add_winners(&writer, answer);
        add_literal(&writer, PART_OF_BOOKING, "queue", answer->job->booking.queue_name);
        add_literal(&writer, PART_OF_BOOKING, "walltime", walltime_of(arena, answer->job));
        if (is_refused_by_queue(&answer->job->booking))
            add_literal(&writer, PART_OF_BOOKING, "submit",
                        "refused, as too long for a strict queue");
        add_submit_settings(&writer);
    }
    writer.outcome->is_primary = answer->job->spec == answer->job->roster->primary;
    add_template(&writer, answer->head);
    add_job_fields(&writer);
    add_job_order(&writer);
    add_snippets(&writer, answer);
    add_machine_values(&writer, space);
    return writer.outcome;
}

const char *outcome_signature(struct arena *arena, const struct answer *answer)
{
    const struct job *job = answer->job;
    if (!job)
        return answer->error->message;
    const char *parts[] = {answer_signature(arena, answer),
                           launch_signature(arena, &answer->launch),
                           map_key_of(arena, job->spec),
                           job->request->options.workflow,
                           job->spec == job->roster->primary ? "primary" : "",
                           is_refused_by_queue(&job->booking) ? "refused" : "",
                           job->booking.queue_name,
                           walltime_of(arena, job),
                           variable_settled(job->variables, VAR(COMPILER)),
                           variable_settled(job->variables, VAR(MPILIB))};
    struct buffer signature = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_add(&signature, text_or(parts[i], ""));
        buffer_put(&signature, '\n');
    }
    return buffer_text(&signature);
}

/* ---- The launch line and the environment ---- */

static void add(const struct outcome_writer *writer, enum line_role role, const char *topic,
                const char *label, const char *text)
{
    LIST_PUSH(writer->arena, writer->outcome->lines,
              outcome_line(writer->arena, role, topic,
                           text_format(writer->arena, "%s: %s", label, text)));
}

static void add_argument(const struct outcome_writer *writer, const struct clause *argument)
{
    struct arena *arena = writer->arena;
    const char *text = text_trim(arena, argument->text);
    const char *topic = text_format(arena, "launch %.*s", (int)strcspn(text, " ="), text);
    if (*text)
        add(writer, PART_OF_LAUNCH, topic, "launch argument", text);
    if (argument->fallback)
        add(writer, BACKGROUND, topic, text_concat(arena, "default in ", text), argument->fallback);
}

/* The launcher's own, or else the machine's or the site's. */
static void add_own_or_default(const struct outcome_writer *writer, const char *label,
                               const struct entry *own, const struct variable *variable)
{
    const char *text = own ? own->text : variable_find(writer->job->variables, variable).text;
    if (!text_is_blank(text))
        add(writer, BACKGROUND, label, label, text_trim(writer->arena, text));
}

static void add_launcher(const struct outcome_writer *writer, const struct launch_choice *choice)
{
    struct arena *arena = writer->arena;
    const struct launcher *launcher = choice->launcher;
    const char *whole = launch_text(arena, choice);
    if (*whole)
        writer->outcome->launch =
            outcome_line(arena, PART_OF_LAUNCH, "launch", text_concat(arena, "launch: ", whole));
    if (launcher && !text_is_blank(launcher->executable.text))
        add(writer, PART_OF_LAUNCH, "launcher", "launcher",
            text_trim(arena, launcher->executable.text));
    FOR_EACH (const struct clause *, argument, choice->arguments)
        add_argument(writer, *argument);
    if (launcher && launcher->aprun_mode)
        add(writer, BACKGROUND, "aprun_mode", "aprun_mode", launcher->aprun_mode);
    if (launcher)
        add_checks(writer, &launcher->checks);
    struct program program = choose_program(writer->job->variables, launcher);
    add_own_or_default(writer, "program", program.run_exe, VAR(RUN_EXE));
    add_own_or_default(writer, "after the program", program.run_misc_suffix, VAR(RUN_MISC_SUFFIX));
    add_own_or_default(writer, "GPU wrapper", NULL, VAR(MPI_GPU_WRAPPER_SCRIPT));
}

/* What a setting means also depends on which of the others it comes after. */
static const char *names_read(struct arena *arena, const clause_selection *settings, size_t index)
{
    string_list names = {0};
    for (size_t i = 0; i < index; i++) {
        const char *name = settings->items[i]->name;
        if (name && !text_equal(name, settings->items[index]->name) &&
            setting_reads(settings->items[index], name))
            strings_add_new(arena, &names, name);
    }
    strings_sort(&names);
    return strings_join(arena, &names, ", ");
}

static void add_setting(const struct outcome_writer *writer, const clause_selection *settings,
                        size_t index)
{
    struct arena *arena = writer->arena;
    struct outcome *outcome = writer->outcome;
    const struct clause *setting = settings->items[index];
    const char *text = setting_text(arena, setting);
    const char *read = names_read(arena, settings, index);
    const char *topic = text_concat(arena, "environment ", text_or(setting->name, ""));
    map_put(arena, &outcome->winners, topic,
            arena_copy(arena, &(struct winner){text, outcome->lines.count}, sizeof(struct winner)));
    add(writer, PART_OF_JOB, topic,
        *read ? text_concat(arena, "environment, after ", read) : "environment", text);
}

static void add_limit(const struct outcome_writer *writer, const struct clause *limit)
{
    const char *name = text_or(limit->name, "?");
    add(writer, PART_OF_JOB, text_concat(writer->arena, "limit ", name), "resource limit",
        text_format(writer->arena, "%s=%s", name, text_trim(writer->arena, limit->text)));
}

static void add_error_line(const struct outcome_writer *writer, const char *label,
                           const batchcfg_diagnostic *error)
{
    add(writer, PART_OF_JOB, label, label,
        finding_is(error, RULE_NO_LAUNCHER) ? "no <mpirun> is for this case" : error->message);
}

const struct outcome *launch_outcome_of(struct arena *arena, const struct space *space,
                                        const struct answer *answer)
{
    struct outcome_writer writer = {
        .arena = arena, .job = answer->job, .outcome = NEW(arena, struct outcome)};
    const struct launch_choice *choice = &answer->launch;
    writer.outcome->fails = !answer->job; /* the batch outcome says why */
    if (!answer->job)
        return writer.outcome;
    if (choice->launcher_error)
        add_error_line(&writer, "launch error", choice->launcher_error);
    else
        add_launcher(&writer, choice);
    if (choice->settings_error)
        add_error_line(&writer, "environment error", choice->settings_error);
    for (size_t i = 0; i < choice->settings.count; i++)
        add_setting(&writer, &choice->settings, i);
    FOR_EACH (const struct clause *, limit, choice->limits)
        add_limit(&writer, *limit);
    add_snippets(&writer, answer);
    add_used_fields(&writer, space);
    return writer.outcome;
}
