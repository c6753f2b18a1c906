/* Expectations, as lint proves them. Every command that a failure gives is run by
 * tests/cli/test_expectations.py. */
#include "harness/harness.h"

#include <string.h>

#define EXPECT(attributes, claims) "<expect " attributes ">" claims "</expect>"
#define OPTION(name, value) "<option name='" name "'>" value "</option>"
#define NO_OPTION(name) "<no-option name='" name "'/>"
#define LAUNCH_OPTION(name, value) "<launch-option name='" name "'>" value "</launch-option>"
#define NO_LAUNCH_OPTION(name) "<no-launch-option name='" name "'/>"
#define ENV(name, value) "<env name='" name "'>" value "</env>"
#define NO_ENV(name) "<no-env name='" name "'/>"
#define GETS(queue) TAG("queue", queue)
#define LINE(text) ALWAYS(DIRECTIVE(text))
#define MPIRUN(executable, arguments)                                                              \
    "<mpirun mpilib='default'>" TAG("executable", executable)                                      \
        TAG("arguments", arguments) "</mpirun>"
#define UNLAUNCHED(selectors) "<mpirun " selectors "><executable/></mpirun>"
#define ARG(text) TAG("arg", text)
#define SETS(selectors, settings)                                                                  \
    "<environment_variables " selectors ">" settings "</environment_variables>"

#define BROKEN "broken-expectation"
#define EMPTY "empty-expectation"
#define UNCHECKED "unchecked-expectation"

#define TWO_QUEUES                                                                                 \
    QUEUES(QUEUE("default='true' strict='true' nodemax='8' walltimemax='01:00:00'", "debug")       \
               QUEUE("walltimemax='12:00:00'", "work"))
#define WITH_TESTS "<job name='case.run'/><job name='case.test'/><job name='case.st_archive'/>"
#define QUEUE_FOR_TESTS                                                                            \
    QUEUES(QUEUE("jobname='case.test' walltimemax='00:10:00'", "tests")                            \
               QUEUE("walltimemax='12:00:00'", "work"))
#define BINDS_MMF                                                                                  \
    WHEN("compiler='gnugpu' COMPSET='!.*MMF.*'", DIRECTIVE("--gpu-bind=none"))                     \
    WHEN("compiler='gnugpu' COMPSET='.*MMF.*'", DIRECTIVE("--gpu-bind=map_gpu:0,1"))

struct row {
    const char *name;
    const char *block;  /* as for pipit_file */
    const char *expect; /* the content of <expectations> */
    const char *finds;  /* the rules about expectations, in order; NULL if all is proved */
    const char *const *says;
    const char *type;
    const char *fields;   /* more of the machine */
    const char *jobs;     /* of the default workflow, if it is not the built-in one */
    const char *template; /* of case.run */
};

static void write_site(const struct row *row)
{
    const char *type = row->type ? row->type : "slurm";
    const char *machine = replaced(SOUND_MACHINE("pipit", "8"), "slurm", type);
    write_file("config_batch.xml", pipit_file(type, row->block ? row->block : ""));
    write_file(
        "config_machines.xml",
        text(MACHINES_FILE("%s"), replaced(machine, "</machine>",
                                           text("%s</machine>", row->fields ? row->fields : ""))));
    write_file("config_batch.expect.xml", text(TAG("expectations", "\n%s\n"), row->expect));
    if (row->template)
        write_file("template.case.run", row->template);
    if (row->jobs)
        write_file("config_workflow.xml",
                   text(TAG("config_workflow", "<workflow_jobs id='default'>%s</workflow_jobs>"),
                        row->jobs));
}

static const char *expectation_rules(void)
{
    const char *rules = "";
    const batchcfg_diagnostic *found;
    for (size_t i = 0; (found = batchcfg_diagnostics_get(diagnostics, i)); i++)
        if (strstr(found->rule, "-expectation") || (found->file && strstr(found->file, ".expect.")))
            rules = text("%s%s%s", rules, *rules ? " " : "", found->rule);
    return rules;
}

static void assert_finds(const char *rules)
{
    if (strcmp(expectation_rules(), rules) != 0)
        fail_msg("expected '%s', and got:\n%s", rules, diagnostics_text());
}

static void check_row(const void *data)
{
    const struct row *row = data;
    write_site(row);
    batchcfg_status status = lint_path("config_batch.xml", (batchcfg_lint_options){0});
    assert_finds(row->finds ? row->finds : "");
    assert_holds(diagnostics_text(), row->says);
    if (row->finds)
        assert_status(status, BATCHCFG_INVALID);
}

#define ROW(title, body, expectations, ...)                                                        \
    {                                                                                              \
        .name = title, .block = body, .expect = expectations, __VA_ARGS__                          \
    }
#define PROVED .finds = NULL
#define FINDS(rules, ...) .finds = rules, .says = TEXTS(__VA_ARGS__)

