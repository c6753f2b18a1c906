/* The difference that each kind of file in a checkout makes. */
#include "harness/harness.h"

#include <stdio.h>

#define FOLDER "cime_config/machines/"
#define BATCH FOLDER "config_batch.xml"
#define WORKFLOW FOLDER "config_workflow.xml"
#define TEMPLATE FOLDER "run.sh"
#define LAYOUTS "cime_config/config_pes.xml"
#define SCRIPT "components/air/cime_config/usermods_dirs/column/shell_commands"
#define HEAD "#!/bin/bash\n{{ batchdirectives }}\n"
#define RUN "<job name='case.run'>" TAG("template", "run.sh") "</job>"
#define ARCHIVE "<job name='archive'>" TAG("dependency", "case.run") "</job>"
#define PLOT                                                                                       \
    "<job name='plot'>" TAG("runtime_parameters",                                                  \
                            TAG("task_count", "8") TAG("tasks_per_node", "8")) "</job>"
#define NEW_LAYOUT(grid, machine, size, tasks)                                                     \
    "<grid name='" grid "'><mach name='" machine "'><pes compset='any' pesize='" size              \
    "'>" TAG("ntasks", TAG("ntasks_atm", tasks)) "</pes></mach></grid></config_pes>"

struct edit_row {
    const char *name;
    const char *path;
    const char *old; /* NULL to delete the file */
    const char *replacement;
    const char *difference; /* all of difference_text, */
    const char *says;       /* or a part of it */
};

static const struct edit_row edits[] = {
    {"a template loses the directives", TEMPLATE, "{{ batchdirectives }}", "",
     .says = "kelp: job=case.run\n- #SBATCH --nodes={{ num_nodes }}\n"},
    {"a template gains a directive", TEMPLATE, HEAD, HEAD "#SBATCH -H\n",
     .difference = "kelp: job=case.run\n+ #SBATCH -H\n"},
    {"a template is deleted", TEMPLATE,
     .difference =
         "kelp: job=case.run\n- template: run.sh\n+ template: run.sh, which is not there\n"},
    {"a template's commands", TEMPLATE, "date", "hostname",
     .difference = "uncompared new/" TEMPLATE "\n"},
    {"a template's interpreter", TEMPLATE, "bash", "csh",
     .difference = "uncompared new/" TEMPLATE "\n"},
    {"a template's comments", TEMPLATE, "date", "\n# When?\ndate ", .difference = ""},
    {"a job is pointed at another template", WORKFLOW, "run.sh", "other.sh",
     .difference = "kelp: job=case.run\n- template: run.sh\n+ template: other.sh\n+ #SBATCH -H\n"},
    {"a job of another workflow", WORKFLOW, "<task_count>8", "<task_count>16",
     .difference = "kelp: job=plot of workflow plots\n- task_count: 8\n- nodes: 1\n"
                   "+ task_count: 16\n+ nodes: 2\n"},
    {"a workflow loses the default's jobs", WORKFLOW, " prepend='default'", "",
     .says = "job=case.run of workflow plots\n+ error: "},
    {"a job moves above the one that it waits for", WORKFLOW, RUN ARCHIVE, ARCHIVE RUN,
     .difference = "kelp: job=archive\n+ cannot wait for the later job: case.run\n"},
    {"a layout", LAYOUTS, "<ntasks_ocn>-2", "<ntasks_ocn>-9",
     .difference = "new/" LAYOUTS ":12 on kelp: Coupled c16_l9_o1, 5 -> 12 nodes\n"},
    {"a layout of another size", LAYOUTS, "<ntasks_ocn>8", "<ntasks_ocn>80",
     .difference = "new/" LAYOUTS ":18 on kelp: Coupled c16_l9_o1 L, 12 -> 30 nodes\n"},
    {"a new layout", LAYOUTS, "</config_pes>", NEW_LAYOUT("a%c4", "kelp", "any", "-3"),
     .says = "on kelp: Coupled c4_o2, 1 -> 3 nodes\n"},
    {"a new layout that ties with another", LAYOUTS, "</config_pes>",
     NEW_LAYOUT("any", "any", "any", "-3"), .says = "1 -> 0 nodes\n"},
    {"a new layout that gives what cases had", LAYOUTS, "</config_pes>",
     NEW_LAYOUT("a%c4", "kelp", "any", "-1"), .difference = ""},
    {"a layout for a grid that has no alias", LAYOUTS, "</config_pes>",
     NEW_LAYOUT("a%c99", "kelp", "any", "-3"), .difference = "uncompared new/" LAYOUTS ":28\n"},
    {"a layout of a machine that is not here", LAYOUTS, "<ntasks_atm>3<", "<ntasks_atm>4<",
     .difference = ""},
    {"a layout's comment", LAYOUTS, "five nodes", "5 nodes", .difference = ""},
    {"a layout names fewer absent machines", LAYOUTS, "kelp|wrack", "kelp", .difference = ""},
    {"malformed layouts", LAYOUTS, "</config_pes>", "", .difference = "uncompared " LAYOUTS "\n"},
    {"a grid", "cime_config/config_grids.xml", ">l9<", ">l8<",
     .difference = "uncompared cime_config/config_grids.xml\n"},
    {"a grid's maps", "cime_config/config_grids.xml", "</grids>", "</grids><!-- c --><gridmaps/>",
     .difference = ""},
    {"a user mod", SCRIPT, "xmlchange", "xmlchange NTHRDS=2",
     .difference = "uncompared " SCRIPT "\n"},
};

