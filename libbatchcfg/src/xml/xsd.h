/* A schema as a tree, and what it declares. `xsd` is the root of that tree. */
#pragma once

#include "base/storage.h"
#include "xml/tree.h"

/* Reads a schema, with the declarations of the files that it includes. It refuses anything that
 * would make libxml2 open a file by itself, or take long to compile. */
struct xml_node *xsd_read(const struct storage *storage, struct findings *findings,
                          const char *path);

/* The top-level declaration of this kind and name (which may be NULL), or NULL. */
const struct xml_node *xsd_global(const struct xml_node *xsd, const char *kind, const char *name);

/* An element or an attribute that an element may have. */
struct xsd_member {
    const char *name;
    const struct xml_node *declaration;
    bool is_required;
    bool repeats;
    bool is_choice; /* it rules out the others */
};

typedef LIST(struct xsd_member) xsd_member_list;

/* Those of a document's element, in the schema's order. `kind` is "element" or "attribute". */
xsd_member_list xsd_members(struct arena *arena, const struct xml_node *xsd,
                            const struct xml_node *node, const char *kind);

const struct xsd_member *xsd_member_named(const xsd_member_list *members, const char *name);

/* The declaration of a document's element, or NULL. */
const struct xml_node *xsd_declaration(struct arena *arena, const struct xml_node *xsd,
                                       const struct xml_node *node);
