/* Every flag: what it does, and what the help and the manual say of it. */
#pragma once

#include "cli.h"

enum action {
    SWITCH,   /* sets the bool at `field` */
    STORE,    /* sets the string at `field` */
    COUNT,    /* sets the unsigned at `field`, to a number above 0 */
    COLLECT,  /* adds to the words at `field` */
    VARIABLE, /* sets `variable` in the case; to TRUE, if the flag has no value */
    SPECIAL,  /* calls `read` */
};

struct flag {
    const char *name;
    /* As the help calls it: in [] if it is optional, as a|b for a choice of words. Or NULL. */
    const char *value;
    unsigned group;
    const char *help;
    enum action action;
    char letter;         /* of its short form, if it has one */
    const char *heading; /* in the help, for this flag and those that follow */
    size_t field;
    const char *variable;
    bool (*read)(struct invocation *invocation, const char *value);
};

extern const struct flag flags[];
extern const size_t flag_count;

/* False after a message. */
bool set_variable(struct invocation *invocation, const char *name, const char *value);
