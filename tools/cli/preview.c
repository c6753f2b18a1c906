/* batchcfg preview */
#include "launch.h"
#include "list.h"
#include "output.h"
#include "paths.h"
#include "resolve.h"

#include <inttypes.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* One case's outcome. Its diagnostics are a stretch of the invocation's. */
struct row {
    const char *label; /* as the user named it, or NULL */
    json_t *answer;    /* NULL if the case has none */
    size_t first_diagnostic;
    size_t end_diagnostic;
};

struct rows {
    const batchcfg_diagnostics *diagnostics;
    struct row *items;
    size_t count;
    batchcfg_table *tests;  /* of a suite, or NULL */
    batchcfg_preview *last; /* only one is kept, since they are large */
};

static const char *text_in(const struct row *row, const char *key)
{
    const char *text = json_string_value(json_object_get(row->answer, key));
    return text ? text : "";
}

static double number_in(const struct row *row, const char *key)
{
    return json_number_value(json_object_get(row->answer, key));
}

static double total_node_hours(const struct rows *rows)
{
    double total = 0;
    for (const struct row *row = rows->items; row < rows->items + rows->count; row++)
        total += number_in(row, "total_node_hours");
    return total;
}

/* Why a case has no answer. */
static const char *reason_of(const struct rows *rows, const struct row *row)
{
    return row->end_diagnostic > row->first_diagnostic
               ? batchcfg_diagnostics_get(rows->diagnostics, row->end_diagnostic - 1)->message
               : batchcfg_status_text(BATCHCFG_NO_MEMORY);
}

/* ---- One case ---- */

#define LABEL "%-11s"
#define COUNTED "%" PRId64 " %s%s"
#define COUNT(number, noun) (number), (noun), (number) == 1 ? "" : "s"

static double rounded(double hours)
{
    return (double)(int64_t)(hours * 100 + 0.5) / 100;
}

static void print_case(const batchcfg_preview *preview, const batchcfg_plan *plan)
{
    char *source = source_in_words(plan);
    printf(LABEL "%s, on %s", "case", preview->name, plan->machine);
    if (*plan->compiler)
        printf(" with %s%s%s", plan->compiler, *plan->mpilib ? " and " : "", plan->mpilib);
    putchar('\n');
    if (*plan->compset)
        printf(LABEL "%s\n", "compset", plan->compset);
    if (*preview->grid)
        printf(LABEL "%s\n", "grid", preview->grid);
    printf(LABEL "%s", "files", source);
    if (*preview->srcroot)
        printf(", made from %s", preview->srcroot);
    putchar('\n');
    free(source);
}

static void print_size(const batchcfg_previewed_job *job)
{
    const batchcfg_plan *plan = job->plan;
    printf(LABEL COUNTED ", " COUNTED " (%" PRId64 " per node), " COUNTED " per task", "size",
           COUNT(plan->num_nodes, "node"), COUNT(plan->total_tasks, "task"), plan->tasks_per_node,
           COUNT(plan->thread_count, "thread"));
    if (job->gpus_per_node > 0)
        printf(", " COUNTED " (%" PRId64 " per node)",
               COUNT(job->gpus_per_node * plan->num_nodes, "GPU"), job->gpus_per_node);
    putchar('\n');
}

static void print_booking(const batchcfg_preview *preview, const batchcfg_plan *plan)
{
    const char *account = preview->main_job->account;
    printf(LABEL "%s\n", "queue", *plan->queue ? plan->queue : "(the scheduler's default)");
    printf(LABEL "%s\n", "walltime", plan->walltime);
    printf(LABEL "%s\n", "account", *account ? account : "(none is named)");
    if (plan->node_hours <= 0)
        return;
    printf(LABEL "up to %.12g node-hour%s", "cost", rounded(plan->node_hours),
           plan->node_hours == 1 ? "" : "s");
    if (preview->segments > 1)
        printf(" a segment, and %.12g for all %" PRId64 " (RESUBMIT=%" PRId64 ")",
               rounded(preview->node_hours), preview->segments, preview->segments - 1);
    putchar('\n');
}

