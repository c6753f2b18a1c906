/* Numbers, logical values and times, as people and CIME write them. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* A whole number, with a sign and surrounding space if any, of at most MAX_COUNT. */
bool integer_parse(const char *text, long *value);
const char *integer_text(struct arena *arena, long value);

/* As Python prints a float: 1.0, 0.5. */
const char *real_text(struct arena *arena, double value);

/* 1, true, on or yes, and their opposites, in any case. */
bool logical_parse(const char *text, bool *value);

static inline long least(long a, long b)
{
    return a < b ? a : b;
}

static inline long greatest(long a, long b)
{
    return a > b ? a : b;
}

static inline long divide_up(long a, long b)
{
    return (a + b - 1) / b;
}

/* In seconds. */
enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

enum duration_form {
    DURATION_ABSENT,
    DURATION_SECONDS,       /* SS */
    DURATION_HOURS_MINUTES, /* HH:MM */
    DURATION_FULL,          /* HH:MM:SS */
    DURATION_DAYS,          /* Slurm's D-HH[:MM[:SS]], which CIME cannot read */
};

struct duration {
    enum duration_form form;
    long seconds;
    const char *text;
};

#define DURATION_HELP "write the time as HH:MM:SS"

bool duration_parse(const char *text, struct duration *duration);

/* Fills %H, %M and %S, each with its own field of HH:MM:SS. NULL if there is any other %. */
const char *duration_format(struct arena *arena, const char *format, long seconds);
const char *duration_text(struct arena *arena, long seconds);
