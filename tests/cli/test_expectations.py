"""The command that a broken expectation gives must show it, and a proof must hold of every case."""

import json
import random
import re
import shlex
import shutil

from batch_files import batch_file, block, directives, machine, machines_file
from support import ROOT, CommandTest, require

SEED = 20260102
SITES = 48
CASES = 8

SELECTORS = [
    "",
    'compiler="gnu"',
    'compiler=".*gpu"',
    'COMPSET=".*MMF.*"',
    'COMPSET="!.*SCREAM.*"',
    'DEBUG="TRUE"',
    'gpu_type="!a100"',
    'queue="quick"',
]
LINES = ["-C a", "--constraint=a", "--constraint=b", "-C {{ num_nodes }}", "--hold", "-H"]
BOUNDS = ["", 'nodemax="1"', 'nodemin="3" nodemax="6"', 'jobmax="8"', 'walltimemax="00:30:00"']
QUEUES = (
    '<queues><queue default="true" strict="true" nodemax="4" walltimemax="01:00:00">quick</queue>'
    '<queue walltimemax="12:00:00">work</queue></queues>'
)
CLAIMS = {
    '<option name="-C">a</option>': lambda plan: constraint(plan) == "a",
    '<option name="-C">1</option>': lambda plan: constraint(plan) == "1",
    '<no-option name="--constraint"/>': lambda plan: constraint(plan) is None,
    '<no-option name="--hold"/>': lambda plan: not re.search("--hold|-H", str(plan["directives"])),
    "<queue>quick</queue>": lambda plan: plan["queue"] == "quick",
}


def constraint(plan):
    text = "\n".join(directive["text"] for directive in plan["directives"])
    return [None, *re.findall(r"(?:-C |--constraint=)(\w+)", text)][-1]


def expectations(attributes, claims):
    return f"<expectations><expect {attributes}>{claims}</expect></expectations>"


def is_selected(attributes, flags, plan):
    """Reads the attributes independently of the library."""
    values = dict(word.split("=", 1) for word in flags if "=" in word)
    case = {
        "compiler": plan["compiler"],
        "COMPSET": plan["compset"],
        "DEBUG": values.get("DEBUG", "FALSE"),
        "gpu_type": values.get("GPU_TYPE", "none"),
        "queue": plan["queue"],
    }
    walltime = values.get("USER_REQUESTED_WALLTIME")
    bounds = {
        "nodemin": lambda text: plan["num_nodes"] >= int(text),
        "nodemax": lambda text: plan["num_nodes"] <= int(text),
        "jobmax": lambda text: plan["total_tasks"] <= int(text),
        "walltimemax": lambda text: walltime is not None and walltime <= text,
    }
    return all(
        bounds[name](text)
        if name in bounds
        else text.startswith("!") != bool(re.fullmatch(text.lstrip("!"), case[name]))
        for name, text in re.findall(r'(\w+)="(.*?)"', attributes)
    )


def random_flags(rng, may_ask_for_queue):
    flags = ["--compiler", rng.choice(["gnu", "gnugpu", "intel"])]
    flags += ["--compset", f"2010_{rng.choice(['EAM', 'SCREAM', 'MMF', 'SCREAM%MMF'])}_A_B_C"]
    flags += ["--ntasks", rng.choice(["1", "5", "8", "-3", "-5", "-40"])]
    flags += rng.choice([[], ["--set", "DEBUG=TRUE"]])
    flags += rng.choice([[], ["--set", "GPU_TYPE=a100"], ["--set", "GPU_TYPE=b200"]])
    flags += rng.choice([[], ["--tasks-per-node", "1"]])
    walltime = rng.choice([None, "00:05:00", "03:00:00"])
    flags += ["--set", f"USER_REQUESTED_WALLTIME={walltime}"] if walltime else []
    return flags + rng.choice([[], ["--queue", "work"]] if may_ask_for_queue else [[]])


