"""Each rule finds its kind of mistake, on each scheduler, and leaves sound files alone."""

import re

from batch_files import (
    SETTINGS,
    LintTest,
    batch_file,
    block,
    directives,
    document,
    each,
    generic,
    machine,
    machines_file,
)
from support import ROOT

EXAMPLE = re.compile(r"^### (\S+) \((\w+)\)\n.*?^```diff\n(.*?)^```", re.MULTILINE | re.DOTALL)
EXAMPLES = EXAMPLE.findall((ROOT / "docs" / "lint-rules.md").read_text())


def side(diff, sign):
    text = "\n".join(line[1:] for line in diff.splitlines() if line[0] in (" ", sign))
    return document(generic(), text) if "<batch_system" in text else batch_file(text)


def queues(*attributes):
    return (
        "<queues>"
        + "".join(f"<queue {text}>q{i}</queue>" for i, text in enumerate(attributes))
        + "</queues>"
    )


class Manual(LintTest):
    def test_it_has_every_rule(self):
        listed = {(rule["name"], rule["severity"]) for rule in self.json("list", "rules")["rules"]}
        self.assertEqual({(name, severity) for name, severity, _ in EXAMPLES}, listed)

    def test_its_examples_are_wrong_and_right(self):
        for rule, _, diff in EXAMPLES:
            with self.subTest(rule):
                folder = self.folder / rule
                if rule == "orphaned-block":
                    self.write(folder / "config_machines.xml", machines_file(machine()))
                wrong = self.findings(side(diff, "-"), "--notes", name=folder / "config_batch.xml")
                self.assertIn(rule, [finding["rule"] for finding in wrong])
                right = self.findings(side(diff, "+"), "--notes", name=folder / "config_batch.xml")
                self.assertEqual(right, [])


