"""The package as its users see it."""

import copy
import dataclasses
import json
import os
import pickle
import resource
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import batchcfg
from batchcfg import Document, Severity, Site

SCREAM = {"MACH": "pm-gpu", "COMPSET": "F2000SCREAMv1", "COMPILER": "gnugpu", "NTASKS": 16}
TOO_LONG = {**SCREAM, "USER_REQUESTED_WALLTIME": "99:00:00"}
CLUSTER = """\
<batch_system MACH="cluster" type="slurm">
  <directives compiler="gnugpu">
    <directive>--constraint=gpü</directive>
  </directives>
  <queues>
    <queue default="true" walltimemax="01:00:00">batch</queue>
  </queues>
</batch_system>
"""
MISSPELT = CLUSTER.replace("compiler=", "complier=")
ON_CLUSTER = {"COMPILER": "gnugpu", "MAX_MPITASKS_PER_NODE": 4, "MAX_TASKS_PER_NODE": 4}


def command_says(command, case):
    words = [f"--set={name}={value}" for name, value in case.items()]
    argv = [os.environ["BATCHCFG"], command, "--format=json", *words]
    return json.loads(subprocess.run(argv, capture_output=True, check=True).stdout)


def rules(diagnostics):
    return [entry.rule for entry in diagnostics]


