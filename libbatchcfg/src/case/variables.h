/* The variables of one job, as the stages have settled them so far. */
#pragma once

#include "base/limits.h"
#include "case/sizes.h"
#include "site/site.h"

enum value_kind {
    VALUE_FINAL,    /* text, taken as it is */
    VALUE_STORED,   /* text with references in it, from a case directory */
    VALUE_TEMPLATE, /* a file's own syntax, with references in it */
    VALUE_REQUIRED, /* the same, but each reference must have a value */
};

struct value {
    const char *text; /* NULL if the variable is not set */
    enum value_kind kind;
    const struct place *at; /* or NULL */
    bool logical;
};

/* What working out values has taken, to catch cycles and to bound the work. */
struct effort {
    const char *pending[MAX_EXPANSION_DEPTH];
    size_t depth;
    size_t steps;
    size_t bytes;
    const struct place *at; /* of the placeholder in hand, to blame for a variable that it lacks */
};

struct job;

struct variables {
    struct arena *arena;
    struct findings *findings;
    const struct batchcfg_site *site;
    const batchcfg_job_options *options;

    const struct table *given; /* of text, from the user */
    struct table *model;       /* of entry: what the model's files give a new case; or NULL */
    struct table settled;      /* of text, above all others */
    struct map *asked_for;     /* the user's own names that any job of the case has read */
    const struct map *assumed; /* when attribute -> TRUE or FALSE, for a class of cases; or NULL */
    struct map snippet_outputs;
    struct effort effort;
    bool keeps_serial_tasks; /* case.setup has yet to cut an mpi-serial case down to one task */
    bool queue_is_read_back; /* the job gets the queue that is requested, whatever else holds */

    /* Each is NULL until its stage has run. */
    const struct machine *machine;
    struct new_case *new_case;    /* stays NULL without a checkout */
    const struct test_name *test; /* likewise without TEST_NAME */
    const struct job_spec *spec;
    const struct case_layout *layout;
    const struct case_layout *booked; /* for which the queue is chosen */
    const struct layout *own;
    const char *queue_seen; /* by the selectors of <directives> */
    struct job *job;
    struct other_jobs *other_jobs; /* see variables_of_job */
};

/* Variables of which nothing is settled yet. */
struct variables variables_start(struct arena *arena, struct findings *findings,
                                 const struct batchcfg_site *site, const struct table *given,
                                 const batchcfg_job_options *options);

/* The value, with its references unfilled. It is from the first of these that has one: what a stage
 * has settled, the user, what is derived, and the files (see stored_value). */
struct value variable_find(struct variables *variables, const struct variable *variable);

/* Whether a value has nothing to fill or evaluate. */
bool value_is_plain(struct value value);

/* With its references filled. `name` is its variable's, or NULL. */
const char *value_fill(struct variables *variables, const char *name, struct value value);

/* Filled, and a logical as TRUE or FALSE. NULL if it is not set. */
const char *variable_get(struct variables *variables, const struct variable *variable);

/* These refuse a value of the wrong type. */
long variable_integer(struct variables *variables, const struct variable *variable, long fallback);
bool variable_logical(struct variables *variables, const struct variable *variable);
long value_as_integer(struct findings *findings, const char *name, const char *text,
                      enum variable_type type, const struct place *at);
bool value_as_logical(struct findings *findings, const char *name, const char *text,
                      const struct place *at);
struct duration value_as_time(struct findings *findings, const char *name, const char *text,
                              const struct place *at);

/* Refuses, because `needed_by` needs a variable that the case lacks. */
_Noreturn void refuse_missing(struct findings *findings, const struct place *at,
                              const struct variable *variable, const char *needed_by);

/* Goes on as if the user had given this value. */
void variable_give(struct variables *variables, const struct variable *variable, const char *text);

/* What the user has set it to, or NULL. */
static inline const char *variable_given(const struct variables *variables,
                                         const struct variable *variable)
{
    return table_get(variables->given, variable);
}

/* Whether the user, the case directory or the model's layout sets it. */
bool variable_is_set_by_case(const struct variables *variables, const struct variable *variable);

void variable_settle(struct variables *variables, const struct variable *variable,
                     const char *text);

/* What a stage has settled it as, or NULL. */
static inline const char *variable_settled(const struct variables *variables,
                                           const struct variable *variable)
{
    return table_get(&variables->settled, variable);
}

/* The layouts of the case and of the job. They refuse if called while the layout is being worked
 * out. */
const struct case_layout *case_layout(struct variables *variables);
const struct layout *job_layout(struct variables *variables);

/* These enclose the working out of a variable, so that a cycle or too deep a chain is refused. */
void variable_enter(struct variables *variables, const char *name, const struct place *at);
void variable_leave(struct variables *variables);

/* Runs `body` with its findings going to `aside`, and says whether it finished. */
bool variables_try(struct variables *variables, struct findings *aside, guarded_fn *body,
                   void *context);

/* The value that the files hold, from the first of these that has one: the case directory (the
 * job's group first), the model's layout, the machine's defaults, its fields, the machines file,
 * the driver's defaults, and the default in variables.def. */
struct value stored_value(struct variables *variables, const struct variable *variable);

/* The machine's field for the case's compiler and MPI library, as its release picks it, or NULL. */
const struct field *stored_field(const struct variables *variables,
                                 const struct variable *variable);
