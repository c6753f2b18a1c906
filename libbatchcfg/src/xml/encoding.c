#include "xml/encoding.h"

#include "base/guard.h"
#include "base/limits.h"
#include "base/scalar.h"

#include <errno.h>
#include <iconv.h>
#include <strings.h>

#define HELP "save it as UTF-8"

enum { MOST_BYTES_PER_CHARACTER = 4 };

/* From a byte order mark, or from the width of the first character. NULL if neither tells. */
static const char *evident_encoding(const struct source *source)
{
    static const struct {
        const char *start;
        size_t length;
        const char *name;
    } signs[] = {
        {"\xef\xbb\xbf", 3, "UTF-8"}, {"\xff\xfe\0\0", 4, "UTF-32LE"},
        {"<\0\0\0", 4, "UTF-32LE"},   {"\0\0\xfe\xff", 4, "UTF-32BE"},
        {"\0\0\0<", 4, "UTF-32BE"},   {"\xff\xfe", 2, "UTF-16LE"},
        {"<\0", 2, "UTF-16LE"},       {"\xfe\xff", 2, "UTF-16BE"},
        {"\0<", 2, "UTF-16BE"},       {"\x4c\x6f\xa7\x94", 4, "IBM037"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (source->size >= signs[i].length &&
            memcmp(source->text, signs[i].start, signs[i].length) == 0)
            return signs[i].name;
    return NULL;
}

/* NULL if there is none. A declaration that is malformed is left for the parser to name. */
static const char *declared_encoding(struct arena *arena, const char *text)
{
    if (!text_starts(text, "<?xml") || !is_space(text[strlen("<?xml")]))
        return NULL;
    const char *at = memmem(text, strcspn(text, ">"), "encoding", strlen("encoding"));
    if (!at)
        return NULL;
    at += strlen("encoding");
    at += strspn(at, WHITESPACE "=");
    if (!is_one_of(*at++, "'\""))
        return NULL;
    size_t length = 0;
    while (is_word(at[length]) || is_one_of(at[length], ".-"))
        length++;
    return length > 0 ? text_slice(arena, at, length) : NULL;
}

static void close_converter(void *converter)
{
    iconv_close(converter);
}

static iconv_t open_converter(struct arena *arena, struct findings *findings,
                              const struct source *source, const char *name)
{
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1) {
        if (errno == ENOMEM)
            guard_raise(BATCHCFG_NO_MEMORY);
        refuse(findings, &(struct place){.source = source}, "encoding", HELP,
               "the encoding %.100s is not supported", name);
    }
    arena_defer(arena, close_converter, converter);
    return converter;
}

static void convert(struct arena *arena, struct findings *findings, struct source *source,
                    const char *name)
{
    const struct place file = {.source = source};
    size_t room = (size_t)least((long)source->size * MOST_BYTES_PER_CHARACTER, MAX_FILE_SIZE);
    size_t left = source->size;
    char *in = (char *)source->text;
    char *text = arena_alloc(arena, room + 1);
    char *end = text;
    size_t result = iconv(open_converter(arena, findings, source, name), &in, &left, &end, &room);
    if (result == (size_t)-1 && errno == E2BIG)
        refuse(findings, &file, "limit", NULL,
               "as UTF-8, the file is larger than the limit of %d MiB", MAX_FILE_SIZE >> 20);
    if (result == (size_t)-1 || (text_starts(source->text, "<?xml") && *text != '<'))
        refuse(findings, &file, "encoding", HELP, "the file's bytes are not valid %s", name);
    size_t size = (size_t)(end - text);
    source->transcoded = size != source->size || memcmp(text, source->text, size) != 0;
    source->text = text;
    source->size = size;
}

enum encoding source_decode(struct arena *arena, struct findings *findings, struct source *source)
{
    const char *name = evident_encoding(source);
    if (!name)
        name = text_or(declared_encoding(arena, source->text), "UTF-8");
    if (strcasecmp(name, "ISO-8859-1") == 0)
        return ENCODING_LATIN1;
    if (strcasecmp(name, "UTF-8") != 0)
        convert(arena, findings, source, name);
    return ENCODING_UTF8;
}