class PackageTest(unittest.TestCase):
    """Gives each test an empty home, `self.home`, and the built-in catalogue, `self.site`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name)
        environment = mock.patch.dict(os.environ, HOME=scratch.name)
        environment.start()
        self.addCleanup(environment.stop)
        self.site = Site()

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path


class ResolveTest(PackageTest):
    def test_a_plan_is_what_the_command_prints(self):
        case = {**SCREAM, "PROJECT": "m1234"}
        plan = json.loads(json.dumps(dataclasses.asdict(self.site.resolve(case))))
        self.assertEqual((plan.pop("steps"), plan.pop("warnings")), ([], []))
        self.assertEqual(plan["num_nodes"], 4)
        printed = command_says("resolve", case)
        self.assertEqual(plan, {key: printed[key] for key in plan})

    def test_a_launcher_is_what_the_command_prints(self):
        case = {**SCREAM, "EXE": Path("/opt/my model")}
        launcher = self.site.launch(case)
        printed = command_says("launch", case)
        self.assertIn("'/opt/my model'", launcher.command)
        self.assertEqual(
            (launcher.command, launcher.exports), (printed["command"], printed["exports"])
        )
        self.assertEqual({s.name: s.value for s in launcher.environment}, printed["environment"])

    def test_explain_fills_the_steps(self):
        steps = self.site.resolve(SCREAM, explain=True).steps
        skipped = [s for s in steps if (s.topic, s.verdict) == ("directives", "skipped")]
        self.assertIn("builtin:machines/pm-gpu/config_batch.xml", [s.file for s in skipped])

    def test_the_job_can_be_chosen(self):
        self.assertEqual(self.site.resolve(SCREAM, job="case.st_archive").job, "case.st_archive")

    def test_values_may_be_logical_or_absent(self):
        plan = self.site.resolve({**SCREAM, "USE_GPUS": False, "NTASKS": None})
        self.assertIn("#SBATCH --gpus=0", map(str, plan.directives))
        self.assertEqual(plan.num_nodes, 1)

    def test_warnings_come_with_the_result_unless_strict(self):
        warnings = self.site.resolve(TOO_LONG).warnings
        self.assertEqual(
            [(w.severity, w.rule) for w in warnings], [(Severity.WARNING, "walltime-range")]
        )
        with self.assertRaisesRegex(batchcfg.InvalidError, "walltime-range"):
            self.site.resolve(TOO_LONG, strict=True)

    def test_snippets_run_only_when_allowed(self):
        site = Site(files=[Document("a.xml", CLUSTER.replace("gpü", "$SHELL{echo big}"))])
        plan = site.resolve(ON_CLUSTER, allow_shell=True, shell_timeout=5)
        self.assertEqual(plan.directives[-1].text, "#SBATCH --constraint=big")
        with self.assertRaises(batchcfg.InvalidError):
            site.resolve(ON_CLUSTER)

    def test_a_document_keeps_its_name_and_its_text(self):
        for data in (CLUSTER, CLUSTER.encode("utf-16")):
            last = Site(files=[Document("ä.xml", data)]).resolve(ON_CLUSTER).directives[-1]
            self.assertEqual(last, batchcfg.Directive("#SBATCH --constraint=gpü", "ä.xml", 3))

    def test_the_users_files_are_read_unless_refused(self):
        self.write(".cime/config_batch.xml", CLUSTER)
        case = {**ON_CLUSTER, "MACH": "cluster"}
        self.assertEqual(Site().resolve(case).queue, "batch")
        with self.assertRaisesRegex(batchcfg.InvalidError, "unknown-machine"):
            Site(user_config=False).resolve(case)

    def test_a_machines_folder(self):
        blocks = f'<config_batch><batch_system type="slurm"/>{CLUSTER}</config_batch>'
        folder = self.write("machines/config_batch.xml", blocks).parent
        plan = Site(machines_dir=folder).resolve({**ON_CLUSTER, "MACH": "cluster"})
        self.assertEqual(plan.directives[-1].file, str(folder / "config_batch.xml"))


class CheckTest(PackageTest):
    def test_validate_returns_its_findings(self):
        self.assertEqual(batchcfg.validate(Document("a.xml", CLUSTER)), ())
        (finding,) = batchcfg.validate(Document("a.xml", CLUSTER.replace("true", "yes")))
        self.assertRegex(str(finding), r"^a\.xml:6:\d+: error: .* \[schema\]$")

    def test_an_empty_document_is_not_read_from_disk(self):
        path = self.write("a.xml", CLUSTER)
        self.assertEqual(rules(batchcfg.validate(Document(str(path), ""))), ["malformed-xml"])

    def test_lint_finds_a_misspelt_selector(self):
        self.assertEqual(batchcfg.lint(self.write("right/config_batch.xml", CLUSTER)), ())
        (finding,) = batchcfg.lint(self.write("wrong/config_batch.xml", MISSPELT))
        self.assertEqual((finding.rule, finding.line), ("unknown-selector", 2))
        self.assertIn("compiler", finding.help)
        self.assertTrue(finding.excerpt[finding.caret :].startswith("complier"))

    def test_lint_takes_its_options(self):
        path = self.write("config_batch.xml", MISSPELT)
        self.assertEqual(batchcfg.lint(path, disable=["unknown-selector"]), ())
        self.assertEqual(batchcfg.lint(path, variables=["COMPLIER"]), ())
        batchcfg.lint(path, baseline=self.home / "accepted", write_baseline=True)
        self.assertEqual(batchcfg.lint(path, baseline=self.home / "accepted"), ())

    def test_a_site_can_be_linted(self):
        site = Site(files=[Document("a.xml", MISSPELT)], builtin_machines=False)
        self.assertEqual(rules(site.lint()), ["unknown-selector"])
        self.assertEqual(site.lint(disable=["unknown-selector"]), ())


class FailureTest(PackageTest):
    def test_an_exception_carries_the_diagnostics_even_between_processes(self):
        with self.assertRaises(batchcfg.InvalidError) as caught:
            self.site.launch({"MACH": "pm-gpux"})
        (reason,) = pickle.loads(pickle.dumps(caught.exception)).diagnostics
        self.assertEqual((reason.rule, reason.file), ("unknown-machine", None))
        self.assertIn("pm-gpu", reason.help)

    def test_an_unreadable_file(self):
        for call in (batchcfg.validate, batchcfg.lint, lambda path: Site(files=[path])):
            with self.assertRaisesRegex(batchcfg.FileError, "absent.xml"):
                call(self.home / "absent.xml")

    def test_a_nul_is_refused(self):
        for call in (
            lambda: Site(srcroot="a\0b"),
            lambda: self.site.resolve({"MACH": "pm-gpu\0x"}),
            lambda: self.site.resolve({"MACH\0x": "pm-gpu"}),
            lambda: self.site.launch(SCREAM, job="case.run\0"),
            lambda: batchcfg.validate(Document("a\0", CLUSTER)),
            lambda: batchcfg.lint("a.xml", disable=["schema\0"]),
        ):
            self.assertRaisesRegex(batchcfg.UsageError, "NUL", call)

    def test_arguments_that_make_no_sense(self):
        self.assertRaises(batchcfg.UsageError, Site, srcroot="a", caseroot="b")
        self.assertRaisesRegex(batchcfg.UsageError, "a-b", self.site.resolve, {"a-b": 1})
        self.assertRaises(batchcfg.UsageError, self.site.resolve, shell_timeout=-1)
        self.assertRaises(TypeError, self.site.resolve, {"NTASKS": 1.5})
        self.assertRaises(TypeError, Site, files="a.xml")

    def test_a_missing_library_fails_at_the_first_call(self):
        script = "import batchcfg; print('imported'); batchcfg.version()"
        done = subprocess.run(
            [sys.executable, "-B", "-c", script],
            env={**os.environ, "BATCHCFG_LIBRARY": str(self.home / "absent.so")},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.stdout, "imported\n")
        self.assertRegex(done.stderr, r"LibraryError: .*absent\.so")


class LifetimeTest(PackageTest):
    def test_results_are_frozen_and_outlive_the_site(self):
        with Site() as site:
            plan = site.resolve(SCREAM)
        site.close()
        self.assertEqual(plan, self.site.resolve(SCREAM))
        self.assertRaises(dataclasses.FrozenInstanceError, setattr, plan, "queue", "debug")
        self.assertRaisesRegex(batchcfg.UsageError, "closed", site.resolve, SCREAM)

    def test_a_copy_outlives_the_original(self):
        expected = self.site.resolve(SCREAM)
        twin = copy.copy(self.site)
        self.site.close()
        self.assertEqual(twin.resolve(SCREAM), expected)

    def test_closing_does_not_harm_a_call_in_progress(self):
        started, closed = self.home / "started", self.home / "closed"
        os.mkfifo(started)
        os.mkfifo(closed)
        waits = CLUSTER.replace("gpü", f"$SHELL{{echo >{started}; cat {closed}}}")
        site = Site(files=[Document("a.xml", waits)])
        with ThreadPoolExecutor() as pool:
            call = pool.submit(site.resolve, ON_CLUSTER, allow_shell=True)
            started.read_text()
            site.close()
            closed.write_text("late")
        self.assertEqual(call.result().directives[-1].text, "#SBATCH --constraint=late")

    def test_memory_is_given_back(self):
        def peak_kib_after(rounds):
            for _ in range(rounds):
                Site().resolve(SCREAM, explain=True)
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

        settled = peak_kib_after(20)
        self.assertLess(peak_kib_after(300) - settled, 2048)