# rule, scheduler, what the machine's block holds
MISTAKES = [
    ("unknown-selector", "slurm", directives("--exclusive", when='num_nodes="1"')),
    ("bad-pattern", "slurm", directives("--exclusive", when=r'compiler="\p{L}+"')),
    ("bad-pattern", "slurm", directives("--exclusive", when='compiler="(?&lt;n>gnu)"')),
    ("pattern-dialect", "slurm", directives("--exclusive", when='compiler="gnu.{,3}"')),
    ("pattern-dialect", "slurm", directives("--exclusive", when=r'compiler="gnu\Z"')),
    ("unanchored-pattern", "slurm", directives("--exclusive", when='compiler="aocc|fj"')),
    ("unanchored-pattern", "slurm", directives("--exclusive", when='COMPSET="!MMF"')),
    ("boolean-spelling", "slurm", directives("--exclusive", when='DEBUG="!TRUE"')),
    ("boolean-spelling", "slurm", directives("--exclusive", when='gpu_enabled="TRUE"')),
    ("boolean-spelling", "slurm", queues('strict="1" walltimemax="01:00:00"')),
    ("dead-block", "slurm", directives("--exclusive", when='COMPSET="MMF"')),
    ("dead-block", "slurm", directives("--exclusive", when='COMPSET="SCREAM.*"')),
    ("dead-block", "slurm", directives("--exclusive", when='COMPSET="F2010-MMF1"')),
    ("dead-block", "slurm", directives("--exclusive", when='MACH="wren"')),
    ("dead-block", "slurm", directives("--exclusive", when='compiler="gnu" COMPILER="intel"')),
    ("dead-block", "slurm", directives("--exclusive", when='gpu_enabled="true" GPU_TYPE="none"')),
    ("resource-gap", "pbs", directives("-l select=1", when='compiler="gnu"')),
    ("unknown-option", "slurm", directives("--cpu-bind=cores")),
    ("unknown-option", "slurm", directives("--cpus=2")),
    ("unknown-option", "slurm", directives("-ntasks=4")),
    ("unknown-option", "lsf", directives("-nnode 4")),
    ("unknown-option", "flux", directives("--exclusiv3")),
    ("missing-value", "slurm", directives("--constraint=")),
    ("missing-value", "pbs", directives("-l 4")),
    ("missing-value", "pbs", directives("-l select=")),
    ("missing-value", "lsf", directives("-P")),
    ("bad-option-value", "slurm", directives("--contiguous=yes")),
    ("bad-option-value", "slurm", directives("--gpu-bind=map_gpu=0")),
    ("bad-option-value", "slurm", directives("--mail-type=never")),
    ("bad-option-value", "slurm", directives("-c0")),
    ("bad-option-value", "slurm", directives("--mem=1.5G")),
    ("bad-option-value", "pbs", directives("-l select={{ num_nodes }}:{{ tasks_per_node }}")),
    ("foreign-syntax", "pbs", directives("--exclusive")),
    ("foreign-syntax", "slurm", directives("-alloc_flags smt2")),
    ("foreign-syntax", "lsf", directives("#SBATCH --exclusive")),
    ("foreign-syntax", "slurm", "<batch_submit>qsub</batch_submit>"),
    ("broken-directive", "slurm", directives("#SBATCH --exclusive")),
    ("broken-directive", "slurm", directives("--comment=a#b")),
    ("broken-directive", "slurm", directives('--comment="a')),
    ("broken-directive", "slurm", directives("\n  --exclusive\n")),
    (
        "broken-directive",
        "slurm",
        '<directives><directive prefix="# SBATCH">-H</directive></directives>',
    ),
    ("duplicate-option", "slurm", directives("-N 2")),
    ("duplicate-option", "slurm", directives("--job=other")),
    ("duplicate-option", "slurm", "<submit_args><argument>-A fixed</argument></submit_args>"),
    ("duplicate-option", "pbs", directives("-l select=1", "-l place=excl,select=2")),
    ("duplicate-option", "lsf", directives("-n 4")),
    (
        "duplicate-option",
        "slurm",
        directives("-C a", when='GRID="ne.*"') + directives("-C b", when='GRID=".*pg2"'),
    ),
    ("overridden-option", "pbs", directives("-l walltime=01:00:00")),
    ("overridden-option", "flux", directives("-t 5m")),
    ("conflicting-options", "pbs", directives("-l select=1", "-l nodes=1")),
    (
        "conflicting-options",
        "slurm",
        directives("-c 2") + directives("--cpus-per-gpu=2", when='DEBUG="TRUE"'),
    ),
    ("unknown-placeholder", "grid", directives("-pe {{ num_node }}")),
    ("unknown-placeholder", "slurm", directives("-c {{ cpus_per_task }}")),
    ("malformed-placeholder", "flux", directives("-n{{total_tasks}}")),
    ("malformed-placeholder", "slurm", directives("--output={{ job_id }")),
    ("malformed-placeholder", "slurm", directives("--output={ job_id }")),
    ("malformed-placeholder", "slurm", directives("--output={{jobid}}")),
    (
        "unfilled-variable",
        "slurm",
        "<submit_args><argument>--qos={{job_queue}}</argument></submit_args>",
    ),
    (
        "unfilled-variable",
        "slurm",
        "<submit_args><argument>--qos $JOB_QEUE</argument></submit_args>",
    ),
    ("malformed-snippet", "slurm", directives("--comment=$SHELL{date")),
    (
        "malformed-argument",
        "slurm",
        "<submit_args><argument> --exclusive </argument></submit_args>",
    ),
    ("default-queue", "slurm", queues('walltimemax="01:00:00"', 'walltimemax="01:00:00"')),
    ("size-hole", "slurm", queues('nodemin="2" walltimemax="01:00:00"')),
    (
        "size-hole",
        "slurm",
        queues(
            'default="true" jobmax="4" walltimemax="01:00:00"', 'nodemin="5" walltimemax="01:00:00"'
        ),
    ),
    ("mixed-limits", "slurm", queues('nodemin="1" jobmax="9" walltimemax="01:00:00"')),
    ("empty-range", "slurm", queues('walltimedef="02:00:00" walltimemax="01:00:00"')),
    ("ambiguous-time", "slurm", queues('walltimemax="5-00:00:00"')),
    ("ambiguous-time", "pbs", queues('walltimemax="30:00"')),
    ("ambiguous-time", "slurm", "<walltime_format/>" + queues('walltimemax="02:00"')),
    ("walltime-format", "slurm", each("walltime_format", ["%H:%M"])),
    ("walltime-format", "slurm", each("walltime_format", ["00:00:00"])),
    ("walltime-format", "lsf", each("walltime_format", ["%H:%M:%S"])),
    ("walltime-format", "lsf", "<walltime_format/>"),
    ("walltime-format", "flux", each("walltime_format", ["%Mm"])),
    ("foreign-syntax", "slurm", each("batch_env", ["-v"])),
    ("unknown-queue", "slurm", '<queues><queue walltimemax="01:00:00"> q </queue></queues>'),
    ("empty-range", "slurm", queues('jobname="st_archive" walltimemax="01:00:00"')),
    ("ignored-setting", "slurm", each("batch_directive", ["#PBS"])),
    ("dependency", "pbs", each("depend_string", ["--dependency=afterok:jobid"])),
    ("dependency", "lsf", each("depend_string", ["-w done"])),
    ("dependency", "lsf", each("depend_separator", [":"])),
    ("dependency", "flux", each("depend_separator", [":"])),
    ("dependency", "slurm", each("depend_allow_string", ["-d afterok:jobid"])),
    ("dependency", "slurm", "<depend_separator/>"),
    ("jobid-pattern", "slurm", each("jobid_pattern", [r"^(\d+)"])),
    ("jobid-pattern", "lsf", each("jobid_pattern", [r"&lt;(\w+)&gt;\.$"])),
    ("jobid-pattern", "flux", each("jobid_pattern", [r"(\d+)"])),
    ("jobid-pattern", "slurm", "<jobid_pattern/>"),
    ("mail", "slurm", each("batch_mail_flag", ["-M"])),
    ("mail", "slurm", each("batch_mail_default", ["none"])),
    ("mail", "pbs", each("batch_mail_type_flag", ["-m"]) + each("batch_mail_type", ["n, abe"])),
    ("bad-pattern", "slurm", directives("--exclusive", when='compiler="gnu*"')),
    ("unanchored-pattern", "slurm", directives("--exclusive", when='COMPSET=".*%MMF1"')),
    ("dead-block", "slurm", directives("--exclusive", when='compiler="(gnu|intle)"')),
    ("conflicting-options", "slurm", directives("--exclusive", "--oversubscribe")),
    ("conflicting-options", "slurm", directives("--gpus-per-socket=1")),
    ("unknown-option", "pbs", directives("-l selct=1")),
    ("bad-option-value", "pbs", directives("-l select=1:ppn=4")),
    ("bad-option-value", "slurm", directives("-c {{ cores_per_task }}")),
    ("ambiguous-time", "slurm", directives("--time=00:00:00")),
    ("unfilled-variable", "slurm", directives("--output=~/log")),
    ("malformed-argument", "lsf", "<submit_args><argument>-R a&amp;b</argument></submit_args>"),
    ("malformed-argument", "lsf", each("batch_redirect", ["&gt;"])),
    ("dependency", "lsf", each("depend_string", ["-w done(jobid)"])),
    ("dependency", "slurm", each("depend_string", ["--dependency=afterany:jobid"])),
    (
        "broken-directive",
        "slurm",
        '<directives><directive prefix="">date</directive></directives>' + directives("-H"),
    ),
    (
        "walltime-hole",
        "slurm",
        queues(
            'default="true" strict="true" walltimemax="01:00:00"',
            'strict="true" walltimemin="02:00:00" walltimemax="08:00:00"',
        ),
    ),
]

