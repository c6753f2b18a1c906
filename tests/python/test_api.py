"""The package as its users see it."""

import copy
import dataclasses
import gc
import json
import operator
import os
import pickle
import resource
import subprocess
import sys
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import batchcfg
from batchcfg import Document, Fit, Severity, Site, Verdict, _tables
from fixtures import (
    CHECKOUT,
    CLUSTER,
    MISSPELT,
    ON_CLUSTER,
    OVERLAY,
    SCREAM,
    TOO_LONG,
    PackageTest,
    command_says,
    rules,
    site_with,
)


class ResolveTest(PackageTest):
    def test_a_plan_is_what_the_command_prints(self):
        case = {**SCREAM, "PROJECT": "m1234"}
        plan = json.loads(json.dumps(dataclasses.asdict(self.site.resolve(case))))
        self.assertEqual((plan.pop("steps"), plan.pop("warnings")), ([], []))
        self.assertEqual(plan["num_nodes"], 4)
        printed = command_says("resolve", case)
        self.assertEqual(plan, {key: printed[key] for key in plan})

    def test_a_launcher_is_what_the_command_prints(self):
        case = {**SCREAM, "EXE": Path("/opt/my model")}
        launcher = self.site.launch(case)
        printed = command_says("launch", case)
        self.assertIn("'/opt/my model'", launcher.command)
        self.assertEqual(
            (launcher.command, launcher.exports), (printed["command"], printed["exports"])
        )
        self.assertEqual({s.name: s.value for s in launcher.environment}, printed["environment"])

    def test_explain_fills_the_steps(self):
        steps = self.site.resolve(SCREAM, explain=True).steps
        skipped = [s for s in steps if (s.topic, s.verdict) == ("directives", "skipped")]
        self.assertIn("builtin:machines/pm-gpu/config_batch.xml", [s.file for s in skipped])

    def test_the_job_can_be_chosen(self):
        self.assertEqual(self.site.resolve(SCREAM, job="case.st_archive").job, "case.st_archive")

    def test_values_may_be_logical_or_absent(self):
        plan = self.site.resolve({**SCREAM, "USE_GPUS": False, "NTASKS": None})
        self.assertIn("#SBATCH --gpus=0", map(str, plan.directives))
        self.assertEqual(plan.num_nodes, 1)

    def test_warnings_come_with_the_result_unless_strict(self):
        warnings = self.site.resolve(TOO_LONG).warnings
        self.assertEqual(
            [(w.severity, w.rule) for w in warnings], [(Severity.WARNING, "walltime-range")]
        )
        with self.assertRaisesRegex(batchcfg.InvalidError, "walltime-range"):
            self.site.resolve(TOO_LONG, strict=True)

    def test_snippets_run_only_when_allowed(self):
        site = Site(files=[Document("a.xml", CLUSTER.replace("gpü", "$SHELL{echo big | cat}"))])
        plan = site.resolve(ON_CLUSTER, allow_shell=True, shell_timeout=5)
        self.assertEqual(plan.directives[-1].text, "#SBATCH --constraint=big")
        with self.assertRaises(batchcfg.InvalidError):
            site.resolve(ON_CLUSTER)

    def test_a_document_keeps_its_name_and_its_text(self):
        for data in (CLUSTER, CLUSTER.encode("utf-16")):
            last = Site(files=[Document("ä.xml", data)]).resolve(ON_CLUSTER).directives[-1]
            self.assertEqual(last, batchcfg.Directive("#SBATCH --constraint=gpü", "ä.xml", 3))

    def test_the_users_files_are_read_unless_refused(self):
        self.write(".cime/config_batch.xml", CLUSTER)
        case = {**ON_CLUSTER, "MACH": "cluster"}
        self.assertEqual(Site().resolve(case).queue, "batch")
        with self.assertRaisesRegex(batchcfg.InvalidError, "unknown-machine"):
            Site(user_config=False).resolve(case)

    def test_a_machines_folder(self):
        blocks = f'<config_batch><batch_system type="slurm"/>{CLUSTER}</config_batch>'
        folder = self.write("machines/config_batch.xml", blocks).parent
        plan = Site(machines_dir=folder).resolve({**ON_CLUSTER, "MACH": "cluster"})
        self.assertEqual(plan.directives[-1].file, str(folder / "config_batch.xml"))

    def test_a_call_may_add_and_drop_directives(self):
        plan = self.site.resolve(SCREAM, directives=["--reservation=$blue"], drops=["--gpu-bind"])
        lines = [str(directive) for directive in plan.directives]
        self.assertRegex(lines[-1], r"^#SBATCH --reservation=.?\$blue")
        self.assertNotIn("#SBATCH --gpu-bind=none", lines)

    def test_an_overlay_changes_only_what_it_sets(self):
        usual = {str(directive) for directive in self.site.resolve(SCREAM).directives}
        plan = Site(overlays=[self.write("mine.xml", OVERLAY)]).resolve(SCREAM)
        self.assertEqual(set(map(str, plan.directives)) ^ usual, {"#SBATCH --reservation=blue"})

    def test_a_release_can_be_named(self):
        self.assertEqual(self.site.resolve(SCREAM).release, "current")
        self.assertEqual(Site(release="cesm-2.1").resolve(SCREAM).release, "cesm-2.1")

    def test_a_site_may_have_surroundings_of_its_own(self):
        files = [Document("a.xml", CLUSTER.replace("gpü", "$ENV{KIND}"))]
        os.environ["KIND"] = "ours"
        for environment, kind in [(None, "ours"), ({"KIND": "theirs"}, "theirs")]:
            plan = Site(files=files, environment=environment).resolve(ON_CLUSTER)
            self.assertEqual(plan.directives[-1].text, f"#SBATCH --constraint={kind}")
        self.assertRaises(
            batchcfg.InvalidError, Site(files=files, environment={}).resolve, ON_CLUSTER
        )

        self.write("other/.cime/config_batch.xml", CLUSTER)
        plan = Site(home=self.home / "other").resolve({**ON_CLUSTER, "MACH": "cluster"})
        self.assertEqual(plan.queue, "batch")
        self.assertEqual(Site(host_name="login1.frontier").resolve().machine, "frontier")

    def test_a_plan_has_variables_even_after_its_site_is_gone(self):
        plan = Site().resolve(SCREAM)
        self.assertEqual(plan.variable("JOB_QUEUE"), plan.queue)
        self.assertEqual(plan.variable("num_nodes"), "4")
        self.assertIsNone(plan.variable("NO_SUCH_THING"))

    def test_a_variable_is_never_that_of_another_job(self):
        site = site_with(CLUSTER.replace("gpü", "$ENV{KIND}"))
        os.environ["KIND"] = "big"
        case = dict(ON_CLUSTER)
        first, second = site.resolve(case), site.resolve(case)
        case["COMPILER"] = "gnu"
        self.assertEqual(first.variable("COMPILER"), "gnugpu")
        os.environ["KIND"] = "small"
        self.assertRaisesRegex(batchcfg.UsageError, "no longer holds", second.variable, "COMPILER")

    def test_a_variable_runs_no_snippet_twice(self):
        site = site_with(CLUSTER.replace("gpü", "$SHELL{echo big | tee -a ~/runs}"))
        self.assertEqual(site.resolve(ON_CLUSTER, allow_shell=True).variable("JOB_QUEUE"), "batch")
        self.assertEqual((self.home / "runs").read_text(), "big\n")

    def test_a_pickled_plan_is_equal_but_has_no_variables(self):
        plan = self.site.resolve(SCREAM)
        for twin in (pickle.loads(pickle.dumps(plan)), copy.deepcopy(plan)):
            self.assertEqual((twin, hash(twin)), (plan, hash(plan)))
            self.assertRaisesRegex(batchcfg.UsageError, "copy", twin.variable, "JOB_QUEUE")

    def test_a_failure_has_the_part_that_could_be_worked_out(self):
        site = Site(files=[Document("a.xml", CLUSTER.replace("gpü", "$SHELL{echo big | cat}"))])
        plans = {}
        for option in ("strict", "partial_plan", "explain"):
            with self.assertRaises(batchcfg.InvalidError) as caught:
                site.resolve(ON_CLUSTER, **{option: True})
            plans[option] = caught.exception.plan
        self.assertIsNone(plans["strict"])
        self.assertEqual((plans["partial_plan"].queue, plans["partial_plan"].steps), ("batch", ()))
        self.assertIn("could not be worked out", " ".join(s.text for s in plans["explain"].steps))


