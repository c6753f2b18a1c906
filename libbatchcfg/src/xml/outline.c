/* Scans a file's text for the offsets of its tags, pragmas and attributes. */
#include "xml/outline.h"

#include "base/limits.h"
#include "base/xml_text.h"

#define PRAGMA "batchcfg:"

void refuse_doctype(struct findings *findings, const struct place *at)
{
    refuse(findings, at, RULE_DOCTYPE, "remove it, and write out any entities",
           "a DOCTYPE is not allowed");
}

/* The end of a comment, CDATA section or processing instruction at `at`, or NULL if it is a tag. */
static const char *past_non_element(const char *at)
{
    if (at[1] == '?')
        return past_mark(at + 2, "?>");
    if (at[1] != '!')
        return NULL;
    return text_starts(at, "<!--") ? past_mark(at + 4, "-->") : past_mark(at, "]]>");
}

static const char *past_tag(const char *at, size_t *attributes)
{
    struct xml_stretch part = xml_stretch_at(XML_TAG, at + 1, 0);
    for (*attributes = 0; *part.end == '"' || *part.end == '\''; part = xml_stretch_after(part))
        *attributes += part.kind == XML_VALUE;
    return part.end + (*part.end == '>');
}

struct tag_scan {
    struct arena *arena;
    struct findings *findings;
    struct outline outline;
    struct place place; /* lines are counted only when a place is needed */
    struct xml_tally *tally;
    size_t settled_pragmas;
};

static const struct place *place_of(struct tag_scan *scan, const char *at)
{
    scan->place = place_at(scan->place, (size_t)(at - scan->place.source->text));
    return &scan->place;
}

static void note_comment(struct tag_scan *scan, const char *start, const char *end)
{
    const char *text = start + strlen("<!--");
    text += strspn(text, WHITESPACE);
    const char *text_end = end - strlen("-->");
    if (!text_starts(text, PRAGMA) || text + strlen(PRAGMA) > text_end)
        return;
    text += strlen(PRAGMA);
    struct xml_pragma pragma = {.text = text_slice(scan->arena, text, (size_t)(text_end - text)),
                                .place = *place_of(scan, start)};
    LIST_PUSH(scan->arena, scan->outline.pragmas, (struct outline_pragma){pragma, NO_TAG});
    scan->tally->elements++;
}

static void settle_pragmas(struct tag_scan *scan, size_t next_tag)
{
    for (; scan->settled_pragmas < scan->outline.pragmas.count; scan->settled_pragmas++)
        scan->outline.pragmas.items[scan->settled_pragmas].next_tag = next_tag;
}

static const char *note_start_tag(struct tag_scan *scan, const char *at)
{
    size_t attributes;
    const char *end = past_tag(at, &attributes);
    if (attributes > MAX_ATTRIBUTES)
        refuse(scan->findings, place_of(scan, at), RULE_LIMIT, NULL,
               "the element has more than the limit of %d attributes", MAX_ATTRIBUTES);
    settle_pragmas(scan, scan->outline.tags.count);
    LIST_PUSH(scan->arena, scan->outline.tags, (uint32_t)(at - scan->place.source->text));
    scan->tally->elements++;
    scan->tally->attributes += attributes;
    return end;
}

/* Returns where to look for the next "<". */
static const char *note_markup(struct tag_scan *scan, const char *at)
{
    if (at[1] == '/') {
        settle_pragmas(scan, NO_TAG);
        return at + 1;
    }
    if (at[1] == '!' && text_starts(at, "<!DOCTYPE"))
        refuse_doctype(scan->findings, place_of(scan, at));
    const char *end = past_non_element(at);
    if (end && text_starts(at, "<!--"))
        note_comment(scan, at, end);
    return end ? end : note_start_tag(scan, at);
}

struct outline outline_scan(struct arena *arena, struct findings *findings,
                            const struct source *source, struct xml_tally *tally)
{
    struct tag_scan scan = {
        .arena = arena, .findings = findings, .place = place_start(source), .tally = tally};
    for (const char *at = source->text, *next; (at = strchr(at, '<')); at = next) {
        next = note_markup(&scan, at);
        if (tally->elements > MAX_XML_ELEMENTS || tally->attributes > MAX_XML_ATTRIBUTES)
            refuse(findings, place_of(&scan, at), RULE_LIMIT, NULL,
                   "the file and its includes are past the limit of %d elements and %d attributes",
                   MAX_XML_ELEMENTS, MAX_XML_ATTRIBUTES);
    }
    return scan.outline;
}

/* The name of an attribute in the start tag, or NULL. */
static const char *find_attribute(const struct xml_node *node, const char *name)
{
    const char *at = node->place.source->text + node->place.offset;
    at += strcspn(at, WHITESPACE "/>");
    while (*(at += strspn(at, WHITESPACE)) && *at != '/' && *at != '>') {
        if (text_starts(at, name) && is_one_of(at[strlen(name)], WHITESPACE "="))
            return at;
        at += strcspn(at, "\"'");
        if (*at)
            at = past_mark(at + 1, *at == '"' ? "\"" : "'");
    }
    return NULL;
}

struct place xml_attribute_place(const struct xml_node *node, const char *name)
{
    const char *at = find_attribute(node, name);
    return at ? place_at(node->place, (size_t)(at - node->place.source->text)) : node->place;
}

struct span xml_value_span(const struct xml_node *node, const char *name)
{
    const char *text = node->place.source->text;
    const char *at = find_attribute(node, name);
    const char *open = at ? strpbrk(at, "\"'") : NULL;
    const char *close = open ? strchr(open + 1, *open) : NULL;
    return close ? (struct span){(size_t)(open + 1 - text), (size_t)(close - text)}
                 : (struct span){0};
}

struct span xml_content_span(const struct xml_node *node)
{
    const char *text = node->place.source->text;
    size_t attributes;
    const char *start = past_tag(text + node->place.offset, &attributes);
    const char *end = start;
    if (start[-2] != '/')
        while (*(end += strcspn(end, "<")) && past_non_element(end))
            end = past_non_element(end);
    return (struct span){(size_t)(start - text), (size_t)(end - text)};
}

struct span xml_element_span(const struct xml_node *node)
{
    const char *text = node->place.source->text;
    struct span content = xml_content_span(node);
    bool empty_tag = text[content.start - 2] == '/';
    return (struct span){node->place.offset,
                         empty_tag ? content.end
                                   : (size_t)(past_mark(text + content.end, ">") - text)};
}
