/* Hands our trees to libxml2: a schema to its compiler, and a file to its streaming validator. So
 * libxml2 opens nothing, a file is parsed once, and each fault has an element whose place we know.
 */
#include "xml/schema.h"

#include "base/guard.h"
#include "base/limits.h"
#include "xml/libxml.h"
#include "xml/xsd.h"

#include <libxml/xmlschemas.h>

#define XSD_NAMESPACE "http://www.w3.org/2001/XMLSchema"

struct xml_schema {
    const struct xml_node *tree;
    xmlSchema *compiled; /* NULL if libxml2 found it at fault */
};

/* ---- Compiling ---- */

static void *allocated(void *object)
{
    if (!object)
        guard_raise(BATCHCFG_NO_MEMORY);
    return object;
}

static void release_document(void *document)
{
    xmlFreeDoc(document);
}

static void release_schema(void *schema)
{
    xmlSchemaFree(schema);
}

static void ignore_error(void *user, libxml_error error)
{
    (void)user, (void)error;
}

/* A file writes the built-in types with the prefix of its own tags, as in xs:string. */
static const xmlChar *prefix_of(struct arena *arena, const struct xml_node *part)
{
    const char *tag = part->place.source->text + part->place.offset + 1;
    size_t length = strcspn(tag, WHITESPACE ":/>");
    return tag[length] == ':' ? (const xmlChar *)text_slice(arena, tag, length) : NULL;
}

/* libxml2 prints about a faulty pattern, and can take for ever over a sound one. */
static bool is_left_out(const struct xml_node *part)
{
    return xml_is(part, "annotation") || (xml_is(part, "pattern") && !part->place.source->builtin);
}

static void copy_part(struct arena *arena, xmlNode *parent, const struct xml_node *part,
                      const struct source *around, const struct xml_node *unused)
{
    xmlNode *copy = allocated(xmlNewDocNode(parent->doc, NULL, (const xmlChar *)part->name, NULL));
    xmlAddChild(parent, copy);
    copy->ns =
        part->place.source == around
            ? parent->ns
            : allocated(xmlNewNs(copy, (const xmlChar *)XSD_NAMESPACE, prefix_of(arena, part)));
    FOR_EACH (struct xml_attribute, attribute, part->attributes)
        if (!attribute->uri && xml_attribute(part, attribute->name) == attribute->value)
            allocated(xmlNewProp(copy, (const xmlChar *)attribute->name,
                                 (const xmlChar *)attribute->value));
    FOR_EACH_CHILD (child, part)
        if (child != unused && !is_left_out(child))
            copy_part(arena, copy, child, part->place.source, NULL);
}

static struct xml_schema *compile(struct arena *arena, const struct xml_node *tree,
                                  const char *unused_root)
{
    struct xml_schema *schema = NEW(arena, struct xml_schema);
    schema->tree = tree;
    xmlDoc *document = allocated(xmlNewDoc(NULL));
    arena_defer(arena, release_document, document);
    copy_part(arena, (xmlNode *)document, tree, NULL, xsd_global(tree, "element", unused_root));
    xmlSchemaParserCtxt *parser = allocated(xmlSchemaNewDocParserCtxt(document));
    xmlSchemaSetParserStructuredErrors(parser, ignore_error, NULL);
    schema->compiled = xmlSchemaParse(parser);
    xmlSchemaFreeParserCtxt(parser);
    if (schema->compiled)
        arena_defer(arena, release_schema, schema->compiled);
    return schema;
}

struct xml_schema *xml_schema_load(struct arena *arena, struct findings *findings, const char *name,
                                   const char *unused_root)
{
    const char *path = path_join(arena, BUILTIN "schemas", name);
    struct xml_schema *schema =
        compile(arena, xsd_read(&(struct storage){.arena = arena}, findings, path), unused_root);
    allocated(schema->compiled); /* ours are tested, so nothing else can fail them */
    return schema;
}

struct schema_reading {
    const struct storage *storage;
    const char *path;
    struct xml_schema *schema;
};

/* The path could name any file, so what the parser says of it is dropped. */
static void read_quietly(void *context)
{
    struct schema_reading *reading = context;
    struct findings unread = {.arena = reading->storage->arena};
    reading->schema =
        compile(unread.arena, xsd_read(reading->storage, &unread, reading->path), NULL);
}

struct xml_schema *xml_schema_read(const struct storage *storage, const char *path)
{
    struct schema_reading reading = {storage, path, NULL};
    return guard_try(read_quietly, &reading) && reading.schema->compiled ? reading.schema : NULL;
}

/* ---- Asking about a schema ---- */

