/* Validation against a schema: an embedded one, or one that a checkout brings. */
#pragma once

#include "base/storage.h"
#include "xml/fault.h"

struct xml_schema;

/* `name` is a file in schemas/. The result lives as long as the arena. Compiling is most of the
 * cost, so a root element that will not be met can be left out; `unused_root` may be NULL. */
struct xml_schema *xml_schema_load(struct arena *arena, struct findings *findings, const char *name,
                                   const char *unused_root);

/* A schema that is not trusted. NULL if it is not sound, is too large, or needs more than the local
 * files that it includes. Its xs:pattern facets are not applied. */
struct xml_schema *xml_schema_read(const struct storage *storage, const char *path);

/* Whether the schema lets the node have an attribute of this name, or its parent such a child. */
bool xml_schema_allows(struct arena *arena, const struct xml_schema *schema,
                       const struct xml_node *node, const char *name);

/* A copy of a node in which the elements, down to `depth`, have the schema's order. Unknown ones
 * come last. */
const struct xml_node *xml_in_order(struct arena *arena, const struct xml_schema *schema,
                                    const struct xml_node *node, int depth);

typedef LIST(struct xml_fault) xml_fault_list;

xml_fault_list xml_faults(struct arena *arena, const struct xml_schema *schema,
                          const struct xml_node *root);

/* Adds an error for each of those, and says whether there was none. */
bool xml_validate(const struct xml_schema *schema, const struct xml_node *root,
                  struct findings *findings);