static const struct row options[] = {
    ROW("a value in the selected cases", BINDS_MMF,
        EXPECT("compiler='.*gpu' COMPSET='!.*MMF.*'", OPTION("--gpu-bind", "none") NO_OPTION("-G")),
        PROVED),
    ROW("a failure has the reason, the case, the line and a command", BINDS_MMF,
        EXPECT("compiler='.*gpu' why='it crashes'", OPTION("--gpu-bind", "none")),
        FINDS(BROKEN, "config_batch.xml:3:", "it crashes", "gets --gpu-bind=map_gpu:0,1",
              "config_batch.expect.xml:2", "batchcfg resolve ", "--set COMPILER=gnugpu", "MMF")),
    ROW("an option that is lacking", BINDS_MMF, EXPECT("", OPTION("--gpu-bind", "")),
        FINDS(BROKEN, "config_batch.expect.xml:2:", "gets no --gpu-bind")),
    ROW("an option that must not be there", LINE("-G 4"), EXPECT("", NO_OPTION("--gpus")),
        FINDS(BROKEN, "gets -G 4")),
    ROW("either spelling", LINE("-C gpu") LINE("--gpus=4 --exclusive=user --const=gpu"),
        EXPECT("", OPTION("--constraint", "gpu") OPTION("-G", " 4 ") OPTION("--exclusive", "user")),
        PROVED),
    ROW("the last one wins", LINE("-C cpu") LINE("--constraint=gpu"),
        EXPECT("", OPTION("-C", "gpu")) EXPECT("", OPTION("-C", "cpu")),
        FINDS(BROKEN, "gets --constraint=gpu")),
    ROW("the command line beats a directive", SUBMIT_ARGS(ARGUMENT("-C cpu")) LINE("-C gpu"),
        EXPECT("", OPTION("-C", "cpu")) EXPECT("", OPTION("-C", "gpu")),
        FINDS(BROKEN, "gets -C cpu")),
    ROW("so does the submit command itself", TAG("batch_submit", "sbatch -C cpu") LINE("-C gpu"),
        EXPECT("", OPTION("-C", "gpu")), FINDS(BROKEN, "gets -C cpu")),
    ROW("a template's line below the directives beats them", LINE("-C gpu"),
        EXPECT("", OPTION("-C", "gpu")), FINDS(BROKEN, "template.case.run:3:", "gets -C cpu"),
        .template = "#!/bin/bash\n{{ batchdirectives }}\n#SBATCH -C cpu\n"),
    ROW("and one above them counts where they are silent", LINE("-C gpu"),
        EXPECT("", OPTION("-C", "gpu") OPTION("--requeue", "")), PROVED,
        .template = "#!/bin/bash\n#SBATCH -C cpu --requeue\n{{ batchdirectives }}\n"),
    ROW("a rival undoes an option", LINE("--requeue") LINE("--no-requeue"),
        EXPECT("", NO_OPTION("--requeue") OPTION("--no-requeue", ""))
            EXPECT("", OPTION("--requeue", "")),
        FINDS(BROKEN, "gets --no-requeue")),
    ROW("uses that add up", LINE("--mail-type=END") LINE("--mail-type=FAIL"),
        EXPECT("", OPTION("--mail-type", "END") OPTION("--mail-type", "FAIL"))
            EXPECT("", OPTION("--mail-type", "BEGIN")),
        FINDS(BROKEN, "BEGIN")),
    ROW("a quoted value", LINE("--comment=\"a b\""), EXPECT("", OPTION("--comment", "a b")),
        PROVED),
    ROW("a site's own option", LINE("--mpibind=off"),
        EXPECT("", OPTION("--mpibind", "off") NO_OPTION("--container-image")), PROVED),
    ROW("a directive after a command",
        ALWAYS("<directive prefix=''>date</directive>" DIRECTIVE("-H")),
        EXPECT("", OPTION("-H", "")), FINDS(BROKEN, "gets no -H")),
    ROW("a directive in a comment", LINE("-C gpu # -H"), EXPECT("", NO_OPTION("-H")), PROVED),
    ROW("resources", LINE("-l place=scatter") LINE("-l place=pack,filesystems=home"),
        EXPECT("", OPTION("-l place", "scatter") OPTION("-l", "filesystems=home")
                       NO_OPTION("-l mem")) EXPECT("", OPTION("-l", "place=pack")),
        FINDS(BROKEN, "gets -l place=scatter"), .type = "pbs"),
    ROW("a scheduler without a table", LINE("-pe mpi 4"),
        EXPECT("", OPTION("-pe", "mpi 4") NO_OPTION("-V")) EXPECT("", NO_OPTION("-pe")),
        FINDS(BROKEN, "gets -pe mpi 4"), .type = "grid"),
    ROW("a misspelt name is no pass", "", EXPECT("", NO_OPTION("--gpus-per-tsak")),
        FINDS(UNCHECKED, "--gpus-per-task")),
    ROW("nor is a value in the name", LINE("-C cpu"), EXPECT("", OPTION("-C gpu", "")),
        FINDS(UNCHECKED, "more than the name")),
};

#define MAILS(flag, words, types)                                                                  \
    TAG("batch_mail_type_flag", flag) TAG("batch_mail_type", words) TAG("batch_mail_default", types)
#define SLURM_MAILS(types) MAILS("--mail-type", ", all, begin, end, fail", types)

