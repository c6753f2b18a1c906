/* Scans XML text without a parser. */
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
    if (*at != '<')
        return stretch.kind == XML_VALUE
                   ? xml_stretch_at(XML_TAG, at + 1, 0)
                   : xml_stretch_at(*at == '>' ? XML_TEXT : XML_VALUE, at + 1, *at);
    if (text_starts(at, "<!--"))
        return xml_stretch_at(XML_COMMENT, at + strlen("<!--"), 0);
    if (text_starts(at, "<![CDATA["))
        return xml_stretch_at(XML_CDATA, at + strlen("<![CDATA["), 0);
    return xml_stretch_at(XML_TAG, at + 1, 0);
}

/* ---- Telling batchcfg's formats from other files ---- */

bool format_has_element(const char *name)
{
    return *name &&
           words_hold(
               "config_batch batch_system overlay batch_jobs config_machines machine rules "
               "config_workflow workflow_jobs compsets compset file config_pes pesinfo "
               "grid_data grids model_grid domains gridmaps entry_id files definitions_variables "
               "expectations config_test testlist",
               name);
}

/* Markup is ASCII in any encoding, once a BOM and the NULs of a wide one are left out. */
static const char *ascii_of(struct arena *arena, const char *text, size_t size)
{
    if (*text == '<' && strlen(text) == size) /* nearly always, and the file may be large */
        return text;
    char *ascii = arena_alloc(arena, size + 1);
    for (size_t from = 0, to = 0; from < size; from++)
        if (text[from] > 0 && (unsigned char)text[from] < 0x80)
            ascii[to++] = text[from];
    return ascii;
}

/* The end of the comment, declaration or "]>" of a DOCTYPE at `at`, or NULL if there is none. */
static const char *past_preamble(const char *at)
{
    if (!text_starts(at, "<?") && !text_starts(at, "<!") && *at != ']')
        return NULL;
    return past_mark(at, text_starts(at, "<!--") ? "-->" : ">");
}

const char *root_name(struct arena *arena, const char *text, size_t size)
{
    const char *at = ascii_of(arena, text, size);
    for (const char *next; (next = past_preamble(at += strspn(at, WHITESPACE)));)
        at = next;
    return *at == '<' ? text_slice(arena, at + 1, strcspn(at + 1, WHITESPACE "/>")) : "";
}

bool format_is_ours(struct arena *arena, const char *text, size_t size)
{
    return format_has_element(root_name(arena, text, size));
}
