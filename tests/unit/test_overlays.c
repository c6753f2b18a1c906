/* Overlays, from a file or for one call, and the warning for a block that should have been one. */
#include "harness/harness.h"

#define OVERLAY(content) TAG("overlay", content)
#define LAID(xml)                                                                                  \
    .site.overlays = &(batchcfg_file){"o.xml", xml, sizeof(xml) - 1}, .site.overlay_count = 1
#define CONFIG(xml)                                                                                \
    .site.files = &(batchcfg_file){"c.xml", xml, sizeof(xml) - 1}, .site.file_count = 1

#define LINES                                                                                      \
    ALWAYS(DIRECTIVE("--exclusive") DIRECTIVE("-C gpu") DIRECTIVE("-N 1 --qos=low"))               \
    SUBMIT_ARGS(ARGUMENT("-p $JOB_QUEUE") ARGUMENT("--time $JOB_WALLCLOCK_TIME"))
#define TWO_QUEUES                                                                                 \
    QUEUES(QUEUE("default='true' nodemax='2' walltimemax='01:00:00'", "small")                     \
               QUEUE("walltimemax='08:00:00'", "large"))
#define SBATCH "#SBATCH "
#define BSUB "#BSUB "
#define LSF                                                                                        \
    .catalogue = true,                                                                             \
    .values = "MACH=generic-lsf CORES_PER_NODE=8 THREADS_PER_CORE=1 NTASKS=4 NTHRDS=2"
#define LSF_START                                                                                  \
    BSUB "-J run.case\n" BSUB "-o run.case.%J\n" BSUB "-n 4\n" BSUB "-R \"span[ptile=4]\"\n"

