/* Measures the longest walltime at each size, and compares the sizes to find holes. */
#include "space/holes.h"

#include "space/condition.h"

#include <limits.h>

/* What the primary job can have at one size. */
struct size_offer {
    size_t cell;
    struct extent extent;
    const struct queue *queue; /* the one that it gets unasked; NULL if none fits */
    const struct queue *longest_queue;
    long longest; /* seconds */
};

struct hole_finder {
    struct arena *arena;
    struct arena *scratch;
    const struct space *space;
    const struct platform *platform;
    LIST(struct size_offer) sizes;
    struct map causes;
    shortfall_list shortfalls;
};

static void add(struct hole_finder *finder, struct shortfall shortfall)
{
    const char *cause = text_format(finder->arena, "%d %s %s", shortfall.kind,
                                    map_key_of(finder->arena, shortfall.queue),
                                    shortfall.kind == TIME_GAP ? shortfall.text : "");
    shortfall.is_repeat = !map_add(finder->arena, &finder->causes, cause);
    LIST_PUSH(finder->arena, finder->shortfalls, shortfall);
}

static const char *describe_size(const struct hole_finder *finder, size_t cell)
{
    string_list terms = {0};
    FOR_EACH (const struct axis, axis, finder->space->axes)
        if (axis->kind != AXIS_WALLTIME && axis->points.count > 1)
            LIST_PUSH(finder->arena, terms, describe_amount(finder->arena, axis, cell));
    return terms.count ? strings_join(finder->arena, &terms, " and ") : "any number of nodes";
}

/* The queue that a case gets, or NULL if none takes its size. */
static const struct queue *queue_for(const struct hole_finder *finder, size_t cell,
                                     const char *asked)
{
    const struct job *job =
        space_ask(finder->scratch, finder->space, finder->platform, cell, asked).job;
    const struct queue *queue =
        job && job->booking.fit != BATCHCFG_NO_QUEUE ? job->booking.queue : NULL;
    arena_reset(finder->scratch);
    return queue;
}

static long seconds_allowed(const struct queue *queue)
{
    return queue->max_time.form ? queue->max_time.seconds : LONG_MAX;
}

/* A queue that would take the case if it were asked for, or NULL. */
static const struct queue *better_queue(const struct hole_finder *finder, size_t cell, long seconds)
{
    struct extent extent = space_extent(finder->space, cell);
    FOR_EACH (const struct queue *, queue, finder->platform->batch->queues) {
        bool may_take = seconds_allowed(*queue) >= seconds && queue_takes_size(*queue, extent);
        const struct queue *given = may_take ? queue_for(finder, cell, (*queue)->name) : NULL;
        if (given && seconds_allowed(given) >= seconds && given->min_time.seconds <= seconds)
            return given;
    }
    return NULL;
}

/* ---- At one size ---- */

static void add_gap(struct hole_finder *finder, const struct size_offer *offer,
                    const struct queue *better, long seconds)
{
    const char *text =
        text_format(finder->arena, "no queue takes a walltime between %s and %s",
                    offer->longest_queue->max_time.text, duration_text(finder->arena, seconds));
    add(finder, (struct shortfall){.kind = TIME_GAP,
                                   .cell = offer->cell,
                                   .seconds = {offer->longest + 1, seconds - 1},
                                   .queue = better,
                                   .text = text});
}

static void add_not_strict(struct hole_finder *finder, const struct size_offer *offer,
                           const struct queue *chosen, const struct queue *better)
{
    const char *text = text_format(
        finder->arena,
        "with %s, a job of over %s lands in '%s', which refuses it, although '%s' would take it",
        describe_size(finder, offer->cell), chosen->max_time.text, chosen->name, better->name);
    add(finder,
        (struct shortfall){.kind = NOT_STRICT,
                           .cell = offer->cell,
                           .seconds = {seconds_allowed(chosen) + 1, seconds_allowed(better)},
                           .queue = chosen,
                           .text = text});
}

