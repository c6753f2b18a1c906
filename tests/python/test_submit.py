"""Scripts and submission, against a stand-in for sbatch."""

import os
import shlex
import signal
from concurrent.futures import ThreadPoolExecutor

import batchcfg
from batchcfg import Document
from fixtures import SCREAM, PackageTest, command_says, rules

SBATCH = """\
id=101; while [ -e "$HOME/call.$id" ]; do id=$((id + 1)); done
touch "$HOME/call.$id"
%s
echo "Submitted batch job $id"
"""


def ids(submission):
    return [job.id for job in submission.jobs]


class ScriptTest(PackageTest):
    def test_a_script_is_what_the_command_prints(self):
        script, printed = self.site.script(SCREAM), command_says("script", SCREAM)
        self.assertEqual(
            (script.job, script.name, str(script)), (printed["job"], ".case.run", printed["script"])
        )

    def test_a_template_in_memory(self):
        template = Document("mine", "#!/bin/sh\n{{ batchdirectives }}\necho {{ num_nodes }}\n")
        script = self.site.script(SCREAM, template_file=template, directives=["--comment=hi"])
        self.assertIn("#SBATCH --comment=hi\n", script.text)
        self.assertTrue(script.text.endswith("\necho 4\n"))

    def test_a_script_is_saved_but_not_onto_its_template(self):
        template = self.write("template", "#!/bin/sh\n{{ batchdirectives }}\n")
        script = self.site.script(SCREAM, template_file=template)
        script.write(self.home / "run.sh")
        self.assertEqual((self.home / "run.sh").read_text(), script.text)
        self.assertTrue(os.access(self.home / "run.sh", os.X_OK))
        self.assertRaisesRegex(batchcfg.FileError, "is the template", script.write, template)
        self.assertIn("{{", template.read_text())

    def test_a_file_that_cannot_be_written(self):
        self.assertRaises(batchcfg.FileError, batchcfg.write_file, self.home / "no/such", "text")


class SubmitTest(PackageTest):
    def setUp(self):
        super().setUp()
        self.case = {**SCREAM, "PROJECT": "p", "CASEROOT": self.home, "DOUT_S": "on"}
        self.stand_in("sbatch", SBATCH % "")

    def handle(self, number, handler):
        self.addCleanup(signal.signal, number, signal.signal(number, handler))

    def assert_stops_after_one_job(self, kind, **options):
        with self.assertRaises(kind) as caught:
            self.site.submit(self.case, **options)
        self.assertEqual(ids(caught.exception.submission), ["101"])
        self.assertEqual([path.name for path in self.home.glob("call.*")], ["call.101"])
        return caught.exception

    def test_each_job_is_reported_as_it_is_queued(self):
        seen = []

        def on_queued(job):
            seen.append((job, len(list(self.home.glob("call.*")))))

        submission = self.site.submit(self.case, on_queued=on_queued)
        self.assertEqual(ids(submission), ["101", "102"])
        self.assertEqual(seen, list(zip(submission.jobs, (1, 2))))
        self.assertEqual(submission.jobs[0].script, str(self.home / ".case.run"))

    def test_a_dry_run_is_what_the_command_prints(self):
        options = {"prereq": 7, "mail_user": "me", "mail_types": ["begin", "fail"]}
        jobs = self.site.submit(self.case, dry_run=True, allow_fail=True, **options).jobs
        flags = "--dry-run --allow-fail --prereq=7 --mail-user=me --mail-type=begin,fail"
        printed = command_says("submit", self.case, *flags.split())
        self.assertEqual([vars(job) for job in jobs], printed["jobs"])
        self.assertEqual([path.name for path in self.home.iterdir()], ["bin"])

    def test_each_argument_stays_one_word(self):
        for arguments in (["--comment=it's $x y"], '--comment="it\'s $x y"'):
            (job,) = self.site.submit(self.case, batch_args=arguments, only_job=True).jobs
            self.assertIn("--comment=it's $x y", shlex.split(job.command))

    def test_a_refusal_keeps_the_earlier_ids(self):
        self.stand_in("sbatch", SBATCH % '[ $id = 101 ] || { rm "$HOME/call.$id"; exit 1; }')
        self.assertIn("case.run (101)", str(self.assert_stops_after_one_job(batchcfg.InvalidError)))

    def test_a_failure_before_any_job(self):
        with self.assertRaises(batchcfg.InvalidError) as caught:
            self.site.submit({"MACH": "nowhere"})
        self.assertEqual(caught.exception.submission.jobs, ())

    def test_the_caller_may_cancel(self):
        seen = []
        error = self.assert_stops_after_one_job(
            batchcfg.InvalidError, on_queued=seen.append, is_cancelled=lambda: seen
        )
        self.assertIn("interrupted", rules(error.diagnostics))

    def test_an_exception_in_on_queued_is_raised(self):
        error = self.assert_stops_after_one_job(ZeroDivisionError, on_queued=lambda job: 1 / 0)
        self.assertIn("case.run (101)", str(error.__cause__))

    def test_so_is_one_for_the_last_job(self):
        self.assert_stops_after_one_job(
            ZeroDivisionError, on_queued=lambda job: 1 / 0, only_job=True
        )

    def test_so_is_one_in_is_cancelled(self):
        seen = []
        self.assert_stops_after_one_job(
            ZeroDivisionError, on_queued=seen.append, is_cancelled=lambda: seen and 1 / 0
        )

    def test_ctrl_c_waits_for_the_id(self):
        self.handle(signal.SIGINT, signal.default_int_handler)
        self.stand_in("sbatch", SBATCH % (f"kill -INT {os.getpid()}; sleep 0.15\n" * 2))
        seen = []
        error = self.assert_stops_after_one_job(KeyboardInterrupt, on_queued=seen.append)
        self.assertEqual(tuple(seen), error.submission.jobs)
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)

    def test_ctrl_c_lets_a_callback_finish(self):
        self.handle(signal.SIGINT, signal.default_int_handler)
        seen = []

        def on_queued(job):
            signal.raise_signal(signal.SIGINT)
            seen.append(job.id)

        self.assert_stops_after_one_job(KeyboardInterrupt, on_queued=on_queued)
        self.assertEqual(seen, ["101"])

    def test_only_a_handler_that_raises_stops_it(self):
        caught = []
        self.handle(signal.SIGUSR1, lambda number, frame: caught.append(number))
        self.stand_in("sbatch", SBATCH % f"kill -USR1 {os.getpid()}")
        self.assertEqual(ids(self.site.submit(self.case)), ["101", "102"])
        self.assertEqual(caught, [signal.SIGUSR1] * 2)

    def test_threads_may_submit(self):
        with ThreadPoolExecutor() as pool:
            submissions = list(pool.map(self.site.submit, [self.case] * 2))
        self.assertCountEqual(map(ids, submissions), [["101", "102"], ["103", "104"]])
