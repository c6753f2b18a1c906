"""The command line itself: help, flags, formats and exit statuses."""

import re

from support import BATCHCFG, CommandTest


class Usage(CommandTest):
    def test_version(self):
        self.assertRegex(self.batchcfg("--version").stdout, r"\Abatchcfg \d+\.\d+\.\d+\n\Z")

    def test_every_command_has_help_that_fits_a_terminal(self):
        overview = self.batchcfg("--help").stdout.partition("Terms:")[0]
        commands = re.findall(r"^  (\w+)", overview, re.MULTILINE)
        self.assertIn("verify", commands)
        for command in commands:
            with self.subTest(command):
                text, _, examples = self.batchcfg(command, "--help").stdout.partition("Examples:")
                self.assertIn(f"batchcfg {command} ", examples)
                self.assertRegex(text, r"(?s)\nExit status:\n  0  .+\n  1  .+\n  2  ")
                self.assertLessEqual(max(map(len, text.splitlines()[1:])), 80)

    def test_help_has_a_heading_only_for_flags_that_the_command_takes(self):
        headings = re.findall(r"^(.*):$", self.batchcfg("validate", "--help").stdout, re.MULTILINE)
        self.assertEqual(headings, ["Files to read", "Output", "Exit status", "Examples"])

    def test_misuse_is_status_2(self):
        for args, message in [
            ([], "Usage:"),
            (["frob"], "no command 'frob'"),
            (["resolve", "extra"], "does not expect 'extra'"),
            (["resolve", "--machine"], "--machine needs a value"),
            (["resolve", "--strict=1"], "--strict takes no value"),
            (["resolve", "--dry-run"], "no option '--dry-run'"),
            (["resolve", "--format", "yaml"], "no format 'yaml'"),
            (["resolve", "--set", "DEBUG"], "NAME=VALUE"),
            (["resolve", "--set", "A B=1"], "not a variable's name"),
            (["resolve", "--set", "A=1, B=2"], "' B' is not a variable's name"),
            (["resolve", "--set", "A=--export=ALL,B=2"], "',B=2' may be a part of the value of A"),
            (["resolve", "--set", "A=-v X,B=2"], "a --set of its own"),
            (["resolve", "--shell-timeout", "soon"], "takes seconds"),
            (["resolve", "--srcroot", "a", "--caseroot", "b"], "only one of"),
            (["validate"], "usage:"),
            (["list", "cheeses"], "cannot list 'cheeses'"),
        ]:
            with self.subTest(args):
                self.assert_refused(args, message, status=2)

    def test_a_mistyped_flag_names_the_nearest(self):
        for typed, meant in [
            ("--mchine", "--machine"),
            ("--comspet=A", "--compset"),
            ("--ntask", "--ntasks"),
            ("--wall", "--walltime"),
            ("-queue", "--queue"),
            ("--threads", "--nthreads"),
        ]:
            with self.subTest(typed):
                self.assert_refused(["resolve", typed], f"did you mean {meant}?", status=2)

    def test_a_flag_like_no_other_gets_no_guess(self):
        self.assertNotIn("did you mean", self.batchcfg("resolve", "--zebra", status=2).stderr)

    def test_a_value_may_follow_an_equals_sign(self):
        self.assertEqual(self.json("resolve", "--machine=pm-cpu", "--ntasks=-2")["num_nodes"], 2)

    def test_a_failed_write_is_reported(self):
        done = self.execute("sh", "-c", '"$0" list machines >/dev/full', BATCHCFG, status=2)
        self.assertIn("cannot write", done.stderr)

    def test_a_pipe_gets_no_colour(self):
        self.assertNotIn("\033", self.batchcfg("resolve", "--machine", "x", status=1).stderr)


class Lists(CommandTest):
    def test_machines(self):
        machines = self.json("list", "machines")["machines"]
        types = {machine["name"]: machine["batch_system"] for machine in machines}
        self.assertEqual((types["summit"], types["derecho"]), ("lsf", "pbs"))

    def test_queues_of_one_machine(self):
        queues = self.json("list", "queues", "--machine", "derecho")["queues"]
        self.assertEqual({queue["name"] for queue in queues}, {"main", "develop", "preempt"})

    def test_variables_have_types_and_defaults(self):
        rows = {row["name"]: row for row in self.json("list", "variables")["variables"]}
        self.assertEqual((rows["DEBUG"]["type"], rows["DEBUG"]["default"]), ("logical", "FALSE"))
        self.assertEqual(list(rows), sorted(rows), "the library finds them by bisection")

    def test_text_is_in_columns(self):
        heading, first = self.lines("list", "compsets")[:2]
        self.assertEqual(heading.index("long_name"), first.index("2000_"))
