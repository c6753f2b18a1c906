"""batchcfg verify, on a real Slurm that changes under a finished port."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

from clusters import SANDBOX, ClusterTest, start_cluster
from support import BATCHCFG, FIXTURES

# With EnforcePartLimits=NO, which is Slurm's default, sbatch accepts jobs that can never start.
BEFORE = """
EnforcePartLimits=NO
NodeName=c[1-8] CoresPerSocket=32 ThreadsPerCore=2 Features=rome
NodeName=f[1-2] CoresPerSocket=16 ThreadsPerCore=1 Features=fat
NodeName=g[1-4] CoresPerSocket=16 ThreadsPerCore=1 Gres=gpu:a100:4
NodeName=m[1-2] CoresPerSocket=8 ThreadsPerCore=1 Gres=gpu:4
PartitionName=work Nodes=c[1-8] Default=YES MaxTime=12:00:00
PartitionName=debug Nodes=c[1-8] MaxTime=30 MaxNodes=2
PartitionName=long Nodes=c[1-4] MaxTime=UNLIMITED
PartitionName=odd Nodes=f[1-2],g[1-1] MaxTime=60
PartitionName=gpu Nodes=g[1-4] MaxTime=60
PartitionName=mini Nodes=m[1-2] MaxTime=60
"""
AFTER = (
    BEFORE.replace("Features=rome", "CoreSpecCount=4")
    .replace("Features=fat", "Features=bigmem")
    .replace("a100", "h100")
    .replace("gpu:4", "gpu:2")
    .replace("Name=debug", "Name=debugq")
)
conf = {}
port = {}


def setUpModule():
    conf.update(before=start_cluster(BEFORE), after=start_cluster(AFTER))


class VerifyTest(ClusterTest):
    def setUp(self):
        super().setUp()
        self.env["SLURM_CONF"] = conf["before"]
        self.start_afresh()

    def start_afresh(self):
        """Puts the port in ~/.cime. It is made once, for all the tests."""
        if not port:
            self.init()
            port.update({path.name: path.read_text() for path in (self.home / ".cime").iterdir()})
        for name, text in port.items():
            self.write(self.home / ".cime" / name, text)

    def tearDown(self):
        jobs = self.execute("squeue", "-h", "-t", "all", env={"SLURM_CONF": conf["before"]})
        self.assertEqual(jobs.stdout, "")

    def edit(self, old, new):
        path = self.home / ".cime/config_batch.xml"
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new, 1))

    def add_directives(self, *lines, selectors=""):
        directives = "".join(f"<directive>{line}</directive>" for line in lines)
        self.edit("<queues>", f"<directives {selectors}>{directives}</directives>\n<queues>")

    def update(self, partition, change, undo):
        self.execute("scontrol", "update", f"PartitionName={partition}", *change.split())
        undo = ["scontrol", "update", f"PartitionName={partition}", *undo.split()]
        self.addCleanup(subprocess.run, undo, env=dict(self.env), check=True)

    def verdicts(self, result):
        return {t["queue"]: t["verdict"] for t in result["trials"] if t["job"] == "case.run"}

    def watch_sbatch(self, then=""):
        """Logs each call's arguments and script to the file `calls`, and passes it on."""
        real = shutil.which("sbatch")
        self.stand_in("sbatch", f'echo "sbatch $*" >>calls; {then}\ntee -a calls | {real} "$@"')

    def calls(self):
        path = self.folder / "calls"
        return path.read_text() if path.exists() else ""


