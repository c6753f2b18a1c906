/* Tests by name and their suites, in the miniature checkout. */
#include "harness/harness.h"

#include <stdio.h>
#include <string.h>

#define INDEX "cime_config/config_files.xml"
#define SUITES "cime_config/tests.py"
#define MODS "components/air/cime_config/testmods_dirs/air/"
#define BATCH "cime_config/machines/config_batch.xml"
/* 24 tasks of 2 threads in ATM, and 16 of 1 in OCN after them. */
#define FINE ".c16_l9_o1.Coupled"
#define NAMED(name) .values = "TEST_NAME=" name
#define BAD(...) REFUSED("bad-test", __VA_ARGS__)
#define BAD_AT(column, ...) REFUSED("bad-test:1:" #column, __VA_ARGS__)

static void copy_checkout(const char *top)
{
    char **files =
        words_of(INDEX " " SUITES " " BATCH " " MODS "wide/shell_commands Externals.cfg "
                       "cime_config/config_grids.xml cime_config/config_compsets.xml "
                       "cime_config/config_pes.xml cime_config/machines/config_machines.xml "
                       "driver/cime_config/config_component.xml driver/cime_config/config_pes.xml "
                       "components/air/cime_config/config_component.xml "
                       "components/air/cime_config/config_compsets.xml "
                       "components/air/cime_config/config_pes.xml");
    for (; *files; files++)
        write_file(text("%s/%s", top, *files),
                   read_file(text(SOURCE_ROOT "/tests/fixtures/checkout/%s", *files), NULL));
}

static void edit(const char *path, const char *old, const char *replacement)
{
    write_file(path, replaced(read_file(path, NULL), old, replacement));
}

static const batchcfg_plan *assert_in_checkout(struct resolve_row row)
{
    row.site.srcroot = ".";
    return assert_resolves(row);
}

static void check_test(const void *row)
{
    copy_checkout(".");
    assert_in_checkout(*(const struct resolve_row *)row);
}

#define TYPES(content) "cime_config/config_tests.xml", TAG("config_test", content)
#define TYPE(name, values) "<test NAME='" name "'>" values "</test>"
#define PAST(seconds) "base/walltimes/SMS.c4_c4.Weather.kelp_gnu/walltimes", "9 a\n" seconds " b\n"
#define WITH_PAST NAMED("SMS.c4_c4.Weather BASELINE_ROOT=base")

