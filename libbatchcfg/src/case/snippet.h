/* Running the $SHELL{} snippets of a site's files. */
#pragma once

#include "case/variables.h"

/* Runs a snippet, if the user allows it, and returns its trimmed output. It runs in a private
 * folder whose ./xmlquery answers from the case. `environment` holds NAME=VALUE entries. */
const char *snippet_run(struct variables *variables, const struct place *at, const char *command,
                        string_list environment);
