/* The difference that an edit to a machines file makes to launch lines and the environment. */
#include "harness/harness.h"

#define MPIRUN(selectors, arguments)                                                               \
    "<mpirun " selectors ">" TAG("executable", "srun") TAG("arguments", arguments) "</mpirun>"
#define SRUN(arguments) MPIRUN("mpilib='mpich'", arguments)
#define ARG(text) TAG("arg", text)
#define SETS(selectors, settings)                                                                  \
    "<environment_variables " selectors ">" settings "</environment_variables>"
#define ENV(name, value) "<env name='" name "'>" value "</env>"
#define LIMITS(selectors, limits) "<resource_limits " selectors ">" limits "</resource_limits>"
#define STACK(value) "<resource name='RLIMIT_STACK'>" value "</resource>"

struct row {
    const char *name;
    const char *before, *after; /* more of the machine */
    const char *difference;
};

#define SHARE(code) SRUN(ARG("-c $SHELL{n=`./xmlquery --value MAX_MPITASKS_PER_NODE`; " code "}"))
#define OTHER_LIMITS                                                                               \
    "with other node limits: -c $SHELL{n=`./xmlquery --value MAX_MPITASKS_PER_NODE`; "

static const struct row edits[] = {
    {"a snippet's value", SRUN(ARG("-c $SHELL{echo 4/2|bc}")), SRUN(ARG("-c $SHELL{echo 8/2|bc}")),
     "pipit: mpilib=mpich\n- launch argument: -c 2\n+ launch argument: -c 4\n"},
    {"a snippet in other words", SHARE("echo 256/$n|bc"), SHARE("echo $((256 / n))"), ""},
    {"one that differs only in a layout with other limits", SHARE("echo $((1 + n / 100))"),
     SHARE("echo $((1 + n / 200))"),
     "pipit: mpilib=mpich\n- " OTHER_LIMITS "echo $((1 + n / 100))}\n+ " OTHER_LIMITS
     "echo $((1 + n / 200))}\n"},
    {"an argument", SRUN(ARG("-l") ARG("--cpu-bind=cores")),
     SRUN(ARG("-l") ARG("--cpu-bind=threads")),
     "pipit: mpilib=mpich\n- launch argument: --cpu-bind=cores\n"
     "+ launch argument: --cpu-bind=threads\n"},
    {"an argument for some cases", SRUN(""), SRUN("<arg compiler='!gnu'>-l</arg>"),
     "pipit: compiler is not gnu and mpilib=mpich\n+ launch argument: -l\n"},
    {"an argument under an expression", SRUN(""), SRUN("<arg when='$TOTAL_TASKS > 99'>-l</arg>"),
     "pipit: mpilib=mpich and ($TOTAL_TASKS > 99)\n+ launch argument: -l\n"},
    {"a launcher that outranks another", SRUN(""),
     SRUN("") MPIRUN("mpilib='mpich' threaded='true'", ARG("-c 2")),
     "pipit: mpilib=mpich and BUILD_THREADED=TRUE\n+ launch argument: -c 2\n"},
    {"a launcher that is lost", SRUN(""), MPIRUN("mpilib='mpich' compiler='gnu'", ""),
     "pipit: compiler is not gnu and mpilib=mpich\n- launcher: srun\n- program: ./model.exe\n"
     "+ launch error: no <mpirun> is for this case\n"},
    {"the order of the line", SRUN(ARG("-l") ARG("wrap.sh")), SRUN(ARG("wrap.sh") ARG("-l")),
     "pipit: mpilib=mpich\n- launch: srun -l wrap.sh\n+ launch: srun wrap.sh -l\n"},
    {"the same line in other parts", SRUN(ARG("-l  -n {{ total_tasks }}")),
     SRUN(ARG("-l") ARG("\n-n {{ TOTAL_TASKS }}")), ""},
    {"a value that the line uses", TAG("BIND", "cores") SRUN(ARG("--cpu-bind=$BIND")),
     TAG("BIND", "none") SRUN(ARG("--cpu-bind=$BIND")),
     "pipit: mpilib=mpich\n- BIND: cores\n+ BIND: none\n"},
    {"a variable", SETS("compiler='.*gpu'", ENV("A", "1")), SETS("compiler='.*gpu'", ENV("A", "2")),
     "pipit: compiler=gnugpu\n- environment: A=1\n+ environment: A=2\n"},
    {"one that is unset", "", SETS("DEBUG='TRUE'", ENV("A", "")),
     "pipit: DEBUG=TRUE\n+ environment: unset A\n"},
    {"one that is replaced anyway", SETS("", ENV("A", "1") ENV("A", "3")),
     SETS("", ENV("A", "2") ENV("A", "3")), ""},
    {"unless the later one reads it", SETS("", ENV("A", "1") ENV("A", "$ENV{A}:3")),
     SETS("", ENV("A", "2") ENV("A", "$ENV{A}:3")),
     "pipit: every case\n- environment: A=1\n+ environment: A=2\n"},
    {"order alone", SETS("", ENV("A", "1") ENV("B", "2")), SETS("", ENV("B", "2") ENV("A", "1")),
     ""},
    {"order that changes what is read", SETS("", ENV("A", "1") ENV("B", "$ENV{A}")),
     SETS("", ENV("B", "$ENV{A}") ENV("A", "1")),
     "pipit: every case\n- environment, after A: B=$ENV{A}\n+ environment: B=$ENV{A}\n"},
    {"a resource limit", LIMITS("DEBUG='TRUE'", STACK("-1")), LIMITS("DEBUG='TRUE'", STACK("8192")),
     "pipit: DEBUG=TRUE\n- resource limit: RLIMIT_STACK=-1\n+ resource limit: RLIMIT_STACK=8192\n"},
    {"the last limit wins", LIMITS("", STACK("0") STACK("-1")), LIMITS("", STACK("-1") STACK("0")),
     "pipit: every case\n- resource limit: RLIMIT_STACK=-1\n+ resource limit: RLIMIT_STACK=0\n"},
    {"a value behind a variable's default", TAG("CIME_OUTPUT_ROOT", "/a") SRUN(ARG("-D $EXEROOT")),
     TAG("CIME_OUTPUT_ROOT", "/b") SRUN(ARG("-D $EXEROOT")),
     "pipit: mpilib=mpich\n- CIME_OUTPUT_ROOT: /a\n+ CIME_OUTPUT_ROOT: /b\n"},
    {"a value behind other values", TAG("A", "$B") TAG("B", "$C$A") TAG("C", "1") SRUN(ARG("$A")),
     TAG("A", "$B") TAG("B", "$C$A") TAG("C", "2") SRUN(ARG("$A")),
     "pipit: mpilib=mpich\n- C: 1\n+ C: 2\n"},
    {"a value behind a machine's default", TAG("B", "1") "<default name='A'>$B</default>",
     TAG("B", "2") "<default name='A'>$B</default>", "pipit: every case\n- B: 1\n+ B: 2\n"},
    {"a value that a default selects on", TAG("B", "1") "<default name='A' B='1'>x</default>",
     TAG("B", "2") "<default name='A' B='1'>x</default>", "pipit: every case\n- B: 1\n+ B: 2\n"},
    {"a value that an expression reads", TAG("A", "1") SRUN("<arg when='$A > 1'>-l</arg>"),
     TAG("A", "2") SRUN("<arg when='$A > 1'>-l</arg>"), "pipit: every case\n- A: 1\n+ A: 2\n"},
    {"a value that a selector tests", TAG("OS", "CNL") SETS("OS='CNL'", ENV("A", "1")),
     TAG("OS", "LINUX") SETS("OS='CNL'", ENV("A", "1")),
     "pipit: every case\n- OS: CNL\n+ OS: LINUX\n"},
    {"values that nothing uses", TAG("CIME_OUTPUT_ROOT", "/a") TAG("DESC", "a") SRUN(""),
     TAG("CIME_OUTPUT_ROOT", "/b") TAG("DESC", "b") SRUN(""), ""},
    {"spare nodes", "", TAG("ALLOCATE_SPARE_NODES", "TRUE") TAG("FORCE_SPARE_NODES", "2"),
     "pipit: every case\n+ ALLOCATE_SPARE_NODES: TRUE\n+ FORCE_SPARE_NODES: 2\n"},
    {"a command in the launcher's place", "", TAG("MPI_RUN_COMMAND", "mpirun"),
     "pipit: every case\n+ MPI_RUN_COMMAND: mpirun\n"},
    {"a launcher's own check", SRUN(""),
     "<mpirun mpilib='mpich'>" TAG("executable", "srun") TAG("error", "no") "</mpirun>",
     "pipit: mpilib=mpich\n+ machine's error: no\n"},
    {"modules are no difference", "", TAG("module_system", TAG("modules", "")), ""},
};

