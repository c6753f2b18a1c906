/* XML as a small tree in an arena, with the place of every element. */
#pragma once

#include "base/findings.h"

struct xml_attribute {
    const char *name;
    const char *uri; /* or NULL */
    const char *value;
};

struct xml_node {
    const char *name;
    const char *uri;  /* or NULL */
    const char *text; /* untrimmed; "" if there is none, or only space between children */
    struct {
        struct xml_attribute *items;
        size_t count;
    } attributes;
    struct xml_node *parent;
    struct xml_node *children;
    struct xml_node *next;
    struct place place; /* of the start tag's "<" */
};

/* A comment that starts with "batchcfg:". */
struct xml_pragma {
    const char *text; /* what follows the colon */
    struct place place;
    const struct xml_node *element; /* the sibling after it, or NULL */
};

struct xml_document {
    struct xml_node *root;
    LIST(const struct source *) sources; /* its own file, and then those that it includes */
    LIST(struct xml_pragma) pragmas;
};

#define FOR_EACH_CHILD(child, node)                                                                \
    for (const struct xml_node *child = (node) ? (node)->children : NULL; child;                   \
         child = child->next)

/* An element to look for. A NULL `id` stands for any, and a NULL `name` for no element. */
struct xml_goal {
    const char *name;
    const char *id;
};

/* These accept NULL for the node, and return NULL for what is absent. */
static inline bool xml_is(const struct xml_node *node, const char *name)
{
    return node && text_equal(node->name, name);
}

const struct xml_node *xml_child(const struct xml_node *node, const char *name);
bool xml_meets(const struct xml_node *node, struct xml_goal goal);
const struct xml_node *xml_find(const struct xml_node *parent, struct xml_goal goal);
const char *xml_attribute(const struct xml_node *node, const char *name);
const char *xml_text(const struct xml_node *node);
const struct place *xml_place(const struct xml_node *node);

/* The node itself, or the nearest one around it, of this name. */
const struct xml_node *xml_enclosing(const struct xml_node *node, const char *name);

typedef LIST(const struct xml_node *) xml_node_list;

/* A copy of a node that has these children in place of its own. */
const struct xml_node *xml_with_children(struct arena *arena, const struct xml_node *node,
                                         const xml_node_list *children);
