/* User mods: the folders of scripts that create_newcase runs for some compsets, after all else. */
#pragma once

#include "base/findings.h"
#include "model/compsets.h"

/* The name of a change that may be to any variable. */
#define ANY_VARIABLE "$"

/* What a call of ./xmlchange does to a case, as far as can be told without running the script. */
struct change {
    const char *name; /* from a $ on, it cannot be told: NTASKS_$class */
    const char *text; /* NULL if the value, or whether the call is made, cannot be told */
    const struct place *at;
};

typedef LIST(struct change) change_list;

struct absent_mod {
    const char *folder;     /* in words */
    const struct place *at; /* where it is named */
};

struct user_mods {
    change_list changes;            /* in the order in which they are made */
    LIST(struct absent_mod) absent; /* folders that the checkout lacks */
};

struct user_mods user_mods_read(struct model_reader *reader, const struct composition *composition,
                                const char *primary, const char *grid);