static const struct resolve_row tests[] = {
    {"the layout of its compset and grid", NAMED("SMS" FINE), .tasks = 40, .threads = 2,
     .nodes = 5},
    {"with its machine", NAMED("SMS_D_Ld5" FINE ".kelp_gnu"), .machine = "kelp", .tasks = 40},
    {"a star leaves that open", NAMED("SMS" FINE ".*_gnu"), .machine = "kelp"},
    {"a size", NAMED("SMS_P6x4" FINE), .tasks = 6, .threads = 4},
    {"a library", NAMED("SMS_Mmpi-serial" FINE), .tasks = 1},
    {"instances with their own drivers", NAMED("SMS_C3_P8x1" FINE), .tasks = 24},
    {"instances that share one", NAMED("SMS_N3_P1x1" FINE), .tasks = 3},
    {"a single point", NAMED("SMS_R" FINE), .tasks = 1, .threads = 1},
    {"a mod that computes", NAMED("SMS" FINE ".kelp_gnu.air-wide"), .tasks = 72},
    {"one that follows the compset", NAMED("SMS" FINE ".air-wide"), .tasks = 72},
    {"mods go from left to right, and outrank the size",
     NAMED("SMS_P2x1" FINE ".air-a-b--air-wide"),
     .files = TEXTS(MODS "a/b/shell_commands", "./xmlchange NTASKS=5"), .tasks = 15},
    {"a mod asks for a queue", NAMED("SMS_P2x1" FINE ".air-q USER_REQUESTED_WALLTIME=0:10:00"),
     .files =
         TEXTS(MODS "q/shell_commands", "./xmlchange JOB_QUEUE=debug,JOB_WALLCLOCK_TIME=0:15:00"),
     .queue = "debug", .walltime = "0:15:00"},
    {"a mod that cannot be followed", NAMED("SMS" FINE ".air-x"),
     .files = TEXTS(MODS "x/shell_commands", "python3 resize.py"), .diagnostics = "user-mods"},
    {"nor can printf -v", NAMED("SMS" FINE ".air-x"), .diagnostics = "user-mods",
     .files = TEXTS(MODS "x/shell_commands", "n=1; printf -v n 256; ./xmlchange NTASKS=$n")},
    {"a driver that the checkout lacks", NAMED("SMS_Vfoo" FINE),
     REFUSED("bad-value", "no driver 'foo'"),
     .files = TEXTS("driver/cime_config/config_component.xml",
                    TAG("entry_id",
                        "<entry id='COMP_INTERFACE'>" TAG("valid_values", "mct,moab") "</entry>"))},
    {"the user's own mods", .values = "COMPSET=Coupled RES=c16_l9_o1 USER_MODS_DIRS=a:" MODS "wide",
     .files = TEXTS("a/shell_commands", "./xmlchange NTASKS_OCN=2"), .tasks = 30},
    {"which must be there", .values = "COMPSET=Coupled RES=c16_l9_o1 USER_MODS_DIRS=a",
     .status = BATCHCFG_IO, .diagnostics = "io"},

    {"PET adds threads", NAMED("PET_P16x1" FINE), .tasks = 16, .threads = 2},
    {"PEA has one task", NAMED("PEA" FINE), .tasks = 1, .threads = 1, .queue = "debug"},
    {"NCK halves all but the coupler", NAMED("NCK" FINE), .tasks = 40},
    {"and a case that has its own root", NAMED("NCK" FINE " ROOTPE_OCN=0"), .tasks = 12},
    {"NCR puts the components side by side", NAMED("NCR_P5x1" FINE), .tasks = 20},
    {"MCC has three drivers", NAMED("MCC_P8x1" FINE), .tasks = 24, .queue = "regular"},
    {"or as many as it is given", NAMED("MCC_C2_P8x1" FINE), .tasks = 16},
    {"but not in an older CIME", NAMED("MCC_C2_P8x1" FINE), .tasks = 24,
     .files = TEXTS("cime/CIME/SystemTests/mcc.py", "self._test_instances = 3")},
    {"where MVK may have twenty times the tasks", NAMED("MVK_P2x2" FINE), .tasks = 40,
     .files = TEXTS("cime/scripts/lib/CIME/SystemTests/mvk.py", "NINST = 20")},
    {"MVK has thirty times the tasks", NAMED("MVK_P2x2" FINE), .tasks = 60, .threads = 1},
    {"the type's own values", NAMED("NODEFAIL" FINE), .nodes = 8,
     .files = TEXTS(TYPES(TYPE("NODEFAIL", TAG("DESC", "x") TAG("FORCE_SPARE_NODES", "3"))))},
    {"a component's type", NAMED("TIDE" FINE), .files = TEXTS(TYPES(TYPE("TIDE", ""))),
     .diagnostics = "warning/test", .says = TEXTS("TIDE")},
    {"a type that nobody has", NAMED("SMZ" FINE), .files = TEXTS(TYPES(TYPE("SMS", ""))),
     BAD_AT(1, "did you mean 'SMS'?")},

    {"no suite lists it", NAMED("ERP" FINE), .walltime = "12:00:00"},
    {"its suite's time", NAMED("ERS" FINE), .walltime = "02:00:00"},
    {"the shortest of its suites", NAMED("SMS_P4x1.c4_c4.Weather"), .walltime = "00:20:00"},
    {"the mods are part of the name", NAMED("SMS" FINE ".kelp_gnu.air-wide"),
     .walltime = "02:00:00"},
    {"the user's time", NAMED("ERS" FINE " USER_REQUESTED_WALLTIME=03:00:00"),
     .walltime = "03:00:00"},
    {"the user's settings", NAMED("ERS" FINE), .walltime = "04:00:00",
     .files =
         TEXTS(HOME ".cime/config", "[main]\nwalltime=05:00:00\n[create_test]\nwalltime=04:00:00")},
    {"a forced size replaces the name's", NAMED("SMS_P4x2_D" FINE), .tasks = 6, .threads = 2,
     .files = TEXTS(HOME ".cime/config", "[create_test]\nforce_procs=6")},
    {"and takes the test out of its suite", NAMED("ERS" FINE), .threads = 4, .walltime = "12:00:00",
     .files = TEXTS(HOME ".cime/config", "[create_test]\nFORCE_THREADS=4")},
    {"the user's baselines", NAMED("SMS.c4_c4.Weather"), .walltime = "00:31:40",
     .files = TEXTS(PAST("100"), HOME ".cime/config", "[create_test]\nBASELINE_ROOT=base"),
     .diagnostics = "walltime-range"},
    {"a suite in the form of CESM 2.1", NAMED("SMS" FINE ".air-wide"), .walltime = "03:00:00",
     .files = TEXTS(SUITES,
                    "_TESTS = {'a': (None, '03:00:00', ('X.y.z', ('SMS" FINE "', 'air-wide')))}")},
    {"a short last run", WITH_PAST, .files = TEXTS(PAST("100")), .walltime = "00:31:40",
     .diagnostics = "walltime-range"},
    {"a long one", WITH_PAST, .files = TEXTS(PAST("4000")), .walltime = "01:40:00",
     .diagnostics = "walltime-range"},
    {"code among the suites", NAMED("ERS" FINE),
     .files = TEXTS(SUITES, "_TESTS = {\n 'a': f(),\n}"), REFUSED("expression:2:7", "never runs")},
    {"or after them", NAMED("ERS" FINE), .files = TEXTS(SUITES, "_TESTS = {}\n_TESTS.update(x)"),
     REFUSED("expression:2", "never runs")},

    {"too few fields", NAMED("SMS.c4_c4"), BAD_AT(5, "no compset")},
    {"too many", NAMED("SMS.a.b.kelp_gnu.air-wide.20261231"), BAD_AT(27, "its id")},
    {"an empty one", NAMED("SMS..Weather"), BAD_AT(5, "empty")},
    {"no compiler", NAMED("SMS.c4_c4.Weather.kelp"), BAD_AT(19, "one underscore")},
    {"an option that there is not", NAMED("SMS_D_X2.c4_c4.Weather"), BAD_AT(7, "_X2")},
    {"one without its value", NAMED("SMS_P.c4_c4.Weather"), BAD_AT(5, "needs a value")},
    {"two kinds of instances", NAMED("SMS_N2_C2.c4_c4.Weather"), BAD_AT(5, "_C")},
    {"a mod that there is not", NAMED("SMS.c4_c4.Weather.kelp_gnu.air-wide--air-thin"),
     BAD_AT(38, "air/thin")},
    {"a flag that contradicts it", NAMED("SMS.c4_c4.Weather COMPSET=Coupled"), BAD("Coupled")},
    {"a length without a unit", NAMED("SMS_Lq3.c4_c4.Weather"), BAD_AT(5, "unit")},
    {"a suite that there is not", NAMED("SMS.c4_c4.Weather SUITE=quik"),
     REFUSED("unknown-suite", "quick")},
    {"a suite without a test", .values = "SUITE=quick", REFUSED("missing-variable", "TEST_NAME")},
};

