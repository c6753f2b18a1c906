"""Holds the man pages against --help, the export list and the schema."""

import re
import shlex

from interface import EXPORTS, commands, options
from support import ROOT, CommandTest, require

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


def documented_options(command):
    """Each subsection of OPTIONS starts by naming the commands that it is for."""
    names = set()
    for group in section("batchcfg.1", "OPTIONS").split(".SS ")[1:]:
        audience = re.findall(r"\w+", group.splitlines()[1])
        if command in audience or "every" in audience:
            names.update(word for tag in tags(group) for word in tag.split() if word[0] == "-")
    return names


class ManualTest(CommandTest):
    def test_the_commands(self):
        documented = [tag.split()[0] for tag in tags(section("batchcfg.1", "COMMANDS"))]
        self.assertCountEqual(documented, commands())

    def test_the_options_of_each_command(self):
        for command in commands():
            with self.subTest(command):
                self.assertEqual(documented_options(command), options(command))

    def test_the_functions(self):
        heads = " ".join(tags(section("libbatchcfg.3", "FUNCTIONS")))
        self.assertCountEqual(re.findall(r"batchcfg_\w+", heads), EXPORTS)

    def test_the_elements_and_attributes(self):
        schema = (ROOT / "schemas" / "config_batch.xsd").read_text()
        names = set(re.findall(r'<xs:(?:element|attribute) name="(\w+)"', schema))
        bold = " ".join(re.findall(r"^\.B.*", page("config_batch.xml.5"), re.MULTILINE))
        self.assertIn("walltimemax", names)
        self.assertEqual(names - set(re.findall(r"\w+", bold)), set())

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
