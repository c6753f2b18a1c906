/* Builds the tree from libxml2's SAX events, which costs far less than its own tree. */
#include "xml/parse.h"

#include "base/containers.h"
#include "base/guard.h"
#include "base/limits.h"
#include "base/scalar.h"
#include "xml/libxml.h"
#include "xml/tree.h"

/* ---- Writing out plain entities ---- */

#define DOCTYPE "<!DOCTYPE"
#define ENTITY "<!ENTITY"
#define NAME_ENDS WHITESPACE "\"'<>&;%[]"

static const char *past_space(const char *at)
{
    return at + strspn(at, WHITESPACE);
}

/* Each of these returns the end of what it has read, or NULL if that is not of the plain kind. */
static const char *read_entity(struct arena *arena, const char *at, struct map *entities)
{
    const char *name = past_space(at + strlen(ENTITY));
    size_t name_length = strcspn(name, NAME_ENDS);
    const char *quote = past_space(name + name_length);
    if (!is_one_of(*quote, "\"'"))
        return NULL;
    size_t length = strcspn(quote + 1, *quote == '"' ? "\"<&%\r\n" : "'\"<&%\r\n");
    if (quote[1 + length] != *quote)
        return NULL;
    const char *key = text_slice(arena, name, name_length);
    if (!map_get(entities, key))
        map_put(arena, entities, key, text_slice(arena, quote + 1, length));
    at = past_space(quote + length + 2);
    return *at == '>' ? at + 1 : NULL;
}

static const char *read_doctype(struct arena *arena, const char *at, struct map *entities)
{
    at = past_space(at + strlen(DOCTYPE));
    at = past_space(at + strcspn(at, NAME_ENDS));
    if (*at++ != '[')
        return NULL;
    while (at && text_starts(at = past_space(at), ENTITY))
        at = read_entity(arena, at, entities);
    return at && *at == ']' && *past_space(at + 1) == '>' ? past_space(at + 1) + 1 : NULL;
}

static void add_with_entities(struct buffer *out, const char *text, const struct map *entities)
{
    for (const char *mark; (mark = strchr(text, '&')) && out->length <= MAX_FILE_SIZE;) {
        size_t length = strcspn(mark + 1, NAME_ENDS);
        const char *value = mark[1 + length] == ';'
                                ? map_get(entities, text_slice(out->arena, mark + 1, length))
                                : NULL;
        buffer_append(out, text, (size_t)(mark - text));
        buffer_add(out, text_or(value, "&"));
        text = value ? mark + length + 2 : mark + 1;
    }
    buffer_add(out, text);
}

void entities_write_out(struct arena *arena, struct findings *findings, struct source *source)
{
    struct map entities = {0};
    const char *start = strstr(source->text, DOCTYPE);
    const char *end = start ? read_doctype(arena, start, &entities) : NULL;
    if (!end)
        return;
    struct buffer out = {.arena = arena};
    buffer_append(&out, source->text, (size_t)(start - source->text));
    for (; start < end; start++)
        buffer_put(&out, *start == '\n' ? '\n' : ' ');
    add_with_entities(&out, end, &entities);
    if (out.length > MAX_FILE_SIZE)
        refuse(findings, &(struct place){.source = source}, RULE_LIMIT, NULL,
               "with its entities the file is larger than the limit of %d MiB",
               MAX_FILE_SIZE >> 20);
    source->text = buffer_text(&out);
    source->size = out.length;
    source->transcoded = true;
}

/* ---- Building the tree ---- */

struct open_element {
    struct xml_node *node;
    struct xml_node **tail; /* where its next child goes */
    struct buffer text;
};

struct tree_builder {
    struct arena *arena;
    struct findings *findings;
    const struct source *source;
    xmlParserCtxt *parser;
    const char *bytes; /* as they are stored */
    struct span unread;
    batchcfg_status status;
    struct xml_goal goal;
    bool goal_met;
    struct xml_document *document;
    struct outline outline;
    struct place place; /* of the latest element */
    size_t tags_seen;
    size_t pragmas_seen;
    struct open_element open[MAX_XML_DEPTH + 1]; /* open[0] stands for the document */
    size_t depth;
};

/* The arguments of a callback, for its guarded body. */
struct event {
    struct tree_builder *builder;
    const char *text;
    size_t count;
    const char *uri;
    const xmlChar **attributes;
    libxml_error error;
};

/* After a failure or the goal nothing more is done, and `feed` ends the parse. */
static bool is_building(const struct tree_builder *builder)
{
    return builder->status == BATCHCFG_OK && !builder->goal_met;
}

static void dispatch(guarded_fn *body, struct event *event)
{
    struct tree_builder *builder = event->builder;
    if (is_building(builder))
        builder->status = guard_run(body, event);
}

