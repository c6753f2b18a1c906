#include "job/read_back.h"

#include "base/limits.h"
#include "case/default_layout.h"
#include "job/lines.h"
#include "job/offers.h"
#include "job/passing.h"
#include "job/resolver.h"
#include "job/uses.h"

#include <stdlib.h>

enum { MOST_READINGS = 12 };

/* One rehearsal, which gives at most one reading: that may change which lines the job gets. */
struct read_back {
    struct arena *arena;
    struct findings *findings;
    struct request *request;
    struct job *job;
    const struct scheduler *scheduler;
    struct uses uses;
};

static bool take(struct read_back *round, const struct variable *variable, const char *value,
                 const struct use *use)
{
    struct request *request = round->request;
    struct table *values = table_copy(round->arena, request->values);
    table_set(round->arena, values, variable, value);
    if (variable == VAR(USER_REQUESTED_QUEUE)) {
        table_set(round->arena, values, VAR(JOB_QUEUE), NULL);
        request->queue_is_read_back = true;
    }
    request->values = values;
    LIST_PUSH(round->arena, request->readings, (struct read_value){variable, value, use});
    return true;
}

static bool was_taken(const struct read_back *round, const struct variable *variable)
{
    FOR_EACH (const struct read_value, reading, round->request->readings)
        if (reading->variable == variable)
            return true;
    return false;
}

/* ---- Which options are requests ---- */

/* A variable of the environment counts where nothing else gives its option. */
static bool is_users(const struct read_back *round, const struct use *use)
{
    if (use->given->origin == FROM_ENVIRONMENT)
        return round->request->submitting && !use->outranks && !use->outranked_by;
    return use->given->is_users;
}

/* A line that holds one of the `variables` passes on what was chosen, and asks for nothing. */
static bool passes_on(struct arena *arena, const struct use *use, const char *variables)
{
    const struct line *line = use->given->line;
    string_list names = strings_split(arena, variables, " ", false);
    FOR_EACH (const char *, name, names)
        if (line && !line->is_literal && text_refers_to(line->text, *name))
            return true;
    return false;
}

static bool is_request(const struct read_back *round, const struct use *use, const char *variables)
{
    return use->option && use->option->value && use->option->fault == OPTION_FINE &&
           use->part == 0 && !use->given->doubt && is_users(round, use) &&
           !passes_on(round->arena, use, variables);
}

static void warn_of_unknown(const struct read_back *round, const struct use *use)
{
    add_warning(
        round->findings, NULL, RULE_UNKNOWN_JOB_OPTION, "write the value out",
        "%s cannot be read back, so what is reported and checked may not be what the job gets",
        use_in_words(round->arena, use));
}

/* The user's last use of the keys, if it asks for a value that is known. Whatever the machine's
 * files put after it gives way: see run/command.c. */
static const struct use *find_request(const struct read_back *round, const char *keys,
                                      const char *variables)
{
    const struct use *last = NULL;
    FOR_EACH (const struct use *const, use, round->uses.list)
        if ((*use)->option && (*use)->part == 0 && words_hold(keys, (*use)->option->key) &&
            is_users(round, *use))
            last = *use;
    if (!last || !is_request(round, last, variables))
        return NULL;
    if (last->given->origin == FROM_SCRIPT || !given_needs_shell(round->arena, last->given))
        return last;
    warn_of_unknown(round, last);
    return NULL;
}

/* ---- The queue, the account and the walltime ---- */

/* Where no line says which option is the queue, it is the one that names a queue. */
static const struct use *requested_queue(const struct read_back *round)
{
    const struct batch *batch = round->job->platform.batch;
    const char *keys = keys_that_pass_queue(round->arena, batch);
    if (*keys)
        return find_request(round, keys, "JOB_QUEUE");
    string_list all = strings_split(round->arena, round->scheduler->queue_keys, " ", false);
    FOR_EACH (const char *, key, all) {
        const struct use *use = find_request(round, *key, "JOB_QUEUE");
        if (use && (all.count == 1 || batch_queue(batch, use->option->value)))
            return use;
    }
    return NULL;
}

