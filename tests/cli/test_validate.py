"""The statuses of `batchcfg validate`, and its agreement with xmllint."""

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

INVALID = {
    "an unknown element": block("<batch_sumbit>x</batch_sumbit>"),
    "the wrong order": block(QUEUES + directives("-x"), queues=""),
    "a bad number": block('<queues><queue nodemax="ten"/></queues>', ""),
    "a bad time": block('<queues><queue walltimemax="2h"/></queues>', ""),
    "an unknown attribute": block('<queues><queue nodesmax="1"/></queues>', ""),
    "no type": "\n<batch_system/>",
    "mixed arguments": block('<submit_args><arg flag="-a"/><argument>-b</argument></submit_args>'),
    "an open tag": block("<directives></queues>"),
}


class Validate(SiteTest):
    def xmllint(self, status):
        schema = ROOT / "schemas/config_batch.xsd"
        done = self.execute("xmllint", "--noout", "--schema", schema, "f.xml", status=None)
        self.assertEqual(min(done.returncode, 1), status, done.stderr)

    def test_xmllint_agrees(self):
        require("xmllint")
        for status, texts in enumerate([VALID.values(), INVALID.values()]):
            for text in texts:
                with self.subTest(text):
                    self.write("f.xml", text)
                    self.xmllint(status)
                    self.batchcfg("validate", "f.xml", status=status)

    def test_an_unreadable_file_is_status_2(self):
        self.assert_refused(["validate", "absent.xml"], "absent.xml", "No such file", status=2)
        self.assert_refused(["validate", self.home], "holds no config_batch.xml", status=2)

    def test_a_checkout_brings_its_own_schemas(self):
        checkout = ROOT / "tests/fixtures/checkout"
        self.batchcfg("validate", checkout)
        self.batchcfg("validate", "--srcroot", checkout)
        self.write("port/config_batch.xml", VALID["any selector"])
        self.batchcfg("validate", "port")
        self.assert_refused(["validate", "--srcroot", checkout, "port"], "too old", "COMPSET")

    def test_every_file_is_checked(self):
        for name, text in [("a.xml", "<"), ("b.xml", block()), ("c.xml", "<")]:
            self.write(name, text)
        faults = self.json("validate", "a.xml", "b.xml", "c.xml", status=1)["diagnostics"]
        self.assertEqual({fault["file"] for fault in faults}, {"a.xml", "c.xml"})
