"""For drawn limits and jobs, verify's verdict is what a real Slurm does with the submitted job.

Each job has a partition, two QOS and two accounts of its own, so all can be submitted at once.
.ci/steps/accounting runs this. SEEDS=1-50 in the environment makes a larger run.
"""

import collections
import getpass
import os
import random
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from clusters import ClusterTest, start_cluster

JOBS = 30
USER = getpass.getuser()
NODES = """
EnforcePartLimits=NO
SelectTypeParameters=CR_Core_Memory
AccountingStorageTRES=gres/gpu,gres/gpu:a100
NodeName=c[001-150] CoresPerSocket=8 ThreadsPerCore=2 RealMemory=33000 MemSpecLimit=1000
NodeName=g[001-150] CoresPerSocket=16 ThreadsPerCore=1 RealMemory=32000 Gres=gpu:a100:4
PartitionName=spare Nodes=ALL Default=YES
"""
FILES = {
    "config_machines.xml": """<config_machines version="2.0"><machine MACH="pipit">
        <BATCH_SYSTEM>slurm</BATCH_SYSTEM><MAX_TASKS_PER_NODE>16</MAX_TASKS_PER_NODE>
        <MAX_MPITASKS_PER_NODE>8</MAX_MPITASKS_PER_NODE></machine></config_machines>""",
    "config_batch.xml": """<config_batch version="2.0"><batch_system type="slurm">
        <batch_submit>sbatch</batch_submit><batch_directive>#SBATCH</batch_directive>
        <queues><queue default="true" walltimemax="01:00:00">any</queue></queues>
        </batch_system></config_batch>""",
}
OF_ALL = "MaxWall MaxTRES MaxTRESPerNode MaxTRESMins MaxJobs GrpWall GrpTRES GrpTRESMins"
OF_ALL = [*OF_ALL.split(), "GrpTRESRunMins", "GrpJobs"]
OF_QOS = [*OF_ALL, "MinTRES", "MaxTRESPU", "MaxTRESPA", "MaxJobsPA", "MaxTRESRunMinsPU"]
RESOURCES = ["node", "node", "cpu", "cpu", "mem", "billing", "gres/gpu", "gres/gpu:a100"]
FLAGS = ["OverPartQOS", "DenyOnLimit"]
FLAGS += ["PartitionTimeLimit", "PartitionMaxNodes", "PartitionMinNodes"]
UNDECIDED = {"None", "Priority", "Resources"}
SETTLING_SECONDS = 90


def at_once(function, items):
    """sacctmgr spends half a second on each command, nearly all of it waiting."""
    with ThreadPoolExecutor(10) as pool:
        return list(pool.map(function, items))


