"""Workflows and submission, against stand-ins for the schedulers' commands."""

import fcntl
import json
import os
import signal
import subprocess

from sites import AWKWARD, SiteTest, pick, sets
from support import BATCHCFG, HANG_SECONDS

SLURM = ["submit", "--machine=pm-cpu", "--project=p", "--set=DOUT_S=on"]
LSF = ["submit", "--machine=summit", "--project=p", "--set=DOUT_S=on"]
PBS = ["submit", "--machine=derecho", "--project=p", "--set=DOUT_S=on"]

# The replies and statuses are those of OpenPBS 23.06, with Derecho's queues.
QSUB = """
refuse() { echo "qsub: $2" >&2; exit "$1"; }
while getopts A:l:q:v:W:z option; do
    case $option:$OPTARG in
    q:main | q:develop | q:preempt | l:job_priority=* | l:select=*) ;;
    q:*) refuse 170 "Unknown queue" ;;
    l:walltime=[1-9]??:*) refuse 188 "Job violates queue and/or server resource limits" ;;
    l:walltime=*) ;;
    l:ngpus=*)
        refuse 5 '"-lresource=" cannot be used with "select" or "place", resource is: ngpus' ;;
    l:*) refuse 187 "Unknown resource Resource_List.${OPTARG%%=*}" ;;
    W:group_list=*) refuse 197 "Bad GID for job execution" ;;
    z:*) exit ;;
    esac
done
echo "$id.desched1"
"""


class SubmitTest(SiteTest):
    def setUp(self):
        super().setUp()
        self.scheduler("sbatch", 'echo "Submitted batch job $id"')
        self.scheduler("qsub", QSUB)
        self.scheduler(
            "bsub",
            'cat >"$HOME/input.$id"; echo "Project has 99 hours left"\n'
            'echo "Job <$id> is submitted to default queue <normal>."',
        )

    def scheduler(self, name, reply):
        """Numbers its jobs from 101, and keeps the arguments of each."""
        self.stand_in(
            name,
            'id=101; while [ -e "$HOME/call.$id" ]; do id=$((id + 1)); done\n'
            f'printf "%s\\n" "$@" >"$HOME/call.$id"\n{reply}',
        )

    def calls(self):
        return [path.read_text().splitlines() for path in sorted(self.home.glob("call.*"))]

    def submitted(self, *args):
        return [job["job"] for job in self.json(*args)["jobs"]]


