"""What the product says of itself, for the tests that hold other files against it."""

import re
import subprocess
from pathlib import Path

from support import BATCHCFG

# Names are only ever added: a program that was linked against one must keep working.
EXPORTS = Path(__file__).with_name("exports.txt").read_text().split()


def help_text(*command):
    return subprocess.check_output([BATCHCFG, *command, "--help"], text=True)


def commands():
    section = help_text().split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in section.splitlines()]


def options(command):
    """The command's options, short and long."""
    section = help_text(command).split("Options:\n")[1].split("\n\n")[0]
    pairs = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)", section, re.MULTILINE)
    return {name for pair in pairs for name in pair if name}