static const struct row added_by_submit[] = {
    ROW("the default mail", SLURM_MAILS("end"),
        EXPECT("", NO_OPTION("--mail-type") OPTION("--mail-type", "end") NO_OPTION("-H")),
        FINDS(UNCHECKED " " UNCHECKED, "<batch_mail_default>")),
    ROW("which adds to a directive's", SLURM_MAILS("end") LINE("--mail-type=FAIL"),
        EXPECT("", OPTION("--mail-type", "FAIL") NO_OPTION("--mail-type")),
        FINDS(BROKEN, "gets --mail-type=FAIL")),
    ROW("a mail type without a word", SLURM_MAILS("never"), EXPECT("", NO_OPTION("--mail-type")),
        PROVED),
    ROW("mail types that are options", MAILS(" ", ", -B -N, -B, -N, -Ne", "begin"),
        EXPECT("", NO_OPTION("-B") NO_OPTION("-N")), FINDS(UNCHECKED, "-B is not"), .type = "lsf"),
    ROW("a dependency", "",
        EXPECT("", NO_OPTION("--dependency"))
            EXPECT("job='case.st_archive'", NO_OPTION("--dependency") NO_OPTION("-H")),
        FINDS(UNCHECKED, "<depend_string>")),
    ROW("that only a test case has", "", EXPECT("", NO_OPTION("-d")),
        FINDS(UNCHECKED, "<depend_string>"),
        .jobs = "<job name='case.run'/><job name='case.test'>" TAG("dependency", "build") "</job>"),
    ROW("which beats a directive", LINE("-d singleton"),
        EXPECT("job='case.st_archive'", OPTION("-d", "singleton")), FINDS(UNCHECKED, "-d")),
    ROW("the script's arguments", TAG("batch_env", "-v") LINE("-v A=1"),
        EXPECT("", NO_OPTION("-V")), PROVED, .type = "pbs"),
    ROW("which may replace a directive's -v", TAG("batch_env", "-v") LINE("-v A=1"),
        EXPECT("", OPTION("-v", "A=1")), FINDS(UNCHECKED, "<batch_env>"), .type = "pbs"),
    ROW("or its --export", TAG("batch_env", "--export") LINE("--export=ALL"),
        EXPECT("", OPTION("--export", "ALL")), FINDS(UNCHECKED, "<batch_env>")),
};

