/* Reads a directive or a submit argument as its scheduler would. */
#pragma once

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
};

typedef LIST(struct option) option_list;

option_list options_parse(struct arena *arena, const struct scheduler *scheduler, const char *text);

/* Whether a value is only known once a case fills it. */
bool option_has_reference(const char *value);

/* Whether a later use replaces an earlier one. */
bool option_is_single(const struct scheduler *scheduler, const struct option *option);

/* What an option decides: its key or, if it has rivals, the list of them all. */
const char *option_subject(const struct scheduler *scheduler, const char *key);

string_list option_spellings(struct arena *arena, const struct scheduler *scheduler);

/* A key as people write it: "-l select". */
const char *option_label(struct arena *arena, const char *key);
