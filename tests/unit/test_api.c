/* The promises at the top of the public header. */
#include "unit.h"

#include <batchcfg/batchcfg.h>
#include <string.h>

static const char kelp[] = "<batch_system MACH='kelp' type='slurm'>\n"
                           "<directives><directive>--comment={{ case }}</directive></directives>\n"
                           "<queues><queue walltimemax='02:00:00'>tide</queue></queues>\n"
                           "</batch_system>";

struct fixture {
    batchcfg_site *site;
    batchcfg_case *values;
    batchcfg_diagnostics *diagnostics;
};

/* The file is in a block that has no final NUL, and is gone once the site is loaded. */
static batchcfg_site *load_kelp(void)
{
    char data[sizeof kelp - 1];
    memcpy(data, kelp, sizeof data);
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.files = &(batchcfg_file){"kelp.xml", data, sizeof data};
    options.file_count = 1;
    options.no_user_config = true;
    batchcfg_site *site;
    assert_int_equal(batchcfg_site_load(&options, NULL, &site), BATCHCFG_OK);
    return site;
}

static int set_up(void **state)
{
    static struct fixture fixture;
    fixture = (struct fixture){load_kelp(), batchcfg_case_new(), batchcfg_diagnostics_new()};
    batchcfg_case_set(fixture.values, "MACH", "kelp");
    batchcfg_case_set(fixture.values, "MAX_MPITASKS_PER_NODE", "8");
    batchcfg_case_set(fixture.values, "PROJECT", "sea");
    *state = &fixture;
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    batchcfg_site_free(fixture->site);
    batchcfg_case_free(fixture->values);
    batchcfg_diagnostics_free(fixture->diagnostics);
    *fixture = (struct fixture){0};
    return 0;
}

/* The status of resolving, which must hand back a plan only on success. */
static batchcfg_status status_with(struct fixture *fixture, const void *options)
{
    batchcfg_plan *plan = &(batchcfg_plan){0};
    batchcfg_status status =
        batchcfg_resolve(fixture->site, fixture->values, options, fixture->diagnostics, &plan);
    assert_int_equal(plan != NULL, status == BATCHCFG_OK);
    batchcfg_plan_free(plan);
    return status;
}

static void a_plan_outlives_its_site_and_case(void **state)
{
    struct fixture *fixture = *state;
    batchcfg_job_options options = BATCHCFG_JOB_OPTIONS_INIT;
    options.explain = true;
    batchcfg_plan *plan;
    assert_int_equal(batchcfg_resolve(fixture->site, fixture->values, &options, NULL, &plan), 0);
    tear_down(state);
    const batchcfg_directive *last = plan->directives[plan->directive_count - 1];
    assert_string_equal(last->text, "#SBATCH --comment=case");
    assert_string_equal(last->file, "kelp.xml");
    assert_int_equal(last->line, 2);
    assert_string_equal(plan->queue, "tide");
    assert_string_equal(plan->walltime, "02:00:00");
    assert_string_equal(plan->submit_args[plan->submit_arg_count - 1], "sea");
    assert_string_equal(plan->steps[0]->text, "machine kelp");
    batchcfg_plan_free(plan);
}

static void a_launcher_outlives_its_site_and_case(void **state)
{
    struct fixture *fixture = *state;
    batchcfg_case_set(fixture->values, "MPI_RUN_COMMAND", "run");
    batchcfg_launcher *launcher;
    assert_int_equal(batchcfg_launch(fixture->site, fixture->values, NULL, NULL, &launcher), 0);
    tear_down(state);
    assert_string_equal(launcher->command, "run ./model.exe");
    assert_string_equal(launcher->environment[0]->name, "OMP_NUM_THREADS");
    assert_string_equal(launcher->environment[0]->value, "1");
    batchcfg_launcher_free(launcher);
}

