#include "diff_output.h"

#include "diff_cases.h"
#include "diff_json.h"
#include "diff_queues.h"
#include "markdown.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>

bool is_no_difference(const batchcfg_difference *difference)
{
    return difference->change_count + difference->added_machine_count +
               difference->removed_machine_count + difference->incomplete_count +
               difference->queue_change_count + difference->case_change_count +
               difference->uncompared_count ==
           0;
}

/* ---- Folding: lines -> conditions -> machines. JSON objects serve as ordered maps. ---- */

static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_put(object, key, make());
    return json_object_get(object, key);
}

static void put_lines(FILE *stream, char sign, const char *const *lines, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "%c ", sign);
        for (const char *at = lines[i]; *at; at++)
            fputc(*at == '\n' ? ' ' : *at, stream);
        fputc('\n', stream);
    }
}

/* The caller frees it. */
static char *lines_of(const batchcfg_change *change)
{
    char *text;
    size_t size;
    FILE *stream = need(open_memstream(&text, &size));
    put_lines(stream, '-', change->removed, change->removed_count);
    put_lines(stream, '+', change->added, change->added_count);
    return need(fclose(stream) == 0 ? text : NULL);
}

static json_t *fold(const batchcfg_difference *difference, bool of_queues)
{
    json_t *by_lines = need(json_object());
    for (size_t i = 0; i < difference->change_count; i++) {
        const batchcfg_change *change = difference->changes[i];
        if (change->follows_from_queues != of_queues)
            continue;
        char *lines = lines_of(change);
        json_push(member(member(by_lines, lines, json_object), change->machine, json_array),
                  json_text(change->condition));
        free(lines);
    }
    return by_lines;
}

/* From machine -> conditions, makes a map to the machines that have the same conditions. */
static json_t *fold_machines(json_t *by_machine)
{
    json_t *groups = need(json_object());
    const char *machine;
    json_t *conditions;
    json_object_foreach (by_machine, machine, conditions) {
        char *key = need(json_dumps(conditions, 0));
        json_push(member(groups, key, json_array), json_text(machine));
        free(key);
    }
    return groups;
}

/* ---- Text and Markdown ---- */

static void print_names(const json_t *names, bool markdown)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        fputs(i > 0 ? ", " : "", stdout);
        print_name(json_string_value(json_array_get(names, i)), markdown);
    }
}

static void print_group(const json_t *machines, const json_t *conditions, bool markdown)
{
    fputs(markdown ? "On " : "on ", stdout);
    print_names(machines, markdown);
    puts(markdown ? ":\n" : ":");
    for (size_t i = 0; i < json_array_size(conditions); i++) {
        fputs(markdown ? "- for " : "  for ", stdout);
        print_name(json_string_value(json_array_get(conditions, i)), markdown);
        putchar('\n');
    }
    fputs(markdown ? "\n" : "", stdout);
}

static void print_change(const char *lines, json_t *by_machine, bool markdown)
{
    json_t *groups = fold_machines(by_machine);
    const char *key;
    json_t *machines;
    json_object_foreach (groups, key, machines)
        print_group(machines,
                    json_object_get(by_machine, json_string_value(json_array_get(machines, 0))),
                    markdown);
    json_decref(groups);
    print_block(lines, "diff", markdown);
}

static void print_machines(const char *heading, const char *const *names, size_t count,
                           bool markdown)
{
    if (count == 0)
        return;
    json_t *list = json_texts(names, count);
    printf("%s: ", heading);
    print_names(list, markdown);
    puts(markdown ? "\n" : "");
    json_decref(list);
}

static void print_queue_heading(const json_t *machines, bool markdown)
{
    fputs(markdown ? "The queues of " : "the queues of ", stdout);
    print_names(machines, markdown);
    puts(markdown ? ":\n" : ":");
}

static void print_queue_changes(const batchcfg_difference *difference, bool markdown)
{
    json_t *by_table = need(json_object());
    for (size_t i = 0; i < difference->queue_change_count; i++) {
        const batchcfg_queue_change *change = difference->queue_changes[i];
        char *table = queue_table_text(change->before, change->after);
        json_push(member(by_table, table, json_array), json_text(change->machine));
        free(table);
    }
    const char *table;
    json_t *machines;
    json_object_foreach (by_table, table, machines) {
        print_queue_heading(machines, markdown);
        print_block(table, "diff", markdown);
    }
    json_decref(by_table);
}

