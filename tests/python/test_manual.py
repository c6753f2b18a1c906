"""Runs the manual's Python, and holds the docstrings, which are the reference, to the code."""

import csv
import doctest
import inspect
import os
import re
import subprocess
import sys

import batchcfg
from batchcfg import JobOptions, Site
from fixtures import CHECKOUT, ROOT, PackageTest

DOCS = ROOT / "docs"


def public_things():
    """Each class, function and method, with its name."""
    for name in set(batchcfg.__all__) - {"Case"}:  # an alias, which Site describes
        thing = getattr(batchcfg, name)
        yield name, thing
        for member, call in vars(thing).items():
            if inspect.isfunction(call) and call.__name__[0] != "_":
                yield member, call


class ManualTest(PackageTest):
    def sweep(self, *arguments):
        argv = [sys.executable, "-B", DOCS / "examples/sweep.py", *arguments]
        return list(csv.DictReader(subprocess.check_output(argv, text=True).splitlines()))

    def test_the_sessions(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.home)
        result = doctest.testfile(str(DOCS / "python-api.md"), module_relative=False, verbose=False)
        self.assertEqual(result.failed, 0)
        self.assertGreater(result.attempted, 4)

    def test_the_examples_in_the_docstrings(self):
        runner = doctest.DocTestRunner(verbose=False)
        for name, thing in public_things():
            text = inspect.getdoc(thing) or ""
            runner.run(
                doctest.DocTestParser().get_doctest(text, {"batchcfg": batchcfg}, name, "", 0)
            )
        self.assertEqual(runner.failures, 0)
        self.assertGreater(runner.tries, 5)

    def test_each_name_and_optional_argument_has_its_docstring(self):
        for name, thing in public_things():
            text = thing.__doc__
            self.assertTrue(text and not text.startswith(f"{name}("), name)  # a dataclass's default
            arguments = set(JobOptions.__annotations__) if thing is JobOptions else set()
            if inspect.isfunction(thing) or thing is Site:
                parameters = inspect.signature(thing).parameters.values()
                arguments = {each.name for each in parameters if each.default is not each.empty}
            self.assertEqual(arguments - {"case", *re.findall(r"\w+", text)}, set(), name)

    def test_the_sweep_of_a_checkout(self):
        site = Site(srcroot=CHECKOUT)
        rows = self.sweep("--srcroot", CHECKOUT, "--set", "RES=c4_c4")
        self.assertEqual(len(rows), len(site.list("machines")) * len(site.list("compsets")))
        row = next(row for row in rows if row["compset"] == "Column")
        plan = site.resolve({"MACH": row["machine"], "COMPSET": "Column", "RES": "c4_c4"})
        self.assertEqual((row["queue"], row["num_nodes"]), (plan.queue, str(plan.num_nodes)))

    def test_the_sweep_says_why_a_case_has_no_job(self):
        rows = self.sweep("--machine", "pm-gpu", "--set", "COMPILER=nonesuch")
        self.assertIn("nonesuch", rows[0]["error"])