class TableTest(PackageTest):
    def test_each_table_is_what_the_command_prints(self):
        site = Site(srcroot=CHECKOUT)
        one_case = {"COMPSET": "Column", "RES": "c4_c4"}
        for subject in typing.get_args(_tables.SubjectName):
            case = {"SUITE": "quick"} if subject == "tests" else one_case
            table = site.list(subject, case)
            printed = command_says("list", case, subject, f"--srcroot={CHECKOUT}")[subject]
            self.assertEqual(json.loads(json.dumps(table)), printed)
            self.assertEqual(table.columns, tuple(printed[0]))

    def test_a_machine_narrows_the_queues(self):
        queues = self.site.list("queues", machine="pm-gpu")
        self.assertEqual({row["machine"] for row in queues}, {"pm-gpu"})

    def test_two_tables_need_no_site(self):
        self.assertEqual(batchcfg.list_rules(), self.site.list("rules"))
        self.assertEqual(batchcfg.list_variables(), self.site.list("variables"))

    def test_a_table_is_frozen_and_can_be_pickled(self):
        table = self.site.list("machines")
        self.assertRaises(TypeError, table[0].update, name="other")
        self.assertRaises(TypeError, operator.setitem, table[0], "name", "other")
        self.assertRaises(TypeError, setattr, table, "columns", ())
        empty = batchcfg.Table((), table.columns)
        for each in (table, empty):
            twin = pickle.loads(pickle.dumps(each))
            self.assertEqual((twin, hash(twin), twin.columns), (each, hash(each), table.columns))

    def test_an_unknown_subject(self):
        self.assertRaisesRegex(batchcfg.UsageError, "machines, queues", self.site.list, "machine")


