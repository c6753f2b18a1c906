/* The choice of a queue. */
#include "base/suggest.h"
#include "resolve/traps.h"
#include "resolve/variables.h"
#include "resolve/wish.h"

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
    struct trap trap = trap_mixed_limits(job->arena, queue);
    if (trap.rule && !job_is_analysed(job))
        refuse(job->findings, &queue->node->place, trap.rule, trap.help, "%s", trap.message);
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

const struct queue *default_queue(struct job *job)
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

static void warn_of_switches(struct job *job)
{
    FOR_EACH (const struct queue *, queue, job->batch.queues) {
        const struct xml_node *node = (*queue)->node;
        if (!(*queue)->is_default)
            trap_warn(job->findings, &node->place, trap_queue_switch(job->arena, node, "default"));
        if (!(*queue)->strict)
            trap_warn(job->findings, &node->place, trap_queue_switch(job->arena, node, "strict"));
    }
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
    settle_queue(job, &wish);
    settle_walltime(job, &wish);
    if (!job_is_analysed(job))
        warn_of_switches(job);
}
