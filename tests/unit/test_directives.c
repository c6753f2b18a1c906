/* Selectors, substitution and submit arguments, with CIME's traps. */
#include "harness/harness.h"

#include <string.h>

#define GPUS "GPU_TYPE=a100 NGPUS_PER_NODE=4"
#define SELECTS(selectors, words, lines)                                                           \
    selectors " with '" words "'", WHEN(selectors, DIRECTIVE("-x")), .values = words,              \
                                                                     .directives = lines
#define TAKEN(selectors, words) SELECTS(selectors, words, "#SBATCH -x")
#define SKIPPED(selectors, words) SELECTS(selectors, words, "")

static const struct resolve_row patterns[] = {
    {TAKEN("compiler='gnu'", "")},
    {SKIPPED("compiler='gnu'", "COMPILER=gnugpu")},
    {SKIPPED("compiler='gpu'", "COMPILER=gnugpu")},
    {TAKEN("compiler='!intel'", "")},
    {TAKEN("COMPSET='.*%MMF.*'", "COMPSET=F2010-MMF1")},
    {SKIPPED("COMPSET='!.*%MMF.*'", "COMPSET=F2010-MMF1")},
    {SKIPPED("compiler='gnu' mpilib='mpich'", "")},
    {TAKEN("queue='normal'", "")},
    {TAKEN("grid='ne\\d+'", "grid=ne30")},
    {TAKEN("gpu_enabled='true'", GPUS)},
    {TAKEN("BUILD_THREADED='TRUE'", "NTHRDS=2")},
};

/* A trap keeps CIME's answer, and warns. */
static const struct resolve_row traps[] = {
    {TAKEN("compiler='gnu|intel'", "COMPILER=gnugpu"), .diagnostics = "unanchored-pattern"},
    {SKIPPED("compiler='!gnu'", "COMPILER=gnugpu"), .diagnostics = "unanchored-pattern"},
    {SKIPPED("DEBUG='true'", "DEBUG=TRUE"), .diagnostics = "boolean-spelling"},
    {SKIPPED("DEBUG='1'", "DEBUG=TRUE"), .diagnostics = "boolean-spelling"},
    {TAKEN("DEBUG='!TRUE'", "DEBUG=TRUE"), .diagnostics = "boolean-spelling"},
    {SKIPPED("gpu_enabled='TRUE'", GPUS), .diagnostics = "boolean-spelling"},
};

static const struct resolve_row logicals[] = {
    {TAKEN("DEBUG='TRUE'", "DEBUG=1")},       {TAKEN("DEBUG='TRUE'", "DEBUG=true")},
    {TAKEN("DEBUG='TRUE'", "DEBUG=True")},    {TAKEN("DEBUG='TRUE'", "DEBUG=on")},
    {TAKEN("DEBUG='TRUE'", "DEBUG=YES")},     {SKIPPED("DEBUG='TRUE'", "DEBUG=0")},
    {SKIPPED("DEBUG='TRUE'", "DEBUG=false")}, {SKIPPED("DEBUG='TRUE'", "DEBUG=Off")},
    {SKIPPED("DEBUG='TRUE'", "DEBUG=no")},
};

#define STAND_IN WHEN("queue='other'", DIRECTIVE("-x")) TAG("unknown_queue_directives", "other")

static const struct resolve_row selectors[] = {
    {"strict makes a warning fatal", WHEN("compiler='gnu|intel'", DIRECTIVE("-x")),
     .values = "COMPILER=gnugpu", .options.strict = true, .status = BATCHCFG_INVALID,
     .diagnostics = "unanchored-pattern strict"},
    {"an unknown one", WHEN("compilr='gnu'", DIRECTIVE("-x")),
     REFUSED("unknown-selector:3:13", "config_batch.xml:", "did you mean 'compiler'?")},
    {"a bad pattern", WHEN("compiler='gnu('", DIRECTIVE("-x")),
     REFUSED("bad-pattern:3", "config_batch.xml:")},
    {"a listed queue is itself", STAND_IN, .directives = ""},
    {"an unlisted queue is seen as its stand-in", STAND_IN, .values = "JOB_QUEUE=reserved",
     .directives = "#SBATCH -x"},
};

