"""The launch line, run by a real Open MPI."""

import os
from pathlib import Path

from sites import sets
from support import CommandTest, require, unavailable


def core_of(cpu):
    return Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text()


def cpus_in(mask):
    bits = int(mask.replace(",", ""), 16)
    return [cpu for cpu in range(bits.bit_length()) if bits >> cpu & 1]


class OpenMpi(CommandTest):
    def setUp(self):
        super().setUp()
        require("mpirun")
        if "Open MPI" not in self.execute("mpirun", "--version", status=None).stdout:
            unavailable("mpirun is not Open MPI's")
        if len({core_of(cpu) for cpu in os.sched_getaffinity(0)}) < 2:
            unavailable("binding needs two cores")
        self.env.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
        # One node needs no ssh, and no network but loopback.
        self.env.update(OMPI_MCA_plm="isolated", OMPI_MCA_oob_tcp_if_include="lo")
        done = self.execute("mpirun", "-np", "1", "true", status=None)
        if done.returncode != 0:
            unavailable(f"mpirun cannot start: {done.stderr.strip()}")

    def cores_of_ranks(self, *args):
        exe = self.write("mask", "#!/bin/sh\ngrep Cpus_allowed: /proc/self/status\n", True)
        shape = sets(CORES_PER_NODE=2, THREADS_PER_CORE=1, LAUNCHER="mpirun")
        text = self.batchcfg(
            "launch", "--machine=generic-slurm", *shape, "--exe", exe, *args
        ).stdout
        lines = self.execute("sh", "-c", text).stdout.splitlines()
        return [{core_of(cpu) for cpu in cpus_in(line.split()[1])} for line in lines]

    def test_ranks_get_distinct_cores(self):
        first, second = self.cores_of_ranks("--ntasks=2")
        self.assertEqual((len(first), len(second), len(first | second)), (1, 1, 2))

    def test_a_threaded_rank_gets_a_core_for_each_thread(self):
        (cores,) = self.cores_of_ranks("--ntasks=1", "--nthreads=2")
        self.assertEqual(len(cores), 2)
