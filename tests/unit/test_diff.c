/* The difference in behaviour between two files or folders. */
#include "harness/harness.h"

#define MAP "--gpu-bind=map_gpu:0,1,2,3"
#define NONE "--gpu-bind=none"
#define MAP_TO_NONE "- #SBATCH " MAP "\n+ #SBATCH " NONE "\n"
#define COMMAND "<directive prefix=''>date</directive>"
#define WORKFLOW_WITH_TESTS(test_job)                                                              \
    "<config_workflow><workflow_jobs id='default'><job name='case.run'/><job "                     \
    "name='case.test'>" test_job "</job></workflow_jobs></config_workflow>"
#define BACK_REFERENCE WHEN("GRID='(\\w+)_\\1'", DIRECTIVE("-H"))

static const struct diff_row edits[] = {
    {"a queue's boundary",
     QUEUES(QUEUE("default='true' nodemax='4' walltimemax='01:00:00'", "small")
                QUEUE("walltimemax='01:00:00'", "large")),
     .edit = TEXTS("'4'", "'8'"),
     .difference =
         "pipit: job=case.run and requested queue=(none) and nodes 5 to 8\n"
         "- queue: large\n+ queue: small\n"
         "pipit: job=case.run and requested queue=small and nodes 5 to 8 and walltime requested\n"
         "- walltime: 01:00:00\n+ walltime: as requested\n"},
    {"order alone is no difference", ALWAYS(DIRECTIVE(NONE) DIRECTIVE("-H")),
     ALWAYS(DIRECTIVE("-H") DIRECTIVE(NONE))},
    {"order counts if another value wins", ALWAYS(DIRECTIVE(NONE) DIRECTIVE(MAP)),
     ALWAYS(DIRECTIVE(MAP) DIRECTIVE(NONE)), .difference = "pipit: every case\n" MAP_TO_NONE},
    {"order counts between options that undo each other",
     ALWAYS(DIRECTIVE("--requeue") DIRECTIVE("--no-requeue")),
     ALWAYS(DIRECTIVE("--no-requeue") DIRECTIVE("--requeue")),
     .difference = "pipit: every case\n- #SBATCH --no-requeue\n+ #SBATCH --requeue\n"},
    {"a directive after a command", ALWAYS(DIRECTIVE("-H") COMMAND),
     ALWAYS(COMMAND DIRECTIVE("-H")), .says = TEXTS("ignored after a command: #SBATCH -H")},
    {"a newline in a directive", ONLY("-H"), ONLY("\n-H"), .says = TEXTS("broken by a newline")},
    {"spaces within quotes", ONLY("-J 'a b'"), ONLY("-J 'a  b'"), .says = TEXTS("-J 'a  b'")},
    {"a new walltime format is one change", .edit = TEXTS("%H:%M:%S", "%H:%M:00"),
     .difference = "pipit: every case\n- walltime_format: %H:%M:%S\n+ walltime_format: %H:%M:00\n"},
    {"spelling is no difference",
     SUBMIT_ARGS("<arg flag='--qos' name='${CASE}'/>")
         WHEN("compiler='(a|b)'", DIRECTIVE("-n {{ total_tasks }}")),
     "<!-- c -->\n  " SUBMIT_ARGS(ARGUMENT(" --qos $CASE"))
         WHEN("compiler='[ab]'", "\n  " DIRECTIVE("  -n {{ TOTAL_TASKS }} ") "\n  ")},
    {"a missing anchor", WHEN("compiler='aocc|fj'", DIRECTIVE("-H")),
     .edit = TEXTS("aocc|fj", "(aocc|fj)"),
     .difference = "pipit: compiler matches \"aocc|fj\" and compiler does not match "
                   "\"(aocc|fj)\"\n- #SBATCH -H\n"},
    {"a new failure", WHEN("compiler='gnu'", DIRECTIVE("-H")),
     .edit = TEXTS("compiler=", "complier="), .says = TEXTS("+ error: ", "complier")},
    {"a negation is worded as one, since it holds of values that no file names",
     WHEN("gpu_enabled='true' gpu_type='!mi300a'", DIRECTIVE("-C a")),
     .edit = TEXTS("-C a", "-C b"),
     .difference = "pipit: gpu_enabled=true and gpu_type does not start with mi300a and gpu_type "
                   "is not none\n- #SBATCH -C a\n+ #SBATCH -C b\n"},
    {"an empty value is a value", ONLY("-H"), WHEN("GRID='.+'", DIRECTIVE("-H")),
     .difference = "pipit: GRID is empty\n- #SBATCH -H\n"},
    {"any value at all", "", WHEN("FLAVOUR='.*'", DIRECTIVE("-H")),
     .says = TEXTS("pipit: FLAVOUR is set\n+ #SBATCH -H\n", "FLAVOUR=(not set)\n+ error: ")},
    {"a case that no longer fails has its answer",
     WHEN("compiler='gnu' FLAVOUR='a'", DIRECTIVE("-H")), .edit = TEXTS(" FLAVOUR='a'", ""),
     .says = TEXTS("- error: ", "+ #SBATCH -H\n", "+ #SBATCH --nodes=", "+ queue: work\n",
                   "+ walltime: 12:00:00\n")},
    {"a selector on the walltime", "", WHEN("JOB_WALLCLOCK_TIME='0[2-5]:.*'", DIRECTIVE("-H")),
     .says = TEXTS("walltime over 01:59:59 up to 05:59:59\n+ #SBATCH -H\n")},
    {"a queue that becomes strict, with no other to go to",
     .edit = TEXTS("default=", "strict='true' default="),
     .says = TEXTS("walltime over 12:00:00\n+ submit: refused")},
    {"added and removed machines", .edit = TEXTS("pipit", "wren"),
     .difference = "added wren\nremoved pipit\n"},
    {"a pattern beyond the enumeration is not called unchanged", BACK_REFERENCE,
     .edit = TEXTS("\\w+", "\\w{1,40}"), .says = TEXTS("incomplete pipit: the pattern GRID")},
    {"unless it is unchanged", BACK_REFERENCE, BACK_REFERENCE},
};

