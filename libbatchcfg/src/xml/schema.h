/* Validation against the embedded schemas. */
#pragma once

#include "xml/tree.h"

/* Words a validator's complaint for people, with the names and help that the schema holds. */

enum schema_fault {
    FAULT_ATTRIBUTE_NAME,
    FAULT_ATTRIBUTE_VALUE,
    FAULT_ELEMENT,
    FAULT_ROOT,
    FAULT_OTHER,
};

struct xml_schema;

/* `name` is a file in schemas/. The result lives as long as the arena. */
struct xml_schema *xml_schema_load(struct arena *arena, struct findings *findings,
                                   const char *name);

/* The same, less one root element that will not be met: compiling is most of a schema's cost. */
struct xml_schema *xml_schema_load_without(struct arena *arena, struct findings *findings,
                                           const char *name, const char *root);

/* Adds an error for each fault under `root`, and says whether there was none. */
bool xml_validate(struct xml_schema *schema, const struct xml_node *root,
                  struct findings *findings);
