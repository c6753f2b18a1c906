/* The range of tasks that the list of queues gives for a case. */
#include "harness/harness.h"

#include <string.h>

struct row {
    const char *name;
    const char *values;
    const char *sizes;  /* NAME:LEAST-MOST for each queue */
    const char *queues; /* kelp's; NULL for the catalogue */
    const char *diagnostics;
};

static const struct row rows[] = {
    {"one rank a GPU", "MACH=frontier",
     "batch:1-728 batch:729-1464 batch:1465-75776 extended:1-512 debug:1-75776"},
    {"one rank a core", "MACH=frontier COMPILER=craygnu",
     "batch:1-5096 batch:5097-10248 batch:10249-530432 extended:1-3584 debug:1-530432"},
    {"ranks come in pairs", "MACH=frontier TASKS_PER_GPU=2",
     "batch:2-1456 batch:1458-2928 batch:2930-151552 extended:2-1024 debug:2-151552"},
    {"threads take room", "MACH=derecho NTHRDS=4",
     "main:33-79616 develop:- main:1-32 develop:1-64 preempt:1-79616"},
    {"the machine's rules count", "MACH=derecho USE_GPUS=on",
     "main:5-328 develop:- main:1-4 develop:1-8 preempt:1-328"},
    {"and its rules for one queue", "MACH=pm-gpu",
     "regular:1-7168 debug:1-32 preempt:1-512 shared:1-2 overrun:1-7168 premium:1-7168"},
    {"the case's own size does not", "MACH=derecho NTASKS=9999999",
     "main:129-318464 develop:- main:1-128 develop:1-256 preempt:1-318464"},
    {"spare nodes", "FORCE_SPARE_NODES=1", "a:- b:1-24 c:25-",
     QUEUE("default='true' nodemax='1'", "a") QUEUE("nodemax='4'", "b") QUEUE("nodemin='5'", "c")},
    {"limits in tasks", "", "a:1-63 b:64-",
     QUEUE("default='true' jobmax='63'", "a") QUEUE("jobmin='64'", "b")},
    {"a queue for one job has none", "", "a:1- b:-",
     QUEUE("default='true'", "a") QUEUE("jobname='case.st_archive'", "b")},
    {"a case that has no answer", "MACH=generic-slurm", ":-", .diagnostics = "note/unknown-sizes"},
};

static const char *cell(const batchcfg_table *table, size_t row, const char *column)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (strcmp(table->columns[i], column) == 0)
            return table->cells[row * table->column_count + i];
    return "no such column";
}

static void check(const void *given)
{
    const struct row *row = given;
    const batchcfg_site *site = row->queues ? load_kelp(text(QUEUES("%s"), row->queues), NULL)
                                            : load_site((batchcfg_site_options){0});
    const batchcfg_case *values = case_of(text("MACH=kelp %s", row->values));
    batchcfg_table *table = NULL;
    assert_status(batchcfg_list_for_case(site, BATCHCFG_QUEUES, values, NULL, diagnostics, &table),
                  BATCHCFG_OK);
    const char *sizes = "";
    for (size_t i = 0; i < table->row_count; i++)
        sizes = text("%s%s%s:%s-%s", sizes, i ? " " : "", cell(table, i, "name"),
                     cell(table, i, "min_tasks"), cell(table, i, "max_tasks"));
    batchcfg_table_free(table);
    assert_string_equal(sizes, row->sizes);
    assert_diagnostics(row->diagnostics, BATCHCFG_NOTE);
}

int main(int argc, char **argv)
{
    ADD_ROWS(rows, check);
    return run_added_tests(argc, argv);
}