static void print_other_jobs(const batchcfg_preview *preview)
{
    const char *label = "first";
    for (size_t i = 0; i < preview->job_count; i++) {
        const batchcfg_plan *plan = preview->jobs[i]->plan;
        if (preview->jobs[i] == preview->main_job) {
            label = "then";
            continue;
        }
        printf(LABEL "%s: " COUNTED, label, plan->job, COUNT(plan->num_nodes, "node"));
        if (*plan->walltime)
            printf("%s%s for %s", *plan->queue ? " in " : "", plan->queue, plan->walltime);
        putchar('\n');
    }
}

static void print_preview(const batchcfg_preview *preview)
{
    const batchcfg_previewed_job *job = preview->main_job;
    const batchcfg_plan *plan = job->plan;
    print_case(preview, plan);
    printf(LABEL "%s\n", "job", plan->job);
    print_size(job);
    if (*plan->walltime)
        print_booking(preview, plan);
    for (size_t i = 0; i < plan->directive_count; i++)
        printf(LABEL "%s\n", i ? "" : "script", plan->directives[i]->text);
    if (job->command)
        printf(LABEL "%s\n", "submit", job->command);
    if (preview->launcher)
        printf(LABEL "%s\n", "launch", preview->launcher->command);
    print_other_jobs(preview);
}

/* ---- Several cases ---- */

enum column { NAME, MACHINE, NODES, TASKS, QUEUE, WALLTIME, SEGMENTS, NODE_HOURS, NOTE, COLUMNS };

static const char *const headings[COLUMNS] = {
    "case", "machine", "nodes", "tasks", "queue", "walltime", "segments", "node_hours", "note"};

/* The names of the rules that the case has warnings of, each once. */
static char *warnings_of(const struct rows *rows, const struct row *row)
{
    char *names = format_text("%s", "");
    for (size_t i = row->first_diagnostic; i < row->end_diagnostic; i++) {
        const batchcfg_diagnostic *finding = batchcfg_diagnostics_get(rows->diagnostics, i);
        if (finding->severity != BATCHCFG_WARNING || strstr(names, finding->rule))
            continue;
        char *longer = format_text("%s%s%s", names, *names ? ", " : "", finding->rule);
        free(names);
        names = longer;
    }
    return names;
}

static void fill_cells(char **cells, const struct rows *rows, const struct row *row)
{
    cells[NAME] = format_text("%s", row->answer ? text_in(row, "name") : row->label);
    if (!row->answer) {
        const char *reason = reason_of(rows, row);
        cells[NOTE] = format_text("no answer: %.*s", (int)strcspn(reason, "\n"), reason);
        return;
    }
    cells[MACHINE] = format_text("%s", text_in(row, "machine"));
    cells[NODES] = format_text("%.0f", number_in(row, "num_nodes"));
    cells[TASKS] = format_text("%.0f", number_in(row, "total_tasks"));
    cells[QUEUE] = format_text("%s", text_in(row, "queue"));
    cells[WALLTIME] = format_text("%s", text_in(row, "walltime"));
    cells[SEGMENTS] = format_text("%.0f", number_in(row, "segments"));
    cells[NODE_HOURS] = format_text("%.12g", rounded(number_in(row, "total_node_hours")));
    cells[NOTE] = warnings_of(rows, row);
}

static void print_rows(const struct rows *rows)
{
    size_t count = (rows->count + 1) * COLUMNS;
    char **cells = need(calloc(count, sizeof *cells));
    for (size_t i = 0; i < rows->count; i++)
        fill_cells(cells + i * COLUMNS, rows, &rows->items[i]);
    char **total = cells + rows->count * COLUMNS;
    total[NAME] = format_text("total");
    total[NODE_HOURS] = format_text("%.12g", rounded(total_node_hours(rows)));
    for (size_t i = 0; i < count; i++)
        cells[i] = cells[i] ? cells[i] : format_text("%s", "");
    print_table(&(batchcfg_table){headings, COLUMNS, (const char *const *)cells, rows->count + 1});
    for (size_t i = 0; i < count; i++)
        free(cells[i]);
    free(cells);
}

