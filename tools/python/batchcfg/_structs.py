"""Moves text and structs between C and Python."""

from __future__ import annotations

import ctypes
import enum
import functools
import os
import re
import sys
from dataclasses import fields
from typing import Any, Callable, TypeVar

from ._errors import UsageError

T = TypeVar("T")

_COUNTS = {"added_surveys": "added_machine_count"}  # the arrays that share another's length


def string(text: str | bytes | os.PathLike[str] | None) -> bytes | None:
    if text is None:
        return None
    encoded = (
        text.encode("utf-8", "surrogateescape") if isinstance(text, str) else os.fsencode(text)
    )
    if b"\0" in encoded:
        raise UsageError(f"{text!r} holds a NUL, at which C would cut it short")
    return encoded


def options(kind: type[ctypes.Structure], **values: Any) -> ctypes.Structure:
    """ctypes keeps alive whatever the struct points to."""
    types: dict[str, Any] = {field[0]: field[1] for field in kind._fields_}
    values = {name: types[name](each) if callable(each) else each for name, each in values.items()}
    return kind(struct_size=ctypes.sizeof(kind), **values)


def decode(value: Any) -> Any:
    """Turns C strings into text. A path that is not UTF-8 survives, as it does in `os`."""
    return value.decode("utf-8", "surrogateescape") if isinstance(value, bytes) else value


def _array(struct: Any, name: str) -> list[Any]:
    """The length of `steps` is in `step_count`."""
    count = _COUNTS.get(name) or re.sub("s$", "", name) + "_count"
    return list(getattr(struct, name)[: getattr(struct, count)])


def _converter(annotation: str, scope: dict[str, Any]) -> Callable[[Any], Any]:
    """What turns a C value into the annotated type, whose name is looked up in `scope`."""
    kind: Any = scope.get(annotation)
    if annotation == "int | None":
        return lambda number: None if number < 0 else number
    if isinstance(kind, enum.EnumMeta):
        return kind
    if hasattr(kind, "_from_c"):
        return kind._from_c  # type: ignore[no-any-return]
    return decode if kind is None else lambda pointer: copy_struct(kind, pointer.contents)


def _reader(name: str, annotation: str, scope: dict[str, Any]) -> Callable[[Any], Any]:
    element = re.fullmatch(r"tuple\[(\w+), \.\.\.\]", annotation)
    convert = _converter(element[1] if element else annotation, scope)
    if name == "warnings":  # of a result within another, which has them
        return lambda struct: ()
    if element:
        return lambda struct: tuple(map(convert, _array(struct, name)))
    if annotation == "Record":
        return lambda struct: convert(_array(struct, name))
    return lambda struct: convert(getattr(struct, name))


@functools.lru_cache(maxsize=None)
def _readers(kind: Any) -> dict[str, Callable[[Any], Any]]:
    scope = vars(sys.modules[kind.__module__])
    return {field.name: _reader(field.name, str(field.type), scope) for field in fields(kind)}


def copy_struct(kind: type[T], struct: Any, **given: Any) -> T:
    """Makes the dataclass `kind` from a C struct, with all that the struct points to.

    Each field that is not given comes from the struct's of that name, as its annotation says.
    """
    dataclass: Any = kind
    readers = _readers(dataclass).items()
    return kind(**{name: read(struct) for name, read in readers if name not in given}, **given)