static void write_checkout(const char *top)
{
    char **files = words_of(
        "cime_config/config_files.xml cime_config/config_grids.xml cime_config/config_compsets.xml "
        "driver/cime_config/config_component.xml driver/cime_config/config_pes.xml "
        "components/air/cime_config/config_component.xml "
        "components/air/cime_config/config_compsets.xml "
        "components/air/cime_config/config_pes.xml " FOLDER "config_machines.xml " BATCH " " LAYOUTS
        " " SCRIPT);
    for (; *files; files++)
        write_file(text("%s/%s", top, *files),
                   read_file(text(SOURCE_ROOT "/tests/fixtures/checkout/%s", *files), NULL));
    write_file(text("%s/" TEMPLATE, top), HEAD "date\n");
    write_file(text("%s/" FOLDER "other.sh", top), HEAD "#SBATCH -H\ndate\n");
    write_file(text("%s/" WORKFLOW, top),
               TAG("config_workflow",
                   "<workflow_jobs id='default'>" RUN ARCHIVE "</workflow_jobs>"
                   "<workflow_jobs id='plots' prepend='default'>" PLOT "</workflow_jobs>"));
}

static const char *difference_of_checkouts(const char *release)
{
    return difference_text(
        diff_sites(load_site((batchcfg_site_options){.srcroot = "old", .release = release}),
                   load_site((batchcfg_site_options){.srcroot = "new", .release = release})));
}

static void edit(const char *path, const char *old, const char *replacement)
{
    write_file(path, replaced(read_file(path, NULL), old, replacement));
}

static void check_edit(const void *entry)
{
    const struct edit_row *row = entry;
    write_checkout("old");
    write_checkout("new");
    if (row->old)
        edit(text("new/%s", row->path), row->old, row->replacement);
    else
        assert_int_equal(remove(text("new/%s", row->path)), 0);
    if (row->says)
        assert_holds(difference_of_checkouts(NULL), TEXTS(row->says));
    else
        assert_string_equal(difference_of_checkouts(NULL), row->difference);
}

static void an_old_release_reads_an_arg_in_its_own_way(void)
{
    static const char *const rows[][3] = {
        {"flag='--qos' name='long'", "flag='--qos long'", "+ submit argument: --qos long\n"},
        {"flag='-p' name='JOB_QUEUE'", "flag='-p' name='$JOB_QUEUE'", NULL},
        {"flag='-p' name='$JOB_QUEUE'", "flag='-p $JOB_QUEUE'", "CIME does not fill"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        write_checkout("old");
        write_checkout("new");
        edit("old/" BATCH, ARGUMENT("--qos $JOB_PRIORITY"), text("<arg %s/>", rows[i][0]));
        edit("new/" BATCH, ARGUMENT("--qos $JOB_PRIORITY"), text("<arg %s/>", rows[i][1]));
        if (rows[i][2])
            assert_holds(difference_of_checkouts("cesm-2.1"), TEXTS(rows[i][2]));
        assert_int_equal(!*difference_of_checkouts("cesm-2.1"), !rows[i][2]);
        assert_int_equal(!*difference_of_checkouts("current"), rows[i][2] != NULL);
    }
}

static void the_same_files_under_another_cime(void)
{
    write_checkout("old");
    const batchcfg_site *before =
        load_site((batchcfg_site_options){.srcroot = "old", .release = "cesm-2.1"});
    const batchcfg_site *after = load_site((batchcfg_site_options){.srcroot = "old"});
    assert_holds(difference_text(diff_sites(before, after)),
                 TEXTS("+ submit argument: --qos $JOB_PRIORITY\n", "uncompared CIME\n"));
}

static void a_type_of_test_is_named_if_it_changes(void)
{
    write_checkout("old");
    write_checkout("new");
    write_files(TEXTS("new/cime_config/config_tests.xml", "<config_test/>",
                      "new/cime/CIME/SystemTests/pet.py", ""));
    assert_holds(difference_of_checkouts(NULL),
                 TEXTS("uncompared cime_config/config_tests.xml", "SystemTests/pet.py"));
}

static void a_file_that_cime_refuses_is_no_harmless_change(void)
{
    char **schemas = words_of("batch.xsd common.xsd machines.xsd workflow.xsd");
    write_checkout("old");
    write_checkout("new");
    for (; *schemas; schemas++)
        for (const char *const *top = TEXTS("old", "new"); *top; top++)
            write_file(text("%s/cime_config/schemas/%s", *top, *schemas),
                       read_file(text(SOURCE_ROOT "/tests/fixtures/checkout/cime_config/schemas/%s",
                                      *schemas),
                                 NULL));
    edit("new/" BATCH, "<queues>", WHEN("compiler='cray'", DIRECTIVE("-H")) "<queues>");
    batchcfg_site *sound = load_site((batchcfg_site_options){.srcroot = "old"});
    batchcfg_site *refused = load_site((batchcfg_site_options){.srcroot = "new"});
    batchcfg_difference *difference;
    assert_status(batchcfg_diff(sound, refused, diagnostics, &difference), BATCHCFG_INVALID);
    assert_among_diagnostics("error/schema");
    assert_holds(difference_text(diff_sites(refused, sound)), TEXTS("uncompared new/" BATCH));
}

int main(int argc, char **argv)
{
    ADD_ROWS(edits, check_edit);
    ADD_TEST(an_old_release_reads_an_arg_in_its_own_way);
    ADD_TEST(the_same_files_under_another_cime);
    ADD_TEST(a_type_of_test_is_named_if_it_changes);
    ADD_TEST(a_file_that_cime_refuses_is_no_harmless_change);
    return run_added_tests(argc, argv);
}
