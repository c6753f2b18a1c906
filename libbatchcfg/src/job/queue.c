#include "job/queue.h"

#include "base/suggest.h"
#include "case/traps.h"
#include "case/user_values.h"
#include "case/variables.h"
#include "site/markup.h"

/* ---- What a job asks for ---- */

/* The user's request is for the primary job. A case directory stores one for each. */
static struct value requested(struct variables *variables, const struct variable *variable,
                              bool is_primary)
{
    struct value value =
        is_primary ? variable_find(variables, variable) : stored_value(variables, variable);
    value.text = value_fill(variables, variable->name, value);
    return text_is_blank(value.text) ? (struct value){0} : value;
}

static struct timing timing_of_job(struct variables *variables, bool is_primary)
{
    struct findings *findings = variables->findings;
    const char *name = VAR(JOB_WALLCLOCK_TIME)->name;
    const char *forced = variable_given(variables, VAR(JOB_WALLCLOCK_TIME));
    if (!text_is_blank(forced))
        return (struct timing){value_as_time(findings, name, forced, NULL), name, NULL, true};
    struct value time = requested(variables, VAR(USER_REQUESTED_WALLTIME), is_primary);
    if (time.text)
        return (struct timing){
            value_as_time(findings, "the requested walltime", time.text, time.at), "the request",
            time.at, false};
    const struct entry *field =
        is_primary ? NULL : job_field(variables->spec, variables->machine->name, "walltime");
    if (!field || !*field->text)
        return (struct timing){0};
    const char *text =
        value_fill(variables, NULL,
                   (struct value){.text = field->text, .kind = VALUE_REQUIRED, .at = field->at});
    return (struct timing){value_as_time(findings, "walltime", text, field->at), "the workflow",
                           field->at, false};
}

/* CIME packs a sized job as it packs the case, whatever the job's own tasks_per_node. */
static struct extent extent_of_job(struct variables *variables)
{
    const struct layout *whole = &variables->booked->whole;
    const struct layout *own = job_layout(variables);
    return own->is_sized ? (struct extent){divide_up(own->tasks, whole->per_node), own->tasks}
                         : (struct extent){whole->nodes, whole->tasks};
}

/* A later job for which nothing was asked may fall back on the default queue, as in CIME. */
static bool insists(struct variables *variables, const char *queue, bool is_users_job)
{
    if (variable_logical(variables, VAR(REQUIRE_QUEUE)) && queue)
        return true;
    return variables->findings->refuses_traps && (queue || is_users_job) &&
           !variable_given(variables, VAR(REQUIRE_QUEUE));
}

struct demand demand_of_job(struct variables *variables, bool is_primary)
{
    bool is_final = variables->queue_is_read_back;
    const char *queue =
        requested(variables, VAR(USER_REQUESTED_QUEUE), is_primary || is_final).text;
    struct timing time = timing_of_job(variables, is_primary);
    return (struct demand){
        .job = variables->spec->name,
        .extent = extent_of_job(variables),
        .queue = queue,
        .forced_queue = variable_given(variables, VAR(JOB_QUEUE)),
        .takes_unlisted = queue && variable_logical(variables, VAR(FORCE_QUEUE)),
        .is_final = is_final,
        .insists = insists(variables, queue, is_primary || (time.duration.form && !time.at)),
        .is_test = variable_logical(variables, VAR(TEST)),
        .is_stored = variables->site->is_case && !user_requests(variables) && !is_final &&
                     !user_sets_any(variables, RESIZES),
        .time = time,
    };
}

struct ask ask_of_demand(const struct demand *demand, const char *queue)
{
    return (struct ask){demand->job, text_or(queue, ""), demand->extent,
                        .time = demand->time.duration};
}

bool user_requests(const struct variables *variables)
{
    return variable_given(variables, VAR(USER_REQUESTED_QUEUE)) ||
           variable_given(variables, VAR(USER_REQUESTED_WALLTIME));
}

