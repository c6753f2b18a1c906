/* Selectors: which elements apply to a job. This is the only matching logic there is. */
#pragma once

#include "case/variables.h"

/* Whether one selector accepts a value, which for a logical is TRUE or FALSE. */
bool selector_accepts(const struct selector *selector, const char *value, bool logical,
                      struct findings *findings);

/* It refuses if a selector names a variable that the case lacks. */
bool scope_applies(struct variables *variables, const struct scope *scope);

/* The same, and records the verdict as a step, with the selector and value that decided it. */
bool scope_applies_explained(struct variables *variables, const struct scope *scope,
                             const char *topic);

struct token;

/* The value of a reference in the expression at `at`. It refuses one that has none. */
const char *reference_value(struct variables *variables, const struct place *at,
                            const struct token *reference);

/* Reports each of a machine file's <warning> and <error> elements that applies, and refuses at the
 * first error. */
void run_checks(struct variables *variables, const clause_list *checks);
