"""Where a site's files come from, and which site a file belongs to."""

from __future__ import annotations

import ctypes
import functools
import os
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Callable, Iterable, Union

from ._abi import Entry, batchcfg_location, batchcfg_site_options
from ._arguments import PathName
from ._callbacks import Callbacks
from ._calls import call_for_result
from ._library import function
from ._structs import copy_struct, decode, options, string

Reader = Callable[[str], Union[bytes, str, PurePath, Iterable[str], None]]


@dataclass(frozen=True)
class Location:
    """The site that a file belongs to. Give it to Site as its `location`.

    folder: A machines folder, a port or ~/.cime. It is None for an overlay.
    machine: The only machine that the file is for, since it lies in that machine's folder.
    extra: The file, if it is no part of the folder but goes on top of it.
    """

    folder: str | None
    machine: str | None
    extra: str | None


def locate(
    path: PathName,
    *,
    srcroot: PathName | None = None,
    machines_dir: PathName | None = None,
    home: PathName | None = None,
    reader: Reader | None = None,
) -> Location:
    """The site that the file at `path` belongs to, as lint finds it. The file need not exist.

    `srcroot`, `machines_dir`, `home` and `reader` are as for a Site.
    """
    how = options(
        batchcfg_site_options,
        srcroot=string(srcroot),
        machines_dir=string(machines_dir),
        home=string(home),
        **reader_options(reader),
    )
    result, _ = call_for_result("batchcfg_locate", string(path), how)
    return copy_struct(Location, result.contents)


def location_pointer(location: Location | None) -> Any:
    if location is None:
        return None
    paths = {name: string(text) for name, text in vars(location).items()}
    return ctypes.pointer(batchcfg_location(**paths))


def reader_options(reader: Reader | None, since: Reader | None = None) -> dict[str, Any]:
    """Both readers share one context."""
    found: dict[str, Any] = {"reader": functools.partial(_read, 0)} if reader else {}
    if since:
        found["since"] = functools.partial(_read, 1)
    return {**found, "context": (reader, since)} if found else {}


def _read(index: int, context: tuple[Reader, Reader], path: bytes, content: int | None) -> int:
    kind = Callbacks.of_this_thread().run(_ask, context[index], decode(path), content)
    return kind if isinstance(kind, Entry) else Entry.ABSENT


def _ask(reader: Reader, path: str, content: int | None) -> Entry:
    try:
        found = reader(path)
    except FileNotFoundError:
        return Entry.ABSENT
    if found is None:
        return Entry.ON_DISK
    if isinstance(found, (bytes, str)):
        kind, parts = Entry.FILE, [found.encode() if isinstance(found, str) else found]
    elif isinstance(found, PurePath):
        kind, parts = Entry.LINK, [os.fsencode(found)]
    else:
        kind, parts = Entry.FOLDER, [os.fsencode(name) for name in found]
    for part in parts:
        function("batchcfg_content_add")(content, part, len(part))
    return kind
