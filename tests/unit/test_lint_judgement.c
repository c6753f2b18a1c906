/* Mistakes that look right, and right files that look like mistakes. */
#include "harness/harness.h"

#define GETS(block, type, expected) type ": " block, block, type, .diagnostics = (expected)
#define SEES(block, type, expected) GETS(block, type, expected), .options.notes = true
#define TWO(first, second) ALWAYS(DIRECTIVE(first) DIRECTIVE(second))
#define ARGUED(text) SUBMIT_ARGS(ARGUMENT(text))
#define MAIL(flag, words) TAG("batch_mail_type_flag", flag) TAG("batch_mail_type", words)
#define BY_TASKS(limits, name) QUEUE(limits " walltimemax='01:00:00'", name)
#define NODE_OF(tasks)                                                                             \
    .files = TEXTS("config_machines.xml", MACHINES_FILE(SOUND_MACHINE("pipit", tasks)))
#define FOR_QUEUE(name) WHEN("queue='" name "'", DIRECTIVE("--account=other"))
#define HOMEMADE                                                                                   \
    "<batch_system type='homemade'>" TAG("batch_submit", "enqueue")                                \
        TAG("batch_directive", "#JOB") "</batch_system>"
#define TWO_QUEUES QUEUES(BY_TASKS("default='true'", "work") BY_TASKS("", "play"))

static const struct lint_row valid_forms[] = {
    {SEES(ONLY("--gpu-bind=map:0,1"), "slurm", NULL)},
    {SEES(ONLY("--gpu-bind=verbose,mask:0x1"), "slurm", NULL)},
    {SEES(ONLY("--gpu-bind=Closest"), "slurm", NULL)},
    {SEES(ONLY("-Hv --container-type=podman --requeue=expedite"), "slurm", NULL)},
    {SEES(ALWAYS(DIRECTIVE("--mem=1G") DIRECTIVE("hetjob") DIRECTIVE("-N 2 --mem-per-cpu=1G")),
          "slurm", NULL)},
    {GETS(ONLY("-R\"span[ptile=16]\""), "lsf", NULL)},
    {GETS(ONLY("-l select=1:ncpus=4:cpu-type=rome -l min_walltime=02:00:00"), "pbs", NULL)},
    {SEES(ONLY("--comment={{ num_nodes }}-{{ total_tasks }} -e logs/{{ num_nodes }}/2"), "slurm",
          NULL)},
    {GETS(ONLY("-l select={{ num_nodes }}:ncpus={{ tasks_per_node }}+1:ncpus=1"), "pbs", NULL)},
    {SEES(ONLY("--comment=\"Zo\u00eb\u2019s run \u2013 two\"") "<!-- \u201c\u00a0 -->", "slurm",
          NULL)},
    {GETS(MAIL("-m", "n, bea, b, e, a") ONLY("-l select=1"), "pbs", NULL)},
    {SEES(MAIL("--mail-type", "none, all, begin, end, end"), "slurm", NULL)},
    {SEES(WHEN("compiler='(?a)gnu\\N{HYPHEN-MINUS}x'", DIRECTIVE("-H")), "slurm",
          "note/incomplete-analysis")},
};

static const struct lint_row options_of_sites[] = {
    {SEES(ONLY("--mpibind=off"), "slurm", "warning/unknown-option")},
    {SEES(ONLY("--container-image=x"), "slurm", "warning/unknown-option")},
    {SEES(ONLY("--contraint=gpu"), "slurm", "error/unknown-option")},
    {SEES("<!-- batchcfg: options mpibind container-image -->" TWO("--mpibind off",
                                                                   "--container-image=x"),
          "slurm", NULL)},
    {SEES("<!-- batchcfg: disable bad-option-value -->" ONLY("--gpu-bind=map:0,1"), "slurm",
          "note/unused-suppression")},
};