/* ---- Which queue takes it ---- */

enum refusal {
    FITS,
    OTHER_NAME,
    OTHER_JOB,
    TOO_FEW_NODES,
    TOO_MANY_NODES,
    TOO_FEW_TASKS,
    TOO_MANY_TASKS,
    TOO_LONG
};

struct queue_search {
    struct arena *arena;
    struct findings *findings;
    const struct platform *platform;
    const struct demand *demand;
    struct booking booking;
};

static bool search_has(const struct queue_search *search, enum trait trait)
{
    return site_has(search->platform->site, trait);
}

static long compared_seconds(const struct queue_search *search, const struct duration *time)
{
    bool as_minutes =
        time->form == DURATION_HOURS_MINUTES && search_has(search, WALLTIME_STAYS_AS_TYPED);
    return as_minutes ? time->seconds / 60 : time->seconds;
}

const char *queue_name_in_cime(const struct queue *queue)
{
    return *queue->name && !queue->block->is_overlay ? typed_text(queue->at) : queue->name;
}

const struct queue *queue_named(const struct batch *batch, const char *name)
{
    FOR_EACH (const struct queue *, queue, batch->queues)
        if (text_equal(queue_name_in_cime(*queue), name))
            return *queue;
    return NULL;
}

static enum refusal judge_size(const struct queue *queue, struct extent extent)
{
    if (extent.nodes < queue->nodes.min)
        return TOO_FEW_NODES;
    if (queue->nodes.max != NO_LIMIT && extent.nodes > queue->nodes.max)
        return TOO_MANY_NODES;
    if (extent.tasks < queue->tasks.min)
        return TOO_FEW_TASKS;
    if (queue->tasks.max != NO_LIMIT && extent.tasks > queue->tasks.max)
        return TOO_MANY_TASKS;
    return FITS;
}

bool queue_takes_size(const struct queue *queue, struct extent extent)
{
    return queue->jobname || judge_size(queue, extent) == FITS;
}

/* The time may be absent. */
static bool queue_takes_time(const struct queue *queue, struct duration time)
{
    return !time.form || (time.seconds >= queue->min_time.seconds &&
                          (!queue->max_time.form || time.seconds <= queue->max_time.seconds));
}

static enum refusal judge(const struct queue_search *search, const struct queue *queue,
                          bool with_time)
{
    const struct demand *demand = search->demand;
    if (demand->queue && !text_equal(queue_name_in_cime(queue), demand->queue))
        return OTHER_NAME;
    if (queue->jobname)
        return text_equal(queue->jobname, demand->job) ? FITS : OTHER_JOB;
    enum refusal by_size = judge_size(queue, demand->extent);
    if (by_size != FITS)
        return by_size;
    const struct duration *time = &demand->time.duration;
    bool limited = with_time && queue->strict && time->form && queue->max_time.form;
    return limited && compared_seconds(search, time) > compared_seconds(search, &queue->max_time)
               ? TOO_LONG
               : FITS;
}

static const char *in_words(struct arena *arena, enum refusal refusal, const struct queue *queue,
                            const struct demand *demand)
{
    struct extent extent = demand->extent;
    switch (refusal) {
    case OTHER_NAME:
        return "its name has spaces around it";
    case OTHER_JOB:
        return text_format(arena, "it is only for %s", queue->jobname);
    case TOO_FEW_NODES:
        return text_format(arena, "a job of %s is under nodemin %ld",
                           text_count(arena, extent.nodes, "node"), queue->nodes.min);
    case TOO_MANY_NODES:
        return text_format(arena, "a job of %s is over nodemax %ld",
                           text_count(arena, extent.nodes, "node"), queue->nodes.max);
    case TOO_FEW_TASKS:
        return text_format(arena, "a job of %s is under jobmin %ld",
                           text_count(arena, extent.tasks, "task"), queue->tasks.min);
    case TOO_MANY_TASKS:
        return text_format(arena, "a job of %s is over jobmax %ld",
                           text_count(arena, extent.tasks, "task"), queue->tasks.max);
    case TOO_LONG:
        return text_format(arena, "%s is over its strict walltimemax %s",
                           demand->time.duration.text, queue->max_time.text);
    default:
        return queue_takes_time(queue, demand->time.duration) ? "it fits" : "it takes this size";
    }
}

