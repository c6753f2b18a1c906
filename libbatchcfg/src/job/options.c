#include "job/options.h"

#include "base/shell.h"
#include "base/template.h"
#include "case/expand.h"
#include "case/select.h"
#include "job/lines.h"
#include "scheduler/families.h"

/* ---- Gathering ---- */

struct gathering {
    const struct job *job;
    const struct batch *batch;
    const struct option_sources *sources;
    given_list givens;
};

static void add_line(struct gathering *gathering, enum origin origin, const struct line *line)
{
    struct arena *arena = gathering->job->arena;
    struct given given = {.origin = origin,
                          .text = line->text,
                          .line = line,
                          .at = line->at,
                          .is_users = line_is_users(line)};
    if (gathering->sources->fill && !line->is_literal)
        gathering->sources->fill(gathering->sources->context, &given);
    if (!given.text)
        return;
    if (origin == FROM_SCRIPT && strpbrk(given.text, "\r\n")) {
        given.text = text_slice(arena, given.text, strcspn(given.text, "\r\n"));
        given.options = NULL;
    }
    given_add(arena, gathering->batch->scheduler, &gathering->givens, given);
}

bool directive_ends_head(const struct line *directive)
{
    return directive_is_command(directive) || directive_is_broken(directive->text);
}

/* A prefix of its own can make a directive a comment, or a command. */
static bool is_for_scheduler(const struct batch *batch, const struct line *directive)
{
    if (directive_is_command(directive))
        return false;
    return batch->scheduler ? batch_reader(batch, directive) == batch->scheduler
                            : !directive->prefix || text_equal(directive->prefix, batch->prefix);
}

static void add_script(struct gathering *gathering)
{
    const struct option_sources *sources = gathering->sources;
    line_list lines =
        sources->head ? head_directives(gathering->job->arena, sources->head, &sources->directives)
                      : sources->directives;
    FOR_EACH (const struct line *, line, lines) {
        if (is_for_scheduler(gathering->batch, *line))
            add_line(gathering, FROM_SCRIPT, *line);
        if (directive_ends_head(*line))
            return;
    }
}

given_list environment_givens(const struct job *job)
{
    struct arena *arena = job->arena;
    const struct scheduler *scheduler = job->platform.batch->scheduler;
    given_list givens = {0};
    if (!scheduler || !scheduler->option_variables)
        return givens;
    struct surroundings inherited = surroundings_narrowed(arena, &job->platform.site->surroundings,
                                                          scheduler->variable_prefixes);
    for (const struct named_value *variable = scheduler->option_variables;
         *inherited.environment && variable->name; variable++) {
        const char *key = variable->value;
        const char *value = surroundings_get(&inherited, variable->name);
        if (text_is_blank(value))
            continue;
        const char *text = words_hold(scheduler->plain, key)
                               ? key
                               : text_format(arena, "%s=%s", key, shell_quote(arena, value));
        LIST_PUSH(arena, givens,
                  (struct given){.origin = FROM_ENVIRONMENT, .text = text, .name = variable->name});
    }
    return givens;
}

/* The command may stand behind a wrapper such as ssh. */
size_t submit_name_length(const struct batch *batch)
{
    const char *text = text_or(batch_text(batch, BATCH_SUBMIT), "");
    const char *name = batch->scheduler ? strstr(text, batch->scheduler->command) : NULL;
    const char *at =
        name ? name + strlen(batch->scheduler->command) : text_or(strrchr(text, ';'), text);
    at += name ? 0 : strspn(at, ";" WHITESPACE);
    return (size_t)(at - text) + strcspn(at, WHITESPACE);
}

static void add_command(struct gathering *gathering)
{
    const struct entry *entry = gathering->batch->settings[BATCH_SUBMIT];
    if (!entry)
        return;
    const char *words = entry->text + submit_name_length(gathering->batch);
    if (text_is_blank(words))
        return;
    struct line *line = NEW(gathering->job->arena, struct line);
    *line = (struct line){.kind = ARGUMENT, .at = entry->at, .text = words};
    FOR_EACH (const struct block *, block, gathering->batch->stack)
        if (entry == &(*block)->settings[BATCH_SUBMIT])
            line->block = *block;
    add_line(gathering, FROM_COMMAND, line);
}

given_list scheduler_givens(const struct job *job, const struct option_sources *sources)
{
    struct gathering gathering = {job, job->platform.batch, sources, {0}};
    if (batch_is_none(gathering.batch))
        return gathering.givens;
    add_script(&gathering);
    given_list inherited = sources->with_environment ? environment_givens(job) : (given_list){0};
    FOR_EACH (const struct given, variable, inherited)
        LIST_PUSH(job->arena, gathering.givens, *variable);
    add_command(&gathering);
    FOR_EACH (const struct line *, argument, sources->arguments)
        add_line(&gathering, FROM_ARGUMENT, *argument);
    return gathering.givens;
}