class ReviewTest(PackageTest):
    def test_a_survey(self):
        survey = site_with(CLUSTER).survey("cluster")
        (row,) = (row for row in survey.rows if "gpü" in row.directives[-1].text)
        self.assertEqual((row.condition, row.directives[-1].line), ("compiler=gnugpu", 3))
        self.assertEqual([queue["walltimemax"] for queue in survey.queues], ["01:00:00"])
        limits = [(each.max_size, each.max_seconds, each.fit) for each in survey.regions]
        self.assertEqual(limits, [(None, 3600, Fit.FITS), (None, None, Fit.OUT_OF_RANGE)])
        self.assertIn("sbatch", survey.submit_rows[0].directives[0].text)

    def test_a_survey_is_plain_data(self):
        survey = self.site.survey("pm-gpu")
        self.assertIn("srun", survey.launch_rows[0].directives[0].text)
        self.assertIn("=", survey.environment_rows[0].directives[0].text)
        self.assertEqual(hash(pickle.loads(pickle.dumps(survey))), hash(survey))
        queues = json.loads(json.dumps(dataclasses.asdict(survey)))["queues"]
        self.assertEqual(queues, list(survey.queues))

    def test_expectations(self):
        claims = '<expect why="so"><queue>batch</queue></expect><expect><queue>no</queue></expect>'
        expect = self.write(
            "site/config_batch.expect.xml", f"<expectations>{claims}</expectations>"
        )
        block = CLUSTER.replace(' compiler="gnugpu"', "")
        path = self.write("site/config_batch.xml", block)
        found = Site(files=[path]).survey("cluster").expectations
        self.assertEqual(
            [(each.verdict, each.why, each.file) for each in found],
            [(Verdict.PROVED, "so", str(expect)), (Verdict.BROKEN, None, str(expect))],
        )
        elsewhere = self.write("config_batch.xml", block)
        self.assertEqual(rules(batchcfg.lint(elsewhere, expect=expect)), ["broken-expectation"])

    def test_a_difference(self):
        old, new = site_with(CLUSTER), site_with(CLUSTER.replace("gpü", "a100"))
        self.assertFalse(batchcfg.diff(old, old))
        difference = batchcfg.diff(old, new)
        (change,) = difference.changes
        self.assertTrue(difference)
        self.assertEqual(
            (change.removed, change.added),
            (("#SBATCH --constraint=gpü",), ("#SBATCH --constraint=a100",)),
        )
        self.assertEqual(list(change.example.values()), ["gnugpu"])
        self.assertEqual(batchcfg.diff(old, new, machine="cluster"), difference)
        self.assertRaises(batchcfg.InvalidError, batchcfg.diff, old, new, machine="other")

    def test_changed_queues_and_machines(self):
        old = site_with(CLUSTER)
        (change,) = batchcfg.diff(old, site_with(CLUSTER.replace("01:", "02:"))).queue_changes
        limits = [table[0]["walltimemax"] for table in (change.before, change.after)]
        self.assertEqual(limits, ["01:00:00", "02:00:00"])
        renamed = batchcfg.diff(old, site_with(CLUSTER.replace("cluster", "other")))
        self.assertEqual(
            (renamed.removed_machines, renamed.added_machines), (("cluster",), ("other",))
        )
        self.assertEqual([survey.machine for survey in renamed.added_surveys], ["other"])


