/* Each rule finds its kind of mistake, on each scheduler, and leaves sound files alone. */
#include "harness/harness.h"

#include <glob.h>

#define SELECTOR(selectors) WHEN(selectors, DIRECTIVE("--exclusive"))
#define FINDS(rule, type, block) rule " on " type ": " #block, block, type, .finds = rule
#define CLEAN(type, block) type ": " #block, block, type

static const struct lint_row mistakes[] = {
    {FINDS("unknown-selector", "slurm", SELECTOR("num_nodes='1'"))},
    {FINDS("bad-pattern", "slurm", SELECTOR("compiler='\\p{L}+'"))},
    {FINDS("bad-pattern", "slurm", SELECTOR("compiler='(?&lt;n>gnu)'"))},
    {FINDS("bad-pattern", "slurm", SELECTOR("compiler='gnu*'"))},
    {FINDS("pattern-dialect", "slurm", SELECTOR("compiler='gnu.{,3}'"))},
    {FINDS("pattern-dialect", "slurm", SELECTOR("compiler='gnu\\Z'"))},
    {FINDS("unanchored-pattern", "slurm", SELECTOR("compiler='aocc|fj'"))},
    {FINDS("unanchored-pattern", "slurm", SELECTOR("COMPSET='!MMF'"))},
    {FINDS("unanchored-pattern", "slurm", SELECTOR("COMPSET='.*%MMF1'"))},
    {FINDS("boolean-spelling", "slurm", SELECTOR("DEBUG='!TRUE'"))},
    {FINDS("boolean-spelling", "slurm", SELECTOR("gpu_enabled='TRUE'"))},
    {FINDS("boolean-spelling", "slurm", QUEUES(QUEUE("strict='1' walltimemax='01:00:00'", "q0")))},
    {FINDS("dead-block", "slurm", SELECTOR("COMPSET='MMF'"))},
    {FINDS("dead-block", "slurm", SELECTOR("COMPSET='SCREAM.*'"))},
    {FINDS("dead-block", "slurm", SELECTOR("COMPSET='F2010-MMF1'"))},
    {FINDS("dead-block", "slurm", SELECTOR("MACH='wren'"))},
    {FINDS("dead-block", "slurm", SELECTOR("compiler='gnu' COMPILER='intel'"))},
    {FINDS("dead-block", "slurm", SELECTOR("gpu_enabled='true' GPU_TYPE='none'"))},
    {FINDS("dead-block", "slurm", SELECTOR("compiler='(gnu|intle)'"))},
    {FINDS("resource-gap", "pbs", WHEN("compiler='gnu'", DIRECTIVE("-l select=1")))},
    {FINDS("unknown-option", "slurm", ONLY("--cpu-bind=cores"))},
    {FINDS("unknown-option", "slurm", ONLY("--cpus=2"))},
    {FINDS("unknown-option", "slurm", ONLY("-ntasks=4"))},
    {FINDS("unknown-option", "lsf", ONLY("-nnode 4"))},
    {FINDS("unknown-option", "flux", ONLY("--exclusiv3"))},
    {FINDS("unknown-option", "pbs", ONLY("-l selct=1"))},
    {FINDS("missing-value", "slurm", ONLY("--constraint="))},
    {FINDS("missing-value", "pbs", ONLY("-l 4"))},
    {FINDS("missing-value", "pbs", ONLY("-l select="))},
    {FINDS("missing-value", "lsf", ONLY("-P"))},
    {FINDS("bad-option-value", "slurm", ONLY("--contiguous=yes"))},
    {FINDS("bad-option-value", "slurm", ONLY("--gpu-bind=map_gpu=0"))},
    {FINDS("bad-option-value", "slurm", ONLY("--mail-type=never"))},
    {FINDS("bad-option-value", "slurm", ONLY("-c0"))},
    {FINDS("bad-option-value", "slurm", ONLY("--mem=1.5G"))},
    {FINDS("bad-option-value", "pbs", ONLY("-l select={{ num_nodes }}:{{ tasks_per_node }}"))},
    {FINDS("bad-option-value", "pbs", ONLY("-l select=1:ppn=4"))},
    {FINDS("bad-option-value", "slurm", ONLY("-c {{ cores_per_task }}"))},
    {FINDS("foreign-syntax", "pbs", ONLY("--exclusive"))},
    {FINDS("foreign-syntax", "slurm", ONLY("-alloc_flags smt2"))},
    {FINDS("foreign-syntax", "lsf", ONLY("#SBATCH --exclusive"))},
    {FINDS("foreign-syntax", "slurm", "<batch_submit>qsub</batch_submit>")},
    {FINDS("foreign-syntax", "slurm", TAG("batch_env", "-v"))},
    {FINDS("broken-directive", "slurm", ONLY("#SBATCH --exclusive"))},
    {FINDS("broken-directive", "slurm", ONLY("--comment=a#b"))},
    {FINDS("broken-directive", "slurm", ONLY("--comment=\"a"))},
    {FINDS("broken-directive", "slurm", ONLY("\n  --exclusive\n"))},
    {FINDS("broken-directive", "slurm",
           "<directives><directive prefix='# SBATCH'>-H</directive></directives>")},
    {FINDS("broken-directive", "slurm",
           "<directives><directive prefix=''>date</directive></directives>" ONLY("-H"))},
    {FINDS("duplicate-option", "slurm", ONLY("-N 2 --nodes=3"))},
    {FINDS("duplicate-option", "slurm", ONLY("-J one --job=other"))},
    {FINDS("duplicate-option", "slurm",
           "<submit_args><argument>-A fixed</argument></submit_args>")},
    {FINDS("duplicate-option", "pbs",
           ALWAYS(DIRECTIVE("-l select=1") DIRECTIVE("-l place=excl,select=2")))},
    {FINDS("duplicate-option", "lsf", ONLY("-n 4 -n 8"))},
    {FINDS("duplicate-option", "slurm",
           WHEN("GRID='ne.*'", DIRECTIVE("-C a")) WHEN("GRID='.*pg2'", DIRECTIVE("-C b")))},
    {FINDS("overridden-option", "pbs", ONLY("-l walltime=01:00:00"))},
    {FINDS("overridden-option", "flux", ONLY("-t 5m"))},
    {FINDS("conflicting-options", "pbs", ALWAYS(DIRECTIVE("-l select=1") DIRECTIVE("-l nodes=1")))},
    {FINDS("conflicting-options", "slurm",
           ONLY("-c 2") WHEN("DEBUG='TRUE'", DIRECTIVE("--cpus-per-gpu=2")))},
    {FINDS("conflicting-options", "slurm",
           ALWAYS(DIRECTIVE("--exclusive") DIRECTIVE("--oversubscribe")))},
    {FINDS("conflicting-options", "slurm", ONLY("--gpus-per-socket=1"))},
    {FINDS("unknown-placeholder", "grid", ONLY("-pe {{ num_node }}"))},
    {FINDS("unknown-placeholder", "slurm", ONLY("-c {{ cpus_per_task }}"))},
    {FINDS("malformed-placeholder", "flux", ONLY("-n{{total_tasks}}"))},
    {FINDS("malformed-placeholder", "slurm", ONLY("--output={{ job_id }"))},
    {FINDS("malformed-placeholder", "slurm", ONLY("--output={ job_id }"))},
    {FINDS("malformed-placeholder", "slurm", ONLY("--output={{jobid}}"))},
    {FINDS("unfilled-variable", "slurm",
           "<submit_args><argument>--qos={{job_queue}}</argument></submit_args>")},
    {FINDS("unfilled-variable", "slurm",
           "<submit_args><argument>--qos $JOB_QEUE</argument></submit_args>")},
    {FINDS("unfilled-variable", "slurm", ONLY("--output=~/log"))},
    {FINDS("malformed-snippet", "slurm", ONLY("--comment=$SHELL{date"))},
    {FINDS("malformed-argument", "slurm",
           "<submit_args><argument> --exclusive </argument></submit_args>")},
    {FINDS("malformed-argument", "lsf",
           "<submit_args><argument>-R a&amp;b</argument></submit_args>")},
    {FINDS("malformed-argument", "lsf", TAG("batch_redirect", "&gt;"))},
    {FINDS("default-queue", "slurm",
           QUEUES(QUEUE("walltimemax='01:00:00'", "q0") QUEUE("walltimemax='01:00:00'", "q1")))},
    {FINDS("size-hole", "slurm", QUEUES(QUEUE("nodemin='2' walltimemax='01:00:00'", "q0")))},
    {FINDS("size-hole", "slurm",
           QUEUES(QUEUE("default='true' jobmax='4' walltimemax='01:00:00'", "q0")
                      QUEUE("nodemin='5' walltimemax='01:00:00'", "q1")))},
    {FINDS("mixed-limits", "slurm",
           QUEUES(QUEUE("nodemin='1' jobmax='9' walltimemax='01:00:00'", "q0")))},
    {FINDS("empty-range", "slurm",
           QUEUES(QUEUE("walltimedef='02:00:00' walltimemax='01:00:00'", "q0")))},
    {FINDS("empty-range", "slurm",
           QUEUES(QUEUE("jobname='st_archive' walltimemax='01:00:00'", "q0")))},
    {FINDS("ambiguous-time", "slurm", QUEUES(QUEUE("walltimemax='5-00:00:00'", "q0")))},
    {FINDS("ambiguous-time", "pbs", QUEUES(QUEUE("walltimemax='30:00'", "q0")))},
    {FINDS("ambiguous-time", "slurm",
           "<walltime_format/>" QUEUES(QUEUE("walltimemax='02:00'", "q0")))},
    {FINDS("ambiguous-time", "slurm", ONLY("--time=00:00:00"))},
    {FINDS("walltime-format", "slurm", TAG("walltime_format", "%H:%M"))},
    {FINDS("walltime-format", "slurm", TAG("walltime_format", "00:00:00"))},
    {FINDS("walltime-format", "lsf", TAG("walltime_format", "%H:%M:%S"))},
    {FINDS("walltime-format", "lsf", "<walltime_format/>")},
    {FINDS("walltime-format", "flux", TAG("walltime_format", "%Mm"))},
    {FINDS("unknown-queue", "slurm", "<queues><queue walltimemax='01:00:00'> q </queue></queues>")},
    {FINDS("ignored-setting", "slurm", TAG("batch_directive", "#PBS"))},
    {FINDS("dependency", "pbs", TAG("depend_string", "--dependency=afterok:jobid"))},
    {FINDS("dependency", "lsf", TAG("depend_string", "-w done"))},
    {FINDS("dependency", "lsf", TAG("depend_separator", ":"))},
    {FINDS("dependency", "flux", TAG("depend_separator", ":"))},
    {FINDS("dependency", "slurm", TAG("depend_allow_string", "-d afterok:jobid"))},
    {FINDS("dependency", "slurm", "<depend_separator/>")},
    {FINDS("dependency", "lsf", TAG("depend_string", "-w done(jobid)"))},
    {FINDS("dependency", "slurm", TAG("depend_string", "--dependency=afterany:jobid"))},
    {FINDS("jobid-pattern", "slurm", TAG("jobid_pattern", "^(\\d+)"))},
    {FINDS("jobid-pattern", "lsf", TAG("jobid_pattern", "&lt;(\\w+)&gt;\\.$"))},
    {FINDS("jobid-pattern", "flux", TAG("jobid_pattern", "(\\d+)"))},
    {FINDS("jobid-pattern", "slurm", "<jobid_pattern/>")},
    {FINDS("mail", "slurm", TAG("batch_mail_flag", "-M"))},
    {FINDS("mail", "slurm", TAG("batch_mail_default", "none"))},
    {FINDS("mail", "pbs", TAG("batch_mail_type_flag", "-m") TAG("batch_mail_type", "n, abe"))},
    {FINDS("walltime-hole", "slurm",
           QUEUES(QUEUE("default='true' strict='true' walltimemax='01:00:00'", "q0")
                      QUEUE("strict='true' walltimemin='02:00:00' walltimemax='08:00:00'", "q1")))},
};