class Expectations(CommandTest):
    def verdicts(self, *words):
        found = self.json("lint", *words, status=None)["diagnostics"]
        return [finding for finding in found if finding["rule"].endswith("-expectation")]

    def command(self, *words):
        (finding,) = self.verdicts(*words)
        self.assertEqual(finding["rule"], "broken-expectation", finding)
        return shlex.split(re.search(r"batchcfg (.*)", finding["help"])[1])

    def test_verdicts_agree_with_resolve(self):
        rng = random.Random(SEED)
        self.write("config_machines.xml", machines_file(machine()))
        shown = sampled = 0
        for _ in range(SITES):
            selectors = rng.sample(SELECTORS, 2)
            groups = (directives(rng.choice(LINES), when=selector) for selector in selectors)
            text = self.write("config_batch.xml", batch_file("".join(groups) + QUEUES)).read_text()
            attributes = f"{rng.choice(selectors)} {rng.choice(BOUNDS)}"
            claim, holds = rng.choice(list(CLAIMS.items()))
            self.write("config_batch.expect.xml", expectations(attributes, claim))
            with self.subTest(attributes=attributes, claim=claim, text=text):
                if self.verdicts("config_batch.xml"):
                    flags = self.command("config_batch.xml")
                    plan = self.json(*flags)
                    self.assertTrue(is_selected(attributes, flags, plan) and not holds(plan), flags)
                    shown += 1
                    continue
                for flags in (random_flags(rng, "<queue>" not in claim) for _ in range(CASES)):
                    plan = self.json("resolve", "--machines-dir", ".", "--machine", "pipit", *flags)
                    sampled += is_selected(attributes, flags, plan)
                    self.assertTrue(holds(plan) or not is_selected(attributes, flags, plan), flags)
        self.assertGreater(min(shown, sampled), SITES / 4)

    def test_the_command_loads_the_files_that_were_proved(self):
        self.write("tree/config_batch.xml", batch_file().replace("pipit", "wren"))
        self.write("tree/config_machines.xml", machines_file(machine()))
        self.write(self.home / ".cime/config_batch.xml", batch_file())
        self.write("it's here/port.xml", block(directives("-C b", when='compiler="intel"')))
        self.write("it's here/port.expect.xml", expectations("", '<no-option name="-C"/>'))
        for flags in ([], ["--machines-dir", "tree"]):
            plan = self.json(*self.command("it's here/port.xml", *flags))
            self.assertEqual(constraint(plan), "b")

    def test_an_overlay_can_break_one(self):
        self.write("config_batch.xml", batch_file(directives("-C a")))
        self.write("config_batch.expect.xml", expectations("", '<option name="-C">a</option>'))
        self.write("overlay.xml", f"<overlay>{directives('--constraint=b')}</overlay>")
        self.assertEqual(self.verdicts("config_batch.xml"), [])
        plan = self.json(*self.command("config_batch.xml", "--overlay", "overlay.xml"))
        self.assertEqual(constraint(plan), "b")

    def test_the_launch_line_and_snippets(self):
        launcher = (
            '<mpirun mpilib="default"><executable>srun</executable><arguments>'
            '<arg>-c $SHELL{touch ran; echo 2}</arg><arg DEBUG="TRUE">--label</arg>'
            "</arguments></mpirun>"
        )
        self.write("config_batch.xml", batch_file())
        self.write("config_machines.xml", machine().replace("</machine>", f"{launcher}</machine>"))
        self.write("named.xml", expectations("", '<no-launch-option name="-l"/>'))
        command = self.command("config_batch.xml", "--expect", "named.xml")
        self.assertFalse((self.folder / "ran").exists())
        self.assertIn("srun -c 2 --label", self.batchcfg(*command).stdout)

    def test_the_catalogue_has_expectations(self):
        files = sorted((ROOT / "machines").glob("*/config_batch.expect.xml"))
        self.assertGreaterEqual(len(files), 5)
        self.assertEqual(self.verdicts(ROOT / "machines" / "config_batch.xml"), [])
        self.batchcfg("validate", *files)
        require("xmllint")
        schema = ROOT / "schemas" / "config_batch.expect.xsd"
        self.execute("xmllint", "--noout", "--schema", schema, *files)

    def test_the_catalogue_cannot_bind_every_gpu(self):
        shutil.copytree(ROOT / "machines", self.folder / "machines")
        path = self.folder / "machines" / "pm-gpu" / "config_batch.xml"
        path.write_text(path.read_text().replace("--gpu-bind=none", "--gpu-bind=map_gpu:0,1,2,3"))
        self.assertIn("#SBATCH --gpu-bind=map_gpu:0,1,2,3", self.lines(*self.command(path)))

    def test_the_printed_command_keeps_a_value_as_text(self):
        self.write("config_batch.xml", batch_file(directives("-C a", when='GRID="a`b c"')))
        self.write("config_batch.expect.xml", expectations("", '<no-option name="-C"/>'))
        printed = self.batchcfg("lint", "config_batch.xml", status=1).stdout
        words = shlex.split(re.search(r"batchcfg (resolve .*)", printed)[1])
        self.assertEqual(constraint(json.loads(self.batchcfg(*words, "--format=json").stdout)), "a")