static void its_job_and_its_case_are_the_tests(void)
{
    copy_checkout(".");
    write_file("cime_config/machines/config_workflow.xml",
               "<config_workflow version='2.0'><workflow_jobs id='default'><job name='case.run'/>"
               "<job name='case.test'/></workflow_jobs></config_workflow>");
    edit(BATCH, "--nodes={{ num_nodes }}", "-J {{ job_id }} -d {{ debug }}");
    const batchcfg_plan *plan = assert_in_checkout((struct resolve_row){NAMED("SMS_D" FINE)});
    assert_string_equal(plan->job, "case.test");
    assert_holds(directives_of(plan), TEXTS("-J test.SMS_D" FINE ".kelp_gnu -d True"));
    assert_among_diagnostics("note/test");
}

static void only_a_checkout_has_tests(void)
{
    assert_resolves((struct resolve_row){NAMED("SMS" FINE), REFUSED("no-layouts", "checkout")});
}

static void e3sm_archives_only_on_request(void)
{
    copy_checkout(".");
    write_file("cime_config/machines/config_workflow.xml",
               "<config_workflow version='2.0'><workflow_jobs id='default'><job name='case.run'/>"
               "<job name='case.st_archive'/></workflow_jobs></config_workflow>");
    edit(BATCH, "--nodes={{ num_nodes }}", "--comment={{ dout_s }}");
    assert_holds(directives_of(assert_in_checkout(
                     (struct resolve_row){.values = "COMPSET=Coupled RES=c16_l9_o1"})),
                 TEXTS("--comment=False"));
}

