/* Looks up the children and attributes of an element. */
#include "xml/tree.h"

const struct xml_node *xml_child(const struct xml_node *node, const char *name)
{
    FOR_EACH_CHILD (child, node)
        if (xml_is(child, name))
            return child;
    return NULL;
}

bool xml_meets(const struct xml_node *node, struct xml_goal goal)
{
    return xml_is(node, goal.name) && (!goal.id || text_equal(xml_attribute(node, "id"), goal.id));
}

const struct xml_node *xml_find(const struct xml_node *parent, struct xml_goal goal)
{
    FOR_EACH_CHILD (child, parent)
        if (xml_meets(child, goal))
            return child;
    return NULL;
}

const char *xml_attribute(const struct xml_node *node, const char *name)
{
    for (size_t i = 0; node && i < node->attributes.count; i++)
        if (text_equal(node->attributes.items[i].name, name))
            return node->attributes.items[i].value;
    return NULL;
}

const char *xml_text(const struct xml_node *node)
{
    return node ? node->text : NULL;
}

const struct place *xml_place(const struct xml_node *node)
{
    return node ? &node->place : NULL;
}

const struct xml_node *xml_enclosing(const struct xml_node *node, const char *name)
{
    while (node && !xml_is(node, name))
        node = node->parent;
    return node;
}

const struct xml_node *xml_with_children(struct arena *arena, const struct xml_node *node,
                                         const xml_node_list *children)
{
    struct xml_node *copy = arena_copy(arena, node, sizeof *node);
    struct xml_node **tail = &copy->children;
    FOR_EACH (const struct xml_node *, child, *children) {
        *tail = arena_copy(arena, *child, sizeof **child);
        (*tail)->parent = copy;
        tail = &(*tail)->next;
    }
    *tail = NULL;
    return copy;
}