static const struct row cases[] = {
    ROW("a queue within bounds", TWO_QUEUES,
        EXPECT("nodemax='8' walltimemax='01:00:00'", GETS("debug"))
            EXPECT("nodemin='9'", GETS("work")) EXPECT("walltimemin='01:00:01'", GETS("work")),
        PROVED),
    ROW("one node too many", TWO_QUEUES,
        EXPECT("nodemax='9' walltimemax='01:00:00'", GETS("debug")),
        FINDS(BROKEN, "gets the queue work", "--set NTASKS=-9")),
    ROW("one second too long", TWO_QUEUES,
        EXPECT("nodemax='8' walltimemax='01:00:01'", GETS("debug")),
        FINDS(BROKEN, "--set USER_REQUESTED_WALLTIME=01:00:01")),
    ROW("few tasks can be spread over many nodes", TWO_QUEUES,
        EXPECT("jobmax='8' walltimemax='30'", GETS("debug"))
            EXPECT("jobmax='9' walltimemax='30'", GETS("debug")),
        FINDS(BROKEN, "--set NTASKS=9", "--set REQUESTED_TASKS_PER_NODE=1")),
    ROW("a case that asks for no walltime", TWO_QUEUES,
        EXPECT("nodemax='8' USER_REQUESTED_WALLTIME=''", GETS("debug")), PROVED),
    ROW("an option for a queue that must be asked for",
        WHEN("queue='long'", DIRECTIVE("-H"))
            QUEUES(QUEUE("default='true'", "work") QUEUE("", "long")),
        EXPECT("USER_REQUESTED_QUEUE=''", NO_OPTION("-H")) EXPECT("queue='long'", OPTION("-H", ""))
            EXPECT("", NO_OPTION("-H")),
        FINDS(BROKEN, "--set USER_REQUESTED_QUEUE=long")),
    ROW("a line for a queue that no size within the bounds gets",
        WHEN("queue='work'", DIRECTIVE("-H")) TWO_QUEUES,
        EXPECT("nodemax='8' walltimemax='60' USER_REQUESTED_QUEUE=''", NO_OPTION("-H")), PROVED),
    ROW("a line for a queue that only another job gets",
        WHEN("queue='serial'", DIRECTIVE("-H"))
            QUEUES(QUEUE("default='true'", "work") QUEUE("jobname='case.st_archive'", "serial")),
        EXPECT("", NO_OPTION("-H")), PROVED),
    ROW("a requested queue can be selected", TWO_QUEUES,
        EXPECT("USER_REQUESTED_QUEUE='work'", GETS("work")), PROVED),
    ROW("a value that the file does not name", WHEN("gpu_type='a100|none'", DIRECTIVE("-H")),
        EXPECT("", OPTION("-H", "")), FINDS(BROKEN, "GPU_TYPE=")),
    ROW("a compset that only two patterns together make",
        WHEN("COMPSET='.*MMF.*'", DIRECTIVE("-H")), EXPECT("COMPSET='.*SCREAM.*'", NO_OPTION("-H")),
        FINDS(BROKEN, "MMF", "SCREAM")),
    ROW("an empty value", WHEN("GRID='.+'", DIRECTIVE("-H")), EXPECT("", OPTION("-H", "")),
        FINDS(BROKEN, "--set GRID= ")),
    ROW("a logical", WHEN("DEBUG='TRUE'", DIRECTIVE("-H")),
        EXPECT("DEBUG='FALSE'", NO_OPTION("-H")) EXPECT("", NO_OPTION("-H")),
        FINDS(BROKEN, "--set DEBUG=TRUE")),
    ROW("another job",
        QUEUES(QUEUE("jobname='case.st_archive'", "serial")
                   QUEUE("walltimemax='12:00:00'", "work")),
        EXPECT("", GETS("work")) EXPECT("job='case.st_archive'", GETS("serial"))
            EXPECT("job='.*'", GETS("work")),
        FINDS(BROKEN, "--job case.st_archive")),
    ROW("a test case has another primary job", QUEUE_FOR_TESTS, EXPECT("", GETS("work")),
        FINDS(BROKEN, "gets the queue tests", "--set TEST=TRUE"), .jobs = WITH_TESTS),
    ROW("either primary job can be selected", QUEUE_FOR_TESTS,
        EXPECT("job='case.test'", GETS("tests")) EXPECT("job='case.run'", GETS("work"))
            EXPECT("TEST='TRUE'", GETS("tests")) EXPECT("TEST='FALSE' job='.*'", GETS("work")),
        PROVED, .jobs = WITH_TESTS),
    ROW("a later job of a test case",
        SUBMIT_ARGS("<argument job_queue='tests'>-H</argument>") QUEUE_FOR_TESTS,
        EXPECT("job='case.st_archive'", NO_OPTION("-H")), FINDS(BROKEN, "--set TEST=TRUE"),
        .jobs = WITH_TESTS),
    ROW("a workflow without a test job", "", EXPECT("job='case.test'", GETS("work")),
        FINDS(EMPTY, "no case")),
    ROW("a machine's default is followed", WHEN("USE_GPUS='TRUE'", DIRECTIVE("-G 4")),
        EXPECT("compiler='gnugpu'", OPTION("-G", "4")) EXPECT("USE_GPUS='TRUE'", OPTION("-G", "4"))
            EXPECT("compiler='gnu'", OPTION("-G", "4")),
        FINDS(BROKEN, "--set COMPILER=gnu"),
        .fields = "<default name='USE_GPUS' compiler='.*gpu'>TRUE</default>"),
    ROW("no such machine", "", EXPECT("MACH='pipt'", GETS("work")), FINDS(EMPTY, "pipit")),
    ROW("a pattern for the machine", "", EXPECT("MACH='pip.*'", GETS("work")), PROVED),
    ROW("no such compiler", "", EXPECT("compiler='cray'", GETS("work")), FINDS(EMPTY, "no case")),
    ROW("no such variable", "", EXPECT("complier='gnu'", GETS("work")), FINDS(EMPTY, "COMPILER")),
    ROW("an alias for a compset", "", EXPECT("COMPSET='F2010'", GETS("work")),
        FINDS(EMPTY, "long name")),
    ROW("a pattern for a time", "", EXPECT("USER_REQUESTED_WALLTIME='0.*'", GETS("work")),
        FINDS(UNCHECKED, "walltimemax")),
    ROW("the command has only the variables that matter",
        WHEN("BUILD_THREADED='TRUE'", DIRECTIVE("-C a")) LINE("-H"), EXPECT("", NO_OPTION("-H")),
        FINDS(BROKEN, "--set COMPILER=gnu --set NTASKS=-1\n")),
    ROW("the machine's own flags take the arguments' place", "",
        EXPECT("compiler='gnu'", OPTION("-p", "work")) EXPECT("", OPTION("-p", "work")),
        FINDS(BROKEN, "gets -p big", "--set COMPILER=intel"),
        .fields = "<default name='BATCH_COMMAND_FLAGS' compiler='intel'>-p big</default>"),
    ROW("so do flags that are a plain value", "", EXPECT("", OPTION("-p", "work")),
        FINDS(BROKEN, "gets -p big"), .fields = TAG("BATCH_COMMAND_FLAGS", "-p big")),
    ROW("no such queue", "", EXPECT("queue='debug'", NO_OPTION("-H")), FINDS(EMPTY, "no case")),
    ROW("bounds that cross", "", EXPECT("nodemin='5' nodemax='4'", GETS("work")),
        FINDS(EMPTY, "no case")),
    ROW("more tasks than the nodes take", "", EXPECT("nodemax='1' jobmin='9'", GETS("work")),
        FINDS(EMPTY, "no case")),
    ROW("a pattern whose values cannot be listed", WHEN("GRID='(\\w+)_\\1'", DIRECTIVE("-C a")),
        EXPECT("", NO_OPTION("-H")), FINDS(UNCHECKED, "GRID")),
    ROW("which has no bearing on a queue", WHEN("GRID='(\\w+)_\\1'", DIRECTIVE("-C a")),
        EXPECT("", GETS("work")), PROVED),
    ROW("a case that does not resolve", WHEN("compiler='('", DIRECTIVE("-C a")),
        EXPECT("", NO_OPTION("-H")), FINDS(UNCHECKED, "does not resolve")),
};