class CheckTest(PackageTest):
    def test_validate_returns_its_findings(self):
        self.assertEqual(batchcfg.validate(Document("a.xml", CLUSTER)), ())
        (finding,) = batchcfg.validate(Document("a.xml", CLUSTER.replace("true", "yes")))
        self.assertRegex(str(finding), r"^a\.xml:6:\d+: error: .* \[schema\]$")

    def test_an_empty_document_is_not_read_from_disk(self):
        path = self.write("a.xml", CLUSTER)
        self.assertEqual(rules(batchcfg.validate(Document(str(path), ""))), ["malformed-xml"])

    def test_lint_finds_a_misspelt_selector(self):
        self.assertEqual(batchcfg.lint(self.write("right/config_batch.xml", CLUSTER)), ())
        (finding,) = batchcfg.lint(self.write("wrong/config_batch.xml", MISSPELT))
        self.assertEqual((finding.rule, finding.line), ("unknown-selector", 2))
        self.assertIn("compiler", finding.help)
        self.assertTrue(finding.excerpt[finding.caret :].startswith("complier"))

    def test_lint_takes_its_options(self):
        path = self.write("config_batch.xml", MISSPELT)
        self.assertEqual(batchcfg.lint(path, disable=["unknown-selector"]), ())
        self.assertEqual(batchcfg.lint(path, variables=["COMPLIER"]), ())
        batchcfg.lint(path, baseline=self.home / "accepted", write_baseline=True)
        self.assertEqual(batchcfg.lint(path, baseline=self.home / "accepted"), ())

    def test_a_site_can_be_linted(self):
        site = Site(files=[Document("a.xml", MISSPELT)], builtin_machines=False)
        self.assertEqual(rules(site.lint()), ["unknown-selector"])
        self.assertEqual(site.lint(disable=["unknown-selector"]), ())

    def test_the_catalogue_has_no_findings(self):
        self.assertEqual(Site().lint(), ())

    def test_a_reader_stands_in_for_the_disk(self):
        top = self.home.resolve() / "site"
        entries = {
            top: ["config_batch.xml", "real.xml"],
            top / "config_batch.xml": Path("real.xml"),
            top / "real.xml": MISSPELT,
        }

        def reader(path):
            if top in Path(path).parents and Path(path) not in entries:
                raise FileNotFoundError(path)
            return entries.get(Path(path))

        self.assertEqual(rules(batchcfg.lint(top, reader=reader)), ["unknown-selector"])
        location = batchcfg.locate(top / "real.xml", reader=reader)
        self.assertEqual(location, batchcfg.Location(str(top), None, None))
        site = Site(location=location, reader=reader, builtin_machines=False)
        gc.collect()
        self.assertEqual(rules(site.lint()), ["unknown-selector"])

    def test_what_a_reader_raises_is_raised_by_any_call(self):
        def reader(path):
            if path.endswith(".expect.xml"):
                raise KeyError(path)

        path = self.write("config_batch.xml", CLUSTER)
        self.assertRaises(KeyError, batchcfg.lint, path, reader=reader)
        self.assertRaises(KeyError, Site(files=[path], builtin_machines=False, reader=reader).lint)

    def test_lint_takes_folders_and_overlays(self):
        self.write("site/config_batch.xml", MISSPELT)
        self.assertEqual(rules(batchcfg.lint(self.home / "site")), ["unknown-selector"])
        wrong = Document("mine.xml", OVERLAY.replace("<directives>", '<directives complier="gnu">'))
        self.assertIn("unknown-selector", rules(batchcfg.lint(overlays=[wrong])))

    def test_a_finding_is_formatted_as_the_command_prints_it(self):
        path = self.write("config_batch.xml", MISSPELT)
        (finding,) = batchcfg.lint(path)
        argv = [os.environ["BATCHCFG"], "lint", path]
        printed = subprocess.run(argv, capture_output=True, text=True, check=False).stdout
        self.assertEqual(finding.format(help="H").splitlines()[:3], printed.splitlines()[:3])
        self.assertTrue(finding.format().endswith(f"\nhelp: {finding.help}"))
        self.assertTrue(finding.format(help="ask").endswith("\nhelp: ask"))
        self.assertIn("\033[", finding.format(colour=True))


