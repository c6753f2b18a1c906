"""Errors, warnings and notes, with help that names Python's own arguments."""

from __future__ import annotations

import ctypes
import re
from dataclasses import asdict, dataclass
from typing import Any

from ._abi import Severity, batchcfg_diagnostic, batchcfg_format_options
from ._library import function
from ._structs import copy_struct, decode, options, string

# A help text names the C options in backticks. These are the ones that Python spells otherwise.
SPELLINGS = {
    "allow_shell": "allow_shell=True",
    "catalogue": "Site()",
    "explain": "resolve(case, explain=True)",
    "find_case": "look_around=True",
    "find_checkout": "look_around=True",
    "keep_scripts": "keep_scripts=True",
    "no_builtin_machines": "builtin_machines=False",
    "no_user_config": "user_config=False",
    "note_catalogue": "look_around=True",
    "rewrite_scripts": "rewrite_scripts=True",
    "shell_timeout_ms": "shell_timeout",
    "timeout_ms": "timeout",
}


@dataclass(frozen=True)
class Diagnostic:
    """A finding, or the reason for a failure. Lines and columns count from 1; 0 means none.

    Match on its `rule` and its `severity`, since a message may be reworded. `str` gives one line.
    The `help` names Python's arguments, where the command's would name its flags.
    """

    severity: Severity
    rule: str
    message: str
    help: str | None
    file: str | None
    line: int
    column: int
    excerpt: str | None
    caret: int
    machine: str | None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        text = f"{self.severity.name.lower()}: {self.message} [{self.rule}]"
        return f"{place}: {text}" if place else text

    def format(self, *, colour: bool = False, help: str | None = None) -> str:
        """All of it as the command prints it, with the source line and the help, for `print`.

        `colour` adds a terminal's escape codes, and `help` replaces the diagnostic's own.
        """
        values = {name: _to_c(value) for name, value in asdict(self).items()}
        struct = batchcfg_diagnostic(**{**values, "severity": Severity(self.severity)})
        how = options(batchcfg_format_options, colour=colour, help=string(help))
        write = function("batchcfg_diagnostic_format")
        buffer = ctypes.create_string_buffer(write(struct, how, None, 0) + 1)
        write(struct, how, buffer, len(buffer))
        return str(decode(buffer.value[:-1]))


def _to_c(value: Any) -> Any:
    return string(value) if isinstance(value, str) else value


def _in_pythons_words(help: str | None) -> str | None:
    return help and re.sub(r"`(\w+)`", lambda term: f"`{SPELLINGS.get(term[1], term[1])}`", help)


def copy_diagnostic(struct: Any) -> Diagnostic:
    help = _in_pythons_words(decode(struct.help))
    return copy_struct(Diagnostic, struct, help=help)