static const struct lint_row repeats[] = {
    {SEES(ONLY("-N 2"), "slurm", "note/duplicate-option")},
    {SEES(TWO("-q a", "--qos=a"), "slurm", "note/duplicate-option")},
    {SEES(ONLY("--account={{ project }}"), "slurm", "note/overridden-option")},
    {SEES(ONLY("--partition=work"), "slurm", "note/overridden-option")},
    {SEES(ONLY("--partition=work") TWO_QUEUES, "slurm", "warning/overridden-option")},
    {SEES("<!-- batchcfg: disable duplicate-option -->" ONLY("-N 2"), "slurm", NULL)},
    {SEES(FOR_QUEUE("work") "\n" FOR_QUEUE("play") TWO_QUEUES, "slurm",
          "warning/overridden-option:3"),
     .says = TEXTS("other queues at line 4")},
    {SEES("<!-- batchcfg: disable overridden-option -->" FOR_QUEUE("work") "\n" FOR_QUEUE("play")
              TWO_QUEUES,
          "slurm", "warning/overridden-option:4")},
};

static const struct lint_row mistakes[] = {
    {SEES(MAIL("--mail-type", "none, begin, end, fail, all"), "slurm", "warning/mail")},
    {GETS(MAIL("-m", "n, a, b, e, abe") ONLY("-l select=1"), "pbs", "warning/mail")},
    {SEES(ARGUED("--ntasks $TOTALPES/2"), "slurm", "error/unevaluated-arithmetic")},
    {SEES(ONLY("--ntasks={{ total_tasks }} * 2"), "slurm", "unevaluated-arithmetic")},
    {SEES(ONLY("--ntasks={{ total_tasks }}-1"), "slurm", "unevaluated-arithmetic")},
    {SEES(ONLY("--ntasks-per-node=64/2"), "slurm", "unevaluated-arithmetic")},
    {SEES(ONLY("--ntasks=$(({{ num_nodes }}*4))"), "slurm", "unevaluated-arithmetic")},
    {GETS(ONLY("-l select={{ num_nodes }}:ncpus={{ thread_count }}*4:mem=1G"), "pbs",
          "unevaluated-arithmetic")},
    {SEES(ONLY("--job=x"), "flux", "warning/shortened-option")},
    {GETS(ONLY("-nnodes {{ num_nodes }}"), "lsf", "error/conflicting-options")},
    {SEES(TWO("--gpus=6", "--gpus-per-node=4"), "slurm", "error/conflicting-options")},
    {"two sizes wait for one queue's minimum",
     QUEUES(QUEUE("default='true' strict='true' nodemax='4' walltimemax='01:00:00'", "small")
                QUEUE("strict='true' nodemin='5' walltimemax='01:30:00'", "large")
                    QUEUE("strict='true' walltimemin='02:00:00' walltimemax='08:00:00'", "long")),
     .diagnostics = "walltime-hole walltime-hole",
     .says = TEXTS("between 01:00:00 and 02:00:00", "between 01:30:00 and 02:00:00")},
    {"a prefix of its own, under an unknown scheduler",
     .file = BATCH_FILE(HOMEMADE BLOCK(
         "pipit", "homemade", ALWAYS("<directive prefix='#DW'>jobdw</directive>") TWO_QUEUES)),
     .diagnostics = "never-passed"},
    {"another machine's queue is no spelling to follow",
     .file =
         BATCH_FILE(BLOCK("pipit", "slurm", FOR_QUEUE("Play")) BLOCK("wren", "slurm", TWO_QUEUES)),
     .diagnostics = "no-queues dead-block", .says = TEXTS("no case matches all")},
    {"without queues, no name is unknown",
     .file = BATCH_FILE(BLOCK("pipit", "slurm", TAG("unknown_queue_directives", "work"))),
     .diagnostics = "no-queues"},
    {GETS(TWO("--gpus=8", "--gpus-per-node={{ tasks_per_node }}"), "slurm", NULL)},
    {SEES(TWO("--gpus=8", "--gpus-per-node=4"), "slurm", "warning/conflicting-options")},
    {SEES(TWO("-N 3 --gpus=8", "--gpus-per-node=4"), "slurm",
          "error/conflicting-options note/duplicate-option")},
    {SEES(TWO("-N 2 --gpus=8", "--gpus-per-node=4"), "slurm", "note/duplicate-option")},
    {GETS(WHEN("compiler='!=gnu'", DIRECTIVE("-H")), "slurm", "warning/bad-pattern"),
     .says = TEXTS("compiler=\"!gnu$\"")},
    {SEES(WHEN("compiler='gnu(?i)'", DIRECTIVE("-H")), "slurm", "error/bad-pattern")},
    {SEES("<walltimes/>", "slurm", "schema"), .says = TEXTS("walltimedef")},
    {SEES(ONLY("--ntasks-per-node={{ tasks_per_node }} -c 2"), "slurm", "does-not-fit"),
     NODE_OF("8")},
    {SEES(ONLY("--ntasks-per-node=4 -c 2"), "slurm", NULL), NODE_OF("8")},
    {"a slip in a short type", .file = SOUND_BLOCK("pipit", "lfs", ""),
     .diagnostics = "missing-generic-block", .says = TEXTS("'lsf'")},
    {"a slip in part of a type", .file = SOUND_BLOCK("pipit", "site_slrum", ""),
     .diagnostics = "missing-generic-block", .says = TEXTS("'site_slurm'")},
    {"a GPU compiler by another name", WHEN("compiler='gnugpu'", DIRECTIVE("--gpus-per-node=4")),
     .files = TEXTS("config_machines.xml", MACHINE("pipit", TAG("COMPILERS", "gnu,gnugpu,gnu-hipcc")
                                                                TAG("BATCH_SYSTEM", "slurm"))),
     .diagnostics = "resource-gap", .says = TEXTS("gnu-hipcc")},
};

