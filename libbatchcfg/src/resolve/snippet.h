/* $SHELL{...} */
#pragma once

#include "resolve/job.h"

/* Runs a snippet, if the user allows it, and returns its trimmed output. It runs in a private
 * folder whose ./xmlquery answers from the case. `environment` holds NAME=VALUE entries. */
const char *snippet_run(struct job *job, const struct xml_node *node, const char *command,
                        string_list environment);
