"""Where lint finds its context, and what users can do about its findings."""

import resource
import subprocess

from batch_files import (
    LintTest,
    batch_file,
    block,
    directives,
    document,
    generic,
    machine,
    machines_file,
)
from support import BATCHCFG

TYPO = directives("--exclusive", when='complier="gnu"')
FOR_CRAY = directives("--exclusive", when='compiler="cray"')


class Context(LintTest):
    def test_a_porters_file_is_ordinary(self):
        self.assertEqual(self.rules(block(FOR_CRAY, kind="nersc_slurm")), [])
        self.assertEqual(self.rules(block(directives("--exclusiv3"))), ["unknown-option"])

    def test_the_machines_file_beside_it_is_used(self):
        self.write("config_machines.xml", machines_file(machine()))
        self.assertEqual(self.rules(batch_file(FOR_CRAY)), ["dead-block"])
        self.assertEqual(
            self.rules(document(generic(), generic("pbs"), block(), block(kind="pbs"))),
            ["orphaned-block"],
        )

    def test_a_machine_without_a_block_is_named(self):
        self.write("config_machines.xml", machines_file(machine(), machine("wren")))
        (finding,) = self.findings(batch_file())
        self.assertEqual(finding["rule"], "no-queues")
        self.assertIn("wren", finding["message"])

    def test_a_folder_for_each_machine(self):
        self.write("config_batch.xml", document(generic().replace("%S", "%s")))
        self.write("pipit/config_machines.xml", machine())
        self.write("wren/config_batch.xml", "not even XML")
        self.write("pipit/config_batch.xml", block(FOR_CRAY + directives("-N 2")))
        for path, cwd in (("pipit/config_batch.xml", "."), ("config_batch.xml", "pipit")):
            found = self.json("lint", path, cwd=self.folder / cwd, status=1)["diagnostics"]
            self.assertEqual(
                [finding["rule"] for finding in found], ["dead-block", "duplicate-option"]
            )
        (finding,) = self.findings_in("config_batch.xml")
        self.assertEqual((finding["rule"], finding["severity"]), ("walltime-format", "error"))

    def test_a_fault_in_a_machines_folder_is_reported(self):
        self.write("config_batch.xml", document(generic()))
        (finding,) = self.findings(block("<queue/>"), name="pipit/config_batch.xml")
        self.assertEqual(finding["rule"], "schema")

    def test_a_checkout_gives_the_generic_blocks(self):
        self.write("model/cime_config/machines/config_batch.xml", document(generic()))
        text = block(directives("--partition=gpu"))
        self.assertEqual(self.rules(text), [])
        self.assertEqual(self.rules(text, "--srcroot", "model"), ["overridden-option"])

    def test_snippets_are_not_run(self):
        witness = self.folder / "ran"
        self.assertEqual(
            self.rules(batch_file(directives(f"--comment=$SHELL{{touch {witness}}}"))), []
        )
        self.assertFalse(witness.exists())


class Output(LintTest):
    def test_text(self):
        self.write("a.xml", block(TYPO))
        lines = self.lines("lint", "a.xml", status=1)
        self.assertRegex(lines[0], r"^a\.xml:2:13: error: .* \[unknown-selector\]$")
        self.assertEqual(lines[1:3], ['<directives complier="gnu">', " " * 12 + "^"])
        self.assertRegex(lines[3], "^help: ")

    def test_github(self):
        self.write("a,b.xml", block("<walltime_format>%s</walltime_format>"))
        (line,) = self.lines("lint", "a,b.xml", "--format", "github", status=1)
        self.assertRegex(
            line, r'^::error file=a%2Cb\.xml,line=2,col=1,title=walltime-format::.*"%25s"%0Ahelp'
        )

    def test_notes_are_shown_on_request_and_do_not_fail(self):
        self.write("a.xml", block('<submit_args><arg flag="-H"/></submit_args>'))
        self.assertEqual(self.lines("lint", "a.xml"), [])
        self.assertIn("[deprecated-arg]", self.lines("lint", "a.xml", "--notes")[0])

    def test_an_unreadable_file_is_trouble(self):
        self.assert_refused(["lint", "absent.xml"], "absent.xml", status=2)


class Quieting(LintTest):
    def test_disable(self):
        self.assertEqual(self.rules(block(TYPO), "--disable", "mail,unknown-selector"), [])
        self.assert_refused(
            ["lint", "config_batch.xml", "--disable", "dead-blok"], "dead-block", status=2
        )

    def test_a_comment_covers_the_next_element_only(self):
        comment = "<!-- batchcfg: disable unknown-selector (ours) -->\n"
        (finding,) = self.findings(block(comment + TYPO + TYPO.replace("exclusive", "hold")))
        self.assertEqual(finding["line"], 6)
        self.assertEqual(self.rules(comment + block(TYPO)), [])

    def test_a_comment_before_an_end_tag_is_unused(self):
        text = document(
            block().replace(
                "</batch_system>", "<!-- batchcfg: disable unknown-selector --></batch_system>"
            ),
            block(TYPO, name="wren"),
        )
        self.assertEqual(self.rules(text), ["unused-suppression", "unknown-selector"])

    def test_declared_variables(self):
        text = block(directives("--comment={{ ice_mode }}", when='ice_mode="fast"'))
        self.assertEqual(self.rules(text), ["unknown-selector", "unknown-placeholder"])
        self.assertEqual(self.rules(text, "--variable", "ICE_MODE"), [])
        self.assertEqual(self.rules("<!-- batchcfg: variables ICE_MODE -->" + text), [])


