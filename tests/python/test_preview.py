"""Previews, and the command's names as keywords."""

import os
import pickle

import batchcfg
from batchcfg import Site
from fixtures import ROOT, PackageTest

CASE = ROOT / "tests/fixtures/case"


class PreviewTest(PackageTest):
    def test_a_case_directory(self):
        preview = Site(caseroot=CASE).preview({"RESUBMIT": 1})
        self.assertEqual((preview.name, preview.segments, preview.node_hours), ("tide", 2, 4.5))
        self.assertEqual([job.plan.job for job in preview.jobs], ["case.run", "case.st_archive"])
        self.assertEqual(preview.main_job, preview.jobs[0])
        self.assertIn("srun -n 24", preview.launcher.command)
        self.assertEqual(pickle.loads(pickle.dumps(preview)), preview)

    def test_strict_keeps_the_preview(self):
        with self.assertRaisesRegex(batchcfg.InvalidError, "walltime-range") as caught:
            Site(caseroot=CASE).preview(walltime="02:00:00", strict=True)
        self.assertEqual(caught.exception.preview.node_hours, 6)

    def test_a_launch_line_that_is_not_known(self):
        self.assertIsNone(Site(caseroot=CASE).preview(job="case.st_archive").launcher)

    def test_it_looks_around_only_on_request(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(CASE)
        self.assertEqual(Site().resolve().source, "catalogue")
        self.assertEqual(Site(look_around=True).resolve().machine, "kelp")


class KeywordTest(PackageTest):
    def test_they_outrank_the_mapping(self):
        plan = Site().resolve({"MACH": "pm-gpu"}, machine="pm-cpu", queue="debug", nodes=2)
        self.assertEqual((plan.machine, plan.queue, plan.num_nodes), ("pm-cpu", "debug", 2))
        self.assertEqual(plan.variable("NUM_NODES"), "2")

    def test_ntasks_puts_the_components_on_the_same_tasks(self):
        self.assertEqual(Site(caseroot=CASE).resolve(ntasks=8).total_tasks, 8)

    def test_a_name_and_a_program(self):
        script = Site().script(case="md", machine="pm-cpu", project="p", program=["gmx", "a b"])
        self.assertIn("run.md", script.text)
        self.assertIn(" gmx 'a b'\n", script.text)