static const struct row references[] = {
    ROW("a placeholder equals itself", "",
        EXPECT("", OPTION("-N", "{{ NUM_NODES }}") OPTION("-t", "${JOB_WALLCLOCK_TIME}")
                       OPTION("-A", "$PROJECT")),
        PROVED),
    ROW("the smallest case is not a proof", "", EXPECT("", OPTION("--nodes", "1")),
        FINDS(BROKEN, "gets --nodes=2")),
    ROW("bounds can fix a size", "", EXPECT("nodemin='3' nodemax='3'", OPTION("--nodes", "3")),
        PROVED),
    ROW("threads are open too", LINE("-c {{ thread_count }}"), EXPECT("", OPTION("-c", "1")),
        FINDS(BROKEN, "gets -c 2")),
    ROW("what is true but cannot be shown", LINE("--comment={{ spare_nodes }}"),
        EXPECT("", OPTION("--comment", "0")), FINDS(UNCHECKED, "{{ spare_nodes }}")),
    ROW("the queue is filled in", "", EXPECT("", OPTION("--partition", "work")), PROVED),
    ROW("a requested walltime is not", "",
        EXPECT("USER_REQUESTED_WALLTIME=''", OPTION("--time", "12:00:00"))
            EXPECT("walltimemax='02:00:00'", OPTION("--time", "02:00:00")),
        FINDS(BROKEN, "gets --time 0")),
    ROW("the machine's values are", LINE("-G {{ gpus_per_node }} --comment={{ compiler }}"),
        EXPECT("compiler='intel'", OPTION("-G", "4") OPTION("--comment", "intel")), PROVED,
        .fields = TAG("GPUS_PER_NODE", "4")),
    ROW("for each compiler", LINE("-G {{ gpus_per_node }}"), EXPECT("", OPTION("-G", "4")),
        FINDS(BROKEN, "gets -G 2"),
        .fields = TAG("GPUS_PER_NODE", "4") "<GPUS_PER_NODE compiler='intel'>2</GPUS_PER_NODE>"),
    ROW("the project is the user's", "", EXPECT("", OPTION("--account", "e3sm")),
        FINDS(BROKEN, "--set PROJECT="), .fields = TAG("PROJECT", "e3sm")),
    ROW("and every case has one", "", EXPECT("", OPTION("-A", "")) EXPECT("", NO_OPTION("-A")),
        FINDS(BROKEN, "--set PROJECT=")),
    ROW("a default attribute", ALWAYS("<directive default='x'>-C {{ num_nodes }}</directive>"),
        EXPECT("", OPTION("-C", "x")), PROVED),
    ROW("a snippet is not run", LINE("--switches=$SHELL{nproc}"),
        EXPECT("", OPTION("--switches", "1")), FINDS(UNCHECKED, "$SHELL{nproc}")),
    ROW("it equals only itself", LINE("--switches=$SHELL{nproc}"),
        EXPECT("", OPTION("--switches", "$SHELL{nproc}") NO_OPTION("-H"))
            EXPECT("", OPTION("--switches", "$SHELL{id}")),
        FINDS(UNCHECKED, "{id}")),
    ROW("a plain one is worked out", LINE("--switches=$SHELL{echo $((6/2))}") LINE("$SHELL{echo}"),
        EXPECT("", OPTION("--switches", "3") NO_OPTION("-H")), PROVED),
    ROW("one that goes by the size is not known for every size",
        LINE("--switches=$SHELL{echo $((`./xmlquery --value NUM_NODES` / 500 + 1))}"),
        EXPECT("", OPTION("--switches", "1")), FINDS(UNCHECKED, "not known for every case")),
    ROW("but it is for one size", LINE("--switches=$SHELL{./xmlquery --value NUM_NODES}"),
        EXPECT("nodemin='4' nodemax='4'", OPTION("--switches", "4")), PROVED),
    ROW("and a real case can break it", LINE("--switches=$SHELL{./xmlquery --value NUM_NODES}"),
        EXPECT("", OPTION("--switches", "1")), FINDS(BROKEN, "--switches=2")),
    ROW("a command that needs one allows it", LINE("--switches=$SHELL{nproc} -H"),
        EXPECT("", NO_OPTION("-H")), FINDS(BROKEN, "--allow-shell")),
    ROW("one by itself could be any option", LINE("-C a") LINE("$SHELL{id}") LINE("-G 4"),
        EXPECT("", OPTION("-G", "4")) EXPECT("", OPTION("-C", "a")) EXPECT("", NO_OPTION("-H")),
        FINDS(UNCHECKED " " UNCHECKED, "$SHELL{id}")),
    ROW("the environment is not read", LINE("--comment=$ENV{USER}"),
        EXPECT("", OPTION("--comment", "demo")), FINDS(UNCHECKED, "$ENV{USER}")),
    ROW("an argument that an empty variable drops", SUBMIT_ARGS(ARGUMENT("-C $GRID")),
        EXPECT("", OPTION("-C", "$GRID")) EXPECT("", OPTION("-C", "")), FINDS(UNCHECKED, "$GRID")),
};

