/* Which expectations a linted file leads to, and the site in which they are proved. */
#include "harness/harness.h"

#include <string.h>
#include <unistd.h>

#define BATCH "config_batch.xml"
#define MACHINES "config_machines.xml"
#define EXPECTATIONS "config_batch.expect.xml"
#define USER HOME ".cime/"

#define BINDING_FOR(attributes, value)                                                             \
    TAG("expectations",                                                                            \
        "<expect " attributes "><option name='--gpu-bind'>" value "</option></expect>")
#define NO_BINDING BINDING_FOR("", "none")
#define GOOD(machine) SOUND_BLOCK(machine, "slurm", ONLY("--gpu-bind=none"))
#define BAD(machine) SOUND_BLOCK(machine, "slurm", ONLY("--gpu-bind=closest"))
#define GENERIC                                                                                    \
    KELP_GENERIC(SUBMIT_ARGS(ARGUMENT("-p $JOB_QUEUE") ARGUMENT("-t $JOB_WALLCLOCK_TIME"))         \
                     ONLY("-n {{ total_tasks }}"))
#define INCLUDE(name) "<xi:include xmlns:xi='http://www.w3.org/2001/XInclude' href='" name "'/>"
#define LAUNCHER "<mpirun mpilib='default'><executable>srun</executable></mpirun>"
#define DESCRIBED(name) MACHINE(name, KELP_FIELDS("slurm") LAUNCHER)
#define P DESCRIBED("p")
#define Q DESCRIBED("q")

/* Parts of a list of files. */
#define MODEL                                                                                      \
    "model/" BATCH, BATCH_FILE(GENERIC BAD("m")), "model/" MACHINES, MACHINES_FILE(DESCRIBED("m"))
#define FOLDERS(top) top "p/" MACHINES, P, top "q/" MACHINES, Q
#define TOP(blocks) MACHINES, MACHINES_FILE(P Q), BATCH, BATCH_FILE(GENERIC blocks)

struct row {
    const char *name;
    const char *const *files;
    const char *const *linted; /* each of these alone must have the same result */
    const char *broken_on;     /* the one machine that breaks it; NULL if it is proved */
    const char *machines_dir;
    const char *expect;
};

static void check_row(const void *data)
{
    const struct row *row = data;
    write_files(row->files);
    const char *expected = row->broken_on ? text("broken-expectation on %s,", row->broken_on) : "";
    for (const char *const *path = row->linted; *path; path++) {
        batchcfg_status status =
            lint_path(*path, (batchcfg_lint_options){.machines_dir = row->machines_dir,
                                                     .expect = row->expect});
        const char *errors = "";
        const batchcfg_diagnostic *each;
        for (size_t i = 0; (each = batchcfg_diagnostics_get(diagnostics, i)); i++)
            if (each->severity == BATCHCFG_ERROR)
                errors = text("%s%s %.*s", errors, each->rule, (int)strcspn(each->message, ",") + 1,
                              each->message);
        if (strcmp(errors, expected) != 0 || status == BATCHCFG_IO)
            fail_msg("expected '%s' of %s, and got:\n%s", expected, *path, diagnostics_text());
    }
}

