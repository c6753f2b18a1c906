"""What a live Slurm gives: a new port, or the verdict on one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from ._abi import QueueSource, Status
from ._callbacks import Callbacks
from ._calls import attempt
from ._diagnostics import Diagnostic
from ._errors import UsageError
from ._structs import copy_struct

_LARGEST_COUNT = 1_000_000
_QUEUE_SOURCES = {
    None: QueueSource.FROM_EITHER,
    "partitions": QueueSource.FROM_PARTITIONS,
    "qos": QueueSource.FROM_QOS,
}


@dataclass(frozen=True)
class PortFile:
    """`path` is below the folder that stands for ~/.cime."""

    path: str
    text: str


@dataclass(frozen=True)
class Todo:
    """Something in one of a port's files that only the person knows."""

    path: str
    line: int
    text: str


@dataclass(frozen=True)
class Port:
    """A new machine's files. The first queue is the default, and `warnings` note each choice."""

    machine: str
    cluster: str | None
    node: str
    queues: tuple[str, ...]
    files: tuple[PortFile, ...]
    todos: tuple[Todo, ...]
    warnings: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class Trial:
    """One case that stands for its class, and what Slurm says of it."""

    job: str
    queue: str
    walltime: str
    num_nodes: int
    command: str
    verdict: Literal["accepted", "refused", "stuck", "not fully checked", "untried"]
    reply: str
    partition: str | None
    start: str | None
    memory_mb: int
    node_memory_mb: int


@dataclass(frozen=True)
class Verification:
    """`ok` is false if the machine and the cluster disagree, and then `findings` say how."""

    machine: str
    cluster: str
    slurm_version: str
    one_case: bool
    trials: tuple[Trial, ...]
    findings: tuple[Diagnostic, ...]
    ok: bool

    def __bool__(self) -> bool:
        return self.ok


def queue_source(name: str | None) -> QueueSource:
    if name not in _QUEUE_SOURCES:
        raise UsageError(f"queues_from is 'partitions' or 'qos', and not {name!r}")
    return _QUEUE_SOURCES[name]


def count_of(name: str, count: int | None) -> int:
    """0 asks for the library's default."""
    if count is not None and not 1 <= count <= _LARGEST_COUNT:
        raise UsageError(f"{name} takes a number from 1 to {_LARGEST_COUNT}")
    return count or 0


def verify(callbacks: Callbacks, *arguments: Any) -> Verification:
    with callbacks:
        handle, outcome = attempt("batchcfg_verify", *arguments)
    if callbacks.failure is not None:
        raise callbacks.failure
    if outcome.status != Status.INVALID or not handle:  # a disagreement is an answer
        outcome.check()
    ok = outcome.status == Status.OK
    return copy_struct(Verification, handle.contents, findings=outcome.diagnostics, ok=ok)
