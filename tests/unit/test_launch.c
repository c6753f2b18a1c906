/* A machine's <mpirun>, <environment_variables> and <option>. */
#include "harness/harness.h"
#include "harness/launch_rows.h"

#define MPIRUN(attributes, executable, argument)                                                   \
    "<mpirun " attributes ">" TAG("executable", executable)                                        \
        TAG("arguments", TAG("arg", argument)) "</mpirun>"
#define ENV(name, value) "<env name='" name "'>" value "</env>"
#define SETTINGS(selectors, settings)                                                              \
    "<environment_variables " selectors ">" settings "</environment_variables>"
#define COUNT "-n {{ total_tasks }}"

static const char four_launchers[] = MPIRUN("mpilib='default'", "any", COUNT)
    MPIRUN("mpilib='mpich'", "first", COUNT) MPIRUN("mpilib='mpich'", "second", COUNT)
        MPIRUN("mpilib='mpich' threaded='true'", "threaded", COUNT);

static const struct launch_row launchers[] = {
    {"the default serves any library", "", four_launchers, .command = "any -n 8 ./model.exe"},
    {"the first of equals wins", "MPILIB=mpich", four_launchers,
     .command = "first -n 8 ./model.exe"},
    {"the most specific wins", "MPILIB=mpich NTHRDS=2 EXE=./a", four_launchers,
     .command = "threaded -n 8 ./a"},
    {"mpi-serial needs none", "MPILIB=mpi-serial", four_launchers, .command = "./model.exe"},
    {"the user's own", "MPI_RUN_COMMAND='mine -np {{ total_tasks }}'", four_launchers,
     .command = "mine -np 8 ./model.exe"},
    {"none applies", "", MPIRUN("mpilib='mpich'", "x", COUNT),
     REFUSED("no-launcher", "no <mpirun>", "openmpi")},
    {"aprun is refused", "", MPIRUN("", "aprun", COUNT),
     REFUSED("no-launcher", "aprun", "MPI_RUN_COMMAND")},
};

static const struct launch_row explanations[] = {
    {"aprun's directives are explained all the same", "", MPIRUN("", "aprun", COUNT),
     .holds = TEXTS("there is no launch line")},
};

static const char two_groups[] =
    MPIRUN("", "", "") SETTINGS("", ENV("A", "1") ENV("B", "{{ total_tasks }} * 2"))
        SETTINGS("compiler='!gnu'", ENV("A", "2"));
static const char asks_xmlquery[] =
    MPIRUN("", "", "") SETTINGS("", ENV("A", "$SHELL{./xmlquery --value TOTAL_TASKS | cat}"));
static const char feeds_command[] =
    MPIRUN("", "run", "$ENV{A}") SETTINGS("", ENV("A", "$SHELL{echo 5 | cat}"));

static const struct launch_row settings[] = {
    {"a plain snippet needs no leave", "NTHRDS=2",
     MPIRUN("", "run", "$SHELL{echo $((A * OMP_NUM_THREADS))} $ENV{B}")
         SETTINGS("", ENV("A", "3") ENV("B", "$SHELL{./xmlquery --value TASKS_PER_NUMA}")),
     .command = "run 6 4 ./model.exe"},
    {"one that lacks only the job's environment waits for it", "",
     MPIRUN("", "", "") SETTINGS("", ENV("A", "$SHELL{echo $B `./xmlquery --value NUM_NODES`}")),
     .holds = TEXTS("export A=\"$(echo $B `echo 1`)\"")},
    {"a user's text comes out of one as text", "CASE='a;b'",
     MPIRUN("", "run", "$SHELL{echo -x `./xmlquery --value CASE` -y}"),
     .command = "run -x 'a;b' -y ./model.exe"},
    {"a plain one that fails", "", MPIRUN("", "run", "$SHELL{[ 1 = 2 ] &amp;&amp; echo a}"),
     REFUSED("shell-failed", "status 1")},
    {"the refusal says what needs a shell", "", MPIRUN("", "run", "$SHELL{echo `nproc`}"),
     REFUSED("shell-not-allowed", "runs 'nproc'")},
    {"a negation refuses its own value", "", two_groups, .holds = TEXTS("export A=1\n")},
    {"the last wins, and negation is anchored", "COMPILER=gnugpu NTHRDS=2", two_groups,
     .settings = "OMP_NUM_THREADS=2 B=16 A=2"},
    {"a snippet that asks xmlquery needs leave", "", asks_xmlquery,
     REFUSED("shell-not-allowed", "allow_shell")},
    {"and then runs now", "", asks_xmlquery, .options.allow_shell = true,
     .holds = TEXTS("export A=8\n")},
    {"a snippet that the command needs needs leave", "", feeds_command,
     REFUSED("shell-not-allowed", "allow_shell")},
    {"and then runs now too", "", feeds_command, .options.allow_shell = true,
     .command = "run 5 ./model.exe"},
};

