/* Words a validator's complaint for people, with the names and help that the schema holds. */
#pragma once

#include "xml/tree.h"

enum schema_fault {
    FAULT_ATTRIBUTE_NAME,
    FAULT_ATTRIBUTE_VALUE,
    FAULT_ELEMENT,
    FAULT_ROOT,
    FAULT_OTHER,
};

/* `xsd` is the root of the schema, and `message` is libxml2's. */
void schema_fault_report(struct findings *findings, const struct xml_node *xsd,
                         const struct xml_node *node, enum schema_fault fault, const char *message);
