/* Which site a file belongs to, on disk, in memory and behind a reader. */
#include "harness/harness.h"

#include <string.h>

#define BATCH "config_batch.xml"
#define MACHINES "config_machines.xml"
#define EXPECTATIONS "config_batch.expect.xml"

#define BLOCK_OF(machine, option) SOUND_BLOCK(machine, "slurm", ONLY(option))
#define GOOD(machine) BLOCK_OF(machine, "--gpu-bind=none")
#define BAD(machine) BLOCK_OF(machine, "--gpu-bind=closest")
#define NO_BINDING TAG("expectations", "<expect><option name='--gpu-bind'>none</option></expect>")
#define GENERIC                                                                                    \
    KELP_GENERIC(SUBMIT_ARGS(ARGUMENT("-p $JOB_QUEUE") ARGUMENT("-t $JOB_WALLCLOCK_TIME"))         \
                     ONLY("-n {{ total_tasks }}"))
#define INCLUDE(name) "<xi:include xmlns:xi='http://www.w3.org/2001/XInclude' href='" name "'/>"
#define LAUNCHER "<mpirun mpilib='default'><executable>srun</executable></mpirun>"
#define DESCRIBED(name) MACHINE(name, KELP_FIELDS("slurm") LAUNCHER)
#define SHARED BATCH_FILE(INCLUDE("shared.xml"))

/* A machines folder in which p has a folder of its own, and a port. */
static const char *const tree[] = {"m/" BATCH,
                                   BATCH_FILE(GENERIC INCLUDE("parts/q.xml")),
                                   "m/" MACHINES,
                                   MACHINES_FILE(DESCRIBED("q")),
                                   "m/parts/q.xml",
                                   GOOD("q"),
                                   "m/p/" BATCH,
                                   GOOD("p"),
                                   "m/p/" MACHINES,
                                   DESCRIBED("p"),
                                   "m/try.xml",
                                   BAD("q"),
                                   "m/overlay.xml",
                                   "<overlay MACH='q'/>",
                                   "port/" BATCH,
                                   GOOD("r"),
                                   "port/" MACHINES,
                                   MACHINES_FILE(DESCRIBED("r")),
                                   NULL};

/* ---- A reader that has the tree in the folder "stored", which the disk lacks ---- */

static batchcfg_entry read_tree(void *context, const char *path, batchcfg_content *content)
{
    const char *start = strstr(path, "/stored");
    if (!start)
        return BATCHCFG_ON_DISK;
    const char *wanted = text("%s/", start);
    batchcfg_entry kind = BATCHCFG_ABSENT;
    for (const char *const *pair = context; *pair; pair += 2) {
        const char *stored = text("/stored/%s/", pair[0]);
        if (strncmp(stored, wanted, strlen(wanted)) != 0)
            continue;
        const char *rest = stored + strlen(wanted);
        kind = *rest ? BATCHCFG_FOLDER : BATCHCFG_FILE;
        batchcfg_content_add(content, *rest ? rest : pair[1],
                             *rest ? strcspn(rest, "/") : strlen(pair[1]));
    }
    return kind;
}

struct row {
    const char *name;
    const char *path;
    batchcfg_location location;
    const char *machines; /* of the site that is loaded from there */
    const char *machines_dir;
};

static const struct row rows[] = {
    {"the batch file", "m/" BATCH, {"m"}, "q p"},
    {"its expectations, which are absent", "m/" EXPECTATIONS, {"m"}, "q p"},
    {"an included file", "m/parts/q.xml", {"m"}, "q p"},
    {"a machine's own", "m/p/" MACHINES, {"m", "p"}, "q p"},
    {"a file that nothing includes", "m/try.xml", {"m", NULL, "m/try.xml"}, "q p"},
    {"an overlay", "m/overlay.xml", {NULL, NULL, "m/overlay.xml"}, "q p", "m"},
    {"a port", "port/" BATCH, {"port"}, "r"},
    {"a port on top of a source", "port/" MACHINES, {"port"}, "q p r", "m"},
    {"a folder that is absent", "new/" BATCH, {"new"}, ""},
};

