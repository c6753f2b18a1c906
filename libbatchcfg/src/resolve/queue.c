/* The choice of a queue and a walltime. */
#include "base/suggest.h"
#include "resolve/expand.h"
#include "resolve/traps.h"
#include "resolve/variables.h"

static const struct duration last_resort = {DURATION_FULL, 20L * 60, "00:20:00"};

struct wish {
    const char *queue; /* or NULL */
    struct extent extent;
    struct duration time;
    const char *time_origin;
    const struct xml_node *time_node;
    bool time_is_forced; /* no queue's limit replaces it */
};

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

static enum refusal judge(const struct job *job, const struct queue *queue, const struct wish *wish,
                          bool with_time)
{
    if (wish->queue && !text_equal(queue->name, wish->queue))
        return OTHER_NAME;
    if (queue->jobname)
        return text_equal(queue->jobname, job->spec->name) ? FITS : OTHER_JOB;
    if (wish->extent.nodes < queue->nodes.min)
        return TOO_FEW_NODES;
    if (queue->nodes.max != NO_LIMIT && wish->extent.nodes > queue->nodes.max)
        return TOO_MANY_NODES;
    if (wish->extent.tasks < queue->tasks.min)
        return TOO_FEW_TASKS;
    if (queue->tasks.max != NO_LIMIT && wish->extent.tasks > queue->tasks.max)
        return TOO_MANY_TASKS;
    bool limited = with_time && queue->strict && wish->time.form && queue->max_time.form;
    return limited && wish->time.seconds > queue->max_time.seconds ? TOO_LONG : FITS;
}

static const char *in_words(struct arena *arena, enum refusal refusal, const struct queue *queue,
                            const struct wish *wish)
{
    switch (refusal) {
    case OTHER_NAME:
        return text_format(arena, "'%s' was asked for", wish->queue);
    case OTHER_JOB:
        return text_format(arena, "it is only for %s", queue->jobname);
    case TOO_FEW_NODES:
        return text_format(arena, "%ld node(s) is under nodemin %ld", wish->extent.nodes,
                           queue->nodes.min);
    case TOO_MANY_NODES:
        return text_format(arena, "%ld node(s) is over nodemax %ld", wish->extent.nodes,
                           queue->nodes.max);
    case TOO_FEW_TASKS:
        return text_format(arena, "%ld task(s) is under jobmin %ld", wish->extent.tasks,
                           queue->tasks.min);
    case TOO_MANY_TASKS:
        return text_format(arena, "%ld task(s) is over jobmax %ld", wish->extent.tasks,
                           queue->tasks.max);
    case TOO_LONG:
        return text_format(arena, "%s is over its strict walltimemax %s", wish->time.text,
                           queue->max_time.text);
    default:
        return "it fits";
    }
}

static void check_limits(struct job *job, const struct queue *queue)
{
    if (job_is_analysed(job))
        return;
    if ((queue->nodes.min != NO_LIMIT && queue->tasks.min != NO_LIMIT) ||
        (queue->nodes.max != NO_LIMIT && queue->tasks.max != NO_LIMIT))
        refuse(job->findings, &queue->node->place, "mixed-limits", "count in nodes or in tasks",
               "CIME refuses a queue with both nodemin and jobmin, or both nodemax and jobmax");
}

/* Tries one queue, unless an earlier one was taken. Returns the one that is taken so far. */
static const struct queue *try_queue(struct job *job, const struct queue *queue,
                                     const struct wish *wish, bool with_time,
                                     const struct queue *taken)
{
    if (taken && !job->request->options.explain)
        return taken;
    enum refusal refusal = judge(job, queue, wish, with_time);
    if (!taken && refusal != OTHER_NAME)
        check_limits(job, queue);
    bool chosen = !taken && refusal == FITS;
    explain(job, "queue", chosen ? TAKEN : SKIPPED, queue->node, "%s%s: %s%s",
            *queue->name ? queue->name : "the unnamed queue", queue->is_default ? " (default)" : "",
            in_words(job->arena, refusal, queue, wish),
            taken && refusal == FITS ? ", but comes later" : "");
    return chosen ? queue : taken;
}

