/* Older releases: each trait beside what the current release does. */
#include "harness/harness.h"

#include <stdlib.h>
#include <string.h>

#define IN(name) .site.release = name
#define ARG(flag, name) "<arg flag='" flag "' name='" name "'/>"
#define TRAP(...) .diagnostics = "release-trap", .says = TEXTS(__VA_ARGS__)
#define FORMAT(text) TAG("walltime_format", text)
#define ARCHIVE .options.job = "case.st_archive"

/* ---- Traits ---- */

#define BY_QUEUE                                                                                   \
    WHEN("queue='short'", DIRECTIVE("-s"))                                                         \
    WHEN("queue='long'", DIRECTIVE("-l"))                                                          \
    QUEUES(QUEUE("default='true' nodemax='1' walltimemax='1:00:00'", "short")                      \
               QUEUE("nodemax='4' walltimemax='6:00:00'", "long")                                  \
                   QUEUE("nodemax='9' walltimemax='2:00:00'", "long"))
#define PLAIN_QUEUES                                                                               \
    QUEUES(QUEUE("default='true' nodemax='1' strict='true' walltimemax='1:00:00'", "short")        \
               QUEUE("nodemax='4' walltimemax='6:00:00'", "long")                                  \
                   QUEUE("nodemax='9' walltimemax='2:00:00'", "long"))

#define ON(machine, block, others)                                                                 \
    .site.machines_dir = "other", .values = "MACH=" machine " " others,                            \
    .files =                                                                                       \
        TEXTS("other/config_machines.xml", MACHINES_FILE(MACHINE(machine, KELP_FIELDS("slurm"))),  \
              "other/config_batch.xml",                                                            \
              BATCH_FILE(KELP_GENERIC("") BLOCK(machine, "slurm", block KELP_QUEUES)))
#define LONG_ID(machine) ON(machine, ONLY("-J {{ job_id }}"), "CASE=abcdefghijklmnop")
#define OLD_JOB(name) "<job name='" name "'>" TAG("template", "t") TAG("prereq", "True") "</job>"
#define OLD_JOBS TAG("batch_jobs", OLD_JOB("case.run") OLD_JOB("case.st_archive"))
#define QUEUE_ARGS SUBMIT_ARGS(ARG("-q", "JOB_QUEUE") ARG("-p", "JOB_QUEUE"))