static struct xml_attribute read_attribute(struct arena *arena, const xmlChar **fields)
{
    enum { NAME, PREFIX, URI, VALUE, VALUE_END };
    const char *value =
        text_slice(arena, (const char *)fields[VALUE], (size_t)(fields[VALUE_END] - fields[VALUE]));
    if (strchr(value, '&')) /* libxml2 leaves this one reference for the tree builder */
        value = text_replace(arena, value, "&#38;", "&");
    return (struct xml_attribute){(const char *)fields[NAME], (const char *)fields[URI], value};
}

static void attach_pragmas(struct tree_builder *builder, const struct xml_node *node)
{
    for (; builder->pragmas_seen < builder->outline.pragmas.count; builder->pragmas_seen++) {
        struct outline_pragma *found = &builder->outline.pragmas.items[builder->pragmas_seen];
        if (found->next_tag == builder->tags_seen)
            found->pragma.element = node;
        else if (found->next_tag > builder->tags_seen && found->next_tag != NO_TAG)
            return;
    }
}

static void open_element(void *context)
{
    enum { FIELDS_PER_ATTRIBUTE = 5 };
    const struct event *event = context;
    struct tree_builder *builder = event->builder;
    if (builder->tags_seen >= builder->outline.tags.count)
        refuse(builder->findings, &(struct place){.source = builder->source}, RULE_ENCODING,
               "save it as UTF-8", "the file's encoding is not supported");
    struct xml_node *node = NEW(builder->arena, struct xml_node);
    builder->place = place_at(builder->place, builder->outline.tags.items[builder->tags_seen]);
    node->place = builder->place;
    node->place.element = node;
    if (builder->depth == MAX_XML_DEPTH)
        refuse(builder->findings, &node->place, RULE_LIMIT, NULL,
               "elements nest deeper than the limit of %d", MAX_XML_DEPTH);
    node->name = event->text;
    node->uri = event->uri;
    node->attributes.count = event->count;
    node->attributes.items =
        event->count ? NEW_ARRAY(builder->arena, struct xml_attribute, event->count) : NULL;
    for (size_t i = 0; i < event->count; i++)
        node->attributes.items[i] =
            read_attribute(builder->arena, event->attributes + i * FIELDS_PER_ATTRIBUTE);
    attach_pragmas(builder, node);

    struct open_element *parent = &builder->open[builder->depth++];
    node->parent = parent->node;
    *parent->tail = node;
    parent->tail = &node->next;
    builder->open[builder->depth] =
        (struct open_element){node, &node->children, {.arena = builder->arena}};
}

static void on_start(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    struct tree_builder *builder = user;
    dispatch(open_element, &(struct event){.builder = builder,
                                           .text = (const char *)name,
                                           .count = (size_t)attribute_count,
                                           .uri = (const char *)uri,
                                           .attributes = attributes});
    builder->tags_seen++;
}

static void on_end(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    struct tree_builder *builder = user;
    if (is_building(builder)) {
        struct open_element *element = &builder->open[builder->depth--];
        const char *text = buffer_text(&element->text);
        element->node->text = element->node->children && text_is_blank(text) ? "" : text;
        builder->goal_met = builder->depth == 1 && xml_meets(element->node, builder->goal);
    }
}

/* Most texts come in one piece, and need no room to grow. */
static void add_text(void *context)
{
    const struct event *event = context;
    struct buffer *text = &event->builder->open[event->builder->depth].text;
    if (text->data)
        buffer_append(text, event->text, event->count);
    else
        *text = (struct buffer){text->arena, text_slice(text->arena, event->text, event->count),
                                event->count, event->count + 1};
}

static void on_text(void *user, const xmlChar *text, int length)
{
    struct tree_builder *builder = user;
    if (builder->depth == 0)
        return;
    int spaces = 0;
    while (builder->open[builder->depth].node->children && spaces < length &&
           is_space((char)text[spaces]))
        spaces++;
    if (spaces < length)
        dispatch(add_text, &(struct event){.builder = builder,
                                           .text = (const char *)text,
                                           .count = (size_t)length});
}

static struct place error_place(const struct source *source, libxml_error error)
{
    struct place place = place_start(source);
    for (const char *end; (int)place.line < error->line &&
                          (end = strchr(source->text + place.offset, '\n')) && end[1];)
        place = place_at(place, (size_t)(end + 1 - source->text));
    size_t width = strcspn(source->text + place.offset, "\r\n");
    size_t column = error->int2 > 0 ? (size_t)error->int2 - 1 : 0;
    return place_at(place, place.offset + (column < width ? column : width));
}

static void report_error(void *context)
{
    const struct event *event = context;
    struct tree_builder *builder = event->builder;
    if (event->error->code == XML_ERR_NO_MEMORY || !event->error->message)
        guard_raise(BATCHCFG_NO_MEMORY);
    struct place place = error_place(builder->source, event->error);
    bool at_odd_byte = (unsigned char)builder->source->text[place.offset] >= 0x80;
    refuse(builder->findings, &place, RULE_MALFORMED_XML,
           at_odd_byte ? "is the file in the encoding that it declares, or else in UTF-8?" : NULL,
           "%s", text_squeeze(builder->arena, event->error->message));
}

