"""Holds the man pages and the generated pages against the command and the export list."""

import re
import shlex
import shutil
import sys

from interface import EXPORTS
from support import BATCHCFG, ROOT, CommandTest, require

PAGES = ROOT / "docs" / "man"


def page(name):
    return (PAGES / name).read_text().replace("\\-", "-")


def section(name, heading):
    return page(name).split(f".SH {heading}\n")[1].split(".SH ")[0]


def tags(text):
    """The heads of the tagged paragraphs."""
    return re.findall(r"^\.TP\n\.\w+ (.*)", text, re.MULTILINE)


def example(name):
    return section(name, "EXAMPLES").split(".EX\n")[1].split(".EE\n")[0]


class GeneratedPages(CommandTest):
    def generate(self, root, *flags, status=0):
        tool = root / "tools" / "generate-docs"
        return self.execute(sys.executable, tool, "--program", BATCHCFG, *flags, status=status)

    def test_they_are_current(self):
        self.generate(ROOT, "--check")

    def test_a_stale_page_is_found_and_rewritten(self):
        for folder in ("docs", "tools", "libbatchcfg/src/model"):
            shutil.copytree(ROOT / folder, self.folder / folder)
        self.generate(self.folder)
        path = self.folder / "docs" / "diagnostics.md"
        current = path.read_text()
        path.write_text(current.replace("`size-hole`", "`size-gap`"))
        stale = self.generate(self.folder, "--check", status=1).stderr
        self.assertRegex(stale, r"\A.*diagnostics.md is stale.*\n\Z")
        self.generate(self.folder)
        self.assertEqual(path.read_text(), current)


class ManualTest(CommandTest):
    def test_the_functions(self):
        heads = " ".join(tags(section("libbatchcfg.3", "FUNCTIONS")))
        self.assertCountEqual(re.findall(r"batchcfg_\w+", heads), EXPORTS)

    def test_the_example_commands_run(self):
        for line in example("batchcfg.1").splitlines():
            self.assertNotEqual(self.lines(*shlex.split(line)[1:]), [])

    def test_the_example_file_lints_clean(self):
        path = self.write("config_batch.xml", example("config_batch.xml.5"))
        self.assertEqual(self.json("lint", path)["diagnostics"], [])

    def test_the_pages_format_without_warnings(self):
        require("groff")
        for path in PAGES.iterdir():
            self.assertEqual(self.execute("groff", "-man", "-Tutf8", "-ww", "-z", path).stderr, "")