static const struct row launch[] = {
    ROW("an option of srun", "",
        EXPECT("", LAUNCH_OPTION("--ntasks", "{{ total_tasks }}") LAUNCH_OPTION("-m", "block")
                       NO_LAUNCH_OPTION("--mpi")),
        PROVED, .fields = MPIRUN("srun", ARG("-n {{ total_tasks }}") ARG("-m") ARG("block"))),
    ROW("an argument for some cases", "", EXPECT("", LAUNCH_OPTION("--cpu-bind", "cores")),
        FINDS(BROKEN, "config_machines.xml:", "gets --cpu-bind=threads", "batchcfg launch "),
        .fields =
            MPIRUN("srun", ARG("--cpu-bind=cores") "<arg DEBUG='TRUE'>--cpu-bind=threads</arg>")),
    ROW("another launcher for some cases", "", EXPECT("", LAUNCH_OPTION("-l", "")),
        FINDS(BROKEN, "--set COMPILER=intel"),
        .fields = MPIRUN("srun", ARG("-l")) "<mpirun mpilib='default' compiler='intel'>" TAG(
            "executable", "srun") "</mpirun>"),
    ROW("the options of a wrapper are its own", "", EXPECT("", NO_LAUNCH_OPTION("-l")), PROVED,
        .fields = MPIRUN("srun", ARG("-K") ARG("wrap.sh -l"))),
    ROW("a command before the launcher", "", EXPECT("", NO_LAUNCH_OPTION("--distribution")),
        FINDS(BROKEN, "gets -m plane=4"), .fields = MPIRUN("time srun", ARG("-m plane=4"))),
    ROW("whose options are its own", "",
        EXPECT("", NO_LAUNCH_OPTION("-u") LAUNCH_OPTION("-n", "4")), PROVED,
        .fields = MPIRUN("env -u A /bin/mpiexec.hydra", ARG("-n 4"))),
    ROW("an earlier command", "", EXPECT("", NO_LAUNCH_OPTION("-l") LAUNCH_OPTION("-f", "hosts")),
        PROVED, .fields = MPIRUN("srun -l hostname >hosts; mpirun -f hosts", "")),
    ROW("a launcher among the arguments", "", EXPECT("", LAUNCH_OPTION("--cpu-bind", "cores")),
        FINDS(BROKEN, "gets --cpu_bind=threads"),
        .fields = MPIRUN("", ARG("srun --cpu_bind=threads"))),
    ROW("a launcher in a value", "", EXPECT("", NO_LAUNCH_OPTION("--label")),
        FINDS(BROKEN, "gets -l"), .fields = TAG("RUNNER", "srun") MPIRUN("$RUNNER", ARG("-l"))),
    ROW("a launcher that is not known", "", EXPECT("", NO_LAUNCH_OPTION("-l")),
        FINDS(UNCHECKED, "$ENV{RUNNER}"), .fields = MPIRUN("$ENV{RUNNER}", ARG("-n 4"))),
    ROW("a launcher of two words", "", EXPECT("", LAUNCH_OPTION("-n", "4")), PROVED,
        .fields = MPIRUN("flux run", ARG("-n 4"))),
    ROW("without a table, a word after a value may be a wrapper", "",
        EXPECT("",
               LAUNCH_OPTION("-n", "4") LAUNCH_OPTION("--bind-to", "core") NO_LAUNCH_OPTION("-l")),
        FINDS(UNCHECKED, "--bind-to is core", "'wrap'"),
        .fields = MPIRUN("mpirun", ARG("-n 4 wrap --bind-to core"))),
    ROW("so may a word by itself", "", EXPECT("", LAUNCH_OPTION("-tm", "{{ thread_count }}")),
        FINDS(UNCHECKED, "'omplace'"),
        .fields = MPIRUN("mpirun", ARG("-n 4") ARG("omplace") ARG("-tm {{ thread_count }}"))),
    ROW("and a script where a value could be", "", EXPECT("", LAUNCH_OPTION("--bind-to", "core")),
        FINDS(UNCHECKED, "'wrap.sh'"),
        .fields = MPIRUN("mpirun", ARG("-v wrap.sh") ARG("--bind-to core"))),
    ROW("but not an option's second value", "",
        EXPECT("", LAUNCH_OPTION("--mca", "btl self") LAUNCH_OPTION("--bind-to", "core")), PROVED,
        .fields = MPIRUN("mpirun", ARG("--mca btl self --bind-to core"))),
    ROW("a reference after a value could be any option", "", EXPECT("", NO_LAUNCH_OPTION("-l")),
        FINDS(UNCHECKED, "$ENV{MORE}"), .fields = MPIRUN("mpirun", ARG("-n 4 $ENV{MORE}"))),
    ROW("a launcher without a table", "",
        EXPECT("", LAUNCH_OPTION("-x", "A=1") LAUNCH_OPTION("--bind-to", "core")), PROVED,
        .fields = MPIRUN("mpirun", ARG("-x A=1 -x B=2") ARG("--bind-to core"))),
    ROW("an argument under an expression", "", EXPECT("", NO_LAUNCH_OPTION("-l")),
        FINDS(UNCHECKED, "$TOTAL_TASKS > 999"),
        .fields = MPIRUN("srun", "<arg when='$TOTAL_TASKS > 999'>-l</arg>")),
    ROW("a snippet after an option that takes no value", "", EXPECT("", LAUNCH_OPTION("-l", "")),
        FINDS(UNCHECKED, "'$SHELL{id}'"), .fields = MPIRUN("srun", ARG("-l") ARG("$SHELL{id}"))),
    ROW("a snippet of the node's limits", "", EXPECT("compiler='gnu'", LAUNCH_OPTION("-c", "2")),
        PROVED,
        .fields = "<MAX_MPITASKS_PER_NODE compiler='gnu'>4</MAX_MPITASKS_PER_NODE>" MPIRUN(
            "srun", ARG("-c $SHELL{echo 8/`./xmlquery --value MAX_MPITASKS_PER_NODE`|bc}")
                        ARG("$SHELL{echo $CIMEROOT/wrap.sh}"))),
    ROW("aprun, whose arguments CIME computes", "", EXPECT("", NO_LAUNCH_OPTION("-d")),
        FINDS(UNCHECKED, "aprun"), .fields = MPIRUN("aprun", ARG("-n 1"))),
    ROW("options that the machine's environment holds", "",
        EXPECT("compiler='gnugpu'",
               LAUNCH_OPTION("--gpu-bind", "closest") ENV("BIND", "-l --gpu-bind=closest"))
            EXPECT("", LAUNCH_OPTION("--gpu-bind", "closest")),
        FINDS(BROKEN, "gets --gpu-bind=none"),
        .fields = MPIRUN("srun", ARG("$ENV{BIND}")) SETS("", ENV("HOW", "none"))
            SETS("compiler='gnugpu'", ENV("HOW", "closest"))
                SETS("", ENV("BIND", "-l --gpu-bind=$ENV{HOW}"))),
    ROW("options that the user's environment holds", "", EXPECT("", NO_LAUNCH_OPTION("-l")),
        FINDS(UNCHECKED, "$ENV{BIND}"), .fields = MPIRUN("srun", ARG("$ENV{BIND}"))),
    ROW("only a serial case may go without one", "", EXPECT("", LAUNCH_OPTION("-l", "")),
        FINDS(BROKEN, "gets no -l", "--set COMPILER=intel"),
        .fields = MPIRUN("srun", ARG("-l")) UNLAUNCHED("mpilib='default' compiler='intel'")),
    ROW("which is not held to the claim", "", EXPECT("", LAUNCH_OPTION("-l", "")), PROVED,
        .fields = MPIRUN("srun", ARG("-l")) UNLAUNCHED("mpilib='mpi-serial'")),
    ROW("nor does it stand for the others", "", EXPECT("", LAUNCH_OPTION("-l", "")),
        FINDS(BROKEN, "--set COMPILER=intel", "--set MPILIB=mpich"),
        .fields = "<MPILIBS compiler='intel'>mpi-serial,mpich</MPILIBS>" UNLAUNCHED(
            "compiler='intel'") "<mpirun>" TAG("executable", "srun -l") "</mpirun>"),
    ROW("the machine's own command takes the launcher's place", "",
        EXPECT("", LAUNCH_OPTION("-l", "")), FINDS(UNCHECKED, "MPI_RUN_COMMAND"),
        .fields = MPIRUN("srun", ARG("-l")) TAG("MPI_RUN_COMMAND", "mpirun")),
    ROW("a case that is tried may have no launcher", "", EXPECT("", LAUNCH_OPTION("-l", "")),
        FINDS(BROKEN, "gets no -l"), .fields = UNLAUNCHED("mpilib='default' DEBUG='TRUE'")),
    ROW("no launcher", "", EXPECT("", NO_LAUNCH_OPTION("-l")), FINDS(UNCHECKED, "<mpirun>")),
    ROW("a variable", "",
        EXPECT("compiler='gnugpu'", ENV("GPU", "1") ENV("OMP_NUM_THREADS", "{{ thread_count }}"))
            EXPECT("compiler='gnu'", NO_ENV("GPU")) EXPECT("", ENV("GPU", "")),
        FINDS(BROKEN, "has no GPU"),
        .fields = MPIRUN("srun", "") SETS("compiler='.*gpu'", ENV("GPU", "1"))),
    ROW("a later setting wins", "", EXPECT("", ENV("A", "1")), FINDS(BROKEN, "gets A=2"),
        .fields = SETS("", ENV("A", "1")) SETS("mpilib='mpi-serial'", ENV("A", "2"))),
    ROW("or unsets it", "", EXPECT("", NO_ENV("A")), PROVED,
        .fields = SETS("", ENV("A", "1") ENV("A", ""))),
    ROW("a sourced file could set anything", "",
        EXPECT("", ENV("B", "1")) EXPECT("", ENV("A", "1")), FINDS(UNCHECKED, "setup.sh"),
        .fields = SETS("", ENV("A", "1") "<env source='sh'>setup.sh</env>" ENV("B", "1"))),
};