/* ---- Suites ---- */

/* The first `columns` cells of each row. */
static const char *listed(const char *top, batchcfg_subject subject, const char *values,
                          size_t columns)
{
    batchcfg_table *table;
    assert_status(batchcfg_list_for_case(load_site((batchcfg_site_options){.srcroot = top}),
                                         subject, case_of(values), NULL, diagnostics, &table),
                  BATCHCFG_OK);
    const char *all = "";
    for (size_t row = 0; row < table->row_count; row++)
        all = text("%s%s\n", all, joined(table->cells + row * table->column_count, columns, " "));
    batchcfg_table_free(table);
    return all;
}

static void a_suite_has_each_test_once(void)
{
    copy_checkout(".");
    assert_string_equal(listed(".", BATCHCFG_SUITES, "", 2), "quick 2\nnightly 4\n");
    assert_string_equal(listed(".", BATCHCFG_TESTS, "SUITE=nightly", 1),
                        "SMS_P4x1.c4_c4.Weather.kelp_gnu\nERS" FINE ".kelp_gnu\n"
                        "SMS" FINE ".kelp_gnu.air-wide\nPET_P16x1.c4_c4.Weather.kelp_gnu\n");
}

static void suites_are_read_as_python_reads_them(void)
{
    copy_checkout(".");
    write_file(SUITES, "\xef\xbb\xbf# _TESTS = no\r\n_TESTS = { # why\r\n"
                       " 'a': {'tests': ('SMS.g.' \"C\"), 'inherit': ['b'], 'share': True},\r\n"
                       " 'b': {'inherit': ('a',), 'tests': ['ERS.g.C.air/x',]}}\r\n");
    assert_string_equal(listed(".", BATCHCFG_TESTS, "SUITE=a", 1),
                        "SMS.g.C.kelp_gnu\nERS.g.C.kelp_gnu.air-x\n");
}

#define WALLCLOCK(time) TAG("options", "<option name='wallclock'>" time "</option>")
#define ON(machine, compiler, category, options)                                                   \
    "<machine name='" machine "' compiler='" compiler "' category='" category "'>" options         \
    "</machine>"
#define LISTED(name, machines)                                                                     \
    "<test name='" name                                                                            \
    "' grid='c16_l9_o1' compset='Coupled' testmods='air/wide'>" TAG("machines", machines)          \
        WALLCLOCK("01:00:00") "</test>"