static const struct resolve_row lines[] = {
    {"a new option comes last", LINES, LAID(OVERLAY(ONLY("--reservation=blue"))),
     .directives = SBATCH "--exclusive\n" SBATCH "-C gpu\n" SBATCH "-N 1 --qos=low\n" SBATCH
                          "--reservation=blue"},
    {"the same option takes its place, in either spelling", LINES,
     LAID(OVERLAY(ONLY("--constraint=cpu"))),
     .directives = SBATCH "--exclusive\n" SBATCH "--constraint=cpu\n" SBATCH "-N 1 --qos=low"},
    {"the rest of a line stays", LINES, LAID(OVERLAY(ONLY("-q high"))),
     .directives = SBATCH "--exclusive\n" SBATCH "-C gpu\n" SBATCH "-N 1\n" SBATCH "-q high"},
    {"a directive takes out the argument that would outrank it", LINES, LAID(OVERLAY(ONLY("-t 5"))),
     .arguments = "-p|normal", .walltime = "00:05:00"},
    {"an argument replaces an argument", LINES,
     LAID(OVERLAY(SUBMIT_ARGS(ARGUMENT("--partition=x-$JOB_QUEUE")))),
     .arguments = "--partition=x-normal|--time|01:00:00"},
    {"of two uses in one overlay, the later wins", LINES,
     LAID(
         OVERLAY(ALWAYS(DIRECTIVE("-C a -H")) WHEN("compiler='gnu'", DIRECTIVE("--constraint=b")))),
     .directives =
         SBATCH "--exclusive\n" SBATCH "--constraint=b\n" SBATCH "-N 1 --qos=low\n" SBATCH "-H"},
    {"and of two in one call", ONLY("-C gpu"), .options.directives = TEXTS("-C a", "-C b"),
     .directives = SBATCH "-C b"},
    {"another part of a job replaces nothing", ONLY("-C gpu"),
     LAID(OVERLAY(ALWAYS(DIRECTIVE("hetjob") DIRECTIVE("-C cpu")))),
     .directives = SBATCH "-C gpu\n" SBATCH "hetjob\n" SBATCH "-C cpu"},
    {"LSF takes one affinity section", LSF, .options.directives = TEXTS("-R 'affinity[core]'"),
     .directives = LSF_START BSUB "-R 'affinity[core]'"},
    {"and any number of select sections", LSF,
     .options.directives = TEXTS("-R 'select[a]'", "-R 'select[b]'"),
     .directives = LSF_START BSUB "-R \"affinity[thread(2)]\"\n" BSUB "-R 'select[a]'\n" BSUB
                                  "-R 'select[b]'"},
    {"dropping a section leaves the others", LSF, .options.drops = TEXTS("-R 'affinity[]'"),
     .directives = LSF_START BSUB "-H", .options.directives = TEXTS("-H")},
    {"its selectors hold", ONLY("-C gpu"),
     LAID(OVERLAY(WHEN("compiler='intel'", DIRECTIVE("-C k")))), .directives = SBATCH "-C gpu"},
    {"it goes before a command", ALWAYS("<directive prefix=''>module load x</directive>"),
     LAID(OVERLAY(ONLY("-H"))), .directives = SBATCH "-H\nmodule load x"},
    {"a drop", LINES, LAID(OVERLAY("<drop option='--exclusive'/><drop option='--partition'/>")),
     .directives = SBATCH "-C gpu\n" SBATCH "-N 1 --qos=low", .arguments = "--time|01:00:00"},
    {"a drop of nothing", LINES, LAID(OVERLAY("<drop option='--hold'/>")),
     .diagnostics = "unused-overlay:1"},
    {"a pasted dash is a warning", LAID(OVERLAY(ONLY("\u2013reservation=blue"))),
     .diagnostics = "warning/broken-directive:1"},
    {"a placeholder is a value", LAID(OVERLAY(ONLY("--comment {{ num_nodes }}"))),
     .directives = SBATCH "--comment 1"},
    {"a setting wins", ONLY("-H"), LAID(OVERLAY(TAG("batch_directive", "#X"))),
     .directives = "#X -H"},
    {"a block of CIME's kind can be one", ONLY("-H"), LAID(BLOCK("kelp", "slurm", ONLY("-k"))),
     .directives = SBATCH "-H\n" SBATCH "-k", .queue = "normal"},
    {"one for another machine is a warning", ONLY("-H"),
     LAID(BLOCK("derecho", "slurm", ONLY("-k"))), .directives = SBATCH "-H",
     .diagnostics = "unused-overlay:1"},
    {"one among CIME's own files is not applied", ONLY("-H"),
     .files = TEXTS(HOME ".cime/config_batch.xml", OVERLAY(ONLY("-k"))), .directives = SBATCH "-H",
     .diagnostics = "unused-overlay:1"},
    {"a fault in it is never passed over", LAID(OVERLAY("<colour/>")),
     REFUSED("schema:1", "colour")},
    {"a case directory takes one", .site.caseroot = SOURCE_ROOT "/tests/fixtures/case",
     LAID(OVERLAY(ONLY("-N 9") "<drop option='--nice'/>")),
     .directives = SBATCH "--job-name=run.tide\n" SBATCH "-N 9",
     .arguments = "--time|12:00:00|-p|large|--account|ocean", .diagnostics = "overridden-option"},
};

#define PM_GPU .catalogue = true, .values = "MACH=pm-gpu PROJECT=m1 COMPSET=F2010"
#define FOR(machine, content) "<overlay MACH='" machine "'>" content "</overlay>"
#define BOTH(first, second)                                                                        \
    TAG("config_batch", BLOCK(first, "slurm", ONLY("-H")) BLOCK(second, "slurm", ONLY("-k")))
#define HELD(selectors) WHEN(selectors, DIRECTIVE("-H"))
#define IN_CASE .site.caseroot = SOURCE_ROOT "/tests/fixtures/case"

static const struct resolve_row machines[] = {
    {"a machine in capitals is refused", PM_GPU, LAID(FOR("PM-GPU", ONLY("-H"))),
     REFUSED("unknown-machine:1:10", "did you mean 'pm-gpu'?")},
    {"so is one that no model has", PM_GPU, LAID(FOR("atlantis", ONLY("-H"))),
     REFUSED("unknown-machine:1:10", "'atlantis'")},
    {"and a typo beside a sound overlay", PM_GPU, LAID(BOTH("pm-gpu", "fronteir")),
     REFUSED("unknown-machine:4", "did you mean 'frontier'?")},
    {"a file may serve another checkout too", PM_GPU, LAID(BOTH("pm-gpu", "chrysalis")),
     .diagnostics = ""},
    {"a strange name in such a file is a warning", PM_GPU, LAID(BOTH("pm-gpu", "atlantis")),
     .diagnostics = "warning/unused-overlay:4", .says = TEXTS("'atlantis'")},
    {"as is the twin of a machine that it serves", PM_GPU, LAID(BOTH("pm-gpu", "pm-gpu2")),
     .diagnostics = "warning/unused-overlay:4"},
    {"a case directory knows no other machine", IN_CASE, LAID(FOR("atlantis", ONLY("-H"))),
     .diagnostics = "warning/unused-overlay:1"},
    {"but it knows a typo", IN_CASE, LAID(FOR("PM-GPU", ONLY("-H"))),
     REFUSED("unknown-machine:1:10", "did you mean 'pm-gpu'?")},
};