const char *size_refusal(struct arena *arena, const struct queue *queue, struct extent extent)
{
    return in_words(arena, judge_size(queue, extent), queue, &(struct demand){.extent = extent});
}

/* A queue of another name than the requested one needs no word. */
static void explain_try(const struct queue_search *search, const struct queue *queue,
                        enum refusal refusal, bool chosen)
{
    if (refusal == OTHER_NAME && !text_equal(queue->name, search->demand->queue))
        return;
    const char *end = "";
    if (refusal == FITS && !chosen)
        end = ", but an earlier queue was taken";
    else if (refusal == FITS && !queue_takes_time(queue, search->demand->time.duration))
        end = ", and CIME does not hold the walltime against it";
    explain(search->findings, "queue", chosen ? TAKEN : SKIPPED, queue->at, "%s%s: %s%s",
            *queue->name ? queue->name : "the unnamed queue", queue->is_default ? " (default)" : "",
            in_words(search->arena, refusal, queue, search->demand), end);
}

/* Tries one queue, unless an earlier one was taken. Returns the one that is taken so far. A second
 * round, without the walltime, has no new reasons to explain. */
static const struct queue *try_queue(struct queue_search *search, const struct queue *queue,
                                     bool with_time, const struct queue *taken)
{
    if (taken && !search->findings->steps)
        return taken;
    enum refusal refusal = judge(search, queue, with_time);
    if (!taken && refusal != OTHER_NAME && !search->booking.ill_formed &&
        trap_mixed_limits(search->arena, queue).rule)
        search->booking.ill_formed = queue;
    bool chosen = !taken && refusal == FITS;
    if (with_time)
        explain_try(search, queue, refusal, chosen);
    return chosen ? queue : taken;
}

/* The one that is tried first, or NULL. */
static const struct queue *favourite_queue(const struct queue_search *search)
{
    const struct batch *batch = search->platform->batch;
    if (search_has(search, QUEUES_GO_BY_NAME))
        return batch_queue(batch, default_queue(search->findings, search->platform)->name);
    const struct queue *favourite = NULL;
    FOR_EACH (const struct queue *, queue, batch->queues)
        if ((*queue)->is_default && judge(search, *queue, false) != OTHER_NAME)
            favourite = *queue;
    return favourite;
}

static const struct queue *first_fit(struct queue_search *search, bool with_time)
{
    const struct queue *favourite = favourite_queue(search);
    const struct queue *taken = favourite ? try_queue(search, favourite, with_time, NULL) : NULL;
    struct map names = {0};
    FOR_EACH (const struct queue *, queue, search->platform->batch->queues)
        if (!search_has(search, QUEUES_GO_BY_NAME) ||
            map_add(search->arena, &names, (*queue)->name))
            taken = *queue == favourite ? taken : try_queue(search, *queue, with_time, taken);
        else if (with_time)
            explain(search->findings, "queue", SKIPPED, (*queue)->at,
                    "%s: this release reads only the first entry of a name", (*queue)->name);
    return taken;
}

/* Two versions of a site are compared by their errors, in which a path would differ. */
static const char *files_read(struct findings *findings, const struct platform *platform)
{
    if (findings->errors_only)
        return "";
    string_list paths = {0};
    FOR_EACH (const struct document *, file, platform->site->batch_files)
        if ((*file)->has_generic_block || !(*file)->first_machine ||
            text_equal((*file)->first_machine, platform->machine->name))
            LIST_PUSH(findings->arena, paths, (*file)->at->source->path);
    return text_format(findings->arena, " (read: %s)", strings_join(findings->arena, &paths, ", "));
}

