/* JSON output. Each function that takes a json_t takes it over, and exits if memory runs out. */
#pragma once

#include "cli.h"

#include <jansson.h>

/* Text goes into a result through json_text, and not as "s", which fails on invalid UTF-8. */
#define JSON_PACK(...) ((json_t *)need(json_pack(__VA_ARGS__)))

/* The key and the value for "so" and for "sI", where the key is the name of a struct's field. */
#define TEXT(record, field) #field, json_text((record)->field)
#define NUMBER(record, field) #field, (json_int_t)(record)->field

/* Invalid UTF-8, which a path may hold, becomes question marks. NULL becomes null. */
json_t *json_text(const char *text);
json_t *json_texts(const char *const *texts, size_t count);

/* An array of what `convert` makes of each item in one of the library's arrays of pointers. */
json_t *json_each(const void *pointers, size_t count, json_t *(*convert)(const void *item));

/* An object for each row, with the columns as its keys. */
json_t *json_table_rows(const batchcfg_table *table);

void json_put(json_t *object, const char *key, json_t *value);
void json_push(json_t *array, json_t *value);
void json_put_text(json_t *object, const char *key, const char *text);

/* Those from `first` up to `end`. */
json_t *json_diagnostics(const batchcfg_diagnostics *diagnostics, size_t first, size_t end);

/* Prints a result, with the invocation's diagnostics added to it. */
void json_print(const struct invocation *invocation, json_t *result);