/* ---- The totals of a suite ---- */

/* Each queue's tests, nodes and node-hours, in the order of its first test. */
static json_t *totals_by_queue(const struct rows *rows)
{
    json_t *totals = json_array();
    for (const struct row *first = rows->items; first < rows->items + rows->count; first++) {
        const char *queue = first->answer ? text_in(first, "queue") : NULL;
        json_int_t tests = 0, nodes = 0;
        double node_hours = 0;
        for (const struct row *row = rows->items; queue && row < rows->items + rows->count; row++) {
            if (!row->answer || strcmp(text_in(row, "queue"), queue) != 0)
                continue;
            if (row < first)
                break;
            tests++;
            nodes += (json_int_t)number_in(row, "num_nodes");
            node_hours += number_in(row, "total_node_hours");
        }
        if (tests > 0)
            json_push(totals, JSON_PACK("{so sI sI sf}", "queue", json_text(queue), "tests", tests,
                                        "nodes", nodes, "node_hours", node_hours));
    }
    return totals;
}

static void print_totals(const struct rows *rows)
{
    json_t *totals = totals_by_queue(rows);
    size_t index;
    json_t *total;
    putchar('\n');
    json_array_foreach (totals, index, total) {
        int64_t tests = json_integer_value(json_object_get(total, "tests"));
        int64_t nodes = json_integer_value(json_object_get(total, "nodes"));
        const char *queue = json_string_value(json_object_get(total, "queue"));
        printf("%s: " COUNTED " on " COUNTED ", %.12g node-hours\n", *queue ? queue : "no queue",
               COUNT(tests, "test"), COUNT(nodes, "node"),
               rounded(json_real_value(json_object_get(total, "node_hours"))));
    }
    json_decref(totals);
}

/* ---- JSON ---- */

static void put_all(json_t *object, json_t *more)
{
    if (json_object_update(object, more) != 0)
        need(NULL);
    json_decref(more);
}

static json_t *json_job(const void *item)
{
    const batchcfg_previewed_job *job = item;
    json_t *object = json_plan(job->plan);
    put_all(object, JSON_PACK("{so sI so so so}", TEXT(job, account), NUMBER(job, gpus_per_node),
                              TEXT(job, id), TEXT(job, script), TEXT(job, command)));
    return object;
}

static json_t *json_preview(const batchcfg_preview *preview)
{
    const batchcfg_previewed_job *job = preview->main_job;
    const batchcfg_launcher *launcher = preview->launcher;
    json_t *object = JSON_PACK("{so}", TEXT(preview, name));
    put_all(object, json_plan(job->plan));
    put_all(object,
            JSON_PACK("{so so so sI sI sf so so so}", TEXT(preview, grid), TEXT(preview, srcroot),
                      TEXT(job, account), NUMBER(job, gpus_per_node), NUMBER(preview, segments),
                      "total_node_hours", preview->node_hours, "submit", json_text(job->command),
                      "launch", json_text(launcher ? launcher->command : NULL), "jobs",
                      json_each(preview->jobs, preview->job_count, json_job)));
    put_all(object, json_launcher(launcher ? launcher : &(batchcfg_launcher){0}));
    return object;
}

static json_t *json_rows(const struct rows *rows)
{
    json_t *cases = json_array();
    for (const struct row *row = rows->items; row < rows->items + rows->count; row++) {
        json_t *object = row->answer ? json_incref(row->answer)
                                     : JSON_PACK("{so so}", "name", json_text(row->label), "error",
                                                 json_text(reason_of(rows, row)));
        json_put(object, "diagnostics",
                 json_diagnostics(rows->diagnostics, row->first_diagnostic, row->end_diagnostic));
        json_push(cases, object);
    }
    return JSON_PACK("{so so sf}", "cases", cases, "queues", totals_by_queue(rows), "node_hours",
                     total_node_hours(rows));
}

