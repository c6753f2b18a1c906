"""batchcfg init, on real Slurm clusters of several shapes, and on many made-up ones."""

import random
import re
import socket

from clusters import MODELS, ClusterTest, start_cluster

CAMPUS = """
NodeName=c[01-16] Sockets=2 CoresPerSocket=24 ThreadsPerCore=2 CoreSpecCount=2 Features=rome
NodeName=g[1-4] Sockets=2 CoresPerSocket=16 ThreadsPerCore=1 Gres=gpu:a100:4
NodeName=h[1-2] Sockets=2 CoresPerSocket=8 ThreadsPerCore=2 CPUs=16
PartitionName=DEFAULT Nodes=c[01-16] State=UP
PartitionName=work Default=YES MaxTime=12:00:00 DefaultTime=60 MaxNodes=8
PartitionName=debug MaxTime=30 MaxNodes=2
PartitionName=long Nodes=c[01-04] MaxTime=5-00:00:00
PartitionName=wide MinNodes=9 MaxTime=UNLIMITED
PartitionName=gpu Nodes=g[1-4] MaxTime=1-00:00:00
PartitionName=cores Nodes=h[1-2]
PartitionName=old State=DOWN
PartitionName=secret Hidden=YES
PartitionName=staff AllowGroups=daemon
PartitionName=booked ReqResv=YES
PartitionName=half MaxCPUsPerNode=46
"""
# One partition holds every kind of node, none is the default, and GPUs are only --gres.
MIXED = """
SelectType=select/linear
SelectTypeParameters=CR_Memory
NodeName=a[1-6] CoresPerSocket=32 Features=ib,milan,plain
NodeName=b[1-3] CoresPerSocket=20 Features=ib,skylake
NodeName=g[1-2] CoresPerSocket=32 Features=ib,milan,volta Gres=gpu:2
PartitionName=all Nodes=ALL MaxTime=UNLIMITED
PartitionName=few Nodes=b[1-3] MaxTime=60
"""
# Memory is a consumable resource, and the default is a quarter of a node's.
RATIONED = """
EnforcePartLimits=NO
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=1024
NodeName=n[1-4] CoresPerSocket=48 RealMemory=195584 MemSpecLimit=1024
PartitionName=DEFAULT Nodes=ALL MaxTime=60
PartitionName=work Default=YES
PartitionName=capped MaxMemPerNode=102400
PartitionName=even MaxMemPerCPU=2048
PartitionName=ample DefMemPerNode=194560
"""
conf = {}


def setUpModule():
    conf.update(campus=start_cluster(CAMPUS), mixed=start_cluster(MIXED))
    conf.update(rationed=start_cluster(RATIONED))