class Changes(VerifyTest):
    def test_none(self):
        self.assertEqual(self.verify()["diagnostics"], [])

    def test_a_shorter_time(self):
        self.update("work", "MaxTime=6:00:00", "MaxTime=12:00:00")
        self.update("long", "MaxTime=2-00:00:00", "MaxTime=UNLIMITED")
        result = self.verify(status=1)
        self.assert_finds(result, "warning/queue-limit", ">work<", "12:00:00", "allows 06:00:00")
        self.assert_finds(result, "warning/queue-limit", ">long<", "no walltimemax", "48:00:00")
        self.assertEqual(self.verdicts(result)["work"], "stuck")

    def test_other_sizes(self):
        self.update("work", "MaxNodes=6", "MaxNodes=UNLIMITED")
        self.update("long", "Nodes=c[1-3] MinNodes=2", "Nodes=c[1-4] MinNodes=0")
        result = self.verify(status=1)
        self.assert_finds(result, "warning/queue-limit", ">work<", 'write nodemax="6"')
        self.assert_finds(result, "warning/queue-limit", ">long<", "has 3 nodes")
        self.assert_finds(result, "warning/queue-limit", ">long<", "at least 2 nodes")

    def test_a_looser_limit_is_only_a_note(self):
        self.update("debug", "MaxTime=60 MaxNodes=4", "MaxTime=30 MaxNodes=2")
        result = self.verify()
        self.assert_finds(result, "note/queue-limit", ">debug<", "allows 01:00:00")
        self.assert_finds(result, "note/queue-limit", ">debug<", "allows 4 nodes")

    def test_a_new_default(self):
        self.execute("scontrol", "update", "PartitionName=work", "Default=NO")
        self.update("work", "Default=NO", "Default=YES")
        self.update("long", "Default=YES", "Default=NO")
        self.assert_finds(self.verify(), "note/unlisted-queue", ">work<", "partition is 'long'")

    def test_a_partition_goes_down(self):
        self.update("debug", "State=DOWN", "State=UP")
        result = self.verify(status=1)
        self.assert_finds(result, "warning/closed-queue", ">debug<", "DOWN", "--skip-queue")
        self.assertEqual(self.verdicts(result)["debug"], "stuck")
        self.assert_finds(self.verify("--skip-queue=debug"), "note/unchecked", "", "'debug'")

    def test_a_partition_sends_its_jobs_on(self):
        self.update("debug", "State=DRAIN Alternate=work", "State=UP Alternate=")
        self.assert_finds(self.verify(status=1), "warning/other-partition", ">debug<", "'work'")

    def test_a_renamed_partition(self):
        self.env["SLURM_CONF"] = conf["after"]
        result = self.verify(status=1)
        self.assert_finds(result, "error/missing-queue", ">debug<", "did you mean", "debugq")
        self.assert_finds(result, "note/unlisted-queue", "<queues>", "'debugq'")
        found = self.assert_finds(result, "error/job-refused", ">debug<", "invalid partition")
        shown = self.run_printed(found["help"].partition("run: ")[2] + " --format=json")
        self.assertIn('"queue": "debug"', shown.stdout)

    def test_reserved_cores(self):
        self.env["SLURM_CONF"] = conf["after"]
        result = self.verify(status=1)
        self.assert_finds(result, "warning/node-shape", "<MAX_TASKS_PER", "is 64", "value is 56")
        self.assert_finds(result, "note/node-shape", "<MAX_MPITASKS", "is 32", "value is 28")

    def test_features_and_gpus(self):
        for partition, rule, line, fact in [
            ("odd", "missing-feature", "--constraint=fat", "features are: bigmem"),
            ("gpu", "missing-gpu", "a100:4", "have gpu:h100:4"),
            ("mini", "missing-gpu", "--gpus-per-node=4", "have gpu:2"),
        ]:
            with self.subTest(partition):
                self.init("--partition", partition)
                self.assert_sound()
                result = self.verify(status=1, env={"SLURM_CONF": conf["after"]})
                self.assert_finds(result, f"error/{rule}", line, fact)
                self.assertEqual(self.verdicts(result)[partition], "refused")


