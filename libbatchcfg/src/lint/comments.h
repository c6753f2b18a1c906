/* The comments that lint reads:
 *
 *     <!-- batchcfg: disable RULE, RULE (a reason) -->     for the next element, and all inside it
 *     <!-- batchcfg: variables NAME NAME -->               for the whole site
 *     <!-- batchcfg: options NAME NAME -->                 likewise */
#pragma once

#include "lint/linter.h"

void comments_declare(struct linter *linter);

/* Removes the findings that a comment suppresses, and adds one for each faulty comment. */
void comments_suppress(struct linter *linter);