static const struct row form[] = {
    ROW("an empty file", "", "", PROVED),
    ROW("nothing is claimed", "", EXPECT("", ""), FINDS("schema", "expect")),
    ROW("a misspelt element", "", EXPECT("", "<opton name='-H'/>"), FINDS("schema", "option")),
    ROW("a value in the name", "", EXPECT("", NO_OPTION("--gpu-bind=none")),
        FINDS("schema", "without a value")),
    ROW("a bad bound", "", EXPECT("nodemax='few'", GETS("work")), FINDS("schema", "whole number")),
    ROW("a bad pattern", "", EXPECT("compiler='*gpu'", GETS("work")), FINDS("bad-pattern", "*gpu")),
    ROW("not XML", "", "<expect>", FINDS("malformed-xml", "expect")),
};

#define FALSE_CLAIM TAG("expectations", EXPECT("", OPTION("-H", "")))

static void lint_all(const char *const *paths, batchcfg_lint_options options)
{
    batchcfg_file files[4] = {{0}};
    size_t count = 0;
    for (; paths[count]; count++)
        files[count].path = paths[count];
    options.struct_size = sizeof options;
    forget_diagnostics();
    batchcfg_lint(files, count, &options, diagnostics);
}

static void any_of_the_files_leads_to_one_proof(void)
{
    write_site(&(struct row){.block = LINE("--hodl"), .expect = EXPECT("", OPTION("-H", ""))});
    const char *const *ways[] = {
        TEXTS("config_batch.expect.xml"),
        TEXTS("config_batch.expect.xml", "config_batch.xml"),
        TEXTS("./config_batch.xml", "config_batch.expect.xml"),
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        lint_all(ways[i], (batchcfg_lint_options){0});
        assert_diagnostics("unknown-option " BROKEN, BATCHCFG_WARNING);
    }
    lint_all(TEXTS("config_machines.xml"), (batchcfg_lint_options){0});
    assert_finds(BROKEN);
}

static void a_named_file_takes_the_place_of_the_one_beside(void)
{
    write_site(&(struct row){.expect = EXPECT("", GETS("other"))});
    write_file("named.xml", TAG("expectations", EXPECT("MACH='wren'", GETS("work"))));
    lint_all(TEXTS("config_batch.xml"), (batchcfg_lint_options){.expect = "named.xml"});
    assert_finds(EMPTY);
    assert_status(lint_path("config_batch.xml", (batchcfg_lint_options){.expect = "absent.xml"}),
                  BATCHCFG_IO);
}

static void the_rules_can_be_disabled(void)
{
    write_site(&(struct row){.expect = EXPECT("", GETS("other"))});
    lint_all(TEXTS("config_batch.xml"), (batchcfg_lint_options){.disable = TEXTS(BROKEN)});
    assert_finds("");
}

