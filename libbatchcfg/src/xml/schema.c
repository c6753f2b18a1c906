/* Replays our tree to libxml2's streaming validator, so that a file is parsed once and each fault
 * belongs to an element whose place we know. */
#include "xml/schema.h"

#include "base/files.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/suggest.h"
#include "xml/libxml.h"
#include "xml/outline.h"
#include "xml/parse.h"

#include <libxml/xmlschemas.h>

/* ---- Wording a fault, with the names and help that the schema holds ---- */

enum schema_fault {
    FAULT_ATTRIBUTE_NAME,
    FAULT_ATTRIBUTE_VALUE,
    FAULT_ELEMENT,
    FAULT_ROOT,
    FAULT_OTHER,
};

/* The first declaration of this kind and name under `xsd`, or NULL. */
static const struct xml_node *declaration(const struct xml_node *xsd, const char *kind,
                                          const char *name)
{
    if (name && xml_is(xsd, kind) && text_equal(xml_attribute(xsd, "name"), name))
        return xsd;
    FOR_EACH_CHILD (child, xsd) {
        const struct xml_node *found = declaration(child, kind, name);
        if (found)
            return found;
    }
    return NULL;
}

/* The names of the elements or attributes that a declaration allows directly inside it. */
static void allowed_names(struct arena *arena, const struct xml_node *xsd,
                          const struct xml_node *inside, const char *kind, string_list *names)
{
    if (xml_is(inside, "element") && xml_attribute(inside, "type"))
        inside = declaration(xsd, "complexType", xml_attribute(inside, "type"));
    FOR_EACH_CHILD (child, inside) {
        const char *reference = xml_attribute(child, "ref");
        if (xml_is(child, kind))
            strings_add_new(arena, names, text_or(reference, xml_attribute(child, "name")));
        else if (!xml_is(child, "element"))
            allowed_names(arena, xsd, reference ? declaration(xsd, child->name, reference) : child,
                          kind, names);
    }
}

static const char *blamed_attribute(struct arena *arena, const struct xml_node *node,
                                    const char *message)
{
    FOR_EACH (struct xml_attribute, attribute, node->attributes)
        if (strstr(message, text_format(arena, ", attribute '%s'", attribute->name)))
            return attribute->name;
    return NULL;
}

static void report_attribute(struct findings *findings, const struct xml_node *xsd,
                             const struct xml_node *node, enum schema_fault fault, const char *name)
{
    struct arena *arena = findings->arena;
    const struct xml_node *element = declaration(xsd, "element", node->name);
    struct place place = xml_attribute_place(node, name);
    if (fault == FAULT_ATTRIBUTE_NAME) {
        string_list names = {0};
        allowed_names(arena, xsd, element, "attribute", &names);
        add_error(findings, &place, RULE_SCHEMA, suggestion(arena, name, &names),
                  "<%s> has no attribute '%s'", node->name, name);
        return;
    }
    const struct xml_node *type = declaration(xsd, "complexType", xml_attribute(element, "type"));
    const struct xml_node *attribute = declaration(type ? type : element, "attribute", name);
    const struct xml_node *simple =
        declaration(xsd, "simpleType", xml_attribute(attribute, "type"));
    add_error(findings, &place, RULE_SCHEMA,
              xml_text(xml_child(xml_child(simple, "annotation"), "documentation")),
              "%s=\"%.100s\" is not valid", name, xml_attribute(node, name));
}

/* What to write in place of a retired element, as the schema's own <appinfo> says; or NULL. */
static const char *successor_of(struct arena *arena, const struct xml_node *xsd, const char *name)
{
    FOR_EACH_CHILD (note, xml_child(xsd, "annotation"))
        if (xml_is(note, "appinfo") && text_equal(xml_attribute(note, "source"), name))
            return text_squeeze(arena, note->text);
    return NULL;
}

static void report_element(struct findings *findings, const struct xml_node *xsd,
                           const struct xml_node *node)
{
    struct arena *arena = findings->arena;
    const char *parent = node->parent->name;
    string_list names = {0};
    allowed_names(arena, xsd, declaration(xsd, "element", parent), "element", &names);
    if (strings_contain(&names, node->name))
        add_error(findings, &node->place, RULE_SCHEMA,
                  text_format(arena, "<%s> takes, in this order: %s", parent,
                              strings_join(arena, &names, ", ")),
                  "<%s> is out of order, repeated, or cannot go with the element before it",
                  node->name);
    else
        add_error(
            findings, &node->place, RULE_SCHEMA,
            text_or(successor_of(arena, xsd, node->name), suggestion(arena, node->name, &names)),
            "<%s> cannot hold <%s>", parent, node->name);
}

static void report_root(struct findings *findings, const struct xml_node *xsd,
                        const struct xml_node *node)
{
    string_list names = {0};
    FOR_EACH_CHILD (child, xsd)
        if (xml_is(child, "element"))
            LIST_PUSH(findings->arena, names, xml_attribute(child, "name"));
    add_error(findings, &node->place, RULE_SCHEMA, node->uri ? "remove the xmlns attribute" : NULL,
              "the root is <%s>, and must be <%s>%s", node->name,
              strings_join(findings->arena, &names, "> or <"), node->uri ? " in no namespace" : "");
}

/* `xsd` is the root of the schema, and `message` is libxml2's. */
static void schema_fault_report(struct findings *findings, const struct xml_node *xsd,
                                const struct xml_node *node, enum schema_fault fault,
                                const char *message)
{
    const char *attribute = blamed_attribute(findings->arena, node, message);
    if (attribute && (fault == FAULT_ATTRIBUTE_NAME || fault == FAULT_ATTRIBUTE_VALUE))
        report_attribute(findings, xsd, node, fault, attribute);
    else if (fault == FAULT_ELEMENT && node->parent && !strstr(message, "Missing child"))
        report_element(findings, xsd, node);
    else if (fault == FAULT_ROOT)
        report_root(findings, xsd, node);
    else
        add_error(findings, &node->place, RULE_SCHEMA, NULL, "%s",
                  text_squeeze(findings->arena, message));
}

