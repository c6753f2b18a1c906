"""The catalogue's archive job: when it is queued, and what its script copies."""

from sites import AWKWARD, sets
from support import ROOT, CommandTest

CASE = ["--machine=pm-cpu", "--project=p"]
BOTH = ["case.run", "case.st_archive"]


class WhenItRuns(CommandTest):
    def queued(self, *args):
        self.stand_in("sbatch", "echo Submitted batch job 7")
        return [job["job"] for job in self.json("submit", *CASE, *args)["jobs"]]

    def test_not_by_default(self):
        self.assertEqual(self.queued(), ["case.run"])
        self.assertFalse((self.folder / "case.st_archive").exists())

    def test_when_it_is_asked_for(self):
        for args, jobs in [
            (sets(DOUT_S="on"), BOTH),
            (sets(DOUT_S_ROOT="/kept"), BOTH),
            (sets(DOUT_S_ROOT="/kept", DOUT_S="off"), ["case.run"]),
            (["--include-job=case.st_archive"], BOTH),
            (["--job=case.st_archive"], ["case.st_archive"]),
        ]:
            with self.subTest(args):
                self.assertEqual(self.queued(*args), jobs)

    def test_a_sites_own_workflow_need_not_be_asked(self):
        self.assertEqual(self.queued("--machines-dir", ROOT / "machines"), BOTH)


class WhatItCopies(CommandTest):
    def archive(self, name):
        """Runs the case's script, and returns the names in its archive."""
        script = self.home / "archive.sh"
        self.batchcfg("script", *CASE, "--job=case.st_archive", "--case", name, "-o", script)
        self.execute(script, cwd=self.home)
        return sorted(path.name for path in (self.folder / "archive" / name).iterdir())

    def test_each_member_of_an_ensemble_gets_its_own_files(self):
        members = {
            name: sorted([f"run.{name}.{job}", f"{name}.nc", f"{name}.eam.h0.0001-01.nc"])
            for name, job in [
                ("ens", "1"),
                ("ens1", "102"),
                ("ens10", "103"),
                ("ens_1", "104"),
                ("ens.1", "105"),
                ("ens.1.b", "o106"),  # as PBS names a log
                ("ens.10", "107"),
                ("e*", "108"),
            ]
        }
        files = [file for own in members.values() for file in own]
        for file in [*files, "input.nc", "run.sh", "ens.txt"]:
            self.write(file, file)
        for name, own in members.items():
            with self.subTest(name):
                self.assertEqual(self.archive(name), own)
        for file in files:
            self.assertEqual((self.folder / file).read_text(), file)

    def test_awkward_names(self):
        for name in [*AWKWARD, "50%", "-n"]:
            with self.subTest(name):
                own = sorted([f"run.{name.replace('%', '')}.7", f"{name}.h0.nc"])
                for file in own:
                    self.write(file, "")
                self.assertEqual(self.archive(name), own)

    def test_a_case_without_output(self):
        self.assertEqual(self.archive("case"), [])
