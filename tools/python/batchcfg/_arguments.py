"""Turns Python values into C arguments. ctypes keeps alive what a struct or an array points to."""

from __future__ import annotations

import ctypes
import numbers
import os
import shlex
from dataclasses import dataclass
from typing import Any, Callable, Iterable, Mapping, TypedDict, Union

from ._abi import Status, batchcfg_file, batchcfg_job_options
from ._calls import call
from ._errors import UsageError
from ._library import Handle, function
from ._structs import options, string

_LONGEST_TIMEOUT = 24 * 3600

PathName = Union[str, "os.PathLike[str]"]


@dataclass(frozen=True)
class Document:
    """A file in memory, which `path` only names. Text is encoded as UTF-8.

    It can stand wherever a file is read, except for lint's `baseline` and `expect`.
    """

    path: PathName
    data: str | bytes


File = Union[PathName, Document]
Case = Mapping[str, Union[str, int, "os.PathLike[str]", None]]


def listed(items: Iterable[Any]) -> list[Any]:
    if isinstance(items, (str, bytes, os.PathLike, Document)):
        raise TypeError(f"expected a list, and not the single item {items!r}")
    result = list(items)
    if any(item is None for item in result):
        raise TypeError(f"{result!r} holds None, at which C would cut it short")
    return result


def string_array(texts: Iterable[str]) -> Any:
    """An array that ends with NULL."""
    encoded = [string(text) for text in listed(texts)]
    return (ctypes.c_char_p * (len(encoded) + 1))(*encoded)


def environment_array(environment: Mapping[str, str] | None) -> Any:
    if environment is None:
        return None
    for name in environment:
        if not name or "=" in name:
            raise UsageError(f"{name!r} is not the name of an environment variable")
    return string_array(f"{name}={os.fsdecode(value)}" for name, value in environment.items())


def _file(file: File) -> batchcfg_file:
    if not isinstance(file, Document):
        return batchcfg_file(string(file))
    data = file.data.encode("utf-8") if isinstance(file.data, str) else file.data
    return batchcfg_file(string(file.path), data, len(data))


def file_array(files: Iterable[File]) -> Any:
    structs = [_file(file) for file in listed(files)]
    return (batchcfg_file * len(structs))(*structs)


def optional_file(file: File | None) -> Any:
    return None if file is None else file_array([file])


def milliseconds(name: str, seconds: float | None) -> int:
    """0 asks for the library's default."""
    if seconds is not None and not 0.001 <= seconds <= _LONGEST_TIMEOUT:
        raise UsageError(f"{name} takes seconds, from 0.001 to {_LONGEST_TIMEOUT}")
    return round((seconds or 0) * 1000)


class JobOptions(TypedDict, total=False):
    """The keywords that Site's preview, resolve, launch, script, submit, list and verify all take.

    job, workflow: The job to ask about, and its workflow. The default job runs the model.
    directives: Options to add, or to put in place of the machine's, such as ["--reservation=blue"].
    drops: Options to remove, such as ["--exclusive"].
    allow_shell: Run the files' $SHELL{} snippets, if the answer needs them. Use it only for files
        that you trust.
    shell_timeout: The seconds that each snippet may take. The default is 10.
    strict: Raise an exception if there is a warning.

    The rest describe the case, as the command's flags of the same names do, and outrank its
    mapping: machine, compset, compiler, mpilib, project, exe, res, pecount, nodes, ntasks,
    nthreads, tasks_per_node, ninst, multi_driver, queue, walltime, driver, pesfile, test and suite.
    `user_mods_dirs` is a list, as is `program`, which has the program and its arguments.
    With any of these, `case` may be the case's name.
    """

    job: str | None
    workflow: str | None
    directives: Iterable[str]
    drops: Iterable[str]
    allow_shell: bool
    shell_timeout: float | None
    strict: bool
    machine: str | None
    compset: str | None
    compiler: str | None
    mpilib: str | None
    project: str | None
    exe: PathName | None
    program: Iterable[str] | None
    res: str | None
    pecount: str | int | None
    nodes: int | None
    ntasks: int | None
    nthreads: int | str | None
    tasks_per_node: int | None
    ninst: int | None
    multi_driver: bool | None
    queue: str | None
    walltime: str | None
    driver: str | None
    pesfile: PathName | None
    user_mods_dirs: Iterable[PathName] | None
    test: str | None
    suite: str | None