class Draw:
    """A job, and limits that are near what it takes. Several places set the same few kinds."""

    def __init__(self, chance, number):
        self.chance, self.name = chance, f"n{number}"
        self.has_gpus = chance.random() < 0.35
        self.nodes, self.minutes = chance.randint(1, 5), chance.choice([10, 30, 90])
        tasks, each = chance.choice([1, 2, 3, 4]), chance.choice([1, 1, 2, 3, 4])
        self.options = [f"--{flag}={self.name}" for flag in ("partition", "qos", "account")]
        self.options += [f"--nodes={self.nodes}", f"--ntasks-per-node={tasks}"]
        self.options += [f"--cpus-per-task={each}", f"--time={self.minutes}"]
        self.options += self.some(0.4, "--exclusive") + self.some(0.1, "--hint=nomultithread")
        self.options += self.some(0.4, "--mem=0", "--mem=8G", "--mem-per-cpu=1500")
        if self.has_gpus:
            self.options += self.some(0.8, "--gres=gpu:1", "--gpus-per-node=a100:2")
        cpus = 16 if "--exclusive" in self.options else tasks * each
        self.near = {"node": [1], "cpu": [cpus], "billing": [cpus, cpus + 4]}
        self.near["mem"] = [1000 * cpus, 8192, 32000]
        self.topics = [(chance.choice(OF_QOS), chance.choice(RESOURCES)) for _ in range(2)]
        self.topics.append((chance.choice(OF_QOS), self.topics[0][1]))
        self.qoses = self.qos(self.name) + self.qos(f"{self.name}p")
        self.accounts, self.settings = self.associations(), self.partition()

    def some(self, odds, *choices):
        return [self.chance.choice(choices)] if self.chance.random() < odds else []

    def limit(self, kind, resource):
        if "Jobs" in kind:
            return f"{kind}={self.chance.choice([0, 1, 1])}"
        value = 1 if "Wall" in kind else self.chance.choice(self.near.get(resource, [1, 2, 4]))
        value *= 1 if "Wall" in kind or "PerNode" in kind else self.nodes
        value *= self.minutes if "Wall" in kind or "Mins" in kind else 1
        value = self.chance.choice([value // 2, value - 1, value, value, value + 1, value * 2])
        return f"{kind}={value}" if "Wall" in kind else f"{kind}={resource}={value}"

    def limits(self, kinds):
        topics = {kind: resource for kind, resource in self.topics if kind in kinds}
        return [self.limit(*topic) for topic in topics.items() if self.chance.random() < 0.4]

    def qos(self, name):
        flags = ",".join(flag for flag in FLAGS if self.chance.random() < 0.15)
        words = self.limits(OF_QOS) + self.some(0.1, "LimitFactor=2", "LimitFactor=0.5")
        return " ".join(["add qos", name, *words, f"Flags={flags}\n" if flags else "\n"])

    def associations(self):
        name = self.name
        places = [f"account {name}p", f"account {name} parent={name}p"]
        places.append(f"user {USER} account={name} qos={name}")
        return "".join(f"add {place} {' '.join(self.limits(OF_ALL))}\n" for place in places)

    def partition(self):
        words = [f"PartitionName={self.name}", f"Nodes={'g' if self.has_gpus else 'c'}[001-150]"]
        words += self.some(0.6, f"QOS={self.name}p") + self.some(0.1, "OverSubscribe=EXCLUSIVE")
        words += self.some(0.2, "MaxTime=30", "MaxNodes=3", "MinNodes=2")
        words += self.some(0.7, "DefMemPerCPU=1000", "DefMemPerNode=8192")
        words += self.some(0.2, "MaxMemPerNode=20000", "MaxMemPerCPU=1200")
        return words + self.some(0.4, "TRESBillingWeights=CPU=1.0,Mem=0.25G,GRES/gpu=2")


class Property(ClusterTest):
    def start(self, seed):
        chance = random.Random(seed)
        safe = "AccountingStorageEnforce=associations,limits,qos,safe\n" * (seed % 2)
        self.env["SLURM_CONF"] = start_cluster(NODES + safe, "--accounting")
        draws = [Draw(chance, number) for number in range(JOBS)]
        at_once(self.administer, [draw.qoses for draw in draws])
        self.administer("".join(draw.accounts for draw in draws))
        last = f"Account={draws[-1].name} UserName={USER}"
        self.wait_for(lambda: last in self.execute("scontrol", "show", "assoc_mgr").stdout)
        for draw in draws:
            self.execute("scontrol", "create", *draw.settings)
        return draws

    def administer(self, commands):
        done = self.execute("sacctmgr", "--immediate", stdin=commands + "exit\n")
        self.assertEqual(done.stderr, "")

    def predict(self, draw):
        directives = [f"--directive={option}" for option in draw.options]
        return self.verify("--ntasks=1", *directives, status=None)

    def wait_for(self, condition):
        end = time.monotonic() + SETTLING_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), end, "Slurm does not settle")
            time.sleep(0.2)

    def queue(self):
        lines = self.execute("squeue", "--noheader", "--format=%P %T %r").stdout.splitlines()
        return {words[0]: words[1:] for words in (line.split(maxsplit=2) for line in lines)}

    def fates(self, draws):
        """Submits each job. Its fate is "runs", "refused", or why it is held."""
        for draw in draws:
            self.execute("sbatch", *draw.options, "--output=/dev/null", "--wrap=true", status=None)
        self.wait_for(
            lambda: all(s != "PENDING" or why not in UNDECIDED for s, why in self.queue().values())
        )
        time.sleep(3)  # the first reason is given at submission, and the scheduler may overrule it
        fates = {name: why if s == "PENDING" else "runs" for name, (s, why) in self.queue().items()}
        return collections.defaultdict(lambda: "refused", fates)

    def memory_given(self, draw):
        shown = self.execute("squeue", "-h", "-p", draw.name, "--Format=tres-alloc:200").stdout
        memory = dict(part.split("=") for part in shown.strip().split(","))["mem"]
        return float(memory[:-1]) * {"M": 1, "G": 1024}[memory[-1]] / draw.nodes

    def check(self, seed, tally):
        draws = self.start(seed)
        results = at_once(self.predict, draws)
        fates = self.fates(draws)
        for draw, result in zip(draws, results):
            (trial,), fate = result["trials"], fates[draw.name]
            tally[trial["verdict"], fate if fate in ("runs", "refused") else "held"] += 1
            said = [d["message"] for d in result["diagnostics"] if d["severity"] != "warning"]
            story = f"{fate}\n{draw.qoses}{draw.accounts}{draw.settings}\n{draw.options}\n{said}"
            with self.subTest(seed=seed, job=draw.name):
                if trial["verdict"] != "not fully checked":
                    self.assertEqual(trial["verdict"] == "accepted", fate == "runs", story)
                is_split = "MaxMemPerCPU=1200" in draw.settings  # Slurm may add CPUs unevenly
                if fate == "runs" and (trial["memory_mb"] or not is_split):
                    given = self.memory_given(draw)
                    self.assertAlmostEqual(trial["memory_mb"], given, delta=8, msg=story)

    def test_the_verdict_is_the_jobs_fate(self):
        for name, text in FILES.items():
            self.write(self.home / ".cime" / name, text)
        first, _, last = os.environ.get("SEEDS", "1-2").partition("-")
        tally = collections.Counter()
        for seed in range(int(first), int(last or first) + 1):
            self.check(seed, tally)
            unittest.case.doModuleCleanups()
        print(dict(tally))
        jobs = sum(tally.values())
        self.assertGreater(tally["accepted", "runs"], jobs / 5)
        self.assertGreater(tally["stuck", "held"], jobs / 5)