const struct queue *default_queue(struct findings *findings, const struct platform *platform)
{
    const struct batch *batch = platform->batch;
    const char *machine = platform->machine->name;
    if (batch->default_queue)
        return batch->default_queue;
    if (batch->queues.count == 0)
        refuse(findings, batch->own ? batch->own->at : NULL, RULE_NO_QUEUES,
               text_format(findings->arena,
                           "add <queues><queue default=\"true\" "
                           "walltimemax=\"HH:MM:SS\">NAME</queue></queues> to <batch_system "
                           "MACH=\"%s\" type=\"%s\">",
                           machine, batch->type),
               "%s has no queues%s", machine, files_read(findings, platform));
    refuse(findings, batch_place(batch, QUEUES), RULE_DEFAULT_QUEUE,
           "mark exactly one <queue> with default=\"true\"",
           "%s has no single default queue to fall back on%s", machine,
           files_read(findings, platform));
}

static void limit_time(struct queue_search *search, const struct queue *queue, const char *origin)
{
    if (!search->booking.time.is_forced)
        search->booking.time = (struct timing){queue->max_time, origin, queue->at, false};
}

/* How a warning that no queue fits ends. */
static const char *consequence(const struct queue_search *search)
{
    const struct queue *fallback = search->platform->batch->default_queue;
    const struct timing *time = &search->demand->time;
    if (search->demand->is_final)
        return ": the scheduler is asked for it all the same";
    if (search->demand->queue && search_has(search, QUEUES_GO_BY_NAME))
        return ": this release submits to it all the same";
    if (!fallback)
        return "";
    bool drops_time = time->duration.form && !time->is_forced;
    return text_format(search->arena, ": falling back on '%s'%s%s", fallback->name,
                       drops_time ? ", and dropping the walltime " : "",
                       drops_time ? time->duration.text : "");
}

static void report_no_fit(const struct queue_search *search, enum rule rule, const char *help,
                          const char *fault)
{
    const struct place *at = batch_place(search->platform->batch, QUEUES);
    struct ask ask = ask_of_demand(search->demand, search->demand->queue);
    if (search->demand->insists)
        refuse(search->findings, at, rule, help, "%s", fault);
    if (search->demand->is_stored)
        help = help_with_limits(search->arena, search->platform, &ask);
    add_warning(search->findings, at, rule, help, "%s%s", fault, consequence(search));
}

static void warn_of_no_fit(const struct queue_search *search)
{
    struct arena *arena = search->arena;
    const struct batch *batch = search->platform->batch;
    const struct demand *demand = search->demand;
    const struct queue *namesake = demand->queue ? batch_queue(batch, demand->queue) : NULL;
    if (namesake && !queue_named(batch, demand->queue)) {
        report_no_fit(search, RULE_UNKNOWN_QUEUE,
                      text_format(arena, "remove the spaces, on line %u", namesake->at->line),
                      text_format(arena,
                                  "CIME finds no queue '%s', since the file has spaces around "
                                  "that name",
                                  demand->queue));
    } else if (demand->queue && !namesake) {
        string_list names = batch_queue_names(arena, batch);
        const char *help = suggestion(arena, demand->queue, &names);
        if (demand->insists)
            help = text_format(arena, "%s (an unlisted queue needs `FORCE_QUEUE=TRUE`)",
                               text_or(help, "choose another"));
        report_no_fit(search, RULE_UNKNOWN_QUEUE, help,
                      text_format(arena, "%s has no queue '%s'", search->platform->machine->name,
                                  demand->queue));
    } else if (batch->queues.count > 0) {
        const char *which =
            demand->queue ? text_format(arena, "no queue named '%s'", demand->queue) : "no queue";
        const char *help = "to see why each queue refused it, use `explain`";
        if (demand->insists)
            help = text_format(arena, "%s; to send it to a queue all the same, use `JOB_QUEUE=%s`",
                               help, text_or(demand->queue, "NAME"));
        report_no_fit(search, RULE_NO_QUEUE_FITS, help,
                      text_format(arena, "%s takes %s on %s", which,
                                  text_count(arena, demand->extent.tasks, "task"),
                                  text_count(arena, demand->extent.nodes, "node")));
    }
}

