"""The schema, and what is said of a file that breaks it."""

from sites import GENERIC, QUEUES, SiteTest, batch_file, block, directives
from support import ROOT, require

VALID = {
    "any selector": batch_file(block(directives("-x", selectors='COMPSET=".*%MMF.*" odd="1"'))),
    "a bare block": block(),
    "no version": f"<config_batch>{GENERIC}</config_batch>",
    "a time with days": block(queues='<queues><queue walltimemax="5-00:00:00">q</queue></queues>'),
    "an unnamed queue": block(queues="<queues><queue/></queues>"),
    "batch_jobs": batch_file(
        GENERIC,
        '<batch_jobs><job name="case.run"><template>t</template><prereq>True</prereq></job>'
        "</batch_jobs>",
    ),
}

# The text, and what the message names. Each fault is at line 2.
INVALID = {
    "an unknown element": (block("<batch_sumbit>x</batch_sumbit>"), "batch_submit"),
    "the wrong order": (block(QUEUES + directives("-x"), queues=""), "directives"),
    "a bad number": (block('<queues><queue nodemax="ten"/></queues>', ""), "ten"),
    "a bad time": (block('<queues><queue walltimemax="2h"/></queues>', ""), "2h"),
    "an unknown attribute": (block('<queues><queue nodesmax="1"/></queues>', ""), "nodemax"),
    "no type": ("\n<batch_system/>", "type"),
    "mixed arguments": (
        block('<submit_args><arg flag="-a"/><argument>-b</argument></submit_args>'),
        "argument",
    ),
    "an open tag": (block("<directives></queues>"), "directives"),
}


class Validate(SiteTest):
    def xmllint(self, status):
        schema = ROOT / "schemas/config_batch.xsd"
        done = self.execute("xmllint", "--noout", "--schema", schema, "f.xml", status=None)
        self.assertEqual(min(done.returncode, 1), status, done.stderr)

    def test_a_byte_outside_the_declared_encoding_is_named(self):
        head = b"<?xml version='1.0' encoding='US-ASCII'?>\n<batch_system type='a'>\n"
        path = self.write("a.xml", head + b"<!-- \x81 -->\n</batch_system>")
        done = self.assert_refused(["validate", path], "a.xml:")
        # The line is left out: later versions of libxml2 blame the declaration, not the byte.
        self.assertRegex(done.stderr.replace(str(path), ""), "(error|help): .*encoding")

    def test_what_porters_write_is_valid(self):
        for name, text in VALID.items():
            with self.subTest(name):
                self.write("f.xml", text)
                self.assertEqual(self.json("validate", "f.xml")["diagnostics"], [])

    def test_a_fault_has_its_line_and_cause(self):
        for name, (text, named) in INVALID.items():
            with self.subTest(name):
                self.write("f.xml", text)
                self.assert_refused(["validate", "f.xml"], "f.xml:2:", "error:")
                fault = self.json("validate", "f.xml", status=1)["diagnostics"][0]
                self.assertIn(named, f"{fault['message']} {fault['help']}")

    def test_xmllint_agrees(self):
        require("xmllint")
        for status, texts in enumerate([VALID.values(), [each[0] for each in INVALID.values()]]):
            for text in texts:
                with self.subTest(text):
                    self.write("f.xml", text)
                    self.xmllint(status)

    def test_a_bad_pattern(self):
        self.write("f.xml", block(directives("-x", selectors='compset="*MMF*"')))
        self.assert_refused(["validate", "f.xml"], "f.xml:2:", "[bad-pattern]", "*MMF*")

    def test_what_is_not_a_batch_file(self):
        for content in (b"", b"\x00\xff\xfe", b"hello", b"<html/>", b"<!DOCTYPE a><a/>"):
            with self.subTest(content):
                self.write("f.xml", content)
                self.assert_refused(["validate", "f.xml"], "f.xml", "error:")

    def test_an_unreadable_file_is_status_2(self):
        self.assert_refused(["validate", "absent.xml"], "absent.xml", "No such file", status=2)
        self.assert_refused(["validate", self.home], "directory", status=2)

    def test_every_file_is_checked(self):
        for name, text in [("a.xml", "<"), ("b.xml", block()), ("c.xml", "<")]:
            self.write(name, text)
        faults = self.json("validate", "a.xml", "b.xml", "c.xml", status=1)["diagnostics"]
        self.assertEqual({fault["file"] for fault in faults}, {"a.xml", "c.xml"})

    def test_a_broken_file_gives_no_directives(self):
        self.site(directives("-x") + "<queue>")
        self.assert_unresolved([], "site/config_batch.xml:", "[malformed-xml]")
