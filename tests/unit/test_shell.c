#include "base/shell.h"
#include "inner.h"

static void splitting_removes_quotes_and_expands_nothing(void **state)
{
    (void)state;
    string_list words = {0};
    assert_true(shell_split(arena, " a\\ b  c'd e'\"\\\"\\f\" '' $HOME\n", &words));
    assert_string_equal(strings_join(arena, &words, "|"), "a b|cd e\"\\f||$HOME");
    assert_false(shell_split(arena, "a 'b", &words));
}

static void a_quoted_word_splits_back_to_itself(void **state)
{
    (void)state;
    static const char *const texts[] = {"", "a b", "'", "\"'\\", "$(a)", "a\nb"};
    assert_string_equal(shell_quote(arena, "--time=1:00"), "--time=1:00");
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        string_list words = {0};
        assert_true(shell_split(arena, shell_quote(arena, texts[i]), &words));
        assert_int_equal(words.count, 1);
        assert_string_equal(strings_join(arena, &words, ""), texts[i]);
    }
}

/* How $a'b is written after this code, or "refused". */
static const char *after(const char *code)
{
    struct shell_writer writer = {.out = {.arena = arena}};
    buffer_add(&writer.out, code);
    return shell_write_text(&writer, "$a'b") ? buffer_text(&writer.out) + strlen(code) : "refused";
}

static void text_is_written_for_the_quoting_that_is_open(void **state)
{
    (void)state;
    assert_string_equal(after("echo "), "'$a'\\''b'");
    assert_string_equal(after("echo '"), "$a'\\''b");
    assert_string_equal(after("echo \""), "\\$a'b");
    assert_string_equal(after("echo \"$(cat "), "'$a'\\''b'");
    assert_string_equal(after("# it's\necho "), "'$a'\\''b'");
    assert_string_equal(after("cat <<END\n"), "\\$a'b");
    assert_string_equal(after("cat <<'END'\n"), "$a'b");
    assert_string_equal(after("cat <<END\n\"\nEND\necho "), "'$a'\\''b'");
}

static void text_is_refused_where_no_quoting_is_sure(void **state)
{
    (void)state;
    static const char *const codes[] = {"echo `", "echo $((", "echo ${a:-", "echo \\", "echo $'"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        assert_string_equal(after(codes[i]), "refused");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(splitting_removes_quotes_and_expands_nothing),
        ARENA_TEST(a_quoted_word_splits_back_to_itself),
        ARENA_TEST(text_is_written_for_the_quoting_that_is_open),
        ARENA_TEST(text_is_refused_where_no_quoting_is_sure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