static const struct lint_row sound_files[] = {
    {CLEAN("slurm", "")},
    {CLEAN("pbs", ONLY("-l select={{ num_nodes }}"))},
    {CLEAN("lsf", "")},
    {CLEAN("flux", "")},
    {CLEAN("grid", "")},
    {CLEAN("slurm",
           "<queues><queue default='true' nodemax='4' walltimemax='02:00:00'>b</queue><queue "
           "nodemin='5' walltimemax='06:00:00'>b</queue></queues>")},
    {CLEAN("slurm", QUEUES(QUEUE("walltimemax='24:00'", "q0")))},
    {CLEAN("lsf", QUEUES(QUEUE("walltimemax='30:00'", "q0")))},
    {CLEAN("lsf", ALWAYS(DIRECTIVE("-R \"span[ptile=4]\"") DIRECTIVE("-R \"select[a]\"")))},
    {CLEAN("slurm", TAG("batch_submit", "/site/throttle") TAG("jobid_pattern", "id=(\\d+)"))},
    {CLEAN("slurm", TAG("jobid_pattern", "(?m)^Submitted batch job (\\d+)$"))},
    {CLEAN("slurm", ALWAYS(DIRECTIVE("--mail-type=end") DIRECTIVE("--mail-type=fail")
                               DIRECTIVE("--tasks-per-node 4") DIRECTIVE("--exclus")))},
    {CLEAN("slurm", ALWAYS(DIRECTIVE("--exclusive # whole nodes") DIRECTIVE("--comment='a # b'")
                               DIRECTIVE("--output=$ENV{HOME}/%j")))},
    {CLEAN("slurm", ONLY("--switches=$SHELL{echo `./xmlquery --value NUM_NODES` | bc}"))},
    {CLEAN("slurm", SELECTOR("mpilib='!mpi-serial' COMPSET='HIST_.*'"))},
    {CLEAN("slurm", SELECTOR("COMPSET='.*MMF.*|.*SCREAM.*'"))},
    {CLEAN("slurm", SELECTOR("COMPSET='(?!.*MMF).*'"))},
    {CLEAN("slurm",
           "<submit_args><argument>--qos</argument><argument>DEBUG</argument></submit_args>")},
    {CLEAN("slurm",
           "<directives><directive prefix='#DW'>jobdw type=scratch</directive></directives>")},
    {CLEAN("pbs", WHEN("gpu_type='mi300a'", DIRECTIVE("-l select=1"))
                      WHEN("gpu_type='!mi300a'", DIRECTIVE("-l select=2")))},
    {CLEAN("lsf", "<submit_args><argument>-R 'a&amp;b'</argument></submit_args>")},
    {CLEAN("slurm", ALWAYS(DIRECTIVE("--gpus-per-socket=1") DIRECTIVE("--sockets-per-node=2")))},
    {CLEAN("slurm", ONLY("-H") "<directives><directive prefix=''>date</directive></directives>")},
    {CLEAN("slurm", TAG("jobid_pattern",
                        "^(\\d+)") "<submit_args><argument>--parsable</argument></submit_args>")},
    {CLEAN("grid", ALWAYS(DIRECTIVE("-cwd") DIRECTIVE("-cwd") DIRECTIVE("--anything at all")))},
};