class Schedulers(SubmitTest):
    def test_slurm(self):
        self.assertEqual(self.lines(*SLURM), ["case.run 101", "case.st_archive 102"])
        self.assertEqual(
            [" ".join(call) for call in self.calls()],
            [
                f"--time 00:30:00 -q regular --account p {self.folder}/.case.run --resubmit",
                "--time 00:20:00 -q regular --account p --dependency=afterok:101 "
                f"{self.folder}/case.st_archive --resubmit",
            ],
        )

    def test_lsf_reads_the_script_from_its_input(self):
        self.assertEqual(self.lines(*LSF), ["case.run 101", "case.st_archive 102"])
        self.assertEqual(
            self.calls()[1][6:], ["-w", "done(101)", "-env", "all, ARGS_FOR_SCRIPT=--resubmit"]
        )
        self.assertIn("#BSUB -J run.case\n", (self.home / "input.101").read_text())

    def test_pbs(self):
        self.assertEqual(self.lines(*PBS)[0], "case.run 101.desched1")
        self.assertEqual(
            self.calls()[1][-5:-1],
            ["-W", "depend=afterok:101.desched1", "-v", "ARGS_FOR_SCRIPT=--resubmit"],
        )

    def test_two_dependencies(self):
        for args, dependency in [
            (SLURM, "--dependency=afterok:77:0"),
            ([*SLURM, "--allow-fail"], "--dependency=afterany:77:0"),
            ([*PBS, "--allow-fail"], "depend=afterany:77:0"),
            (LSF, "'done(77) && done(0)'"),
            ([*LSF, "--allow-fail"], "'ended(77) && ended(0)'"),
        ]:
            with self.subTest(args):
                self.assertIn(dependency, self.lines(*args, "--dry-run", "--prereq=77")[-1])

    def test_mail(self):
        mail = ["--dry-run", "--mail-user=me@example.org", "--mail-type=begin", "-M", "fail"]
        for args, flags in [
            (SLURM, " --mail-user me@example.org --mail-type begin,fail "),
            (PBS, " -M me@example.org -m ba "),
            (LSF, " -u me@example.org -B -Ne "),
        ]:
            self.assertIn(flags, self.lines(*args, *mail)[1])

    def test_mail_from_the_users_settings(self):
        self.write(self.home / ".cime/config", "[main]\nMAIL_USER=me\nMAIL_TYPE=end\n")
        self.assertIn(" --mail-user me --mail-type end ", self.lines(*SLURM, "--dry-run")[1])

    def test_batch_arguments_are_split_but_never_expanded(self):
        self.batchcfg(*SLURM, "-a=--gpu-bind=none", "-a", "--comment 'a b' $(id)")
        self.assertEqual(self.calls()[0][6:10], ["--gpu-bind=none", "--comment", "a b", "$(id)"])

    def test_projects_and_folders_stay_text(self):
        for name in AWKWARD:
            with self.subTest(name):
                (self.folder / name).mkdir()
                self.batchcfg(*SLURM, "--only-job", "--project", name, cwd=self.folder / name)
                script = f"{self.folder}/{name}/.case.run"
                self.assertEqual(self.calls()[-1][4:], ["--account", name, script])
        self.assertEqual(list(self.folder.rglob("x")), [])

    def test_a_remote_submit_command_keeps_its_words(self):
        self.site("<batch_submit>ssh login cd $CASEROOT ; sbatch</batch_submit>")
        self.stand_in("ssh", 'shift; exec sh -c "$*"')
        (self.folder / "a b").mkdir()
        self.batchcfg(
            "submit",
            *self.SITE,
            "--only-job",
            "-a",
            "-J 'c d'",
            *sets(CASEROOT="a b"),
            "--template",
            self.write("t", "{{ batchdirectives }}"),
        )
        self.assertEqual(self.calls(), [["-J", "c d", f"{self.folder}/a b/.case.run"]])


class Failures(SubmitTest):
    def test_a_later_job_is_refused(self):
        self.scheduler("sbatch", '[ $id = 101 ] || { echo "QOS limit" >&2; exit 1; }; echo $id')
        done = self.batchcfg(*SLURM, status=1)
        self.assertEqual(done.stdout, "case.run 101\n")
        self.assert_holds(done.stderr, "case.st_archive was refused", "QOS limit", "case.run (101)")

    def test_the_id_cannot_be_read(self):
        self.scheduler("sbatch", "echo Thank you")
        self.assert_refused(SLURM, "may be queued all the same", "Thank you")
        self.assertEqual(len(self.calls()), 1)

    def test_a_warning_beside_the_id(self):
        self.scheduler("sbatch", 'echo "Submitted batch job $id"; echo "maintenance at 12" >&2')
        self.assertEqual(self.lines(*SLURM)[0], "case.run 101")

    def test_a_banner_is_not_the_id(self):
        for reply in [
            'echo "Submitted batch job $id"; echo "quota 5000" >&2',
            'echo "Submitted batch job $id"; echo "quota 5000"',
            'echo "quota 5000"; echo "Submitted batch job $id" >&2',
            'echo $id; echo "quota 5000" >&2',
        ]:
            with self.subTest(reply):
                self.scheduler("sbatch", reply)
                first = str(101 + len(self.calls()))
                self.assertEqual(self.json(*SLURM)["jobs"][0]["id"], first)
                self.assertIn(f"--dependency=afterok:{first}", self.calls()[-1])

    def test_a_lost_answer_is_not_a_refusal(self):
        for reply in [
            "echo 'sbatch: error: Socket timed out on send/recv operation' >&2; exit 1",
            "echo 'quota 5000' >&2; kill -KILL $$",
            "exit 255",
        ]:
            with self.subTest(reply):
                self.scheduler("sbatch", reply)
                done = self.assert_refused(SLURM, "case.run may be queued", "look at the queue")
                self.assertNotIn("refused", done.stderr)

    def test_an_id_before_a_failure_is_reported(self):
        self.scheduler("sbatch", 'echo "Submitted batch job $id"; exit 1')
        done = self.batchcfg(*SLURM, status=1)
        self.assertEqual((done.stdout, len(self.calls())), ("case.run 101\n", 1))

    def test_a_host_that_ignores_its_children(self):
        host = ["env", "--ignore-signal=CHLD", BATCHCFG]
        self.assertEqual(self.execute(*host, *SLURM).stdout.split()[1], "101")
        self.scheduler("sbatch", "echo 'error: at most 12' >&2; exit 1")
        self.assertIn("was refused", self.execute(*host, *SLURM, status=1).stderr)

    def test_the_submit_command_is_not_installed(self):
        self.assert_refused(LSF, "bsub", "not found", env={"PATH": str(self.home)})

    def test_bad_options_write_and_queue_nothing(self):
        for args, message in [
            (["--prereq=1;id"], "not a job id"),
            (["--mail-type=ned"], "did you mean 'end'?"),
            (["--mail-user=a\nb"], "newline"),
            (["-a", "'open"], "unmatched quote"),
            (["--skip-job=case.archive"], "case.st_archive"),
            (["--queue=debgu", "--strict"], "debug"),
        ]:
            with self.subTest(args):
                self.assert_refused([*SLURM, *args], message)
        self.assertEqual((self.calls(), os.listdir(self.folder)), ([], []))