/* Whether a queue of this name takes the job's size, and the walltime that was asked for. */
static bool queue_suits(const struct job *job, const char *name)
{
    const struct booking *booking = &job->booking;
    FOR_EACH (const struct queue *, queue, job->platform.batch->queues)
        if (text_equal((*queue)->name, name) &&
            queue_takes_size(*queue, (struct extent){job->layout->nodes, job->layout->tasks}) &&
            (!booking->time_is_requested || !(*queue)->max_time.form ||
             booking->time.duration.seconds <= (*queue)->max_time.seconds))
            return true;
    return false;
}

/* A name may have a server after it. Of several, the first that suits the job stands for all,
 * unless one is unknown, which makes the scheduler refuse them all. */
static const char *queue_of(const struct read_back *round, const struct use *use)
{
    const struct batch *batch = round->job->platform.batch;
    const char *value = use->option->value;
    size_t length = strcspn(value, text_or(round->scheduler->before_server, ""));
    string_list names = strings_split(round->arena, text_slice(round->arena, value, length),
                                      text_or(round->scheduler->between_queues, ""), false);
    const char *unknown = NULL;
    const char *known = NULL;
    FOR_EACH (const char *, name, names)
        if (!batch_queue(batch, *name))
            unknown = *name;
        else if (!known || (!queue_suits(round->job, known) && queue_suits(round->job, *name)))
            known = *name;
    return !known || batch_queue(batch, value) ? value : text_or(unknown, known);
}

/* A line that is chosen by the queue says what that queue is called at the site. */
static bool read_queue(struct read_back *round)
{
    const struct use *use = requested_queue(round);
    if (!use || is_chosen_by_queue(use->given->line))
        return false;
    const char *name = queue_of(round, use);
    return !text_equal(name, round->job->booking.queue_name) &&
           take(round, VAR(USER_REQUESTED_QUEUE), name, use);
}

static bool read_account(struct read_back *round)
{
    const struct use *use =
        find_request(round, round->scheduler->account_keys, "PROJECT CHARGE_ACCOUNT");
    return use &&
           !text_equal(use->option->value,
                       variable_find(round->job->variables, VAR(PROJECT)).text) &&
           take(round, VAR(PROJECT), use->option->value, use);
}

static long booked_seconds(const struct read_back *round)
{
    const struct booking *booking = &round->job->booking;
    return booking->time.is_forced
               ? booking->time.duration.seconds
               : scheduler_seconds(round->arena, round->scheduler, booking->walltime);
}

static bool read_walltime(struct read_back *round)
{
    const struct use *use = find_request(round, round->scheduler->time_key, "JOB_WALLCLOCK_TIME");
    if (!use)
        return false;
    long seconds = scheduler_seconds(round->arena, round->scheduler, use->option->value);
    if (seconds < 0)
        refuse(round->findings, NULL, RULE_BAD_TIME, DURATION_HELP,
               "%s is not a time that %s reads", use_in_words(round->arena, use),
               round->scheduler->name);
    return seconds != booked_seconds(round) &&
           take(round, VAR(JOB_WALLCLOCK_TIME), duration_text(round->arena, seconds), use);
}

/* For a job whose options have all been read. */
static void warn_of_choice(const struct read_back *round)
{
    const struct use *use = requested_queue(round);
    const struct queue *queue = round->job->booking.queue;
    if (use && queue &&
        strpbrk(use->option->value, text_or(round->scheduler->between_queues, "")) &&
        !text_equal(use->option->value, queue->name))
        add_warning(round->findings, NULL, RULE_UNKNOWN_JOB_OPTION, NULL,
                    "%s lets %s choose, and what is reported and checked is for '%s'",
                    use_in_words(round->arena, use), round->scheduler->name, queue->name);
}

/* ---- The size ---- */

/* A count may be 1k, or a choice such as 2-8 or 2,4, of which only the first is certain. */
static void settle_count(const struct read_back *round, struct amount *amount)
{
    if (!amount->text)
        return;
    bool is_exact = amount->number > 0;
    if (!amount->text[strspn(amount->text, "0123456789kK-,:")]) {
        char *end;
        long count = least(strtol(amount->text, &end, 10), MAX_COUNT);
        if (is_one_of(*end, "kK")) {
            count = least(count * 1024, MAX_COUNT);
            end++;
        }
        amount->number = greatest(count, 0);
        is_exact = count > 0 && !*end;
    }
    if (!is_exact)
        warn_of_unknown(round, amount->use);
}

