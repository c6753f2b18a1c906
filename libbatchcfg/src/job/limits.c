#include "job/limits.h"

#include "base/shell.h"
#include "base/suggest.h"
#include "job/queue.h"

/* CIME takes walltimemax for a job's default time, so authors write a short one where the centre
 * allows far more. Such a figure is too short for a production run, and is not marked strict by an
 * author who has marked others. With a walltimedef there is no need for that. */
static bool is_only_a_default(const struct batch *batch, const struct queue *queue)
{
    enum { PRODUCTION_RUN = 12 * HOUR };
    bool any_is_strict = false;
    FOR_EACH (const struct queue *, other, batch->queues)
        any_is_strict |= (*other)->strict;
    return any_is_strict && !queue->typed_strict && !queue->default_time.form &&
           queue->max_time.seconds < PRODUCTION_RUN;
}

/* Where the file does not tell, it is the two days that large centres commonly allow. */
static long longest_time(const struct batch *batch, const struct queue *queue)
{
    return is_only_a_default(batch, queue) ? 2L * DAY : queue->max_time.seconds;
}

const char *time_refusal(struct arena *arena, const struct platform *platform,
                         const struct queue *queue, const struct ask *ask)
{
    const struct duration *time = &ask->time;
    bool is_unlimited = ask->zero_is_unlimited && time->seconds == 0;
    bool over = queue->max_time.form &&
                (is_unlimited || time->seconds > longest_time(platform->batch, queue));
    bool under =
        time->seconds < queue->min_time.seconds && !site_has(platform->site, ONLY_WALLTIMEMAX);
    if (!time->form || (!over && !under))
        return NULL;
    const char *text = is_unlimited ? "zero, which means no limit," : time->text;
    if (over && is_only_a_default(platform->batch, queue))
        return text_format(arena,
                           "the walltime %s is over 48 hours, which few centres allow; the "
                           "walltimemax of queue '%s' is only a default",
                           text, queue->name);
    return text_format(arena, "the walltime %s is %s of queue '%s', %s", text,
                       over ? "over the walltimemax" : "under the walltimemin", queue->name,
                       over ? queue->max_time.text : queue->min_time.text);
}

/* ---- Finding a queue that would do ---- */

static bool takes_size(const struct queue *queue, const struct ask *ask)
{
    return queue->jobname ? text_equal(queue->jobname, ask->job)
                          : queue_takes_size(queue, ask->extent);
}

/* Of the entries with this name, or of all for NULL: the first that takes the whole job or else,
 * of those that take its size, the one with the longest time. NULL if none takes the size. */
static const struct queue *best_entry(struct arena *arena, const struct platform *platform,
                                      const char *name, const struct ask *ask)
{
    const struct queue *longest = NULL;
    FOR_EACH (const struct queue *, entry, platform->batch->queues) {
        const struct queue *queue = *entry;
        if ((name && !text_equal(queue->name, name)) || !takes_size(queue, ask))
            continue;
        if (!time_refusal(arena, platform, queue, ask))
            return queue;
        if (!longest ||
            longest_time(platform->batch, queue) > longest_time(platform->batch, longest))
            longest = queue;
    }
    return longest;
}

/* The xmlchange that gives the job this queue, with the nearest time that it allows. */
static const char *change_to(struct arena *arena, const struct platform *platform,
                             const struct queue *queue, const struct ask *ask)
{
    string_list changes = {0};
    if (!text_equal(queue->name, ask->queue))
        LIST_PUSH(arena, changes,
                  text_concat(arena, "JOB_QUEUE=", text_replace(arena, queue->name, ",", "\\,")));
    if (time_refusal(arena, platform, queue, ask)) {
        bool is_short = ask->time.seconds > 0 && ask->time.seconds < queue->min_time.seconds;
        long seconds = is_short ? queue->min_time.seconds : longest_time(platform->batch, queue);
        const char *format = text_or(batch_text(platform->batch, WALLTIME_FORMAT), "%H:%M:%S");
        LIST_PUSH(arena, changes,
                  text_concat(arena, "JOB_WALLCLOCK_TIME=",
                              text_or(duration_format(arena, format, seconds), "HH:MM:SS")));
    }
    return text_format(arena, "./xmlchange --subgroup %s %s", shell_quote(arena, ask->job),
                       shell_quote(arena, strings_join(arena, &changes, ",")));
}

