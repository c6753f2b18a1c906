#include "json.h"

#include "output.h"

#include <stdlib.h>
#include <string.h>

json_t *json_text(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();
    if (value || !text)
        return value;
    char *ascii = need(strdup(text));
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at >= 0x80)
            *at = '?';
    value = json_string(ascii);
    free(ascii);
    return need(value);
}

json_t *json_texts(const char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_push(array, json_text(texts[i]));
    return array;
}

json_t *json_each(const void *pointers, size_t count, json_t *(*convert)(const void *item))
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_push(array, convert(((const void *const *)pointers)[i]));
    return array;
}

void json_put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0)
        need(NULL);
}

void json_push(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        need(NULL);
}

void json_put_text(json_t *object, const char *key, const char *text)
{
    json_put(object, key, json_text(text));
}

static json_t *json_diagnostic(const batchcfg_diagnostic *diagnostic)
{
    char *help = help_with_flags(diagnostic);
    json_t *object =
        JSON_PACK("{ss so so so so sI sI so}", "severity", severity_name(diagnostic->severity),
                  TEXT(diagnostic, rule), TEXT(diagnostic, message), "help", json_text(help),
                  TEXT(diagnostic, file), NUMBER(diagnostic, line), NUMBER(diagnostic, column),
                  TEXT(diagnostic, machine));
    free(help);
    return object;
}

json_t *json_diagnostics(const batchcfg_diagnostics *diagnostics, size_t first, size_t end)
{
    json_t *list = json_array();
    for (size_t i = first; i < end; i++)
        json_push(list, json_diagnostic(batchcfg_diagnostics_get(diagnostics, i)));
    return list;
}

void json_print(const struct invocation *invocation, json_t *result)
{
    size_t count = batchcfg_diagnostics_count(invocation->diagnostics);
    json_put(result, "diagnostics", json_diagnostics(invocation->diagnostics, 0, count));
    char *text = need(json_dumps(result, JSON_INDENT(2) | JSON_REAL_PRECISION(12)));
    puts(text);
    free(text);
    json_decref(result);
}

json_t *json_table_rows(const batchcfg_table *table)
{
    json_t *rows = json_array();
    for (size_t row = 0; row < table->row_count; row++) {
        json_t *object = json_object();
        for (size_t column = 0; column < table->column_count; column++)
            json_put_text(object, table->columns[column],
                          table->cells[row * table->column_count + column]);
        json_push(rows, object);
    }
    return rows;
}