static struct tally requested_size(const struct read_back *round)
{
    struct tally tally = {0};
    FOR_EACH (const struct use *const, use, round->uses.list)
        if (is_request(round, *use, "NUM_NODES TOTAL_TASKS TASKS_PER_NODE TOTALPES"))
            tally_use(round->arena, &tally, round->scheduler, *use);
    settle_count(round, &tally.nodes);
    settle_count(round, &tally.tasks);
    return tally;
}

static _Noreturn void refuse_size(const struct read_back *round, const struct amount *amount)
{
    struct arena *arena = round->arena;
    const struct job *job = round->job;
    const struct layout *layout = job->layout;
    const char *help = layout->is_sized
                           ? "keep the option from this job, with a selector or `only_job`"
                       : job_kept_script(job)
                           ? "change the size with `NTASKS`, and use `rewrite_scripts`"
                           : "change the size with `NTASKS` or `REQUESTED_TASKS_PER_NODE` instead";
    refuse(round->findings, NULL, RULE_DOES_NOT_FIT, help,
           "%s does not fit the launch line of %s, which is for %s on %s",
           use_in_words(arena, amount->use), job->spec->name,
           text_count(arena, layout->tasks, "task"), text_count(arena, layout->nodes, "node"));
}

static bool take_number(struct read_back *round, const struct variable *variable, long number,
                        const struct amount *amount)
{
    if (round->job->layout->is_sized || was_taken(round, variable))
        refuse_size(round, amount);
    return take(round, variable, integer_text(round->arena, number), amount->use);
}

/* Whether nothing but the options says how many tasks the job has. */
static bool size_is_open(const struct read_back *round)
{
    const struct variables *variables = round->job->variables;
    const struct kept_script *kept = job_kept_script(round->job);
    if (kept)
        return kept->has_own_launch && !was_taken(round, VAR(NTASKS));
    return !variables->site->is_case && !variables->model && !user_gives_tasks(variables);
}

/* Which of these resources the machine's own directives have in such chunks, or NULL. */
static const char *machines_resource(const struct read_back *round, const struct use *chunks,
                                     const char *resources)
{
    struct arena *arena = round->arena;
    const char *flag = text_concat(arena, strchr(chunks->option->key, ':') + 1, "=");
    string_list names = strings_split(arena, resources, " ", false);
    FOR_EACH (const struct group *, group, round->job->platform.batch->groups)
        FOR_EACH (const struct line *, line, (*group)->lines)
            FOR_EACH (const char *, name, names)
                if (!line_is_users(*line) && strstr((*line)->text, flag) &&
                    strstr((*line)->text, text_format(arena, ":%s=", *name)))
                    return *name;
    return NULL;
}

/* The user's chunks replace the machine's whole, so a resource that they leave out falls to its
 * `usual` amount. That is harmless where the machine's own do without it, as they do if the site
 * gives whole nodes. One that counts CPUs does not. */
static struct amount or_usual(const struct read_back *round, const struct use *chunks,
                              struct amount amount, const char *names, long usual)
{
    if (amount.text || !chunks)
        return amount;
    const char *name = machines_resource(round, chunks, names);
    if (!name && machines_resource(round, chunks, round->scheduler->keys.cpus_per_node))
        name = text_slice(round->arena, names, strcspn(names, " "));
    return name ? (struct amount){integer_text(round->arena, usual), usual, name, chunks} : amount;
}

static void require_on_node(const struct read_back *round, struct amount amount, long needed,
                            const char *unit)
{
    struct arena *arena = round->arena;
    if ((amount.number || text_equal(amount.text, "0")) && amount.number < needed)
        refuse(round->findings, NULL, RULE_DOES_NOT_FIT,
               text_format(arena, "ask for %s=%ld", amount.label, needed),
               "%s gives %s %s on a node, and its launch line needs %ld",
               use_in_words(arena, amount.use), round->job->spec->name,
               text_count(arena, amount.number, unit), needed);
}