#define STEP_AT(most, next, top)                                                                   \
    QUEUES(BY_TASKS("default='true' jobmax='" most "'", "debug")                                   \
               BY_TASKS("jobmin='" next "' jobmax='" top "'", "work"))

static const struct lint_row node_counts[] = {
    {"under a quarter of a node", STEP_AT("31", "32", "700"), NODE_OF("128"),
     .diagnostics = "nodes-as-tasks"},
    {"a quarter of a node", STEP_AT("32", "33", "700"), NODE_OF("128")},
    {"a top of under two nodes", STEP_AT("64", "65", "254"), NODE_OF("128"),
     .diagnostics = "nodes-as-tasks"},
    {"a top of over two nodes", STEP_AT("64", "65", "257"), NODE_OF("128")},
    {SEES(QUEUES(BY_TASKS("default='true' jobmax='8'", "debug")
                     BY_TASKS("jobmin='9' jobmax='700'", "work")),
          "slurm", "nodes-as-tasks"),
     NODE_OF("128")},
    {SEES(QUEUES(BY_TASKS("default='true' jobmax='2'", "a") BY_TASKS("jobmin='3' jobmax='24'", "b")
                     BY_TASKS("jobmin='25'", "c")),
          "slurm", "nodes-as-tasks")},
    {SEES(QUEUES(BY_TASKS("jobmax='63'", "develop")
                     BY_TASKS("default='true' jobmin='64' jobmax='12800'", "main")),
          "slurm", NULL),
     NODE_OF("128")},
    {SEES(QUEUES(BY_TASKS("jobmax='8'", "shared") BY_TASKS("default='true' jobmin='9'", "main")),
          "slurm", NULL),
     NODE_OF("128")},
};

#define NAMED(flag, name) SUBMIT_ARGS("<arg flag='" flag "' name='" name "'/>")
#define IN(name, content, expected)                                                                \
    name ": " content, .file = PIPIT_BLOCK(content),                                               \
                       .options = {.release = (name), .notes = true}, .diagnostics = (expected)

