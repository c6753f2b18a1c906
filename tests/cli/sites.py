"""A small site, written afresh for each test, with one machine: kelp."""

from support import CommandTest

GENERIC = """<batch_system type="slurm">
  <batch_submit>sbatch</batch_submit>
  <batch_directive>#SBATCH</batch_directive>
  <jobid_pattern>job (\\d+)$</jobid_pattern>
  <depend_string>--dependency=afterok:jobid</depend_string>
  <depend_separator>:</depend_separator>
</batch_system>"""

QUEUES = '<queues><queue default="true" walltimemax="01:00:00">normal</queue></queues>'

FIELDS = """<BATCH_SYSTEM>slurm</BATCH_SYSTEM>
  <COMPILERS>gnu,gnugpu,intel</COMPILERS>
  <MPILIBS>openmpi,mpich</MPILIBS>
  <MAX_TASKS_PER_NODE>16</MAX_TASKS_PER_NODE>
  <MAX_MPITASKS_PER_NODE>8</MAX_MPITASKS_PER_NODE>"""

# Names that must stay text.
AWKWARD = ["a b", "it's", 'say "x"', "a#b", "a;touch x", "$(touch x)", "`touch x`", "a\\b", "é*"]


def directives(*texts, selectors=""):
    lines = "".join(f"<directive>{text}</directive>" for text in texts)
    return f"<directives {selectors}>{lines}</directives>"


def arguments(*texts):
    lines = "".join(f"<argument>{text}</argument>" for text in texts)
    return f"<submit_args>{lines}</submit_args>"


def block(content="", queues=QUEUES, name="kelp"):
    return f'<batch_system MACH="{name}" type="slurm">\n{content}\n{queues}\n</batch_system>'


def batch_file(*blocks):
    return '<config_batch version="2.1">\n' + "\n".join(blocks) + "\n</config_batch>\n"


def machine(content="", fields=FIELDS, name="kelp"):
    return f'<machine MACH="{name}">\n{fields}\n{content}\n</machine>'


def machines_file(*machines):
    return "<config_machines>\n" + "\n".join(machines) + "\n</config_machines>\n"


class SiteTest(CommandTest):
    """`content` starts at line 3 of site/config_batch.xml."""

    SITE = ("--machines-dir", "site", "--machine", "kelp")

    def site(self, content="", queues=QUEUES, in_machine="", fields=FIELDS):
        self.write("site/config_batch.xml", batch_file(block(content, queues), GENERIC))
        self.write("site/config_machines.xml", machines_file(machine(in_machine, fields)))

    def plan(self, *args, **options):
        return self.json("resolve", *self.SITE, *args, **options)

    def options(self, *args, **options):
        """The directives, without their prefix."""
        return [line.split(" ", 1)[1] for line in texts(self.plan(*args, **options))]

    def assert_unresolved(self, args, *parts, **options):
        return self.assert_refused(["resolve", *self.SITE, *args], *parts, **options)


def texts(plan):
    return [directive["text"] for directive in plan["directives"]]


def rules(result):
    """The names of the warnings."""
    return [each["rule"] for each in result["diagnostics"] if each["severity"] == "warning"]


def pick(result, *keys):
    return tuple(result[key] for key in keys)


def sets(**values):
    return [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
