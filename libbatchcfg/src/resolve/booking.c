#include "resolve/booking.h"

#include "resolve/stored.h"
#include "resolve/stored_booking.h"
#include "resolve/traps.h"
#include "resolve/user_values.h"
#include "resolve/walltime.h"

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

/* A case directory's queue and walltime hold, until the user changes what they were chosen for. */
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
           !variable_given(variables, VAR(JOB_WALLCLOCK_TIME));
}

static struct booking stored_choice(struct variables *variables, const struct batch *batch)
{
    struct value queue = stored_value(variables, VAR(JOB_QUEUE));
    struct value time = stored_value(variables, VAR(JOB_WALLCLOCK_TIME));
    struct booking booking = {.queue_name = value_fill(variables, "JOB_QUEUE", queue),
                              .walltime = value_fill(variables, "JOB_WALLCLOCK_TIME", time),
                              .is_stored = true};
    booking.queue = batch_queue(batch, booking.queue_name);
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
        return booking->queue_name;
    const char *stand_in = batch_text(batch, UNKNOWN_QUEUE_DIRECTIVES);
    if (stand_in)
        return text_trim(arena, stand_in);
    return batch->default_queue ? batch->default_queue->name : "";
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

void check_booking(struct variables *variables, const struct platform *platform,
                   const struct booking *booking, bool is_primary)
{
    struct findings *findings = variables->findings;
    const struct batch *batch = platform->batch;
    if (batch_is_none(batch))
        return;
    if (booking->is_stored) {
        review_stored_booking(variables, platform, booking, is_primary);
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
