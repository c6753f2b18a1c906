"""Mutates each kind of file in a checkout, and holds diff against the jobs of all its cases."""

import itertools
import random
import shutil

import batchcfg
from fixtures import ROOT, PackageTest

SEED = 20261231
COMBINATIONS = 20
MACHINES = "cime_config/machines/"
BATCH = MACHINES + "config_batch.xml"
MACHINE = MACHINES + "config_machines.xml"
WORKFLOW = MACHINES + "config_workflow.xml"
TEMPLATE = MACHINES + "run.sh"
LAYOUTS = "cime_config/config_pes.xml"
AIR = "components/air/cime_config/"
HEAD = "#!/bin/bash\n{{ batchdirectives }}\n"
FILES = {
    TEMPLATE: HEAD + "{{ environment }}\n{{ mpirun }}\n",
    MACHINES + "plot.sh": HEAD + "{{ environment }}\n",
    WORKFLOW: """<config_workflow>
      <workflow_jobs id="default">
        <job name="case.run"><template>run.sh</template></job>
      </workflow_jobs>
      <workflow_jobs id="plots" prepend="default">
        <job name="plot"><template>plot.sh</template><runtime_parameters MACH="kelp">
          <task_count>8</task_count><tasks_per_node>8</tasks_per_node><walltime>0:10:00</walltime>
        </runtime_parameters></job>
      </workflow_jobs></config_workflow>""",
}
LAUNCHER = """<mpirun><executable>srun</executable><run_exe>model</run_exe></mpirun>
  <environment_variables><env name="A">1</env></environment_variables></machine>"""
ANY_SELECTOR = (
    "cime_config/schemas/batch.xsd",
    '<xs:attribute name="queue"/>',
    '<xs:anyAttribute processContents="skip"/>',
)


def directive(selector):
    return f"<directives {selector}><directive>--hold</directive></directives><queues>"


def layout(grid, machine, size, tasks):
    return (
        f'<grid name="{grid}"><mach name="{machine}"><pes compset="any" pesize="{size}"><ntasks>'
        f"<ntasks_atm>{tasks}</ntasks_atm></ntasks></pes></mach></grid></config_pes>"
    )


# The file, a text in it, and what may take its place. Some of these change no job.
MUTATIONS = [
    (BATCH, "<queues>", [directive(each) for each in ('compiler="gnu"', 'compiler="cray"')]),
    (BATCH, "<queues>", [directive(f'JOB_WALLCLOCK_TIME="{each}"') for each in ("05:.*", "x")]),
    (BATCH, "--qos $JOB_PRIORITY", ["--qos long", " --qos ${JOB_PRIORITY}"]),
    (BATCH, '"12:00:00"', ['"04:00:00"', '"12:00:00" strict="true"']),
    (BATCH, 'nodemax="2"', ['nodemax="5"', 'nodemax="2" nodemin="1"']),
    (MACHINE, ">8<", [">4<", "> 8 <"]),
    (MACHINE, "srun", ["mpiexec", " srun "]),
    (MACHINE, 'name="A">1', ['name="A">2', 'name="B">1']),
    (WORKFLOW, "<task_count>8", ["<task_count>80", "<task_count> 8"]),
    (WORKFLOW, "0:10:00", ["0:20:00", "00:10:00"]),
    (WORKFLOW, ">run.sh", [">plot.sh", ">absent.sh"]),
    (WORKFLOW, 'MACH="kelp"', ['MACH="wrack"', ""]),
    (TEMPLATE, "{{ batchdirectives }}", ["", "{{ batchdirectives }}\n#SBATCH --hold"]),
    (TEMPLATE, "{{ mpirun }}", ["date", "# Now run it.\n{{ mpirun }}"]),
    (LAYOUTS, "<ntasks_ocn>-2", ["<ntasks_ocn>-4", "<ntasks_ocn> -2"]),
    (LAYOUTS, "kelp|wrack", ["wrack", "wrack|kelp"]),
    (LAYOUTS, 'pesize="L"', ['pesize="S"', 'pesize="M"']),
    (LAYOUTS, "</config_pes>", [layout("a%c4", "kelp", "any", tasks) for tasks in (-1, -4)]),
    (LAYOUTS, "</config_pes>", [layout("any", name, "S", -2) for name in ("kelp", "dulse")]),
    (AIR + "config_pes.xml", "<ntasks_atm>", ["<ntasks_atm><!-- c -->"]),
    ("cime_config/config_grids.xml", ">c16<", [">c4<", "><!-- c -->c16<"]),
    ("cime_config/config_compsets.xml", "_SEA_", ["_DOCN_"]),
    (AIR + "usermods_dirs/column/shell_commands", "./xmlchange", ["# ./xmlchange"]),
]

