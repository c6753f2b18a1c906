"""Finds the shared library, and owns the objects that it makes."""

from __future__ import annotations

import ctypes
import functools
import os
import weakref
from pathlib import Path
from typing import Any

from ._abi import PROTOTYPES
from ._errors import LibraryError


def _location() -> str:
    """$BATCHCFG_LIBRARY, else the library installed with the package, else the loader's choice."""
    override = os.environ.get("BATCHCFG_LIBRARY")
    if override:
        return override
    note = Path(__file__).resolve().with_name("library-path")
    if note.is_file():
        installed = note.parent / note.read_text(encoding="utf-8").strip()
        if installed.exists():
            return str(installed)
    return "libbatchcfg.so.0"


@functools.lru_cache(maxsize=None)
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(_location())


@functools.lru_cache(maxsize=None)
def function(name: str) -> Any:
    """The C function of that name. The library is loaded on first use, and not on import."""
    try:
        found = _library()[name]
    except (OSError, AttributeError) as error:
        raise LibraryError(f"{error}; set BATCHCFG_LIBRARY to the path of libbatchcfg") from error
    found.restype, *argtypes = PROTOTYPES[name]
    found.argtypes = argtypes
    return found


class Handle:
    """Owns a C object, and frees it with the last reference. Pass it where C wants the pointer.

    A call in progress holds a reference, so no thread can free what another is using.
    """

    def __init__(self, kind: str, pointer: Any) -> None:
        self._as_parameter_ = pointer
        self.reader: Any = None  # what keeps alive the reader that the object may still call
        finalizer = weakref.finalize(self, function(f"{kind}_free"), pointer)
        finalizer.atexit = False  # a daemon thread may still be in a call

    def __bool__(self) -> bool:
        return bool(self._as_parameter_)

    def __deepcopy__(self, memo: object) -> Handle:
        return self  # a second owner would free it twice

    @property
    def contents(self) -> Any:
        """The struct itself, which is valid only while the handle lives."""
        return self._as_parameter_.contents

    @classmethod
    def new(cls, kind: str) -> Handle:
        address = function(f"{kind}_new")()
        if not address:
            raise MemoryError
        return cls(kind, ctypes.c_void_p(address))


def version() -> str:
    """The library's version, as "MAJOR.MINOR.PATCH"."""
    return str(function("batchcfg_version")().decode())