static void cesm_has_categories(void)
{
    copy_checkout(".");
    assert_int_equal(rename("cime_config/machines", "machines"), 0);
    write_file("ccs_config/README", "");
    assert_int_equal(rename("machines", "ccs_config/machines"), 0);
    assert_int_equal(remove(SUITES), 0);
    edit(INDEX, "</entry_id>",
         "<entry id='TESTS_SPEC_FILE'><values><value component='air'>$SRCROOT/list.xml</value>"
         "</values></entry></entry_id>");
    write_file("list.xml",
               TAG("testlist",
                   LISTED("SMS", ON("kelp", "gnu", "aux", "") ON("wrack", "gnu", "far", ""))
                       LISTED("ERS", ON("kelp", "gnu", "aux", WALLCLOCK("03:00:00"))
                                         ON("kelp", "nag", "aux", ""))));
    assert_string_equal(listed(".", BATCHCFG_SUITES, "MACH=kelp", 2), "aux 3\n");
    assert_string_equal(listed(".", BATCHCFG_TESTS, "SUITE=aux COMPILER=gnu", 1),
                        "SMS" FINE ".kelp_gnu.air-wide\nERS" FINE ".kelp_gnu.air-wide\n");
    assert_in_checkout(
        (struct resolve_row){NAMED("SMS" FINE ".air-wide SUITE=aux"), .walltime = "01:00:00"});
    assert_in_checkout(
        (struct resolve_row){NAMED("ERS" FINE ".air-wide SUITE=aux"), .walltime = "03:00:00"});
    assert_in_checkout((struct resolve_row){NAMED("ERS" FINE ".air-wide"), .walltime = "12:00:00"});
    assert_in_checkout((struct resolve_row){NAMED("SMS_N2" FINE), BAD("nuopc")});
    assert_in_checkout(
        (struct resolve_row){NAMED("ERS" FINE " SUITE=aux"), .diagnostics = "warning/test"});
    assert_in_checkout(
        (struct resolve_row){NAMED("ERS" FINE " SUITE=far"), REFUSED("unknown-suite", "wrack")});
    write_file(HOME ".cime/config", "[create_test]\nCOMPILER=cray");
    assert_string_equal(listed(".", BATCHCFG_TESTS, "SUITE=aux", 1),
                        "SMS" FINE ".kelp_cray.air-wide\nERS" FINE ".kelp_cray.air-wide\n");
}

static void free_difference(void *difference)
{
    batchcfg_difference_free(difference);
}

static const batchcfg_difference *suite_difference(const char *values, batchcfg_status status)
{
    batchcfg_difference *difference;
    assert_status(batchcfg_diff_suite(load_site((batchcfg_site_options){.srcroot = "old"}),
                                      load_site((batchcfg_site_options){.srcroot = "new"}),
                                      case_of(values), diagnostics, &difference),
                  status);
    return keep(difference, free_difference);
}

static void diff_names_the_tests_that_get_another_job(void)
{
    copy_checkout("old");
    copy_checkout("new");
    const batchcfg_difference *difference = suite_difference("SUITE=nightly", BATCHCFG_OK);
    assert_int_equal(difference->case_change_count + difference->incomplete_count, 0);
    assert_float_equal(difference->node_hours_after, 5 * 2 + 9 * 2 + 3 / 3.0, 1e-9);

    edit("new/" MODS "wide/shell_commands", "* 3", "* 4");
    edit("new/" SUITES, "\"ERS" FINE "\",", "");
    difference = suite_difference("SUITE=nightly", BATCHCFG_OK);
    assert_int_equal(difference->case_change_count, 2);
    assert_string_equal(difference->case_changes[0]->name, "SMS" FINE ".kelp_gnu.air-wide");
    assert_int_equal(difference->case_changes[0]->after->nodes, 11);
    assert_true(difference->case_changes[1]->after->is_absent);
    assert_float_equal(difference->node_hours_after - difference->node_hours_before, 4 - 10, 1e-9);

    edit("new/" BATCH, "--nodes=", "-N ");
    assert_int_equal(suite_difference("SUITE=quick", BATCHCFG_OK)->case_change_count, 2);
    suite_difference("SUITE=quack", BATCHCFG_INVALID);
    assert_holds(diagnostics_text(), TEXTS("did you mean 'quick'?"));
}

static void diff_says_which_tests_it_cannot_answer_for(void)
{
    copy_checkout("old");
    copy_checkout("new");
    edit("old/" SUITES, "PET_P16x1", "PET_X");
    edit("new/" SUITES, "PET_P16x1", "PET_X");
    assert_int_equal(suite_difference("SUITE=quick", BATCHCFG_OK)->incomplete_count, 1);
}

int main(int argc, char **argv)
{
    ADD_ROWS(tests, check_test);
    ADD_TEST(its_job_and_its_case_are_the_tests);
    ADD_TEST(e3sm_archives_only_on_request);
    ADD_TEST(only_a_checkout_has_tests);
    ADD_TEST(a_suite_has_each_test_once);
    ADD_TEST(suites_are_read_as_python_reads_them);
    ADD_TEST(cesm_has_categories);
    ADD_TEST(diff_names_the_tests_that_get_another_job);
    ADD_TEST(diff_says_which_tests_it_cannot_answer_for);
    return run_added_tests(argc, argv);
}