/* The GPUs that the tasks on a node need; 0 if the case does not say. */
static long gpus_for(const struct job *job, long tasks)
{
    struct variables *variables = job->variables;
    if (job->layout->is_sized)
        return 0;
    if (variable_logical(variables, VAR(USE_GPUS)))
        return divide_up(tasks * variable_integer(variables, VAR(GPUS_PER_TASK), 1),
                         variable_integer(variables, VAR(TASKS_PER_GPU), 1));
    return least(tasks, variable_integer(variables, VAR(NGPUS_PER_NODE), 0));
}

static void check_each_node(const struct read_back *round, const struct tally *asked)
{
    const struct size_keys *keys = &round->scheduler->keys;
    const struct use *chunks = asked->nodes.use;
    if (chunks && !words_hold(round->scheduler->chunk_keys, chunks->option->key))
        chunks = NULL;
    if (chunks && strchr(chunks->option->value, '+')) /* its nodes differ */
        return;
    long tasks = least(round->job->layout->per_node, round->job->layout->tasks);
    if (!asked->cpus_per_node.number || !asked->tasks_per_node.number) /* or they share CPUs */
        require_on_node(round,
                        or_usual(round, chunks, asked->cpus_per_node, keys->cpus_per_node, 1),
                        tasks, "CPU");
    if (chunks)
        require_on_node(round,
                        or_usual(round, chunks, asked->tasks_per_node, keys->tasks_per_node, 1),
                        tasks, "task");
    require_on_node(round, or_usual(round, chunks, asked->gpus_per_node, keys->gpus_per_node, 0),
                    gpus_for(round->job, tasks), "GPU");
}

/* Nodes beyond those that the tasks need are spare. */
static bool read_fixed_size(struct read_back *round, const struct tally *asked)
{
    const struct layout *layout = round->job->layout;
    long needed = layout->nodes - layout->spare_nodes;
    if (asked->tasks.number && asked->tasks.number != layout->tasks)
        refuse_size(round, &asked->tasks);
    if (asked->nodes.number && asked->nodes.number < needed)
        refuse_size(round, &asked->nodes);
    check_each_node(round, asked);
    if (!asked->nodes.number || asked->nodes.number == layout->nodes)
        return false;
    return take_number(round, VAR(FORCE_SPARE_NODES), asked->nodes.number - needed, &asked->nodes);
}

static bool read_size(struct read_back *round)
{
    const struct layout *layout = round->job->layout;
    const struct kept_script *kept = job_kept_script(round->job);
    struct tally asked = requested_size(round);
    bool is_trusted =
        round->uses.last_part > 0 || (kept && (kept->is_insisted_on || kept->has_own_launch));
    if (is_trusted && (layout->is_sized || !kept || !size_is_open(round)))
        return false;
    long per_node = asked.tasks_per_node.number;
    if (per_node && per_node < least(layout->per_node, layout->tasks) && !is_trusted) {
        if (kept)
            refuse_size(round, &asked.tasks_per_node);
        return take_number(round, VAR(REQUESTED_TASKS_PER_NODE), per_node, &asked.tasks_per_node);
    }
    if (!size_is_open(round))
        return read_fixed_size(round, &asked);
    if (asked.tasks.number && asked.tasks.number != layout->tasks)
        return take_number(round, VAR(NTASKS), asked.tasks.number, &asked.tasks);
    if (!asked.tasks.number && asked.nodes.number && asked.nodes.number != layout->nodes)
        return take_number(round, VAR(NTASKS), asked.nodes.number * layout->per_node, &asked.nodes);
    return !is_trusted && read_fixed_size(round, &asked);
}

/* A scheduler refuses two ways of asking for memory, so the user's takes the place of ours. */
static bool read_memory(struct read_back *round)
{
    const struct use *use = find_request(round, round->scheduler->memory_keys, "");
    return use && variable_logical(round->job->variables, VAR(WHOLE_MEMORY)) &&
           take(round, VAR(WHOLE_MEMORY), "FALSE", use);
}

/* ---- Rehearsing ---- */

/* This is all that can be refused in reading the options, so the trial does it first. */
static const char *gather_options(struct job *job)
{
    job_uses(job, "");
    return NULL;
}

