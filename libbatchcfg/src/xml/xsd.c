/* Reads a schema with our own parser, which has the limits, and looks up its declarations. */
#include "xml/xsd.h"

#include "base/limits.h"
#include "xml/parse.h"

#define NAMING_ATTRIBUTES "name ref type base"

/* ---- Declarations ---- */

const struct xml_node *xsd_global(const struct xml_node *xsd, const char *kind, const char *name)
{
    FOR_EACH_CHILD (child, xsd)
        if (name && xml_is(child, kind) && text_equal(xml_attribute(child, "name"), name))
            return child;
    return NULL;
}

/* The group or the type whose content a part of a schema takes in, or NULL. */
static const struct xml_node *taken_in(const struct xml_node *xsd, const struct xml_node *part)
{
    if (xml_is(part, "group") || xml_is(part, "attributeGroup"))
        return xsd_global(xsd, part->name, xml_attribute(part, "ref"));
    return xsd_global(xsd, "complexType", xml_attribute(part, "base"));
}

struct member_search {
    struct arena *arena;
    const struct xml_node *xsd;
    const char *kind;
    xsd_member_list found;
};

/* `around` says whether the parts around this one are required, and whether they repeat. */
static void find_members(struct member_search *search, const struct xml_node *part,
                         struct xsd_member around)
{
    struct xsd_member member = {
        .name = text_or(xml_attribute(part, "ref"), xml_attribute(part, "name")),
        .is_required = around.is_required && !xml_is(part, "choice") &&
                       !text_equal(xml_attribute(part, "minOccurs"), "0"),
        .repeats =
            around.repeats || !text_equal(text_or(xml_attribute(part, "maxOccurs"), "1"), "1"),
    };
    member.is_choice = around.is_choice || (xml_is(part, "choice") && !member.repeats);
    if (xml_is(part, search->kind) && member.name) {
        const struct xml_node *named =
            xsd_global(search->xsd, part->name, xml_attribute(part, "ref"));
        member.declaration = named ? named : part;
        if (xml_is(part, "attribute"))
            member.is_required = text_equal(xml_attribute(part, "use"), "required");
        LIST_PUSH(search->arena, search->found, member);
    } else if (part && !xml_is(part, "element")) {
        find_members(search, taken_in(search->xsd, part), member);
        FOR_EACH_CHILD (child, part)
            find_members(search, child, member);
    }
}

xsd_member_list xsd_members(struct arena *arena, const struct xml_node *xsd,
                            const struct xml_node *node, const char *kind)
{
    const struct xml_node *element = xsd_declaration(arena, xsd, node);
    const struct xml_node *type = xsd_global(xsd, "complexType", xml_attribute(element, "type"));
    struct member_search search = {.arena = arena, .xsd = xsd, .kind = kind};
    find_members(&search, type ? type : xml_child(element, "complexType"),
                 (struct xsd_member){.is_required = true});
    return search.found;
}

const struct xsd_member *xsd_member_named(const xsd_member_list *members, const char *name)
{
    FOR_EACH (const struct xsd_member, member, *members)
        if (text_equal(member->name, name))
            return member;
    return NULL;
}

const struct xml_node *xsd_declaration(struct arena *arena, const struct xml_node *xsd,
                                       const struct xml_node *node)
{
    if (!node)
        return NULL;
    xsd_member_list siblings = xsd_members(arena, xsd, node->parent, "element");
    const struct xsd_member *member = xsd_member_named(&siblings, node->name);
    return member ? member->declaration : xsd_global(xsd, "element", node->name);
}

/* ---- Reading ---- */

struct xsd_reading {
    const struct storage *storage;
    struct findings *findings;
    struct map paths;
    struct xml_tally tally;
    size_t parts;
};

static void require_within(const struct xsd_reading *reading, size_t parts, size_t limit)
{
    if (parts > limit)
        refuse(reading->findings, NULL, RULE_LIMIT, NULL,
               "the schema is past the limit of %zu parts", limit);
}

