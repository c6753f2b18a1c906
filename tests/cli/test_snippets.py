"""$SHELL{} snippets."""

from sites import SiteTest, directives, rules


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

    def test_xmlquery_answers_from_the_case(self):
        self.snippet(
            "for n in NUM_NODES TOTAL_TASKS COMPILER; do ./xmlquery --value $n; done|xargs"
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
        self.assertEqual(rules(self.plan("--allow-shell")), ["shell-failed"])

    def test_the_time_limit(self):
        self.snippet("sleep 600")
        self.assert_unresolved(["--allow-shell", "--shell-timeout=0.1"], "timed out")

    def test_output_of_two_lines_is_refused(self):
        self.snippet("echo a; echo b")
        self.assert_unresolved(["--allow-shell"], "newline")

    def test_a_users_value_is_not_code(self):
        self.snippet("echo {{ case }} `./xmlquery --value CASE` | wc -c")
        self.assertEqual(self.options("--allow-shell", "--case=$(exit);'"), ["-x 20"])