/* ---- For one real job ---- */

const struct kept_script *job_kept_script(const struct job *job)
{
    return job->spec == job->roster->asked ? job->request->kept : NULL;
}

const struct script_head *job_head(struct job *job)
{
    const struct kept_script *kept = job_kept_script(job);
    if (!job->head)
        job->head = kept ? kept->head : template_head(job->arena, job);
    return job->head;
}

static bool displaces_argument(struct job *job, const struct line *directive)
{
    const struct scheduler *scheduler = job->platform.batch->scheduler;
    FOR_EACH (const char *, family, job_lines(job)->displaced)
        if (line_is_users(directive) &&
            options_without(job->arena, scheduler, directive->text, *family) != directive->text)
            return true;
    return false;
}

/* A script that the user insists on may lack an overlay's directive. If that has displaced a submit
 * argument, the job would have neither, so it goes on the command line. */
static line_list with_displacing_directives(struct job *job)
{
    line_list arguments = {0};
    FOR_EACH (const struct line *, argument, job_lines(job)->arguments)
        LIST_PUSH(job->arena, arguments, *argument);
    FOR_EACH (const struct line *, directive, job_lines(job)->directives)
        if (displaces_argument(job, *directive))
            LIST_PUSH(job->arena, arguments, *directive);
    return arguments;
}

struct option_sources job_sources(struct job *job)
{
    const struct kept_script *kept = job_kept_script(job);
    return (struct option_sources){.head = job_head(job),
                                   .directives = job_lines(job)->directives,
                                   .arguments = kept && kept->is_insisted_on
                                                    ? with_displacing_directives(job)
                                                    : job_lines(job)->arguments,
                                   .with_environment = true,
                                   .context = job};
}

const char *words_as_code(const struct job *job, const char *text)
{
    string_list words = {0};
    if (!shell_split(job->arena, text, &words))
        refuse(job->findings, NULL, RULE_BAD_VALUE, NULL,
               "the batch arguments have an unmatched quote: %s", text);
    FOR_EACH (const char *, word, words)
        *word = shell_quote(job->arena, *word);
    return strings_join(job->arena, &words, " ");
}

void add_batch_args(const struct job *job, given_list *givens)
{
    const char *text = job->request->batch_args;
    if (!text_is_blank(text))
        LIST_PUSH(job->arena, *givens,
                  (struct given){
                      .origin = FROM_ARGUMENT, .text = words_as_code(job, text), .is_users = true});
}

struct line_filling {
    const struct job *job;
    struct given *given;
};

static void fill(void *context)
{
    const struct line_filling *filling = context;
    const struct line *line = filling->given->line;
    filling->given->text = line->kind == ARGUMENT ? fill_argument(filling->job, line)
                                                  : fill_directive(filling->job, line);
}

void fill_quietly(void *job, struct given *given)
{
    struct line_filling filling = {job, given};
    struct findings *findings = filling.job->findings;
    struct findings aside = {.arena = filling.job->arena};
    step_list *steps = findings->steps;
    findings->steps = NULL;
    if (!variables_try(filling.job->variables, &aside, fill, &filling)) {
        given->doubt = LIST_LAST(aside.list)->message;
        given->remedy = LIST_LAST(aside.list)->help;
    }
    findings->steps = steps;
}

static bool lies_in_an_option(const option_list *options, size_t offset)
{
    FOR_EACH (const struct option, option, *options)
        if (option->key && option->words.start <= offset && offset < option->words.end)
            return true;
    return false;
}

/* A reference that is not part of a known option may turn out to be any. */
static bool may_hold(const struct job *job, const char *keys, const char *text)
{
    option_list options = options_parse(job->arena, job->platform.batch->scheduler, text);
    FOR_EACH (const struct option, option, options)
        if (words_hold(keys, option->key))
            return true;
    const char *rest = text;
    for (struct token token; template_next(&rest, &token);)
        if (token.kind != TOKEN_TEXT && !lies_in_an_option(&options, (size_t)(token.start - text)))
            return true;
    return false;
}

struct key_filter {
    struct job *job;
    const char *keys;
};

static void fill_for_keys(void *context, struct given *given)
{
    const struct key_filter *filter = context;
    if (!filter->keys || (*filter->keys && may_hold(filter->job, filter->keys, given->text)))
        fill_quietly(filter->job, given);
}