SOUND = [
    *((kind, "") for kind in SETTINGS),
    (
        "slurm",
        (
            '<queues><queue default="true" nodemax="4" walltimemax="02:00:00">b</queue>'
            '<queue nodemin="5" walltimemax="06:00:00">b</queue></queues>'
        ),
    ),
    ("slurm", queues('walltimemax="24:00"')),
    ("lsf", queues('walltimemax="30:00"')),
    ("lsf", directives('-R "span[ptile=4]"', '-R "select[a]"')),
    ("slurm", each("batch_submit", ["/site/throttle"]) + each("jobid_pattern", [r"id=(\d+)"])),
    ("slurm", each("jobid_pattern", [r"(?m)^Submitted batch job (\d+)$"])),
    ("slurm", directives("--mail-type=end", "--mail-type=fail", "--tasks-per-node 4", "--exclus")),
    (
        "slurm",
        directives("--exclusive # whole nodes", "--comment='a # b'", "--output=$ENV{HOME}/%j"),
    ),
    ("slurm", directives("--switches=$SHELL{echo `./xmlquery --value NUM_NODES` | bc}")),
    ("slurm", directives("--exclusive", when='mpilib="!mpi-serial" COMPSET="HIST_.*"')),
    ("slurm", directives("--exclusive", when='COMPSET=".*MMF.*|.*SCREAM.*"')),
    ("slurm", directives("--exclusive", when='COMPSET="(?!.*MMF).*"')),
    ("slurm", "<submit_args><argument>--qos</argument><argument>DEBUG</argument></submit_args>"),
    ("slurm", '<directives><directive prefix="#DW">jobdw type=scratch</directive></directives>'),
    (
        "pbs",
        directives("-l select=1", when='gpu_type="mi300a"')
        + directives("-l select=2", when='gpu_type="!mi300a"'),
    ),
    ("lsf", "<submit_args><argument>-R 'a&amp;b'</argument></submit_args>"),
    ("slurm", directives("--gpus-per-socket=1", "--sockets-per-node=2")),
    ("slurm", directives("-H") + '<directives><directive prefix="">date</directive></directives>'),
    (
        "slurm",
        each("jobid_pattern", [r"^(\d+)"])
        + "<submit_args><argument>--parsable</argument></submit_args>",
    ),
    ("grid", directives("-cwd", "-cwd", "--anything at all")),
]


