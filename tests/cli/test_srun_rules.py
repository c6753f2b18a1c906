"""A launch line gets a warning exactly if the real srun would not start the case's tasks."""

from sites import SiteTest, directives, rules
from test_slurm import sandbox, setUpModule

__all__ = ["setUpModule"]

TASKS = 8
FIELDS = """<BATCH_SYSTEM>slurm</BATCH_SYSTEM><COMPILERS>gnu</COMPILERS><MPILIBS>mpich</MPILIBS>
<MAX_TASKS_PER_NODE>128</MAX_TASKS_PER_NODE><MAX_MPITASKS_PER_NODE>8</MAX_MPITASKS_PER_NODE>"""
ALL = "-n {{ total_tasks }}"

# The options of the job, and those of srun.
SOUND = [
    (ALL, ""),
    ("--ntasks-per-node={{ tasks_per_node }}", "-l"),
    ("--exclusive", "-c 16"),
    ("--exclusive -n 2", ALL),
    ("--exclusive", ALL + " -c $SHELL{echo 128/{{ tasks_per_node }}|bc} -m plane=8"),
    (ALL, "--gpus=0 --gpu-bind=closest"),
]
FAULTY = [
    ("--exclusive", ""),
    ("--exclusive -c 4", "--ntasks-per-core=1"),
    ("-n 2", ALL),
    ("--exclusive", ALL + " -N 2"),
    ("--exclusive", ALL + " -c $SHELL{echo 256/{{ tasks_per_node }}|bc}"),
    (ALL, "--gpus-per-node=1"),
    ("--exclusive", ALL + " --ntasks-per-gpu=$SHELL{echo 4/8|bc}"),
    ("--exclusive", ALL + " -m plane=$SHELL{echo 4/8|bc}"),
]


class AgainstSrun(SiteTest):
    def try_out(self, job, step):
        """Whether there is a warning, and whether the right number of tasks ran."""
        launcher = f"<executable>srun</executable><arguments><arg>{step}</arg></arguments>"
        self.site(
            directives("--nodes={{ num_nodes }}", job),
            in_machine=f"<mpirun>{launcher}</mpirun>",
            fields=FIELDS,
        )
        launch = self.json("launch", *self.SITE, "--set=RUN_EXE=echo started")
        options = " ".join(self.options()).split()
        argv = ["salloc", "--quiet", "-p", "local", *options, "sh", "-c", launch["command"]]
        output = self.execute(*argv, env=sandbox, status=None).stdout
        return bool(rules(launch)), output.count("started") == TASKS

    def test_the_rules(self):
        for row in SOUND + FAULTY:
            with self.subTest(row):
                self.assertEqual(self.try_out(*row), (row in FAULTY, row in SOUND))
