"""The script that is queued is the one that was resolved."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

from sites import directives, rules, sets
from support import FIXTURES
from test_submit import SubmitTest

NODE = ["--machine=generic-slurm", *sets(CORES_PER_NODE=8, THREADS_PER_CORE=1)]
SUBMIT = ["submit", *NODE, "--only-job"]
BY_HAND = "#SBATCH --reservation=mine"
REPLY = "echo Submitted batch job $id"


class ScriptTest(SubmitTest):
    def setUp(self):
        super().setUp()
        self.script = self.folder / ".case.run"
        self.scheduler("sbatch", 'for last; do :; done; cp "$last" "$HOME/queued"; ' + REPLY)

    def queued(self):
        return (self.home / "queued").read_text()

    def edit(self, old="#!/bin/bash", new=f"#!/bin/bash\n{BY_HAND}"):
        self.assertIn(old, self.script.read_text())
        self.script.write_text(self.script.read_text().replace(old, new))

    def assert_never_queued(self, args, *parts, **options):
        """A dry run refuses it too, and neither changes the folder."""
        before = self.calls(), sorted(self.folder.rglob("*"))
        self.assert_refused([*args, "--dry-run"], *parts, **options)
        self.assert_refused(args, *parts, **options)
        self.assertEqual((self.calls(), sorted(self.folder.rglob("*"))), before)


class OurOwn(ScriptTest):
    def test_an_ensemble_in_turn(self):
        for name in "aba":
            case = [f"--case={name}", f"--exe=./{name}.sh"]
            self.assertEqual(rules(self.json(*SUBMIT, *case, "--strict")), [])
            whole = self.batchcfg("script", *NODE, *case).stdout
            self.assertEqual(self.queued(), whole.replace("#SBATCH --time 01:00:00\n", ""))
        self.assertEqual(sorted(os.listdir(self.folder)), [".case.run", ".case.run.batchcfg"])

    def test_an_ensemble_at_once(self):
        self.stand_in("sbatch", 'for last; do :; done; sleep 0.1; cp "$last" "$HOME/$N"; echo 1')

        def submit(name):
            self.batchcfg(*SUBMIT, f"--exe=./{name}.sh", env={"N": name})
            return (self.home / name).read_text().split()[-1]

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(submit, "abcd")), [f"./{name}.sh" for name in "abcd"])

    def test_a_directive_that_left_the_file(self):
        args = ["submit", *self.SITE, "--only-job", "--strict", *sets(MPI_RUN_COMMAND="run")]
        for lines in (["--exclusive", "--nice"], ["--nice"]):
            self.site(directives("-p normal", "-t 60", *lines))
            self.batchcfg(*args)
            self.assertEqual("--exclusive" in self.queued(), "--exclusive" in lines)

    def test_a_relative_folder(self):
        (self.folder / "runs").mkdir()
        self.batchcfg(*SUBMIT, *sets(CASEROOT="runs"))
        self.assertIn(f"\ncd {self.folder}/runs\n", self.queued())

    def test_a_template_from_a_pipe(self):
        self.batchcfg(*SUBMIT, "--template=/dev/stdin", stdin="{{ batchdirectives }}\necho piped")
        self.assertIn("echo piped", self.queued())

    def test_a_percent_sign_is_not_dropped_silently(self):
        for command in (SUBMIT, ["script", *NODE], ["resolve", *NODE]):
            self.assertIn("'50%' holds a %", self.batchcfg(*command, "--case=50%").stderr)
        self.assertIn("#SBATCH --job-name=run.ab", self.lines("resolve", *NODE, "--case=a%b"))


class Edited(ScriptTest):
    def setUp(self):
        super().setUp()
        self.batchcfg(*SUBMIT)
        self.edit()

    def test_it_is_used_while_the_job_is_the_same(self):
        for _ in range(2):
            self.batchcfg(*SUBMIT, "--strict")
            self.assertIn(BY_HAND, self.queued())

    def test_it_is_refused_once_the_job_changes(self):
        changes = [f"+ {BY_HAND}", "- #SBATCH --nodes=1", "+ #SBATCH --nodes=2"]
        self.assert_never_queued([*SUBMIT, "--ntasks=-2"], "edited by hand", *changes)

    def test_its_walltime_is_read_back(self):
        self.edit(BY_HAND, "#SBATCH --time=10:00:00")
        self.batchcfg(*SUBMIT, "--strict")
        self.assertIn("--time 10:00:00", " ".join(self.calls()[-1]))
        self.assert_never_queued([*SUBMIT, "--walltime=02:00:00"], "--time=10:00:00", "02:00:00")

    def test_a_line_that_a_later_one_outranks(self):
        self.edit(BY_HAND, "#SBATCH --job-name=mine")
        self.assert_never_queued(SUBMIT, "--job-name=mine", "has no effect")

    def test_a_command_above_the_directives(self):
        self.edit(BY_HAND, "module load gcc")
        self.assert_never_queued(SUBMIT, "after the command on line 2")

    def test_too_few_nodes_for_its_launch_line(self):
        self.batchcfg(*SUBMIT, "--ntasks=-2", "--rewrite-scripts")
        self.edit("--nodes=2", "--nodes=1")
        self.assert_never_queued([*SUBMIT, "--ntasks=-2"], "--nodes=1", "does not fit")

    def test_a_kept_script_may_lack_the_directive_that_displaced_an_argument(self):
        self.batchcfg(*SUBMIT, "--keep-scripts", "--directive=--time=5", "--directive=--hold")
        self.assertEqual(self.calls()[-1], ["--time=5", str(self.script)])

    def test_a_later_jobs_script_holds_back_the_first(self):
        self.batchcfg("submit", *NODE)
        self.write("case.st_archive", "#!/bin/sh\n")
        self.assert_never_queued(["submit", *NODE, *sets(DOUT_S_ROOT="/x")], "case.st_archive")

    def test_either_flag_settles_it(self):
        self.batchcfg(*SUBMIT, "--ntasks=-2", "--keep-scripts", "--strict")
        self.assert_holds(self.queued(), BY_HAND, "--nodes=1")
        self.batchcfg(*SUBMIT, "--ntasks=-2", "--rewrite-scripts")
        self.assertNotIn(BY_HAND, self.queued())
        self.assert_refused([*SUBMIT, "--keep-scripts", "--rewrite-scripts"], "both", status=2)


class Unrecorded(ScriptTest):
    def leave(self, *case):
        self.batchcfg("script", *NODE, *case, "-o", self.script)

    def test_it_is_used_if_it_is_the_one_that_we_would_write(self):
        self.leave("--ntasks=-2")
        self.batchcfg(*SUBMIT, "--ntasks=-2", "--strict")
        self.assertEqual(self.queued(), self.script.read_text())

    def test_any_other_is_refused_with_both_sides_of_the_difference(self):
        self.leave()
        self.edit("set -e", "echo hello")
        flags = ["--keep-scripts", "--rewrite-scripts"]
        self.assert_never_queued(SUBMIT, "\n- echo hello\n", "\n+ set -e\n", *flags)

    def test_a_copy_from_another_folder(self):
        (self.folder / "run1").mkdir()
        self.batchcfg(*SUBMIT, cwd=self.folder / "run1")
        shutil.copy(self.folder / "run1/.case.run", self.script)
        self.assert_never_queued(SUBMIT, f"- cd {self.folder}/run1\n", f"+ cd {self.folder}\n")

    def test_one_for_other_flags(self):
        self.write("template", "{{ batchdirectives }}\necho other\n")
        for old, flag in [
            ([], "--exe=./b.sh"),
            ([], "--nthreads=2"),
            ([], "--template=template"),
            ([], "--walltime=00:05:00"),
            (["--ntasks=32"], "--ntasks=8"),
        ]:
            with self.subTest(flag):
                self.leave(*old)
                self.assert_never_queued([*SUBMIT, flag], "no record of writing")

    def test_a_line_that_is_commented_out_is_lacking(self):
        self.leave("--ntasks=-2")
        self.edit("#SBATCH --nodes", "##SBATCH --nodes")
        self.assert_never_queued([*SUBMIT, "--ntasks=-2"], "+ #SBATCH --nodes=2")

    def test_either_flag_settles_it(self):
        self.leave("--exe=./a.sh")
        for flag, exe in (("--keep-scripts", "./a.sh"), ("--rewrite-scripts", "./b.sh")):
            self.batchcfg(*SUBMIT, "--exe=./b.sh", flag)
            self.assertEqual(self.queued().split()[-1], exe)

    def test_a_long_one_gives_a_short_message(self):
        self.write(self.script, "".join(f"echo {n}\n" for n in range(80000)))
        self.assertIn("(and 79980 more)", self.batchcfg(*SUBMIT, "--keep-scripts").stderr)


class InACase(ScriptTest):
    CASE = ("submit", "--caseroot=tide", "--only-job")

    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURES / "case", self.folder / "tide")
        self.write("tide/.case.run", self.batchcfg("resolve", "--caseroot=tide").stdout)

    def test_another_layout_is_refused(self):
        for flags, change in [
            (["--ntasks=512"], "NTASKS=512"),
            (["--ntasks=512", "--rewrite-scripts"], "NTASKS=512"),
            (["--nthreads=1"], "NTHRDS=1"),
            (["--tasks-per-node=4"], "MAX_MPITASKS_PER_NODE=4"),
            (sets(NTASKS_ATM=3), "NTASKS_ATM=3"),
        ]:
            with self.subTest(flags):
                self.assert_never_queued([*self.CASE, *flags], f"./xmlchange {change}")

    def test_another_program_is_refused(self):
        self.assert_never_queued([*self.CASE, "--exe=./other"], "./other")

    def change(self, name, old, new):
        path = self.folder / "tide" / name
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))

    def test_its_script_is_never_adopted(self):
        before = sorted(os.listdir(self.folder / "tide"))
        self.batchcfg(*self.CASE, "--strict")
        self.assertEqual(sorted(os.listdir(self.folder / "tide")), before)
        self.change(".case.run", "--nodes=3", "--nodes=2")
        self.assert_never_queued(self.CASE, "./case.setup --reset", "+ #SBATCH --nodes=3")

    def test_a_missing_script_is_not_written(self):
        (self.folder / "tide/.case.run").unlink()
        self.assert_refused(self.CASE, "./case.setup")
        self.assertFalse((self.folder / "tide/.case.run").exists())

    def resubmit(self):
        self.change("env_run.xml", "</group>", '<entry id="RESUBMIT" value="2"/></group>')

    def test_arguments_are_carried_to_later_segments(self):
        self.resubmit()
        stored = self.folder / "tide/.submit_options"
        self.batchcfg(*self.CASE[:2], "--skip-job=case.st_archive", "-a=--comment='a b'")
        self.assertEqual(stored.read_text(), "[SubmitOptions]\nbatch_args = '--comment=a b'\n")
        self.batchcfg(*self.CASE[:2], "--skip-job=case.st_archive")
        self.assertFalse(stored.exists())

    def test_a_flag_that_would_reach_only_the_first_segment(self):
        self.resubmit()
        args = [*self.CASE[:2], "--skip-job=case.st_archive", "--walltime=00:07:00"]
        self.assert_never_queued(args, "RESUBMIT", "./xmlchange")

    def test_what_the_submit_command_carries_may_change(self):
        self.batchcfg(*self.CASE, "--walltime=00:07:00", "--project=other", "--strict")
        self.assert_holds(self.calls()[0], "00:07:00")

    def test_one_that_is_not_built_can_be_previewed(self):
        args = ["submit", "--caseroot=tide", "--dry-run", *sets(BUILD_COMPLETE="FALSE")]
        self.assertIn("not built yet [not-ready]", self.batchcfg(*args).stderr)
        self.assert_refused([*args[:2], *args[3:]], "prerequisite is false")


class DryRun(ScriptTest):
    def test_it_refuses_what_a_real_one_would(self):
        self.write("perl", "#!/usr/bin/perl\n{{ batchdirectives }}\nprint '{{ case }}';\n")
        self.assert_never_queued([*SUBMIT, "--template=perl", "--case=a'b"], "unsafe-text")
        self.assert_never_queued([*SUBMIT, "--template=absent"], "absent", status=2)
        self.assert_never_queued([*SUBMIT, *sets(CASEROOT="absent")], "absent", status=2)
        self.site()
        self.assert_never_queued(["submit", *self.SITE], "no <mpirun>")
        self.site("<jobid_pattern>job</jobid_pattern>")
        self.assert_never_queued(["submit", *self.SITE], "with a group")

    def test_a_read_only_script(self):
        self.batchcfg(*SUBMIT)
        self.script.chmod(0o555)
        self.assert_never_queued([*SUBMIT, "--case=b"], "read-only", status=2)