static const struct resolve_row selectors[] = {
    {"a compiler that the machine lacks", PM_GPU, LAID(FOR("pm-gpu", HELD("compiler='gnu-gpu'"))),
     .diagnostics = "warning/dead-block:1", .says = TEXTS("did you mean 'gnugpu'?")},
    {"a queue that it lacks", PM_GPU, LAID(FOR("pm-gpu", HELD("queue='gold'"))),
     .diagnostics = "warning/dead-block:1", .says = TEXTS("no such queue")},
    {"a typo after a negation", PM_GPU, LAID(FOR("pm-gpu", HELD("compiler='!gnu-gpu'"))),
     .diagnostics = "warning/dead-block:1", .says = TEXTS("no compiler 'gnu-gpu'")},
    {"a typo in a branch", PM_GPU, LAID(FOR("pm-gpu", HELD("queue='debug|regualr'"))),
     .diagnostics = "warning/dead-block:1", .says = TEXTS("did you mean 'regular'?")},
    {"a typo for any machine", PM_GPU, LAID(OVERLAY(HELD("compiler='gnu-gpu'"))),
     .diagnostics = "warning/dead-block:1", .says = TEXTS("did you mean 'gnugpu'?")},
    {"a typo in a case directory", IN_CASE, LAID(OVERLAY(HELD("compiler='gnu-gpu'"))),
     .diagnostics = "warning/dead-block:1", .says = TEXTS("did you mean 'gnugpu'?")},
    {"patterns and negations pass", PM_GPU,
     LAID(FOR("pm-gpu",
              HELD("compiler='.*gpu'") HELD("compiler='!pgi'") HELD("mpilib='mpi-serial'"))),
     .diagnostics = ""},
    {"so do the values of other machines", PM_GPU,
     LAID(OVERLAY(HELD("compiler='aocc'") HELD("queue='develop'"))), .diagnostics = ""},
    {"and a queue that the overlay adds", PM_GPU,
     LAID(FOR("pm-gpu", HELD("queue='blue'") QUEUES(QUEUE("walltimemax='01:00:00'", "blue")))),
     .diagnostics = ""},
};

static const struct resolve_row queues[] = {
    {"a queue replaces its namesake", TWO_QUEUES,
     LAID(OVERLAY(QUEUES(QUEUE("walltimemax='02:00:00'", "large")))), .values = "NTASKS=-3",
     .queue = "large", .walltime = "02:00:00"},
    {"and leaves the others", TWO_QUEUES,
     LAID(OVERLAY(QUEUES(QUEUE("walltimemax='02:00:00'", "large")))), .queue = "small"},
    {"a new one can be asked for", TWO_QUEUES,
     LAID(OVERLAY(QUEUES(QUEUE("walltimemax='00:05:00'", "blue")))),
     .values = "USER_REQUESTED_QUEUE=blue", .queue = "blue", .walltime = "00:05:00"},
    {"a new default is the only one", TWO_QUEUES,
     LAID(OVERLAY(QUEUES(QUEUE("default='true' nodemax='1' walltimemax='00:05:00'", "blue")))),
     .queue = "blue"},
    {"a queue is dropped", TWO_QUEUES, LAID(OVERLAY("<drop queue='small'/>")), .queue = "large"},
    {"a slip in its name is a warning", TWO_QUEUES, LAID(OVERLAY("<drop queue='smal'/>")),
     .diagnostics = "unused-overlay:1", .says = TEXTS("did you mean 'small'?")},
    {"a case directory chooses again", .site.caseroot = SOURCE_ROOT "/tests/fixtures/case",
     LAID(OVERLAY("<drop queue='small'/>" QUEUES(QUEUE("walltimemax='00:05:00'", "blue")))),
     .queue = "blue"},
};