/* ---- Compiling a schema, and validating ---- */

struct xml_schema {
    struct arena *arena;
    struct source *source;
    xmlSchema *compiled;
    const struct xml_node *tree; /* parsed when the first fault needs its names */
};

struct validation {
    struct xml_schema *schema;
    struct findings *findings;
    xmlSchemaValidCtxt *context;
    xmlSchemaSAXPlugStruct *plug;
    xmlSAXHandler *events;
    void *events_user;
    const struct xml_node *current;
    libxml_error error;
    size_t faults;
    batchcfg_status status;
};

static void release_schema(void *schema)
{
    xmlSchemaFree(schema);
}

/* The schemas are ours and are tested, so only a lack of memory can fail their compilation. */
static void ignore_error(void *user, libxml_error error)
{
    (void)user, (void)error;
}

static void release_document(void *document)
{
    xmlFreeDoc(document);
}

static xmlDoc *read_without(struct arena *arena, const struct source *source, const char *root)
{
    xmlDoc *document = xmlReadMemory(source->text, (int)source->size, NULL, NULL,
                                     XML_PARSE_NOBLANKS | XML_PARSE_NOERROR);
    if (!document)
        guard_raise(BATCHCFG_NO_MEMORY);
    arena_defer(arena, release_document, document);
    for (xmlNode *node = xmlFirstElementChild(xmlDocGetRootElement(document)); node && root;
         node = xmlNextElementSibling(node)) {
        const xmlAttr *name = xmlHasProp(node, (const xmlChar *)"name");
        if (name && text_equal((const char *)name->children->content, root)) {
            xmlUnlinkNode(node);
            xmlFreeNode(node);
            break;
        }
    }
    return document;
}

struct xml_schema *xml_schema_load(struct arena *arena, struct findings *findings, const char *name,
                                   const char *unused_root)
{
    struct xml_schema *schema = NEW(arena, struct xml_schema);
    schema->arena = arena;
    schema->source = path_read(arena, findings, path_join(arena, BUILTIN "schemas", name));
    libxml_start();
    xmlSchemaParserCtxt *parser =
        xmlSchemaNewDocParserCtxt(read_without(arena, schema->source, unused_root));
    if (parser) {
        xmlSchemaSetParserStructuredErrors(parser, ignore_error, NULL);
        schema->compiled = xmlSchemaParse(parser);
        xmlSchemaFreeParserCtxt(parser);
    }
    if (!schema->compiled)
        guard_raise(BATCHCFG_NO_MEMORY);
    arena_defer(arena, release_schema, schema->compiled);
    return schema;
}

static enum schema_fault classify(int code)
{
    switch (code) {
    case XML_SCHEMAV_CVC_COMPLEX_TYPE_3_2_1:
    case XML_SCHEMAV_CVC_COMPLEX_TYPE_3_2_2:
    case XML_SCHEMAV_CVC_TYPE_3_1_1:
        return FAULT_ATTRIBUTE_NAME;
    case XML_SCHEMAV_CVC_DATATYPE_VALID_1_2_1:
    case XML_SCHEMAV_CVC_PATTERN_VALID:
    case XML_SCHEMAV_CVC_ENUMERATION_VALID:
        return FAULT_ATTRIBUTE_VALUE;
    case XML_SCHEMAV_ELEMENT_CONTENT:
        return FAULT_ELEMENT;
    case XML_SCHEMAV_CVC_ELT_1:
        return FAULT_ROOT;
    default:
        return FAULT_OTHER;
    }
}

static void report(void *context)
{
    struct validation *validation = context;
    struct xml_schema *schema = validation->schema;
    if (validation->error->code == XML_ERR_NO_MEMORY || !validation->error->message)
        guard_raise(BATCHCFG_NO_MEMORY);
    if (!schema->tree)
        schema->tree = xml_parse(schema->arena, validation->findings, schema->source)->root;
    schema_fault_report(validation->findings, schema->tree, validation->current,
                        classify(validation->error->code), validation->error->message);
}

static void on_error(void *user, libxml_error error)
{
    struct validation *validation = user;
    validation->error = error;
    if (error->level >= XML_ERR_ERROR && validation->status == BATCHCFG_OK &&
        validation->faults++ < MAX_SCHEMA_ERRORS)
        validation->status = guard_run(report, validation);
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
        if (validation->faults < MAX_SCHEMA_ERRORS)
            replay(validation, child);
    validation->current = node;
    validation->events->endElementNs(validation->events_user, name, NULL, uri);
}

bool xml_validate(struct xml_schema *schema, const struct xml_node *root, struct findings *findings)
{
    struct validation validation = {.schema = schema, .findings = findings, .current = root};
    validation.context = xmlSchemaNewValidCtxt(schema->compiled);
    if (!validation.context)
        guard_raise(BATCHCFG_NO_MEMORY);
    xmlSchemaSetValidStructuredErrors(validation.context, on_error, &validation);
    validation.plug =
        xmlSchemaSAXPlug(validation.context, &validation.events, &validation.events_user);
    if (validation.plug) {
        replay(&validation, root);
        xmlSchemaSAXUnplug(validation.plug);
    }
    xmlSchemaFreeValidCtxt(validation.context);
    if (!validation.plug || validation.status != BATCHCFG_OK)
        guard_raise(BATCHCFG_NO_MEMORY);
    return validation.faults == 0;
}