class Ids(SubmitTest):
    def test_they_outlive_a_failing_stdout(self):
        for format_, to in (("text", "/dev/full"), ("json", "/dev/full"), ("text", "&-")):
            command = ["sh", "-c", f'"$@" >{to}', "sh", BATCHCFG, *SLURM, "--format", format_]
            done = self.execute(*command, status=2)
            last = 100 + len(self.calls())
            self.assert_holds(done.stderr, f"case.run {last - 1}", f"case.st_archive {last}")

    def test_a_wait_for_the_lock_is_announced(self):
        with (self.folder / ".batchcfg.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            process = subprocess.Popen(
                [BATCHCFG, *SLURM],
                cwd=self.folder,
                env=self.env,
                text=True,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
            self.assertIn("waiting for another submission", process.stderr.readline())
            self.assertEqual(self.calls(), [])
        self.assertIn("case.run 101", process.communicate(timeout=HANG_SECONDS)[0])

    def test_qsub_refuses_with_a_high_status(self):
        for args, reply in [
            (["--set=JOB_QUEUE=new"], "Unknown queue"),
            (["--set=JOB_QUEUE=main", "--walltime=200:00:00"], "violates queue"),
            (["-a=-l colour=red"], "Unknown resource Resource_List.colour"),
            (["-a=-W group_list=other"], "Bad GID"),
            (["-a=-l ngpus=1"], "resource is: ngpus"),
        ]:
            with self.subTest(reply):
                self.assert_refused([*PBS, "--rewrite-scripts", *args], "was refused", reply)

    def test_qsub_cannot_connect(self):
        reply = "Connection refused\nqsub: cannot connect to server desched1 (errno=15010)"
        self.scheduler("qsub", f'echo "{reply}" >&2; exit 162')
        self.assert_refused(PBS, "was refused", "cannot connect")

    def test_qsub_is_told_to_keep_the_id_to_itself(self):
        self.assert_refused([*PBS, "-a=-z"], "case.run", "id")
        self.assertEqual(len(self.calls()), 1)


class Signals(SubmitTest):
    def start(self, *args):
        process = subprocess.Popen(
            ["env", "--default-signal=INT", BATCHCFG, *SLURM, *args],
            env=self.env,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.addCleanup(process.kill)
        return process

    def test_one_that_comes_while_the_submit_command_runs(self):
        os.mkfifo(self.home / "gate")
        self.scheduler("sbatch", 'cat "$HOME/gate"; echo "Submitted batch job $id"')
        for number, job in ((signal.SIGINT, "101"), (signal.SIGTERM, "102")):
            process = self.start("--format=json")
            with (self.home / "gate").open("w"):
                process.send_signal(number)
            output, errors = process.communicate(timeout=HANG_SECONDS)
            self.assertEqual([each["id"] for each in json.loads(output)["jobs"]], [job])
            self.assertIn("case.st_archive is not queued", errors)
            self.assertEqual(process.returncode, -number)

    def test_ids_come_as_they_arrive_and_a_hung_command_is_given_up(self):
        os.mkfifo(self.home / "gate")
        self.scheduler("sbatch", '[ $id = 101 ] || { cat "$HOME/gate"; sleep 600; }; echo $id')
        process = self.start()
        self.assertEqual(process.stdout.readline(), "case.run 101\n")
        (self.home / "gate").write_text("")
        process.terminate()
        self.assertIn("case.st_archive may be queued", process.communicate(timeout=HANG_SECONDS)[1])
        self.assertNotIn(".batchcfg.lock", os.listdir(self.folder))


class Scripts(SubmitTest):
    def test_a_dry_run_touches_nothing(self):
        self.assertEqual([job["id"] for job in self.json(*SLURM, "--dry-run")["jobs"]], ["0", "1"])
        self.assertEqual((self.calls(), os.listdir(self.folder)), ([], []))


def job(name, content=""):
    return f'<job name="{name}"><template>template</template>{content}</job>'


class Workflows(SubmitTest):
    def workflows(self, **jobs):
        """Each value is a workflow's attributes and its content."""
        self.site()
        self.write("site/template", "#!/bin/sh\n{{ batchdirectives }}\n")
        text = "".join(
            f'<workflow_jobs id="{name}" {attributes}>{content}</workflow_jobs>'
            for name, (attributes, content) in jobs.items()
        )
        self.write("site/config_workflow.xml", f"<config_workflow>{text}</config_workflow>")

    def with_prereq(self, prereq):
        self.workflows(default=("", job("case.run") + job("post", f"<prereq>{prereq}</prereq>")))

    def test_choosing_jobs(self):
        for args, jobs in [
            (["--only-job"], ["case.run"]),
            (["--only-job", "case.st_archive"], ["case.st_archive"]),
            (["--job=case.st_archive"], ["case.st_archive"]),
            (sets(DOUT_S="off"), ["case.run"]),
            (sets(TEST="on"), ["case.run", "case.st_archive"]),
        ]:
            with self.subTest(args):
                self.assertEqual(self.submitted(*SLURM, *args), jobs)

    def test_a_test_case_runs_case_test(self):
        self.workflows(default=("", job("case.run") + job("case.test")))
        self.assertEqual(self.submitted("submit", *self.SITE), ["case.run"])
        self.assertEqual(self.submitted("submit", *self.SITE, *sets(TEST=1)), ["case.test"])

    def test_prepend_append_and_dependencies(self):
        self.workflows(
            default=("", job("case.run")),
            more=('prepend="default" append="last"', job("post")),
            last=("", job("end", "<dependency>(case.run or absent) and post</dependency>")),
        )
        jobs = self.submitted("submit", *self.SITE, "--workflow=more")
        self.assertEqual(jobs, ["case.run", "post", "end"])
        self.assertEqual(self.calls()[2][0], "--dependency=afterok:101:102")

    def test_a_cycle(self):
        self.workflows(default=('prepend="default"', job("case.run")))
        self.assert_unresolved([], "cycle")

    def test_the_machines_parameters_outrank_the_plain_ones(self):
        sizes = (
            '<runtime_parameters MACH="kelp"><task_count>6</task_count>'
            "<tasks_per_node>2</tasks_per_node></runtime_parameters>"
            "<runtime_parameters><task_count>1</task_count></runtime_parameters>"
        )
        self.workflows(default=("", job("case.run") + job("post", sizes)))
        self.assertEqual(pick(self.plan("--job=post"), "total_tasks", "num_nodes"), (6, 3))

    def test_prerequisites_are_evaluated(self):
        for prereq, holds in [
            ("$STOP_N % 5 == 0 and not $DEBUG", True),
            ("$STOP_N + 1 &lt; 11 or $DEBUG", False),
            ("'$COMPILER' == 'gnu'", True),
        ]:
            with self.subTest(prereq):
                self.with_prereq(prereq)
                jobs = self.submitted("submit", *self.SITE, *sets(STOP_N=10))
                self.assertEqual("post" in jobs, holds)

    def test_a_prerequisite_that_lacks_a_variable(self):
        self.with_prereq("$STOP_N > 1")
        self.assert_refused(["submit", *self.SITE], "--set STOP_N=")

    def test_python_is_never_guessed(self):
        self.with_prereq("os.path.exists('X')")
        args = ["submit", *self.SITE]
        self.assert_refused(args, "--include-job post", "--skip-job post")
        self.assertEqual(self.calls(), [])
        self.assertEqual(self.submitted(*args, "--include-job=post"), ["case.run", "post"])
        self.assertEqual(self.submitted(*args, "--skip-job=post"), ["case.run"])