struct uses job_uses(struct job *job, const char *keys)
{
    struct option_sources sources = job_sources(job);
    sources.fill = fill_for_keys;
    sources.context = &(struct key_filter){job, keys};
    given_list givens = scheduler_givens(job, &sources);
    add_batch_args(job, &givens);
    return uses_read(job->arena, job->platform.batch->scheduler, givens);
}

/* The lines report their own faults, and explain themselves, when they are written. So they are
 * chosen here for a twin of the job, whose findings are set aside. */
struct option_memo {
    struct job twin;
    struct map answers; /* spelling -> option_search */
};

struct option_search {
    struct job *twin;
    const char *key;
    const struct use *found;
};

static void search_option(void *context)
{
    struct option_search *search = context;
    struct uses uses = job_uses(search->twin, search->key);
    const struct use *use = uses_find(&uses, search->key);
    FOR_EACH (const struct given, given, uses.given)
        if (given->doubt && (!use || given >= use->given))
            refuse(search->twin->findings, NULL, RULE_UNKNOWN_JOB_OPTION, given->remedy, "%s",
                   given->doubt);
    search->found = use;
}

static void search_quietly(struct option_search *search)
{
    struct job *twin = search->twin;
    struct findings aside = {.arena = twin->arena};
    step_list *steps = twin->findings->steps;
    twin->findings->steps = NULL;
    bool finished = variables_try(twin->variables, &aside, search_option, search);
    twin->findings->steps = steps;
    if (!finished)
        add_warning(twin->findings, NULL, RULE_UNKNOWN_JOB_OPTION, LIST_LAST(aside.list)->help,
                    "the job's %s option could not be worked out, so the launch line assumes that "
                    "there is none: %s",
                    option_label(twin->arena, search->key), LIST_LAST(aside.list)->message);
}

const struct use *job_option(struct job *job, const char *spelling)
{
    struct arena *arena = job->arena;
    if (!job->options) {
        job->options = NEW(arena, struct option_memo);
        job->options->twin = *job;
    }
    struct option_search *search = map_get(&job->options->answers, spelling);
    if (search)
        return search->found;
    option_list named = options_parse(arena, job->platform.batch->scheduler, spelling);
    search = NEW(arena, struct option_search);
    *search =
        (struct option_search){&job->options->twin, named.count ? named.items->key : NULL, NULL};
    if (search->key)
        search_quietly(search);
    map_put(arena, &job->options->answers, spelling, search);
    return search->found;
}

/* ---- What turns a node's hardware threads off ---- */

bool thread_hint_matters(const struct job *job)
{
    const struct scheduler *scheduler = job->platform.batch->scheduler;
    return scheduler && scheduler->one_thread_options &&
           variable_find(job->of_case, VAR(CORES_PER_NODE)).text;
}

/* Whether an <env> sets a variable that stands for the option. */
static bool stands_for(const struct job *job, const struct clause *setting, const char *key)
{
    for (const struct named_value *variable = job->platform.batch->scheduler->option_variables;
         variable && variable->name; variable++)
        if (text_equal(variable->name, setting->name))
            return text_equal(variable->value, key);
    return false;
}

/* The machine's last <env> for an option, of those that apply to the job. */
static const struct clause *setting_for(const struct job *job, const char *key)
{
    const struct clause *last = NULL;
    FOR_EACH (const struct environment_group, group, job->platform.machine->environment)
        FOR_EACH (const struct clause, setting, group->settings)
            if (stands_for(job, setting, key) && scope_applies(job->variables, &group->scope) &&
                scope_applies(job->variables, &setting->scope))
                last = setting;
    return last;
}

static const char *hint_of_machine(const struct job *job, const struct named_value *hint)
{
    const struct clause *setting = setting_for(job, hint->name);
    if (!setting)
        return NULL;
    const struct place *at = setting->scope.at;
    const char *value =
        text_trim(job->arena, expand_to_text(job->variables, IN_LAUNCH, at, setting->text));
    if (!words_hold(hint->value, value))
        return NULL;
    return text_format(job->arena, "%s=%s at %s:%u", setting->name, value, at->source->path,
                       at->line);
}

const char *thread_hint_of_job(struct job *job)
{
    for (const struct named_value *hint = job->platform.batch->scheduler->one_thread_options;
         hint->name; hint++) {
        const struct use *use = job_option(job, hint->name);
        const char *found = use && words_hold(hint->value, use->option->value)
                                ? use_in_words(job->arena, use)
                                : hint_of_machine(job, hint);
        if (found)
            return found;
    }
    return NULL;
}
