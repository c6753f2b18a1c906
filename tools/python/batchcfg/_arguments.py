"""Turns Python values into C arguments. ctypes keeps alive what a struct or an array points to."""

from __future__ import annotations

import ctypes
import os
from dataclasses import dataclass
from typing import Any, Iterable, Mapping, Union

from ._abi import Status, batchcfg_file, batchcfg_job_options
from ._errors import UsageError
from ._library import Handle, check, function

_LONGEST_TIMEOUT = 24 * 3600


@dataclass(frozen=True)
class Document:
    """A file in memory, which `path` only names. Text is encoded as UTF-8."""

    path: str
    data: str | bytes


PathName = Union[str, "os.PathLike[str]"]
File = Union[PathName, Document]
Case = Mapping[str, Union[str, int, "os.PathLike[str]", None]]


def string(text: PathName | None) -> bytes | None:
    if text is None:
        return None
    encoded = os.fspath(text).encode("utf-8", "surrogateescape")
    if b"\0" in encoded:
        raise UsageError(f"{text!r} holds a NUL, at which C would cut it short")
    return encoded


def _listed(items: Iterable[Any]) -> list[Any]:
    if isinstance(items, (str, bytes)):
        raise TypeError(f"expected a list, and not the string {items!r}")
    return list(items)


def string_array(texts: Iterable[str]) -> Any:
    """An array that ends with NULL."""
    encoded = [string(text) for text in _listed(texts)]
    return (ctypes.c_char_p * (len(encoded) + 1))(*encoded)


def _file(file: File) -> batchcfg_file:
    if not isinstance(file, Document):
        return batchcfg_file(string(file))
    data = file.data.encode("utf-8") if isinstance(file.data, str) else file.data
    return batchcfg_file(string(file.path), data, len(data))


def file_array(files: Iterable[File]) -> Any:
    structs = [_file(file) for file in _listed(files)]
    return (batchcfg_file * len(structs))(*structs)


def options(kind: type[ctypes.Structure], **fields: Any) -> ctypes.Structure:
    return kind(struct_size=ctypes.sizeof(kind), **fields)


def job_options(
    job: str | None, workflow: str | None, shell_timeout: float | None, **switches: bool
) -> ctypes.Structure:
    if shell_timeout is not None and not 0.001 <= shell_timeout <= _LONGEST_TIMEOUT:
        raise UsageError(f"shell_timeout takes seconds, from 0.001 to {_LONGEST_TIMEOUT}")
    return options(
        batchcfg_job_options,
        job=string(job),
        workflow=string(workflow),
        shell_timeout_ms=round((shell_timeout or 0) * 1000),
        **switches,
    )


def _case_value(value: PathName | int | None) -> bytes | None:
    if isinstance(value, bool):
        return b"TRUE" if value else b"FALSE"
    return b"%d" % value if isinstance(value, int) else string(value)


def case_handle(case: Case | None) -> Handle:
    handle = Handle.new("case")
    for name, value in (case or {}).items():
        status = function("batchcfg_case_set")(handle, string(name), _case_value(value))
        if status == Status.MISUSE:
            raise UsageError(f"{name!r} is no variable's name: use letters, digits and underscores")
        check(status)
    return handle
