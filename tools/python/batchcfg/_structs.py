"""Moves text and structs between C and Python."""

from __future__ import annotations

import ctypes
import os
from dataclasses import fields
from typing import Any, TypeVar

from ._errors import UsageError

T = TypeVar("T")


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


def copy_strings(pointers: Any, count: int) -> tuple[str, ...]:
    return tuple(map(decode, pointers[:count]))


def structs(pointers: Any, count: int) -> list[Any]:
    return [pointer.contents for pointer in pointers[:count]]


def copy_struct(kind: type[T], struct: Any, **given: Any) -> T:
    """Makes a `kind`, and takes each field that is not given from the struct's of that name."""
    dataclass: Any = kind
    names = (field.name for field in fields(dataclass) if field.name not in given)
    return kind(**{name: decode(getattr(struct, name)) for name in names}, **given)


def copy_each(kind: type[T], pointers: Any, count: int) -> tuple[T, ...]:
    return tuple(copy_struct(kind, struct) for struct in structs(pointers, count))