static void a_script_outlives_its_site_and_case(void **state)
{
    struct fixture *fixture = *state;
    batchcfg_file file = {"memory", "{{ batchdirectives }}\n{{ mach }}, and no further",
                          strlen("{{ batchdirectives }}\n{{ mach }}")};
    batchcfg_script *script;
    assert_int_equal(
        batchcfg_script_render(fixture->site, fixture->values, NULL, &file, NULL, &script), 0);
    tear_down(state);
    assert_string_equal(strrchr(script->text, '\n'), "\nkelp");
    assert_string_equal(script->job, "case.run");
    assert_string_equal(script->name, ".case.run");
    batchcfg_script_free(script);
}

static void a_submission_and_a_table_outlive_their_site(void **state)
{
    struct fixture *fixture = *state;
    batchcfg_submit_options options = BATCHCFG_SUBMIT_OPTIONS_INIT;
    options.dry_run = true;
    batchcfg_submission *submission;
    batchcfg_table *table;
    batchcfg_case_set(fixture->values, "MPI_RUN_COMMAND", "mpirun");
    assert_int_equal(
        batchcfg_submit(fixture->site, fixture->values, NULL, &options, NULL, &submission), 0);
    assert_int_equal(batchcfg_list(fixture->site, BATCHCFG_QUEUES, "kelp", NULL, &table), 0);
    tear_down(state);
    assert_string_equal(submission->jobs[1]->job, "case.st_archive");
    assert_non_null(strstr(submission->jobs[1]->command, "afterok:0"));
    assert_string_equal(table->cells[0], "kelp");
    assert_string_equal(table->cells[1], "tide");
    batchcfg_submission_free(submission);
    batchcfg_table_free(table);
}

static void diagnostics_add_up_and_own_their_text(void **state)
{
    struct fixture *fixture = *state;
    char text[] = "<batch_system type='a'><oops/></batch_system>";
    batchcfg_file file = {"bad.xml", text, strlen(text)};
    assert_int_equal(batchcfg_validate(&file, fixture->diagnostics), BATCHCFG_INVALID);
    const batchcfg_diagnostic *first = batchcfg_diagnostics_get(fixture->diagnostics, 0);
    memset(text, 0, sizeof text);
    batchcfg_case_set(fixture->values, "NTASKS", "many");
    assert_int_equal(status_with(fixture, NULL), BATCHCFG_INVALID);

    assert_string_equal(first->file, "bad.xml");
    assert_non_null(strstr(first->excerpt, "<oops/>"));
    assert_string_equal(batchcfg_diagnostics_get(fixture->diagnostics, 1)->rule, "bad-number");
    assert_null(batchcfg_diagnostics_get(fixture->diagnostics, 2));
}

static void a_case_copies_its_values_and_can_unset_them(void **state)
{
    struct fixture *fixture = *state;
    char value[] = "4";
    assert_int_equal(batchcfg_case_set(fixture->values, "NTASKS", value), BATCHCFG_OK);
    value[0] = '?';
    assert_int_equal(status_with(fixture, NULL), BATCHCFG_OK);
    assert_int_equal(batchcfg_case_set(fixture->values, "ntasks", value), BATCHCFG_OK);
    assert_int_equal(status_with(fixture, NULL), BATCHCFG_INVALID);
    assert_int_equal(batchcfg_case_set(fixture->values, "NTasks", NULL), BATCHCFG_OK);
    assert_int_equal(status_with(fixture, NULL), BATCHCFG_OK);
}

static void an_older_program_has_shorter_options(void **state)
{
    batchcfg_job_options options = {.struct_size = offsetof(batchcfg_job_options, workflow),
                                    .workflow = "past the end"};
    assert_int_equal(status_with(*state, &options), BATCHCFG_OK);
    options.struct_size = sizeof options;
    assert_int_equal(status_with(*state, &options), BATCHCFG_INVALID);
}

static void a_newer_program_may_not_ask_for_what_we_lack(void **state)
{
    struct {
        batchcfg_job_options known;
        size_t added;
    } options = {.known.struct_size = sizeof options};
    assert_int_equal(status_with(*state, &options), BATCHCFG_OK);
    options.added = 1;
    assert_int_equal(status_with(*state, &options), BATCHCFG_MISUSE);
}

