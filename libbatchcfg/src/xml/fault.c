/* Words libxml2's verdicts, with the names, the order and the help that the schema holds. */
#include "xml/fault.h"

#include "base/suggest.h"
#include "xml/libxml.h"
#include "xml/outline.h"
#include "xml/xsd.h"

struct wording {
    struct arena *arena;
    const struct xml_node *xsd;
    const struct xml_node *node;
    struct xml_fault fault;
};

#define say(wording, help_text, ...)                                                               \
    ((wording)->fault.help = (help_text),                                                          \
     (wording)->fault.message = text_format((wording)->arena, __VA_ARGS__))

static xsd_member_list members_of(const struct wording *wording, const struct xml_node *node,
                                  const char *kind)
{
    return xsd_members(wording->arena, wording->xsd, node, kind);
}

static string_list names_of(struct arena *arena, const xsd_member_list *members)
{
    string_list names = {0};
    FOR_EACH (const struct xsd_member, member, *members)
        strings_add_new(arena, &names, member->name);
    return names;
}

/* Records a name that is none of the members', and returns a suggestion. */
static const char *note_unknown(struct wording *wording, const char *name,
                                const xsd_member_list *members)
{
    wording->fault.unknown = name;
    wording->fault.known = names_of(wording->arena, members);
    return suggestion(wording->arena, name, &wording->fault.known);
}

/* ---- Attributes and values ---- */

/* What a value of a declaration's type looks like, or NULL. */
static const char *help_for_value(const struct wording *wording, const struct xml_node *declaration)
{
    static const struct {
        const char *type;
        const char *help;
    } built_in[] = {
        {":integer", "write a whole number"},
        {":decimal", "write a number"},
        {":boolean", "write true or false, in lower case"},
        {":NCName",
         "write one word of letters, digits, '.', '-' and '_' that starts with a letter or '_'"},
    };
    const char *type = text_or(xml_attribute(declaration, "type"), "");
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (text_ends(type, built_in[i].type))
            return built_in[i].help;
    const struct xml_node *simple = xsd_global(wording->xsd, "simpleType", type);
    const char *help = xml_text(xml_child(xml_child(simple, "annotation"), "documentation"));
    string_list values = {0};
    FOR_EACH_CHILD (facet, xml_child(simple, "restriction"))
        if (xml_is(facet, "enumeration"))
            LIST_PUSH(wording->arena, values, text_or(xml_attribute(facet, "value"), ""));
    if (help || values.count == 0)
        return help;
    return text_concat(wording->arena, "write ", strings_join(wording->arena, &values, " or "));
}

static void word_attribute(struct wording *wording, const char *name)
{
    const struct xml_node *node = wording->node;
    xsd_member_list attributes = members_of(wording, node, "attribute");
    const struct xsd_member *member = xsd_member_named(&attributes, name);
    wording->fault.place = xml_attribute_place(node, name);
    if (member)
        say(wording, help_for_value(wording, member->declaration), "%s=\"%.100s\" is not valid",
            name, xml_attribute(node, name));
    else
        say(wording, note_unknown(wording, name, &attributes), "<%s> has no attribute '%s'",
            node->name, name);
}

static void word_missing_attribute(struct wording *wording, const char *message)
{
    xsd_member_list attributes = members_of(wording, wording->node, "attribute");
    FOR_EACH (const struct xsd_member, member, attributes)
        if (strstr(message, text_format(wording->arena, "attribute '%s'", member->name)))
            say(wording, NULL, "<%s> needs the attribute '%s'", wording->node->name, member->name);
}

static void word_text(struct wording *wording)
{
    const struct xml_node *node = wording->node;
    const char *help = help_for_value(wording, xsd_declaration(wording->arena, wording->xsd, node));
    if (text_is_blank(node->text))
        say(wording, help, "<%s> cannot be empty", node->name);
    else
        say(wording, help, "'%.100s' is not a valid <%s>", text_squeeze(wording->arena, node->text),
            node->name);
}

/* libxml2 finds an element where none may be as it opens, and so blames that and not its parent. */
static void word_content(struct wording *wording)
{
    const struct xml_node *node = wording->node;
    if (xsd_declaration(wording->arena, wording->xsd, node->parent) &&
        members_of(wording, node->parent, "element").count == 0)
        say(wording, NULL, "<%s> cannot hold <%s>", node->parent->name, node->name);
    else if (text_is_blank(node->text))
        say(wording, NULL, "<%s> must be empty, without even a space in it", node->name);
    else
        say(wording, NULL, "<%s> cannot hold the text '%.100s'", node->name,
            text_squeeze(wording->arena, node->text));
}

/* ---- Elements ---- */

/* Names the first required child that `parent` lacks before `end` (NULL for any), if there is one.
 */
static bool word_missing_child(struct wording *wording, const struct xml_node *parent,
                               const xsd_member_list *members, const struct xsd_member *end)
{
    FOR_EACH (const struct xsd_member, member, *members) {
        if (member == end)
            break;
        if (!member->is_required || xml_child(parent, member->name))
            continue;
        say(wording, end ? text_format(wording->arena, "add it before <%s>", end->name) : NULL,
            "<%s> lacks <%s>", parent->name, member->name);
        return true;
    }
    return false;
}