static const char *under(const char *folder, const char *path)
{
    return path ? text("%s%s", folder, path) : NULL;
}

static void assert_same(const char *found, const char *expected)
{
    assert_string_equal(found ? found : "NULL", expected ? expected : "NULL");
}

static void free_location(void *location)
{
    batchcfg_location_free(location);
}

static const batchcfg_location *locate(const char *path, batchcfg_site_options options)
{
    options.struct_size = sizeof options;
    batchcfg_location *location;
    assert_status(batchcfg_locate(path, &options, diagnostics, &location), BATCHCFG_OK);
    return keep(location, free_location);
}

static const char *machines_of(const batchcfg_site *site)
{
    batchcfg_table *table;
    assert_status(batchcfg_list(site, BATCHCFG_MACHINES, NULL, diagnostics, &table), BATCHCFG_OK);
    const char *names = "";
    for (size_t i = 0; i < table->row_count; i++)
        names = text("%s%s%s", names, i ? " " : "", table->cells[i * table->column_count]);
    batchcfg_table_free(table);
    return names;
}

static void check_under(const char *folder, const struct row *row, batchcfg_site_options options)
{
    options.machines_dir = under(folder, row->machines_dir);
    options.no_builtin_machines = true;
    options.location = locate(under(folder, row->path), options);
    assert_same(options.location->folder, under(folder, row->location.folder));
    assert_same(options.location->machine, row->location.machine);
    assert_same(options.location->extra, under(folder, row->location.extra));
    assert_string_equal(machines_of(load_site(options)), row->machines);
}

static void check_row(const void *row)
{
    check_under("stored/", row,
                (batchcfg_site_options){.reader = read_tree, .context = (void *)tree});
    write_files(tree);
    check_under("", row, (batchcfg_site_options){0});
}

static void a_file_that_two_machines_include_is_for_neither_alone(void)
{
    write_files(TEXTS(BATCH, BATCH_FILE(GENERIC), "shared.xml", GOOD("p"), "p/" BATCH, SHARED,
                      "p/" MACHINES, DESCRIBED("p")));
    assert_same(locate("shared.xml", (batchcfg_site_options){0})->machine, "p");
    write_files(TEXTS("q/" BATCH, SHARED, "q/" MACHINES, DESCRIBED("q")));
    assert_null(locate("shared.xml", (batchcfg_site_options){0})->machine);
}

static void a_folder_of_machines_folders_is_not_one_itself(void)
{
    write_files(TEXTS(BATCH, BATCH_FILE(GENERIC), "site/p/" BATCH, GOOD("p")));
    assert_same(locate("site/" BATCH, (batchcfg_site_options){0})->folder, "site");
}

static void the_home_folder_is_read_only_as_the_location(void)
{
    write_files(tree);
    write_file(HOME ".cime/" BATCH, GOOD("mine"));
    batchcfg_site_options options = {.no_builtin_machines = true};
    options.location = locate("port/" BATCH, options);
    assert_string_equal(machines_of(load_site(options)), "r");
    options.location = locate(HOME ".cime/" BATCH, options);
    assert_string_equal(machines_of(load_site(options)), "mine");
}

static void misuses_are_refused(void)
{
    batchcfg_location *location;
    batchcfg_site *site;
    assert_status(batchcfg_locate(NULL, NULL, diagnostics, &location), BATCHCFG_MISUSE);
    assert_status(batchcfg_locate(BATCH, NULL, diagnostics, NULL), BATCHCFG_MISUSE);
    batchcfg_site_options options = BATCHCFG_SITE_OPTIONS_INIT;
    options.caseroot = ".";
    options.location = &(batchcfg_location){.folder = "."};
    assert_status(batchcfg_site_load(&options, diagnostics, &site), BATCHCFG_MISUSE);
    assert_status(lint_path(".", (batchcfg_lint_options){.reader = read_tree, .fix = true}),
                  BATCHCFG_MISUSE);
}