class Campus(ClusterTest):
    def setUp(self):
        super().setUp()
        self.env["SLURM_CONF"] = conf["campus"]

    def test_queues_are_the_usable_partitions(self):
        done = self.init()
        work = {"nodemax": "8", "walltimedef": "01:00:00", "walltimemax": "12:00:00"}
        self.assertEqual(
            list(self.queues().items()),
            [
                ("work", {"default": "true", **work, "strict": "true"}),
                ("debug", {"nodemax": "2", "walltimemax": "00:30:00", "strict": "true"}),
                ("long", {"nodemax": "4", "walltimemax": "120:00:00", "strict": "true"}),
                ("wide", {"nodemin": "9", "nodemax": "16", "walltimedef": "01:00:00"}),
            ],
        )
        self.assert_holds(
            done.stderr,
            "the kind in the default partition 'work', with 46 cores of 2 threads",
            "--partition",
            "'gpu' is left out: it has another kind of node",
            "'old' is left out: it is in the state DOWN",
            "'secret' is left out: it is hidden",
            "'staff' is left out: it is only for members of daemon",
            "'booked' is left out: it needs a reservation",
            "'half' is left out: it gives a job only 46 of a node's 92 CPUs",
        )

    def test_jobs_find_their_queue(self):
        self.init()
        for case, queue in [("", "work"), ("--walltime=13:00:00", "long"), ("--ntasks=-9", "wide")]:
            self.assertEqual(self.plan(*case.split())["queue"], queue)

    def test_reserved_cores_and_threads(self):
        for partition, cpus, cores in [("work", "92", "46"), ("cores", "16", "16")]:
            self.init("--partition", partition)
            machine = self.machine()
            self.assertEqual(machine["MAX_TASKS_PER_NODE"], cpus)
            self.assertEqual(machine["MAX_MPITASKS_PER_NODE"], cores)

    def test_a_task_gets_a_core_or_its_threads(self):
        self.init()
        for threads, cpus in [(1, 2), (4, 4)]:
            launch = self.lines("launch", "--machine=pipit", "--ntasks=8", f"--nthreads={threads}")
            self.assertIn(f"srun --ntasks=8 --cpus-per-task={cpus} ", launch[-1])

    def test_gpu_nodes_get_their_request(self):
        self.use_model("cesm")
        self.init("--partition=gpu")
        self.assertEqual(list(self.queues()), ["gpu"])
        self.assertIn("--gpus-per-node=a100:4", self.options())
        self.assertEqual(self.machine()["MAX_GPUS_PER_NODE"], "4")
        self.assert_sound()

    def test_a_hidden_partition_can_be_named(self):
        self.init("--partition=secret")
        self.assertEqual(self.queues()["secret"]["default"], "true")

    def test_each_model_gets_what_it_lacks_once(self):
        for name in [None, *MODELS]:
            with self.subTest(model=name):
                if name:
                    self.use_model(name)
                self.init()
                self.assert_sound()
                flags = sorted(option.split("=")[0] for option in self.options())
                wanted = "--exclusive --job-name --nodes --ntasks-per-node --output"
                self.assertEqual(flags, wanted.split())
                arguments = self.plan("--project=p", "--walltime=01:00:00")["submit_args"]
                self.assertEqual(arguments[1::2], ["01:00:00", "work", "p"])
                submit = self.batchcfg("submit", *self.source, "--dry-run", "--prereq=7", "--exe=x")
                self.assertRegex(submit.stdout, "sbatch .*afterok:7")

    def test_the_layout_is_the_models(self):
        folder = self.home / ".cime"
        for name, own in [("e3sm", []), ("cesm", ["pipit/config_machines.xml"])]:
            self.use_model(name)
            self.init()
            names = sorted(str(path.relative_to(folder)) for path in folder.rglob("*.xml"))
            self.assertEqual(names, ["config_batch.xml", "config_machines.xml", *own])
            self.assertEqual("NODENAME_REGEX" in self.machine(), not own)
            self.assertEqual(self.json("resolve", *self.source)["machine"], "pipit")

    def test_an_old_release_gets_only_what_it_reads(self):
        self.use_model("cesm-2.1")
        self.init()
        text = (self.home / ".cime/config_batch.xml").read_text()
        self.assertIn('<arg flag="--partition" name="$JOB_QUEUE"/>', text)
        self.assertNotRegex(text, "<argument>|walltimedef")
        self.assertEqual(self.queues()["wide"]["walltimemax"], "120:00:00")
        self.assertEqual(self.machine()["DIN_LOC_ROOT"], "$ENV{HOME}")  # which has to exist

    def test_the_host_pattern(self):
        self.init()
        pattern = self.machine()["NODENAME_REGEX"]
        self.assertTrue(re.match(pattern, socket.gethostname()))
        self.assertFalse(re.match(pattern, socket.gethostname() + "x"))

    def test_what_is_left_to_do(self):
        self.use_model("cesm")
        port = self.json("init", *self.source, "--machine=pipit", "-o", "it's new/port")
        for todo in port["todo"]:
            lines = (self.folder / todo["file"]).read_text().splitlines()
            self.assertIn(f"TODO: {todo['text']}", lines[todo["line"] - 1])
        self.assert_holds(str(port["todo"]), "modules", "compilers", "input data")
        lint, verify = (self.run_printed(command).stdout for command in port["next"])
        self.assertEqual(lint, "")
        self.assertIn("5 of 5 test jobs accepted", verify)

    def test_it_overwrites_nothing(self):
        mine = self.write("port/config_batch.xml", "mine")
        self.assert_refused(["init", "--machine=x", "-o", "port"], "exists already", status=2)
        self.assertEqual(list(mine.parent.iterdir()), [mine])
        self.assertEqual(mine.read_text(), "mine")
        mine.unlink()
        mine.symlink_to("elsewhere")
        self.assert_refused(["init", "--machine=x", "-o", "port"], "exists already", status=2)

    def test_bad_requests(self):
        self.use_model("e3sm")
        for args, status, words in [
            ("--machine=../x", 2, "letters, digits"),
            ("--machine=laptop", 1, "named 'laptop' already"),
            ("--machine=x --partition=wrok", 1, "did you mean"),
            ("--machine=x --partition=old", 1, "in the state DOWN"),
            ("--machine=x --constraint=zen", 1, "shows no node with 'zen'"),
            ("--machine=x --constraint=$SHELL{id}", 2, "names of features"),
            ("--machine=x --queues-from=qos", 1, "QOS"),
            ("--machine=x --queues-from=all", 2, "partitions or qos"),
            ("", 2, "--machine NAME"),
        ]:
            with self.subTest(args):
                command = ["init", *self.source, "-o", "port", *args.split()]
                self.assert_refused(command, words, status=status)
                self.assertFalse((self.folder / "port").exists())