bool xml_schema_allows(struct arena *arena, const struct xml_schema *schema,
                       const struct xml_node *node, const char *name)
{
    xsd_member_list members = xml_is(node, name)
                                  ? xsd_members(arena, schema->tree, node->parent, "element")
                                  : xsd_members(arena, schema->tree, node, "attribute");
    return xsd_member_named(&members, name) != NULL;
}

const struct xml_node *xml_in_order(struct arena *arena, const struct xml_schema *schema,
                                    const struct xml_node *node, int depth)
{
    if (!node->children || depth == 0)
        return node;
    xsd_member_list members = xsd_members(arena, schema->tree, node, "element");
    xml_node_list *ranks = NEW_ARRAY(arena, xml_node_list, members.count + 1);
    FOR_EACH_CHILD (child, node) {
        const struct xsd_member *member = xsd_member_named(&members, child->name);
        const struct xml_node *copy =
            member ? xml_in_order(arena, schema, child, depth - 1) : child;
        size_t rank = member ? (size_t)(member - members.items) : members.count;
        LIST_PUSH(arena, ranks[rank], copy);
    }
    xml_node_list children = {0};
    for (size_t rank = 0; rank <= members.count; rank++)
        FOR_EACH (const struct xml_node *, child, ranks[rank])
            LIST_PUSH(arena, children, *child);
    return xml_with_children(arena, node, &children);
}

/* ---- Validating ---- */

struct validation {
    struct arena *arena;
    const struct xml_schema *schema;
    xmlSAXHandler *events;
    void *events_user;
    const struct xml_node *current;
    libxml_error error;
    xml_fault_list faults;
    batchcfg_status status;
};

static void add_fault(void *context)
{
    struct validation *validation = context;
    libxml_error error = validation->error;
    if (error->code == XML_ERR_NO_MEMORY || !error->message)
        guard_raise(BATCHCFG_NO_MEMORY);
    struct xml_fault fault = fault_in_words(validation->arena, validation->schema->tree,
                                            validation->current, error->code, error->message);
    LIST_PUSH(validation->arena, validation->faults, fault);
}

static void on_error(void *user, libxml_error error)
{
    struct validation *validation = user;
    validation->error = error;
    if (error->level >= XML_ERR_ERROR && validation->status == BATCHCFG_OK &&
        validation->faults.count < MAX_SCHEMA_ERRORS)
        validation->status = guard_run(add_fault, validation);
}

static void replay(struct validation *validation, const struct xml_node *node)
{
    enum { FIELDS = 5 }; /* name, prefix, URI, and the two ends of the value */
    const char *attributes[MAX_ATTRIBUTES * FIELDS];
    size_t count = 0;
    for (; count < node->attributes.count && count < MAX_ATTRIBUTES; count++) {
        const struct xml_attribute *attribute = &node->attributes.items[count];
        const char *fields[FIELDS] = {attribute->name, NULL, attribute->uri, attribute->value,
                                      attribute->value + strlen(attribute->value)};
        memcpy(attributes + count * FIELDS, fields, sizeof fields);
    }
    const xmlChar *name = (const xmlChar *)node->name;
    const xmlChar *uri = (const xmlChar *)node->uri;
    validation->current = node;
    validation->events->startElementNs(validation->events_user, name, NULL, uri, 0, NULL,
                                       (int)count, 0, (const xmlChar **)attributes);
    if (*node->text)
        validation->events->characters(validation->events_user, (const xmlChar *)node->text,
                                       (int)strlen(node->text));
    FOR_EACH_CHILD (child, node)
        if (validation->faults.count < MAX_SCHEMA_ERRORS)
            replay(validation, child);
    validation->current = node;
    validation->events->endElementNs(validation->events_user, name, NULL, uri);
}

xml_fault_list xml_faults(struct arena *arena, const struct xml_schema *schema,
                          const struct xml_node *root)
{
    struct validation validation = {.arena = arena, .schema = schema, .current = root};
    xmlSchemaValidCtxt *context = allocated(xmlSchemaNewValidCtxt(schema->compiled));
    xmlSchemaSetValidStructuredErrors(context, on_error, &validation);
    xmlSchemaSAXPlugStruct *plug =
        xmlSchemaSAXPlug(context, &validation.events, &validation.events_user);
    if (plug) {
        replay(&validation, root);
        xmlSchemaSAXUnplug(plug);
    }
    xmlSchemaFreeValidCtxt(context);
    if (!plug || validation.status != BATCHCFG_OK)
        guard_raise(BATCHCFG_NO_MEMORY);
    return validation.faults;
}

bool xml_validate(const struct xml_schema *schema, const struct xml_node *root,
                  struct findings *findings)
{
    xml_fault_list faults = xml_faults(findings->arena, schema, root);
    FOR_EACH (const struct xml_fault, fault, faults)
        add_error(findings, &fault->place, RULE_SCHEMA, fault->help, "%s", fault->message);
    return faults.count == 0;
}