static const struct resolve_row traits[] = {
    {"an unknown name", IN("cesm-9"), .status = BATCHCFG_MISUSE, .diagnostics = "usage",
     .says = TEXTS("cesm-2.1.0, ")},

    {"today a limit may be for one library", IN("current"),
     .fields = "<MAX_MPITASKS_PER_NODE mpilib='openmpi'>4</MAX_MPITASKS_PER_NODE>", .tasks = 4},
    {"up to E3SM 3.0 it may not", IN("e3sm-3.0"),
     .fields = "<MAX_MPITASKS_PER_NODE mpilib='openmpi'>4</MAX_MPITASKS_PER_NODE>", .tasks = 8},
    {"SMP_PRESENT follows the threads", IN("e3sm-2"),
     .block = WHEN("SMP_PRESENT='TRUE'", DIRECTIVE("-t")), .values = "NTHRDS=2",
     .directives = "#SBATCH -t"},
    {"and is unknown today", WHEN("SMP_PRESENT='TRUE'", DIRECTIVE("-t")),
     REFUSED("missing-variable", "SMP_PRESENT")},
    {"no folder is read", IN("e3sm-2"), .queue = "normal",
     .files = TEXTS("site/kelp/config_batch.xml", "<broken")},

    {"a batch file in a machine's folder came later", IN("e3sm-3.0.0"), .queue = "normal",
     .files = TEXTS("site/kelp/config_batch.xml", "<broken")},
    {"today <batch_jobs> is ignored", ARCHIVE, .values = "NTASKS=64", .nodes = 1,
     .files = TEXTS(HOME ".cime/config_batch.xml", BATCH_FILE(KELP_BLOCK("") OLD_JOBS))},
    {"but it held the jobs of 2.1.0", IN("cesm-2.1.0"), ARCHIVE, .values = "NTASKS=64", .nodes = 8,
     .files = TEXTS(HOME ".cime/config_batch.xml", BATCH_FILE(KELP_BLOCK("") OLD_JOBS))},
    {"an extra folder is read after the user's", .site.extra_machines_dir = "extra",
     .directives = "#SBATCH -extra",
     .files = TEXTS(HOME ".cime/config_batch.xml", BATCH_FILE(KELP_BLOCK(ONLY("-home"))),
                    "extra/config_batch.xml", BATCH_FILE(KELP_BLOCK(ONLY("-extra")))),
     .diagnostics = "replaced-block"},
    {"an empty one is pointed out", .site.extra_machines_dir = "extra",
     .files = TEXTS("extra/README", ""), .diagnostics = "hidden-file"},
    {"and 2.1 had none", .site = {.release = "cesm-2.1", .extra_machines_dir = "site"},
     REFUSED("usage", "cesm-2.1 takes no")},

    {"today CPUs are tasks times threads", ONLY("-c {{ max_tasks_per_node }}"),
     .values = "NTASKS=1 NTHRDS=2", .directives = "#SBATCH -c 2"},
    {"they were multiplied again", IN("e3sm-3.0"), .block = ONLY("-c {{ max_tasks_per_node }}"),
     .values = "NTASKS=1 NTHRDS=2", .directives = "#SBATCH -c 4", TRAP("asks for 4 CPUs")},
    {"and once more for a whole node", IN("e3sm-3.0"), .block = ONLY("-c {{ max_tasks_per_node }}"),
     .values = "NTASKS=2 NTHRDS=2", .directives = "#SBATCH -c 16", TRAP("asks for 16 CPUs")},
    {"but not in 2.1.0", IN("cesm-2.1.0"), .block = ONLY("-c {{ max_tasks_per_node }}"),
     .values = "NTASKS=2 NTHRDS=2", .directives = "#SBATCH -c 8", TRAP("asks for 8 CPUs")},
    {"there was no memory", IN("e3sm-3.0"), .block = ONLY("--mem={{ mem_per_node }}"),
     .values = "MAX_MEM_PER_NODE=9", .diagnostics = "unknown-placeholder"},
    {"a binding was a real number", IN("cesm-2.2"), .block = ONLY("-c {{ srun_binding }}"),
     .directives = "#SBATCH -c 2.0", TRAP("Python 3")},
    {"an id kept its percent sign", IN("cesm-2.2"), .block = ONLY("-J {{ job_id }}"),
     .values = "CASE=a%b", .directives = "#SBATCH -J run.a%b", .diagnostics = "bad-value"},
    {"and began with the case", IN("cesm-2.1.0"), .block = ONLY("-J {{ job_id }}"),
     .values = "CASE=tide", .directives = "#SBATCH -J tide.run"},
    {"pleiades cut it", IN("cesm-2.2"), LONG_ID("pleiades-bro"),
     .directives = "#SBATCH -J run.abcdefghijk"},
    {"but no other machine", IN("cesm-2.2"), LONG_ID("wrack"),
     .directives = "#SBATCH -J run.abcdefghijklmnop"},
    {"nor a later release", IN("e3sm-2.0"), LONG_ID("pleiades-bro"),
     .directives = "#SBATCH -J run.abcdefghijklmnop"},
    {"a sized job kept the case's packing", IN("cesm-2.1.0"), ARCHIVE,
     .values = "NTASKS=64 NTHRDS=2", .tasks = 1, .nodes = 1, .tasks_per_node = 8, .threads = 2},
    {"without tasks_per_node it keeps the nodes", ARCHIVE, .values = "NTASKS=64", .nodes = 8,
     .files = TEXTS("site/config_workflow.xml",
                    "<config_workflow><workflow_jobs id='default'><job name='case.run'/>"
                    "<job name='case.st_archive'><task_count>1</task_count></job>"
                    "</workflow_jobs></config_workflow>"),
     TRAP("all 8 nodes")},

    {"walltimedef and walltimemin were unread", IN("cesm-2.2"),
     .block =
         QUEUES(QUEUE("walltimedef='0:10:00' walltimemin='9:00:00' walltimemax='1:00:00'", "q")),
     .walltime = "1:00:00", TRAP("walltimedef")},
    {"a queue without a time did not borrow one", IN("cesm-2.2"),
     .block = QUEUES(QUEUE("default='true' nodemax='1' walltimemax='1:00:00'", "a") QUEUE("", "b")),
     .values = "NTASKS=16", .walltime = "00:20:00"},
    {"today a second entry of a name counts", PLAIN_QUEUES, .values = "NTASKS=-6", .queue = "long",
     .walltime = "2:00:00"},
    {"in 2.1 it did not", IN("cesm-2.1"), .block = PLAIN_QUEUES, .values = "NTASKS=-6",
     .queue = "short", .diagnostics = "no-queue-fits"},
    {"a request was taken though it did not fit", IN("cesm-2.1"), .block = PLAIN_QUEUES,
     .values = "NTASKS=-20 USER_REQUESTED_QUEUE=long USER_REQUESTED_WALLTIME=0:90:00",
     .queue = "long", .walltime = "0:90:00", .diagnostics = "no-queue-fits",
     .says = TEXTS("all the same")},
    {"or was not listed", IN("cesm-2.1"), .block = PLAIN_QUEUES,
     .values = "USER_REQUESTED_QUEUE=gold", .queue = "gold", .walltime = "1:00:00",
     .diagnostics = "unknown-queue"},
    {"a test got the limit", IN("cesm-2.1"), .block = PLAIN_QUEUES,
     .values = "TEST=TRUE USER_REQUESTED_QUEUE=short USER_REQUESTED_WALLTIME=3:00:00",
     .walltime = "1:00:00", .diagnostics = "walltime-range"},
    {"strict read two fields as minutes", IN("cesm-2.1"), .block = FORMAT("%H:%M:%S") PLAIN_QUEUES,
     .values = "USER_REQUESTED_WALLTIME=02:00", .queue = "short", .walltime = "02:00:00",
     .diagnostics = "walltime-range ambiguous-time release-trap"},
    {"a request was cut to the format", IN("cesm-2.1"), .block = FORMAT("%H:%M") PLAIN_QUEUES,
     .values = "USER_REQUESTED_WALLTIME=0:30:59", .walltime = "0:30"},
    {"the queue's own time was not", IN("cesm-2.1"), .block = FORMAT("%H:%M") PLAIN_QUEUES,
     .walltime = "1:00:00"},
    {"except in 2.1.0", IN("cesm-2.1.0"), .block = FORMAT("%H:%M") PLAIN_QUEUES,
     .walltime = "1:00"},

    {"a selector had no end anchor", IN("cesm-2.2"),
     .block = WHEN("compiler='gnu'", DIRECTIVE("-g")), .values = "COMPILER=gnugpu",
     .directives = "#SBATCH -g", .diagnostics = "unanchored-pattern"},
    {"nor did it see the job's queue", IN("cesm-2.2"), .block = BY_QUEUE, .values = "NTASKS=-2",
     .queue = "long", .directives = "#SBATCH -s", .diagnostics = "release-trap release-trap",
     .says = TEXTS("gets the directives of 'short'")},
    {"but 2.1.0 did", IN("cesm-2.1.0"), .block = BY_QUEUE, .values = "NTASKS=-2",
     .directives = "#SBATCH -l"},
    {"whose directives saw the primary job", IN("cesm-2.1.0"), ARCHIVE,
     .block = ONLY("-t $JOB_WALLCLOCK_TIME"), .walltime = "00:20:00",
     .directives = "#SBATCH -t 01:00:00"},

    {"a name was a variable", IN("e3sm-2"),
     .block = SUBMIT_ARGS(ARG("-p", "JOB_QUEUE") ARG("--time=", "$JOB_WALLCLOCK_TIME")
                              ARG("-A", "$PROJECT") "<arg flag='--a b c'/>"),
     .arguments = "-p|normal|--time=01:00:00|--a|b|c"},
    {"blues left out -q batch", IN("e3sm-2"), ON("blues", QUEUE_ARGS, "JOB_QUEUE=batch"),
     .arguments = "-p|batch"},
    {"but no other queue", IN("e3sm-2"), ON("blues", QUEUE_ARGS, ""),
     .arguments = "-q|normal|-p|normal"},
    {"nor did another machine", IN("e3sm-2"), ON("blues2", QUEUE_ARGS, "JOB_QUEUE=batch"),
     .arguments = "-q|batch|-p|batch"},
    {"so fixed text was lost", IN("e3sm-2"), .block = SUBMIT_ARGS(ARG("-C", "knl")),
     .arguments = "", TRAP("'knl'")},
    {"a project was rounded", IN("e3sm-2"), .block = SUBMIT_ARGS(ARG("-A", "$PROJECT")),
     .values = "PROJECT=0042", .arguments = "-A|42", TRAP("'0042'")},
    {"but not before 2.2", IN("cesm-2.1"), .block = SUBMIT_ARGS(ARG("-A", "$PROJECT")),
     .values = "PROJECT=0042", .arguments = "-A|0042"},
    {"a user's text stayed text", IN("e3sm-2"), .block = SUBMIT_ARGS(ARG("-A", "$PROJECT")),
     .values = "PROJECT='a b;c'", .arguments = "-A|a b;c"},
    {"halves went to the even number", IN("cesm-2.2"),
     .block = SUBMIT_ARGS(ARG("-a", " $TOTALPES/8") ARG("-b", " ($TOTALPES+8)/8")
                              ARG("-n", " $TOTALPES/99")),
     .values = "NTASKS=20", .arguments = "-a|2|-b|4|-n|1"},
    {"or nowhere", IN("cesm-2.1"), .block = SUBMIT_ARGS(ARG("-n", " $TOTALPES/8")),
     .values = "NTASKS=25", .arguments = "-n|3.125", TRAP("3.125")},
    {"a whole result is no trap", IN("cesm-2.1"), .block = SUBMIT_ARGS(ARG("-n", " $TOTALPES*2")),
     .values = "NTASKS=25", .arguments = "-n|50"},
    {"nor is a point that was typed", IN("cesm-2.1"), .block = SUBMIT_ARGS(ARG("-A", "$PROJECT")),
     .values = "PROJECT=4.2", .arguments = "-A|4.2"},
    {"argument was unread", IN("e3sm-2.0"), .block = SUBMIT_ARGS(ARGUMENT("-H")), .arguments = "",
     TRAP("<argument>")},
    {"stored flags were ignored", IN("e3sm-2"), .block = SUBMIT_ARGS(ARGUMENT("-H")),
     .values = "BATCH_COMMAND_FLAGS=-x", .arguments = "-H", TRAP("BATCH_COMMAND_FLAGS")},
    {"but not in 2.1.0", IN("cesm-2.1.0"), .block = SUBMIT_ARGS("<arg flag='-H'/>"),
     .values = "BATCH_COMMAND_FLAGS=-x", .arguments = "-x"},
};