/* libxml2 ignores the space around a name, and must find the same declarations as we do. */
static void trim_names(struct arena *arena, struct xml_node *part)
{
    FOR_EACH (struct xml_attribute, attribute, part->attributes)
        if (strpbrk(attribute->value, WHITESPACE) && words_hold(NAMING_ATTRIBUTES, attribute->name))
            attribute->value = text_trim(arena, attribute->value);
    for (struct xml_node *child = part->children; child; child = child->next)
        trim_names(arena, child);
}

/* The root of one file, or NULL if it has been read already. */
static struct xml_node *read_once(struct xsd_reading *reading, const char *path)
{
    const struct storage *storage = reading->storage;
    bool is_builtin = text_starts(path, BUILTIN);
    if (!is_builtin && !storage_has_file(storage, path))
        refuse(reading->findings, NULL, RULE_INCLUDE, NULL, "there is no file %s", path);
    if (!map_add(storage->arena, &reading->paths,
                 is_builtin ? path : storage_absolute(storage, path)))
        return NULL;
    struct source *source =
        storage_read(storage, reading->findings, &(batchcfg_file){.path = path});
    struct xml_node *root = xml_parse_part(storage->arena, reading->findings, source,
                                           &reading->tally, (struct xml_goal){0})
                                ->root;
    require_within(reading, reading->tally.elements, MAX_SCHEMA_PARTS);
    if (!xml_is(root, "schema") || xml_attribute(root, "targetNamespace") ||
        xml_child(root, "import") || xml_child(root, "redefine"))
        refuse(reading->findings, &root->place, RULE_SCHEMA, NULL,
               "this is not a schema for files without a namespace");
    trim_names(storage->arena, root);
    return root;
}

/* Puts the declarations of an included file, which may include others, in the include's place. */
static void replace_include(struct xsd_reading *reading, struct xml_node **link)
{
    struct arena *arena = reading->storage->arena;
    struct xml_node *include = *link;
    const char *folder = path_folder(arena, include->place.source->path);
    const char *name = text_or(xml_attribute(include, "schemaLocation"), "");
    const struct xml_node *root = read_once(reading, path_join(arena, folder, name));
    for (*link = root ? root->children : NULL; *link;)
        link = &(*link)->next;
    *link = include->next;
}

/* libxml2 tries every way to share the elements among such groups, until memory runs out. */
static bool is_counted_group(const struct xml_node *part)
{
    return !xml_is(part, "element") &&
           !(words_hold("0 1", text_or(xml_attribute(part, "minOccurs"), "1")) &&
             words_hold("0 1 unbounded", text_or(xml_attribute(part, "maxOccurs"), "1")));
}

/* A few groups that take each other in can stand for millions of parts, or for no end of them. */
static void count_parts(struct xsd_reading *reading, const struct xml_node *xsd,
                        const struct xml_node *part)
{
    if (!part)
        return;
    require_within(reading, ++reading->parts, MAX_SCHEMA_PARTS);
    if (is_counted_group(part))
        refuse(reading->findings, &part->place, RULE_LIMIT, NULL,
               "a group may be repeated, but not a number of times");
    count_parts(reading, xsd, taken_in(xsd, part));
    FOR_EACH_CHILD (child, part)
        count_parts(reading, xsd, child);
}

struct xml_node *xsd_read(const struct storage *storage, struct findings *findings,
                          const char *path)
{
    struct xsd_reading reading = {.storage = storage, .findings = findings};
    struct xml_node *xsd = read_once(&reading, path);
    for (struct xml_node **link = &xsd->children; *link;)
        if (xml_is(*link, "include"))
            replace_include(&reading, link);
        else
            link = &(*link)->next;
    if (xsd->place.source->builtin)
        return xsd;
    FOR_EACH_CHILD (declaration, xsd) {
        size_t before = reading.parts;
        count_parts(&reading, xsd, declaration);
        require_within(&reading, reading.parts - before, MAX_DECLARATION_PARTS);
    }
    return xsd;
}
