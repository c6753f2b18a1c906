"""The exceptions."""

from __future__ import annotations

from ._results import Diagnostic


class Error(Exception):
    """A call failed. `diagnostics` holds the reasons, with any warnings before them."""

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics


class InvalidError(Error):
    """The files or the case are at fault."""


class FileError(Error):
    """A file could not be read or written."""


class UsageError(Error, ValueError):
    """The arguments make no sense, or the site is closed."""


class LibraryError(Error):
    """The shared library could not be loaded."""