/* ---- The command ---- */

static batchcfg_status preview_row(struct invocation *invocation, const batchcfg_site *site,
                                   struct rows *rows, struct row *row)
{
    batchcfg_preview_free(rows->last);
    batchcfg_status status = batchcfg_preview_case(site, invocation->values, &invocation->job,
                                                   invocation->diagnostics, &rows->last);
    row->answer = rows->last ? json_preview(rows->last) : NULL;
    row->end_diagnostic = batchcfg_diagnostics_count(invocation->diagnostics);
    return status;
}

static enum exit_status preview_cases(struct invocation *invocation, struct rows *rows)
{
    const struct words *folders = &invocation->operands;
    rows->count = folders->count ? folders->count : 1;
    rows->items = need(calloc(rows->count, sizeof *rows->items));
    enum exit_status worst = EXIT_DONE;
    for (struct row *row = rows->items; row < rows->items + rows->count; row++) {
        batchcfg_site *site;
        if (folders->count)
            invocation->site.caseroot = row->label = folders->items[row - rows->items];
        row->first_diagnostic = batchcfg_diagnostics_count(invocation->diagnostics);
        batchcfg_status status = load_site(invocation, &site);
        row->end_diagnostic = batchcfg_diagnostics_count(invocation->diagnostics);
        if (status == BATCHCFG_OK)
            status = preview_row(invocation, site, rows, row);
        batchcfg_site_free(site);
        enum exit_status own = exit_status_of(invocation, status);
        worst = own > worst ? own : worst;
    }
    return worst;
}

static enum exit_status preview_suite(struct invocation *invocation, struct rows *rows)
{
    batchcfg_site *site;
    batchcfg_status status = load_site(invocation, &site);
    if (status == BATCHCFG_OK)
        status = batchcfg_list_for_case(site, BATCHCFG_TESTS, invocation->values, &invocation->job,
                                        invocation->diagnostics, &rows->tests);
    enum exit_status worst = rows->tests ? EXIT_DONE : conclude(invocation, status);
    rows->count = rows->tests ? rows->tests->row_count : 0;
    rows->items = need(calloc(rows->count + 1, sizeof *rows->items));
    for (size_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->items[i];
        row->label = rows->tests->cells[i * rows->tests->column_count];
        row->first_diagnostic = i ? row[-1].end_diagnostic : 0;
        if (batchcfg_case_set(invocation->values, "TEST_NAME", row->label) != BATCHCFG_OK ||
            batchcfg_case_set(invocation->values, "CASE", row->label) != BATCHCFG_OK)
            need(NULL);
        if (preview_row(invocation, site, rows, row) != BATCHCFG_OK)
            worst = EXIT_FINDINGS;
    }
    batchcfg_site_free(site);
    return worst;
}

static void print_result(const struct invocation *invocation, const struct rows *rows)
{
    if (!rows->tests && (rows->count == 0 || (rows->count == 1 && !rows->last)))
        return;
    if (invocation->format == FORMAT_JSON)
        json_print(invocation, json_rows(rows));
    else if (rows->count == 1 && !rows->tests)
        print_preview(rows->last);
    else
        print_rows(rows);
    if (rows->tests && invocation->format != FORMAT_JSON)
        print_totals(rows);
}

static void print_findings(const struct rows *rows)
{
    for (const struct row *row = rows->items; row < rows->items + rows->count; row++) {
        if (rows->count > 1 && row->end_diagnostic > row->first_diagnostic)
            fprintf(stderr, "\nIn %s:\n", row->label);
        for (size_t i = row->first_diagnostic; i < row->end_diagnostic; i++)
            print_diagnostic(stderr, batchcfg_diagnostics_get(rows->diagnostics, i));
    }
}