MODELS = [("Coupled", "c16_l9_o1"), ("Coupled", "c4_o2"), ("Column", "c4_c4")]
CASES = [
    {"MACH": "kelp", "JOB_PRIORITY": "a", "COMPSET": compset, "RES": grid, "PECOUNT": size}
    for (compset, grid), size in itertools.product(MODELS, "SML")
]
REQUESTS = [
    ({}, {}),
    ({}, {"workflow": "plots", "job": "plot"}),
    ({"USER_REQUESTED_QUEUE": "debug"}, {}),
    ({"USER_REQUESTED_WALLTIME": "05:00:00"}, {}),
    ({"USER_REQUESTED_WALLTIME": "20:00:00"}, {}),
]


def script_of(site, case, options):
    """Without comments and spacing, or None if it is refused."""
    try:
        lines = site.script(case, **options).text.splitlines()
    except batchcfg.InvalidError:
        return None
    return [line.split() for line in lines if not line.startswith("# ")]


def job_of(site, case, options):
    try:
        plan = site.resolve(case, **options)
    except batchcfg.InvalidError:
        return None
    arguments = [each.split() for each in plan.submit_args]
    size = plan.num_nodes, plan.total_tasks, plan.thread_count
    return script_of(site, case, options), arguments, size, plan.queue, plan.walltime


def all_jobs(site):
    pairs = itertools.product(CASES, REQUESTS)
    return [job_of(site, {**case, **asked}, options) for case, (asked, options) in pairs]


def summary_of(site, change):
    try:
        plan = site.resolve({"MACH": change.machine, "JOB_PRIORITY": "a", **change.example})
    except batchcfg.InvalidError:
        return 0, "", ""
    return plan.num_nodes, plan.queue, plan.walltime


class Property(PackageTest):
    def checkout(self, name, *edits):
        top = self.home / name
        shutil.rmtree(top, ignore_errors=True)
        shutil.copytree(ROOT / "tests/fixtures/checkout", top)
        for path, text in FILES.items():
            (top / path).write_text(text)
        for path, old, new in [(MACHINE, "</machine>", LAUNCHER), ANY_SELECTOR, *edits]:
            text = (top / path).read_text()
            (top / path).write_text(text.replace(old, new, 1))
        return batchcfg.Site(srcroot=top)

    def mutants(self):
        """Each edit alone, and then some together."""
        edits = [(path, old, new) for path, old, texts in MUTATIONS for new in texts]
        rng = random.Random(SEED)
        return [[edit] for edit in edits] + [rng.sample(edits, 3) for _ in range(COMBINATIONS)]

    def test_diff_is_empty_exactly_if_no_job_changes(self):
        before = self.checkout("old")
        jobs = all_jobs(before)
        self.assertGreater(sum(job[0] is not None for job in jobs), len(jobs) / 3)
        verdicts = []
        for edits in self.mutants():
            with self.subTest(edits=edits):
                after = self.checkout("new", *edits)
                difference = batchcfg.diff(before, after)
                verdicts.append(all_jobs(after) != jobs)
                self.assertEqual(bool(difference), verdicts[-1], difference)
                for change in difference.case_changes:
                    for site, job in ((before, change.before), (after, change.after)):
                        self.assertEqual(
                            (job.nodes, job.queue, job.walltime), summary_of(site, change)
                        )
        self.assertGreater(min(verdicts.count(True), verdicts.count(False)), len(MUTATIONS) / 3)