static const struct row home[] = {
    {"the second machine",
     TEXTS(MODEL, FOLDERS(USER), USER BATCH, BATCH_FILE(GOOD("p") BAD("q")), USER EXPECTATIONS,
           NO_BINDING),
     TEXTS(USER, USER BATCH, USER EXPECTATIONS, USER "q/" MACHINES), "q", "model"},
    {"the second machine, with no model",
     TEXTS(FOLDERS(USER), USER BATCH, BATCH_FILE(GOOD("p") BAD("q")), USER EXPECTATIONS,
           NO_BINDING),
     TEXTS(USER, USER BATCH), "q"},
    {"a true one of the second machine",
     TEXTS(MODEL, FOLDERS(USER), USER BATCH, BATCH_FILE(GOOD("p") BAD("q")), USER EXPECTATIONS,
           BINDING_FOR("MACH='q'", "closest")),
     TEXTS(USER), NULL, "model"},
    {"a false one in a machine's folder",
     TEXTS(MODEL, FOLDERS(USER), USER BATCH, BATCH_FILE(GOOD("p") BAD("q")), USER "q/" EXPECTATIONS,
           NO_BINDING),
     TEXTS(USER, USER BATCH, USER "q/" EXPECTATIONS), "q", "model"},
    {"a true one in a machine's folder",
     TEXTS(MODEL, FOLDERS(USER), USER BATCH, BATCH_FILE(GOOD("p") BAD("q")), USER "p/" EXPECTATIONS,
           NO_BINDING),
     TEXTS(USER, USER BATCH, USER "p/" EXPECTATIONS), NULL, "model"},
    {"a batch file that is never read",
     TEXTS(USER "p/" MACHINES, P, USER "p/" BATCH, GOOD("p"), USER BATCH,
           BATCH_FILE(GENERIC BAD("p")), USER EXPECTATIONS, NO_BINDING),
     TEXTS(USER, USER BATCH, USER "p/" BATCH), "p"},
    {"a machine that only the absent model describes",
     TEXTS(USER "p/" MACHINES, P, USER BATCH, BATCH_FILE(GOOD("p") BAD("m")), USER EXPECTATIONS,
           NO_BINDING),
     TEXTS(USER), "m"},
    {"no batch file",
     TEXTS(MODEL, USER "m/" MACHINES, DESCRIBED("m"), USER EXPECTATIONS, NO_BINDING),
     TEXTS(USER, USER EXPECTATIONS), "m", "model"},
    {"the model's own are not asked",
     TEXTS(MODEL, "model/" EXPECTATIONS, NO_BINDING, FOLDERS(USER), USER BATCH,
           BATCH_FILE(GOOD("p") GOOD("q")), USER EXPECTATIONS, NO_BINDING),
     TEXTS(USER), NULL, "model"},
    {"a named file of them",
     TEXTS(MODEL, FOLDERS(USER), USER BATCH, BATCH_FILE(GOOD("p") BAD("q")), "named.xml",
           NO_BINDING),
     TEXTS(USER, USER BATCH), "q", "model", "named.xml"},
};

static const struct row ports[] = {
    {"the second machine",
     TEXTS(MODEL, FOLDERS("port/"), "port/" BATCH, BATCH_FILE(GOOD("p") BAD("q")),
           "port/" EXPECTATIONS, NO_BINDING),
     TEXTS("port", "port/" BATCH, "port/q/" MACHINES), "q", "model"},
    {"one in a machine's folder",
     TEXTS(FOLDERS("port/"), "port/" BATCH, BATCH_FILE(GOOD("p") BAD("q")), "port/q/" EXPECTATIONS,
           NO_BINDING),
     TEXTS("port", "port/" BATCH), "q"},
    {"a file with any name",
     TEXTS(MODEL, FOLDERS(""), "a.xml", BATCH_FILE(GOOD("p") BAD("q")), "a.expect.xml", NO_BINDING),
     TEXTS("a.xml"), "q", "model"},
    {"a copy in a folder does not stand in",
     TEXTS(BATCH, BAD("p"), EXPECTATIONS, NO_BINDING, "old/" BATCH, GOOD("p"), "old/" MACHINES, P),
     TEXTS(BATCH), "p"},
};

