"""A case's jobs, and their cost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ._abi import Status
from ._calls import attempt
from ._diagnostics import Diagnostic
from ._results import Launcher, Plan
from ._structs import copy_struct


@dataclass(frozen=True)
class PreviewedJob:
    """A job as the scheduler would get it. `command` submits it, and is None if it is not known."""

    plan: Plan
    account: str
    gpus_per_node: int
    script: str
    id: str
    command: str | None


@dataclass(frozen=True)
class Preview:
    """The jobs that a case would submit. Its fields are those of batchcfg_preview, in preview.h.

    `node_hours` is the cost of `main_job` over all the `segments`. `warnings` says what is wrong
    with the case.
    """

    name: str
    grid: str
    srcroot: str
    main_job: PreviewedJob
    jobs: tuple[PreviewedJob, ...]
    launcher: Launcher | None
    segments: int
    node_hours: float
    warnings: tuple[Diagnostic, ...]


def preview(*arguments: Any) -> Preview:
    handle, outcome = attempt("batchcfg_preview_case", *arguments)
    if not handle:
        raise outcome.error()
    pointer = handle.contents.launcher
    launcher = copy_struct(Launcher, pointer.contents) if pointer else None
    result = copy_struct(Preview, handle.contents, launcher=launcher, warnings=outcome.diagnostics)
    if outcome.status != Status.OK:
        raise outcome.error(preview=result)
    return result
