"""Follows a release's own manual, in $RELEASE_TREE, with today's command and Python package.

Text for people may be reworded, so a command is held only to what a program can rely on: the
directives, rule names and JSON keys that the page shows, and no error where the page shows none.
"""

import doctest
import os
import re
import sys
from pathlib import Path

import test_docs
from clusters import MODELS, start_cluster
from pages import PageTest
from support import BATCHCFG

TREE = Path(os.environ["RELEASE_TREE"])
PAGES = [TREE / "README.md", *sorted((TREE / "docs").glob("*.md"))]
PROMISED = re.compile(r'^#(?:SBATCH|PBS|BSUB) .*|\[[a-z]+(?:-[a-z]+)+\]$|"\w+":', re.MULTILINE)

# Each example whose result has changed on purpose: its page, a part of its command, and why.
CHANGED = {
    "e84886c": [
        ("README.md", "resolve --compset F2000SCREAMv1", "a task of pm-gpu has 32 CPUs, not 1"),
        ("python-api.md", "site.launch(", "likewise"),
    ],
    "77a937f": [],
}[TREE.name[:7]]


def promises(text):
    return {part for part in PROMISED.findall(text) if "..." not in part}


def has_changed(page, command):
    return any(name == page.name and part in command for name, part, _ in CHANGED)


class Manual(PageTest):
    def setUp(self):
        super().setUp()
        self.stand_in("batchcfg", f'exec "{BATCHCFG}" "$@"')

    def assert_shows(self, page, command, shown, output):
        if has_changed(page, command):
            return
        self.assertEqual(promises(shown) - promises(output), set(), output)
        if "error" not in shown:
            self.assertNotRegex(output, r"\berror: |Traceback|not found")

    def test_commands(self):
        self.stand_in("sbatch", test_docs.SBATCH)
        self.execute(
            "cmake", "--install", Path(BATCHCFG).parents[1], "--prefix", self.home / ".local"
        )
        self.write(self.home / ".gitconfig", "[user]\nname = demo\nemail = demo@example.invalid\n")
        clone = self.home / "batchcfg"
        self.execute("cp", "-r", TREE, clone)
        self.write(clone / test_docs.HOOKS.name, test_docs.HOOKS.read_text())
        for words in (["init"], ["add", "."], ["commit", "-m", "Release"]):
            self.execute("git", *words, cwd=clone)
        pages = [page for page in PAGES if not needs_a_cluster(page)]
        self.assertGreater(sum(self.run_page(page, clone) for page in pages), 25)

    def test_commands_on_a_cluster(self):
        for page in filter(needs_a_cluster, PAGES):
            self.env["SLURM_CONF"] = start_cluster(test_docs.CLUSTER)
            self.env["HOME"] = str(self.home / page.stem)
            for path, text in MODELS["cesm"].items():
                self.write(self.home / page.stem / "CESM" / path, text)
            self.assertGreater(self.run_page(page), 3)

    def test_python_sessions(self):
        page = TREE / "docs/python-api.md"
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        session = doctest.DocTestParser().get_doctest(page.read_text(), {}, page.name, str(page), 0)
        for example in session.examples:
            if has_changed(page, example.source):
                example.want, example.options[doctest.ELLIPSIS] = "...", True
        result = doctest.DocTestRunner(verbose=False).run(session)
        self.assertEqual(result.failed, 0)
        self.assertGreater(result.attempted, 10)

    def test_python_programs(self):
        package = {name: os.environ[name] for name in ("PYTHONPATH", "BATCHCFG_LIBRARY")}
        for program in (TREE / "docs/examples").glob("*.py"):
            self.assertIn("pm-gpu", self.execute(sys.executable, "-B", program, env=package).stdout)


def needs_a_cluster(page):
    return re.search(r"^\$ batchcfg (init|verify) ", page.read_text(), re.MULTILINE)
