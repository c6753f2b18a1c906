/* batchcfg list */
#include "list.h"

#include "json.h"

#include <stdlib.h>
#include <string.h>

static const char *const subjects[] = {
    [BATCHCFG_MACHINES] = "machines", [BATCHCFG_QUEUES] = "queues",
    [BATCHCFG_COMPSETS] = "compsets", [BATCHCFG_VARIABLES] = "variables",
    [BATCHCFG_RULES] = "rules",       [BATCHCFG_GRIDS] = "grids",
    [BATCHCFG_LAYOUTS] = "layouts",   [BATCHCFG_SUITES] = "suites",
    [BATCHCFG_TESTS] = "tests",
};

/* 0 for a column that is empty throughout, which is left out. */
static int column_width(const batchcfg_table *table, size_t column)
{
    size_t width = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        size_t length = strlen(table->cells[row * table->column_count + column]);
        width = length > width ? length : width;
    }
    size_t heading = strlen(table->columns[column]);
    return (int)(width > 0 && heading > width ? heading : width);
}

struct column {
    size_t index;
    int width;
};

static void print_row(const char *const *cells, const struct column *columns, size_t count)
{
    int owed = 0; /* padding is printed only before more text */
    for (const struct column *column = columns; column < columns + count; column++) {
        if (*cells[column->index])
            owed -= printf("%*s%s", owed, "", cells[column->index]);
        owed += column->width + 2;
    }
    putchar('\n');
}

/* The library adds each new column at the end, but long texts read best there. */
static bool goes_last(const char *name)
{
    return strcmp(name, "long_name") == 0 || strcmp(name, "source") == 0 ||
           strcmp(name, "note") == 0;
}

void print_table(const batchcfg_table *table)
{
    struct column *columns = need(calloc(table->column_count, sizeof *columns));
    size_t count = 0;
    for (int last = 0; last <= 1; last++)
        for (size_t i = 0; i < table->column_count; i++) {
            struct column column = {i, column_width(table, i)};
            if (column.width > 0 && goes_last(table->columns[i]) == last)
                columns[count++] = column;
        }
    if (table->row_count > 0)
        print_row(table->columns, columns, count);
    for (size_t row = 0; row < table->row_count; row++)
        print_row(table->cells + row * table->column_count, columns, count);
    free(columns);
}

static enum exit_status run(struct invocation *invocation)
{
    const char *name = invocation->operands.items[0];
    size_t subject = 0;
    while (subject < COUNT_OF(subjects) && strcmp(name, subjects[subject]) != 0)
        subject++;
    if (subject == COUNT_OF(subjects))
        return print_error("cannot list '%s': choose from %.*s", name,
                           (int)strcspn(invocation->command->operands, " "),
                           invocation->command->operands);
    batchcfg_site *site = NULL;
    batchcfg_table *table = NULL;
    bool needs_site = subject != BATCHCFG_VARIABLES && subject != BATCHCFG_RULES;
    batchcfg_status status = needs_site ? load_site(invocation, &site) : BATCHCFG_OK;
    if (status == BATCHCFG_OK)
        status = batchcfg_list_for_case(site, (batchcfg_subject)subject, invocation->values,
                                        &invocation->job, invocation->diagnostics, &table);
    enum exit_status exit_status = conclude(invocation, status);
    if (table && invocation->format == FORMAT_JSON)
        json_print(invocation, JSON_PACK("{so}", name, json_table_rows(table)));
    else if (table)
        print_table(table);
    batchcfg_table_free(table);
    batchcfg_site_free(site);
    return exit_status;
}

const struct command list_command = {
    .name = "list",
    .operands = "machines|queues|compsets|grids|layouts|suites|tests|variables|rules ",
    .summary =
        "List machines, queues, compsets, grids, layouts, suites, tests, variables or rules.",
    .description = "Print a table. Machines, queues and compsets are those of the files, and "
                   "--machine narrows the first two. Each queue comes with the range of tasks that "
                   "it takes for the case. Grids and layouts are those that a checkout has for the "
                   "case, or for the case directory that was made from it, each with the job that "
                   "it would give and its node-hours. Suites come with their numbers of tests, and "
                   "tests are those of --suite. "
                   "Variables are the names that --set "
                   "knows, and rules are the names of all the diagnostics.",
    .examples =
        "  batchcfg list machines\n  batchcfg list queues --srcroot ~/E3SM --machine aurora\n"
        "  batchcfg list layouts --srcroot ~/E3SM --machine compy --compset F2010 --res "
        "ne4_oQU240\n",
    .flags = FOR_A_JOB,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
