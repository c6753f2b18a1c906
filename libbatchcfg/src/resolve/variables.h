/* The value of a variable, from the first of these that has one:
 *
 *     what is settled, the user, what is derived, the case directory (the job's group first),
 *     the machine's defaults, its fields, the machines file, the table in known.c */
#pragma once

#include "base/template.h"
#include "resolve/job.h"
#include "resolve/known.h"

enum value_kind {
    VALUE_FINAL,    /* text, taken as it is */
    VALUE_STORED,   /* text with references in it, from a case directory */
    VALUE_TEMPLATE, /* a file's own syntax, with references in it */
    VALUE_RULE,     /* the same, but each reference must have a value */
};

struct value {
    const char *text; /* NULL if the variable is not set */
    enum value_kind kind;
    const struct xml_node *node; /* or NULL */
    bool logical;                /* a case directory says so */
};

/* With its references unfilled. */
struct value variable_find(struct job *job, const char *name);

/* The same, from the case directory and what lies below it. */
struct value variable_find_in_files(struct job *job, const char *name);

/* With its references filled, and a logical as TRUE or FALSE. NULL if it is not set. */
const char *variable_get(struct job *job, const char *name);
const char *value_fill(struct job *job, const char *name, struct value value);

bool value_is_logical(const char *name, struct value value);

/* These refuse a value of the wrong type. */
long variable_integer(struct job *job, const char *name, long fallback);
bool variable_logical(struct job *job, const char *name);
long value_as_integer(struct job *job, const char *name, const char *text, enum variable_type type,
                      const struct xml_node *node);
bool value_as_logical(struct job *job, const char *name, const char *text,
                      const struct xml_node *node);
struct duration value_as_time(struct job *job, const char *name, const char *text,
                              const struct xml_node *node);

/* Refuses, because `needed_by` needs a variable that the case lacks. */
_Noreturn void refuse_missing(struct job *job, const struct place *at, const char *name,
                              const char *needed_by);

/* Whether the user or the case directory sets it. */
bool variable_is_given(const struct job *job, const char *name);
void variable_settle(struct job *job, const char *name, const char *text);

/* Bracket the working out of a variable, to catch cycles and bound the work. */
void variable_enter(struct job *job, const char *name, const struct xml_node *node);
void variable_leave(struct job *job);

/* Evaluates an expression whose references the case fills. `foreign` is set, instead of refusing,
 * if it is not in our language. */
bool expression_holds(struct job *job, const char *text, const struct xml_node *node,
                      bool *foreign);
