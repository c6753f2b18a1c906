/* Lets the folders that see no XML node ask about the element at a place. */
#include "site/markup.h"

#include "base/template.h"
#include "xml/outline.h"

#include <strings.h>

static const struct xml_node *element_at(const struct place *at)
{
    return at ? at->element : NULL;
}

/* A machine's modules are there for the schemas alone, and bear on no answer. */
static const struct xml_node *first_child(const struct xml_node *node)
{
    return xml_is(node, "module_system") ? NULL : node->children;
}

struct place attribute_place(const struct place *at, const char *name)
{
    return at->element ? xml_attribute_place(at->element, name) : *at;
}

const char *typed_name(const struct place *at)
{
    return at->element ? at->element->name : "";
}

const char *typed_text(const struct place *at)
{
    return xml_text(element_at(at));
}

const char *typed_attribute(const struct place *at, const char *name)
{
    return xml_attribute(element_at(at), name);
}

const char *typed_element(struct arena *arena, const struct place *at)
{
    const struct xml_node *node = at->element;
    string_list attributes = {0};
    FOR_EACH (struct xml_attribute, attribute, node->attributes)
        LIST_PUSH(arena, attributes,
                  text_format(arena, " %s=\"%s\"", attribute->name, attribute->value));
    strings_sort(&attributes);
    return text_squeeze(arena, text_format(arena, "<%s%s> %s", node->name,
                                           strings_join(arena, &attributes, ""), node->text));
}

const struct place *enclosing_place(const struct place *at)
{
    return element_at(at) ? xml_place(at->element->parent) : NULL;
}

const struct place *enclosing_named(const struct place *at, const char *name)
{
    return xml_place(xml_enclosing(element_at(at), name));
}

static void collect(struct arena *arena, const struct xml_node *node, const char *name,
                    place_list *places)
{
    if (!name || xml_is(node, name))
        LIST_PUSH(arena, *places, &node->place);
    for (const struct xml_node *child = first_child(node); child; child = child->next)
        collect(arena, child, name, places);
}

place_list places_named(struct arena *arena, const struct place *at, const char *name)
{
    place_list places = {0};
    collect(arena, element_at(at), name, &places);
    return places;
}

place_list places_under(struct arena *arena, const struct place *at)
{
    return places_named(arena, at, NULL);
}

struct span value_span(const struct place *at, const char *name)
{
    return xml_value_span(at->element, name);
}

struct span content_span(const struct place *at)
{
    return xml_content_span(at->element);
}

struct span element_span(const struct place *at)
{
    return xml_element_span(at->element);
}

static bool same_attributes(const struct xml_node *a, const struct xml_node *b)
{
    bool same = a->attributes.count == b->attributes.count;
    for (size_t i = 0; same && i < a->attributes.count; i++)
        same = text_equal(a->attributes.items[i].name, b->attributes.items[i].name) &&
               text_equal(a->attributes.items[i].value, b->attributes.items[i].value);
    return same;
}

static bool same_element(const struct xml_node *a, const struct xml_node *b)
{
    if (!a || !b)
        return a == b;
    if (!text_equal(a->name, b->name) || !text_equal(a->text, b->text) || !same_attributes(a, b))
        return false;
    for (a = first_child(a), b = first_child(b); a && b && same_element(a, b);
         a = a->next, b = b->next)
        continue;
    return !a && !b;
}

bool elements_are_alike(const struct place *a, const struct place *b)
{
    return same_element(element_at(a), element_at(b));
}

static bool text_mentions(struct arena *arena, const char *text, const char *variable)
{
    for (struct token token; template_next(&text, &token);)
        if (token.kind != TOKEN_TEXT && token.kind != TOKEN_ENVIRONMENT &&
            text_holds_word(text_upper(arena, token_body(arena, &token)), variable))
            return true;
    return false;
}

/* These attributes have a meaning of their own, and select on no variable of that name. */
static bool is_selector_on(const struct xml_node *node, const char *attribute, const char *variable)
{
    return strcasecmp(attribute, variable) == 0 && !xml_is(node, "queue") &&
           !words_hold("queue name default prefix type version flag job_queue when id format",
                       attribute);
}

bool element_mentions(struct arena *arena, const struct place *at, const char *variable)
{
    const struct xml_node *node = element_at(at);
    if (!node)
        return false;
    bool found = text_mentions(arena, node->text, variable);
    FOR_EACH (struct xml_attribute, attribute, node->attributes)
        found = found || is_selector_on(node, attribute->name, variable) ||
                text_mentions(arena, attribute->value, variable);
    for (const struct xml_node *child = first_child(node); child; child = child->next)
        found = found || element_mentions(arena, &child->place, variable);
    return found;
}