static const struct queue *fall_back(struct queue_search *search)
{
    warn_of_no_fit(search);
    search->booking.fit = BATCHCFG_NO_QUEUE;
    if (search->demand->is_final)
        return batch_queue(search->platform->batch, search->demand->queue);
    const struct queue *queue = search_has(search, QUEUES_GO_BY_NAME)
                                    ? favourite_queue(search)
                                    : default_queue(search->findings, search->platform);
    limit_time(search, queue, "the default queue's walltimemax");
    explain(search->findings, "queue", TAKEN, queue->at,
            "%s: no queue fits, and this is the default", queue->name);
    return queue;
}

static void shorten_test(struct queue_search *search, const struct queue *queue)
{
    const struct timing *time = &search->demand->time;
    if (!search->demand->is_test || time->is_forced)
        return;
    add_warning(search->findings, queue->at, RULE_WALLTIME_RANGE, NULL,
                "no queue takes the walltime %s: the test gets %s", time->duration.text,
                queue->max_time.text);
    limit_time(search, queue, "the queue's walltimemax, for a test");
}

static const struct queue *best_queue(struct queue_search *search)
{
    const struct timing *time = &search->demand->time;
    if (search->demand->queue)
        explain(search->findings, "queue", FACT, NULL, "'%s' was asked for, so no other is tried",
                search->demand->queue);
    const struct queue *queue = first_fit(search, true);
    if (queue || !time->duration.form)
        return queue ? queue : fall_back(search);
    queue = first_fit(search, false);
    if (!queue)
        return fall_back(search);
    explain(search->findings, "queue", TAKEN, queue->at,
            "%s: no queue takes the walltime, and this is the first that takes the size",
            queue->name);
    shorten_test(search, queue);
    return queue;
}

/* NULL if it is not listed. */
static const struct queue *requested_queue(struct queue_search *search)
{
    const struct queue *queue = queue_named(search->platform->batch, search->demand->queue);
    enum refusal refusal = queue ? judge(search, queue, true) : OTHER_NAME;
    explain(search->findings, "queue", TAKEN, queue ? queue->at : NULL,
            "%s: it was asked for, and this release always takes the requested queue",
            search->demand->queue);
    if (refusal == TOO_LONG)
        shorten_test(search, queue);
    else if (refusal != FITS)
        warn_of_no_fit(search);
    if (queue && refusal != FITS && refusal != TOO_LONG)
        search->booking.fit = BATCHCFG_NO_QUEUE;
    return queue;
}

struct booking choose_queue(struct findings *findings, const struct platform *platform,
                            const struct demand *demand)
{
    struct queue_search search = {
        findings->arena, findings, platform, demand, {.time = demand->time}};
    const char *forced = demand->forced_queue;
    if (!forced && demand->takes_unlisted && !batch_queue(platform->batch, demand->queue))
        forced = demand->queue;
    if (forced)
        explain(findings, "queue", TAKEN, NULL,
                "%s: JOB_QUEUE or FORCE_QUEUE forces it, so no other is tried", forced);
    const struct queue *queue;
    if (forced)
        queue = queue_named(platform->batch, forced);
    else if (demand->queue && search_has(&search, QUEUES_GO_BY_NAME))
        queue = requested_queue(&search);
    else
        queue = best_queue(&search);
    search.booking.queue = queue;
    search.booking.is_forced = forced != NULL;
    search.booking.queue_name = queue ? queue->name : text_or(forced, demand->queue);
    return search.booking;
}
