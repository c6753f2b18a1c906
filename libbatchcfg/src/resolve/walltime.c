#include "resolve/walltime.h"

#include "resolve/traps.h"

static struct timing default_timing(struct findings *findings, const struct platform *platform,
                                    const struct queue *queue)
{
    static const struct duration last_resort = {DURATION_FULL, 20L * 60, "00:20:00"};
    bool only_maximum = site_has(platform->site, ONLY_WALLTIMEMAX);
    if (queue && queue->default_time.form && only_maximum)
        add_warning(findings, queue->at, RULE_RELEASE_TRAP, "ask for a walltime",
                    "%s does not read walltimedef", release_name(platform->site->release.id));
    else if (queue && queue->default_time.form)
        return (struct timing){queue->default_time, "the queue's walltimedef", queue->at, false};
    if (queue && queue->max_time.form)
        return (struct timing){queue->max_time, "the queue's walltimemax", queue->at, false};
    queue = queue && only_maximum ? queue : default_queue(findings, platform);
    if (queue->max_time.form)
        return (struct timing){queue->max_time, "the default queue's walltimemax", queue->at,
                               false};
    return (struct timing){last_resort, "CIME's built-in default", NULL, false};
}

/* Says whether the time is within the queue's range. Only a strict queue's is surely a limit. */
static bool check_range(struct findings *findings, const struct platform *platform,
                        const struct booking *booking)
{
    const struct queue *queue = booking->queue;
    const struct duration *time = &booking->time.duration;
    bool over = queue->max_time.form && time->seconds > queue->max_time.seconds;
    if (!over &&
        (time->seconds >= queue->min_time.seconds || site_has(platform->site, ONLY_WALLTIMEMAX)))
        return true;
    const char *fault =
        text_format(findings->arena, "the walltime %s is %s of queue '%s', %s", time->text,
                    over ? "over the walltimemax" : "under the walltimemin", queue->name,
                    over ? queue->max_time.text : queue->min_time.text);
    if (findings->refuses_traps && queue->strict && booking->time_is_requested &&
        !booking->is_forced)
        refuse(findings, queue->at, RULE_WALLTIME_RANGE,
               text_format(findings->arena, "to ask for it all the same, use `JOB_QUEUE=%s`",
                           queue->name),
               "%s", fault);
    add_warning(findings, queue->at, RULE_WALLTIME_RANGE, "the scheduler may refuse the job", "%s",
                fault);
    return false;
}

static const char *format_walltime(struct arena *arena, const struct batch *batch,
                                   const struct duration *time)
{
    const char *format = batch_text(batch, WALLTIME_FORMAT);
    const struct scheduler *scheduler = batch->scheduler;
    if (!format && time->form == DURATION_DAYS && scheduler && !scheduler->reads_days)
        format = scheduler->time_format;
    return format ? text_or(duration_format(arena, format, time->seconds), format) : time->text;
}

/* Cuts a time, or pads it with zeros, to as many fields as the format (which may be NULL) has. */
static const char *fit_walltime(struct arena *arena, const char *format, const char *time)
{
    if (!format)
        return time;
    size_t wanted = strings_split(arena, format, ":", true).count;
    string_list fields = strings_split(arena, time, ":", true);
    while (fields.count < wanted)
        LIST_PUSH(arena, fields, "00");
    fields.count = wanted;
    return strings_join(arena, &fields, ":");
}

static const char *write_walltime(struct arena *arena, const struct platform *platform,
                                  const struct duration *time, bool is_the_queues)
{
    if (!site_has(platform->site, WALLTIME_STAYS_AS_TYPED) || time->form == DURATION_DAYS)
        return format_walltime(arena, platform->batch, time);
    if (is_the_queues && site_has(platform->site, QUEUE_TIME_IS_NOT_FITTED))
        return time->text;
    return fit_walltime(arena, batch_text(platform->batch, WALLTIME_FORMAT), time->text);
}

struct booking settle_walltime(struct findings *findings, const struct platform *platform,
                               struct booking booking)
{
    const struct batch *batch = platform->batch;
    const struct duration *time = &booking.time.duration;
    booking.time_is_requested = time->form && !booking.time.at;
    bool is_the_queues = !time->form;
    if (is_the_queues)
        booking.time = default_timing(findings, platform,
                                      booking.queue ? booking.queue : batch->default_queue);
    if (booking.queue && !check_range(findings, platform, &booking) && booking.fit == BATCHCFG_FITS)
        booking.fit = BATCHCFG_OUT_OF_RANGE;
    booking.walltime = write_walltime(findings->arena, platform, time, is_the_queues);
    explain(findings, "walltime", FACT, booking.time.at, "%s, from %s", booking.walltime,
            booking.time.origin);
    return booking;
}

struct booking book_afresh(struct variables *variables, const struct platform *platform,
                           bool is_primary)
{
    struct demand demand = demand_of_job(variables, is_primary);
    return settle_walltime(variables->findings, platform,
                           choose_queue(variables->findings, platform, &demand));
}

static void check_strict_minutes(struct findings *findings, const struct platform *platform,
                                 const struct booking *booking)
{
    const struct queue *queue = booking->queue;
    const struct duration *time = &booking->time.duration;
    if (queue && queue->strict && queue->max_time.form && time->form == DURATION_HOURS_MINUTES &&
        time->seconds > queue->max_time.seconds)
        add_warning(findings, queue->at, RULE_RELEASE_TRAP, DURATION_HELP,
                    "%s reads %s as minutes and seconds when it compares it with the limit of a "
                    "strict queue",
                    release_name(platform->site->release.id), time->text);
}

void check_walltime(struct findings *findings, const struct platform *platform,
                    const struct booking *booking)
{
    const struct batch *batch = platform->batch;
    struct arena *arena = findings->arena;
    const struct duration *time = &booking->time.duration;
    const char *format = batch_text(batch, WALLTIME_FORMAT);
    const struct place *format_at = batch_place(batch, WALLTIME_FORMAT);
    struct trap misread = trap_time(arena, batch->scheduler, time);
    if (misread.rule && (!booking->time.at || !format))
        add_trap(findings, booking->time.at, misread.rule, misread.help, "%s", misread.message);
    else if (time->form == DURATION_SECONDS)
        trap_warn(findings, booking->time.at, misread);
    if (booking->time_is_requested && time->seconds == 0)
        add_warning(findings, NULL, RULE_AMBIGUOUS_TIME, DURATION_HELP,
                    "the walltime is zero, which a scheduler may read as no limit at all");
    if (site_has(platform->site, WALLTIME_STAYS_AS_TYPED)) {
        check_strict_minutes(findings, platform, booking);
        return;
    }
    if (format && !duration_format(arena, format, 0))
        refuse(findings, format_at, RULE_WALLTIME_FORMAT, UNFILLABLE_FORMAT_HELP, UNFILLABLE_FORMAT,
               format);
    struct trap cut = format && time->seconds >= 3600
                          ? trap_walltime_format(arena, format, time->seconds)
                          : (struct trap){0};
    if (cut.rule && booking->time_is_requested && findings->refuses_traps)
        refuse(findings, format_at, cut.rule,
               "mend the format, or replace it with an overlay's <walltime_format>", "%s",
               cut.message);
    trap_warn(findings, format_at, cut);
}
