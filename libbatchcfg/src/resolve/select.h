/* Selectors: which elements apply to a job. This is the only matching logic there is. */
#pragma once

#include "resolve/job.h"

/* Whether one selector accepts a value, which for a logical is TRUE or FALSE. */
bool selector_accepts(const struct selector *selector, const char *value, bool logical,
                      struct findings *findings);

/* It refuses if a selector names a variable that the case lacks. */
bool rule_applies(struct job *job, const struct rule *rule);

/* The same, and records the verdict as a step, with the selector and value that decided it. */
bool rule_applies_explained(struct job *job, const struct rule *rule, const char *topic);

/* The <directive> elements that apply, in order. */
node_list select_directives(struct job *job);