static const struct queue *first_fit(struct job *job, const struct wish *wish, bool with_time)
{
    const struct queue *favourite = NULL;
    FOR_EACH (const struct queue *, queue, job->batch.queues)
        if ((*queue)->is_default && judge(job, *queue, wish, false) != OTHER_NAME)
            favourite = *queue;
    const struct queue *taken = favourite ? try_queue(job, favourite, wish, with_time, NULL) : NULL;
    FOR_EACH (const struct queue *, queue, job->batch.queues)
        if (!favourite || *queue != favourite)
            taken = try_queue(job, *queue, wish, with_time, taken);
    return taken;
}

static const struct queue *listed_queue(const struct job *job, const char *name)
{
    FOR_EACH (const struct queue *, queue, job->batch.queues)
        if (text_equal((*queue)->name, name))
            return *queue;
    return NULL;
}

static const char *files_read(struct job *job)
{
    string_list paths = {0};
    FOR_EACH (const struct xml_document *, file, job->site->batch_files) {
        const struct xml_node *root = (*file)->root;
        const char *owner = xml_attribute(root, "MACH");
        if (!owner || text_equal(owner, job->machine->name))
            LIST_PUSH(job->arena, paths, root->place.source->path);
    }
    return strings_join(job->arena, &paths, ", ");
}

/* Where CIME only says "No queues found". */
static const struct queue *default_queue(struct job *job)
{
    const struct queue *queue = batch_default_queue(&job->batch);
    if (queue)
        return queue;
    const char *machine = job->machine->name;
    const char *read =
        job_is_analysed(job) ? "" : text_format(job->arena, " (read: %s)", files_read(job));
    const struct block *own = job->batch.blocks[OWN];
    if (job->batch.queues.count == 0)
        refuse(job->findings, xml_place(own ? own->node : NULL), "no-queues",
               text_format(job->arena,
                           "add <queues><queue default=\"true\" "
                           "walltimemax=\"HH:MM:SS\">NAME</queue></queues> to <batch_system "
                           "MACH=\"%s\" type=\"%s\">",
                           machine, job->batch.type),
               "%s has no queues%s", machine, read);
    refuse(job->findings, xml_place(batch_setting(&job->batch, QUEUES)), "default-queue",
           "mark exactly one <queue> with default=\"true\"",
           "%s has no single default queue to fall back on%s", machine, read);
}

static void set_time(struct wish *wish, struct duration time, const char *origin,
                     const struct xml_node *node)
{
    if (wish->time_is_forced)
        return;
    wish->time = time;
    wish->time_origin = origin;
    wish->time_node = node;
}

/* How a warning that no queue fits ends. */
static const char *consequence(struct job *job, const struct wish *wish)
{
    const struct queue *fallback = batch_default_queue(&job->batch);
    if (!fallback)
        return "";
    bool drops_time = wish->time.form && !wish->time_is_forced;
    return text_format(job->arena, ": falling back on '%s'%s%s", fallback->name,
                       drops_time ? ", and dropping the walltime " : "",
                       drops_time ? wish->time.text : "");
}

static const struct queue *fall_back(struct job *job, struct wish *wish)
{
    struct arena *arena = job->arena;
    const struct place *at = xml_place(batch_setting(&job->batch, QUEUES));
    const char *then = consequence(job, wish);
    if (wish->queue && !listed_queue(job, wish->queue)) {
        string_list names = batch_queue_names(arena, &job->batch);
        add_warning(job->findings, at, "unknown-queue", suggestion(arena, wish->queue, &names),
                    "%s has no queue '%s'%s", job->machine->name, wish->queue, then);
    } else if (job->batch.queues.count > 0) {
        add_warning(
            job->findings, at, "no-queue-fits", "`batchcfg explain` says why each was refused",
            "%s takes %ld task(s) on %ld node(s)%s",
            wish->queue ? text_format(arena, "no queue named '%s'", wish->queue) : "no queue",
            wish->extent.tasks, wish->extent.nodes, then);
    }
    const struct queue *queue = default_queue(job);
    job->fit = BATCHCFG_NO_QUEUE;
    set_time(wish, queue->max_time, "the default queue's walltimemax", queue->node);
    explain(job, "queue", TAKEN, queue->node, "%s: none fits, and this is the default",
            queue->name);
    return queue;
}

