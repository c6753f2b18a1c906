/* Validation against the embedded schemas. */
#pragma once

#include "xml/tree.h"

struct xml_schema;

/* `name` is a file in schemas/. The result lives as long as the arena. Compiling is most of the
 * cost, so a root element that will not be met can be left out; `unused_root` may be NULL. */
struct xml_schema *xml_schema_load(struct arena *arena, struct findings *findings, const char *name,
                                   const char *unused_root);

/* Adds an error for each fault under `root`, and says whether there was none. */
bool xml_validate(struct xml_schema *schema, const struct xml_node *root,
                  struct findings *findings);
