#include "diff_output.h"

#include "json.h"

#include <stdlib.h>
#include <string.h>

bool is_no_difference(const batchcfg_difference *difference)
{
    return difference->change_count + difference->added_machine_count +
               difference->removed_machine_count + difference->incomplete_count ==
           0;
}

static json_t *json_change(const batchcfg_change *change)
{
    json_t *example = json_object();
    for (size_t i = 0; i < change->example_count; i++)
        json_put_text(example, change->example[i]->name, change->example[i]->value);
    json_t *object = json_object();
    json_put_text(object, "machine", change->machine);
    json_put_text(object, "condition", change->condition);
    json_put(object, "case", example);
    json_put(object, "removed", json_texts(change->removed, change->removed_count));
    json_put(object, "added", json_texts(change->added, change->added_count));
    return object;
}

static json_t *json_difference(const batchcfg_difference *difference)
{
    json_t *changes = json_array();
    for (size_t i = 0; i < difference->change_count; i++)
        json_push(changes, json_change(difference->changes[i]));
    json_t *incomplete = json_array();
    for (size_t i = 0; i < difference->incomplete_count; i++) {
        json_t *gap = json_object();
        json_put_text(gap, "machine", difference->incomplete[i]->name);
        json_put_text(gap, "reason", difference->incomplete[i]->value);
        json_push(incomplete, gap);
    }
    json_t *object = json_object();
    json_put(object, "changes", changes);
    json_put(object, "added_machines",
             json_texts(difference->added_machines, difference->added_machine_count));
    json_put(object, "removed_machines",
             json_texts(difference->removed_machines, difference->removed_machine_count));
    json_put(object, "incomplete", incomplete);
    return object;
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

static json_t *fold(const batchcfg_difference *difference)
{
    json_t *by_lines = need(json_object());
    for (size_t i = 0; i < difference->change_count; i++) {
        const batchcfg_change *change = difference->changes[i];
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

static size_t longest_backtick_run(const char *text)
{
    size_t longest = 0;
    for (size_t run; (text = strchr(text, '`')); text += run) {
        run = strspn(text, "`");
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void print_backticks(size_t count)
{
    while (count-- > 0)
        putchar('`');
}

/* In Markdown, as a code span that nothing in the text can end. */
static void print_name(const char *text, bool markdown)
{
    size_t fence = markdown ? longest_backtick_run(text) + 1 : 0;
    const char *padding = fence > 1 ? " " : "";
    print_backticks(fence);
    fputs(padding, stdout);
    for (; *text; text++)
        putchar((unsigned char)*text < ' ' ? ' ' : *text);
    fputs(padding, stdout);
    print_backticks(fence);
}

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
    size_t fence = markdown ? longest_backtick_run(lines) + 3 : 0;
    print_backticks(fence);
    printf("%s%s", markdown ? "diff\n" : "", lines);
    print_backticks(fence);
    puts(markdown ? "\n" : "");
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

static void print_folded(const batchcfg_difference *difference, bool markdown)
{
    json_t *by_lines = fold(difference);
    const char *lines;
    json_t *by_machine;
    json_object_foreach (by_lines, lines, by_machine)
        print_change(lines, by_machine, markdown);
    json_decref(by_lines);
    print_machines("Machines added", difference->added_machines, difference->added_machine_count,
                   markdown);
    print_machines("Machines removed", difference->removed_machines,
                   difference->removed_machine_count, markdown);
    for (size_t i = 0; i < difference->incomplete_count; i++) {
        fputs("Not every case was compared on ", stdout);
        print_name(difference->incomplete[i]->name, markdown);
        fputs(": ", stdout);
        print_name(difference->incomplete[i]->value, markdown);
        puts(markdown ? "\n" : "");
    }
    if (markdown && is_no_difference(difference))
        puts("No case gets different directives, or another queue, walltime or submit command.");
}

void print_difference(const struct invocation *invocation, const batchcfg_difference *difference)
{
    if (invocation->format == FORMAT_JSON)
        json_print(invocation, json_difference(difference));
    else
        print_folded(difference, invocation->format == FORMAT_MARKDOWN);
}