/* Only the first error is reported: the rest follow from it. */
static void on_error(void *user, libxml_error error)
{
    if (error->level >= XML_ERR_ERROR)
        dispatch(report_error, &(struct event){.builder = user, .error = error});
}

static void report_doctype(void *context)
{
    const struct tree_builder *builder = ((const struct event *)context)->builder;
    refuse_doctype(builder->findings, &builder->place);
}

/* outline_scan refuses a DOCTYPE first, unless the encoding hides it from that scan. */
static void on_doctype(void *user, const xmlChar *name, const xmlChar *public_id,
                       const xmlChar *system_id)
{
    (void)name, (void)public_id, (void)system_id;
    dispatch(report_doctype, &(struct event){.builder = user});
}

static void check_names(void *context)
{
    const struct tree_builder *builder = ((const struct event *)context)->builder;
    if (xmlDictSize(builder->parser->dict) > MAX_XML_NAMES)
        refuse(builder->findings, &builder->place, RULE_LIMIT, NULL,
               "the file has more than the limit of %d distinct names", MAX_XML_NAMES);
}

/* Left to itself, libxml2 reads on to the end after an error, which can take minutes, and it
 * cannot safely be stopped from an error handler. So its input ends at the first failure. */
static int feed(void *user, char *into, int room)
{
    struct tree_builder *builder = user;
    dispatch(check_names, &(struct event){.builder = builder});
    struct span *unread = &builder->unread;
    size_t left = is_building(builder) ? unread->end - unread->start : 0;
    size_t size = (size_t)least((long)left, room);
    memcpy(into, builder->bytes + unread->start, size);
    unread->start += size;
    return (int)size;
}

static void release_names(void *dictionary)
{
    xmlDictFree(dictionary);
}

/* libxml2 interns every name in the parser's dictionary, and the tree points into that. */
static void free_parser_but_keep_names(struct tree_builder *builder)
{
    xmlDict *names = builder->parser->dict;
    xmlDictReference(names);
    xmlFreeParserCtxt(builder->parser);
    arena_defer(builder->arena, release_names, names);
}

static void run_parser(struct tree_builder *builder)
{
    static const xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .internalSubset = on_doctype,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .serror = on_error,
    };
    builder->parser = libxml_sax_parser(&handler, builder);
    if (!builder->parser)
        guard_raise(BATCHCFG_NO_MEMORY);
    xmlFreeDoc(xmlCtxtReadIO(builder->parser, feed, NULL, builder, NULL, NULL, XML_PARSE_NONET));
    free_parser_but_keep_names(builder);
    if (builder->status != BATCHCFG_OK)
        guard_raise(builder->status);
    if (builder->goal_met)
        builder->document->root->text = "";
    else if (!builder->document->root || builder->depth > 0)
        refuse(builder->findings, &(struct place){.source = builder->source}, RULE_ENCODING,
               "save it as UTF-8", "libxml2 cannot decode the file");
}

/* libxml2 decodes the file. Places are found in its bytes, where markup is ASCII once the NULs of
 * a wide encoding are left out. */
static void narrow_for_places(struct arena *arena, struct source *source)
{
    if (strlen(source->text) == source->size)
        return;
    char *narrow = arena_alloc(arena, source->size + 1);
    size_t size = 0;
    for (size_t i = 0; i < source->size; i++)
        if (source->text[i])
            narrow[size++] = source->text[i];
    *source =
        (struct source){.path = source->path, .text = narrow, .size = size, .transcoded = true};
}

/* libxml2 would hold all the space after the root in its buffer, and refuse 10 MB of it. */
static struct span without_final_space(const struct source *source)
{
    struct span span = {0, source->size};
    while (span.end > 1 && is_space(source->text[span.end - 1]) && source->text[span.end - 2])
        span.end--;
    return span;
}

struct xml_document *xml_parse_part(struct arena *arena, struct findings *findings,
                                    struct source *source, struct xml_tally *tally,
                                    struct xml_goal goal)
{
    const struct source stored = *source;
    narrow_for_places(arena, source);
    struct place start = place_start(source);
    if (source->size == start.offset)
        refuse(findings, &start, RULE_MALFORMED_XML, NULL, "the file is empty");

    struct arena *scratch = arena_child(arena);
    struct xml_document *document = NEW(arena, struct xml_document);
    struct tree_builder builder = {
        .arena = arena,
        .findings = findings,
        .source = source,
        .bytes = stored.text,
        .unread = without_final_space(&stored),
        .goal = goal,
        .document = document,
        .outline = outline_scan(scratch, findings, source, tally),
        .place = start,
        .open[0].tail = &document->root,
    };
    run_parser(&builder);

    LIST_PUSH(arena, document->sources, source);
    FOR_EACH (struct outline_pragma, found, builder.outline.pragmas) {
        found->pragma.text = text_copy(arena, found->pragma.text);
        LIST_PUSH(arena, document->pragmas, found->pragma);
    }
    arena_reset(scratch);
    return document;
}
