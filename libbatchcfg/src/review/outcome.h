/* What a case gets, as lines that can be compared between two sites. */
#pragma once

#include "space/space.h"

enum line_role {
    BACKGROUND,      /* a setting or a value, which is shown only if it changes */
    PART_OF_JOB,     /* a directive, a submit argument, or a setting of the environment */
    PART_OF_BOOKING, /* the queue or the walltime */
    PART_OF_LAUNCH,  /* the launcher, or one of its arguments */
};

struct outcome_line {
    enum line_role role;
    const char *text;   /* for people; placeholders are unfilled */
    const char *normal; /* without differences of spelling that change nothing */
    const char *filled; /* the same, with the queue's name in it */
    const char *topic;  /* lines of one topic replace each other */
};

struct winner {
    const char *value;
    size_t line;
};

struct outcome {
    LIST(struct outcome_line) lines;
    struct outcome_line launch; /* the parts of the launch line together; its text may be NULL */
    bool fails;                 /* and then its one line says why */
    bool is_primary;            /* the job is the one that a request is for */
    struct map winners;         /* option -> winner: the use that the scheduler obeys */
};

/* The same for two answers of one platform exactly if their outcomes are. */
const char *outcome_signature(struct arena *arena, const struct answer *answer);

/* What the scheduler is given, and the values that this depends on. */
const struct outcome *outcome_of(struct arena *arena, const struct space *space,
                                 const struct platform *platform, const struct answer *answer);

/* The same for the launch line and the environment. */
const struct outcome *launch_outcome_of(struct arena *arena, const struct space *space,
                                        const struct answer *answer);

/* A directive's whole line, with only a default attribute filled in. */
const char *unfilled_directive(struct arena *arena, const struct batch *batch,
                               const struct line *directive);
