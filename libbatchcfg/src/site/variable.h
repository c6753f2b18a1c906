/* Variables by name, and tables of their values.
 *
 * The names that batchcfg knows are interned: code writes VAR(NTASKS), a name in a file is looked
 * up once, and a table finds a known variable's value by its index. variables.def has the entries.
 */
#pragma once

#include "base/containers.h"

enum variable_type { TYPE_TEXT, TYPE_COUNT, TYPE_AMOUNT, TYPE_INTEGER, TYPE_LOGICAL, TYPE_TIME };

enum variable_trait {
    RESIZES = 1 << 0,     /* setting it makes a case directory's queue be chosen afresh */
    NOT_IN_CIME = 1 << 1, /* a CIME case does not have it */
    COMMAND = 1 << 2,     /* its value is shell code, and not text */
    RESULT = 1 << 3,      /* it is worked out, and cannot be set */
    FROM_DRIVER = 1 << 4, /* in a checkout, the driver's files give its default */
    ON_DEMAND = 1 << 5,   /* it has no effect unless a machine's files ask for it */
};

enum variable_id {
#define VARIABLE(name, ...) VAR_##name,
#include "site/variables.def"
#undef VARIABLE
    VARIABLE_COUNT,
    OTHER_VARIABLE = VARIABLE_COUNT,
};

struct variable {
    const char *name;
    enum variable_id id;
    enum variable_type type;
    unsigned traits;
    const char *fallback; /* or NULL */
    const char *meaning;
    const struct variable *whole; /* for NTASKS_ATM and its like, NTASKS; otherwise NULL */
};

extern const struct variable known_variables[VARIABLE_COUNT];

#define VAR(name) (&known_variables[VAR_##name])

/* The entry of this upper-case name, or NULL. */
const struct variable *known_variable(const char *name);

/* The entry or, for any other name, a new variable. It is text, unless it is one component's part
 * of a known variable, whose type and traits it then has. */
const struct variable *variable_named(struct arena *arena, const char *name);

/* One component's part of a variable, such as NTASKS_ATM. */
const struct variable *variable_part(struct arena *arena, const struct variable *whole,
                                     const char *component);

static inline bool variable_is_known(const struct variable *variable)
{
    return variable->id != OTHER_VARIABLE;
}

/* Whether setting it may do nothing, so that it is worth noting if it was read. */
static inline bool variable_may_go_unread(const struct variable *variable)
{
    return variable_is_known(variable) ? variable->traits & ON_DEMAND : !variable->whole;
}

const char *variable_type_name(enum variable_type type);

/* Whether CIME's cases have a variable of this name, in the table or not, and as a logical. */
bool is_cime_variable(struct arena *arena, const char *name);
bool is_logical_variable(const char *name);

/* All of those names, and the known ones. */
string_list variable_names(struct arena *arena);

/* A help text, such as "add `PROJECT=NAME`". */
const char *how_to_set(struct arena *arena, const struct variable *variable);

extern const char *const components[]; /* ends with NULL */

/* A value for each variable that has one. A zeroed table is empty. */
struct table {
    const void *known[VARIABLE_COUNT];
    struct map others;
};

/* The value, or NULL. */
static inline void *table_get(const struct table *table, const struct variable *variable)
{
    return variable_is_known(variable) ? (void *)table->known[variable->id]
                                       : map_get(&table->others, variable->name);
}

void table_set(struct arena *arena, struct table *table, const struct variable *variable,
               const void *value);

/* The same two, for a name that is not interned yet. It is not copied. */
void *table_find(const struct table *table, const char *name);
void table_put(struct arena *arena, struct table *table, const char *name, const void *value);

/* The value, which starts as `size` zeroed bytes if there is none. */
void *table_ensure(struct arena *arena, struct table *table, const char *name, size_t size);

typedef LIST(const struct variable *) variable_list;

/* A table that can change without changing the first. The values are shared. */
struct table *table_copy(struct arena *arena, const struct table *table);

/* The variables that have a value. */
variable_list table_variables(struct arena *arena, const struct table *table);