class Files(VerifyTest):
    def test_a_queue_that_sbatch_is_not_told(self):
        self.edit("<argument>--partition $JOB_QUEUE</argument>", "")
        result = self.verify(status=1)
        self.assert_finds(result, "warning/other-partition", ">debug<", "land in", "'work'")

    def test_each_class_is_tried(self):
        self.add_directives("--licenses=matlab", selectors='COMPSET=".*MMF.*" queue="debug"')
        result = self.verify(status=1)
        (refused,) = (trial for trial in result["trials"] if trial["verdict"] == "refused")
        self.assertIn("Invalid license", refused["reply"])
        self.assertIn("--licenses=matlab", self.run_printed(refused["command"]).stdout)

    def test_the_command_has_the_users_own_flags(self):
        flags = ["--release=e3sm-3.0", "--directive=--comment=mine", "--drop=--exclusive"]
        command = self.verify(*flags)["trials"][0]["command"]
        shown = self.run_printed(command).stdout
        self.assertIn("--release e3sm-3.0", command)
        self.assertIn("--comment=mine", shown)
        self.assertNotIn("--exclusive", shown)

    def test_a_selector_that_no_case_has(self):
        self.add_directives("--mem=0", selectors='complier="gnu"')
        self.assert_finds(self.verify(status=1), "error/unknown-selector", "complier", "compiler")

    def test_a_job_that_is_never_submitted_is_only_noted(self):
        job = """<job name="case.build"><prereq>False</prereq><runtime_parameters>
            <task_count>1</task_count><walltime>20:00:00</walltime></runtime_parameters></job>"""
        job += '<job name="case.run"/><job name="post"><prereq>case.any()[0]</prereq></job>'
        jobs = f'<workflow_jobs id="default">{job}</workflow_jobs>'
        self.write("w.xml", f"<config_workflow>{jobs}</config_workflow>")
        result = self.verify("--config=w.xml")
        self.assert_finds(result, "note/unchecked", "", "case.build")
        self.assertEqual({trial["job"] for trial in result["trials"]}, {"case.run", "post"})
        (trial,) = self.verify("--config=w.xml", "--job=case.build", status=None)["trials"]
        self.assertEqual(trial["job"], "case.build")

    def test_the_primary_job_must_be_tried(self):
        for queue in self.queues():
            self.edit(f">{queue}<", f' jobname="case.st_archive">{queue}<')
        self.assert_finds(self.verify(status=1), "warning/unchecked", "", "case.run")

    def test_limits_in_tasks(self):
        self.edit('nodemax="2"', 'jobmin="40" jobmax="96"')
        self.assert_finds(self.verify(status=1), "warning/queue-limit", ">debug<", 'jobmax="64"')

    def test_formats(self):
        self.edit('nodemax="2"', 'nodemax="3"')
        text = self.batchcfg("verify", "--machine=pipit", status=1).stdout
        self.assertRegex(text, r"config_batch.xml:\d+:\d+: warning: the queue 'debug'")
        self.assertIn("4 of 4 test jobs accepted", text)
        (line,) = self.lines("verify", "--machine=pipit", "--format=github", status=1)
        self.assertRegex(line, r"^::warning file=.*config_batch.xml,line=\d+")

    def test_no_submit_command(self):
        self.edit("<batch_submit>sbatch</batch_submit>", "")
        self.assert_finds(self.verify(status=1), "error/missing-setting", "", "batch_submit")


