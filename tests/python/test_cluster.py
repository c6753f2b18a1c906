"""init and verify from Python, on a real Slurm."""

import os
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import batchcfg

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from clusters import start_cluster  # noqa: E402

CLUSTER = """
NodeName=n[1-4] CoresPerSocket=8
PartitionName=work Nodes=ALL Default=YES MaxTime=2:00:00
PartitionName=debug Nodes=ALL MaxTime=30
"""


def setUpModule():
    patch = mock.patch.dict(os.environ, SLURM_CONF=start_cluster(CLUSTER))
    patch.start()
    unittest.addModuleCleanup(patch.stop)


def site_of(port):
    files = [batchcfg.Document(file.path, file.text) for file in port.files]
    return batchcfg.Site(files=files, user_config=False)


class ClusterTest(unittest.TestCase):
    def test_a_port_in_memory_verifies(self):
        port = batchcfg.init("pipit")
        self.assertEqual((port.node, port.queues), ("8 cores", ("work", "debug")))
        calls = []
        result = site_of(port).verify(progress=lambda *counts: calls.append(counts))
        self.assertTrue(result.ok)
        self.assertEqual([trial.verdict for trial in result.trials], ["accepted"] * 3)
        self.assertEqual(calls, [(done, 3) for done in range(4)])

    def test_a_port_with_no_cluster(self):
        queues = ["main,nodemax=9", "short,walltimemax=00:30:00"]
        port = batchcfg.init("wren", scheduler="pbs", cores_per_node=8, queues=queues)
        self.assertEqual((port.cluster, port.node), (None, "8 cores"))
        self.assertIn(":ncpus=8:", port.files[-1].text)
        with self.assertRaises(batchcfg.UsageError):
            batchcfg.init("wren", scheduler="pbs", cores_per_node=-8, queues=queues)

    def test_a_port_is_written_once(self):
        with tempfile.TemporaryDirectory() as folder:
            port = batchcfg.init("pipit", folder, partition="debug", queues_from="partitions")
            todo = port.todos[0]
            lines = Path(folder, todo.path).read_text().splitlines()
            self.assertIn(todo.text, lines[todo.line - 1])
            self.assertEqual(port.queues[0], "debug")
            with self.assertRaisesRegex(batchcfg.FileError, "exists already"):
                batchcfg.init("pipit", folder)

    def test_a_disagreement_is_returned(self):
        site = site_of(batchcfg.init("pipit"))
        update = ["scontrol", "update", "PartitionName=debug"]
        subprocess.run([*update, "MaxTime=20"], check=True)
        self.addCleanup(subprocess.run, [*update, "MaxTime=30"], check=True)
        result = site.verify()
        self.assertFalse(result.ok)
        self.assertEqual([found.rule for found in result.findings], ["queue-limit", "job-refused"])
        self.assertTrue(site.verify(skip_queues=["debug"], job="case.run").ok)

    def test_one_case(self):
        result = site_of(batchcfg.init("pipit")).verify({"NTASKS": 24})
        (trial,) = result.trials
        self.assertEqual((result.one_case, trial.num_nodes, trial.partition), (True, 3, "work"))
        self.assertRegex(trial.start, r"^\d{4}-\d\d-\d\dT")

    def test_an_exception_in_progress_stops_the_trials(self):
        calls = []

        def progress(done, total):
            calls.append(done)
            if done == 1:
                raise LookupError

        with self.assertRaises(LookupError):
            site_of(batchcfg.init("pipit")).verify(progress=progress)
        self.assertEqual(calls, [0, 1])

    def test_a_refusal_is_seen_by_a_program_that_ignores_sigchld(self):
        site = site_of(batchcfg.init("pipit"))
        self.addCleanup(
            signal.signal, signal.SIGCHLD, signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        )
        (trial,) = site.verify({"NTASKS": 8}, directives=["--constraint=nonesuch"]).trials
        self.assertEqual(trial.verdict, "refused")

    def test_slurm_is_looked_for_in_the_sites_own_environment(self):
        ours = dict(os.environ)
        with self.assertRaisesRegex(batchcfg.FileError, "no-slurm"):
            batchcfg.init("pipit", environment={**ours, "PATH": "/nonexistent"})
        with mock.patch.dict(os.environ, PATH="/nonexistent"):
            self.assertEqual(batchcfg.init("pipit", environment=ours).queues, ("work", "debug"))

    def test_failures_are_raised(self):
        site = batchcfg.Site(user_config=False)
        with self.assertRaisesRegex(batchcfg.FileError, "only Slurm"):
            site.verify({"MACH": "derecho"})
        with self.assertRaises(batchcfg.InvalidError):
            site.verify({"MACH": "nowhere"})
        with self.assertRaises(batchcfg.UsageError):
            site.verify(max_trials=0)
        with self.assertRaises(batchcfg.UsageError):
            batchcfg.init("pipit", queues_from="both")