#define FILLS(text, filled)                                                                        \
    text, ONLY(text), .values = "CASE=ab PROJECT=p1", .environment = "WHERE=here",                 \
                      .directives = "#SBATCH " filled

static const struct resolve_row substitution[] = {
    {FILLS("-J {{ job_id }}", "-J run.ab")},
    {FILLS("-A {{ project }}", "-A p1")},
    {FILLS("-C $ENV{WHERE}", "-C here")},
    {FILLS("-A $PROJECT", "-A $PROJECT"), .diagnostics = "unfilled-variable"},
    {FILLS("-N {{num_nodes}}", "-N {{num_nodes}}"), .diagnostics = "malformed-placeholder"},
    {FILLS("-N {{ num_node }}", "-N "), .diagnostics = "unknown-placeholder"},
};

static const struct resolve_row texts[] = {
    {"it is not trimmed", ONLY(" -x "), .directives = "#SBATCH  -x "},
    {"a prefix of its own",
     ALWAYS("<directive prefix='#DW'>a</directive><directive prefix=''>b</directive>"),
     .directives = "#DW a\nb"},
    {"a default attribute hides the case",
     ALWAYS("<directive default='9'>-N {{ num_nodes }}</directive>"), .directives = "#SBATCH -N 9",
     .diagnostics = "default-hides-value"},
    {"an unset environment variable", ALWAYS(DIRECTIVE("-x") DIRECTIVE("-C $ENV{WHERE}")),
     REFUSED("missing-variable:3", "config_batch.xml:", "export WHERE")},
    {"a value is never filled again", ONLY("-J {{ case }}"), .values = "CASE=$ENV{HOME}",
     .directives = "#SBATCH -J $ENV{HOME}"},
    {"a newline from the environment", ONLY("-A {{ project }}"),
     .environment = "PROJECT='a\n#SBATCH -x'", REFUSED("unsafe-text", "PROJECT")},
    {"an empty project drops its flag",
     SUBMIT_ARGS(ARGUMENT("-A $PROJECT") ARGUMENT("-t 5"))
         ALWAYS(DIRECTIVE("-A {{ project }}") DIRECTIVE("-x")),
     .arguments = "-t|5", .directives = "#SBATCH -x"},
};

#define PRIORITY SUBMIT_ARGS(ARGUMENT("-l priority=$JOB_PRIORITY"))

static const struct resolve_row arguments[] = {
    {"flags and names",
     SUBMIT_ARGS("<arg flag='-l walltime=' name='$JOB_WALLCLOCK_TIME'/><arg flag='-q' "
                 "name='$JOB_QUEUE'/><arg flag='-V'/>"),
     .arguments = "-l|walltime=01:00:00|-q|normal|-V"},
    {"a name without a dollar goes out as typed", SUBMIT_ARGS("<arg flag='-q' name='JOB_QUEUE'/>"),
     .arguments = "-q|JOB_QUEUE", .diagnostics = "unfilled-variable"},
    {"one for each queue",
     SUBMIT_ARGS(
         "<argument job_queue='normal'>-n</argument><argument job_queue='other'>-o</argument>"),
     .arguments = "-n"},
    {"three words", SUBMIT_ARGS(ARGUMENT("-a b c")),
     REFUSED("malformed-argument:3", "config_batch.xml:")},
    {"a variable that the case lacks", PRIORITY, .diagnostics = "missing-variable",
     .says = TEXTS("JOB_PRIORITY")},
    {"a variable that it has", PRIORITY, .values = "JOB_PRIORITY=low",
     .arguments = "-l|priority=low"},
};

#define BAD(words, rule, message) #words, ONLY("-x"), .values = words, REFUSED(rule, message)

