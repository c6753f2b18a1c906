#include "inner.h"
#include "scheduler/options.h"

/* Each option of the text, as key=value. */
static const char *outline(const char *type, const char *text)
{
    option_list options = options_parse(arena, scheduler_by_type(type), text);
    string_list parts = {0};
    FOR_EACH (struct option, option, options)
        LIST_PUSH(
            arena, parts,
            text_format(arena, "%s=%s", text_or(option->key, "?"), text_or(option->value, "")));
    return strings_join(arena, &parts, " ");
}

static enum option_fault last_fault(const char *text)
{
    option_list options = options_parse(arena, &scheduler_slurm, text);
    return LIST_LAST(options).fault;
}

static void every_spelling_has_one_key(void **state)
{
    (void)state;
    assert_string_equal(outline("slurm", "-N4 --nodes 5"), "--nodes=4 --nodes=5");
    assert_string_equal(outline("nersc_slurm", "--part=a -p 'b c'"),
                        "--partition=a --partition=b c");
    assert_string_equal(outline("lsf", "-nnodes 2 -n 3"), "-nnodes=2 -n=3");
    assert_string_equal(outline("pbs", "-l select=2:ncpus=4,place=excl"),
                        "-l:select=2:ncpus=4 -l:place=excl");
}

static void faults_are_those_of_sbatch(void **state)
{
    (void)state;
    assert_int_equal(last_fault("--exclusive=user"), OPTION_FINE);
    assert_int_equal(last_fault("--exclusive user"), OPTION_STRAY_WORD);
    assert_int_equal(last_fault("--cpu-bind=cores"), OPTION_UNKNOWN);
    assert_int_equal(last_fault("--tim=5"), OPTION_AMBIGUOUS);
    assert_int_equal(last_fault("--account"), OPTION_NO_VALUE);
    assert_int_equal(last_fault("--hold=1"), OPTION_UNWANTED_VALUE);
    assert_int_equal(last_fault("-J 'a"), OPTION_OPEN_QUOTE);
}

static const char *written(const struct scheduler *scheduler, const char *start, const char *text)
{
    struct buffer directive = {.arena = arena};
    buffer_add(&directive, start);
    return scheduler_write_text(scheduler, &directive, text) ? buffer_text(&directive) : "refused";
}

static void text_in_a_directive(void **state)
{
    (void)state;
    assert_string_equal(written(&scheduler_slurm, "-J ", "a#b"), "-J \"a#b\"");
    assert_string_equal(written(&scheduler_slurm, "-J '", "a'b"), "-J 'a\\'b");
    assert_string_equal(written(&scheduler_slurm, "-J ", "a\nb"), "refused");
    assert_string_equal(written(scheduler_by_prefix("# flux:"), "-J ", "a b"), "-J 'a b'");
    assert_string_equal(written(&scheduler_lsf, "-J ", "a b"), "refused");
    assert_string_equal(written(NULL, "-J ", "a.b"), "-J a.b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(every_spelling_has_one_key),
        ARENA_TEST(faults_are_those_of_sbatch),
        ARENA_TEST(text_in_a_directive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