# The keywords that each stand for one variable.
_VARIABLES = {
    "machine": "MACH",
    "compset": "COMPSET",
    "compiler": "COMPILER",
    "mpilib": "MPILIB",
    "project": "PROJECT",
    "exe": "EXE",
    "res": "RES",
    "pecount": "PECOUNT",
    "nodes": "REQUESTED_NODES",
    "ntasks": "NTASKS",
    "nthreads": "NTHRDS",
    "tasks_per_node": "REQUESTED_TASKS_PER_NODE",
    "ninst": "NINST",
    "multi_driver": "MULTI_DRIVER",
    "queue": "USER_REQUESTED_QUEUE",
    "walltime": "USER_REQUESTED_WALLTIME",
    "driver": "COMP_INTERFACE",
    "pesfile": "PES_SPEC_FILE",
    "test": "TEST_NAME",
    "suite": "SUITE",
}

_JOB_FIELDS: dict[str, Any] = {field[0]: field[1] for field in batchcfg_job_options._fields_}
_TO_C: dict[Any, Callable[[Any], Any]] = {
    ctypes.c_bool: bool,
    ctypes.c_char_p: string,
    ctypes.POINTER(ctypes.c_char_p): string_array,
}


def job_options(given: JobOptions, **switches: bool) -> ctypes.Structure:
    keywords: Mapping[str, Any] = given
    values: dict[str, Any] = dict(switches)
    for name, value in keywords.items():
        if name not in JobOptions.__annotations__:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        if name == "shell_timeout":
            values["shell_timeout_ms"] = milliseconds(name, value)
        elif name in _JOB_FIELDS:
            values[name] = _TO_C[_JOB_FIELDS[name]](value)
    return options(batchcfg_job_options, **values)


def _case_value(name: str, value: object) -> bytes | None:
    if isinstance(value, bool):
        return b"TRUE" if value else b"FALSE"
    if isinstance(value, numbers.Integral):
        return b"%d" % int(value)
    if value is None or isinstance(value, (str, os.PathLike)):
        return string(value)
    raise TypeError(f"{name} takes a string, a path, an integer or a boolean, and not {value!r}")


def case_items(case: Case | None) -> Iterable[tuple[str, Any]]:
    if case is not None and not hasattr(case, "items"):
        raise TypeError(f"a case is a mapping, such as {{'MACH': 'pm-gpu'}}, and not {case!r}")
    return () if case is None else case.items()


def described_case(case: Case | str | None, given: JobOptions) -> Case:
    """The case, with the values of the keywords that describe it."""
    keywords: Mapping[str, Any] = given
    named = {_VARIABLES[name]: keywords[name] for name in _VARIABLES.keys() & keywords.keys()}
    values = {name: value for name, value in named.items() if value is not None}
    if keywords.get("program") is not None:
        words = [os.fspath(word) for word in listed(keywords["program"])]
        values.update(EXE=words[0] if words else None, EXE_ARGS=shlex.join(words[1:]))
    if keywords.get("user_mods_dirs") is not None:
        values["USER_MODS_DIRS"] = ":".join(map(os.fspath, listed(keywords["user_mods_dirs"])))
    mapping: Any = {"CASE": case} if isinstance(case, str) and values else case
    on_shared_tasks = {"ROOTPE": 0, "PSTRID": 1} if "NTASKS" in values else {}
    return {**on_shared_tasks, **dict(case_items(mapping)), **values}


def case_handle(case: Case | None) -> Handle:
    handle = Handle.new("batchcfg_case")
    for name, value in case_items(case):
        arguments = (handle, string(name), _case_value(name, value))
        if function("batchcfg_case_set")(*arguments) != Status.OK:
            call("batchcfg_case_assign", *arguments).check()  # slower, but it says why
    return handle
