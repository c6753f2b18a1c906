"""A real Slurm, started on loopback by tests/slurm-sandbox."""

import shutil
import subprocess
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from sites import AWKWARD, sets
from support import HANG_SECONDS, ROOT, CommandTest, unavailable

SANDBOX = ROOT / "tests/slurm-sandbox"
NODE = ["--machine=generic-slurm", *sets(CORES_PER_NODE=64, THREADS_PER_CORE=2)]
LOCAL = [*NODE, "--queue=local"]  # the one node that runs jobs
ARCHIVE = "--set=DOUT_S=on"
sandbox = {}


def setUpModule():
    folder = tempfile.mkdtemp(prefix="slurm-", dir="/tmp")  # a socket's path must be short
    unittest.addModuleCleanup(shutil.rmtree, folder)
    done = subprocess.run([SANDBOX, "start", folder], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        unavailable(f"Slurm cannot start: {done.stderr.strip()}")
    unittest.addModuleCleanup(subprocess.run, [SANDBOX, "stop", folder], check=True)
    sandbox["SLURM_CONF"] = f"{folder}/slurm.conf"


class SlurmTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.env["SLURM_CONF"] = sandbox["SLURM_CONF"]

    def try_out(self, *case, status=0):
        """Asks Slurm whether it would take the job."""
        script = self.batchcfg("script", *case).stdout
        return self.execute("sbatch", "--test-only", stdin=script, status=status).stderr

    def submit(self, program, *args):
        """Queues the workflow, and returns its ids."""
        exe = self.write("model", f"#!/bin/sh\n{program}\n", executable=True)
        ids = [job["id"] for job in self.json("submit", *LOCAL, "--exe", exe, *args)["jobs"]]
        self.addCleanup(self.execute, "scancel", *ids)
        return ids

    def field(self, job, code):
        return self.execute("squeue", "-h", "-t", "all", "-j", job, "-o", code).stdout.strip()

    def wait_for(self, job, code, wanted):
        deadline = time.monotonic() + HANG_SECONDS
        while self.field(job, code) != wanted and time.monotonic() < deadline:
            time.sleep(0.1)
        self.assertEqual(self.field(job, code), wanted)


class Accepted(SlurmTest):
    def test_the_built_in_machines(self):
        for machine in ("pm-gpu", "pm-cpu", "frontier"):
            for compset in ("F2000SCREAMv1", "F2010-MMF1"):
                for job in ("case.run", "case.st_archive"):
                    with self.subTest(machine=machine, compset=compset, job=job):
                        case = ["--machine", machine, "--compset", compset, "--job", job]
                        self.assertIn("to start at", self.try_out(*case, "--ntasks=-4"))

    def test_other_layouts(self):
        for case in [
            ["--machine=pm-gpu", "--compiler=gnu"],
            ["--machine=pm-gpu", "--ntasks=6"],
            ["--machine=pm-gpu", "--ntasks=8", "--nthreads=all"],
            ["--machine=pm-gpu", "--ntasks=8", *sets(GPUS_PER_TASK=2)],
            ["--machine=pm-gpu", "--ntasks=32", *sets(TASKS_PER_GPU=4)],
            ["--machine=pm-cpu", "--ntasks=200", "--nthreads=3"],
            ["--machine=frontier", "--compiler=craygnu", "--nthreads=7"],
            NODE,
            [*NODE, "--ntasks=12", *sets(USE_GPUS=1, GPUS_PER_NODE=4)],
        ]:
            with self.subTest(case):
                self.assertIn("to start at", self.try_out(*case))

    def test_awkward_names_arrive_whole(self):
        for name in AWKWARD:
            with self.subTest(name):
                args = ["--case", name, "--project", name, "-a=--hold"]
                (job,) = self.submit("true", "--only-job", *args)
                self.assertEqual(self.field(job, "%j|%a"), f"run.{name}|{name}")

    def test_under_a_thread_hint_the_naive_request_is_refused_and_ours_is_not(self):
        case = [*LOCAL, "--ntasks=1", "--tasks-per-node=1", "--nthreads=all"]
        naive = self.batchcfg("script", *case).stdout
        self.env["SLURM_HINT"] = "nomultithread"
        done = self.execute("sbatch", "--test-only", "-p", "local", stdin=naive, status=1)
        self.assertIn("Requested node configuration is not available", done.stderr)
        self.assertIn("to start at", self.try_out(*case))

    def test_a_refusal_is_in_slurms_own_words(self):
        self.assert_refused(["submit", *NODE, "--queue=absent"], "invalid partition specified")


class Held(SlurmTest):
    """What we report is what Slurm holds."""

    GPU = ("--machine=pm-gpu", "--compset=F2000SCREAMv1", "--project=p")

    def hold(self, *args):
        ids = [job["id"] for job in self.json("submit", *args, "-a=--hold")["jobs"]]
        self.addCleanup(self.execute, "scancel", *ids)
        return ids

    def test_a_script_needs_no_arguments(self):
        case = ["--machine=pm-cpu", "--queue=debug", "--walltime=00:10:00", "--project=x"]
        self.batchcfg("script", *case, "--ntasks=-2", "-o", "run.sh")
        job = self.execute("sbatch", "--parsable", "--hold", "run.sh").stdout.strip()
        self.addCleanup(self.execute, "scancel", job)
        self.assertEqual(self.field(job, "%l %a %D"), "10:00 x 2")
        self.assertIn("#SBATCH -q debug\n", (self.folder / "run.sh").read_text())

    def test_the_users_options_are_read_back(self):
        case = ["--machine=pm-cpu", "--directive=--time=1-02", "--directive=-N 3"]
        plan = self.json("resolve", *case, "--project=p")
        self.assertEqual((plan["walltime"], plan["num_nodes"]), ("26:00:00", 3))
        (job,) = self.hold(*case, "-a=-A mine")
        self.assertEqual(self.field(job, "%l %D %a"), "1-02:00:00 3 mine")
        self.assertIn("srun --ntasks=384 ", (self.folder / ".case.run").read_text())

    def test_gpus_that_are_asked_for_in_another_way(self):
        (job,) = self.hold(*self.GPU, "--ntasks=4", "-a=--gpus-per-task=0 --gpu-bind=none --gpus=4")
        self.assertRegex(self.execute("scontrol", "show", "job", job).stdout, "TresPerJob=.*gpu.4")

    def test_a_command_above_the_directives_loses_them(self):
        head = "#!/bin/sh\nset -e\n"
        job = self.execute(
            "sbatch", "--parsable", "-H", stdin=f"{head}#SBATCH -N 8\n"
        ).stdout.strip()
        self.addCleanup(self.execute, "scancel", job)
        self.assertEqual(self.field(job, "%D"), "1")
        self.write("template", head + "{{ batchdirectives }}\n")
        self.assert_refused(["submit", *NODE, "--template=template"], "[missing-directives]")

    def test_a_walltime_that_was_added_by_hand(self):
        self.hold(*self.GPU)
        script = self.folder / ".case.run"
        script.write_text(script.read_text().replace("\n", "\n#SBATCH --time=10:00:00\n", 1))
        self.assertEqual(self.field(self.hold(*self.GPU)[0], "%l"), "10:00:00")

    def test_an_inherited_constraint(self):
        self.env["SBATCH_CONSTRAINT"] = "cpu"
        self.assert_refused(["submit", *self.GPU], "SBATCH_CONSTRAINT=cpu")
        self.assertEqual(self.field(self.hold(*self.GPU, "-a=-C gpu")[0], "%f"), "gpu")

    def test_a_dependency_is_joined_with_ours(self):
        (first,) = self.hold(*self.GPU)
        run, archive = self.hold(*self.GPU, ARCHIVE, f"-a=--dependency=afterany:{first}")
        self.assertEqual(self.field(run, "%E"), f"afterany:{first}(unfulfilled)")
        self.assertEqual(
            self.field(archive, "%E"), f"afterok:{run}(unfulfilled),afterany:{first}(unfulfilled)"
        )


class Run(SlurmTest):
    def test_a_run_and_then_its_archive(self):
        program = 'echo "$SLURM_PROCID" >>case.nc'
        run, archive = self.submit(program, ARCHIVE, "--ntasks=2", "-a=--hold")
        self.assertEqual(self.field(archive, "%E"), f"afterok:{run}(unfulfilled)")
        self.execute("scontrol", "release", archive, run)
        self.wait_for(archive, "%T", "COMPLETED")
        self.assertEqual(self.field(run, "%T"), "COMPLETED")
        ranks = (self.folder / "archive/case/case.nc").read_text().split()
        self.assertEqual(sorted(ranks), ["0", "1"])
        self.assertTrue((self.folder / f"archive/case/run.case.{run}").exists())

    def test_a_failed_run_holds_the_archive_back(self):
        run, archive = self.submit("exit 3", ARCHIVE, "--ntasks=1")
        self.wait_for(run, "%T", "FAILED")
        self.wait_for(archive, "%T %r", "PENDING DependencyNeverSatisfied")
        self.assertFalse((self.folder / "archive").exists())

    def test_allow_fail_lets_it_through(self):
        run, archive = self.submit("exit 3", ARCHIVE, "--ntasks=1", "--allow-fail")
        self.wait_for(archive, "%T", "COMPLETED")
        self.assertEqual(self.field(run, "%T"), "FAILED")

    def test_a_step_gets_its_cpus(self):
        """Ours does, and so does a plain srun that has only our environment."""
        self.write(
            "template",
            "#!/bin/sh\n{{ batchdirectives }}\n{{ environment }}\n{{ mpirun }} >ours\n"
            "srun --exact ./model >plain\n",
        )
        args = ["--only-job", "--ntasks=2", "--nthreads=8", "--template=template"]
        (job,) = self.submit("echo $SLURM_CPUS_ON_NODE", *args)
        self.wait_for(job, "%T", "COMPLETED")
        for name in ("ours", "plain"):
            self.assertEqual((self.folder / name).read_text().split(), ["16", "16"])

    def test_tasks_that_fill_a_node_have_whole_cores(self):
        """With 25 CPUs each they would need 65 cores, and srun would wait for ever."""
        args = ["--only-job", "--ntasks=5", "--nthreads=all"]
        (job,) = self.submit("echo $OMP_NUM_THREADS >>threads", *args)
        self.wait_for(job, "%T", "COMPLETED")
        self.assertEqual((self.folder / "threads").read_text().split(), ["24"] * 5)

    def test_a_run_under_a_thread_hint(self):
        args = ["--only-job", "--ntasks=2", "--nthreads=all"]
        for name in ("SLURM_HINT", "SBATCH_HINT"):
            with self.subTest(name):
                self.env[name] = "nomultithread"
                (job,) = self.submit(f"echo $SLURM_CPUS_PER_TASK >>{name}", *args)
                del self.env[name]
                self.wait_for(job, "%T", "COMPLETED")
                self.assertEqual((self.folder / name).read_text().split(), ["32", "32"])


class OneFolder(SlurmTest):
    def submit_member(self, name, *args):
        exe = self.write(f"{name}.sh", f"#!/bin/sh\necho $SLURM_JOB_NAME >{name}.out\n", True)
        case = [*LOCAL, "--only-job", "--ntasks=1", "--case", name, "--exe", exe]
        job = self.json("submit", *case, *args)["jobs"][0]["id"]
        self.addCleanup(self.execute, "scancel", job)
        return job

    def test_an_ensemble_at_once(self):
        with ThreadPoolExecutor(4) as pool:
            jobs = list(pool.map(lambda name: self.submit_member(name, "-a=--hold"), "abcd"))
        self.execute("scontrol", "release", *jobs)
        for name, job in zip("abcd", jobs):
            self.wait_for(job, "%T", "COMPLETED")
            self.assertEqual((self.folder / f"{name}.out").read_text(), f"run.{name}\n")

    def test_an_edit_by_hand_arrives(self):
        self.submit_member("a", "-a=--hold")
        script = self.folder / ".case.run"
        script.write_text(script.read_text().replace("\n", "\n#SBATCH --comment=mine\n", 1))
        self.assertEqual(self.field(self.submit_member("a", "-a=--hold"), "%k"), "mine")

    def test_a_relative_folder(self):
        (self.folder / "runs").mkdir()
        self.wait_for(self.submit_member("a", *sets(CASEROOT="runs")), "%T", "COMPLETED")
        self.assertTrue((self.folder / "runs/a.out").exists())

    def test_a_sites_banner_is_not_the_id(self):
        self.stand_in("sbatch", f'{shutil.which("sbatch")} "$@" && echo "quota\n5000" >&2')
        run, archive = self.submit("true", ARCHIVE, "--ntasks=1", "-a=--hold")
        self.assertEqual(self.field(run, "%j"), "run.case")
        self.assertEqual(self.field(archive, "%E"), f"afterok:{run}(unfulfilled)")