/* Asks for ever longer walltimes, until no queue takes one. */
static void measure(struct hole_finder *finder, struct size_offer *offer)
{
    const struct axis *times = space_axis(finder->space, AXIS_WALLTIME);
    offer->longest_queue = offer->queue;
    offer->longest = seconds_allowed(offer->queue);
    for (size_t point = 1; point < times->points.count; point++) {
        long seconds = times->points.items[point].range.min;
        size_t cell = move_to(times, offer->cell, point);
        const struct queue *better =
            seconds > offer->longest ? better_queue(finder, cell, seconds) : NULL;
        if (!better)
            continue;
        if (seconds > offer->longest + MINUTE) /* limits are often a minute apart */
            add_gap(finder, offer, better, seconds);
        const struct queue *chosen = queue_for(finder, cell, NULL);
        if (chosen && seconds_allowed(chosen) < seconds)
            add_not_strict(finder, offer, chosen, better);
        offer->longest_queue = better;
        offer->longest = seconds_allowed(better);
    }
}

/* ---- Between sizes ---- */

static bool is_larger(const struct size_offer *a, const struct size_offer *b)
{
    return a != b && a->extent.nodes >= b->extent.nodes && a->extent.tasks >= b->extent.tasks;
}

static void add_size_hole(struct hole_finder *finder, const struct size_offer *small,
                          const struct queue *above)
{
    const char *text =
        text_format(finder->arena, "no queue takes a job with %s, although '%s' takes larger ones",
                    describe_size(finder, small->cell), above->name);
    add(finder, (struct shortfall){.kind = SIZE_HOLE,
                                   .cell = small->cell,
                                   .seconds = {NO_LIMIT, NO_LIMIT},
                                   .queue = above,
                                   .text = text});
}

static void add_time_hole(struct hole_finder *finder, const struct size_offer *small,
                          const struct size_offer *large)
{
    const struct queue *longer = large->longest_queue;
    const char *text = text_format(
        finder->arena,
        "no queue takes a job with %s for over %s, although '%s' does for larger ones",
        describe_size(finder, small->cell), small->longest_queue->max_time.text, longer->name);
    bool is_policy = text_equal(longer->name, small->longest_queue->name);
    add(finder, (struct shortfall){.kind = is_policy ? TIME_POLICY : TIME_HOLE,
                                   .cell = small->cell,
                                   .seconds = {small->longest + 1, large->longest},
                                   .queue = longer,
                                   .text = text});
}

static void compare_with_larger(struct hole_finder *finder, const struct size_offer *small)
{
    FOR_EACH (const struct size_offer, large, finder->sizes) {
        if (!is_larger(large, small) || !large->queue ||
            (small->queue && large->longest <= small->longest))
            continue;
        if (small->queue)
            add_time_hole(finder, small, large);
        else
            add_size_hole(finder, small, large->queue);
        return;
    }
}

shortfall_list find_shortfalls(struct arena *arena, const struct space *space,
                               const struct platform *platform)
{
    struct hole_finder finder = {
        .arena = arena, .scratch = arena_child(arena), .space = space, .platform = platform};
    size_t times = space_axis(space, AXIS_WALLTIME)->points.count;
    for (size_t cell = 0; cell < space->count && !space->truncated; cell += times) {
        if (!space_is_possible(space, cell))
            continue;
        /* With a walltime given, a queue that lacks one cannot fail the case. */
        struct size_offer offer = {.cell = cell,
                                   .extent = space_extent(space, cell),
                                   .queue = queue_for(&finder, cell + 1, NULL)};
        if (offer.queue)
            measure(&finder, &offer);
        LIST_PUSH(arena, finder.sizes, offer);
    }
    FOR_EACH (const struct size_offer, offer, finder.sizes)
        compare_with_larger(&finder, offer);
    return finder.shortfalls;
}
