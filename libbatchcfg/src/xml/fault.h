/* What breaks a schema, in plain words. */
#pragma once

#include "xml/tree.h"

struct xml_fault {
    const struct xml_node *node;
    struct place place;
    const char *message;
    const char *help;    /* or NULL */
    const char *unknown; /* the name of an attribute, or of the node, that has no place here, */
    string_list known;   /* and then the names that have */
};

/* From libxml2's code and message for an error at `node`. `xsd` is the root of the schema. */
struct xml_fault fault_in_words(struct arena *arena, const struct xml_node *xsd,
                                const struct xml_node *node, int code, const char *message);