static const struct lint_row releases[] = {
    {IN("cesm-2.2", NAMED("-p", "JOB_QUEUE"), NULL)},
    {IN("current", NAMED("-p", "JOB_QUEUE"), "deprecated-arg unfilled-variable")},
    {IN("cesm-2.2", NAMED("-n", " $TOTALPES/$MAX_MPITASKS_PER_NODE"), NULL)},
    {IN("current", NAMED("-n", " $TOTALPES/$MAX_MPITASKS_PER_NODE"),
        "deprecated-arg unevaluated-arithmetic")},
    {IN("cesm-2.2", NAMED("--qos", "long"), "release-trap")},
    {IN("cesm-2.2", ARGUED("--qos long"), "release-trap")},
    {IN("cesm-2.2", WHEN("SMP_PRESENT='TRUE'", DIRECTIVE("-H")), NULL)},
    {IN("current", WHEN("SMP_PRESENT='TRUE'", DIRECTIVE("-H")), "unknown-selector"),
     .says = TEXTS("BUILD_THREADED")},
    {IN("cesm-2.2", ONLY("--mem={{ mem_per_node }}"), "unknown-placeholder")},
    {IN("cesm-2.1.0", ONLY("--time=$JOB_WALLCLOCK_TIME"), NULL)},
    {IN("current", ARGUED("--comment $case.run::JOB_QUEUE"), NULL)},
    {"a queue selector in CESM 2.2", .file = BLOCK("pipit", "slurm", FOR_QUEUE("play") TWO_QUEUES),
     .options.release = "cesm-2.2", .diagnostics = "release-trap"},
    {"a lone file that seems old",
     .file = BLOCK("pipit", "slurm",
                   NAMED("-p", "JOB_QUEUE") QUEUES(BY_TASKS("walltimemin=''", "work"))),
     .options.notes = true, .diagnostics = "note/release-trap"},
};

struct fix_row {
    const char *name;
    const char *pasted;
    const char *mended;
};

static const struct fix_row fixes[] = {
    {"a no-break space", ONLY("--qos\u00a0long\u00a0"), ONLY("--qos long")},
    {"a zero-width space", ONLY("--qos=\u200blong"), ONLY("--qos=long")},
    {"dashes", ONLY("\u2013qos=a \u2013H \u2014exclusive \u2013\u2013no\u2011requeue -\u2013nice"),
     ONLY("--qos=a -H --exclusive --no-requeue --nice")},
    {"a space before an option", ONLY("--qos=a\u00a0-H"), ONLY("--qos=a -H")},
    {"a space in a placeholder", ONLY("--comment={{\u00a0case\u00a0}}"),
     ONLY("--comment={{ case }}")},
    {"an equals sign", ONLY("--qos\uff1da"), ONLY("--qos=a")},
    {"a flag", SUBMIT_ARGS("<arg flag='\u2013H'/>"), SUBMIT_ARGS(ARGUMENT("-H"))},
    {"quotes around a dash", ONLY("--comment=\u20181850\u20132014\u2019"),
     ONLY("--comment='1850\u20132014'")},
    {"curly quotes", ONLY("--comment=\u201ca b\u201d"), ONLY("--comment=\"a b\"")},
    {"curly quotes on an attribute", WHEN("compiler=\u201cgnu\u201d", DIRECTIVE("-H")),
     WHEN("compiler=\"gnu\"", DIRECTIVE("-H"))},
    {"references", ONLY("--qos&#160;a&nbsp;&#x2013;H"), ONLY("--qos a -H")},
    {"a CDATA section", ONLY("<![CDATA[--comment=a \u2013qos=a]]>"),
     ONLY("<![CDATA[--comment=a --qos=a]]>")},
    {"indentation", "\u00a0\u00a0" ONLY("-H"), "  " ONLY("-H")},
    {"a limit", QUEUES(BY_TASKS("nodemin='1\u00a0'", "work\u00a0")),
     QUEUES(BY_TASKS("nodemin='1'", "work"))},
};

static void check_fix(const void *entry)
{
    const struct fix_row *row = entry;
    assert_lints((struct lint_row){.block = row->pasted, .finds = "error/pasted-character:3"});
    assert_status(lint_path("config_batch.xml", (batchcfg_lint_options){.fix = true}), BATCHCFG_OK);
    assert_string_equal(read_file("config_batch.xml", NULL), pipit_file(NULL, row->mended));
}

