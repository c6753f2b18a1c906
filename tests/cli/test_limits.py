"""Past each limit there is a refusal that names it, and short of it an answer, in 512 MiB."""

import os
import subprocess
from pathlib import Path

from support import BATCHCFG, HANG_SECONDS, CommandTest

MIB = 1 << 20
MAX_FILE_SIZE = 32 * MIB
MAX_ELEMENTS = 750_000
XINCLUDE = 'xmlns:xi="http://www.w3.org/2001/XInclude"'
QUEUES = '<queues><queue default="true" walltimemax="01:00:00">q</queue></queues>'
SHAPE = ("--set", "MAX_TASKS_PER_NODE=4", "--set", "MAX_MPITASKS_PER_NODE=4")

# A sanitizer reserves terabytes of address space before main.
SANITIZED = any(mark in Path(BATCHCFG).read_bytes() for mark in (b"__asan_init", b"__tsan_init"))
CAP = () if SANITIZED else ("sh", "-c", f'ulimit -v {512 * 1024} && exec "$@"', "sh")


def numbered(template, count):
    return "".join(template.format(i=i, next=i + 1) for i in range(count))


def block(inside, queues=QUEUES):
    return f'<batch_system MACH="m" type="slurm">{inside}{queues}</batch_system>'


def group(text, selectors=""):
    return f"<directives {selectors}><directive>{text}</directive></directives>"


def including(*names):
    includes = "".join(f'<xi:include href="{name}"/>' for name in names)
    return f'<config_batch version="2.1" {XINCLUDE}>{includes}</config_batch>'


class LimitTest(CommandTest):
    def batchcfg(self, *args, **options):
        return self.execute(*CAP, BATCHCFG, *args, **options)

    def resolving(self, batch, *flags):
        return ("resolve", "--config", self.write("batch.xml", batch), *SHAPE, *flags)

    def assert_past_limit(self, args, words):
        self.assert_refused(args, words, "[limit]")

    def assert_resolves(self, batch, *flags):
        lines = self.lines(*self.resolving(batch, *flags))
        self.assertIn("#SBATCH --nodes=1", lines)
        return lines


class Files(LimitTest):
    def test_size(self):
        self.assert_resolves(block("").ljust(MAX_FILE_SIZE))
        self.assert_past_limit(self.resolving(block("").ljust(MAX_FILE_SIZE + 1)), "32 MiB")

    def test_file_without_an_end(self):
        self.assert_past_limit(("validate", "/dev/zero"), "32 MiB")

    def test_nesting(self):
        self.assert_past_limit(self.resolving("<a>" * 100_000 + "</a>" * 100_000), "limit of 64")

    def test_elements(self):
        self.assert_past_limit(self.resolving(block("<a/>" * MAX_ELEMENTS)), "750000 elements")

    def test_attributes_in_a_file(self):
        tag = "<a" + numbered(' a{i}=""', 50) + "/>"
        self.assert_past_limit(self.resolving(block(tag * 15_001)), "750000 attributes")

    def test_attributes_in_a_tag(self):
        many = "<a" + numbered(' a{i}=""', 500_000)
        hidden = '<?xml version="1.0" encoding="UTF-7"?>+ADw-' + many[1:]
        self.assert_past_limit(self.resolving(hidden + "/>"), "10000 distinct names")
        for text in (many + "/>", many + ' b="<"/>'):
            with self.subTest(start=text[:50], end=text[-10:]):
                self.assert_past_limit(self.resolving(text), "64 attributes")

    def test_distinct_names(self):
        for template in ("<a{i}/>", "<?a{i}?>"):
            with self.subTest(template):
                batch = block(numbered(template, 700_000))
                self.assert_past_limit(self.resolving(batch), "10000 distinct names")

    def test_millions_of_faults_give_one_error(self):
        done = self.assert_refused(self.resolving(block("&" * 30 * MIB)), "[malformed-xml]")
        self.assertEqual(done.stderr.count(" error: "), 1)

    def test_schema_errors_are_cut_short(self):
        done = self.assert_refused(self.resolving(block("<directives/>" * 10_000)))
        self.assertEqual(done.stderr.count("[schema]"), 100)


class Includes(LimitTest):
    def test_size_together(self):
        self.write("part.xml", block("").ljust(12 * MIB))
        self.assert_past_limit(self.resolving(including(*["part.xml"] * 3)), "32 MiB in all")

    def test_elements_together(self):
        self.write("part.xml", block("<a/>" * 100_000))
        self.assert_past_limit(self.resolving(including(*["part.xml"] * 80)), "750000 elements")


