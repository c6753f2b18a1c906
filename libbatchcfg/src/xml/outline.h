/* Where things lie in a file's text.
 *
 * libxml2 knows only the line on which a start tag ends. Carets and in-place fixes need offsets, so
 * the text is scanned for its markup. This finds things; it never decides what they mean. */
#pragma once

#include "xml/tree.h"

/* The markup of a file and its includes, which share the limits. */
struct xml_tally {
    size_t elements; /* and pragmas */
    size_t attributes;
};

struct outline {
    LIST(uint32_t) tags; /* the offset of each start tag, in order */
    LIST(struct outline_pragma {
        struct xml_pragma pragma;
        size_t next_tag;
    }) pragmas;
};

#define NO_TAG SIZE_MAX

_Noreturn void refuse_doctype(struct findings *findings, const struct place *at);

/* Copes with malformed text, and refuses a DOCTYPE or more markup than the limits allow.
 * It adds what it finds to `tally`. */
struct outline outline_scan(struct arena *arena, struct findings *findings,
                            const struct source *source, struct xml_tally *tally);

/* The place of an attribute's name or, without that attribute, of the element. */
struct place xml_attribute_place(const struct xml_node *node, const char *name);

/* The text between an attribute's quotes. */
struct span xml_value_span(const struct xml_node *node, const char *name);

/* For an element without child elements: what lies between its tags, and the whole of it. */
struct span xml_content_span(const struct xml_node *node);
struct span xml_element_span(const struct xml_node *node);
