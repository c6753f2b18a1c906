#include "diff_cases.h"

#include "flags.h"
#include "markdown.h"
#include "paths.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_count(FILE *stream, int64_t count, const char *noun)
{
    fprintf(stream, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

/* The caller frees it. */
static char *job_text(const batchcfg_job_summary *job)
{
    if (job->is_absent)
        return format_text("not in the suite");
    if (job->error)
        return format_text("error: %s", job->error);
    char *text;
    size_t size;
    FILE *stream = need(open_memstream(&text, &size));
    put_count(stream, job->nodes, "node");
    fputs(" (", stream);
    put_count(stream, job->tasks, "task");
    fputs(" of ", stream);
    put_count(stream, job->threads, "thread");
    fputc(')', stream);
    if (*job->walltime)
        fprintf(stream, ", queue %s, walltime %s", *job->queue ? job->queue : "(unnamed)",
                job->walltime);
    return need(fclose(stream) == 0 ? text : NULL);
}

static void put_jobs(FILE *stream, const batchcfg_case_change *change, const char *if_alike)
{
    char *before = job_text(change->before);
    char *after = job_text(change->after);
    if (strcmp(before, after) == 0)
        fprintf(stream, "  %s, %s\n", after, if_alike);
    else
        fprintf(stream, "- %s\n+ %s\n", before, after);
    free(before);
    free(after);
}

/* The case is written as the flags that ask for it. */
static void put_case(FILE *stream, const batchcfg_case_change *change)
{
    fprintf(stream, "  --machine %s", change->machine);
    for (size_t i = 0; i < change->example_count; i++) {
        const batchcfg_value *value = change->example[i];
        const char *flag = flag_for(value->name);
        fprintf(stream, flag ? " --%s %s" : " --set %s=%s", flag ? flag : value->name,
                value->value);
    }
    fputc('\n', stream);
    put_jobs(stream, change, "as before");
}

static void print_heading(const batchcfg_case_change *change, bool markdown)
{
    fputs(markdown ? "The layout at " : "the layout at ", stdout);
    print_name(change->name, markdown);
    for (size_t i = 0; i < change->entry_count; i++) {
        printf("%s %s ", i == 0 ? ", for" : ",", change->entry[i]->name);
        print_name(change->entry[i]->value, markdown);
    }
    puts(markdown ? ":\n" : ":");
}

void print_case_changes(const batchcfg_difference *difference, bool markdown)
{
    const batchcfg_case_change *const *changes = difference->case_changes;
    size_t count = difference->case_change_count;
    bool *is_printed = need(calloc(count + 1, sizeof *is_printed));
    for (size_t first = 0; first < count; first++) {
        if (is_printed[first])
            continue;
        char *text;
        size_t size;
        FILE *stream = need(open_memstream(&text, &size));
        for (size_t i = first; i < count; i++)
            if (strcmp(changes[i]->name, changes[first]->name) == 0) {
                put_case(stream, changes[i]);
                is_printed[i] = true;
            }
        need(fclose(stream) == 0 ? text : NULL);
        print_heading(changes[first], markdown);
        print_block(text, "diff", markdown);
        free(text);
    }
    free(is_printed);
}

void print_suite_changes(const batchcfg_difference *difference, bool markdown)
{
    char *text;
    size_t size;
    FILE *stream = need(open_memstream(&text, &size));
    for (size_t i = 0; i < difference->case_change_count; i++) {
        fprintf(stream, "%s\n", difference->case_changes[i]->name);
        put_jobs(stream, difference->case_changes[i], "with other directives or commands");
    }
    need(fclose(stream) == 0 ? text : NULL);
    if (size > 0)
        print_block(text, "diff", markdown);
    free(text);
    double before = difference->node_hours_before;
    double after = difference->node_hours_after;
    put_count(stdout, (int64_t)difference->case_change_count, "test");
    printf(" with another job. The suite asks for %.1f node-hours", after);
    printf(after == before ? ", as before.\n" : ", in place of %.1f (%+.1f).\n", before,
           after - before);
}