static const struct resolve_row bad_values[] = {
    {BAD("MACH=klep", "unknown-machine", "did you mean 'kelp'?")},
    {BAD("COMPILER=intl", "unknown-compiler", "did you mean 'intel'?")},
    {BAD("MPILIB=mpch", "unknown-mpilib", "did you mean 'mpich'?")},
    {BAD("COMPSET=F2010-SCREAMv2", "unknown-compset", "did you mean 'F2010-SCREAMv1'?")},
    {"a job", .options.job = "case.rn", REFUSED("unknown-job", "did you mean 'case.run'?")},
    {"a workflow", .options.workflow = "defualt",
     REFUSED("unknown-workflow", "did you mean 'default'?")},
    {BAD("NTASKS=1e3", "bad-number", "'1e3'")},
    {BAD("NTASKS=0", "bad-number", "cannot be 0")},
    {BAD("NTASKS=99999999999999999999", "bad-number", "at most")},
    {BAD("NTASKS=-1000000000", "limit", "overflows")},
    {BAD("NTHRDS=0", "bad-number", "1 or more")},
    {BAD("REQUESTED_TASKS_PER_NODE=-1", "bad-number", "0 or more")},
    {BAD("USER_REQUESTED_WALLTIME=2h", "bad-time", "HH:MM:SS")},
    {BAD("CASE='a\n#SBATCH -x'", "bad-value", "newline")},
    {BAD("CASE=a\rb", "bad-value", "newline")},
    {BAD("CASE=\x1b[2J", "bad-value", "control character")},
    {BAD("CASE=\xff", "bad-value", "not UTF-8")},
    {BAD("DEBUG=maybe", "bad-value", "'maybe'")},
    {BAD("NUM_NODES=4", "bad-value", "cannot be set")},
    {"a mistyped variable", .values = "DEBGU=1", .diagnostics = "unknown-variable",
     .says = TEXTS("did you mean DEBUG?")},
    {"a slash in the case's name", ONLY("--output={{ job_id }}"), .values = "CASE=runs/a",
     .diagnostics = "bad-value"},
    {"values that refer to each other", ONLY("-x {{ a }}"), "<A>$B</A><B>$A</B>",
     REFUSED("circular-value", "A -> B -> A")},
};

static void assert_step(const batchcfg_plan *plan, const char *verdict, const char *part,
                        unsigned line)
{
    for (size_t i = 0; i < plan->step_count; i++) {
        const batchcfg_step *step = plan->steps[i];
        if (strcmp(step->verdict, verdict) == 0 && strstr(step->text, part)) {
            assert_string_equal(step->file, "site/config_batch.xml");
            assert_int_equal(step->line, line);
            return;
        }
    }
    fail_msg("no step is %s with %s", verdict, part);
}

static void each_group_has_its_verdict_place_and_reason(void)
{
    const batchcfg_plan *plan = assert_resolves(
        (struct resolve_row){.block = WHEN("compiler='gnu'", DIRECTIVE("-g")) "\n" WHEN(
                                 "compiler='gnu' mpilib='mpich'", DIRECTIVE("-m")),
                             .options.explain = true});
    assert_step(plan, "taken", "compiler=\"gnu\" accepts 'gnu'", 3);
    assert_step(plan, "skipped", "mpilib=\"mpich\" refuses 'openmpi'", 4);
}

#define RUNS(code) ONLY("-J a$SHELL{" code "}"), .options.allow_shell = true

static const struct resolve_row snippets[] = {
    {"one may print nothing", RUNS("true"), .directives = "#SBATCH -J a"},
    {"one that answers may complain", RUNS("echo b; ls absent; true"),
     .directives = "#SBATCH -J ab", .diagnostics = "warning/shell-failed"},
    {"one that only complains has no answer", RUNS("ls absent; true"),
     REFUSED("shell-failed", "no answer")},
};

int main(int argc, char **argv)
{
    ADD_ROWS(patterns, check_resolve);
    ADD_ROWS(snippets, check_resolve);
    ADD_ROWS(traps, check_resolve);
    ADD_ROWS(logicals, check_resolve);
    ADD_ROWS(selectors, check_resolve);
    ADD_ROWS(substitution, check_resolve);
    ADD_ROWS(texts, check_resolve);
    ADD_ROWS(arguments, check_resolve);
    ADD_ROWS(bad_values, check_resolve);
    ADD_TEST(each_group_has_its_verdict_place_and_reason);
    return run_added_tests(argc, argv);
}
