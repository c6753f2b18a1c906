"""The built-in machines. The library trusts these files, so they are validated here."""

import xml.etree.ElementTree as ET

from sites import pick, rules, sets, texts
from support import ROOT, CommandTest, require

MACHINES = ROOT / "machines"
BATCH_FILES = sorted(MACHINES.rglob("config_batch.xml"))
MACHINE_FILES = sorted([*MACHINES.glob("*/config_machines.xml"), *MACHINES.glob("rules/*.xml")])
SHAPE = sets(CORES_PER_NODE=32, THREADS_PER_CORE=2)


class Files(CommandTest):
    def test_they_validate(self):
        self.assertEqual(self.json("validate", *BATCH_FILES, *MACHINE_FILES)["diagnostics"], [])

    def test_they_validate_with_xmllint(self):
        require("xmllint")
        for name, files in [("config_batch", BATCH_FILES), ("config_machines", MACHINE_FILES)]:
            done = self.execute(
                "xmllint", "--noout", "--schema", ROOT / f"schemas/{name}.xsd", *files
            )
            self.assertEqual(done.stderr.count(" validates"), len(files))

    def test_none_runs_a_shell(self):
        for path in BATCH_FILES + MACHINE_FILES:
            self.assertNotIn("$SHELL", path.read_text(), path)

    def test_every_alias_resolves(self):
        for compset in ET.parse(MACHINES / "config_compsets.xml").getroot():
            plan = self.json("resolve", "--compset", compset.findtext("alias"))
            self.assertEqual(plan["compset"], compset.findtext("lname"))

    def test_every_machine_and_compiler_works_without_a_warning(self):
        for machine in self.json("list", "machines")["machines"]:
            name = machine["name"]
            for compiler in (machine["compilers"] or "gnu").split(","):
                case = ["--machine", name, "--compiler", compiler, "--compset", "A", "--project=p"]
                case += SHAPE if name.startswith("generic") else []
                with self.subTest(case):
                    self.assertEqual(rules(self.json("submit", "--dry-run", *case)), [])
                    self.assertIn("./model.exe", self.batchcfg("script", "--strict", *case).stdout)

    def test_the_folder_answers_as_the_embedded_copy_does(self):
        case = ["resolve", "--machine", "pm-gpu", "--compset", "F2010-MMF1"]
        self.assertEqual(self.lines(*case, "--machines-dir", MACHINES), self.lines(*case))


class Answers(CommandTest):
    def test_scream_with_no_machine_named(self):
        done = self.batchcfg("resolve", "--compset", "F2000SCREAMv1", "--compiler", "gnugpu")
        self.assertEqual(
            done.stdout.splitlines(),
            [
                "#SBATCH --job-name=run.case",
                "#SBATCH --nodes=1",
                "#SBATCH --output=run.case.%j",
                "#SBATCH --constraint=gpu",
                "#SBATCH --exclusive",
                "#SBATCH --ntasks=4",
                "#SBATCH --cpus-per-task=1",
                "#SBATCH --gpus-per-task=1",
                "#SBATCH --ntasks-per-node=4",
                "#SBATCH --gpu-bind=none",
            ],
        )
        self.assertRegex(done.stderr, r"\A.*using pm-gpu.*\n\Z")

    def test_mmf_differs_from_scream_only_in_its_binding(self):
        scream = set(self.lines("resolve", "--compset", "F2010-SCREAMv1"))
        mmf = set(self.lines("resolve", "--compset", "F2010-MMF1"))
        self.assertEqual(mmf - scream, {"#SBATCH --gpu-bind=map_gpu:0,1,2,3"})
        self.assertEqual(scream - mmf, {"#SBATCH --gpu-bind=none"})

    def test_summit_is_lsf(self):
        plan = self.json("resolve", "--machine", "summit", "--ntasks", "84", "--project", "cli1")
        self.assertIn("#BSUB -nnodes 2", texts(plan))
        self.assertEqual(plan["submit_args"], ["-q", "batch", "-W", "02:00", "-P", "cli1"])

    def test_larger_jobs_may_run_longer_on_frontier(self):
        for nodes, walltime in [(91, "02:00:00"), (92, "06:00:00"), (184, "12:00:00")]:
            plan = self.json("resolve", "--machine", "frontier", "--ntasks", -nodes)
            self.assertEqual(pick(plan, "num_nodes", "walltime"), (nodes, walltime))

    def test_a_pbs_chunk_has_a_cpu_for_each_thread(self):
        for case, select in [
            (["derecho", "--ntasks=256", "--nthreads=2"], "4:ncpus=128:mpiprocs=64:ompthreads=2"),
            (
                ["derecho", "--nthreads=16", *sets(USE_GPUS="on")],
                "1:ncpus=64:mpiprocs=4:ompthreads=16:ngpus=4",
            ),
            (
                ["generic-pbs", *SHAPE, "--ntasks=4", "--tasks-per-node=1", "--nthreads=8"],
                "4:ncpus=8:mpiprocs=1:ompthreads=8",
            ),
            (["generic-pbs", *SHAPE, "--ntasks=64"], "2:ncpus=32:mpiprocs=32:ompthreads=1"),
        ]:
            with self.subTest(case):
                self.assertIn(f"#PBS -l select={select}", self.lines("resolve", "--machine", *case))

    def test_a_generic_machine_takes_any_queue_or_none(self):
        case = ["resolve", "--machine", "generic-slurm", *SHAPE, "--strict"]
        self.assertEqual(self.json(*case)["submit_args"], ["--time", "01:00:00"])
        self.assertEqual(self.json(*case, "--queue", "fat")["submit_args"][2:], ["-p", "fat"])

    def test_a_generic_machine_asks_for_its_shape(self):
        self.assert_refused(["resolve", "--machine", "generic-lsf"], "--set CORES_PER_NODE=N")

    def test_a_host_is_detected(self):
        self.assertEqual(self.json("resolve", env={"NCAR_HOST": "derecho"})["machine"], "derecho")
