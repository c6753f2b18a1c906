"""The generic machine's memory, on a real Slurm where that is a consumable resource."""

import re
import time

from clusters import start_cluster
from support import HANG_SECONDS, CommandTest

CLUSTER = """
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=1000
NodeName=n[1-2] NodeAddr=127.0.0.1 State=CLOUD Sockets=2 CoresPerSocket=24 RealMemory=190000
PartitionName=work Nodes=ALL Default=YES State=UP
"""
conf = {}


def setUpModule():
    conf["SLURM_CONF"] = start_cluster(CLUSTER)


class Memory(CommandTest):
    def megabytes(self, *args):
        """What Slurm has given the job on its first node."""
        self.env.update(conf)
        node = ["--machine=generic-slurm", "--set=CORES_PER_NODE=48", "--rewrite-scripts"]
        (job,) = self.json("submit", *node, *args)["jobs"]
        self.addCleanup(self.execute, "scancel", job["id"])
        deadline = time.monotonic() + HANG_SECONDS
        while time.monotonic() < deadline:
            shown = self.execute("scontrol", "-d", "show", "job", job["id"]).stdout
            if given := re.search(r" Mem=(\d+)", shown):
                return int(given[1])
            time.sleep(0.1)
        self.fail(shown)

    def test_a_full_node_has_all_of_it(self):
        self.assertEqual(self.megabytes("--ntasks=48"), 190000)

    def test_so_has_one_that_the_job_has_to_itself(self):
        self.assertEqual(self.megabytes("--ntasks=4", "--set=WHOLE_NODE=on"), 190000)

    def test_a_part_of_a_node_has_its_share(self):
        self.assertEqual(self.megabytes("--ntasks=4"), 4000)

    def test_the_users_own_request_takes_the_place_of_ours(self):
        self.assertEqual(self.megabytes("--ntasks=48", "-a=--mem-per-cpu=2000"), 96000)