#define OPTION(spelling)                                                                           \
    "<default name='SEEN'>absent</default><option name='SEEN'>" spelling                           \
    "</option>" MPIRUN("", "run", "$SEEN")
#define SEES(value) .command = "run " value " ./model.exe"
#define DIRECTIVE_A ALWAYS(DIRECTIVE("--gpu-bind=a"))

static const struct launch_row options[] = {
    {"the default stands if the job lacks it", "", OPTION("--gpu-bind"), SEES("absent")},
    {"a directive", "", OPTION("--gpu-bind"), DIRECTIVE_A, SEES("a")},
    {"the last directive that applies", "", OPTION("--gpu-bind"),
     DIRECTIVE_A ALWAYS(DIRECTIVE("--gpu-bind b"))
         WHEN("compiler='intel'", DIRECTIVE("--gpu-bind=c")),
     SEES("b")},
    {"any spelling, once it is filled", "", OPTION("-c"),
     ALWAYS(DIRECTIVE("--cpus-per-task={{ total_tasks }}")), SEES("8")},
    {"an option that a value holds", "EXTRA=--gpu-bind=v", OPTION("--gpu-bind"),
     ALWAYS(DIRECTIVE("{{ extra }}")), SEES("v")},
    {"one that takes no value", "", OPTION("--hold"), ALWAYS(DIRECTIVE("-H")), SEES("TRUE")},
    {"the environment outranks a directive", "", OPTION("--gpu-bind"), DIRECTIVE_A,
     .environment = "SBATCH_GPU_BIND=e", SEES("e")},
    {"a submit argument outranks both", "", OPTION("--gpu-bind"),
     DIRECTIVE_A SUBMIT_ARGS(ARGUMENT("--gpu-bind $MACH")), .environment = "SBATCH_GPU_BIND=e",
     SEES("kelp")},
    {"a directive for one call replaces a submit argument", "", OPTION("--gpu-bind"),
     SUBMIT_ARGS(ARGUMENT("--gpu-bind=s")), .directive = "--gpu-bind u", SEES("u")},
    {"its value stays text", "", OPTION("--comment"), .directive = "--comment='$(a) b'",
     SEES("'$(a) b'")},
    {"another line's snippet is not run", "", OPTION("--gpu-bind"),
     DIRECTIVE_A ALWAYS(DIRECTIVE("--comment=$SHELL{echo x | cat}")), SEES("a")},
    {"its own line's snippet leaves it unknown", "", OPTION("--gpu-bind"),
     ALWAYS(DIRECTIVE("--gpu-bind=$SHELL{echo x | cat}")), SEES("absent"),
     .diagnostics = "unknown-job-option", .says = TEXTS("--gpu-bind")},
    {"unless it may run", "", OPTION("--gpu-bind"),
     ALWAYS(DIRECTIVE("--gpu-bind=$SHELL{echo x | cat}")), .options.allow_shell = true, SEES("x")},
    {"a line that needs its own value", "", OPTION("--gpu-bind"),
     ALWAYS(DIRECTIVE("--gpu-bind={{ seen }}")), SEES("absent"),
     .diagnostics = "unknown-job-option", .says = TEXTS("refers to itself")},
    {"no batch system, no options", "BATCH_SYSTEM=none", OPTION("--gpu-bind"), DIRECTIVE_A,
     SEES("absent")},
};

int main(int argc, char **argv)
{
    ADD_ROWS(launchers, check_launch);
    ADD_ROWS(explanations, check_explanation);
    ADD_ROWS(settings, check_launch);
    ADD_ROWS(options, check_launch);
    return run_added_tests(argc, argv);
}
