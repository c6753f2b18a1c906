/* The variables that batchcfg knows: their types, defaults and meanings. */
#pragma once

#include "base/list.h"

enum variable_type { TYPE_TEXT, TYPE_COUNT, TYPE_AMOUNT, TYPE_INTEGER, TYPE_LOGICAL, TYPE_TIME };

enum variable_trait {
    RESIZES = 1 << 0,     /* setting it makes a case directory's queue be chosen afresh */
    NOT_IN_CIME = 1 << 1, /* a CIME case does not have it */
    COMMAND = 1 << 2,     /* its value is shell code, and not text */
    RESULT = 1 << 3,      /* it is worked out, and cannot be set */
};

struct known_variable {
    const char *name;
    enum variable_type type;
    unsigned traits;
    const char *fallback; /* or NULL */
    const char *meaning;
};

extern const struct known_variable known_variables[]; /* sorted by name */
extern const size_t known_variable_count;

/* Or NULL. */
const struct known_variable *known_variable(const char *name);

/* The same, but NTASKS_ATM and its like are known as NTASKS. */
const struct known_variable *known_variable_or_part(struct arena *arena, const char *name);

const char *variable_type_name(enum variable_type type);

/* Whether CIME's cases have a variable of this name, in the table or not. */
bool is_cime_variable(struct arena *arena, const char *name);
string_list variable_names(struct arena *arena);

/* "add --compset ..." or "add --set NAME=VALUE". */
const char *how_to_set(struct arena *arena, const char *name);

extern const char *const components[]; /* ends with NULL */