static const struct lint_row severities[] = {
    {"a possible gap is hidden", ONLY("--gpus-per-task=1")},
    {"a possible gap is a note", ONLY("--gpus-per-task=1"), .options.notes = true,
     .finds = "note/resource-gap"},
    {"an optional setting is hidden", .type = "lsf"},
    {"an optional setting is a note", .type = "lsf", .options.notes = true,
     .finds = "note/missing-setting"},
    {"a conflict that the scheduler refuses",
     ALWAYS(DIRECTIVE("--mem=1G") DIRECTIVE("--mem-per-gpu=1G")),
     .diagnostics = "error/conflicting-options"},
    {"a conflict that it accepts", ALWAYS(DIRECTIVE("--hint=nomultithread") DIRECTIVE("-B 1:4")),
     .diagnostics = "warning/conflicting-options"},
    {"a misspelt selector gets the nearest name", SELECTOR("complier='gnu'"),
     .diagnostics = "error/unknown-selector:3:13", .says = TEXTS("did you mean 'compiler'")},
};

static void a_combination_names_an_example(void)
{
    assert_lints((struct lint_row){
        .block = WHEN("compiler='gnugpu'", DIRECTIVE("--gpu-bind=none")) "\n" WHEN(
            "COMPSET='.*MMF.*'", DIRECTIVE("--gpu-bind=closest")),
        .diagnostics = "duplicate-option:4"});
    const batchcfg_diagnostic *finding = batchcfg_diagnostics_get(diagnostics, 0);
    assert_string_equal(finding->message, "with compiler=gnugpu and compset has MMF, --gpu-bind is "
                                          "set at line 3 and again at line 4");
    assert_string_equal(finding->machine, "pipit");
}

