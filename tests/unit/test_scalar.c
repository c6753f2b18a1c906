#include "base/scalar.h"
#include "inner.h"

#include <limits.h>

static void integers(void **state)
{
    (void)state;
    static const char *const bad[] = {"", "-", "1.0", "1e3", "0x10", "1 2", "99999999999999999999"};
    long value;
    assert_true(integer_parse(" -042\n", &value));
    assert_int_equal(value, -42);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(integer_parse(bad[i], &value));
}

static void numbers_print_as_in_python(void **state)
{
    (void)state;
    assert_string_equal(integer_text(arena, 0), "0");
    assert_string_equal(integer_text(arena, LONG_MIN), "-9223372036854775808");
    assert_string_equal(real_text(arena, 2), "2.0");
    assert_string_equal(real_text(arena, 0.1), "0.1");
    assert_string_equal(real_text(arena, 1.0 / 3), "0.3333333333333333");
}

static void logicals(void **state)
{
    (void)state;
    bool value;
    assert_true(logical_parse("On", &value) && value);
    assert_true(logical_parse("NO", &value) && !value);
    assert_false(logical_parse("2", &value));
    assert_false(logical_parse("", &value));
}

static void assert_time(const char *text, enum duration_form form, long seconds)
{
    struct duration time;
    assert_true(duration_parse(text, &time));
    assert_int_equal(time.form, form);
    assert_int_equal(time.seconds, seconds);
}

static void times(void **state)
{
    (void)state;
    static const char *const bad[] = {"", "1:", ":1", "1:2:3:4", "-1", "1-", "30m", "999999999:00"};
    assert_time("90", DURATION_SECONDS, 90);
    assert_time("01:30", DURATION_HOURS_MINUTES, 5400);
    assert_time("0:90:01", DURATION_FULL, 5401);
    assert_time("1-02", DURATION_DAYS, 26 * 3600);
    assert_time("1-02:30", DURATION_DAYS, 26 * 3600 + 1800);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(duration_parse(bad[i], &(struct duration){0}));
}

static void time_formats(void **state)
{
    (void)state;
    assert_string_equal(duration_text(arena, 120 * 3600 + 61), "120:01:01");
    assert_string_equal(duration_format(arena, "%Mm", 24 * 3600), "00m");
    assert_null(duration_format(arena, "%D-%H", 1));
    assert_null(duration_format(arena, "%H%", 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(integers),     ARENA_TEST(numbers_print_as_in_python),
        ARENA_TEST(logicals),     ARENA_TEST(times),
        ARENA_TEST(time_formats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