/* ---- Lint ---- */

static void lint_proves_what_a_reader_has(void)
{
    const char *const *files = TEXTS("p/" BATCH, BAD("p"), EXPECTATIONS, NO_BINDING, BATCH,
                                     BATCH_FILE(GENERIC), "p/" MACHINES, DESCRIBED("p"));
    lint_path("stored", (batchcfg_lint_options){.reader = read_tree, .context = (void *)files});
    assert_diagnostics("broken-expectation", BATCHCFG_WARNING);
}

static void lint_text(const char *path, const char *content)
{
    forget_diagnostics();
    batchcfg_lint(&(batchcfg_file){path, content, strlen(content)}, 1, NULL, diagnostics);
}

static void a_file_in_memory_keeps_its_neighbours(void)
{
    write_files(tree);
    write_file("m/" EXPECTATIONS, NO_BINDING);
    for (const char *const *path = TEXTS("m/p/" BATCH, "m/parts/q.xml"); *path; path++) {
        const char *saved = read_file(*path, NULL);
        lint_text(*path, replaced(saved, "=none", "=closest"));
        assert_diagnostics("broken-expectation", BATCHCFG_WARNING);
        write_file(*path, "<unsaved");
        lint_text(*path, saved);
        assert_diagnostics("", BATCHCFG_WARNING);
        write_file(*path, saved);
    }
    lint_text("port/" BATCH, GOOD("stranger"));
    assert_among_diagnostics("orphaned-block");
}

static void the_rules_see_the_machines_that_the_proofs_see(void)
{
    write_files(tree);
    write_files(TEXTS("new/" BATCH, GOOD("s"), "new/s/" MACHINES, DESCRIBED("s"),
                      "new/" EXPECTATIONS, NO_BINDING));
    lint_path("new/" BATCH, (batchcfg_lint_options){.machines_dir = "m"});
    assert_diagnostics("", BATCHCFG_WARNING);
}

static void an_included_file_is_judged_with_its_includer(void)
{
    write_files(tree);
    write_file("m/parts/q.xml", GOOD("stranger"));
    lint_path("m/parts/q.xml", (batchcfg_lint_options){0});
    assert_diagnostics("orphaned-block", BATCHCFG_WARNING);
}

static void an_overlay_is_proved_on_the_machine_that_it_is_linted_for(void)
{
    write_files(TEXTS(BATCH, BATCH_FILE(GENERIC GOOD("q")), MACHINES, MACHINES_FILE(DESCRIBED("q")),
                      "mine.xml", "<overlay MACH='pm-cpu'>" ONLY("--gpu-bind=closest") "</overlay>",
                      "mine.expect.xml", NO_BINDING));
    lint_path("mine.xml", (batchcfg_lint_options){0});
    assert_diagnostics("broken-expectation", BATCHCFG_WARNING);
    assert_holds(diagnostics_text(), TEXTS("on pm-cpu,"));
}

int main(int argc, char **argv)
{
    ADD_ROWS(rows, check_row);
    ADD_TEST(a_file_that_two_machines_include_is_for_neither_alone);
    ADD_TEST(a_folder_of_machines_folders_is_not_one_itself);
    ADD_TEST(the_home_folder_is_read_only_as_the_location);
    ADD_TEST(misuses_are_refused);
    ADD_TEST(lint_proves_what_a_reader_has);
    ADD_TEST(a_file_in_memory_keeps_its_neighbours);
    ADD_TEST(the_rules_see_the_machines_that_the_proofs_see);
    ADD_TEST(an_included_file_is_judged_with_its_includer);
    ADD_TEST(an_overlay_is_proved_on_the_machine_that_it_is_linted_for);
    return run_added_tests(argc, argv);
}