class FailureTest(PackageTest):
    def test_help_names_the_arguments_of_python(self):
        site = site_with(CLUSTER.replace("gpü", "$SHELL{sleep 60}"))
        with self.assertRaisesRegex(batchcfg.InvalidError, "help: .*`allow_shell=True`"):
            site.resolve(ON_CLUSTER)
        with self.assertRaisesRegex(batchcfg.InvalidError, "help: .*`shell_timeout`"):
            site.resolve(ON_CLUSTER, allow_shell=True, shell_timeout=0.001)

    def test_an_exception_carries_the_diagnostics_even_between_processes(self):
        with self.assertRaises(batchcfg.InvalidError) as caught:
            self.site.launch({"MACH": "pm-gpux"})
        (reason,) = pickle.loads(pickle.dumps(caught.exception)).diagnostics
        self.assertEqual((reason.rule, reason.file), ("unknown-machine", None))
        self.assertIn("pm-gpu", reason.help)

    def test_an_unreadable_file(self):
        for call in (batchcfg.validate, batchcfg.lint, lambda path: Site(files=[path])):
            with self.assertRaisesRegex(batchcfg.FileError, "absent.xml"):
                call(self.home / "absent.xml")

    def test_a_nul_is_refused(self):
        for call in (
            lambda: Site(srcroot="a\0b"),
            lambda: self.site.resolve({"MACH": "pm-gpu\0x"}),
            lambda: self.site.resolve({"MACH\0x": "pm-gpu"}),
            lambda: self.site.launch(SCREAM, job="case.run\0"),
            lambda: batchcfg.validate(Document("a\0", CLUSTER)),
            lambda: batchcfg.lint("a.xml", disable=["schema\0"]),
        ):
            self.assertRaisesRegex(batchcfg.UsageError, "NUL", call)

    def test_arguments_that_make_no_sense(self):
        self.assertRaises(batchcfg.UsageError, Site, srcroot="a", caseroot="b")
        self.assertRaisesRegex(batchcfg.UsageError, "a-b", self.site.resolve, {"a-b": 1})
        self.assertRaises(batchcfg.UsageError, self.site.resolve, shell_timeout=-1)
        self.assertRaises(TypeError, self.site.resolve, {"NTASKS": 1.5})
        self.assertRaisesRegex(TypeError, "'stritc'", self.site.resolve, stritc=True)
        self.assertRaisesRegex(TypeError, "'explain'", self.site.launch, explain=True)
        self.assertRaises(TypeError, Site, files="a.xml")
        self.assertRaises(TypeError, Site, overlays=Path("a.xml"))
        self.assertRaises(TypeError, self.site.resolve, "pm-gpu")
        self.assertRaises(TypeError, self.site.resolve, drops=[None, "--gpu-bind"])
        self.assertRaises(TypeError, batchcfg.diff, "old.xml", "new.xml")
        self.assertRaises(batchcfg.UsageError, Site, environment={"A=B": "C"})

    def test_a_missing_library_fails_at_the_first_call(self):
        script = "import batchcfg; print('imported'); batchcfg.version()"
        done = subprocess.run(
            [sys.executable, "-B", "-c", script],
            env={**os.environ, "BATCHCFG_LIBRARY": str(self.home / "absent.so")},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.stdout, "imported\n")
        self.assertRegex(done.stderr, r"LibraryError: .*absent\.so")