static void a_folder_for_each_machine(void)
{
    write_files(TEXTS("m/config_batch.xml", text(BATCH_FILE("%s"), generic_block("slurm")),
                      "m/pipit/config_batch.xml", PIPIT_BLOCK(LINE("-H")),
                      "m/pipit/config_machines.xml", SOUND_MACHINE("pipit", "8"),
                      "m/pipit/config_batch.expect.xml", FALSE_CLAIM, "m/wren/config_batch.xml",
                      SOUND_BLOCK("wren", "slurm", ""), "m/wren/config_machines.xml",
                      SOUND_MACHINE("wren", "8")));
    lint_all(TEXTS("m/config_batch.xml"), (batchcfg_lint_options){0});
    assert_finds("");
    write_file("m/pipit/config_batch.xml", PIPIT_BLOCK(""));
    lint_all(TEXTS("m/config_batch.xml", "m/pipit/config_batch.xml"), (batchcfg_lint_options){0});
    assert_finds(BROKEN);
    write_file("m/config_batch.expect.xml",
               TAG("expectations", EXPECT("MACH='wren'", GETS("other"))));
    lint_all(TEXTS("m/wren/config_batch.xml"), (batchcfg_lint_options){0});
    assert_finds(BROKEN);
    assert_holds(diagnostics_text(), TEXTS("--machine wren"));
}

static void a_machine_without_a_batch_system(void)
{
    write_site(&(struct row){.expect = ""});
    write_file("config_machines.xml", text(MACHINES_FILE("%s%s"), SOUND_MACHINE("pipit", "8"),
                                           replaced(SOUND_MACHINE("wren", "8"), "slurm", "none")));
    const char *const verdicts[][2] = {
        {"MACH='pipit|wren'", BROKEN " " BROKEN},
        {"MACH='wren'", BROKEN " " BROKEN},
        {"", ""},
        {"MACH='!kelp'", ""},
        {"MACH='.*' BATCH_SYSTEM='!none'", ""},
    };
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        write_file(
            "config_batch.expect.xml",
            text(TAG("expectations", EXPECT("%s", OPTION("-J", "") NO_OPTION("-H") GETS("work"))),
                 verdicts[i][0]));
        lint_all(TEXTS("config_batch.xml"), (batchcfg_lint_options){0});
        assert_finds(verdicts[i][1]);
        if (*verdicts[i][1])
            assert_holds(diagnostics_text(), TEXTS("on wren", "has no batch system"));
    }
}

static void a_lone_block_gets_the_built_in_generic_one(void)
{
    write_files(
        TEXTS("port.xml", PIPIT_BLOCK(""), "port.expect.xml",
              TAG("expectations", EXPECT("", OPTION("-p", "work")) EXPECT("", NO_OPTION("-J")))));
    lint_all(TEXTS("port.xml"), (batchcfg_lint_options){0});
    assert_finds(BROKEN);
    assert_holds(diagnostics_text(), TEXTS("--config port.xml", "--set REQUESTED_TASKS_PER_NODE="));
}

static void validate_reads_the_form_alone(void)
{
    batchcfg_file sound = file_of("named.xml", FALSE_CLAIM);
    assert_status(batchcfg_validate(&sound, diagnostics), BATCHCFG_OK);
    batchcfg_file faulty = file_of("named.xml", replaced(FALSE_CLAIM, "-H", "H"));
    assert_status(batchcfg_validate(&faulty, diagnostics), BATCHCFG_INVALID);
    assert_diagnostics("schema", BATCHCFG_NOTE);
}

static void the_survey_has_each_verdict(void)
{
    write_site(&(struct row){.expect = EXPECT("why='policy'", GETS("work") NO_OPTION("-H"))
                                 EXPECT("nodemax='2'", GETS("x")) EXPECT("", NO_OPTION("--hodl"))
                                     EXPECT("compiler='cray'", GETS("x"))
                                         EXPECT("MACH='wren'", GETS("x"))});
    batchcfg_survey *survey;
    assert_status(batchcfg_survey_machine(load_site((batchcfg_site_options){.machines_dir = "."}),
                                          "pipit", diagnostics, &survey),
                  BATCHCFG_OK);
    assert_int_equal(survey->expectation_count, 4);
    for (size_t i = 0; i < survey->expectation_count; i++)
        assert_int_equal(survey->expectations[i]->verdict, i);
    assert_string_equal(survey->expectations[0]->why, "policy");
    assert_string_equal(survey->expectations[0]->claims[1], "-H is not given");
    assert_string_equal(survey->expectations[1]->condition, "nodemax=\"2\"");
    batchcfg_survey_free(survey);
}

int main(int argc, char **argv)
{
    ADD_ROWS(options, check_row);
    ADD_ROWS(added_by_submit, check_row);
    ADD_ROWS(cases, check_row);
    ADD_ROWS(references, check_row);
    ADD_ROWS(launch, check_row);
    ADD_ROWS(form, check_row);
    ADD_TEST(any_of_the_files_leads_to_one_proof);
    ADD_TEST(a_named_file_takes_the_place_of_the_one_beside);
    ADD_TEST(the_rules_can_be_disabled);
    ADD_TEST(a_folder_for_each_machine);
    ADD_TEST(a_machine_without_a_batch_system);
    ADD_TEST(a_lone_block_gets_the_built_in_generic_one);
    ADD_TEST(validate_reads_the_form_alone);
    ADD_TEST(the_survey_has_each_verdict);
    return run_added_tests(argc, argv);
}