class Kinds(LintTest):
    def test_mistakes(self):
        for rule, kind, body in MISTAKES:
            with self.subTest(kind=kind, body=body):
                self.assertIn(rule, self.rules(batch_file(body, kind)))

    def test_sound_files(self):
        for kind, body in SOUND:
            with self.subTest(kind=kind, body=body):
                self.assertEqual(self.findings(batch_file(body, kind)), [])

    def test_what_only_may_be_wrong_is_a_note(self):
        for rule, kind, body in (
            ("resource-gap", "slurm", directives("--gpus-per-task=1")),
            ("missing-setting", "lsf", ""),
        ):
            self.assertEqual(self.rules(batch_file(body, kind)), [])
            self.assertIn(rule, self.rules(batch_file(body, kind), "--notes"))

    def test_a_conflict_is_an_error_only_if_the_scheduler_refuses_it(self):
        for options, severity in (
            (["--mem=1G", "--mem-per-gpu=1G"], "error"),
            (["--hint=nomultithread", "-B 1:4"], "warning"),
        ):
            (finding,) = self.findings(batch_file(directives(*options)))
            self.assertEqual(
                (finding["rule"], finding["severity"]), ("conflicting-options", severity)
            )

    def test_a_combination_names_an_example(self):
        text = batch_file(
            directives("--gpu-bind=none", when='compiler="gnugpu"')
            + directives("--gpu-bind=closest", when='COMPSET=".*MMF.*"')
        )
        first, second = (
            number for number, line in enumerate(text.splitlines(), 1) if "gpu-bind" in line
        )
        (finding,) = self.findings(text)
        self.assertEqual(
            finding["message"],
            (
                f"with compiler=gnugpu and compset has MMF, --gpu-bind is set at line {first} "
                f"and again at line {second}"
            ),
        )
        self.assertEqual((finding["line"], finding["machine"]), (second, "pipit"))

    def test_a_misspelt_selector_gets_the_nearest_name(self):
        (finding,) = self.findings(batch_file(directives("--exclusive", when='complier="gnu"')))
        self.assertEqual((finding["severity"], finding["column"]), ("error", 13))
        self.assertIn("did you mean 'compiler'", finding["help"])

    def test_a_fault_in_an_unused_generic_block_is_a_warning(self):
        broken = generic("pbs").replace("%S", "%s")
        for blocks, severity in (([generic(), block()], "warning"), ([block(kind="pbs")], "error")):
            (finding,) = self.findings(document(broken, *blocks))
            self.assertEqual((finding["rule"], finding["severity"]), ("walltime-format", severity))

    def test_the_catalogue_is_clean(self):
        self.batchcfg("lint", *(ROOT / "machines").glob("**/config_batch.xml"))
