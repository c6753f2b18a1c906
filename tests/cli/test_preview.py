"""batchcfg preview, the source that a command finds, and the flags that people type."""

import shutil

from support import FIXTURES, CommandTest

ON_PM_CPU = ["--machine=pm-cpu", "--project=p"]
COUPLED = ["--machine=kelp", "--compset=Coupled", "--res=c16_l9_o1"]


class CaseTest(CommandTest):
    def copy(self, fixture, name):
        return shutil.copytree(FIXTURES / fixture, self.folder / name)

    def edit(self, name, old, new):
        self.write(name, (self.folder / name).read_text().replace(old, new, 1))


class WhereTheUserStands(CaseTest):
    def source(self, folder, *args):
        return self.json("resolve", *args, cwd=folder)["source"]

    def test_the_case_comes_before_the_checkout_and_the_catalogue(self):
        checkout = self.copy("checkout", "model")
        case = self.copy("case", "model/cases/tide")
        (case / "SourceMods").mkdir()
        self.assertEqual(self.source(case / "SourceMods"), "case")
        self.assertEqual(self.source(case.parent), "checkout")
        self.assertEqual(self.source(case, "--srcroot", checkout), "checkout")
        self.assertEqual(self.source(case, "--catalogue"), "catalogue")
        self.assertEqual(self.source(self.folder), "catalogue")

    def test_the_catalogue_always_says_so(self):
        for args in (["resolve"], ["preview", "--catalogue"], ["launch"], ["list", "queues"]):
            with self.subTest(args):
                self.assertIn("built-in catalogue", self.batchcfg(*args, *ON_PM_CPU).stderr)
        self.assertNotIn("catalogue", self.batchcfg("resolve", cwd=FIXTURES / "case").stderr)

    def test_a_machine_of_the_catalogue_is_not_taken_in_a_case(self):
        self.assert_refused(["resolve", *ON_PM_CPU], "--catalogue", cwd=FIXTURES / "case")

    def test_there_is_one_source(self):
        self.assert_refused(["resolve", "--catalogue", "--srcroot=."], "only one", status=2)
        self.assert_refused(["preview", "tide", "--srcroot=."], "its own files", status=2)


class Preview(CaseTest):
    def setUp(self):
        super().setUp()
        self.copy("case", "tide")
        self.copy("case", "surge")
        self.edit("surge/env_case.xml", '"tide"', '"surge"')
        self.edit("surge/env_workflow.xml", "00:45:00", "02:00:00")
        self.edit("surge/env_run.xml", "STOP_N", "RESUBMIT")

    def test_one_case_fits_a_screen(self):
        done = self.batchcfg("preview", cwd=self.folder / "surge")
        self.assertLessEqual(len(done.stdout.splitlines()), 20)
        self.assert_holds(
            done.stdout, "3 nodes, 24 tasks", "6 node-hours a segment, and 36 for all 6"
        )
        self.assertIn("[walltime-range]", done.stderr)

    def test_json_has_the_keys_of_resolve_and_launch(self):
        [case] = self.json("preview", "tide")["cases"]
        for command in ("resolve", "launch"):
            expected = self.json(command, "--caseroot=tide")
            del expected["diagnostics"]
            self.assertEqual({key: case[key] for key in expected}, expected)
        dry_run = self.json("submit", "--dry-run", "--caseroot=tide")["jobs"]
        self.assertEqual([{key: job[key] for key in dry_run[0]} for job in case["jobs"]], dry_run)
        self.assertEqual((case["submit"], case["launch"]), (dry_run[0]["command"], case["command"]))

    def test_several_cases_give_a_table(self):
        rows = [line.split() for line in self.lines("preview", "tide", "surge")]
        self.assertEqual([row[0] for row in rows], ["case", "tide", "surge", "total"])
        self.assertEqual((rows[2][-2:], rows[3][1]), (["36", "walltime-range"], "38.25"))
        self.assertEqual(self.json("preview", "tide", "surge")["node_hours"], 38.25)

    def test_strict_fails_but_still_shows_the_job(self):
        self.batchcfg("preview", "tide", "--strict")
        self.assertIn("02:00:00", self.batchcfg("preview", "surge", "--strict", status=1).stdout)
        self.assert_refused(["resolve", "--caseroot=surge", "--strict"], "./xmlchange")

    def test_a_case_without_an_answer_keeps_its_row(self):
        self.edit("surge/env_mach_pes.xml", ">4<", ">four<")
        self.assertIn("no answer: NTASKS_CPL", self.lines("preview", "surge", "tide", status=1)[1])
        result = self.json("preview", "surge", "tide", status=1)
        self.assertIn("NTASKS_CPL", result["cases"][0]["error"])
        self.assertEqual(result["node_hours"], 2.25)
        self.assert_refused(["preview", "surge"], "NTASKS_CPL")


class Explain(CaseTest):
    def explain(self, *args):
        return self.batchcfg("explain", "--srcroot", FIXTURES / "checkout", *COUPLED, *args).stdout

    def test_paths_start_at_the_source(self):
        heading, rest = self.explain().split("\n", 1)
        self.assertIn(str(FIXTURES / "checkout"), heading)
        self.assertIn("(cime_config/config_pes.xml:12)", rest)
        self.assertNotIn(f"({FIXTURES}", rest)

    def test_the_layouts_that_lost_are_counted(self):
        self.assertNotIn("asks for size M", self.explain())
        self.assertIn("asks for size M", self.explain("--verbose"))

    def test_the_environment_is_counted(self):
        args = ["explain", "--machine=pm-gpu", "--compset=F2010"]
        self.assertEqual(self.batchcfg(*args).stdout.count("<environment_variables>"), 1)
        self.assertGreater(self.batchcfg(*args, "-v").stdout.count("<environment_variables>"), 1)

    def test_each_queue_has_one_reason(self):
        text = self.explain("--queue=debug", "--walltime=01:00:00")
        self.assertEqual(text.count("over nodemax 2"), 1)
        self.assertNotIn("it fits", self.explain("--walltime=13:00:00"))


class WhatPeopleType(CommandTest):
    def test_a_program_with_arguments(self):
        program = ["printf", "[%s]", "-v", "two words", "$HOME", "", "it's"]
        command = self.lines("launch", *ON_PM_CPU, "--", *program)[-1]
        self.stand_in("srun", 'shift 2; exec "$@"')
        output = self.execute("sh", "-c", command).stdout
        self.assertEqual(output, "[-v][two words][$HOME][][it's]")

    def test_arguments_in_exe_are_pointed_out(self):
        self.assertIn("-- PROGRAM", self.batchcfg("launch", *ON_PM_CPU, "--exe=gmx mdrun").stderr)
        self.batchcfg("launch", *ON_PM_CPU, "--strict", "--exe=/my models/run")

    def test_a_program_needs_no_compset(self):
        job = ["preview", "--machine=pm-gpu", "--project=p", "--strict"]
        self.assertIn("depend on the compset", self.batchcfg(*job, status=1).stderr)
        self.batchcfg(*job, "--", "gmx", "mdrun")

    def test_nodes(self):
        plan = self.json("resolve", *ON_PM_CPU, "--nodes=4", "--nthreads=8")
        self.assertEqual(plan["num_nodes"], 4)
        self.assertEqual(plan["total_tasks"], 4 * plan["tasks_per_node"])

    def test_the_shortest_flag_is_suggested(self):
        self.assert_refused(["resolve", "--mach", "x"], "did you mean --machine?", status=2)
