/* Parses and prints numbers, logical values and times, whatever the host's locale. */
#include "base/scalar.h"

#include "base/limits.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static bool read_digits(const char **cursor, long *value)
{
    if (!is_digit(**cursor))
        return false;
    for (*value = 0; is_digit(**cursor); ++*cursor) {
        *value = *value * 10 + (**cursor - '0');
        if (*value > MAX_COUNT)
            return false;
    }
    return true;
}

bool integer_parse(const char *text, long *value)
{
    while (is_space(*text))
        text++;
    bool negative = *text == '-';
    text += negative || *text == '+';
    if (!read_digits(&text, value))
        return false;
    *value = negative ? -*value : *value;
    return text_is_blank(text);
}

const char *integer_text(struct arena *arena, long value)
{
    return text_format(arena, "%ld", value);
}

const char *real_text(struct arena *arena, double value)
{
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    char *comma = strchr(digits, ','); /* the host may have set a locale */
    if (comma)
        *comma = '.';
    return text_concat(arena, digits, strpbrk(digits, ".e") ? "" : ".0");
}

bool logical_parse(const char *text, bool *value)
{
    static const char *const spellings[] = {"false", "true", "0", "1", "off", "on", "no", "yes"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcasecmp(text, spellings[i]) == 0) {
            *value = i % 2;
            return true;
        }
    return false;
}

bool duration_parse(const char *text, struct duration *duration)
{
    static const long unit[] = {HOUR, MINUTE, 1};
    static const enum duration_form forms[] = {DURATION_SECONDS, DURATION_HOURS_MINUTES,
                                               DURATION_FULL};
    *duration = (struct duration){.text = text};
    long number;
    if (!read_digits(&text, &number))
        return false;
    bool has_days = *text == '-';
    long seconds = has_days ? number * DAY : 0;
    if (has_days && (text++, !read_digits(&text, &number)))
        return false;
    size_t field = 0;
    seconds += has_days || *text == ':' ? number * unit[0] : number;
    while (*text == ':' && ++field < COUNT_OF(unit)) {
        text++;
        if (!read_digits(&text, &number))
            return false;
        seconds += number * unit[field];
    }
    if (*text || seconds > MAX_COUNT)
        return false;
    duration->form = has_days ? DURATION_DAYS : forms[field];
    duration->seconds = seconds;
    return true;
}

const char *duration_format(struct arena *arena, const char *format, long seconds)
{
    static const char letters[] = "HMS";
    const long fields[] = {seconds / HOUR, seconds / 60 % 60, seconds % 60};
    struct buffer text = {.arena = arena};
    for (; *format; format++) {
        if (*format != '%') {
            buffer_put(&text, *format);
            continue;
        }
        if (!is_one_of(*++format, letters))
            return NULL;
        long field = fields[strchr(letters, *format) - letters];
        if (field >= 100)
            buffer_add(&text, integer_text(arena, field / 100));
        buffer_append(&text, (char[]){(char)('0' + field / 10 % 10), (char)('0' + field % 10)}, 2);
    }
    return buffer_text(&text);
}

const char *duration_text(struct arena *arena, long seconds)
{
    return duration_format(arena, "%H:%M:%S", seconds);
}