/* Adds to the text that `by_condition` has for each row's condition. */
static void gather_rows(json_t *by_condition, const char *label,
                        const batchcfg_survey_row *const *rows, size_t count)
{
    for (const batchcfg_survey_row *const *row = rows; count-- > 0; row++)
        for (size_t i = 0; i < (*row)->directive_count; i++) {
            char *line = format_text("%s%s", label, (*row)->directives[i]->text);
            json_push(member(by_condition, (*row)->condition, json_array), json_text(line));
            free(line);
        }
}

static char *added_lines(const json_t *lines)
{
    batchcfg_change change = {.added_count = json_array_size(lines)};
    const char **added = need(calloc(change.added_count + 1, sizeof *added));
    for (size_t i = 0; i < change.added_count; i++)
        added[i] = json_string_value(json_array_get(lines, i));
    change.added = added;
    char *text = lines_of(&change);
    free(added);
    return text;
}

static void print_new_machine(const batchcfg_survey *survey, bool markdown)
{
    json_t *machines = json_texts(&survey->machine, 1);
    json_t *by_condition = need(json_object());
    gather_rows(by_condition, "", survey->rows, survey->row_count);
    gather_rows(by_condition, "submit: ", survey->submit_rows, survey->submit_row_count);
    gather_rows(by_condition, "launch: ", survey->launch_rows, survey->launch_row_count);
    gather_rows(by_condition, "environment: ", survey->environment_rows,
                survey->environment_row_count);
    json_object_del(by_condition, "no case");
    const char *condition;
    json_t *lines;
    json_object_foreach (by_condition, condition, lines) {
        json_t *conditions = json_texts(&condition, 1);
        char *text = added_lines(lines);
        print_group(machines, conditions, markdown);
        print_block(text, "diff", markdown);
        free(text);
        json_decref(conditions);
    }
    if (survey->queues->row_count > 0) {
        char *table = queue_table_text(NULL, survey->queues);
        print_queue_heading(machines, markdown);
        print_block(table, "diff", markdown);
        free(table);
    }
    json_decref(by_condition);
    json_decref(machines);
}

static void print_changes(const batchcfg_difference *difference, bool of_queues, bool markdown)
{
    json_t *by_lines = fold(difference, of_queues);
    const char *lines;
    json_t *by_machine;
    json_object_foreach (by_lines, lines, by_machine)
        print_change(lines, by_machine, markdown);
    json_decref(by_lines);
}

static void print_gaps(const char *heading, const batchcfg_value *const *gaps, size_t count,
                       bool markdown)
{
    for (size_t i = 0; i < count; i++) {
        fputs(heading, stdout);
        print_name(gaps[i]->name, markdown);
        fputs(": ", stdout);
        print_name(gaps[i]->value, markdown);
        puts(markdown ? "\n" : "");
    }
}

static void print_folded(const batchcfg_difference *difference, bool is_suite, bool markdown)
{
    print_changes(difference, false, markdown);
    print_queue_changes(difference, markdown);
    print_changes(difference, true, markdown);
    if (is_suite)
        print_suite_changes(difference, markdown);
    else
        print_case_changes(difference, markdown);
    print_machines("Machines removed", difference->removed_machines,
                   difference->removed_machine_count, markdown);
    print_machines("Machines added", difference->added_machines, difference->added_machine_count,
                   markdown);
    for (size_t i = 0; i < difference->added_machine_count; i++)
        print_new_machine(difference->added_surveys[i], markdown);
    print_gaps("Not every case was compared on ", difference->incomplete,
               difference->incomplete_count, markdown);
    print_gaps("Changed, and not compared: ", difference->uncompared, difference->uncompared_count,
               markdown);
    if (markdown && !is_suite && is_no_difference(difference))
        puts("No case gets different directives, or another queue, walltime, submit command, "
             "launch line or environment.");
}

void print_difference(const struct invocation *invocation, const batchcfg_difference *difference)
{
    if (invocation->format == FORMAT_JSON)
        json_print(invocation, json_difference(difference));
    else
        print_folded(difference, invocation->suite, invocation->format == FORMAT_MARKDOWN);
}