static void conditions_are_least_and_have_an_example(void)
{
    const char *before =
        WHEN("compiler='nvidiagpu'", DIRECTIVE(MAP)) WHEN("compiler='gnugpu'", DIRECTIVE(MAP));
    const char *after = WHEN("COMPSET='!.*%MMF.*' compiler='gnugpu'", DIRECTIVE(NONE))
        WHEN("COMPSET='.*%MMF.*' compiler='gnugpu'", DIRECTIVE(MAP))
            WHEN("compiler='nvidiagpu'", DIRECTIVE(NONE));
    const batchcfg_difference *difference =
        diff_files(pipit_file(NULL, before), pipit_file(NULL, after));
    assert_string_equal(difference_text(difference),
                        "pipit: compiler=gnugpu and compset lacks %MMF\n" MAP_TO_NONE
                        "pipit: compiler=nvidiagpu\n" MAP_TO_NONE);
    const batchcfg_change *change = difference->changes[1];
    assert_int_equal(change->example_count, 1);
    assert_string_equal(change->example[0]->name, "compiler");
    assert_string_equal(change->example[0]->value, "nvidiagpu");
}

static void snippets_are_compared_and_not_run(void)
{
    check_diff(&(struct diff_row){.before = ONLY("--comment=$SHELL{touch $HOME/a}"),
                                  .edit = TEXTS("/a}", "/b}"),
                                  .says = TEXTS("/b}")});
    assert_false(file_exists(HOME "a") || file_exists(HOME "b"));
}

static void a_file_of_generic_blocks(void)
{
    const char *before = text(BATCH_FILE("%s"), generic_block("slurm"));
    assert_string_equal(
        difference_text(diff_files(before, replaced(before, "sbatch", "throttle"))),
        "(any slurm machine): every case\n- batch_submit: sbatch\n+ batch_submit: throttle\n");
}

static const batchcfg_site *folder_with(const char *folder, const char *machines)
{
    write_file(text("%s/config_batch.xml", folder), pipit_file(NULL, ""));
    write_file(text("%s/config_machines.xml", folder), machines);
    return load_site((batchcfg_site_options){.machines_dir = folder});
}

static void folders_include_the_machines_values(void)
{
    const batchcfg_site *before = folder_with("old", MACHINES_FILE(SOUND_MACHINE("pipit", "8")));
    const batchcfg_site *after = folder_with("new", MACHINES_FILE(SOUND_MACHINE("pipit", "16")));
    assert_holds(difference_text(diff_sites(before, after)),
                 TEXTS("\n+ MAX_MPITASKS_PER_NODE: 16\n"));
}

