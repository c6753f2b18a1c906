#include "report_data.h"

#include "output.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BUILTIN "builtin:"

xmlNode *add_element(xmlNode *parent, const char *name)
{
    return need(xmlNewChild(parent, NULL, (const xmlChar *)name, NULL));
}

void set_text(xmlNode *element, const char *name, const char *value)
{
    if (value)
        need(xmlNewProp(element, (const xmlChar *)name, (const xmlChar *)value));
}

__attribute__((format(printf, 3, 4))) static void set_format(xmlNode *element, const char *name,
                                                             const char *format, ...)
{
    char *value;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&value, format, arguments);
    va_end(arguments);
    set_text(element, name, need(length < 0 ? NULL : value));
    free(value);
}

/* A page is passed around, so it shows a file's name and folder, and not the whole path. */
static void set_place(xmlNode *element, const char *file, unsigned line)
{
    if (!file)
        return;
    const char *start =
        strncmp(file, BUILTIN, strlen(BUILTIN)) == 0 ? file + strlen(BUILTIN) : file;
    while (strchr(start, '/') != strrchr(start, '/'))
        start = strchr(start, '/') + 1;
    set_text(element, "file", start);
    set_format(element, "line", "%u", line);
}

void add_finding(xmlNode *parent, const batchcfg_diagnostic *finding)
{
    xmlNode *element = add_element(parent, "finding");
    set_text(element, "severity", severity_name(finding->severity));
    set_text(element, "rule", finding->rule);
    set_text(element, "message", finding->message);
    set_text(element, "help", finding->help);
    set_text(element, "machine", finding->machine);
    set_place(element, finding->file, finding->line);
}

/* ---- The bands of the queue chart ---- */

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

static const char *state_of(const batchcfg_region *region)
{
    if (region->is_hole)
        return "hole";
    if (region->fit == BATCHCFG_FITS)
        return "fits";
    return region->fit == BATCHCFG_OUT_OF_RANGE ? "outside" : "none";
}

static bool are_alike(const batchcfg_region *a, const batchcfg_region *b)
{
    return a->fit == b->fit && a->is_hole == b->is_hole && strcmp(a->queue, b->queue) == 0;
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
        set_text(cell, "state", state_of(region));
        if (region->fit != BATCHCFG_NO_QUEUE)
            set_text(cell, "queue", *region->queue ? region->queue : "(unnamed)");
        first = time + 1;
    }
}

static void add_chart(xmlNode *parent, const batchcfg_survey *survey)
{
    struct grid grid = {.regions = survey->regions, .times = 1};
    while (grid.times < survey->region_count &&
           grid.regions[grid.times]->min_size == grid.regions[0]->min_size)
        grid.times++;
    grid.sizes = survey->region_count / grid.times;
    xmlNode *chart = add_element(parent, "chart");
    set_text(chart, "unit", survey->size_unit);
    for (size_t i = 0; i < survey->hole_count; i++)
        set_text(add_element(chart, "hole"), "text", survey->holes[i]);
    for (size_t first = 0, size = 0; size < grid.sizes; size++)
        if (!size_is_like_next(&grid, size)) {
            add_column(chart, &grid, first, size);
            first = size + 1;
        }
}

/* ---- A machine ---- */

static void add_row(xmlNode *parent, const batchcfg_survey_row *row)
{
    xmlNode *element = add_element(parent, "cases");
    set_text(element, "condition", row->condition);
    for (size_t i = 0; i < row->directive_count; i++) {
        xmlNode *line = add_element(element, "line");
        set_text(line, "text", row->directives[i]->text);
        set_place(line, row->directives[i]->file, row->directives[i]->line);
    }
}

static void add_rows(xmlNode *parent, const char *name, const batchcfg_survey_row *const *rows,
                     size_t count)
{
    xmlNode *element = count > 0 ? add_element(parent, name) : NULL;
    for (size_t i = 0; i < count; i++)
        add_row(element, rows[i]);
}

static bool is_empty_column(const batchcfg_table *table, size_t column)
{
    for (size_t row = 0; row < table->row_count; row++)
        if (*table->cells[row * table->column_count + column])
            return false;
    return true;
}

static void add_queues(xmlNode *parent, const batchcfg_table *table)
{
    xmlNode *queues = add_element(parent, "queues");
    for (size_t row = 0; row < table->row_count; row++)
        add_element(queues, "queue");
    for (size_t column = 0; column < table->column_count; column++) {
        if (is_empty_column(table, column))
            continue;
        xmlNode *queue = queues->children;
        for (size_t row = 0; row < table->row_count; row++, queue = queue->next) {
            xmlNode *cell = add_element(queue, "cell");
            set_text(cell, "column", table->columns[column]);
            set_text(cell, "text", table->cells[row * table->column_count + column]);
        }
    }
}

static void add_expectation(xmlNode *parent, const batchcfg_expectation *expectation)
{
    static const char *const verdicts[] = {[BATCHCFG_PROVED] = "proved",
                                           [BATCHCFG_BROKEN] = "broken",
                                           [BATCHCFG_UNCHECKED] = "unchecked",
                                           [BATCHCFG_UNREACHED] = "no case"};
    xmlNode *element = add_element(parent, "expectation");
    set_text(element, "condition", expectation->condition);
    set_text(element, "why", expectation->why);
    set_text(element, "verdict", verdicts[expectation->verdict]);
    set_place(element, expectation->file, expectation->line);
    for (size_t i = 0; i < expectation->claim_count; i++)
        set_text(add_element(element, "claim"), "text", expectation->claims[i]);
}

void add_survey(xmlNode *parent, const batchcfg_survey *survey)
{
    xmlNode *machine = add_element(parent, "machine");
    set_text(machine, "name", survey->machine);
    set_text(machine, "type", survey->batch_system);
    set_text(machine, "description", survey->description);
    set_text(machine, "incomplete", survey->incomplete);
    add_rows(machine, "directives", survey->rows, survey->row_count);
    add_rows(machine, "submit", survey->submit_rows, survey->submit_row_count);
    add_rows(machine, "launch", survey->launch_rows, survey->launch_row_count);
    add_rows(machine, "environment", survey->environment_rows, survey->environment_row_count);
    if (survey->queues->row_count > 0)
        add_queues(machine, survey->queues);
    for (size_t i = 0; i < survey->expectation_count; i++)
        add_expectation(machine, survey->expectations[i]);
    if (survey->region_count > 0)
        add_chart(machine, survey);
}