/* ---- Submit commands ---- */

struct command_row {
    const char *name;
    const char *release;
    const char *type;
    const char *settings;
    const char *commands; /* joined by newlines, with HERE for the current folder */
    const char *values;
    const char *mail_types;
    const char *warning;
};

#define ENV(text) TAG("batch_env", text)
#define MAIL TAG("batch_mail_type_flag", "--mail-type") TAG("batch_mail_type", "n,a,b,e,f")
#define TEMPLATED(job) "<job name='" job "'>" TAG("template", "template.case.run") "</job>"
#define NO_ARCHIVE .values = "DOUT_S=FALSE"

static const struct command_row commands[] = {
    {"today", "current", "slurm", MAIL, NO_ARCHIVE, .mail_types = "begin,end",
     .commands = "send --mail-type b,e HERE/.case.run --resubmit\n"
                 "send after:0 --mail-type b,e HERE/case.st_archive --resubmit"},
    {"mail flags repeat, and a false prerequisite hides a job", "e3sm-3.0", "slurm", MAIL,
     "send --mail-type b --mail-type e HERE/.case.run --resubmit", NO_ARCHIVE,
     .mail_types = "begin,end"},
    {"the script has no folder", "e3sm-3.0.0", "slurm", "", "send .case.run --resubmit",
     NO_ARCHIVE},
    {"LSF has a form of its own", "cesm-2.1", "lsf", ENV("-env"),
     "send -env \"all, ARGS_FOR_SCRIPT=--resubmit\" .case.run", NO_ARCHIVE},
    {"which goes first after none", "cesm-2.1", "lsf", ENV("none"),
     "none \"all, ARGS_FOR_SCRIPT=--resubmit\" send .case.run", NO_ARCHIVE,
     .warning = "release-trap"},
    {"or always", "cesm-2.1.3", "lsf", ENV("-env"),
     "-env ARGS_FOR_SCRIPT='--resubmit' send .case.run", NO_ARCHIVE, .warning = "release-trap"},
    {"or never", "cesm-2.1.0", "lsf", ENV("-env"),
     "send -env ARGS_FOR_SCRIPT='--resubmit' .case.run", NO_ARCHIVE},
};

