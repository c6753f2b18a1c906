/* Tests, builds and changes strings. */
#include "base/text.h"

#include "base/guard.h"

#include <stdint.h>
#include <stdio.h>

const char *words_find(const char *words, const char *from, const char *word, bool prefix)
{
    if (!words || !word || !*word)
        return NULL;
    for (const char *at = from; (at = strstr(at, word)); at++) {
        char next = at[strlen(word)];
        if ((at == words || is_one_of(at[-1], " ,")) && (prefix || !next || is_one_of(next, " ,")))
            return strpbrk(word, " ,") ? NULL : at;
    }
    return NULL;
}

bool words_hold(const char *words, const char *word)
{
    return words_find(words, words, word, false) != NULL;
}

bool text_holds_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if ((at == text || !is_word(at[-1])) && !is_word(at[strlen(word)]))
            return true;
    return false;
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

bool text_is_blank(const char *text)
{
    while (text && is_space(*text))
        text++;
    return !text || !*text;
}

size_t text_word_length(const char *text)
{
    size_t length = 0;
    while (is_word(text[length]))
        length++;
    return length;
}

bool text_is_name(const char *text)
{
    return *text && !is_digit(*text) && !text[text_word_length(text)];
}

/* The length of the UTF-8 character at `text`, or 0 if it is not one. */
static inline size_t character_length(const char *text)
{
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    size_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    unsigned code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

bool text_is_utf8(const char *text)
{
    for (size_t length; *text; text += length) {
        length = character_length(text);
        if (length == 0)
            return false;
    }
    return true;
}

const char *text_printable(struct arena *arena, const char *text)
{
    char *copy = text_slice(arena, text, strlen(text));
    for (char *at = copy; *at;) {
        size_t length = character_length(at);
        if (length == 0 || (is_control(*at) && *at != '\n'))
            *at = is_space(*at) ? ' ' : '?';
        at += length ? length : 1;
    }
    return copy;
}

char *text_slice(struct arena *arena, const char *start, size_t length)
{
    char *slice = arena_reserve(arena, length + 1);
    slice[length] = '\0';
    return memcpy(slice, start, length);
}

const char *text_copy(struct arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

const char *text_vformat(struct arena *arena, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, again);
    va_end(again);
    if (length < 0)
        guard_raise(BATCHCFG_NO_MEMORY);
    if ((size_t)length < sizeof small)
        return text_copy(arena, small);
    char *large = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(large, (size_t)length + 1, format, arguments);
    return large;
}

const char *text_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *text_count(struct arena *arena, long count, const char *noun)
{
    return text_format(arena, "%ld %s%s", count, noun, count == 1 ? "" : "s");
}

const char *text_concat(struct arena *arena, const char *first, const char *second)
{
    size_t head = strlen(first);
    size_t tail = strlen(second) + 1;
    char *joined = arena_reserve(arena, head + tail);
    memcpy(mempcpy(joined, first, head), second, tail);
    return joined;
}

const char *text_replace(struct arena *arena, const char *text, const char *old, const char *with)
{
    struct buffer result = {.arena = arena};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_append(&result, text, (size_t)(found - text));
        buffer_add(&result, with);
    }
    buffer_add(&result, text);
    return buffer_text(&result);
}

const char *text_trim(struct arena *arena, const char *text)
{
    while (is_space(*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && is_space(text[length - 1]))
        length--;
    return text[length] ? text_slice(arena, text, length) : text;
}

const char *text_squeeze(struct arena *arena, const char *text)
{
    char *squeezed = arena_alloc(arena, strlen(text) + 1);
    char *end = squeezed;
    for (; *text; text++)
        if (!is_space(*text))
            *end++ = *text;
        else if (end > squeezed && text[1] && !is_space(text[1]))
            *end++ = ' ';
    return squeezed;
}

static const char *change_case(struct arena *arena, const char *text, char from, char to)
{
    char *copy = text_slice(arena, text, strlen(text));
    for (char *at = copy; *at; at++)
        if (*at >= from && *at <= from + ('z' - 'a'))
            *at = (char)(*at - from + to);
    return copy;
}

const char *text_upper(struct arena *arena, const char *text)
{
    return change_case(arena, text, 'a', 'A');
}

const char *text_lower(struct arena *arena, const char *text)
{
    return change_case(arena, text, 'A', 'a');
}

void buffer_append(struct buffer *buffer, const char *start, size_t length)
{
    size_t needed = buffer->length + length + 1;
    if (!buffer->data || needed > buffer->capacity) {
        size_t capacity = needed + buffer->length + 48;
        char *larger = arena_reserve(buffer->arena, capacity);
        if (buffer->data)
            memcpy(larger, buffer->data, buffer->length);
        buffer->data = larger;
        buffer->capacity = capacity;
    }
    memcpy(buffer->data + buffer->length, start, length);
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_put(struct buffer *buffer, char c)
{
    buffer_append(buffer, &c, 1);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_add(buffer, text_vformat(buffer->arena, format, arguments));
    va_end(arguments);
}

void buffer_escape(struct buffer *buffer, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            buffer_put(buffer, '\\');
        buffer_put(buffer, *text);
    }
}

const char *buffer_text(const struct buffer *buffer)
{
    return text_or(buffer->data, "");
}