static void options_must_make_sense(void **state)
{
    assert_int_equal(status_with(*state, &(batchcfg_job_options){0}), BATCHCFG_MISUSE);
    batchcfg_site *site;
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.file_count = 1;
    assert_int_equal(batchcfg_site_load(&options, NULL, &site), BATCHCFG_MISUSE);
    options.file_count = 0;
    options.srcroot = options.caseroot = ".";
    assert_int_equal(batchcfg_site_load(&options, NULL, &site), BATCHCFG_MISUSE);
    assert_null(site);
}

static void a_missing_argument_is_misuse(void **state)
{
    struct fixture *fixture = *state;
    const batchcfg_site *site = fixture->site;
    const batchcfg_status statuses[] = {
        batchcfg_site_load(NULL, NULL, NULL),
        batchcfg_validate(NULL, NULL),
        batchcfg_validate(&(batchcfg_file){0}, NULL),
        batchcfg_case_set(NULL, "A", "1"),
        batchcfg_case_set(fixture->values, NULL, "1"),
        batchcfg_case_set(fixture->values, "A B", "1"),
        batchcfg_resolve(NULL, NULL, NULL, NULL, &(batchcfg_plan *){NULL}),
        batchcfg_resolve(site, NULL, NULL, NULL, NULL),
        batchcfg_launch(site, NULL, NULL, NULL, NULL),
        batchcfg_script_render(site, NULL, NULL, NULL, NULL, NULL),
        batchcfg_submit(site, NULL, NULL, NULL, NULL, NULL),
        batchcfg_list(NULL, BATCHCFG_MACHINES, NULL, NULL, &(batchcfg_table *){NULL}),
        batchcfg_list(site, (batchcfg_subject)99, NULL, NULL, &(batchcfg_table *){NULL}),
        batchcfg_write_file(NULL, "", false, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        if (statuses[i] != BATCHCFG_MISUSE)
            fail_msg("call %zu: %s", i, batchcfg_status_text(statuses[i]));
}

static void an_unreadable_file_is_not_a_finding(void **state)
{
    (void)state;
    assert_int_equal(batchcfg_validate(&(batchcfg_file){.path = "absent.xml"}, NULL), BATCHCFG_IO);
}

static void a_quoted_word_is_whole_or_absent(void **state)
{
    (void)state;
    char word[10];
    assert_int_equal(batchcfg_shell_quote("it's", word, sizeof word), 9);
    assert_string_equal(word, "'it'\\''s'");
    assert_int_equal(batchcfg_shell_quote("it's", word, 9), 9);
    assert_string_equal(word, "");
    assert_int_equal(batchcfg_shell_quote("", NULL, sizeof word), 2);
    assert_int_equal(batchcfg_shell_quote(NULL, word, sizeof word), 0);
}

static void a_typo_finds_its_name(void **state)
{
    (void)state;
    const char *const names[] = {"debug", "regular", NULL};
    assert_ptr_equal(batchcfg_nearest_name("Regualr", names), names[1]);
    assert_null(batchcfg_nearest_name("premium", names));
    assert_null(batchcfg_nearest_name(NULL, names));
    assert_null(batchcfg_nearest_name("debug", NULL));
}

#define SITE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(a_plan_outlives_its_site_and_case),
        SITE_TEST(a_launcher_outlives_its_site_and_case),
        SITE_TEST(a_script_outlives_its_site_and_case),
        SITE_TEST(a_submission_and_a_table_outlive_their_site),
        SITE_TEST(diagnostics_add_up_and_own_their_text),
        SITE_TEST(a_case_copies_its_values_and_can_unset_them),
        cmocka_unit_test(a_quoted_word_is_whole_or_absent),
        cmocka_unit_test(a_typo_finds_its_name),
        SITE_TEST(an_older_program_has_shorter_options),
        SITE_TEST(a_newer_program_may_not_ask_for_what_we_lack),
        SITE_TEST(options_must_make_sense),
        SITE_TEST(a_missing_argument_is_misuse),
        cmocka_unit_test(an_unreadable_file_is_not_a_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