class OneCase(VerifyTest):
    def test_accepted(self):
        self.edit('nodemax="2"', 'nodemax="3"')  # which is not this case's concern
        (line,) = self.lines("verify", "--machine=pipit", "--ntasks=96")
        self.assertRegex(line, r"on 3 nodes .* accepted.* start at \d{4}-.* partition work")

    def test_refused(self):
        result = self.verify("--ntasks=-9", status=1)
        self.assertEqual(len(result["trials"]), 1)
        self.assert_finds(result, "error/job-refused", ">work<", "not available", "has 8 nodes")

    def test_accepted_but_never_started(self):
        result = self.verify("--queue=debug", "--walltime=01:00:00", status=1)
        self.assert_finds(result, "error/job-stuck", ">debug<", "allows 00:30:00")
        self.assertIsNone(result["trials"][0]["start"])

    def test_each_distinct_job_of_a_suite(self):
        shutil.copytree(FIXTURES / "checkout", self.folder / "model")
        batch = self.folder / "model/cime_config/machines/config_batch.xml"
        text = batch.read_text().replace(">regular<", ">work<")
        batch.write_text(text.replace("--qos $JOB_PRIORITY", "--job-name $CASE"))
        tests = [f"{name}.c4_c4.Weather" for name in ("SMS_P8", "ERS_P8", "SMS_P24", "SMS_P72")]
        suites = {"mine": {"time": "00:20:00", "tests": tests}}
        self.write("model/cime_config/tests.py", f"_TESTS = {suites}")
        suite = ["verify", "--srcroot=model", "--machine=kelp", "--suite=mine", "--no-user-config"]
        trials = self.json(*suite, status=1)["trials"]
        self.assertEqual(
            [(trial["num_nodes"], trial["verdict"]) for trial in trials],
            [(1, "accepted"), (3, "accepted"), (9, "refused")],
        )
        self.assertIn("TEST_NAME=SMS_P72.c4_c4.Weather.kelp_gnu", trials[2]["command"])
        trials = self.json(*suite, "--max-trials=2", status=1)["trials"]
        self.assertEqual(trials[2]["verdict"], "untried")

    def test_a_case_directory(self):
        result = self.json("verify", "--caseroot", FIXTURES / "case", status=1)
        self.assertTrue(result["one_case"])
        self.assertEqual(
            [trial["job"] for trial in result["trials"]], ["case.run", "case.st_archive"]
        )
        self.assertEqual(result["trials"][0]["verdict"], "refused")
        self.assertIn("--caseroot", result["trials"][0]["command"])

    def test_batch_arguments_reach_sbatch(self):
        job = ["verify", "--machine=pipit", "--nodes=2", "--queue=work"]
        self.assertEqual(self.json(*job)["trials"][0]["verdict"], "accepted")
        trial = self.json(*job, "-a=--reservation=absent", status=1)["trials"][0]
        self.assertEqual((trial["verdict"], trial["num_nodes"]), ("refused", 2))
        self.assertIn("reservation", trial["reply"])

    def test_the_command_gives_the_values_that_were_tried(self):
        case = ["--caseroot", FIXTURES / "case", r"--set=NTASKS=8,NTASKS_OCN=2,NOTE=a\,NTASKS=1"]
        command = self.json("verify", *case, status=1)["trials"][0]["command"]
        self.assertIn(r"'NOTE=a\,NTASKS=1'", command)
        self.assertIn('"total_tasks": 18', self.run_printed(f"{command} --format=json").stdout)

    def test_a_job_that_the_case_would_not_submit(self):
        result = self.json("verify", "--caseroot", FIXTURES / "case", "--set=DOUT_S=off", status=1)
        self.assertEqual([trial["job"] for trial in result["trials"]], ["case.run"])
        self.assert_finds(result, "note/unchecked", "", "case.st_archive", "is false")

    def test_an_ensemble_is_one_case(self):
        result = self.verify("--ninst=2", "--multi-driver")
        self.assertEqual([trial["num_nodes"] for trial in result["trials"]], [2])

    def test_an_answer_about_another_queue_is_no_pass(self):
        self.assert_finds(
            self.verify("--queue=gold", status=1), "warning/unknown-queue", "", "gold"
        )

    def test_nodes_that_are_too_small_for_the_threads(self):
        self.update("work", "Nodes=c[1-8],f[1-2]", "Nodes=c[1-8]")
        result = self.verify("--ntasks=16", "--nthreads=4", status=1)
        self.assert_finds(result, "warning/node-shape", ">work<", "64 threads", "16 CPUs")

    def test_the_environment_counts(self):
        env = {"SBATCH_CONSTRAINT": "none", "SLURM_EXIT_ERROR": "0", "SLURM_TIME_FORMAT": "%H"}
        result = self.verify("--ntasks=1", status=1, env=env)
        self.assert_finds(result, "error/job-refused", "", "Invalid feature")
        self.assert_finds(result, "note/unchecked", "", "SBATCH_CONSTRAINT")


