/* A launch line against its job: in lint for every class of case, and in launch for one. */
#include "harness/harness.h"
#include "harness/launch_rows.h"

#define LAUNCHER(selectors, executable, text, more)                                                \
    "<mpirun " selectors ">" TAG("executable", executable)                                         \
        TAG("arguments", "<arg name='a'>" text "</arg>") more "</mpirun>"
#define RUN(executable, text) LAUNCHER("mpilib='default'", executable, text, "")
#define SRUN(text) RUN("srun", text)
#define ALL "-n {{ total_tasks }} "
#define SETS(selectors, name, value)                                                               \
    "<environment_variables " selectors "><env name='" name "'>" value                             \
    "</env></environment_variables>"
#define SHARE_OF(cpus) "$SHELL{echo " cpus "/`./xmlquery --value MAX_MPITASKS_PER_NODE`|bc}"
#define GPUS_FOR_ONE WHEN("compiler='gnugpu'", DIRECTIVE("--gpus-per-node=4"))
#define PROGRAM(name) TAG("run_exe", name)

/* A node has 8 tasks and 16 CPUs, and every job asks for its nodes. */
struct row {
    const char *name;
    const char *fields;
    const char *block;
    const char *rule; /* that both report, or NULL */
    const char *says;
    const char *values; /* of the case at hand, beyond its two nodes */
};

static const struct row lines[] = {
    {"no task count", SRUN("--label"), "", "launch-mismatch", "one on each node"},
    {"the job has it", SRUN("--label"), ONLY("--ntasks-per-node={{ tasks_per_node }}")},
    {"srun fills the nodes", SRUN("-c 2"), ""},
    {"the environment has it", SRUN("-l") SETS("", "SLURM_NTASKS", "{{ total_tasks }}"), ""},
    {"a variable may hold it", SRUN("$ENV{SITE_OPTIONS}"), ""},
    {"mpirun asks the scheduler", RUN("mpirun", ""), ""},
    {"more tasks than the case",
     RUN("mpirun", "-np $SHELL{expr {{ total_tasks }} \\* $OMP_NUM_THREADS}"), "",
     "launch-mismatch", "and the case has", "NTHRDS=2"},
    {"more tasks than the job", SRUN(ALL), ONLY("--ntasks-per-node=4"), "launch-mismatch",
     "16 tasks, and the job has 8"},
    {"unless it has whole nodes", SRUN(ALL), ONLY("--ntasks-per-node=4 --exclusive")},
    {"fewer tasks than the case", SRUN("-n {{ num_nodes }}"), "", "launch-mismatch",
     "2 tasks, and the case has 16"},
    {"more nodes than the job", SRUN(ALL "-N 3"), "", "launch-mismatch", "3 nodes"},
    {"all of a node's CPUs", SRUN(ALL "-c " SHARE_OF("16")), ""},
    {"more than it has", SRUN(ALL "-c " SHARE_OF("32")), "", "does-not-fit", "32 CPUs"},
    {"on purpose", SRUN(ALL "-O -c 4"), ""},
    {"a case's lower limit is not the node's", SRUN(ALL "-c " SHARE_OF("16")), "",
     .values = "MAX_TASKS_PER_NODE=8"},
    {"jsrun's -d is no depth", RUN("jsrun", "-d plane:8"), ""},
    {"GPUs that the job lacks", SRUN(ALL "--gpus-per-task=1"), "", "launch-mismatch", "no GPUs"},
    {"whole nodes have theirs", SRUN(ALL "--ntasks-per-gpu=2"), ONLY("--exclusive")},
    {"unless other cases must ask", SRUN(ALL "--gres=gpu:1"), ONLY("--exclusive") GPUS_FOR_ONE,
     "launch-mismatch", "no GPUs"},
    {"only the cases that have them",
     SRUN(ALL) LAUNCHER("mpilib='default' compiler='gnugpu'", "srun", ALL "--gres=gpu:1", ""),
     GPUS_FOR_ONE, .values = "COMPILER=gnugpu"},
    {"a variable of other cases",
     SRUN(ALL "--cpu-bind=$ENV{B}") SETS("compiler='intel'", "B", "no"), "", "environment-gap",
     "$ENV{B}"},
    {"of all cases",
     SRUN(ALL "--cpu-bind=$ENV{B}") SETS("compiler='intel'", "B", "no")
         SETS("compiler='!intel'", "B", "cores"),
     ""},
    {"a value that rounds down to 0", SRUN(ALL "--ntasks-per-gpu=" SHARE_OF("4")),
     ONLY("--exclusive"), "bad-option-value", "'0' for --ntasks-per-gpu"},
    {"only in a small job", SRUN(ALL "-m plane=$SHELL{echo {{ tasks_per_node }}/2|bc}"), "",
     "bad-option-value", "plane=0", "NTASKS=1"},
    {"through the environment", SRUN(ALL "$ENV{C}") SETS("", "C", "-c " SHARE_OF("4")), "",
     "bad-option-value", "--cpus-per-task"},
    {"no value at all", SRUN(ALL "-c $SHELL{echo}"), "", "missing-value", "-c"},
    {"behind a wrapper", RUN("/usr/bin/time -v srun", "--label"), "", "launch-mismatch", "srun"},
    {"as the wrapper's argument", RUN("time", "srun " ALL "-c 4"), "", "does-not-fit", "32 CPUs"},
    {"a program that CIME drops", LAUNCHER("mpilib='default'", "srun", ALL, PROGRAM("mine")), "",
     "ignored-setting", "<run_exe>"},
    {"one that it keeps", SRUN(ALL) LAUNCHER("mpilib='openmpi'", "srun", ALL, PROGRAM("mine")), ""},
};

