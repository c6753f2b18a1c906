/* Ways in which CIME reads a file against its author's intent. Resolve warns of those that a case
 * meets, and lint of all that it can see; both get the words from here. */
#pragma once

#include "model/release.h"
#include "scheduler/options.h"
#include "site/batch.h"

struct trap {
    enum rule rule; /* NO_RULE if there is no trap */
    const char *message;
    const char *help;
    const char *correction; /* the one right replacement for the text at fault, or NULL */
    struct span span;       /* of that text, where it is only a part of what was looked at */
};

void trap_warn(struct findings *findings, const struct place *at, struct trap trap);

/* A selector on a logical variable or on gpu_enabled, which is spelt so that it cannot work. */
struct trap trap_logical_selector(struct arena *arena, const struct selector *selector,
                                  bool logical);

/* A selector that treats `value` in a way that only its missing anchor explains. */
struct trap trap_anchoring(struct findings *findings, const struct selector *selector,
                           const char *value);

/* default="1" or strict="True" on a queue. `typed` may be NULL. */
struct trap trap_queue_switch(struct arena *arena, const char *name, const char *typed);

/* Whether some of a directive's text lies after a newline, where it has no prefix. */
bool directive_is_broken(const char *text);

/* An option that lacks its value or has one too many, a stray word, or an open quote. */
struct trap trap_option(struct arena *arena, const struct option *option);

/* Whether $NAME is filled in a directive. */
bool directive_sees_variable(const char *name);
bool directive_sees_primary_job(const struct release *release, const char *name);
struct trap trap_directive_variable(struct arena *arena, const char *name);

/* A default attribute that hides a value which the case has. */
struct trap trap_default_attribute(struct arena *arena, const char *name, const char *fallback);

/* Braces in `text` that were meant as a placeholder. */
struct trap trap_braces(struct arena *arena, const struct scheduler *scheduler, const char *text);

/* A variable's name without its $, or a placeholder, in a submit argument. */
struct trap trap_argument(struct arena *arena, const struct line *argument);

#define MALFORMED_ARGUMENT_HELP                                                                    \
    "give each option an <argument> of its own, with no space around a lone word"
#define MALFORMED_ARGUMENT "an argument with a space must be exactly two words, or CIME crashes"

#define UNFILLABLE_FORMAT_HELP "it knows only %H, %M and %S"
#define UNFILLABLE_FORMAT "CIME cannot fill walltime_format \"%s\""

/* A queue with two minima or two maxima, which stops CIME when it tries that queue. */
struct trap trap_mixed_limits(struct arena *arena, const struct queue *queue);

#define MIXED_LIMITS_HELP "nodemin and nodemax count nodes; jobmin and jobmax count tasks"

/* A walltime_format that leaves out the hours, as it would of this time. */
struct trap trap_walltime_format(struct arena *arena, const char *format, long seconds);

/* A time whose fields the scheduler, or the author, would read in another way than CIME. */
struct trap trap_time(struct arena *arena, const struct scheduler *scheduler,
                      const struct duration *time);

/* Whether CIME can fill {{ name }}. */
bool is_cime_placeholder(struct arena *arena, const char *name);
const char *nearest_placeholder(struct arena *arena, const char *name);
