"""--caseroot, on the case in tests/fixtures/case."""

import shutil

from sites import pick, rules, sets, texts
from support import FIXTURES, CommandTest


class CaseDirectory(CommandTest):
    def setUp(self):
        super().setUp()
        self.case = self.folder / "tide"
        shutil.copytree(FIXTURES / "case", self.case)

    def plan(self, *args):
        return self.json("resolve", "--caseroot", self.case, *args)

    def contents(self):
        return {path.name: path.read_bytes() for path in self.case.iterdir()}

    def test_the_layout_spans_the_components(self):
        plan = self.plan()
        self.assertEqual(pick(plan, "total_tasks", "thread_count", "num_nodes"), (24, 2, 3))
        self.assertEqual(texts(plan), ["#SBATCH --job-name=run.tide", "#SBATCH --nodes=3"])

    def test_each_job_keeps_what_is_stored_for_it(self):
        self.assertEqual(
            " ".join(self.plan()["submit_args"]),
            "--time 00:45:00 -p small --account ocean --nice=5",
        )
        archive = self.plan("--job=case.st_archive")
        self.assertEqual(pick(archive, "walltime", "num_nodes"), ("00:10:00", 1))

    def test_what_if_chooses_the_queue_afresh(self):
        plan = self.plan("--ntasks=4096")
        self.assertEqual(pick(plan, "num_nodes", "queue", "walltime"), (512, "large", "12:00:00"))

    def test_one_component_can_be_changed(self):
        self.assertEqual(self.plan(*sets(NTASKS_OCN=16, PSTRID_OCN=2))["total_tasks"], 47)

    def test_flags_outrank_the_case_which_outranks_the_environment(self):
        self.env["PROJECT"] = "exported"
        self.assertIn("ocean", self.plan()["submit_args"])
        plan = self.plan("--project=land", "--walltime=00:05:00")
        self.assertEqual(plan["submit_args"][1:6:2], ["00:05:00", "small", "land"])

    def test_the_launch_line(self):
        self.assertEqual(
            self.lines("launch", "--caseroot", self.case),
            [
                "export OMP_NUM_THREADS=2",
                "srun -n 24 -N 3 /scratch/tide/bld/e3sm.exe >> e3sm.log.$LID 2>&1",
            ],
        )

    def test_it_is_only_read(self):
        before = self.contents()
        for command in (["resolve"], ["explain"], ["launch"], ["submit", "--dry-run"]):
            self.batchcfg(*command, "--caseroot", self.case, "--ntasks=64")
        self.assertEqual(self.contents(), before)

    def test_its_own_scripts_are_submitted_from_where_it_now_lies(self):
        self.stand_in("sbatch", 'pwd >>"$HOME/folders"; echo Submitted batch job 7')
        self.write("tide/.case.run", "#SBATCH --job-name=run.tide\n#SBATCH --nodes=3\n")
        args = ["submit", "--caseroot", "tide"]
        self.assert_refused(args, "case.st_archive has no template", "--skip-job")
        result = self.json(*args, "--skip-job=case.st_archive")
        self.assertEqual((result["jobs"][0]["id"], rules(result)), ("7", []))
        self.assertEqual((self.home / "folders").read_text(), f"{self.case}\n")

    def test_an_unbuilt_case_is_not_submitted(self):
        args = ["submit", "--caseroot=tide", *sets(BUILD_COMPLETE="no")]
        self.assert_refused(args, "prerequisite is false", "$BUILD_COMPLETE")

    def test_a_missing_file_is_named(self):
        for path in sorted(self.case.iterdir()):
            with self.subTest(path.name):
                path.rename(self.home / path.name)
                self.assert_refused(["resolve", "--caseroot=tide"], path.name, status=2)
                (self.home / path.name).rename(path)

    def test_a_bad_stored_number_has_its_line(self):
        path = self.case / "env_mach_pes.xml"
        path.write_text(path.read_text().replace(">4<", ">four<"))
        self.assert_refused(["resolve", "--caseroot=tide"], "env_mach_pes.xml:9:", "NTASKS_CPL")

    def test_it_knows_only_its_own_machine(self):
        self.assert_refused(["resolve", "--caseroot=tide", "--machine=pm-gpu"], "kelp only")
