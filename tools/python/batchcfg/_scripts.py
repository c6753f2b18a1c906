"""Job scripts, and saving them."""

from __future__ import annotations

import os
from dataclasses import dataclass

from ._arguments import PathName
from ._calls import call
from ._diagnostics import Diagnostic
from ._errors import FileError
from ._structs import string


@dataclass(frozen=True)
class Script:
    """A whole job script. `name` is the file name that `Site.submit` looks for."""

    job: str
    name: str
    text: str
    template_path: str | None
    warnings: tuple[Diagnostic, ...]

    def __str__(self) -> str:
        return self.text

    def write(self, path: PathName) -> tuple[Diagnostic, ...]:
        """Saves it as an executable file, with the care of `write_file`. Returns any warnings.

        It refuses to replace the script's own template.
        """
        if self.template_path and _are_one_file(path, self.template_path):
            reason = "it is the template, which the script would destroy"
            raise FileError(f"cannot write {os.fspath(path)}: {reason}")
        return write_file(path, self.text, executable=True)


def _are_one_file(first: PathName, second: PathName) -> bool:
    return os.path.isfile(first) and os.path.isfile(second) and os.path.samefile(first, second)


def write_file(path: PathName, text: str, *, executable: bool = False) -> tuple[Diagnostic, ...]:
    """Replaces a file, keeping its owner, group, mode, ACL and hard links, or leaves it whole.

    It refuses a read-only file, and a configuration file if `text` is not one. With `executable`,
    the file can be run. It returns any warnings.
    """
    return call("batchcfg_write_file", string(path), string(text), executable).check()