class LifetimeTest(PackageTest):
    def test_results_are_frozen_and_outlive_the_site(self):
        with Site() as site:
            plan = site.resolve(SCREAM)
        site.close()
        self.assertEqual(plan, self.site.resolve(SCREAM))
        self.assertRaises(dataclasses.FrozenInstanceError, setattr, plan, "queue", "debug")
        self.assertRaisesRegex(batchcfg.UsageError, "closed", site.resolve, SCREAM)

    def test_a_copy_outlives_the_original(self):
        expected = self.site.resolve(SCREAM)
        twin = copy.copy(self.site)
        self.site.close()
        self.assertEqual(twin.resolve(SCREAM), expected)

    def test_closing_does_not_harm_a_call_in_progress(self):
        started, closed = self.home / "started", self.home / "closed"
        os.mkfifo(started)
        os.mkfifo(closed)
        waits = CLUSTER.replace("gpü", f"$SHELL{{echo >{started}; cat {closed}}}")
        site = Site(files=[Document("a.xml", waits)])
        with ThreadPoolExecutor() as pool:
            call = pool.submit(site.resolve, ON_CLUSTER, allow_shell=True)
            started.read_text()
            site.close()
            closed.write_text("late")
        self.assertEqual(call.result().directives[-1].text, "#SBATCH --constraint=late")

    def test_threads_may_share_a_site_and_a_plan(self):
        plan = self.site.resolve(SCREAM)

        def ask(number):
            case = {**(TOO_LONG if number % 2 else SCREAM), "NTASKS": 4 * number}
            return self.site.resolve(case), plan.variable(
                f"NTASKS_{'ATM' if number % 2 else 'OCN'}"
            )

        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(ask, range(1, 100)))
        self.assertEqual(answers, list(map(ask, range(1, 100))))

    def test_memory_is_given_back(self):
        def peak_kib_after(rounds):
            for _ in range(rounds):
                site = Site()
                site.resolve(SCREAM, explain=True).variable("RUNDIR")
                site.submit({**SCREAM, "PROJECT": "p"}, dry_run=True)
                self.assertRaises(batchcfg.Error, site.resolve, {"MACH": "none"}, explain=True)
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

        settled = peak_kib_after(20)
        self.assertLess(peak_kib_after(200) - settled, 2048)