class Substitution(LimitTest):
    def using(self, values):
        """Resolves a directive that holds V0, on a machine that has these values."""
        defaults = "".join(f'<default name="V{i}">{v}</default>' for i, v in enumerate(values))
        machine = self.write("machine.xml", f'<machine MACH="m">{defaults}</machine>')
        return self.resolving(block(group("--comment={{ v0 }}")), "--config", machine)

    def test_values_that_double(self):
        doubling = [f"$V{i + 1}$V{i + 1}" for i in range(30)]
        self.assert_past_limit(self.using([*doubling, "x" * 1000]), "1 MiB")
        self.assert_past_limit(self.using([*doubling, ""]), "100000 substitutions")

    def test_references_without_values(self):
        self.assert_past_limit(
            self.resolving(block(group("$A" * 15 * MIB))), "100000 substitutions"
        )

    def test_one_text(self):
        self.assert_past_limit(self.resolving(block(group("x" * 30 * MIB))), "1 MiB")

    def test_texts_together(self):
        self.assert_past_limit(self.resolving(block(group("x" * MIB) * 17)), "16 MiB")

    def test_script_template(self):
        template = self.write("template", "#" * (MIB + 1))
        self.assert_past_limit(("script", "--project", "p", "--template", template), "1 MiB")

    def test_snippet_that_prints_without_end(self):
        batch = block(group("--comment=$SHELL{yes}"))
        self.assert_past_limit(self.resolving(batch, "--allow-shell"), "1 MiB")


class Patterns(LimitTest):
    def matching(self, groups, length):
        return self.resolving(block(groups), "--set", f"WORD={'a' * length}!b")

    def test_many_slow_matches(self):
        slow = group("--exclusive", 'WORD="(a+)+b"')
        self.assertIn("#SBATCH --nodes=1", self.lines(*self.matching(slow * 100, 13)))
        self.assert_past_limit(self.matching(slow * 100_000, 13), "100 matches")

    def test_memory_once_compiled(self):
        groups = numbered(group("--exclusive", 'WORD="((ab){{60}}){{60}}{i}"'), 20_000)
        self.assert_past_limit(self.matching(groups, 1), "32 MiB")


class LargeFiles(LimitTest):
    def test_thousands_of_directives_and_patterns(self):
        groups = numbered(group("--comment={i}", 'WORD="[a-z]+|{i}"'), 20_000)
        lines = self.assert_resolves(block(groups), "--set", "WORD=w")
        self.assertEqual(lines[-20_000:], [f"#SBATCH --comment={i}" for i in range(20_000)])

    def test_thousands_of_queues(self):
        queues = numbered('<queue nodemin="{next}" nodemax="{next}">q{next}</queue>', 20_000)
        args = self.resolving(block("", f"<queues>{queues}</queues>"), "--ntasks", "80000")
        self.assertEqual(self.json(*args, "--walltime", "01:00:00")["queue"], "q20000")

    def test_nearly_the_most_elements_on_one_line(self):
        count = MAX_ELEMENTS // 2 - 10
        self.assertEqual(
            self.assert_resolves(block(group("-O") * count)).count("#SBATCH -O"), count
        )

    def test_lint_stops_short_of_the_cap(self):
        batch = self.write("batch.xml", block(group("-x " * 10 * MIB)))
        done = self.batchcfg("lint", batch, status=1)
        self.assert_holds(done.stdout + done.stderr, "384 MiB", "[limit]")


class Output(CommandTest):
    COMMANDS = (
        ("resolve",),
        ("resolve", "--format", "json"),
        ("script", "--project", "p"),
        ("list", "machines"),
        ("--help",),
    )

    def assert_cannot_write_to(self, descriptor, status, reason):
        self.addCleanup(os.close, descriptor)
        for args in self.COMMANDS:
            with self.subTest(args):
                done = subprocess.run(
                    [BATCHCFG, *args],
                    stdout=descriptor,
                    stderr=subprocess.PIPE,
                    env=self.env,
                    cwd=self.folder,
                    text=True,
                    timeout=HANG_SECONDS,
                    check=False,
                )
                self.assertEqual(done.returncode, status)
                self.assertEqual(reason in done.stderr, status != 0)

    def test_full_disk(self):
        self.assert_cannot_write_to(os.open("/dev/full", os.O_WRONLY), 2, "No space left")

    def test_a_closed_pipe_ends_the_output_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assert_cannot_write_to(writer, 0, "error")

    def test_script_on_a_full_disk(self):
        args = ("script", "--project", "p", "-o", "/dev/full")
        self.assert_refused(args, "No space left", status=2)
