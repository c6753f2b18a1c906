/* Times and numbers. The first line is one of them, and the rest is a walltime_format. */
#include "harness.h"

#include "base/limits.h"
#include "base/scalar.h"

#include <stdlib.h>

static void check_time(struct arena *arena, const char *text, const char *format)
{
    struct duration time;
    struct duration again;
    if (!duration_parse(text, &time))
        return;
    REQUIRE(time.form != DURATION_ABSENT && time.seconds >= 0 && time.seconds <= MAX_COUNT);
    REQUIRE(duration_parse(duration_text(arena, time.seconds), &again));
    REQUIRE(again.form == DURATION_FULL && again.seconds == time.seconds);
    const char *formatted = duration_format(arena, format, time.seconds);
    REQUIRE(formatted ? !strchr(formatted, '%') : strchr(format, '%') != NULL);
}

static void check_integer(struct arena *arena, const char *text)
{
    long number;
    long again;
    if (!integer_parse(text, &number))
        return;
    REQUIRE(number == strtol(text, NULL, 10) && labs(number) <= MAX_COUNT);
    REQUIRE(integer_parse(integer_text(arena, number), &again) && again == number);
}

void fuzz_one(const struct input *input)
{
    const char *format = input->text;
    const char *text = take_line(input->arena, &format);
    check_time(input->arena, text, format);
    check_integer(input->arena, text);
}