class Safety(VerifyTest):
    """After each test, the controller must have no job."""

    def test_a_wrapper_is_not_called(self):
        self.stand_in("wrapper", "touch ran")
        self.edit(">sbatch<", ">wrapper<")
        self.assert_finds(self.verify(), "note/unchecked", "wrapper", "is not called")
        self.assertFalse((self.folder / "ran").exists())

    def test_arguments_that_are_never_passed(self):
        self.write("job.sh", "#!/bin/sh\ntouch ran\n")
        self.watch_sbatch()
        for text in (
            "--wrap true",
            "--wra=true",
            "job.sh",
            "-- job.sh",
            ": -N1",
            "-J :",
            "-H job.sh",
        ):
            with self.subTest(text):
                self.start_afresh()
                self.edit("<submit_args>", f"<submit_args><argument>{text}</argument>")
                result = self.verify(status=1)
                self.assertEqual(set(self.verdicts(result).values()), {"untried"})
                self.assertEqual(self.calls(), "")

    def test_directives_that_are_never_passed(self):
        for text in ("--wrap=true", "hetjob"):
            self.start_afresh()
            self.add_directives(text)
            self.assertEqual(set(self.verdicts(self.verify(status=1)).values()), {"untried"})

    def test_no_text_reaches_a_shell(self):
        self.watch_sbatch()
        for text in ("-J $(touch${IFS}ran)", "-J a;touch${IFS}ran", "-J `>ran`", "-J $SHELL{>ran}"):
            self.edit("<submit_args>", f"<submit_args><argument>{text}</argument>")
            self.assert_finds(
                self.verify(status=1), "warning/unchecked", "", "no job could be tried"
            )
            self.edit(f"<argument>{text}</argument>", "")
        self.assertFalse((self.folder / "ran").exists())

    def test_a_snippet_leaves_the_rest_checked(self):
        self.add_directives("--comment=$SHELL{touch ran}", selectors='queue="debug"')
        self.edit('nodemax="2"', 'nodemax="1"')
        result = self.verify()
        self.assertEqual(self.verdicts(result)["debug"], "untried")
        self.assert_finds(result, "note/unchecked", ">debug<", "$SHELL")
        self.assert_finds(result, "note/queue-limit", ">debug<", "allows 2 nodes")
        self.assertFalse((self.folder / "ran").exists())

    def test_sbatch_gets_the_real_lines_and_no_command(self):
        self.watch_sbatch()
        command = '<directives><directive prefix="">touch ran</directive></directives>'
        self.edit("<queues>", command + "<queues>")
        self.verify("--queue=debug")
        plan = self.plan("--queue=debug")
        lines = [line["text"] for line in plan["directives"][:-1]]
        first = " ".join(["sbatch", "--test-only", *plan["submit_args"]])
        self.assertEqual(self.calls().splitlines(), [first, "#!/bin/sh", *lines])


class Kindness(VerifyTest):
    def test_the_cap(self):
        self.watch_sbatch()
        result = self.verify("--max-trials=2")
        self.assertEqual(self.calls().count("sbatch --test-only"), 2)
        self.assert_finds(result, "note/unchecked", "", "2 test jobs", "of 2 calls", "--max-trials")

    def test_a_call_that_hangs_is_the_last(self):
        self.watch_sbatch(then="exec sleep 60")
        done = self.batchcfg("verify", "--machine=pipit", "--timeout=2", status=2)
        self.assertEqual(self.calls().count("sbatch"), 1)
        self.assert_holds(done.stderr, "no reply within 2 seconds", "--timeout")
        self.assertIn("4 untried", done.stdout)

    def test_progress_is_for_terminals(self):
        self.assertEqual(self.batchcfg("verify", "--machine=pipit").stderr, "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [BATCHCFG, "verify", "--machine=pipit"]
        subprocess.run(command, env=self.env, stdout=subprocess.PIPE, stderr=terminal, check=True)
        shown = b""
        os.write(terminal, b"end")
        while not shown.endswith(b"end"):
            shown += os.read(screen, 4096)
        self.assertIn(b"asking sbatch: 4 of 4", shown)


class NoCluster(VerifyTest):
    def assert_one_message(self, words, env):
        for command in (["verify", "--machine=pipit"], ["init", "--machine=x", "-o", "port"]):
            done = self.assert_refused(command, words, status=2, env=env)
            self.assertEqual(done.stderr.count("[no-") + done.stderr.count("[other-"), 1)

    def test_no_slurm(self):
        self.assert_one_message("there is no Slurm here", {"PATH": str(self.folder)})

    def test_another_scheduler_on_the_host(self):
        self.write("bsub", "#!/bin/sh\n", executable=True)
        self.assert_one_message("this host has bsub", {"PATH": str(self.folder)})

    def test_another_scheduler_in_the_file(self):
        for machine, name in [("derecho", "'pbs'"), ("generic-lsf", "'lsf'")]:
            self.assert_refused(["verify", "--machine", machine], name, "only Slurm", status=2)

    def test_a_controller_that_is_down(self):
        stopped = start_cluster("MessageTimeout=1\nNodeName=n1\nPartitionName=p Nodes=n1\n")
        self.execute(SANDBOX, "stop", Path(stopped).parent)
        self.assert_one_message("controller does not answer", {"SLURM_CONF": stopped})
