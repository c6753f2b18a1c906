/* Strings in an arena. Character classes are ASCII, whatever the host's locale. */
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define DIGITS "0123456789"
#define WHITESPACE " \t\r\n"

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_word(char c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

static inline bool is_control(char c)
{
    return (unsigned char)c < ' ' || c == 0x7f;
}

static inline bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* Either may be NULL. */
static inline bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static inline bool text_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline const char *text_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

/* Whether a list of words between spaces or commas holds this one. Either may be NULL. */
bool words_hold(const char *words, const char *word);

/* The next word in such a list, from `from` on, that is `word` or, with `prefix`, starts so. */
const char *words_find(const char *words, const char *from, const char *word, bool prefix);

/* Whether a name occurs in a text, and not as part of a longer one. */
bool text_holds_word(const char *text, const char *word);

bool text_ends(const char *text, const char *suffix);
bool text_is_blank(const char *text); /* true of NULL */
bool text_is_utf8(const char *text);
size_t text_word_length(const char *text);

/* Letters, digits and underscores, not starting with a digit. */
bool text_is_name(const char *text);

char *text_slice(struct arena *arena, const char *start, size_t length);
const char *text_copy(struct arena *arena, const char *text); /* NULL stays NULL */
const char *text_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
const char *text_vformat(struct arena *arena, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

/* Such as "1 task" or "2 tasks". */
const char *text_count(struct arena *arena, long count, const char *noun);

const char *text_concat(struct arena *arena, const char *first, const char *second);
const char *text_replace(struct arena *arena, const char *text, const char *old, const char *with);

/* These may return their argument. */
const char *text_trim(struct arena *arena, const char *text);
const char *text_squeeze(struct arena *arena, const char *text); /* trimmed, with single spaces */
const char *text_upper(struct arena *arena, const char *text);
const char *text_lower(struct arena *arena, const char *text);

/* Safe for a terminal and for JSON: controls but newline, and bytes that are not UTF-8, go. */
const char *text_printable(struct arena *arena, const char *text);

/* A string being built. Start it as `{.arena = arena}`. */
struct buffer {
    struct arena *arena;
    char *data;
    size_t length;
    size_t capacity;
};

void buffer_append(struct buffer *buffer, const char *start, size_t length);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_put(struct buffer *buffer, char c);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds `text` with a backslash before each of the `special` characters. */
void buffer_escape(struct buffer *buffer, const char *text, const char *special);
const char *buffer_text(const struct buffer *buffer);