static const char *dry_run(const char *release, const char *values, batchcfg_submit_options options)
{
    batchcfg_submission *submission;
    options.struct_size = sizeof options;
    options.dry_run = true;
    batchcfg_site *site =
        load_site((batchcfg_site_options){.machines_dir = "site", .release = release});
    assert_status(batchcfg_submit(site, case_of(values), NULL, &options, diagnostics, &submission),
                  BATCHCFG_OK);
    const char *all = submission->jobs[0]->command;
    for (size_t i = 1; i < submission->job_count; i++)
        all = text("%s\n%s", all, submission->jobs[i]->command);
    all = text("%s", all);
    batchcfg_submission_free(submission);
    const char *here = keep(realpath(".", NULL), free);
    while (strstr(all, here))
        all = replaced(all, here, "HERE");
    return all;
}

static void write_scheduler(const char *type, const char *submit, const char *settings)
{
    write_file("site/config_machines.xml",
               text(MACHINES_FILE(
                        MACHINE("kelp", KELP_FIELDS("%s") TAG("mpirun", TAG("executable", "go")))),
                    type));
    write_file("site/config_batch.xml",
               text(BATCH_FILE("<batch_system type='%s'>" TAG("batch_submit",
                                                              "%s") TAG("jobid_pattern", "(.+)")
                                   TAG("depend_string", "after:jobid") "%s</batch_system>" BLOCK(
                                       "kelp", "%s", KELP_QUEUES)),
                    type, submit, settings, type));
}

