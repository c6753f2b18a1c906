/* The evaluator of plain shell. tests/cli/test_evaluator.py holds it against the real bash. */
#include "inner.h"
#include "shell/evaluate.h"

static const char *query(void *context, const char *name)
{
    (void)context;
    return text_equal(name, "TASKS") ? "112" : NULL;
}

/* A call that may not be made is noted with a ?, as is each part of it that is unknown. */
static int note_call(void *calls, const struct shell_call *call)
{
    buffer_format(calls, "%s%s;", call->is_certain ? "" : "?",
                  text_replace(arena, strings_join(arena, &call->words, " "), UNKNOWN_TEXT, "?"));
    return UNKNOWN_STATUS;
}

static struct shell_result evaluate(const char *code)
{
    return shell_evaluate(arena, code, &(struct shell_world){.query = query});
}

static void it_gives_what_bash_gives(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"echo 256/`./xmlquery --value TASKS`|bc", "2\n"},
        {"./xmlquery TASKS --value", "112"},
        {"n=112; if [[ $n > 56 ]]; then echo \"64-$n\"|bc; else echo 8; fi; ", "8\n"},
        {"echo $((010 + 0x10)); echo 010 + 1 | bc", "24\n11\n"},
        {"echo $((-2**2)) $((-7/2)) $((-7%2)) $((2**3**2))", "4 -3 -1 512\n"},
        {"a=1+2; echo $((a * 2)) $(($a * 2))", "6 5\n"},
        {"echo $((0 && 1/0)) $((1 ? 2 : 1/0))", "0 2\n"},
        {"c=`expr 272 / 64`; expr $c \\* 4; expr 1 - 1 || echo zero", "16\n0\nzero\n"},
        {"a='x  y'; echo $a \"$a\" '' $(echo) z", "x y x  y  z\n"},
        {"echo --distribution=*:block; echo 2*3|bc", "--distribution=*:block\n6\n"},
        {"a=1; (a=2); echo 1 | { a=3; }; echo $a", "1\n"},
        {"f() { echo in; }; f; bc <<< 2^10 # no more", "in\n1024\n"},
        {"[ 010 -eq 10 ] && [[ 010 -eq 8 ]] && echo both", "both\n"},
        {"a='g*'; [[ gnu == $a && gnu != \"$a\" ]] && echo -n yes", "yes"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct shell_result result = evaluate(rows[i][0]);
        assert_string_equal(text_or(result.obstacle, result.output), rows[i][1]);
        assert_int_equal(result.status, 0);
    }
    assert_int_equal(evaluate("[ 1 -gt 2 ] && echo a").status, 1);
    assert_int_equal(evaluate("exit 3; nproc").status, 3);
}

static void it_says_what_it_cannot_know(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"echo $HOME", "$HOME"},
        {"echo `nproc`", "runs 'nproc'"},
        {"./xmlquery --value OTHER", "OTHER"},
        {"./xmlquery TASKS", "./xmlquery TASKS"},
        {"echo 2 * 3 | bc", "names of files"},
        {"echo ~ {1,2}", "expansion ~"},
        {"echo 1/0 | bc", "divides by zero"},
        {"echo 'scale=2; 1/3' | bc", "scale=2"},
        {"echo 1/3 | bc -l", "bc -l"},
        {"echo -n 1 | bc", "runs 'bc'"},
        {"echo $((9223372036854775807 + 1))", "out of range"},
        {"echo $((08))", "08"},
        {"a=; [ $a -gt 1 ]", "test"},
        {"[[ a < B ]]", "locale"},
        {"[ -f a ]", "-f"},
        {"echo 1 > a", "writes to a file"},
        {"RANDOM=1; echo $RANDOM", "sets RANDOM"},
        {"IFS=,", "IFS"},
        {"echo 1 &", "syntax"},
        {"if true; then echo 1", "ends too early"},
        {"if false; then [[ 1 -t 2 ]]; fi", "syntax"},
        {"while true; do :; done", "steps"},
        {"a=x; while true; do a=$a$a; done", "steps"},
        {"f() { f; }; f", "deeper"},
        {"a=a; echo $((a))", "deeper"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *obstacle = text_or(evaluate(rows[i][0]).obstacle, "");
        if (!strstr(obstacle, rows[i][1]))
            fail_msg("%s: '%s' lacks '%s'", rows[i][0], obstacle, rows[i][1]);
    }
    assert_true(evaluate("[ -z \"$A\" ] && echo $((B + 1))").lacks_only_variables);
    assert_false(evaluate("echo $A | cat").lacks_only_variables);
}

static void what_depends_on_the_unknown_is_uncertain(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"if [ $X = 1 ]; then a; else b; fi; c", "?a;?b;c;"},
        {"n=1; a && n=2; b $n x$X", "a;b ? x?;"},
        {"a || exit; b", "a;?b;"},
        {"a || exit 1; b", "a;b;"},
        {"(a || exit 1; b); c", "a;?b;c;"},
        {"for n in 1 2; do a && break; b $n; done; c", "a;?b 1;?a;?b ?;c;"},
        {"for n in 1 2; do a && continue; b; done", "a;?b;a;?b;"},
        {"n=1; for f in $X; do a $n; n=2; done", "?a 1;?a ?;"},
        {"case $X in 1) a;; *) b;; esac", "?a;?b;"},
        {"n=1; . file; a $n", ". file;a ?;"},
        {"alias A='x/a'; A 1", "?x/a ?;"},
        {"cat <<E >f\nb\nE\nc", "> f;cat;c;"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct buffer calls = {.arena = arena};
        shell_evaluate(arena, rows[i][0], &(struct shell_world){&calls, .call = note_call});
        assert_string_equal(buffer_text(&calls), rows[i][1]);
    }
}

static void it_notices_numbers_that_are_compared_as_text(void **state)
{
    (void)state;
    assert_string_equal(evaluate("a || [[ $X < $Y ]]").text_comparison, "<");
    assert_string_equal(evaluate("[ $X > 56 ]").text_comparison, ">");
    assert_null(evaluate("[[ $X > gnu ]]; (( X > 56 )); [ $X ] > /dev/null").text_comparison);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(it_gives_what_bash_gives),
        ARENA_TEST(it_says_what_it_cannot_know),
        ARENA_TEST(what_depends_on_the_unknown_is_uncertain),
        ARENA_TEST(it_notices_numbers_that_are_compared_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
