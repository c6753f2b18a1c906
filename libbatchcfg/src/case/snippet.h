/* The $SHELL{} snippets of a site's files: worked out if they are plain shell, and otherwise run.
 */
#pragma once

#include "case/expand.h"

/* Adds the trimmed output of a snippet, whose `body` has been filled, as pieces of this `kind`. A
 * snippet that is not plain is left for the job's shell if it is in the environment and can wait.
 * Any other is run if the user allows it, in a private folder whose ./xmlquery answers from the
 * case. */
void snippet_add(struct expansion *outer, const struct expansion *body, enum piece_kind kind,
                 const char *name);

/* What ./xmlquery --value gives, or NULL if the case has no such value. */
const char *snippet_query(struct variables *variables, const char *name);