static const struct row includes[] = {
    {"beside the file that includes",
     TEXTS(TOP(GOOD("q") INCLUDE("a.xml")), "a.xml", BAD("p"), EXPECTATIONS, NO_BINDING),
     TEXTS("a.xml", "."), "p"},
    {"beside the included file",
     TEXTS(TOP(BAD("q") INCLUDE("a.xml")), "a.xml", BAD("p"), "a.expect.xml", NO_BINDING),
     TEXTS(".", BATCH, MACHINES, "a.xml", "a.expect.xml"), "p"},
    {"it is for the machines that the included file serves",
     TEXTS(TOP(BAD("q") INCLUDE("a.xml")), "a.xml", GOOD("p"), "a.expect.xml", NO_BINDING),
     TEXTS(".", "a.xml")},
    {"a later block wins",
     TEXTS(TOP(INCLUDE("a.xml") INCLUDE("b.xml")), "a.xml", GOOD("p"), "b.xml", BAD("p"),
           EXPECTATIONS, BINDING_FOR("MACH='p'", "none")),
     TEXTS("a.xml", "b.xml"), "p"},
    {"through another, in folders below",
     TEXTS(TOP(BAD("q") INCLUDE("x/a.xml")), "x/a.xml", BATCH_FILE(INCLUDE("x/y/" BATCH)),
           "x/y/" BATCH, BAD("p"), "x/a.expect.xml", NO_BINDING),
     TEXTS(BATCH, "x/a.xml"), "p"},
    {"with the usual name, in folders below",
     TEXTS(TOP(GOOD("q") INCLUDE("x/y/" BATCH)), "x/y/" BATCH, BAD("p"), EXPECTATIONS, NO_BINDING),
     TEXTS("x/y/" BATCH), "p"},
    {"beside one with the usual name, proved once",
     TEXTS(TOP(BAD("q") INCLUDE("x/" BATCH)), "x/" BATCH, BAD("p"), "x/" EXPECTATIONS, NO_BINDING),
     TEXTS(".", "x/" BATCH), "p"},
    {"from outside of a folder that is named",
     TEXTS("m/" BATCH, BATCH_FILE(GENERIC INCLUDE("../a.xml")), "m/" MACHINES, P, "a.xml", BAD("p"),
           "m/" EXPECTATIONS, NO_BINDING),
     TEXTS("a.xml"), "p", "m"},
    {"of a machines file",
     TEXTS(BATCH, BATCH_FILE(GENERIC BAD("p")), MACHINES, MACHINES_FILE(INCLUDE("a.xml")), "a.xml",
           P, EXPECTATIONS, NO_BINDING),
     TEXTS("a.xml"), "p"},
    {"from the folder above a machine's",
     TEXTS(TOP(""), "p/" BATCH, BATCH_FILE(INCLUDE("a.xml")), "a.xml", BAD("p"), "p/" EXPECTATIONS,
           NO_BINDING),
     TEXTS(".", "p/" BATCH, "a.xml"), "p"},
    {"a file that nothing includes",
     TEXTS(TOP(BAD("p") BAD("q")), "a.xml", BAD("p"), EXPECTATIONS, NO_BINDING), TEXTS("a.xml")},
};

static const struct row folders[] = {
    {"no batch file at the top",
     TEXTS("p/" MACHINES, P, "p/" BATCH, BAD("p"), EXPECTATIONS, NO_BINDING),
     TEXTS(".", EXPECTATIONS, "p", "p/" BATCH, "p/" MACHINES), "p"},
    {"the same, as the source",
     TEXTS("p/" MACHINES, P, "p/" BATCH, BAD("p"), EXPECTATIONS, NO_BINDING),
     TEXTS(".", "p/" BATCH), "p", "."},
    {"the same, on top of a model",
     TEXTS(MODEL, "port/p/" MACHINES, P, "port/p/" BATCH, BAD("p"), "port/" EXPECTATIONS,
           NO_BINDING),
     TEXTS("port", "port/p/" BATCH), "p", "model"},
    {"only machines at the top",
     TEXTS(MACHINES, MACHINES_FILE(P), "p/" BATCH, BAD("p"), "p/" EXPECTATIONS, NO_BINDING),
     TEXTS(".", MACHINES, "p/" BATCH), "p"},
    {"a machine's folder with nothing else",
     TEXTS(TOP(BAD("p") BAD("q")), "p/" EXPECTATIONS, NO_BINDING), TEXTS(".", "p/" EXPECTATIONS),
     "p"},
    {"another machine's are not asked",
     TEXTS(TOP(""), "p/" BATCH, BAD("p"), "p/" EXPECTATIONS, NO_BINDING, "q/" BATCH, BAD("q")),
     TEXTS("q")},
    {"a site inside another's folder",
     TEXTS(MACHINES, MACHINES_FILE(Q), "site/" MACHINES, MACHINES_FILE(P), "site/p/" BATCH,
           BAD("p"), "site/" EXPECTATIONS, NO_BINDING),
     TEXTS("site"), "p"},
};

/* The survey of a site lists what lint proves. */
static const struct row surveys[] = {
    {"beside an included file",
     TEXTS(TOP(BAD("q") INCLUDE("a.xml")), "a.xml", BAD("p"), "a.expect.xml", NO_BINDING)},
    {"no batch file at the top",
     TEXTS("p/" MACHINES, P, "p/" BATCH, BAD("p"), EXPECTATIONS, NO_BINDING)},
    {"a machine's folder with nothing else", TEXTS(TOP(BAD("p")), "p/" EXPECTATIONS, NO_BINDING)},
    {"no batch file in the home folder",
     TEXTS(TOP(BAD("p")), USER "p/" MACHINES, P, USER EXPECTATIONS, NO_BINDING)},
};