static const batchcfg_site *site_with(const char *folder, const char *fields, const char *settings)
{
    const char *machine =
        replaced(SOUND_MACHINE("pipit", "8"), "</machine>", text("%s</machine>", fields));
    write_file(text("%s/config_batch.xml", folder), pipit_file(NULL, ""));
    write_file(text("%s/config_machines.xml", folder),
               text(MACHINES_FILE("%s%s"), machine, settings));
    return load_site((batchcfg_site_options){.machines_dir = folder});
}

static void check_row(const void *data)
{
    const struct row *row = data;
    assert_string_equal(difference_text(diff_sites(site_with("old", row->before, ""),
                                                   site_with("new", row->after, ""))),
                        row->difference);
}

static void the_program_of_all_machines(void)
{
    const char *suffix = TAG("default_run_suffix", TAG("default_run_exe", "a.exe"));
    const batchcfg_site *before = site_with("old", SRUN(""), suffix);
    const batchcfg_site *after = site_with("new", SRUN(""), replaced(suffix, "a.exe", "b.exe"));
    assert_string_equal(difference_text(diff_sites(before, after)),
                        "pipit: every case\n- program: a.exe\n+ program: b.exe\n");
}

/* That release passes over a limit for one library, so the general one decides the nodes. */
static void a_limit_as_an_older_release_reads_it(void)
{
    const char *own = "<MAX_MPITASKS_PER_NODE mpilib='mpich'>8</MAX_MPITASKS_PER_NODE>";
    const batchcfg_site *sites[2];
    for (size_t i = 0; i < 2; i++) {
        const char *folder = i ? "new" : "old";
        const char *machine = replaced(SOUND_MACHINE("pipit", "8"), "<MAX_MPITASKS_PER_NODE>8",
                                       text("%s<MAX_MPITASKS_PER_NODE>%d", own, i ? 4 : 8));
        write_file(text("%s/config_batch.xml", folder), pipit_file(NULL, ""));
        write_file(text("%s/config_machines.xml", folder), text(MACHINES_FILE("%s"), machine));
        sites[i] =
            load_site((batchcfg_site_options){.machines_dir = folder, .release = "e3sm-3.0"});
    }
    assert_string_equal(
        difference_text(diff_sites(sites[0], sites[1])),
        "pipit: every case\n- MAX_MPITASKS_PER_NODE: 8\n+ MAX_MPITASKS_PER_NODE: 4\n");
}

int main(int argc, char **argv)
{
    ADD_ROWS(edits, check_row);
    ADD_TEST(the_program_of_all_machines);
    ADD_TEST(a_limit_as_an_older_release_reads_it);
    return run_added_tests(argc, argv);
}