static void check_command(const void *data)
{
    const struct command_row *row = data;
    write_scheduler(row->type, "send", row->settings);
    assert_string_equal(dry_run(row->release, row->values,
                                (batchcfg_submit_options){.mail_types = row->mail_types}),
                        row->commands);
    assert_diagnostics(row->warning ? row->warning : "", BATCHCFG_WARNING);
}

static void cesm_2_1_always_passed_arguments_and_never_quoted(void)
{
    batchcfg_submit_options alone = {.only_job = true};
    write_scheduler("pbs", "ssh far cd $CASEROOT ; send", ENV("-v"));
    assert_string_equal(dry_run("cesm-2.1", "", alone),
                        "ssh far cd HERE ; send -v ARGS_FOR_SCRIPT='' .case.run");
    assert_string_equal(dry_run("cesm-2.2", "", alone), "ssh far 'cd HERE ; send .case.run'");
}

static void cobalts_archive_job_had_its_own_arguments(void)
{
    write_scheduler("cobalt", "send",
                    SUBMIT_ARGS(ARG("-n", " $TOTALPES/8") "<arg flag='--mode'/>"));
    struct resolve_row row = {.site = {.machines_dir = "site", .release = "e3sm-2"},
                              .values = "NTASKS=32",
                              .arguments = "-n|4|--mode"};
    assert_resolves(row);
    row.options.job = "case.st_archive";
    row.arguments = "-n|1";
    assert_resolves(row);
}

static void a_test_has_mail_settings_of_its_own(void)
{
    batchcfg_submit_options alone = {.only_job = true};
    write_scheduler("slurm", "send", MAIL);
    write_file("site/template.case.run", "{{ batchdirectives }}\n");
    write_file(HOME ".cime/config", "[main]\nMAIL_TYPE=end\n[create_test]\nmail_type = fail\n");
    write_file("site/config_workflow.xml",
               "<config_workflow><workflow_jobs id='default'>" TEMPLATED("case.run")
                   TEMPLATED("case.test") "</workflow_jobs></config_workflow>");
    assert_string_equal(dry_run(NULL, "", alone), "send --mail-type e HERE/.case.run");
    assert_string_equal(dry_run(NULL, "TEST=TRUE", alone), "send --mail-type f HERE/.case.test");
}

int main(int argc, char **argv)
{
    ADD_ROWS(traits, check_resolve);
    ADD_ROWS(commands, check_command);
    ADD_TEST(cesm_2_1_always_passed_arguments_and_never_quoted);
    ADD_TEST(cobalts_archive_job_had_its_own_arguments);
    ADD_TEST(a_test_has_mail_settings_of_its_own);
    return run_added_tests(argc, argv);
}
