"""The exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._diagnostics import Diagnostic
    from ._results import Plan
    from ._submission import Submission


class Error(Exception):
    """A call failed. `diagnostics` holds the reasons, with any warnings before them.

    After `Site.resolve` with `explain` or `partial_plan`, `plan` is what could be worked out.
    After `Site.submit`, `submission` has the jobs that were queued before the failure.
    An argument of the wrong type raises TypeError instead, and a lack of memory MemoryError.
    """

    plan: Plan | None = None
    submission: Submission | None = None

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics


class InvalidError(Error):
    """The files or the case are at fault, or the scheduler refused."""


class FileError(Error):
    """A file could not be read or written, a program not run, or Slurm not asked."""


class UsageError(Error, ValueError):
    """The arguments make no sense, a string holds a NUL, or the site is closed."""


class LibraryError(Error):
    """The shared library could not be loaded."""
