"""--caseroot, on the case in tests/fixtures/case."""

import shutil

from sites import rules, sets
from support import FIXTURES, CommandTest


class CaseDirectory(CommandTest):
    def setUp(self):
        super().setUp()
        self.case = self.folder / "tide"
        shutil.copytree(FIXTURES / "case", self.case)

    def contents(self):
        return {path.name: path.read_bytes() for path in self.case.iterdir()}

    def test_the_launch_line(self):
        self.assertEqual(
            self.lines("launch", "--caseroot", self.case),
            [
                "export OMP_NUM_THREADS=2",
                "srun -n 24 -N 3 /scratch/tide/bld/e3sm.exe >> e3sm.log.$LID 2>&1",
            ],
        )

    def test_set_keeps_the_root_tasks_and_ntasks_does_not(self):
        for args, tasks in [
            (sets(NTASKS=8), 24),
            (sets(NTASKS=8, NTASKS_OCN=2), 18),
            (sets(NTASKS_OCN=2, NTASKS=8), 24),
            (["--set=NTASKS=8,NTASKS_OCN=2"], 18),
            (["--set=NTASKS_OCN=2,NTASKS=8"], 24),
            (["--ntasks=8"], 8),
            ([*sets(NTASKS_OCN=9), "--ntasks=8"], 9),
            ([*sets(ROOTPE=4), "--ntasks=8"], 12),
            (["--ntasks=8", *sets(ROOTPE_OCN=2)], 10),
            ([*sets(pstrid=2), "--ntasks=8"], 15),
        ]:
            with self.subTest(args):
                plan = self.json("resolve", "--caseroot", self.case, *args)
                self.assertEqual(plan["total_tasks"], tasks)

    def test_the_sizes_of_queues_are_values_of_ntasks(self):
        small = self.json("list", "queues", "--caseroot", self.case)["queues"][0]
        for extra, fits in [(0, True), (1, False)]:
            size = f"--ntasks={int(small['max_tasks']) + extra}"
            plan = self.json("resolve", "--caseroot", self.case, size)
            self.assertEqual(plan["queue"] == small["name"], fits)

    def test_it_is_only_read(self):
        before = self.contents()
        for command in (["resolve"], ["explain"], ["launch"], ["submit", "--dry-run"]):
            self.batchcfg(*command, "--caseroot", self.case, "--walltime=00:10:00")
        self.assertEqual(self.contents(), before)

    def test_its_own_scripts_are_submitted_from_where_it_now_lies(self):
        self.stand_in("sbatch", 'pwd >>"$HOME/folders"; echo Submitted batch job 7')
        self.write("tide/.case.run", "#SBATCH --job-name=run.tide\n#SBATCH --nodes=3\n")
        args = ["submit", "--caseroot", "tide"]
        self.assert_refused(args, "no script for case.st_archive", "./case.setup")
        result = self.json(*args, "--skip-job=case.st_archive")
        self.assertEqual((result["jobs"][0]["id"], rules(result)), ("7", []))
        self.assertEqual((self.home / "folders").read_text(), f"{self.case}\n")

    def test_an_unbuilt_case_is_not_submitted(self):
        args = ["submit", "--caseroot=tide", *sets(BUILD_COMPLETE="no")]
        self.assert_refused(args, "prerequisite is false", "$BUILD_COMPLETE")
