"""What users of each release have typed and stored, in tests/released, still works."""

import re

from sites import pick, texts
from support import ROOT, CommandTest

FIRST = ROOT / "tests/released/e84886c"
SECOND = ROOT / "tests/released/77a937f"
NAMES = {name for release in (FIRST, SECOND) for name in (release / "names").read_text().split()}
FLAGS = {name for name in NAMES if name.startswith("--")}
COMMANDS = "resolve explain launch script submit validate lint diff report list init verify"


def rules(result):
    return [finding["rule"] for finding in result["diagnostics"]]


class Names(CommandTest):
    def test_every_flag_still_exists(self):
        usage = "".join(self.batchcfg(command, "--help").stdout for command in COMMANDS.split())
        offered = re.findall(r"^ +(?:-\w, )?(--[\w-]+)", usage, re.MULTILINE)
        self.assertEqual(FLAGS - set(offered), set())

    def test_every_rule_is_still_listed(self):
        listed = {rule["name"] for rule in self.json("list", "rules")["rules"]}
        self.assertEqual(NAMES - FLAGS - listed, set())


class Suppression(CommandTest):
    PATH = FIRST / "suppressed/config_batch.xml"

    def test_it_lints_clean(self):
        self.assertEqual(self.json("lint", "--notes", self.PATH)["diagnostics"], [])

    def test_the_comment_is_what_makes_it_clean(self):
        bare = self.write("config_batch.xml", re.sub("<!--.*-->", "", self.PATH.read_text()))
        found = self.json("lint", "--notes", bare)["diagnostics"]
        self.assertEqual([finding["rule"] for finding in found], ["duplicate-option"])


class Port(CommandTest):
    FILES = sorted((FIRST / "port/pipit").iterdir())
    PIPIT = (*(f"--config={path}" for path in FILES), "--machine=pipit")

    def test_it_is_valid(self):
        self.assertEqual(self.json("validate", *self.FILES)["diagnostics"], [])

    def test_it_resolves(self):
        plan = self.json("resolve", *self.PIPIT, "--strict", "--ntasks=96")
        self.assertEqual(pick(plan, "num_nodes", "queue", "walltime"), (2, "quick", "00:30:00"))
        self.assertEqual(texts(plan)[-1], "#SBATCH --ntasks-per-node=48")

    def test_its_builtin_rules_give_each_gpu_a_task(self):
        plan = self.json("resolve", *self.PIPIT, "--strict", "--ntasks=16", "--compiler=gnugpu")
        self.assertEqual(pick(plan, "num_nodes", "queue"), (8, "work"))
        self.assertEqual(
            texts(plan)[-2:], ["#SBATCH --ntasks-per-node=2", "#SBATCH --gpus-per-node=2"]
        )

    def test_it_launches_with_its_own_default(self):
        launcher = self.json("launch", *self.PIPIT, "--ntasks=-8", "--exe=./model")
        self.assertRegex(launcher["command"], r"^srun .*--ntasks=384 .*\./model")
        self.assertEqual(launcher["environment"]["MODEL_IO_TASKS"], "2")

    def test_its_own_warning_is_given(self):
        done = self.batchcfg("resolve", *self.PIPIT, "--ntasks=-17", "--set=DEBUG=TRUE")
        self.assertIn("debug builds are slow at this size", done.stderr)


class Overlay(CommandTest):
    OVERLAY = f"--overlay={SECOND / 'overlay.xml'}"

    def test_it_lints_clean(self):
        self.assertEqual(rules(self.json("lint", "--notes", self.OVERLAY)), [])

    def test_it_adds_and_drops(self):
        plain = texts(self.json("resolve", "--machine=pm-cpu"))
        merged = texts(self.json("resolve", "--machine=pm-cpu", "--strict", self.OVERLAY))
        self.assertEqual(set(merged) - set(plain), {"#SBATCH --reservation=blue"})
        self.assertEqual(set(plain) - set(merged), {"#SBATCH --exclusive"})

    def test_it_limits_its_queue(self):
        job = ["resolve", "--machine=pm-cpu", "--queue=regular", self.OVERLAY]
        self.assertEqual(rules(self.json(*job, "--ntasks=-16")), ["unused-source"])
        self.assertEqual(rules(self.json(*job, "--ntasks=-17")), ["unused-source", "no-queue-fits"])


class Expectations(CommandTest):
    FOLDER = SECOND / "pinned"

    def test_they_hold(self):
        self.assertEqual(rules(self.json("lint", "--notes", self.FOLDER)), [])

    def test_each_claim_can_fail(self):
        for old, new in [
            (">work</queue>", ">other</queue>"),
            ("--partition $JOB_QUEUE", "--partition other"),
            ("--output={{ job_id }}.%j", "--exclusive"),
        ]:
            with self.subTest(new):
                for path in self.FOLDER.iterdir():
                    text = path.read_text()
                    self.write(path.name, text if "expect" in path.name else text.replace(old, new))
                self.assertIn("broken-expectation", rules(self.json("lint", ".", status=1)))


class SubmittedScript(CommandTest):
    """A script that was edited by hand, and submit's record of it. They were made in /runs/a."""

    SUBMIT = ("submit", "--machine=pm-cpu", "--exe=./model.exe", "--project=p", "--only-job")

    def setUp(self):
        super().setUp()
        for path in (SECOND / "submitted").iterdir():
            self.write(path.name, path.read_text().replace("/runs/a", str(self.folder)), True)
        self.script = self.folder / ".case.run"
        self.edited = self.script.read_text()
        self.stand_in("sbatch", 'echo "$@" >"$HOME/called"; echo Submitted batch job 7')

    def test_it_is_queued_with_its_edit(self):
        self.assertEqual(self.lines(*self.SUBMIT), ["case.run 7"])
        self.assertEqual(self.script.read_text(), self.edited)
        self.assert_holds((self.home / "called").read_text(), "--account p", str(self.script))

    def test_another_job_does_not_cost_the_edit(self):
        self.assert_refused([*self.SUBMIT, "--ntasks=256"], "[edited-script]", "--reservation=blue")
        self.assertEqual(self.script.read_text(), self.edited)

    def test_without_the_edit_it_is_brought_up_to_date(self):
        self.script.write_text((self.folder / ".case.run.batchcfg").read_text())
        self.batchcfg(*self.SUBMIT, "--ntasks=256")
        self.assertIn("#SBATCH --nodes=2\n", self.script.read_text())