class Baseline(LintTest):
    FORMAT_1 = (
        "# batchcfg baseline, format 1\nunknown-selector\tsite/a.xml\tpipit/slurm\t"
        '<directives complier="gnu">\n'
    )

    def test_it_is_written_in_format_1(self):
        self.write("site/a.xml", block(TYPO))
        self.batchcfg("lint", "site/a.xml", "--write-baseline", "known")
        self.assertEqual((self.folder / "known").read_text(), self.FORMAT_1)

    def test_it_accepts_old_findings_wherever_they_move(self):
        self.write("known", "\ufeff" + self.FORMAT_1.replace("\n", "\r\n"))
        self.write("site/a.xml", "\n\n" + block("  " + TYPO))
        self.batchcfg("lint", "a.xml", "--baseline", "../known", cwd=self.folder / "site")

    def test_it_accepts_no_more_than_it_lists(self):
        self.write("known", self.FORMAT_1)
        found = self.findings(
            block(TYPO + TYPO.replace("exclusive", "hold")),
            "--baseline",
            "known",
            name="site/a.xml",
        )
        self.assertEqual([finding["rule"] for finding in found], ["unknown-selector"])

    def test_writing_keeps_the_entries_of_other_files(self):
        known = self.write("known", self.FORMAT_1)
        self.batchcfg("lint", self.write("b.xml", block()), "--write-baseline", known)
        self.assertEqual(known.read_text(), self.FORMAT_1)

    def test_another_file_is_not_overwritten(self):
        path = self.write("a.xml", block())
        self.batchcfg("lint", path, "--write-baseline", path, status=1)
        self.assertEqual(path.read_text(), block())


class Fix(LintTest):
    EDITS = (
        ("{{total_tasks}}", "{{ total_tasks }}"),
        ("{{  case }}", "{{ case }}"),
        ("DEBUG='on'", "DEBUG='TRUE'"),
        ('TEST="!TRUE"', 'TEST="FALSE"'),
        ('strict = "True"', 'strict = "true"'),
        ('<arg flag="--qos=" name="\'a&amp;b\'"/>', "<argument>--qos='a&amp;b'</argument>"),
        ('<arg flag="-C gpu"></arg>', "<argument>-C gpu</argument>"),
    )
    FILE = (
        '<?xml version="1.0" encoding="ISO-8859-1"?>\r\n<!-- café {{{{case}}}} -->\r\n'
        '<batch_system MACH="pipit" type="slurm">\r\n\t<submit_args>{5} {6}</submit_args>\r\n'
        "<directives {2} {3}><directive>-n {0} --comment={1}</directive></directives>\r\n"
        '<queues><queue {4} walltimemax="01:00:00">q</queue></queues></batch_system>'
    )

    def content(self, which):
        return self.FILE.format(*(edit[which] for edit in self.EDITS)).encode("latin-1")

    def test_only_those_bytes_change(self):
        path = self.write("real.xml", self.content(0))
        path.chmod(0o640)
        (self.folder / "link.xml").symlink_to(path)
        self.assertEqual(self.findings_in("link.xml", "--fix"), [])
        self.assertEqual(path.read_bytes(), self.content(1))
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assertTrue((self.folder / "link.xml").is_symlink())

    def test_other_encodings(self):
        for name, codec, mended in (("windows-1252", "cp1252", True), ("UTF-16", "utf-16", False)):
            text = f'<?xml version="1.0" encoding="{name}"?><!-- € -->' + block(
                directives("-n {{num_nodes}}")
            )
            path = self.write("a.xml", text.encode(codec))
            self.batchcfg("lint", "--fix", path, status=0 if mended else 1)
            expected = text.replace("{{num_nodes}}", "{{ num_nodes }}") if mended else text
            self.assertEqual(path.read_bytes(), expected.encode(codec))

    def test_what_has_no_single_answer_is_left(self):
        text = block(
            '<submit_args><arg flag="-H"/><arg flag="--comment" name="\'a b\'"/></submit_args>'
            + TYPO
            + directives("-n {{total_task}}")
        )
        self.assertEqual(self.rules(text, "--fix"), ["unknown-selector", "malformed-placeholder"])
        self.assertEqual((self.folder / "config_batch.xml").read_text(), text)

    def test_a_suppressed_finding_is_left(self):
        text = "<!-- batchcfg: disable malformed-placeholder -->" + block(
            directives("--comment={{case}}")
        )
        self.assertEqual(self.rules(text, "--fix"), [])
        self.assertEqual((self.folder / "config_batch.xml").read_text(), text)

    def test_a_failure_leaves_the_file_whole(self):
        path = self.write("a.xml", self.content(0))
        done = subprocess.run(
            [BATCHCFG, "lint", "--fix", path],
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertEqual(path.read_bytes(), self.content(0))
        self.assertEqual(list(self.folder.iterdir()), [path])