class Mixed(ClusterTest):
    def setUp(self):
        super().setUp()
        self.env["SLURM_CONF"] = conf["mixed"]

    def test_a_feature_keeps_jobs_to_the_commonest_kind(self):
        self.init()
        self.assertEqual(self.queues()["all"]["nodemax"], "6")
        self.assertIn("--constraint=plain", self.options())
        self.assert_sound()

    def test_a_constraint_chooses_another(self):
        self.init("--constraint=volta")
        self.assertEqual(self.options()[-2:], ["--constraint=volta", "--gres=gpu:2"])
        self.assert_sound()

    def test_a_partition_chooses_another(self):
        self.init("--partition=few")
        self.assertEqual([queue["nodemax"] for queue in self.queues().values()], ["3", "3"])
        self.assertIn("--constraint=skylake", self.options())
        self.assert_sound()


class Memory(ClusterTest):
    def setUp(self):
        super().setUp()
        self.env["SLURM_CONF"] = conf["rationed"]
        self.init()

    def test_each_queue_asks_for_all_that_it_may_have(self):
        wanted = {
            "work": (["--mem=0"], 194560),
            "capped": (["--mem=102400M"], 102400),
            "even": (["--mem-per-cpu=2048M"], 98304),
            "ample": ([], 194560),
        }
        given = {t["queue"]: t["memory_mb"] for t in self.verify()["trials"]}
        for queue, (options, megabytes) in wanted.items():
            asked = [option for option in self.options(f"--queue={queue}") if "--mem" in option]
            self.assertEqual((asked, given[queue]), (options, megabytes))
        self.assert_sound()

    def test_whole_nodes_without_their_memory(self):
        done = self.batchcfg("verify", "--machine=pipit", "--ntasks=-2", "--drop=--mem", status=1)
        self.assert_holds(done.stdout, "only 49152 MB", "--mem=0", "48 GB of the 190 GB")

    def test_a_request_for_less_is_the_users_choice(self):
        (trial,) = self.verify("--ntasks=-2", "--directive=--mem=10G")["trials"]
        self.assertEqual((trial["memory_mb"], trial["node_memory_mb"]), (10240, 194560))

    def test_more_than_the_partition_allows(self):
        result = self.verify("--queue=capped", "--directive=--mem=0", status=1)
        self.assert_finds(result, "error/job-stuck", ">capped<", "MaxMemPerNode=102400")

    def test_an_old_release_asks_for_the_same_in_each_queue(self):
        self.use_model("cesm-2.1")
        self.assertIn("'capped' is left out", self.init().stderr)
        self.assertIn("--mem=0", self.options("--queue=ample"))
        self.assert_sound()