static const struct queue *best_queue(struct job *job, struct wish *wish)
{
    const struct queue *queue = first_fit(job, wish, true);
    if (queue || !wish->time.form)
        return queue ? queue : fall_back(job, wish);
    explain(job, "queue", FACT, NULL, "none fits, so they are tried again without the walltime");
    queue = first_fit(job, wish, false);
    if (!queue)
        return fall_back(job, wish);
    if (variable_logical(job, "TEST") && !wish->time_is_forced) {
        add_warning(job->findings, &queue->node->place, "walltime-range", NULL,
                    "no queue takes the walltime %s: the test gets %s", wish->time.text,
                    queue->max_time.text);
        set_time(wish, queue->max_time, "the queue's walltimemax, for a test", queue->node);
    }
    return queue;
}

static void default_walltime(struct job *job, const struct queue *queue, struct wish *wish)
{
    if (queue && queue->default_time.form) {
        set_time(wish, queue->default_time, "the queue's walltimedef", queue->node);
    } else if (queue && queue->max_time.form) {
        set_time(wish, queue->max_time, "the queue's walltimemax", queue->node);
    } else {
        queue = default_queue(job);
        set_time(wish, queue->max_time, "the default queue's walltimemax", queue->node);
    }
    if (!wish->time.form)
        set_time(wish, last_resort, "CIME's last resort", NULL);
}

static void check_range(struct job *job, const struct queue *queue, const struct duration *time)
{
    bool over = queue->max_time.form && time->seconds > queue->max_time.seconds;
    if (!over && time->seconds >= queue->min_time.seconds)
        return;
    if (job->fit == BATCHCFG_FITS)
        job->fit = BATCHCFG_OUT_OF_RANGE;
    add_warning(job->findings, &queue->node->place, "walltime-range",
                "the scheduler may refuse the job", "the walltime %s is %s of queue '%s', %s",
                time->text, over ? "over the walltimemax" : "under the walltimemin", queue->name,
                over ? queue->max_time.text : queue->min_time.text);
}

static const char *format_walltime(struct job *job, const struct duration *time)
{
    const char *format = batch_text(&job->batch, WALLTIME_FORMAT);
    const struct scheduler *scheduler = job->batch.scheduler;
    if (!format && time->form == DURATION_DAYS && scheduler && !scheduler->reads_days)
        format = scheduler->time_format;
    if (!format)
        return time->text;
    const struct place *at = xml_place(batch_setting(&job->batch, WALLTIME_FORMAT));
    const char *text = duration_format(job->arena, format, time->seconds);
    if (!text && job_is_analysed(job))
        return format;
    if (!text)
        refuse(job->findings, at, "walltime-format", "it knows only %H, %M and %S",
               "CIME cannot fill walltime_format \"%s\"", format);
    if (time->seconds >= 3600)
        trap_warn(job->findings, at, trap_walltime_format(job->arena, format));
    return text;
}

static void warn_of_traps(struct job *job, const struct wish *wish)
{
    bool formatted = batch_text(&job->batch, WALLTIME_FORMAT);
    if (!wish->time_node || !formatted || wish->time.form == DURATION_SECONDS)
        trap_warn(job->findings, xml_place(wish->time_node),
                  trap_time(job->arena, job->batch.scheduler, &wish->time));
    if (job->walltime_as_requested && wish->time.seconds == 0)
        add_warning(job->findings, NULL, "ambiguous-time", DURATION_HELP,
                    "the walltime is zero, which a scheduler may read as no limit at all");
    FOR_EACH (const struct queue *, queue, job->batch.queues) {
        const struct xml_node *node = (*queue)->node;
        if (!(*queue)->is_default)
            trap_warn(job->findings, &node->place, trap_queue_switch(job->arena, node, "default"));
        if (!(*queue)->strict)
            trap_warn(job->findings, &node->place, trap_queue_switch(job->arena, node, "strict"));
    }
}

/* The user's request is for the primary job. A case directory stores one for each. */
static struct value requested(struct job *job, const char *name)
{
    struct value value =
        job->spec == job->primary ? variable_find(job, name) : variable_find_in_files(job, name);
    value.text = value_fill(job, name, value);
    return text_is_blank(value.text) ? (struct value){0} : value;
}

