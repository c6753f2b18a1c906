"""CIME's layout arithmetic, on nodes of 8 tasks and 16 threads."""

from sites import SiteTest, directives, pick, sets


class Layout(SiteTest):
    def layout(self, *args):
        return pick(self.plan(*args), "total_tasks", "tasks_per_node", "num_nodes")

    def test_tasks_and_nodes(self):
        self.site()
        gpus = sets(NGPUS_PER_NODE=2, MAX_CPUTASKS_PER_GPU_NODE=4)
        aware = sets(ESMF_AWARE_THREADING=1, COMP_INTERFACE="nuopc")
        for args, expected in [
            ([], (8, 8, 1)),
            (["--ntasks=3"], (3, 3, 1)),
            (["--ntasks=17"], (17, 8, 3)),
            (["--ntasks=-3"], (24, 8, 3)),
            (["--ntasks=16", "--nthreads=4"], (16, 4, 4)),
            (["--ntasks=2", "--nthreads=32"], (2, 1, 2)),
            (["--ntasks=32", "--tasks-per-node=16"], (32, 16, 2)),
            (["--ntasks=4", *sets(ROOTPE=-1, PSTRID=2)], (15, 8, 2)),
            (["--ntasks=4", *sets(NTASKS_OCN=6, ROOTPE_OCN=4)], (10, 8, 2)),
            (sets(NINST=3, MULTI_DRIVER=1), (24, 8, 3)),
            (sets(FORCE_SPARE_NODES=2), (8, 8, 3)),
            (["--ntasks=-11", *sets(ALLOCATE_SPARE_NODES=1)], (88, 8, 13)),
            (["--ntasks=-200", *sets(ALLOCATE_SPARE_NODES=1)], (1600, 8, 210)),
            (["--ntasks=8", *gpus], (8, 2, 4)),
            (["--ntasks=-2", *gpus, *sets(OVERSUBSCRIBE_GPU=1)], (8, 4, 2)),
            (["--ntasks=8", "--nthreads=2", *aware], (16, 8, 2)),
            (["--ntasks=64", "--job=case.st_archive"], (1, 1, 1)),
        ]:
            with self.subTest(args):
                self.assertEqual(self.layout(*args), expected)

    def test_placeholders(self):
        memory = sets(MEM_PER_TASK=10, MAX_MEM_PER_NODE=800)
        for name, args, expected in [
            ("totalpes", ["--ntasks=8", "--nthreads=4"], "16"),
            ("max_tasks_per_node", ["--ntasks=3"], "3"),
            ("max_tasks_per_node", ["--ntasks=64"], "16"),
            ("max_tasks_per_node", ["--ntasks=2", "--nthreads=4", "--tasks-per-node=1"], "8"),
            ("tasks_per_numa", ["--ntasks=5"], "3"),
            ("srun_binding", ["--ntasks=4"], "4"),
            ("cores_per_task", ["--nthreads=2"], "1.0"),
            ("ngpus_per_node", sets(NGPUS_PER_NODE=8, MAX_GPUS_PER_NODE=4), "4"),
            ("mem_per_node", ["--ntasks=1", *memory], "10"),
            ("mem_per_node", ["--ntasks=4", *memory], "200"),
            ("mem_per_node", ["--ntasks=32", *memory], "800"),
            ("physical_cores_per_task", ["--nthreads=2", *sets(THREADS_PER_CORE=4)], "1"),
            ("gpus_per_task", ["--ntasks=2", *sets(GPUS_PER_NODE=6)], "3"),
            ("tasks_per_nic", sets(NICS_PER_NODE=3), "3"),
        ]:
            with self.subTest(name=name, args=args):
                self.site(directives(f"{{{{ {name} }}}}"))
                self.assertEqual(self.options(*args), [expected])

    def test_the_most_specific_field_wins(self):
        self.site(
            in_machine="".join(
                f"<MAX_MPITASKS_PER_NODE {attributes}>{count}</MAX_MPITASKS_PER_NODE>"
                for attributes, count in [
                    ('mpilib="mpich"', 6),
                    ('compiler="gnugpu"', 4),
                    ('compiler="intel" mpilib="mpich"', 2),
                ]
            )
        )
        for compiler, tasks in [("gnu", 6), ("gnugpu", 4), ("intel", 2)]:
            self.assertEqual(self.layout("--compiler", compiler, "--mpilib=mpich")[0], tasks)

    def test_a_shape_that_is_needed_is_named(self):
        self.site(directives("{{ tasks_per_nic }}"))
        self.assert_unresolved([], "--set NICS_PER_NODE=N")
        self.assert_unresolved(["--nthreads=all"], "--set CORES_PER_NODE=N")

    def test_a_layout_that_cannot_fit_shows_the_sum(self):
        self.site()
        self.assert_unresolved(["--tasks-per-node=6", "--nthreads=3"], "6 tasks x 3 threads = 18")
