"""Calls the library, and turns its statuses into exceptions."""

from __future__ import annotations

import ctypes
from typing import Any, NamedTuple

from ._abi import PROTOTYPES, Severity, Status
from ._callbacks import Callbacks
from ._diagnostics import Diagnostic, copy_diagnostic
from ._errors import Error, FileError, InvalidError, UsageError
from ._library import Handle, function
from ._structs import T, copy_struct, decode

_ERRORS: dict[int, type[Error]] = {
    Status.INVALID: InvalidError,
    Status.IO: FileError,
    Status.MISUSE: UsageError,
}

_idle_lists: list[Handle] = []  # of diagnostics; pop and append are atomic


class Outcome(NamedTuple):
    status: int
    diagnostics: tuple[Diagnostic, ...]

    def error(self, **attributes: object) -> Exception:
        """The exception that goes with a failure."""
        error = MemoryError() if self.status == Status.NO_MEMORY else self._explained()
        vars(error).update(attributes)
        return error

    def _explained(self) -> Error:
        reasons = [_with_help(each) for each in self.diagnostics if each.severity > Severity.NOTE]
        message = "\n".join(reasons) or decode(function("batchcfg_status_text")(self.status))
        return _ERRORS.get(self.status, Error)(message, self.diagnostics)

    def check(self) -> tuple[Diagnostic, ...]:
        """The warnings of a call that succeeded."""
        if self.status != Status.OK:
            raise self.error()
        return self.diagnostics


def _with_help(diagnostic: Diagnostic) -> str:
    return f"{diagnostic}\nhelp: {diagnostic.help}" if diagnostic.help else str(diagnostic)


def _with_reader(arguments: tuple[Any, ...]) -> Any:
    """The options or the handle that has a reader, or None."""
    for each in arguments:
        if getattr(each, "reader", None) or getattr(each, "since", None):
            return each
    return None


def _call_c(name: str, *arguments: Any) -> int:
    """Raises what a reader raised, unless the call has callbacks of its own, which keep that."""
    if Callbacks.of_this_thread() or _with_reader(arguments) is None:
        return int(function(name)(*arguments))
    callbacks = Callbacks(None, None)
    with callbacks:
        status = function(name)(*arguments)
    if callbacks.failure is not None:
        raise callbacks.failure
    return int(status)


def call(name: str, *arguments: Any, into: Any = None) -> Outcome:
    """Calls a function that ends in (diagnostics) or, with `into`, in (diagnostics, result)."""
    try:
        found = _idle_lists.pop()
    except IndexError:
        found = Handle.new("batchcfg_diagnostics")
    status = _call_c(name, *arguments, found, *([] if into is None else [ctypes.byref(into)]))
    get = function("batchcfg_diagnostics_get")
    count = function("batchcfg_diagnostics_count")(found)
    diagnostics = tuple(copy_diagnostic(get(found, index).contents) for index in range(count))
    function("batchcfg_diagnostics_clear")(found)
    _idle_lists.append(found)
    return Outcome(status, diagnostics)


def attempt(name: str, *arguments: Any) -> tuple[Handle, Outcome]:
    """For a function that may hand back a result even though it fails."""
    pointer = PROTOTYPES[name][-1]._type_()
    is_opaque = isinstance(pointer, ctypes.c_void_p)  # as only a site is
    kind = "batchcfg_site" if is_opaque else pointer._type_.__name__
    result = Handle(kind, pointer)  # owned before it is filled, so no exception can leak it
    result.reader = _with_reader(arguments)
    return result, call(name, *arguments, into=pointer)


def call_for_result(name: str, *arguments: Any) -> tuple[Handle, tuple[Diagnostic, ...]]:
    """The result and its warnings."""
    result, outcome = attempt(name, *arguments)
    return result, outcome.check()


def call_for_copy(kind: type[T], name: str, *arguments: Any) -> T:
    """The result as a dataclass, which holds its warnings."""
    result, warnings = call_for_result(name, *arguments)
    return copy_struct(kind, result.contents, warnings=warnings)


def call_for_findings(name: str, *arguments: Any) -> tuple[Diagnostic, ...]:
    """For a function whose diagnostics are its result, so that a faulty file raises nothing."""
    outcome = call(name, *arguments)
    return outcome.diagnostics if outcome.status == Status.INVALID else outcome.check()
