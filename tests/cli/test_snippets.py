"""$SHELL{} snippets."""

from sites import SiteTest, directives, rules
from support import BATCHCFG


class Snippets(SiteTest):
    def snippet(self, command, selectors=""):
        self.site(directives(f"-x $SHELL{{{command}}}", selectors=selectors))

    def test_it_runs_only_when_allowed(self):
        self.snippet(f"touch {self.folder}/ran; echo ' 7 '")
        self.assert_unresolved([], "config_batch.xml:3:", "--allow-shell")
        self.assertFalse((self.folder / "ran").exists())
        self.assertEqual(self.options("--allow-shell"), ["-x 7"])

    def test_one_that_the_answer_does_not_need_is_no_error(self):
        self.snippet("false", selectors='compiler="intel"')
        self.assertEqual(self.options(), [])

    def test_a_plain_one_starts_no_program(self):
        self.stand_in("bc", f"touch {self.folder}/ran")
        self.snippet("echo 16/`./xmlquery --value MAX_MPITASKS_PER_NODE`|bc")
        self.assertEqual(self.options(), ["-x 2"])
        self.assertEqual(self.options("--allow-shell"), ["-x 2"])
        self.assertFalse((self.folder / "ran").exists())

    def test_the_threads_are_the_cases_and_not_the_callers(self):
        self.site(directives("-x $ENV{OMP_NUM_THREADS},$SHELL{echo $OMP_NUM_THREADS}"))
        for env in ({}, {"OMP_NUM_THREADS": "7"}):
            self.assertEqual(self.options("--set=NTHRDS=2", env=env), ["-x 2,2"])

    def test_xmlquery_answers_from_the_case(self):
        self.snippet(
            "for n in NUM_NODES TOTAL_TASKS COMPILER; do ./xmlquery --value $n; echo; done|xargs"
        )
        self.assertEqual(self.options("--allow-shell", "--ntasks=20"), ["-x 3 20 gnu"])

    def test_xmlquery_names_what_the_case_lacks(self):
        self.snippet("./xmlquery --value STOP_N || true")
        self.assert_unresolved(["--allow-shell"], "--set STOP_N=")

    def test_its_folder_is_private_and_is_removed(self):
        self.snippet("touch litter; stat -c %a .")
        self.assertEqual(self.options("--allow-shell", env={"TMPDIR": str(self.home)}), ["-x 700"])
        self.assertEqual(list(self.home.iterdir()), [])

    def test_a_failure_shows_its_stderr(self):
        self.snippet("ls absent-file; exit 3")
        self.assert_unresolved(["--allow-shell"], "status 3: ls:", "config_batch.xml:3:")

    def test_a_complaint_is_a_warning(self):
        self.snippet("ls absent-file; echo 1")
        self.assertIn("shell-failed", rules(self.plan("--allow-shell")))

    def test_the_time_limit(self):
        self.snippet("sleep 600")
        self.assert_unresolved(["--allow-shell", "--shell-timeout=0.1"], "timed out")

    def test_output_of_two_lines_is_refused(self):
        self.snippet("echo a; echo b")
        self.assert_unresolved(["--allow-shell"], "newline")

    def test_a_users_value_is_not_code(self):
        self.snippet("echo {{ case }} `./xmlquery --value CASE` | wc -c")
        self.assertEqual(self.options("--allow-shell", "--case=$(exit);'"), ["-x 20"])

    def test_xmlquery_is_not_executed_from_the_folder(self):
        """Which may be mounted noexec."""
        self.snippet("chmod 0 xmlquery; ./xmlquery --value COMPILER")
        self.assertEqual(self.options("--allow-shell"), ["-x gnu"])

    def test_another_program_can_run_xmlquery(self):
        self.snippet("echo COMPILER | xargs ./xmlquery --value")
        self.assertEqual(self.options("--allow-shell"), ["-x gnu"])

    def test_without_bash(self):
        self.snippet("echo `./xmlquery --value COMPILER` $BASH_VERSION")
        self.assertEqual(self.options("--allow-shell", env={"PATH": str(self.home)}), ["-x gnu"])

    def test_a_failure_that_the_snippet_hides_is_no_answer(self):
        for command in [
            "rm xmlquery; if env ./xmlquery NTASKS; then echo cores; else echo threads; fi",
            "absent-program | cat",
        ]:
            with self.subTest(command):
                self.snippet(command)
                self.assert_unresolved(["--allow-shell"], "no answer that can be trusted")

    def test_a_host_that_ignores_its_children(self):
        host = ["env", "--ignore-signal=CHLD", BATCHCFG, "resolve", *self.SITE, "--allow-shell"]
        self.snippet("./xmlquery --value COMPILER | cat")
        self.assertEqual(self.execute(*host).stdout, "#SBATCH -x gnu\n")
        self.snippet("echo 1 | cat; exit 3")
        self.assertIn("status 3", self.execute(*host, status=1).stderr)

    def test_explain_does_not_need_the_environment(self):
        setting = '<env name="A">$SHELL{./xmlquery --value CASE}</env>'
        self.site(in_machine=f"<environment_variables>{setting}</environment_variables>")
        done = self.batchcfg("explain", *self.SITE, "--set=MPI_RUN_COMMAND=run", "--exe=./a")
        self.assertIn(" run ./a\n", done.stdout)

    def test_explain_shows_the_rest_but_no_result(self):
        self.snippet("nproc")
        done = self.batchcfg("explain", *self.SITE, status=1)
        self.assert_holds(done.stdout, "layout\n", "normal (default)", "could not be worked out")
        self.assertNotIn("#SBATCH", done.stdout)
