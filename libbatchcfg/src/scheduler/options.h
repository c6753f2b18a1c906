/* Reads a directive or a submit argument as its scheduler would. */
#pragma once

#include "base/findings.h"
#include "scheduler/scheduler.h"

enum option_fault {
    OPTION_FINE,
    OPTION_UNKNOWN,
    OPTION_AMBIGUOUS,
    OPTION_NO_VALUE,
    OPTION_UNWANTED_VALUE,
    OPTION_NO_RESOURCE, /* a keyed option's value does not start with name= */
    OPTION_STRAY_WORD,
    OPTION_OPEN_QUOTE,
};

struct option {
    const char *typed; /* as it is spelt */
    const char *key;   /* the same for every spelling; NULL if it is not an option of the table */
    const char *value; /* or NULL; references stand in it as {{name}}, $NAME and $SHELL */
    enum option_fault fault;
    bool shortened;    /* it is only the start of a name */
    struct span words; /* the flag with its value, which -Hv and -l a=1,b=2 share between two */
    struct span own;   /* its part of those */
};

typedef LIST(struct option) option_list;

/* Without a scheduler, an option is a word that starts with a dash, and the words after it. */
option_list options_parse(struct arena *arena, const struct scheduler *scheduler, const char *text);

/* Whether a value is only known once a case fills it. */
bool option_has_reference(const char *value);

/* What its value must look like, or NULL if the table does not say. */
const struct value_form *option_form(const struct scheduler *scheduler,
                                     const struct option *option);

/* The resources of a chunk such as 2:ncpus=64:mem=8gb, as if each were given by the option's own
 * flag. So their keys are like -l:ncpus. */
option_list chunk_resources(struct arena *arena, const struct option *option, const char *chunk);

/* Whether, of two directives with this option, the earlier one counts. */
bool option_keeps_first(const struct scheduler *scheduler, const struct option *option);

/* Whether it is a word such as hetjob, after which all options start afresh. */
bool option_separates(const struct scheduler *scheduler, const struct option *option);

/* Whether a later use replaces an earlier one. */
bool option_is_single(const struct scheduler *scheduler, const struct option *option);

/* What an option decides: its key or, if it has rivals, the list of them all. */
const char *option_family(const struct scheduler *scheduler, const char *key);

/* The text with a $ for each byte of its references, so that only its own quotes are seen. */
const char *options_outline(struct arena *arena, const char *text);

/* Of the name that the text starts with, as walltime does in walltime=1:00:00. */
size_t resource_name_length(const char *text);

string_list option_spellings(struct arena *arena, const struct scheduler *scheduler);

/* A key as people write it: "-l select". */
const char *option_label(struct arena *arena, const char *key);
