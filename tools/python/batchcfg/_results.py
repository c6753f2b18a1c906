"""One job's plan and launch line."""

from __future__ import annotations

import ctypes
import weakref
from dataclasses import dataclass
from typing import Any, Callable

from ._abi import Status
from ._arguments import Case, case_handle, case_items
from ._calls import Outcome, attempt, call
from ._diagnostics import Diagnostic
from ._errors import UsageError
from ._library import Handle
from ._structs import copy_struct, decode, string


@dataclass(frozen=True)
class Directive:
    """A whole line of the job script, and where it came from."""

    text: str
    file: str
    line: int

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Step:
    """One decision of the resolver. The text is for people, and may be reworded."""

    topic: str
    verdict: str
    text: str
    file: str | None
    line: int


@dataclass(frozen=True)
class Plan:
    """The answer for one job. Its fields are those of batchcfg_plan, in resolve.h.

    Each of its `directives` knows the file and line that it came from. A plan keeps its site's
    memory for as long as it lives, for the sake of `variable`.
    """

    machine: str
    batch_system: str
    job: str
    compiler: str
    mpilib: str
    compset: str
    queue: str
    walltime: str
    num_nodes: int
    total_tasks: int
    tasks_per_node: int
    thread_count: int
    directives: tuple[Directive, ...]
    submit_args: tuple[str, ...]
    steps: tuple[Step, ...]
    warnings: tuple[Diagnostic, ...]
    node_hours: float = 0.0
    release: str = "current"
    source: str = ""
    source_path: str = ""

    def variable(
        self, name: str, *, on_warning: Callable[[Diagnostic], object] | None = None
    ) -> str | None:
        """A variable or a placeholder of the job, such as "RUNDIR", or None if it has none.

        It is worked out when it is first asked for, and any warning then goes to `on_warning`.
        This raises UsageError on a copy of a plan, such as an unpickled one, or if the environment
        has changed so that the case would now get another plan.
        """
        origin = _origins.get(id(self))
        if origin is None:
            raise UsageError("only the plan that `resolve` returned has variables, and no copy")
        handle, value = origin.handle_of(self), ctypes.c_char_p()
        warnings = call("batchcfg_plan_variable", handle, string(name), into=value).check()
        if on_warning:
            for warning in warnings:
                on_warning(warning)
        return None if value.value is None else str(decode(value.value))


@dataclass(frozen=True)
class Setting:
    """A variable to set or, with no value, to unset. Only a shell can fill a deferred one."""

    name: str
    value: str | None
    deferred: bool


@dataclass(frozen=True)
class Launcher:
    """A job's launcher line and environment. `command` and `exports` are for a POSIX shell."""

    command: str
    exports: str
    environment: tuple[Setting, ...]
    warnings: tuple[Diagnostic, ...]


@dataclass
class _Origin:
    """How a plan was made. The C plan is large, and most plans are never asked for a variable."""

    site: Handle
    case: Case | None
    options: Any
    handle: Handle | None = None

    def resolve(self) -> tuple[Handle, Outcome]:
        return attempt("batchcfg_resolve", self.site, case_handle(self.case), self.options)

    def handle_of(self, plan: Plan) -> Handle:
        if self.handle is None:
            handle, outcome = self.resolve()
            if outcome.status != Status.OK or _copy_plan(handle, outcome.diagnostics) != plan:
                raise UsageError("the plan no longer holds in this environment: resolve it again")
            self.handle = handle
        return self.handle


# By the id of each live Plan, which so stays plain data for pickle, vars and dataclasses.asdict.
_origins: dict[int, _Origin] = {}


def _copy_plan(handle: Handle, warnings: tuple[Diagnostic, ...]) -> Plan:
    return copy_struct(Plan, handle.contents, warnings=warnings)


def resolve(site: Handle, case: Case | None, options: Any) -> Plan:
    origin = _Origin(site, dict(case_items(case)), options)
    handle, outcome = origin.resolve()
    if not handle:
        raise outcome.error()
    plan = _copy_plan(handle, outcome.diagnostics)
    if options.allow_shell or outcome.status != Status.OK:
        origin.handle = handle  # a snippet must not run twice
    _origins[id(plan)] = origin
    weakref.finalize(plan, _origins.__delitem__, id(plan)).atexit = False
    if outcome.status != Status.OK:
        raise outcome.error(plan=plan)
    return plan
