#include "base/xml_text.h"

#include "base/text.h"

/* Not strstr, which under AddressSanitizer measures all the rest of the file at each call. */
static const char *up_to(const char *text, const char *terminator)
{
    const char first[] = {*terminator, '\0'};
    while (*(text += strcspn(text, first)) && !text_starts(text, terminator))
        text++;
    return text;
}

const char *past_mark(const char *text, const char *terminator)
{
    text = up_to(text, terminator);
    return *text ? text + strlen(terminator) : text;
}

/* A tag that holds a "<" is malformed, and is taken to end there. */
static const char *stretch_end(enum xml_stretch_kind kind, const char *start, char quote)
{
    if (kind == XML_COMMENT || kind == XML_CDATA)
        return up_to(start, kind == XML_COMMENT ? "-->" : "]]>");
    if (kind == XML_VALUE)
        return start + strcspn(start, quote == '"' ? "\"<" : "'<");
    return start + strcspn(start, kind == XML_TAG ? "\"'<>" : "<");
}

struct xml_stretch xml_stretch_at(enum xml_stretch_kind kind, const char *start, char quote)
{
    return (struct xml_stretch){kind, start, stretch_end(kind, start, quote), quote};
}

struct xml_stretch xml_stretch_after(struct xml_stretch stretch)
{
    const char *at = stretch.end;
    if (stretch.kind == XML_COMMENT || stretch.kind == XML_CDATA)
        return xml_stretch_at(XML_TEXT, past_mark(at, ">"), 0);
    if (text_starts(at, "<!--"))
        return xml_stretch_at(XML_COMMENT, at + strlen("<!--"), 0);
    if (text_starts(at, "<![CDATA["))
        return xml_stretch_at(XML_CDATA, at + strlen("<![CDATA["), 0);
    if (*at == '<' || stretch.kind == XML_VALUE)
        return xml_stretch_at(XML_TAG, at + 1, 0);
    return xml_stretch_at(*at == '>' ? XML_TEXT : XML_VALUE, at + 1, *at);
}