/* The queue that a name which is not listed may be a slip for, if that takes the size. */
static const struct queue *queue_meant(struct arena *arena, const struct platform *platform,
                                       const struct ask *ask)
{
    string_list names = batch_queue_names(arena, platform->batch);
    const char *near =
        strings_contain(&names, ask->queue) ? NULL : nearest_name(ask->queue, &names);
    return near ? best_entry(arena, platform, near, ask) : NULL;
}

/* A job can keep its queue if that takes its size, or keep its time if another queue takes that. */
const char *help_with_limits(struct arena *arena, const struct platform *platform,
                             const struct ask *ask)
{
    const struct queue *own = best_entry(arena, platform, ask->queue, ask);
    const struct queue *meant = queue_meant(arena, platform, ask);
    const struct queue *other = meant ? meant : best_entry(arena, platform, NULL, ask);
    if (ask->help)
        return ask->help;
    if (!other)
        return "no queue takes this size, so change it with ./xmlchange NTASKS=N, and then run "
               "./case.setup --reset";
    if (own && !time_refusal(arena, platform, other, ask))
        return text_format(arena, "run %s, or %s", change_to(arena, platform, own, ask),
                           change_to(arena, platform, other, ask));
    return text_concat(arena, "run ", change_to(arena, platform, own ? own : other, ask));
}

/* ---- The checks ---- */

static void warn_of_unknown(struct findings *findings, const struct platform *platform,
                            const struct ask *ask)
{
    struct arena *arena = findings->arena;
    string_list names = batch_queue_names(arena, platform->batch);
    add_warning(findings, ask->queue_at, RULE_UNKNOWN_QUEUE, help_with_limits(arena, platform, ask),
                "%s goes to queue '%s', which %s does not list; its queues are: %s", ask->job,
                ask->queue, platform->machine->name, strings_join(arena, &names, ", "));
}

static void warn_of_size(struct findings *findings, const struct platform *platform,
                         const struct ask *ask)
{
    struct arena *arena = findings->arena;
    string_list reasons = {0};
    FOR_EACH (const struct queue *, queue, platform->batch->queues)
        if (text_equal((*queue)->name, ask->queue))
            strings_add_new(arena, &reasons,
                            (*queue)->jobname
                                ? text_concat(arena, "it is only for ", (*queue)->jobname)
                                : size_refusal(arena, *queue, ask->extent));
    add_warning(findings, ask->queue_at, RULE_STALE_QUEUE, help_with_limits(arena, platform, ask),
                "%s does not fit queue '%s': %s", ask->job, ask->queue,
                strings_join(arena, &reasons, "; "));
}

void check_ask(struct findings *findings, const struct platform *platform, const struct ask *ask)
{
    struct arena *arena = findings->arena;
    if (findings->errors_only || !*ask->queue || platform->batch->queues.count == 0)
        return;
    const struct queue *listed = batch_queue(platform->batch, ask->queue);
    if (!listed) {
        warn_of_unknown(findings, platform, ask);
        return;
    }
    const struct queue *own = best_entry(arena, platform, ask->queue, ask);
    if (!own)
        warn_of_size(findings, platform, ask);
    const char *fault = time_refusal(arena, platform, own ? own : listed, ask);
    if (fault)
        add_warning(findings, ask->time_at, RULE_WALLTIME_RANGE,
                    help_with_limits(arena, platform, ask), "for %s, %s", ask->job, fault);
}