static void check_survey(const void *data)
{
    write_files(((const struct row *)data)->files);
    batchcfg_survey *survey;
    assert_status(batchcfg_survey_machine(load_site((batchcfg_site_options){.machines_dir = "."}),
                                          "p", diagnostics, &survey),
                  BATCHCFG_OK);
    size_t count = survey->expectation_count;
    bool is_broken = count > 0 && survey->expectations[0]->verdict == BATCHCFG_BROKEN;
    batchcfg_survey_free(survey);
    assert_int_equal(count, 1);
    assert_true(is_broken);
}

static void a_link_counts_as_an_include(void)
{
    write_files(TEXTS(TOP(""), "a.xml", BAD("p"), "p/" EXPECTATIONS, NO_BINDING));
    assert_int_equal(symlink("../a.xml", "p/" BATCH), 0);
    check_row(&(struct row){.linted = TEXTS("a.xml"), .broken_on = "p"});
}

static void a_top_file_is_still_one_if_a_machine_links_to_it(void)
{
    write_files(TEXTS(TOP(GOOD("p") BAD("q")), "p/" MACHINES, P, "q/" EXPECTATIONS, NO_BINDING));
    assert_int_equal(symlink("../" BATCH, "p/" BATCH), 0);
    check_row(&(struct row){.linted = TEXTS(BATCH), .broken_on = "q"});
}

static void machines_can_share_expectations_by_links(void)
{
    write_files(
        TEXTS(TOP(""), "p/" BATCH, GOOD("p"), "q/" BATCH, BAD("q"), "p/" EXPECTATIONS, NO_BINDING));
    assert_int_equal(symlink("../p/" EXPECTATIONS, "q/" EXPECTATIONS), 0);
    check_row(&(struct row){.linted = TEXTS(".", BATCH), .broken_on = "q"});
}

static void an_include_is_looked_for_in_the_machines_folder_first(void)
{
    write_files(TEXTS(TOP(""), "p/" BATCH, BATCH_FILE(INCLUDE("a.xml")), "a.xml", GOOD("p")));
    for (int round = 0; round < 2; round++) {
        assert_status(lint_path("p/" BATCH, (batchcfg_lint_options){0}), BATCHCFG_OK);
        assert_status(lint_path("p/" BATCH, (batchcfg_lint_options){.machines_dir = "."}),
                      BATCHCFG_OK);
        assert_status(batchcfg_validate(&(batchcfg_file){.path = "p/" BATCH}, diagnostics),
                      BATCHCFG_OK);
        write_file("p/a.xml", "<batch_system>");
    }
}

static void a_port_includes_from_the_model(void)
{
    write_files(TEXTS(MODEL, "model/a.xml", GOOD("m"), USER BATCH, BATCH_FILE(INCLUDE("a.xml"))));
    assert_status(lint_path(USER, (batchcfg_lint_options){.machines_dir = "model"}), BATCHCFG_OK);
}

static void a_file_apart_includes_what_is_beside_it(void)
{
    write_files(TEXTS(TOP(""), "a.xml", "<batch_system>", "try/a.xml", GOOD("p"), "try/port.xml",
                      BATCH_FILE(INCLUDE("a.xml"))));
    assert_status(lint_path("try/port.xml", (batchcfg_lint_options){0}), BATCHCFG_OK);
}

int main(int argc, char **argv)
{
    ADD_ROWS(home, check_row);
    ADD_ROWS(ports, check_row);
    ADD_ROWS(includes, check_row);
    ADD_ROWS(folders, check_row);
    ADD_ROWS(surveys, check_survey);
    ADD_TEST(a_link_counts_as_an_include);
    ADD_TEST(a_top_file_is_still_one_if_a_machine_links_to_it);
    ADD_TEST(machines_can_share_expectations_by_links);
    ADD_TEST(an_include_is_looked_for_in_the_machines_folder_first);
    ADD_TEST(a_port_includes_from_the_model);
    ADD_TEST(a_file_apart_includes_what_is_beside_it);
    return run_added_tests(argc, argv);
}
