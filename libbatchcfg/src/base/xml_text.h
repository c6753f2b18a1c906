/* Scans text that need not be well-formed XML: for its tags, values and comments, and for whether
 * it is in one of our formats. */
#pragma once

#include "base/findings.h"

/* A stretch of text that is all of one kind, without the marks that open and close it. A processing
 * instruction counts as a tag, and a tag is broken by each value in it. */
struct xml_stretch {
    enum xml_stretch_kind { XML_TEXT, XML_TAG, XML_VALUE, XML_CDATA, XML_COMMENT } kind;
    const char *start;
    const char *end; /* where the closing mark or the file's end is */
    char quote;      /* of a value */
};

/* `quote` matters only for a value. */
struct xml_stretch xml_stretch_at(enum xml_stretch_kind kind, const char *start, char quote);
struct xml_stretch xml_stretch_after(struct xml_stretch stretch); /* which must not end the file */

/* What follows the first `terminator`, or else the end of the text. */
const char *past_mark(const char *text, const char *terminator);

/* Whether an element of this name can be the root of one of our files, or of a part of one. */
bool format_has_element(const char *name);

/* Whether a text starts as one of our files does. It need not be well-formed. */
bool format_is_ours(struct arena *arena, const char *text, size_t size);

/* The name of that first element, or "". */
const char *root_name(struct arena *arena, const char *text, size_t size);