/* Each may be a part of a value, so it is reported and left. */
static const struct fix_row not_syntax[] = {
    {"a dash in a path", .pasted = ONLY("--output=/runs/1850\u20132014")},
    {"a dash in a short option's value", .pasted = ONLY("-Ja\u2013b")},
    {"a dash between words", .pasted = ONLY("--comment=a \u2013 b")},
    {"an apostrophe", .pasted = ONLY("--comment=it\u2019s")},
    {"two apostrophes", .pasted = ONLY("--comment=it\u2019s --wckey=dogs\u2019")},
    {"a quote that is never closed", .pasted = ONLY("--comment=\u201ca")},
    {"an apostrophe in single quotes", .pasted = ONLY("--comment=\u2018it\u2019s\u2019")},
    {"a prime", .pasted = ONLY("--comment=5\u2032")},
    {"a space in a path", .pasted = ONLY("--output=/my\u00a0runs")},
    {"a space in quotes", .pasted = ONLY("--comment='a\u00a0-b'")},
    {"a comma", .pasted = ONLY("--comment=a\uff0cb")},
    {"a joiner between letters that need it", .pasted = ONLY("--comment=\u0645\u200c\u062e")},
    {"a queue's name", .pasted = QUEUES(BY_TASKS("", "a\u2013b"))},
    {"a selector", .pasted = WHEN("compiler='oneapi\u2013ifx'", DIRECTIVE("-H"))},
};

static void check_no_fix(const void *entry)
{
    const struct fix_row *row = entry;
    assert_lints((struct lint_row){
        .block = row->pasted, .options.fix = true, .finds = "error/pasted-character:3"});
    assert_string_equal(read_file("config_batch.xml", NULL), pipit_file(NULL, row->pasted));
}

static const char *without(const char *argument, const char *content)
{
    return replaced(pipit_file(NULL, content), text(ARGUMENT("%s"), argument), "");
}

static void a_queue_that_nothing_passes(void)
{
    const char *argument = "-p $JOB_QUEUE";
    assert_lints((struct lint_row){.file = without(argument, NULL),
                                   .diagnostics = "warning/never-passed:2",
                                   .says = TEXTS("--partition $JOB_QUEUE")});
    assert_lints((struct lint_row){.file = without(argument, ONLY("-p work"))});
    assert_lints(
        (struct lint_row){.file = without(argument, ONLY("-q {{ job_queue }}") TWO_QUEUES)});
    assert_lints((struct lint_row){.file = without(argument, ONLY("-p work") TWO_QUEUES),
                                   .diagnostics = "warning/never-passed"});
}

static void a_walltime_that_nothing_passes(void)
{
    const char *argument = "--time $JOB_WALLCLOCK_TIME";
    assert_lints(
        (struct lint_row){.file = without(argument, NULL), .diagnostics = "warning/never-passed"});
    assert_lints((struct lint_row){.file = without(argument, ONLY("-t 60")),
                                   .options.notes = true,
                                   .diagnostics = "note/never-passed"});
}

static void resolve_warns_of_them_too(void)
{
    assert_resolves((struct resolve_row){.diagnostics = "never-passed never-passed"});
    const char *fixed = ONLY("-p normal -t 60");
    assert_resolves((struct resolve_row){.block = fixed, .options.strict = true});
    assert_resolves((struct resolve_row){.block = fixed,
                                         .values = "USER_REQUESTED_WALLTIME=00:10:00",
                                         .diagnostics = "never-passed"});
}

int main(int argc, char **argv)
{
    ADD_ROWS(valid_forms, check_lint);
    ADD_ROWS(options_of_sites, check_lint);
    ADD_ROWS(repeats, check_lint);
    ADD_ROWS(mistakes, check_lint);
    ADD_ROWS(node_counts, check_lint);
    ADD_ROWS(releases, check_lint);
    ADD_ROWS(fixes, check_fix);
    ADD_ROWS(not_syntax, check_no_fix);
    ADD_TEST(a_queue_that_nothing_passes);
    ADD_TEST(a_walltime_that_nothing_passes);
    ADD_TEST(resolve_warns_of_them_too);
    return run_added_tests(argc, argv);
}
