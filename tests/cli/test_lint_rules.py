"""Every rule of lint has an example that is wrong, and one that is right."""

import re

from batch_files import (
    LintTest,
    batch_file,
    directives,
    document,
    generic,
    machine,
    machines_file,
)
from support import ROOT

EXAMPLE = re.compile(r"^@@ (\S+) \((\w+)\)\n((?:.+\n)+)", re.MULTILINE)
EXAMPLES = EXAMPLE.findall((ROOT / "tests" / "cli" / "lint_examples.txt").read_text())


def lines_of(diff, sign):
    return "\n".join(line[1:] for line in diff.splitlines() if line[0] in (" ", sign))


def side(diff, sign):
    text = lines_of(diff, sign)
    if "<overlay" in text:
        return text
    if "# flux:" in text:
        return batch_file(text, "flux")
    if "$JOB_QUEUE" in diff:
        return batch_file(text).replace("<argument>-p $JOB_QUEUE</argument>", "")
    return document(generic(), text) if "<batch_system" in text else batch_file(text)


def machine_with(content):
    launcher = "" if "<mpirun" in content else "<mpirun><executable>mpirun</executable></mpirun>"
    return machine().replace("</machine>", f"{content}{launcher}</machine>")


class Examples(LintTest):
    def findings_of(self, diff, sign, folder):
        text = side(diff, sign)
        if "<expect" in diff:
            expected = f"<expectations>{lines_of(diff, sign)}</expectations>"
            self.write(folder / "config_batch.expect.xml", expected)
            text = batch_file()
        if "#!" in diff:
            self.write(folder / "template.case.run", lines_of(diff, sign))
            self.write(folder / "config_machines.xml", machines_file(machine_with("")))
            text = batch_file()
        if "<job " in diff:
            jobs = f"<workflow_jobs>{lines_of(diff, sign)}</workflow_jobs>"
            self.write(folder / "config_workflow.xml", f"<config_workflow>{jobs}</config_workflow>")
            self.write(folder / "template.case.run", "#!/bin/sh\n{{ batchdirectives }}\n")
            self.write(folder / "config_batch.xml", batch_file())
            return self.findings_in(folder)
        if "walltimedef" in diff:
            text = re.sub(r"<argument>(\S+) (\S+)</argument>", r'<arg flag="\1" name="\2"/>', text)
            return self.findings(text, "--release=cesm-2.2", name=folder / "config_batch.xml")
        if "<mpirun" in diff or "<MAX_" in diff:
            self.write(folder / "config_batch.xml", batch_file())
            text = machine_with(lines_of(diff, sign))
            return self.findings(text, "--notes", name=folder / "config_machines.xml")
        return self.findings(text, "--notes", name=folder / "config_batch.xml")

    def test_every_rule_has_one(self):
        listed = {
            (rule["name"], rule["severity"])
            for rule in self.json("list", "rules")["rules"]
            if {"lint", "report"} <= set(rule["commands"].split())
            or rule["name"] in ("malformed-xml", "schema")
        } - {("not-a-case", "error")}  # this is about the operand, and not about a file
        self.assertEqual({(name, severity) for name, severity, _ in EXAMPLES}, listed)

    def test_they_are_wrong_and_right(self):
        for number, (rule, _, diff) in enumerate(EXAMPLES):
            with self.subTest(rule):
                folder = self.folder / str(number)
                if rule == "orphaned-block":
                    self.write(folder / "config_machines.xml", machines_file(machine()))
                wrong = self.findings_of(diff, "-", folder)
                self.assertIn(rule, [finding["rule"] for finding in wrong])
                right = self.findings_of(diff, "+", folder)
                self.assertEqual(right, [])


class Count(LintTest):
    def test_the_findings_end_with_a_count(self):
        path = self.write("config_batch.xml", batch_file(directives("--qos", "--new", "--newer")))
        self.assertEqual(self.lines("lint", path, status=1)[-1], "1 error, 2 warnings")

    def test_a_clean_file_prints_nothing(self):
        self.assertEqual(self.lines("lint", self.write("config_batch.xml", batch_file())), [])