static void word_unfinished(struct wording *wording)
{
    xsd_member_list members = members_of(wording, wording->node, "element");
    string_list names = names_of(wording->arena, &members);
    if (!word_missing_child(wording, wording->node, &members, NULL) && !wording->node->children)
        say(wording, NULL, "<%s> needs at least one <%s>", wording->node->name,
            strings_join(wording->arena, &names, "> or <"));
}

/* Names a sibling that the schema wants on the node's other side, if there is one. */
static void word_order(struct wording *wording, const xsd_member_list *members,
                       const struct xsd_member *own)
{
    const struct xml_node *first_later = NULL;
    const struct xml_node *last_earlier = NULL;
    bool is_past = false;
    FOR_EACH_CHILD (sibling, wording->node->parent) {
        const struct xsd_member *member = xsd_member_named(members, sibling->name);
        is_past |= sibling == wording->node;
        if (member && !is_past && member > own && !first_later)
            first_later = sibling;
        if (member && is_past && member < own)
            last_earlier = sibling;
    }
    const struct xml_node *other = first_later ? first_later : last_earlier;
    if (other)
        say(wording,
            text_format(wording->arena, "move it %s <%s>, which is at line %u",
                        first_later ? "before" : "after", other->name, other->place.line),
            "<%s> is out of order", own->name);
}

/* What to write in place of a retired element, as the schema's own <appinfo> says; or NULL. */
static const char *successor_of(const struct wording *wording, const char *name)
{
    FOR_EACH_CHILD (note, xml_child(wording->xsd, "annotation"))
        if (xml_is(note, "appinfo") && text_equal(xml_attribute(note, "source"), name))
            return text_squeeze(wording->arena, note->text);
    return NULL;
}

static void word_unexpected(struct wording *wording)
{
    const struct xml_node *node = wording->node;
    const struct xml_node *parent = node->parent;
    xsd_member_list members = members_of(wording, parent, "element");
    const struct xsd_member *own = xsd_member_named(&members, node->name);
    const struct xml_node *first = xml_child(parent, node->name);
    if (!own)
        say(wording,
            text_or(successor_of(wording, node->name), note_unknown(wording, node->name, &members)),
            "<%s> cannot hold <%s>", parent->name, node->name);
    else if (first != node && !own->repeats)
        say(wording, text_format(wording->arena, "the first is at line %u", first->place.line),
            "<%s> can hold only one <%s>", parent->name, node->name);
    else if (own->is_choice && first != parent->children)
        say(wording, NULL, "<%s> cannot hold both <%s> and <%s>", parent->name,
            parent->children->name, node->name);
    else if (!word_missing_child(wording, parent, &members, own))
        word_order(wording, &members, own);
}

static void word_root(struct wording *wording)
{
    const struct xml_node *node = wording->node;
    string_list names = {0};
    FOR_EACH_CHILD (child, wording->xsd)
        if (xml_is(child, "element"))
            LIST_PUSH(wording->arena, names, text_or(xml_attribute(child, "name"), ""));
    say(wording, NULL, "the root is <%s>, and must be <%s>", node->name,
        strings_join(wording->arena, &names, "> or <"));
}

/* ---- Telling the faults apart ---- */

static const char *blamed_attribute(const struct wording *wording, const char *message)
{
    FOR_EACH (struct xml_attribute, attribute, wording->node->attributes)
        if (strstr(message, text_format(wording->arena, ", attribute '%s'", attribute->name)))
            return attribute->name;
    return NULL;
}

static void word_by_code(struct wording *wording, int code, const char *message)
{
    switch (code) {
    case XML_SCHEMAV_CVC_COMPLEX_TYPE_4:
        word_missing_attribute(wording, message);
        break;
    case XML_SCHEMAV_CVC_DATATYPE_VALID_1_2_1:
    case XML_SCHEMAV_CVC_PATTERN_VALID:
    case XML_SCHEMAV_CVC_ENUMERATION_VALID:
        word_text(wording);
        break;
    case XML_SCHEMAV_CVC_TYPE_3_1_2:
    case XML_SCHEMAV_CVC_COMPLEX_TYPE_2_1:
    case XML_SCHEMAV_CVC_COMPLEX_TYPE_2_2:
    case XML_SCHEMAV_CVC_COMPLEX_TYPE_2_3:
        word_content(wording);
        break;
    case XML_SCHEMAV_ELEMENT_CONTENT:
        if (strstr(message, "Missing child"))
            word_unfinished(wording);
        else if (wording->node->parent)
            word_unexpected(wording);
        break;
    case XML_SCHEMAV_CVC_ELT_1:
        word_root(wording);
        break;
    default:
        break;
    }
}

struct xml_fault fault_in_words(struct arena *arena, const struct xml_node *xsd,
                                const struct xml_node *node, int code, const char *message)
{
    /* libxml2's own words stand where we have none. */
    struct wording wording = {arena,
                              xsd,
                              node,
                              {.node = node,
                               .place = node->place,
                               .message = text_copy(arena, text_squeeze(arena, message))}};
    const char *attribute = blamed_attribute(&wording, message);
    if (attribute)
        word_attribute(&wording, attribute);
    else if (node->uri)
        say(&wording, "remove the xmlns attribute", "<%s> must be in no namespace", node->name);
    else
        word_by_code(&wording, code, message);
    return wording.fault;
}