static const char *difference_of_choices(const char *before, const char *after)
{
    const char *file = MACHINES_FILE(SOUND_MACHINE("pipit", "8"));
    const char *usual = TAG("MPILIBS", "mpich");
    return difference_text(diff_sites(folder_with("old", replaced(file, usual, before)),
                                      folder_with("new", replaced(file, usual, after))));
}

#define FOR_INTEL(libraries)                                                                       \
    TAG("MPILIBS", "mpich") "<MPILIBS compiler='intel'>" libraries "</MPILIBS>"

static void the_default_mpi_library(void)
{
    assert_string_equal(
        difference_of_choices(TAG("MPILIBS", "impi,mpich"), TAG("MPILIBS", "mpich,impi")),
        "pipit: every case\n- default MPI library: impi\n+ default MPI library: mpich\n");
    assert_string_equal(
        difference_of_choices(FOR_INTEL("impi,mpich"), FOR_INTEL("mpich,impi")),
        "pipit: compiler=intel\n- default MPI library: impi\n+ default MPI library: mpich\n");
}

static void an_mpi_library_that_one_compiler_loses(void)
{
    assert_holds(difference_of_choices(FOR_INTEL("mpich,impi"), FOR_INTEL("mpich")),
                 TEXTS("mpilib=impi\n+ error: "));
}

static const batchcfg_site *folder_with_tests(const char *folder, const char *block,
                                              const char *job)
{
    write_file(text("%s/config_workflow.xml", folder), text(WORKFLOW_WITH_TESTS("%s"), job));
    write_file(text("%s/config_batch.xml", folder), pipit_file(NULL, block));
    write_file(text("%s/config_machines.xml", folder), MACHINES_FILE(SOUND_MACHINE("pipit", "8")));
    return load_site((batchcfg_site_options){.machines_dir = folder});
}

static void the_size_of_the_test_job(void)
{
    const char *sized = TAG("runtime_parameters", TAG("task_count", "1"));
    assert_string_equal(difference_text(diff_sites(folder_with_tests("old", "", ""),
                                                   folder_with_tests("new", "", sized))),
                        "pipit: job=case.test\n+ task_count: 1\n");
}

static void a_machine_that_gains_its_description(void)
{
    write_file("old/config_batch.xml", pipit_file(NULL, ""));
    write_file("new/config_batch.xml", pipit_file(NULL, ""));
    write_file("old/config_machines.xml", MACHINES_FILE(""));
    write_file("new/config_machines.xml", MACHINES_FILE(SOUND_MACHINE("pipit", "8")));
    const batchcfg_site *before = load_site((batchcfg_site_options){.machines_dir = "old"});
    const batchcfg_site *after = load_site((batchcfg_site_options){.machines_dir = "new"});
    assert_holds(difference_text(diff_sites(before, after)),
                 TEXTS("pipit", "+ MAX_TASKS_PER_NODE"));
}

static void a_test_job_takes_requests(void)
{
    const char *block = WHEN("queue='long' TEST='TRUE'", DIRECTIVE("-C a"))
        QUEUES(QUEUE("default='true'", "work") QUEUE("jobname='case.test'", "long"));
    const batchcfg_site *after = folder_with_tests("new", replaced(block, "-C a", "-C b"), "");
    assert_string_equal(difference_text(diff_sites(folder_with_tests("old", block, ""), after)),
                        "pipit: job=case.test and requested queue=long\n"
                        "- #SBATCH -C a\n+ #SBATCH -C b\n");
}

static void a_list_where_any_library_would_do(void)
{
    assert_holds(difference_of_choices("", TAG("MPILIBS", "mpich")),
                 TEXTS("mpilib is not mpich", "+ error: ", "+ default MPI library: mpich\n"));
}

int main(int argc, char **argv)
{
    ADD_ROWS(edits, check_diff);
    ADD_TEST(conditions_are_least_and_have_an_example);
    ADD_TEST(snippets_are_compared_and_not_run);
    ADD_TEST(a_file_of_generic_blocks);
    ADD_TEST(folders_include_the_machines_values);
    ADD_TEST(the_size_of_the_test_job);
    ADD_TEST(a_machine_that_gains_its_description);
    ADD_TEST(a_test_job_takes_requests);
    ADD_TEST(the_default_mpi_library);
    ADD_TEST(a_list_where_any_library_would_do);
    ADD_TEST(an_mpi_library_that_one_compiler_loses);
    return run_added_tests(argc, argv);
}
