"""Real Slurm clusters of any shape, and small models to port to them."""

import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import BATCHCFG, ROOT, CommandTest, unavailable

SANDBOX = ROOT / "tests/slurm-sandbox"


def start_cluster(lines, *options, submit_filter=None):
    """Starts a cluster that lasts until the module ends, and returns its SLURM_CONF."""
    folder = Path(tempfile.mkdtemp(prefix="slurm-", dir="/tmp"))  # a socket's path must be short
    unittest.addModuleCleanup(shutil.rmtree, folder)
    folder.chmod(0o755)  # some tests ask as another user
    (folder / "shape").write_text(lines)
    if submit_filter:
        (folder / "job_submit.lua").write_text(submit_filter)
    start = [SANDBOX, "start", folder / "run", "--cluster", folder / "shape", *options]
    done = subprocess.run(start, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        unavailable(f"Slurm cannot start: {done.stderr.strip()}")
    unittest.addModuleCleanup(subprocess.run, [SANDBOX, "stop", folder / "run"], check=True)
    return str(folder / "run/slurm.conf")


def generic(kind, submit="", arguments="", separator=":", directives=()):
    lines = ("--job-name={{ job_id }}", "--nodes={{ num_nodes }}", *directives)
    return rf"""<batch_system type="{kind}">
      <batch_query per_job_arg="-j">squeue</batch_query>{submit}
      <batch_cancel>scancel</batch_cancel><batch_directive>#SBATCH</batch_directive>
      <jobid_pattern>(\d+)$</jobid_pattern>
      <depend_string>--dependency=afterok:jobid</depend_string>
      <depend_allow_string>--dependency=afterany:jobid</depend_allow_string>
      <depend_separator>{separator}</depend_separator><walltime_format>%H:%M:%S</walltime_format>
      {arguments}
      <directives>{"".join(f"<directive>{line}</directive>" for line in lines)}</directives>
    </batch_system>"""


def submitting(kind, queue_flag):
    pairs = (("--time", "JOB_WALLCLOCK_TIME"), (queue_flag, "JOB_QUEUE"), ("--account", "PROJECT"))
    arguments = "".join(f'<arg flag="{flag}" name="${name}"/>' for flag, name in pairs)
    submit = "<batch_submit>sbatch</batch_submit>"
    return generic(kind, submit, f"<submit_args>{arguments}</submit_args>", ":", ["--exclusive"])


def model(folder, version, blocks):
    machine = '<machine MACH="laptop"><BATCH_SYSTEM>none</BATCH_SYSTEM></machine>'
    return {
        f"{folder}/config_batch.xml": f'<config_batch version="2.0">{blocks}</config_batch>',
        f"{folder}/config_machines.xml": (
            f'<config_machines version="{version}">{machine}</config_machines>'
        ),
    }


# Each has what sets the real one apart. CESM's generic block cannot submit by itself.
BARE = generic("slurm", separator=",", directives=["--ntasks-per-node={{ tasks_per_node }}"])
MODELS = {
    "e3sm": model(
        "cime_config/machines", "2.0", submitting("slurm", "-p") + submitting("nersc_slurm", "-q")
    ),
    "cesm": model("ccs_config/machines", "3.0", BARE),
    "cesm-2.1": {
        **model("cime/config/cesm/machines", "2.0", BARE),
        "Externals.cfg": "[cime]\ntag = cime5.6.49\n",
    },
}


class ClusterTest(CommandTest):
    """Ports the machine pipit into ~/.cime."""

    def setUp(self):
        super().setUp()
        self.source = []

    def use_model(self, name):
        for path, text in MODELS[name].items():
            self.write(f"{name}/{path}", text)
        self.source = ["--srcroot", name, *(["--release=current"] if name == "e3sm" else [])]

    def init(self, *args, **options):
        shutil.rmtree(self.home / ".cime", ignore_errors=True)
        port = ["--machine=pipit", "-o", self.home / ".cime"]
        return self.batchcfg("init", *self.source, *port, *args, **options)

    def verify(self, *args, **options):
        return self.json("verify", *self.source, "--machine=pipit", *args, **options)

    def plan(self, *args):
        return self.json("resolve", *self.source, "--machine=pipit", *args)

    def options(self, *args):
        return [line["text"].removeprefix("#SBATCH ") for line in self.plan(*args)["directives"]]

    def run_printed(self, command, **options):
        """Runs a command as batchcfg has printed it."""
        program, *args = shlex.split(command)
        self.assertEqual(program, "batchcfg")
        return self.execute(BATCHCFG, *args, **options)

    def queues(self):
        tree = ElementTree.parse(self.home / ".cime/config_batch.xml")
        return {queue.text: queue.attrib for queue in tree.iter("queue")}

    def machine(self):
        path = max((self.home / ".cime").rglob("config_machines.xml"), key=lambda p: len(p.parts))
        return {child.tag: child.text for child in next(ElementTree.parse(path).iter("machine"))}

    def assert_sound(self):
        """The port lints clean, and the cluster takes every job of it."""
        self.assertEqual(self.lines("lint", *self.source, self.home / ".cime/config_batch.xml"), [])
        for block in ElementTree.parse(self.home / ".cime/config_batch.xml").getroot():
            children = [(child.tag, str(child.attrib)) for child in block]
            self.assertEqual(len(children), len(set(children)), "CIME cannot compare such a block")
        result = self.verify()
        self.assertEqual({trial["verdict"] for trial in result["trials"]}, {"accepted"})
        self.assertEqual({trial["queue"] for trial in result["trials"]}, set(self.queues()))

    def assert_finds(self, result, kind, line_holds, *parts):
        """There is a finding of this SEVERITY/RULE, at such a line, that says all the parts."""
        for found in result["diagnostics"]:
            said = f"{found['message']} {found['help']}"
            if f"{found['severity']}/{found['rule']}" == kind and all(p in said for p in parts):
                lines = (self.folder / found["file"]).read_text().splitlines() if line_holds else 0
                if not line_holds or line_holds in lines[found["line"] - 1]:
                    return found
        return self.fail(f"no {kind} at {line_holds} with {parts} in {result['diagnostics']}")