/* The tests of a suite share most of theirs, so each is given once, with who has it. A
 * warning about one line of a file counts as the same, whatever figures it has. */
static void print_shared_findings(const struct rows *rows)
{
    json_t *groups = json_object();
    for (size_t row = 0; row < rows->count; row++)
        for (size_t i = rows->items[row].first_diagnostic; i < rows->items[row].end_diagnostic;
             i++) {
            const batchcfg_diagnostic *each = batchcfg_diagnostics_get(rows->diagnostics, i);
            bool is_placed = each->file && each->severity != BATCHCFG_ERROR;
            char *key = format_text("%s %u %s", each->rule, (unsigned)each->line,
                                    is_placed ? each->file : each->message);
            if (!json_object_get(groups, key))
                json_put(groups, key,
                         JSON_PACK("{sI so}", "first", (json_int_t)i, "tests", json_object()));
            json_put(json_object_get(json_object_get(groups, key), "tests"), rows->items[row].label,
                     json_true());
            free(key);
        }
    const char *key;
    json_t *group;
    json_object_foreach (groups, key, group) {
        json_t *tests = json_object_get(group, "tests");
        const char *first = json_object_iter_key(json_object_iter(tests));
        if (json_object_size(tests) == 1)
            fprintf(stderr, "\nIn %s:\n", first);
        else
            fprintf(stderr, "\nIn %zu tests, such as %s:\n", json_object_size(tests), first);
        size_t index = (size_t)json_integer_value(json_object_get(group, "first"));
        print_diagnostic(stderr, batchcfg_diagnostics_get(rows->diagnostics, index));
    }
    json_decref(groups);
}

static enum exit_status run(struct invocation *invocation)
{
    const batchcfg_site_options *site = &invocation->site;
    if (invocation->operands.count > 0 && (site->srcroot || site->machines_dir || site->caseroot ||
                                           invocation->catalogue || invocation->suite))
        return print_error("a case directory has its own files: give it without --srcroot, "
                           "--machines-dir, --caseroot, --catalogue and --suite");
    struct rows rows = {.diagnostics = invocation->diagnostics};
    enum exit_status status = invocation->suite && !invocation->test
                                  ? preview_suite(invocation, &rows)
                                  : preview_cases(invocation, &rows);
    print_result(invocation, &rows);
    fflush(stdout); /* the findings come last, where they stay on the screen */
    if (rows.tests)
        print_shared_findings(&rows);
    else
        print_findings(&rows);
    for (size_t i = 0; i < rows.count; i++)
        json_decref(rows.items[i].answer);
    batchcfg_preview_free(rows.last);
    free(rows.items);
    batchcfg_table_free(rows.tests);
    return status;
}

const struct command preview_command = {
    .name = "preview",
    .operands = "[CASE_DIR...] ",
    .summary = "Show a case's job, its cost, and what is wrong with it.",
    .description =
        "Show the job that the scheduler would get: its size, queue, walltime, account, "
        "node-hours, directives and commands, and the jobs that go with it. Also check the case, "
        "and give the command that mends each fault. Without CASE_DIR, the case is the one that "
        "you are in, or the one that the options describe. Several cases give a table, as do the "
        "tests of --suite.",
    .statuses[EXIT_FINDINGS] = "A case has no answer or, with --strict, a warning.",
    .examples = "  batchcfg preview\n"
                "  batchcfg preview --nodes 60 --walltime 08:00:00\n"
                "  batchcfg preview ~/cases/* --strict\n"
                "  batchcfg preview --machine chrysalis --suite e3sm_developer\n"
                "  batchcfg preview --machine pm-cpu --project m1234 --nodes 4 -- gmx mdrun -v\n",
    .flags = FOR_A_JOB,
    .max_operands = SIZE_MAX,
    .run = run,
};