static const struct resolve_row calls[] = {
    {"a directive and a drop", LINES, .options.directives = TEXTS("--constraint=cpu"),
     .options.drops = TEXTS("--exclusive", "-q"),
     .directives = SBATCH "--constraint=cpu\n" SBATCH "-N 1"},
    {"they outrank a file", LAID(OVERLAY(ONLY("-C a"))), .options.directives = TEXTS("-C b"),
     .directives = SBATCH "-C b"},
    {"the text stays text", .options.directives = TEXTS("--comment='{{ job_id }} $SHELL{id}'"),
     .directives = SBATCH "--comment='{{ job_id }} $SHELL{id}'"},
    {"a slip is a warning", .options.directives = TEXTS("--resrvation=blue"),
     .diagnostics = "warning/unknown-option", .says = TEXTS("did you mean '--reservation'?")},
    {"so is a flag that would take the next line",
     .options.directives = TEXTS("--reservation", "-H"), .diagnostics = "warning/missing-value",
     .says = TEXTS("--reservation has no value")},
    {"and a value with a space", .options.directives = TEXTS("--comment=spin up"),
     .diagnostics = "warning/broken-directive", .says = TEXTS("'up'")},
    {"and a value for a flag that has none", .options.directives = TEXTS("--hold=yes"),
     .diagnostics = "warning/bad-option-value"},
    {"and a name that is too short", .options.directives = TEXTS("--re=blue"),
     .diagnostics = "warning/unknown-option", .says = TEXTS("more than one")},
    {"a site's own option passes", .options.directives = TEXTS("--image debian:12"),
     .directives = SBATCH "--image debian:12"},
    {"a second line is refused", .options.directives = TEXTS("-H\nrm x"),
     REFUSED("bad-value", "one line")},
    {"so is a bare word", .options.drops = TEXTS("exclusive"), REFUSED("bad-value", "dash")},
};

static const struct resolve_row replacements[] = {
    {"a block names what it loses", LINES, CONFIG(KELP_BLOCK("")), .directives = "",
     .diagnostics = "replaced-block:1", .says = TEXTS("--exclusive", "--constraint", "`overlays`")},
    {"which is fatal when strict", LINES, CONFIG(KELP_BLOCK("")), .options.strict = true,
     REFUSED("replaced-block strict", "--qos")},
    {"one that keeps every option is fine", ONLY("-C gpu"),
     CONFIG(KELP_BLOCK(ONLY("--constraint=cpu"))), .directives = SBATCH "--constraint=cpu"},
};

#define LINTED(attributes, content)                                                                \
    .options.notes = true, .path = "o.xml", .file = "<overlay " attributes ">" content "</overlay>"

