/* What a scheduler or a launcher is given, and the one list of options that it makes of that. */
#pragma once

#include "scheduler/options.h"
#include "site/batch.h"

/* In the order in which they outrank each other. */
enum origin {
    FROM_SCRIPT,
    FROM_ENVIRONMENT,
    FROM_COMMAND, /* the words of <batch_submit> itself, or of a launcher */
    FROM_ARGUMENT,
    FROM_SUBMIT, /* the dependency, the mail, or the arguments for the script */
};

/* A text that holds options. What is not known of the case stands in it as a reference. */
struct given {
    enum origin origin;
    const char *text;        /* a directive's is without its prefix */
    const struct line *line; /* that it was filled from, or NULL */
    const struct place *at;  /* or NULL */
    const char *name;        /* of the variable of the environment that it stands for, or NULL */
    bool is_users;

    string_list unknown; /* the variables that are left in it */
    bool may_be_dropped; /* since one of those may be empty */
    const char *failure; /* how a snippet in it is sure to fail, or NULL */
    const char *doubt;   /* why it may not count as it stands, or NULL */
    const char *remedy;  /* for that, or NULL */

    const option_list *options; /* of the text, if whoever gives it has them at hand */
};

typedef LIST(struct given) given_list;

/* Appends a text, or joins it to the last one if that ends with an option that lacks its value. */
void given_add(struct arena *arena, const struct scheduler *reader, given_list *list,
               struct given given);

/* Whether the text, which is shell code, has more in it than words and their quotes. */
bool given_needs_shell(struct arena *arena, const struct given *given);

/* Whether it holds words of the command line that are the scheduler's, and not a wrapper's. */
bool given_is_argument(const struct given *given);

struct use {
    const struct option *option; /* NULL for a word that could turn out to be any */
    const struct given *given;
    size_t part;          /* of a job that a word such as hetjob divides; 0 is the first */
    const char *family;   /* what it decides, or NULL if its uses add up */
    struct use *outranks; /* the one before it of that family, or NULL */
    const struct use *outranked_by; /* and the one after it */
};

struct uses {
    const struct scheduler *reader; /* NULL if it has no table */
    given_list given;
    LIST(const struct use *) list; /* in their order, except that a use follows those it outranks */
    size_t last_part;
};

struct uses uses_read(struct arena *arena, const struct scheduler *reader, given_list given);

/* The use of any of these keys that is in force in the first part, or NULL. */
const struct use *uses_find(const struct uses *uses, const char *keys);

/* Its value, which is "" if the option takes none. NULL if there is no such use. */
const char *uses_value(const struct uses *uses, const char *keys);

/* Whether some word could turn out to be any option. */
bool uses_have_unknown(const struct uses *uses);

/* The last of those that outrank a use, or else that use. */
const struct use *use_in_force(const struct use *use);

/* Whether two uses of one family have the same effect. */
bool uses_agree(const struct use *a, const struct use *b);

/* As it is written, such as "-q debug" or "SBATCH_QOS=debug". */
const char *use_words(struct arena *arena, const struct use *use);

/* The same, with where it stands. */
const char *use_in_words(struct arena *arena, const struct use *use);

/* ---- The sizes that are asked for ---- */

struct amount {
    const char *text; /* NULL if no option gives it */
    long number;      /* 0 unless the text is one */
    const char *label;
    const struct use *use;
};

/* Start it zeroed. */
struct tally {
    struct amount nodes;
    struct amount tasks;
    struct amount tasks_per_node;
    struct amount cpus_per_task;
    struct amount cpus_per_node;
    struct amount gpus;
    struct amount gpus_per_node;
    struct amount gpus_per_task;
};

/* `reader` is NULL for a launcher without a table. */
void tally_use(struct arena *arena, struct tally *tally, const struct scheduler *reader,
               const struct use *use);
