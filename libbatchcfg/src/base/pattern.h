/* Python regular expressions, run by PCRE2. */
#pragma once

#include "base/arena.h"
#include "base/findings.h"

#define PATTERN_SPECIAL "\\^$.|?*+()[]{}"

enum pattern_mode {
    PATTERN_SEARCH,   /* re.search(p) */
    PATTERN_PREFIX,   /* re.match(p) */
    PATTERN_SELECTOR, /* re.match(p + "$"), where the $ binds to the last branch alone */
    PATTERN_WHOLE,    /* re.fullmatch(p) */
};

struct pattern {
    const char *text;
    enum pattern_mode mode;
    const char *error;        /* why Python would refuse it, or NULL */
    const char *dialect;      /* a part that PCRE2 would read in another way than Python, or NULL */
    bool literal;             /* it has no special character */
    bool searches_first_line; /* its leading .* was left out of its code */
    unsigned groups;
    size_t memory; /* that its compiled code takes */
    void *code;
    void *limits;
};

/* Never fails for a bad pattern: see `error`. */
const struct pattern *pattern_compile(struct arena *arena, const char *text,
                                      enum pattern_mode mode);

/* These refuse, blaming `at`, if the pattern is bad, or needs too much work alone or with the
 * others that `findings` has seen. */
bool pattern_matches(const struct pattern *pattern, const char *subject, struct findings *findings,
                     const struct place *at);

/* Group 1 of the first match, or NULL. */
const char *pattern_capture(const struct pattern *pattern, const char *subject,
                            struct findings *findings, const struct place *at);
void pattern_require(const struct pattern *pattern, struct findings *findings,
                     const struct place *at);

/* What is wrong with a bad pattern, and how to mend it (or NULL). */
const char *pattern_fault(struct arena *arena, const struct pattern *pattern);
const char *pattern_help(const struct pattern *pattern);