/* Says whether it took a value. If the rehearsal fails, so will the job, and it will say why. */
static bool rehearse(struct read_back *round, const struct batchcfg_site *site)
{
    round->job = try_case(round->arena, site, round->request, NULL, gather_options).job;
    const struct scheduler *scheduler = round->job ? round->job->platform.batch->scheduler : NULL;
    if (!scheduler)
        return false;
    round->scheduler = scheduler;
    round->uses =
        job_uses(round->job, text_format(round->arena, "%s %s %s %s %s", scheduler->queue_keys,
                                         scheduler->account_keys, scheduler->time_key,
                                         scheduler->size_keys, text_or(scheduler->gpu_keys, "")));
    if (read_queue(round) || read_account(round) || read_memory(round) || read_size(round) ||
        read_walltime(round))
        return true;
    warn_of_choice(round);
    return false;
}

static bool may_have_users_options(const struct batchcfg_site *site, const struct request *request)
{
    return request->acting || request->batch_args || request->options.directives ||
           site->overlays.count > 0 ||
           (request->values && table_get(request->values, VAR(BATCH_COMMAND_FLAGS)));
}

const struct request *read_back(struct arena *arena, struct findings *findings,
                                const struct batchcfg_site *site, const struct request *request)
{
    request = with_requested_nodes(arena, findings, site, request);
    if (request->as_given || !may_have_users_options(site, request))
        return request;
    struct read_back round = {arena, findings, .request = request_with(arena, request, NULL)};
    round.request->as_given = request;
    round.request->is_rehearsal = true;
    while (rehearse(&round, site))
        if (round.request->readings.count > MOST_READINGS)
            refuse(findings, NULL, RULE_CIRCULAR_VALUE, NULL,
                   "%s changes the job that it is part of, without end",
                   use_in_words(arena, LIST_LAST(round.request->readings).use));
    round.request->is_rehearsal = false;
    return round.request;
}

/* ---- Reporting ---- */

static bool is_same_time(const char *a, const char *b)
{
    struct duration first;
    struct duration second;
    return duration_parse(a, &first) && duration_parse(b, &second) &&
           first.seconds == second.seconds;
}

/* The user's own value that a reading takes the place of, or NULL. */
static const char *replaced_value(const struct job *job, const struct read_value *reading)
{
    const struct table *values = job->request->as_given->values;
    const struct variable *variable = reading->variable;
    bool is_primary = job->spec == job->roster->primary;
    const char *value = values ? table_get(values, variable) : NULL;
    if (values && variable == VAR(USER_REQUESTED_QUEUE))
        value = text_or(table_get(values, VAR(JOB_QUEUE)), is_primary ? value : NULL);
    if (values && variable == VAR(JOB_WALLCLOCK_TIME) && is_primary)
        value = text_or(value, table_get(values, VAR(USER_REQUESTED_WALLTIME)));
    return text_is_blank(value) || text_equal(value, reading->value) ||
                   (variable->type == TYPE_TIME && is_same_time(value, reading->value))
               ? NULL
               : value;
}

/* Within one call, the later word is the user's last. A file or a script may be long forgotten. */
static void report_replaced(const struct job *job, const struct read_value *reading,
                            const char *value)
{
    const struct place *at = reading->use->given->at;
    report_idle_request(job, at && at->line, "give the value in one place only",
                        text_format(job->arena, "%s takes the place of the %s that you asked for",
                                    use_in_words(job->arena, reading->use), value));
}

void report_read_back(const struct job *job)
{
    FOR_EACH (const struct read_value, reading, job->request->readings) {
        const char *words = use_in_words(job->arena, reading->use);
        const char *replaced = replaced_value(job, reading);
        explain(job->findings, "case", FACT, NULL, "%s is %s, from %s", reading->variable->name,
                reading->value, words);
        if (replaced)
            report_replaced(job, reading, replaced);
        else if (reading->variable == VAR(FORCE_SPARE_NODES) && job->layout->spare_nodes > 0)
            add_warning(job->findings, NULL, RULE_OVERRIDDEN_OPTION,
                        "to use them, change the size with `NTASKS`",
                        "%s asks for %s more than the job's tasks need", words,
                        text_count(job->arena, job->layout->spare_nodes, "node"));
    }
}
