#include "job/booking.h"

#include "case/traps.h"
#include "case/user_values.h"
#include "case/variables.h"
#include "job/limits.h"
#include "job/script_head.h"

/* ---- The walltime of a job whose queue is chosen ---- */

static struct timing default_timing(struct findings *findings, const struct platform *platform,
                                    const struct queue *queue)
{
    static const struct duration last_resort = {DURATION_FULL, 20L * 60, "00:20:00"};
    bool only_maximum = site_has(platform->site, ONLY_WALLTIMEMAX);
    if (queue && queue->default_time.form && only_maximum)
        add_warning(findings, queue->at, RULE_RELEASE_TRAP, "ask for a walltime",
                    "%s does not read walltimedef", platform->site->release.label);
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

/* Only a strict queue's range is surely a limit. */
static void check_range(struct findings *findings, const struct platform *platform,
                        const struct demand *demand, struct booking *booking)
{
    const struct queue *queue = booking->queue;
    struct ask ask = ask_of_demand(demand, queue->name);
    ask.time = booking->time.duration;
    ask.zero_is_unlimited = booking->time_is_requested;
    const char *fault = time_refusal(findings->arena, platform, queue, &ask);
    if (!fault)
        return;
    if (booking->fit == BATCHCFG_FITS)
        booking->fit = BATCHCFG_OUT_OF_RANGE;
    if (findings->refuses_traps && queue->strict && booking->time_is_requested &&
        !booking->is_forced)
        refuse(findings, queue->at, RULE_WALLTIME_RANGE,
               text_format(findings->arena, "to ask for it all the same, use `JOB_QUEUE=%s`",
                           queue->name),
               "%s", fault);
    add_warning(findings, queue->at, RULE_WALLTIME_RANGE,
                demand->is_stored ? help_with_limits(findings->arena, platform, &ask)
                                  : "the scheduler may refuse the job",
                "%s", fault);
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
    if (site_has(platform->site,
                 is_the_queues ? QUEUE_TIME_IS_NOT_FITTED : WALLTIME_IS_NEVER_FITTED))
        return time->text;
    return fit_walltime(arena, batch_text(platform->batch, WALLTIME_FORMAT), time->text);
}

/* The booking, with its walltime defaulted, held against the queue, and formatted. */
static struct booking settle_walltime(struct findings *findings, const struct platform *platform,
                                      const struct demand *demand, struct booking booking)
{
    const struct batch *batch = platform->batch;
    const struct duration *time = &booking.time.duration;
    booking.time_is_requested = time->form && !booking.time.at;
    bool is_the_queues = !time->form;
    if (is_the_queues)
        booking.time = default_timing(findings, platform,
                                      booking.queue ? booking.queue : batch->default_queue);
    if (booking.queue)
        check_range(findings, platform, demand, &booking);
    booking.walltime = write_walltime(findings->arena, platform, time, is_the_queues);
    explain(findings, "walltime", FACT, booking.time.at, "%s, from %s", booking.walltime,
            booking.time.origin);
    return booking;
}

/* Both stages, for the job that the variables belong to. */
static struct booking book_afresh(struct variables *variables, const struct platform *platform,
                                  bool is_primary)
{
    struct demand demand = demand_of_job(variables, is_primary);
    return settle_walltime(variables->findings, platform, &demand,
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
                    platform->site->release.label, time->text);
}

/* Warns of a time that someone would read in another way, and refuses a format that CIME cannot
 * fill. */
static void check_walltime(struct findings *findings, const struct platform *platform,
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
    struct trap cut = format && time->seconds >= HOUR
                          ? trap_walltime_format(arena, format, time->seconds)
                          : (struct trap){0};
    if (cut.rule && booking->time_is_requested && findings->refuses_traps)
        refuse(findings, format_at, cut.rule,
               "mend the format, or replace it with an overlay's <walltime_format>", "%s",
               cut.message);
    trap_warn(findings, format_at, cut);
}

/* ---- A case directory stores a booking, but not how it came by it ---- */

struct second_choice {
    struct variables *variables;
    const struct platform *platform;
    bool is_primary;
    struct booking booking;
    step_list steps;
};

static void choose(void *context)
{
    struct second_choice *choice = context;
    choice->booking = book_afresh(choice->variables, choice->platform, choice->is_primary);
}

/* Says whether there is a choice. Its findings are not the stored case's, and are dropped. */
static bool choose_again(struct second_choice *choice)
{
    struct findings *findings = choice->variables->findings;
    struct findings aside = {.arena = findings->arena};
    step_list *steps = findings->steps;
    findings->steps = steps ? &choice->steps : NULL;
    bool chosen = variables_try(choice->variables, &aside, choose, choice);
    findings->steps = steps;
    return chosen;
}

static void explain_queue(struct findings *findings, const struct second_choice *now,
                          const struct booking *stored)
{
    if (text_equal(now->booking.queue_name, stored->queue_name))
        explain(findings, "queue", FACT, NULL, "CIME would choose it again, for these reasons:");
    else
        explain(findings, "queue", FACT, NULL,
                "it was set by hand, or for another size; CIME would now choose %s, for these "
                "reasons:",
                now->booking.queue_name);
    FOR_EACH (const batchcfg_step *, step, now->steps) {
        batchcfg_step *reason = arena_copy(findings->arena, *step, sizeof **step);
        reason->verdict = FACT;
        if (text_equal(reason->topic, "queue"))
            LIST_PUSH(findings->arena, *findings->steps, reason);
    }
}

/* Chooses again, to explain the stored choice, and to warn of a trap that has shaped it. */
static void review_stored_booking(struct variables *variables, const struct platform *platform,
                                  const struct booking *stored, bool is_primary)
{
    struct findings *findings = variables->findings;
    const char *format = batch_text(platform->batch, WALLTIME_FORMAT);
    bool drops_hours = format && !site_has(platform->site, WALLTIME_STAYS_AS_TYPED) &&
                       trap_walltime_format(findings->arena, format, 0).rule;
    struct second_choice now = {variables, platform, is_primary, {0}, {0}};
    if ((!findings->steps && !drops_hours) || !choose_again(&now))
        return;
    const struct timing *time = &now.booking.time;
    bool same_time = text_equal(now.booking.walltime, stored->walltime);
    if (drops_hours && same_time && time->duration.seconds >= HOUR)
        trap_warn(findings, batch_place(platform->batch, WALLTIME_FORMAT),
                  trap_walltime_format(findings->arena, format, time->duration.seconds));
    if (findings->steps)
        explain_queue(findings, &now, stored);
    explain(findings, "walltime", FACT, time->at, "CIME would %s %s, from %s",
            same_time ? "again choose" : "now choose", now.booking.walltime, time->origin);
}

/* ---- Booking and checking ---- */

static bool overlays_change_queues(const struct batch *batch)
{
    FOR_EACH (const struct block *, block, batch->stack) {
        bool changes = (*block)->queues.count > 0 || (*block)->settings[WALLTIME_FORMAT].text;
        FOR_EACH (const struct drop, drop, (*block)->drops)
            changes |= drop->queue != NULL;
        if ((*block)->is_overlay && changes)
            return true;
    }
    return false;
}

/* A case directory's queue and walltime hold, until the user changes what they were chosen for.
 * case.setup chooses the primary job's again. */
static bool stored_choice_holds(struct variables *variables, const struct platform *platform,
                                bool is_primary)
{
    if (!platform->site->is_case)
        return false;
    const struct entry *time = map_get(&variables->spec->fields, "JOB_WALLCLOCK_TIME");
    return time && *time->text && map_get(&variables->spec->fields, "JOB_QUEUE") &&
           !platform->site->has_added_blocks && !overlays_change_queues(platform->batch) &&
           !user_sets_any(variables, RESIZES) && !variable_given(variables, VAR(TASKS_PER_NODE)) &&
           !(is_primary && user_requests(variables)) && !variables->queue_is_read_back &&
           !variable_given(variables, VAR(JOB_QUEUE)) &&
           !variable_given(variables, VAR(JOB_WALLCLOCK_TIME)) &&
           !(is_primary && case_awaits_setup(variables));
}

struct duration time_as_read(struct arena *arena, const struct batch *batch, const char *text)
{
    struct duration time = {0};
    long seconds = batch->scheduler ? scheduler_seconds(arena, batch->scheduler, text) : -1;
    if (seconds >= 0)
        return (struct duration){DURATION_FULL, seconds, text};
    return !batch->scheduler && duration_parse(text, &time) ? time : (struct duration){0};
}

static struct booking stored_choice(struct variables *variables, const struct batch *batch)
{
    struct value queue = stored_value(variables, VAR(JOB_QUEUE));
    struct value time = stored_value(variables, VAR(JOB_WALLCLOCK_TIME));
    struct booking booking = {.queue_name = value_fill(variables, "JOB_QUEUE", queue),
                              .walltime = value_fill(variables, "JOB_WALLCLOCK_TIME", time),
                              .is_stored = true};
    booking.queue = queue_named(batch, booking.queue_name);
    booking.queue_name = text_trim(variables->arena, booking.queue_name);
    booking.time.duration = time_as_read(variables->arena, batch, booking.walltime);
    explain(variables->findings, "queue", TAKEN, queue.at, "%s: it is stored in the case directory",
            booking.queue_name);
    explain(variables->findings, "walltime", FACT, time.at,
            "%s: it is stored in the case directory", booking.walltime);
    return booking;
}

/* For a queue that is not listed, the selectors of <directives> see a stand-in. */
static const char *queue_seen(struct arena *arena, const struct platform *platform,
                              const struct booking *booking)
{
    const struct batch *batch = platform->batch;
    if (booking->queue && !site_has(platform->site, SELECTORS_MISS_THE_QUEUE))
        return queue_name_in_cime(booking->queue);
    const char *stand_in = batch_text(batch, UNKNOWN_QUEUE_DIRECTIVES);
    if (stand_in)
        return text_trim(arena, stand_in);
    return batch->default_queue ? queue_name_in_cime(batch->default_queue) : "";
}

struct booking book_job(struct variables *variables, const struct platform *platform,
                        bool is_primary)
{
    struct booking booking = {.queue_name = "", .walltime = ""};
    if (!batch_is_none(platform->batch))
        booking = stored_choice_holds(variables, platform, is_primary)
                      ? stored_choice(variables, platform->batch)
                      : book_afresh(variables, platform, is_primary);
    variable_settle(variables, VAR(JOB_QUEUE), booking.queue_name);
    variable_settle(variables, VAR(JOB_WALLCLOCK_TIME), booking.walltime);
    variables->queue_seen = queue_seen(variables->arena, platform, &booking);
    return booking;
}

static void warn_of_switches(struct findings *findings, const struct queue *queue)
{
    trap_warn(findings, queue->at,
              trap_queue_switch(findings->arena, "default", queue->typed_default));
    trap_warn(findings, queue->at,
              trap_queue_switch(findings->arena, "strict", queue->typed_strict));
}

static void check_size_at_creation(struct variables *variables, const struct booking *booking)
{
    const struct layout *then = &variables->booked->whole;
    const struct layout *now = variables->own;
    if (now->is_sized || (then->nodes == now->nodes && then->tasks == now->tasks))
        return;
    struct arena *arena = variables->arena;
    const char *size = text_format(arena, "%s on %s", text_count(arena, then->tasks, "task"),
                                   text_count(arena, then->nodes, "node"));
    explain(variables->findings, "queue", FACT, NULL,
            "CIME chooses this job's queue only when it creates the case, which then has %s", size);
    if (booking->queue &&
        !queue_takes_size(booking->queue, (struct extent){now->nodes, now->tasks}))
        add_warning(variables->findings, booking->queue->at, RULE_STALE_QUEUE,
                    "to choose the queue yourself, use `JOB_QUEUE=NAME`",
                    "%s no longer fits queue '%s', which CIME chose when the new case had %s",
                    variables->spec->name, booking->queue_name, size);
}

/* xmlchange stores any text, and the scheduler gets it as it is. */
static void check_stored_time(struct findings *findings, const struct batch *batch,
                              const struct ask *ask, const char *text)
{
    struct arena *arena = findings->arena;
    struct duration typed;
    if (!batch->scheduler)
        return;
    const char *change =
        text_format(arena, "run ./xmlchange --subgroup %s JOB_WALLCLOCK_TIME=", ask->job);
    if (!ask->time.form)
        add_warning(findings, ask->time_at, RULE_BAD_TIME, text_concat(arena, change, "TIME"),
                    "the walltime of %s is '%s', which is not a time that %s reads", ask->job, text,
                    batch->scheduler->name);
    else if (duration_parse(text, &typed) && typed.form == DURATION_HOURS_MINUTES &&
             typed.seconds != ask->time.seconds)
        add_warning(findings, ask->time_at, RULE_AMBIGUOUS_TIME,
                    text_concat(arena, change, duration_text(arena, typed.seconds)),
                    "%s reads the walltime %s of %s as %s", batch->scheduler->name, text, ask->job,
                    duration_text(arena, ask->time.seconds));
}

static void check_stored_booking(struct variables *variables, const struct platform *platform,
                                 const struct booking *booking)
{
    struct ask ask = {.job = variables->spec->name,
                      .queue = booking->queue_name,
                      .extent = {variables->own->nodes, variables->own->tasks},
                      .time = booking->time.duration,
                      .zero_is_unlimited = true,
                      .queue_at = stored_value(variables, VAR(JOB_QUEUE)).at,
                      .time_at = stored_value(variables, VAR(JOB_WALLCLOCK_TIME)).at};
    check_ask(variables->findings, platform, &ask);
    check_stored_time(variables->findings, platform->batch, &ask, booking->walltime);
}

void check_booking(struct variables *variables, const struct platform *platform,
                   const struct booking *booking, bool is_primary)
{
    struct findings *findings = variables->findings;
    const struct batch *batch = platform->batch;
    if (batch_is_none(batch))
        return;
    if (booking->is_stored) {
        review_stored_booking(variables, platform, booking, is_primary);
        check_stored_booking(variables, platform, booking);
        return;
    }
    if (booking->ill_formed) {
        struct trap trap = trap_mixed_limits(findings->arena, booking->ill_formed);
        refuse(findings, booking->ill_formed->at, trap.rule, trap.help, "%s", trap.message);
    }
    check_size_at_creation(variables, booking);
    check_walltime(findings, platform, booking);
    FOR_EACH (const struct queue *, queue, batch->queues)
        warn_of_switches(findings, *queue);
}
