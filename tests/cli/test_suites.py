"""The command's flags for tests and suites, and for the rest of create_newcase."""

import shutil

from support import FIXTURES, CommandTest

NIGHTLY = ["preview", "--srcroot=model", "--suite=nightly"]


class Suites(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURES / "checkout", self.folder / "model")

    def add_tests(self, *names):
        path = self.folder / "model/cime_config/tests.py"
        first = '"ERS.c16_l9_o1.Coupled",'
        path.write_text(path.read_text().replace(first, first + "".join(f"{n!r}," for n in names)))

    def test_json_has_each_test_and_the_totals(self):
        result = self.json(*NIGHTLY)
        self.assertEqual(result["cases"][1]["name"], "ERS.c16_l9_o1.Coupled.kelp_gnu")
        self.assertEqual([case["num_nodes"] for case in result["cases"]], [1, 5, 9, 2])
        self.assertEqual(
            [(each["queue"], each["tests"], each["node_hours"]) for each in result["queues"]],
            [("debug", 2, 1), ("regular", 2, 28)],
        )
        self.assertEqual(result["node_hours"], 29)

    def test_a_test_without_an_answer_keeps_its_row(self):
        self.add_tests("SMS.c99.Coupled")
        done = self.batchcfg(*NIGHTLY, status=1)
        self.assertRegex(done.stdout, r"\nSMS\.c99\.Coupled\.kelp_gnu +no answer: .*c99")
        self.assertRegex(done.stdout, r"\ntotal +29\n")

    def test_a_shared_warning_is_given_once(self):
        self.add_tests("SMS_P1x1.c4_c4.Weather", "SMS_P2x1.c4_c4.Weather", "SMS_P3x1.c4_c4.Weather")
        stderr = self.batchcfg(*NIGHTLY).stderr
        self.assertEqual(stderr.count("[walltime-range]"), 1)
        self.assertIn("In 3 tests, such as SMS_P1x1.c4_c4.Weather.kelp_gnu:", stderr)
        self.batchcfg(*NIGHTLY, "--strict", status=1)

    def test_a_suite_that_there_is_not(self):
        self.assert_refused([*NIGHTLY, "--suite=nighty"], "did you mean 'nightly'?")

    def test_diff(self):
        shutil.copytree(self.folder / "model", self.folder / "old")
        compare = ["diff", "old", "model", "--suite=nightly"]
        self.assertIn("29.0 node-hours, as before", self.batchcfg(*compare).stdout)
        self.add_tests("SMS_P80x1.c4_c4.Weather")
        result = self.json(*compare, status=1)
        self.assertEqual([each["after"]["nodes"] for each in result["case_changes"]], [10])
        self.assertEqual(result["node_hours_after"] - result["node_hours_before"], 20)

    def test_several_folders_of_user_mods(self):
        self.write("a/shell_commands", "./xmlchange NTASKS=3")
        self.write("b/shell_commands", "./xmlchange NTHRDS=4")
        case = ["--srcroot=model", "--compset=Weather", "--res=c4_c4"]
        plan = self.json("resolve", "--user-mods-dirs", "a", "b", *case, "--driver", "mct")
        self.assertEqual((plan["total_tasks"], plan["thread_count"]), (3, 4))
