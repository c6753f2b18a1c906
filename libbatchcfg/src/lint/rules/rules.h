/* Runs every family of rules over a site. */
#pragma once

#include "lint/linter.h"

void check_site(struct linter *linter);

/* `document` holds the source, and is NULL if that could not be parsed. */
void check_characters(struct linter *linter, const struct source *source,
                      const struct document *document);

/* Reports default="1" and its like, which works on a queue that fails the schema too. */
void check_queue_switches(struct linter *linter, const struct place *queue);