static void check_line(const void *entry)
{
    const struct row *row = entry;
    const char *const says[] = {row->says, NULL};
    assert_lints((struct lint_row){
        .file = text(MACHINES_FILE(MACHINE("pipit", KELP_FIELDS("slurm") "%s")), row->fields),
        .path = "config_machines.xml",
        .files = TEXTS("config_batch.xml", pipit_file(NULL, row->block)),
        .diagnostics = row->rule,
        .says = says});
    assert_launches(
        (struct launch_row){.values = text("NTASKS=16 %s", row->values ? row->values : ""),
                            .fields = row->fields,
                            .block = text(ONLY("--nodes={{ num_nodes }}") "%s", row->block),
                            .diagnostics = row->rule,
                            .says = says});
}

#define TWO_PROGRAMS                                                                               \
    LAUNCHER("mpilib='mpich' compiler='gnu'", "a", "", PROGRAM("first"))                           \
    LAUNCHER("mpilib='mpich'", "b", "", PROGRAM("last"))                                           \
    LAUNCHER("mpilib='default'", "c", "", PROGRAM("none") TAG("run_misc_suffix", "log"))

static const struct launch_row at_hand[] = {
    {"nothing asks for its nodes", "NTASKS=16", SRUN(ALL), .diagnostics = "resource-gap"},
    {"one node needs no asking", "NTASKS=8", SRUN(ALL)},
    {"the user has the variable", "", SRUN(ALL "$ENV{B}") SETS("compiler='intel'", "B", "-l"),
     .environment = "B=-K", .command = "srun -n 8 -K ./model.exe"},
    {"the user's own line", "MPI_RUN_COMMAND='srun -n 9'", SRUN(ALL),
     .diagnostics = "launch-mismatch"},
    {"a default launcher loses its program", "", TWO_PROGRAMS, .command = "c ./model.exe",
     .diagnostics = "ignored-setting ignored-setting"},
    {"the last program that fits wins", "MPILIB=mpich", TWO_PROGRAMS, .command = "a last",
     .diagnostics = "ignored-setting"},
};

static void cesm_2_2_keeps_the_program(void)
{
    write_kelp(NULL, TWO_PROGRAMS);
    batchcfg_site *site =
        load_site((batchcfg_site_options){.machines_dir = "site", .release = "cesm-2.2"});
    batchcfg_launcher *launcher;
    assert_status(batchcfg_launch(site, case_of("MACH=kelp"), NULL, diagnostics, &launcher),
                  BATCHCFG_OK);
    assert_string_equal(launcher->command, "c none log");
    batchcfg_launcher_free(launcher);
}

static const struct lint_row batch_files[] = {
    {"nothing asks for nodes", .type = "pbs", .diagnostics = "warning/resource-gap"},
    {"a queue of one node", .type = "pbs",
     .block = QUEUES(QUEUE("default='true' nodemax='1' walltimemax='01:00:00'", "work"))},
    {"a directive's snippet", ONLY("--ntasks-per-node=$SHELL{echo 2/4|bc}"),
     .diagnostics = "bad-option-value"},
    {"a snippet that lacks its fi", ONLY("--comment=$SHELL{if true; then echo a}"),
     .diagnostics = "failing-snippet"},
    {"one that divides by zero", ONLY("--comment=$SHELL{echo 2/0|bc}"),
     .diagnostics = "failing-snippet"},
    {"one that misspells a variable", ONLY("--comment=$SHELL{./xmlquery --value NUM_NODE}"),
     .diagnostics = "failing-snippet", .says = TEXTS("did you mean NUM_NODES?")},
    {"a dropped argument overrides nothing",
     SUBMIT_ARGS("<arg flag='--qos' name='long'/>") ONLY("--qos=short"),
     .options.release = "cesm-2.2",
     .diagnostics = "never-passed release-trap release-trap release-trap release-trap"},
};

int main(int argc, char **argv)
{
    ADD_ROWS(lines, check_line);
    ADD_ROWS(at_hand, check_launch);
    ADD_TEST(cesm_2_2_keeps_the_program);
    ADD_ROWS(batch_files, check_lint);
    return run_added_tests(argc, argv);
}
