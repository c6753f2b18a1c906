"""The catalogue's rules for GPUs, binding, hardware threads and receive buffers."""

from sites import block, directives, rules, sets
from support import CommandTest

GENERIC = ["--machine=generic-slurm", *sets(CORES_PER_NODE=32, THREADS_PER_CORE=2)]


class Gpus(CommandTest):
    SUMMIT = ["launch", "--machine=summit", *sets(USE_GPUS="on")]

    def test_one_gpu_a_rank(self):
        for spelling in ("1", "True", "On"):
            launch = self.json("launch", "--machine=summit", "--ntasks=4", *sets(USE_GPUS=spelling))
            self.assertEqual(
                launch["command"],
                "jsrun --nrs 4 --tasks_per_rs 1 --cpu_per_rs 1 --gpu_per_rs 1 --bind packed:1 "
                "./model.exe",
            )

    def test_a_node_takes_six_ranks(self):
        self.assertEqual(self.json("resolve", *self.SUMMIT[1:], "--ntasks=13")["num_nodes"], 3)

    def test_it_is_on_for_a_gpu_compiler(self):
        for args, gpus in [([], 0), (["--compiler=gnugpu"], 1)]:
            self.assertIn(
                f"--gpu_per_rs {gpus}", self.lines("launch", "--machine=summit", *args)[-1]
            )

    def test_several_gpus_a_rank_and_several_ranks_a_gpu(self):
        wide = "--nrs 4 --tasks_per_rs 1 --cpu_per_rs 1 --gpu_per_rs 3 --rs_per_host 2"
        shared = "--nrs 12 --tasks_per_rs 2 --cpu_per_rs 2 --gpu_per_rs 1 --rs_per_host 6"
        for args, flags in [
            (["--ntasks=4", *sets(GPUS_PER_TASK=3)], wide),
            (["--ntasks=4", "--tasks-per-node=2"], wide),
            (["--ntasks=24", *sets(TASKS_PER_GPU=2)], shared),
            (["--ntasks=24", "--tasks-per-node=12"], shared),
        ]:
            with self.subTest(args):
                self.assertIn(flags, self.json(*self.SUMMIT, *args)["command"])

    def test_an_uneven_split_is_refused(self):
        for args in [
            ["--tasks-per-node=4"],
            ["--tasks-per-node=9"],
            sets(GPUS_PER_TASK=4),
            ["--ntasks=5", *sets(TASKS_PER_GPU=2)],
            ["--tasks-per-node=6", *sets(GPUS_PER_TASK=2)],
            ["--ntasks=24", "--nthreads=8", *sets(TASKS_PER_GPU=2)],
        ]:
            with self.subTest(args):
                self.assert_refused([*self.SUMMIT, *args], "uneven split")

    def test_a_packing_that_jsrun_cannot_keep(self):
        args = ["--ntasks=5", "--tasks-per-node=2"]
        self.assertEqual(rules(self.json(*self.SUMMIT, *args)), ["machine-rule"])
        crowded = ["--tasks-per-node=84", *sets(THREADS_PER_CORE=4)]
        self.assert_refused(["launch", "--machine=summit", *crowded], "84 tasks", "42 cores")

    def test_gpu_counts_need_gpus_on(self):
        args = ["launch", "--machine=summit", *sets(GPUS_PER_TASK=2)]
        self.assert_refused(args, "--set USE_GPUS=on")

    def test_under_srun(self):
        for values, flag in [
            ({}, "--gpus-per-task=1"),
            ({"GPUS_PER_TASK": 2}, "--gpus-per-task=2"),
            ({"TASKS_PER_GPU": 4}, "--ntasks-per-gpu=4"),
        ]:
            self.assertIn(flag, self.json("launch", "--machine=pm-gpu", *sets(**values))["command"])

    def test_a_machine_without_gpus(self):
        self.assert_refused(["launch", "--machine=pm-cpu", *sets(USE_GPUS=1)], "has no GPUs")
        self.assert_refused(["launch", *GENERIC, *sets(USE_GPUS=1)], "--set GPUS_PER_NODE=N")