class Described(ClusterTest):
    """With --scheduler, no program is run."""

    NODES = ["--cores-per-node=64", "--queue=main,nodemax=100,walltimemax=12:00:00"]

    def describe(self, scheduler, *args, **options):
        flags = [f"--scheduler={scheduler}", *self.NODES, *args]
        return self.init(*flags, env={"PATH": "/nonexistent"}, **options)

    def test_every_port_lints_clean(self):
        more = ["--queue=short,nodemax=2,walltimemax=00:30:00", "--queue=any", "--project=p"]
        for name in [None, *MODELS]:
            for scheduler in ("slurm", "pbs", "lsf"):
                with self.subTest(model=name, scheduler=scheduler):
                    if name:
                        self.use_model(name)
                    done = self.describe(scheduler, *more, "--threads-per-core=2")
                    self.assertIn("was not asked, so these are not checked", done.stderr)
                    self.assertEqual("batchcfg verify" in done.stdout, scheduler == "slurm")
                    self.assertEqual(self.lines("lint", *self.source, self.home / ".cime"), [])
                    self.assertEqual(list(self.queues()), ["main", "short", "any"])
                    if (name, scheduler) != ("cesm-2.1", "lsf"):
                        self.assertEqual(self.plan("--walltime=13:00:00")["queue"], "any")

    def test_pbs(self):
        self.describe("pbs", "--gpus-per-node=4", "--memory-per-node=235", "--project=p")
        plan = self.plan("--ntasks=64", "--nthreads=2", "--walltime=01:00:00")
        self.assert_holds(
            [line["text"] for line in plan["directives"]],
            "#PBS -l select=2:ncpus=64:mpiprocs=32:ompthreads=2:ngpus=4:mem=235gb",
            "#PBS -l place=scatter:excl",
            "#PBS -V",
        )
        self.assertEqual(" ".join(plan["submit_args"]), "-l walltime=01:00:00 -q main -A p")
        launch = self.lines("launch", "--machine=pipit", "--ntasks=64", "--nthreads=2")
        self.assertIn("mpirun -np 64 --map-by ppr:32:node:PE=2 ", launch[-1])

    def test_lsf(self):
        self.assertIn("jobs ask for no memory", self.describe("lsf", "--project=p").stderr)
        plan = self.plan("--ntasks=-2", "--walltime=01:30:00")
        lines = [line["text"] for line in plan["directives"]]
        self.assert_holds(lines, "#BSUB -n 128", '#BSUB -R "span[ptile=64]"', "#BSUB -x")
        self.assertEqual(" ".join(plan["submit_args"]), "-W 01:30 -q main -P p")

    def test_an_old_release_passes_a_queues_time_as_typed(self):
        self.use_model("cesm-2.1")
        self.describe("lsf")
        self.assertEqual(self.plan()["submit_args"][:2], ["-W", "12:00"])

    def test_the_account_is_never_left_bare(self):
        self.assertIn("Name the project", self.describe("pbs").stdout)
        self.assertEqual(self.plan()["submit_args"][-2:], ["-A", "default"])

    def test_a_real_slurm_takes_the_port(self):
        queue = "--queue=work,nodemax=4,walltimemax=01:00:00"
        self.init("--scheduler=slurm", "--cores-per-node=48", queue)
        self.env["SLURM_CONF"] = conf["rationed"]
        self.assert_sound()

    def test_bad_descriptions(self):
        for args, words in [
            ("flux", "slurm, pbs or lsf"),
            ("pbs --queue=main", "given twice"),
            ("pbs --queue=a,walltimemax=12:00", "HH:MM:SS"),
            ("pbs --queue=a,b", "a queue is written as"),
            ("pbs --queue=a:4", "a queue is written as"),
            ("pbs --queue=$(id)", "a queue is written as"),
            ("pbs --queue=", "a queue is written as"),
            ("pbs --queue=a,nodemin=3,nodemax=2", "contradict"),
            ("pbs --constraint=big", "only Slurm"),
            ("pbs --cores-per-node=0", "takes a number"),
            ("slurm --memory-per-node=4", "only a port for PBS"),
            ("slurm --partition=a", "given as a queue"),
        ]:
            with self.subTest(args):
                self.assertIn(words, self.describe(*args.split(), status=2).stderr)
                self.assertFalse((self.home / ".cime").exists())
        self.assertIn("name the scheduler", self.init(*self.NODES, status=2).stderr)
        self.assertIn("cores of a node", self.init("--scheduler=pbs", status=2).stderr)

    def test_a_host_without_slurm_is_told_of_it(self):
        self.assertIn("--scheduler", self.init(env={"PATH": "/nonexistent"}, status=2).stderr)


class Quiet(ClusterTest):
    def test_is_no_refusal(self):
        self.env["SLURM_CONF"] = conf["campus"]
        self.init()
        path = self.home / ".cime/config_batch.xml"
        text = path.read_text()
        for words in ("--quiet", "-Q", "--qui", "-OQ", "-QQ", "-QJQ", "-J -Q"):
            with self.subTest(words):
                argument = f"<submit_args><argument>{words}</argument>"
                path.write_text(text.replace("<submit_args>", argument))
                trial = self.verify("--ntasks=1", status=None)["trials"][0]
                self.assertEqual(trial["verdict"], "accepted")
        path.write_text(text)
        self.assertIsNotNone(self.verify("--ntasks=1", "--directive=-Q")["trials"][0]["start"])


class MadeUp(ClusterTest):
    """Stand-ins for Slurm's commands give more sets of limits than real clusters could."""

    def make_up(self, draw):
        names = [f"p{number}" for number in range(draw.randint(1, 5))]
        lines = []
        for name in names:
            least = 0 if name == "p0" else draw.choice([0, 1, 4, 20])
            lines.append(
                f"PartitionName={name} Default={'YES' if name == names[-1] else 'NO'} "
                f"DefaultTime={draw.choice(['NONE', '00:10:00', '02:00:00'])} "
                f"MaxNodes={draw.choice(['UNLIMITED', least + 1, least + 8])} MinNodes={least} "
                f"MaxTime={draw.choice(['UNLIMITED', '00:30:00', '04:00:00', '2-00:00:00'])} "
                "State=UP TotalNodes=40\n"
            )
        node = f"CoresPerSocket=8 CPUTot=8 Sockets=1 Partitions={','.join(names)}\n"
        self.write("partitions", "".join(lines))
        self.write("nodes", "".join(f"NodeName=n{number} {node}" for number in range(40)))

    def test_every_port_lints_clean_and_verifies(self):
        self.write("config", "Configuration\nClusterName = toy\nSLURM_VERSION = 26.05.3\n")
        self.stand_in("scontrol", 'for last; do :; done; cat "$last"')
        self.stand_in("sbatch", "echo 'sbatch: Job 1 to start at 2030-01-01T00:00:00' >&2")
        for seed in range(12):
            with self.subTest(seed=seed):
                self.use_model(list(MODELS)[seed % len(MODELS)])
                self.make_up(random.Random(seed))
                self.init()
                self.assert_sound()
