/* The bands of the queue chart. */
#include "report_data.h"

#include <inttypes.h>
#include <string.h>

enum { MINUTE = 60, HOUR = 3600 };

static void label_sizes(xmlNode *element, int64_t min, int64_t max)
{
    if (max < 0)
        set_format(element, "label", "%" PRId64 "+", min);
    else if (max == min)
        set_format(element, "label", "%" PRId64, min);
    else
        set_format(element, "label", "%" PRId64 "–%" PRId64, min, max);
}

static void label_times(xmlNode *element, int64_t min, int64_t max)
{
    bool endless = max < 0;
    bool below_minimum = !endless && max % MINUTE == MINUTE - 1;
    int64_t seconds = endless ? min - 1 : max + below_minimum;
    const char *sign = endless ? ">" : "≤";
    sign = below_minimum ? "<" : sign;
    if (seconds == 0)
        set_text(element, "label", "any time");
    else if (seconds % HOUR == 0)
        set_format(element, "label", "%s %" PRId64 " h", sign, seconds / HOUR);
    else if (seconds % MINUTE == 0)
        set_format(element, "label", "%s %" PRId64 " min", sign, seconds / MINUTE);
    else
        set_format(element, "label", "%s %" PRId64 " s", sign, seconds);
}

/* The survey's regions, as a grid. */
struct grid {
    const batchcfg_region *const *regions;
    size_t sizes;
    size_t times;
};

static const batchcfg_region *region_at(const struct grid *grid, size_t size, size_t time)
{
    return grid->regions[size * grid->times + time];
}

/* What is refused is a hole if a larger job of the same length is taken. One queue whose limit
 * grows with the size is a site's policy, and not a hole. */
static const char *state_of(const struct grid *grid, size_t size, size_t time)
{
    const batchcfg_region *region = region_at(grid, size, time);
    if (region->fit == BATCHCFG_FITS)
        return "fits";
    bool has_queue = region->fit == BATCHCFG_OUT_OF_RANGE;
    size_t larger = size + 1;
    while (larger < grid->sizes && region_at(grid, larger, time)->fit != BATCHCFG_FITS)
        larger++;
    if (larger < grid->sizes &&
        !(has_queue && strcmp(region_at(grid, larger, time)->queue, region->queue) == 0))
        return "hole";
    return has_queue ? "outside" : "none";
}

static bool are_alike(const batchcfg_region *a, const batchcfg_region *b)
{
    return a->fit == b->fit && strcmp(a->queue, b->queue) == 0;
}

/* A limit of a queue that is never chosen would only split a band in two. */
static bool size_is_like_next(const struct grid *grid, size_t size)
{
    bool alike = size + 1 < grid->sizes;
    for (size_t time = 0; alike && time < grid->times; time++)
        alike = are_alike(region_at(grid, size, time), region_at(grid, size + 1, time));
    return alike;
}

static bool time_is_like_next(const struct grid *grid, size_t time)
{
    bool alike = time + 1 < grid->times;
    for (size_t size = 0; alike && size < grid->sizes; size++)
        alike = are_alike(region_at(grid, size, time), region_at(grid, size, time + 1));
    return alike;
}

static void add_column(xmlNode *chart, const struct grid *grid, size_t first_size, size_t size)
{
    xmlNode *column = add_element(chart, "size");
    label_sizes(column, region_at(grid, first_size, 0)->min_size,
                region_at(grid, size, 0)->max_size);
    for (size_t first = 0, time = 0; time < grid->times; time++) {
        if (time_is_like_next(grid, time))
            continue;
        const batchcfg_region *region = region_at(grid, size, time);
        xmlNode *cell = add_element(column, "time");
        label_times(cell, region_at(grid, size, first)->min_seconds, region->max_seconds);
        set_text(cell, "state", state_of(grid, size, time));
        if (region->fit != BATCHCFG_NO_QUEUE)
            set_text(cell, "queue", *region->queue ? region->queue : "(unnamed)");
        first = time + 1;
    }
}

void add_chart(xmlNode *parent, const batchcfg_survey *survey)
{
    struct grid grid = {.regions = survey->regions, .times = 1};
    while (grid.times < survey->region_count &&
           grid.regions[grid.times]->min_size == grid.regions[0]->min_size)
        grid.times++;
    grid.sizes = survey->region_count / grid.times;
    xmlNode *chart = add_element(parent, "chart");
    set_text(chart, "unit", survey->size_unit);
    for (size_t first = 0, size = 0; size < grid.sizes; size++)
        if (!size_is_like_next(&grid, size)) {
            add_column(chart, &grid, first, size);
            first = size + 1;
        }
}