static struct wish make_wish(struct job *job)
{
    struct wish wish = {.queue = requested(job, "USER_REQUESTED_QUEUE").text,
                        .extent = {job->whole.nodes, job->whole.tasks}};
    if (job->sized)
        wish.extent =
            (struct extent){divide_up(job->own.tasks, job->whole.per_node), job->own.tasks};
    struct value time = requested(job, "USER_REQUESTED_WALLTIME");
    const struct entry *field =
        job->spec == job->primary ? NULL : job_field(job->spec, job->machine->name, "walltime");
    if (time.text)
        set_time(&wish, value_as_time(job, "the requested walltime", time.text, time.node),
                 "the request", time.node);
    else if (field && *field->text)
        set_time(&wish,
                 value_as_time(job, "walltime",
                               expand_to_text(job, IN_RULE, field->node, field->text), field->node),
                 "the workflow", field->node);
    return wish;
}

static bool user_asks(const struct job *job)
{
    return map_get(job->request->values, "USER_REQUESTED_QUEUE") ||
           map_get(job->request->values, "USER_REQUESTED_WALLTIME");
}

void note_unused_request(struct job *job)
{
    if (job->spec != job->primary && user_asks(job))
        add_note(job->findings, NULL, "primary-job-only",
                 "for any job, use --set JOB_QUEUE=NAME or --set JOB_WALLCLOCK_TIME=HH:MM:SS",
                 "a requested queue and walltime are for %s alone, and not for %s",
                 job->primary->name, job->spec->name);
}

/* A case directory's queue and walltime hold, until the user changes what they were chosen for. */
static bool use_stored_choice(struct job *job)
{
    const struct map *values = job->request->values;
    bool asks = job->spec == job->primary && user_asks(job);
    if (!job->site->is_case || job->resized || asks || map_get(values, "JOB_QUEUE") ||
        map_get(values, "JOB_WALLCLOCK_TIME"))
        return false;
    const struct entry *queue = map_get(&job->spec->fields, "JOB_QUEUE");
    const struct entry *time = map_get(&job->spec->fields, "JOB_WALLCLOCK_TIME");
    if (!queue || !time || !*time->text)
        return false;
    job->queue = listed_queue(job, queue->text);
    job->queue_name = queue->text;
    job->walltime = time->text;
    explain(job, "queue", TAKEN, queue->node, "%s: the case stores it", queue->text);
    explain(job, "walltime", FACT, time->node, "%s: the case stores it", time->text);
    return true;
}

static void force_time(struct job *job, struct wish *wish)
{
    const char *name = "JOB_WALLCLOCK_TIME";
    const char *text = map_get(job->request->values, name);
    if (text_is_blank(text))
        return;
    set_time(wish, value_as_time(job, name, text, NULL), name, NULL);
    wish->time_is_forced = true;
}

static void settle_queue(struct job *job, struct wish *wish)
{
    const char *forced = map_get(job->request->values, "JOB_QUEUE");
    if (!forced && wish->queue && !listed_queue(job, wish->queue) &&
        variable_logical(job, "FORCE_QUEUE"))
        forced = wish->queue;
    if (forced) {
        explain(job, "queue", TAKEN, NULL, "%s: it is set outright", forced);
        job->queue = listed_queue(job, forced);
    } else {
        job->queue = best_queue(job, wish);
    }
    job->queue_name = forced ? forced : job->queue->name;
}

void choose_queue(struct job *job)
{
    if (batch_is_none(&job->batch)) {
        job->queue_name = job->walltime = "";
        return;
    }
    if (use_stored_choice(job))
        return;
    struct wish wish = make_wish(job);
    force_time(job, &wish);
    settle_queue(job, &wish);
    job->walltime_as_requested = wish.time.form && !wish.time_node;
    if (!wish.time.form)
        default_walltime(job, job->queue ? job->queue : batch_default_queue(&job->batch), &wish);
    if (job->queue)
        check_range(job, job->queue, &wish.time);
    if (!job_is_analysed(job))
        warn_of_traps(job, &wish);
    job->walltime = format_walltime(job, &wish.time);
    explain(job, "walltime", FACT, wish.time_node, "%s, from %s", job->walltime, wish.time_origin);
}
