/* The walltime of a job whose queue is chosen. */
#include "resolve/traps.h"
#include "resolve/wish.h"

static const struct duration last_resort = {DURATION_FULL, 20L * 60, "00:20:00"};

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
        refuse(job->findings, at, "walltime-format", UNFILLABLE_FORMAT_HELP, UNFILLABLE_FORMAT,
               format);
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
}

void settle_walltime(struct job *job, struct wish *wish)
{
    job->walltime_as_requested = wish->time.form && !wish->time_node;
    if (!wish->time.form)
        default_walltime(job, job->queue ? job->queue : batch_default_queue(&job->batch), wish);
    if (job->queue)
        check_range(job, job->queue, &wish->time);
    if (!job_is_analysed(job))
        warn_of_traps(job, wish);
    job->walltime_seconds = wish->time.seconds;
    job->walltime = format_walltime(job, &wish->time);
    explain(job, "walltime", FACT, wish->time_node, "%s, from %s", job->walltime,
            wish->time_origin);
}