/* With no source named, these are for the catalogue. */
static const struct lint_row linted[] = {
    {"a sound overlay is clean",
     LINTED("MACH='pm-gpu' type='slurm'",
            ONLY("--reservation=blue") "<drop queue='premium'/><drop option='-C'/>")},
    {"a misspelt option", LINTED("MACH='pm-gpu'", ONLY("--reservaton=blue")),
     .diagnostics = "error/unknown-option:1"},
    {"a misspelt machine", LINTED("MACH='pm-gpuu'", ONLY("-H")),
     .diagnostics = "error/unknown-machine:1:10", .says = TEXTS("did you mean 'pm-gpu'?")},
    {"a machine in capitals", LINTED("MACH='PM-GPU'", ONLY("-H")),
     .diagnostics = "error/unknown-machine:1:10", .says = TEXTS("did you mean 'pm-gpu'?")},
    {"a machine that no model has", LINTED("MACH='atlantis'", ONLY("-H")),
     .diagnostics = "error/unknown-machine:1:10"},
    {"a compiler that the machine lacks",
     LINTED("MACH='pm-gpu'", WHEN("compiler='gnu-gpu'", DIRECTIVE("-H"))),
     .diagnostics = "warning/dead-block:1", .says = TEXTS("did you mean 'gnugpu'?")},
    {"a mistyped compiler for any machine",
     LINTED("type='slurm'", WHEN("compiler='gnu-gpu'", DIRECTIVE("-H"))),
     .diagnostics = "warning/dead-block:1", .says = TEXTS("did you mean 'gnugpu'?")},
    {"a compiler that some machine may have",
     LINTED("type='slurm'", WHEN("compiler='aocc'", DIRECTIVE("-H")))},
    {"a compset's alias", LINTED("MACH='pm-gpu'", WHEN("compset='F2010'", DIRECTIVE("-H"))),
     .diagnostics = "warning/dead-block:1", .says = TEXTS("long name")},
    {"a machine of other files is a note", LINTED("MACH='chrysalis'", ONLY("-H")),
     .diagnostics = "note/unused-overlay:1:10"},
    {"a misspelt type", LINTED("type='slrum'", ONLY("-H")),
     .diagnostics = "warning/unused-overlay:1:10", .says = TEXTS("did you mean 'slurm'?")},
    {"a type that no machine here has is a note", LINTED("type='cobalt'", ""),
     .diagnostics = "note/unused-overlay:1:10"},
    {"a type that the machine does not have", LINTED("MACH='derecho' type='slurm'", ""),
     .diagnostics = "warning/unused-overlay:1", .says = TEXTS("'pbs'")},
    {"a misspelt queue to drop", LINTED("MACH='pm-gpu'", "<drop queue='premum'/>"),
     .diagnostics = "warning/unused-overlay:1", .says = TEXTS("did you mean 'premium'?")},
    {"a misspelt option to drop", LINTED("MACH='pm-gpu'", "<drop option='--exclusve'/>"),
     .diagnostics = "warning/unused-overlay:1", .says = TEXTS("did you mean '--exclusive'?")},
    {"other drops of nothing are notes",
     LINTED("MACH='pm-gpu'", "<drop queue='gold'/><drop option='-x'/><drop option='--hold'/>"),
     .diagnostics = "note/unused-overlay note/unused-overlay note/unused-overlay"},
    {"a drop need only suit one of the machines", LINTED("", "<drop queue='develop'/>")},
    {"a drop of all resources", LINTED("MACH='derecho'", "<drop option='-l'/>")},
};

static void an_overlay_may_be_for_a_machine_that_lint_did_not_read(void)
{
    write_files(TEXTS("site/config_batch.xml",
                      text(TAG("config_batch", "%s"), generic_block("slurm")),
                      "site/pipit/config_batch.xml", PIPIT_BLOCK(""),
                      "site/pipit/config_machines.xml", SOUND_MACHINE("pipit", "8"),
                      "site/pipit2/config_machines.xml", SOUND_MACHINE("pipit2", "8")));
    batchcfg_file overlay = file_of("o.xml", "<overlay MACH='pipit2'/>");
    assert_status(lint_path("site/pipit/config_batch.xml",
                            (batchcfg_lint_options){.overlays = &overlay, .overlay_count = 1}),
                  BATCHCFG_OK);
    overlay = file_of("o.xml", "<overlay MACH='PM-GPU'/>");
    assert_status(lint_path("site/pipit/config_batch.xml",
                            (batchcfg_lint_options){.overlays = &overlay, .overlay_count = 1}),
                  BATCHCFG_INVALID);
}

static void explain_shows_what_replaced_what(void)
{
    const batchcfg_plan *plan = assert_resolves(
        (struct resolve_row){.block = LINES,
                             LAID(OVERLAY(ONLY("--constraint=cpu"))),
                             .options = {.explain = true, .drops = TEXTS("--exclusive")}});
    const char *steps = "";
    for (size_t i = 0; i < plan->step_count; i++)
        steps = text("%s%s %s\n", steps, plan->steps[i]->verdict, plan->steps[i]->text);
    assert_holds(steps, TEXTS("skipped -C gpu: replaced by --constraint=cpu, from o.xml:1",
                              "skipped --exclusive: dropped as --exclusive, by this call"));
}

int main(int argc, char **argv)
{
    ADD_ROWS(lines, check_resolve);
    ADD_ROWS(machines, check_resolve);
    ADD_ROWS(selectors, check_resolve);
    ADD_ROWS(queues, check_resolve);
    ADD_ROWS(calls, check_resolve);
    ADD_ROWS(replacements, check_resolve);
    ADD_ROWS(linted, check_lint);
    ADD_TEST(an_overlay_may_be_for_a_machine_that_lint_did_not_read);
    ADD_TEST(explain_shows_what_replaced_what);
    return run_added_tests(argc, argv);
}