class Binding(CommandTest):
    def launch(self, launcher, *args):
        return self.json(
            "launch", *GENERIC, "--ntasks=4", "--nthreads=8", *sets(LAUNCHER=launcher), *args
        )

    def test_srun(self):
        self.assertEqual(
            self.launch("srun", "--mpilib=impi")["environment"],
            {
                "OMP_NUM_THREADS": "8",
                "SLURM_DISTRIBUTION": "block:block",
                "SLURM_CPU_BIND": "verbose,cores",
                "SRUN_CPUS_PER_TASK": "8",
            },
        )

    def test_open_mpi(self):
        launch = self.launch("mpirun", "--mpilib=openmpi")
        self.assertIn("--map-by slot:PE=4 ", launch["command"])
        self.assertEqual(launch["environment"], {"OMP_NUM_THREADS": "8"})

    def test_a_task_never_has_no_core(self):
        self.assertIn("PE=1 ", self.launch("mpirun", "--nthreads=1")["command"])

    def test_intel_mpi(self):
        self.assertEqual(
            self.launch("mpirun", "--mpilib=impi")["environment"],
            {"OMP_NUM_THREADS": "8", "I_MPI_PIN_CELL": "core", "I_MPI_PIN_DOMAIN": "4:compact"},
        )

    def test_any_other_launcher_is_warned_of(self):
        launch = self.launch("mpiexec")
        self.assertEqual(launch["command"], "mpiexec -n 4 ./model.exe")
        self.assertIn("binding is left to its defaults", launch["diagnostics"][0]["message"])


class HardwareThreads(CommandTest):
    CASE = ["resolve", *GENERIC, "--ntasks=4", "--tasks-per-node=1", "--nthreads=all"]

    def test_all_cpus_without_a_hint(self):
        self.assertIn("#SBATCH --cpus-per-task=64", self.lines(*self.CASE))

    def test_a_hint_in_the_environment(self):
        for name in ("SLURM_HINT", "SBATCH_HINT"):
            hint = {name: "nomultithread"}
            self.assertIn("#SBATCH --cpus-per-task=32", self.lines(*self.CASE, env=hint))
            self.assert_refused([*self.CASE, "--nthreads=64"], name, "which has 32", env=hint)

    def test_a_hint_among_the_directives(self):
        lines = directives("--hint=nomultithread", "-c {{ thread_count }}")
        self.write("hint.xml", block(lines, name="generic-slurm"))
        self.assertIn("#SBATCH -c 32", self.lines(*self.CASE, "--config=hint.xml"))

    def test_a_hint_among_the_batch_arguments(self):
        args = ["submit", "--dry-run", *self.CASE[1:], "--nthreads=64", "-a=--hint=nomultithread"]
        self.assert_refused(args, "--hint=nomultithread on the command line")

    def test_a_slurm_hint_means_nothing_to_pbs(self):
        plan = self.json(*self.CASE, "--machine=generic-pbs", env={"SLURM_HINT": "nomultithread"})
        self.assertEqual(plan["thread_count"], 64)


class ReceiveBuffers(CommandTest):
    def test_the_budget_is_shared_by_the_tasks_of_a_nic(self):
        for args, count in [
            (["--machine=pm-cpu", "--ntasks=512"], "300"),
            (["--machine=pm-cpu", "--tasks-per-node=64"], "600"),
            (["--machine=pm-cpu", "--ntasks=4"], "3780"),
            (["--machine=pm-gpu", "--compiler=gnu"], "2400"),
        ]:
            with self.subTest(args):
                values = self.json("launch", *args, *sets(RUNTIME="upcxx"))["environment"]
                self.assertEqual(values["GASNET_OFI_NUM_RECEIVE_BUFFS"], count)
                self.assertEqual(values["GASNET_OFI_RECEIVE_BUFF_SIZE"], "recv")

    def test_other_programs_get_none(self):
        self.assertNotIn("GASNET", self.batchcfg("launch", "--machine=pm-cpu").stdout)

    def test_a_runtime_without_a_rule_is_warned_of(self):
        for machine, runtime in (("pm-cpu", "upc"), ("generic-slurm", "upcxx")):
            values = sets(RUNTIME=runtime, CORES_PER_NODE=64, THREADS_PER_CORE=2)
            done = self.batchcfg("launch", "--machine", machine, *values)
            self.assertIn(f"no rule for RUNTIME={runtime}", done.stderr)

    def test_fewer_than_two_is_fatal(self):
        values = sets(RUNTIME="upcxx", RECEIVE_BUFFERS_PER_NIC=200)
        self.assert_refused(["launch", "--machine=pm-cpu", *values], "at least 2")