static void a_fault_in_an_unused_generic_block_is_a_note(void)
{
    const char *broken = replaced(generic_block("pbs"), "%S", "%s");
    assert_lints((struct lint_row){
        .file = text(BATCH_FILE("%s%s" PIPIT_BLOCK("")), broken, generic_block("slurm")),
        .options.notes = true,
        .diagnostics = "note/walltime-format"});
    assert_lints((struct lint_row){.file = text(BATCH_FILE("%s"), broken),
                                   .diagnostics = "warning/walltime-format"});
    assert_lints((struct lint_row){
        .file = text(BATCH_FILE("%s" SOUND_BLOCK("pipit", "pbs", ONLY("-l select=1"))), broken),
        .diagnostics = "error/walltime-format"});
}

static void the_catalogue_is_clean(void)
{
    glob_t found;
    assert_int_equal(glob(SOURCE_ROOT "/machines/{,*/}config_batch.xml", GLOB_BRACE, NULL, &found),
                     0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_status(lint_path(found.gl_pathv[i], (batchcfg_lint_options){0}), BATCHCFG_OK);
    globfree(&found);
}

int main(int argc, char **argv)
{
    ADD_ROWS(mistakes, check_lint);
    ADD_ROWS(sound_files, check_lint);
    ADD_ROWS(severities, check_lint);
    ADD_TEST(a_combination_names_an_example);
    ADD_TEST(a_fault_in_an_unused_generic_block_is_a_note);
    ADD_TEST(the_catalogue_is_clean);
    return run_added_tests(argc, argv);
}
