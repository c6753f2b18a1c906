"""What a machine does for all its cases, and what a change does."""

from __future__ import annotations

from dataclasses import dataclass

from ._abi import Fit, Verdict
from ._diagnostics import Diagnostic
from ._results import Directive
from ._tables import Record, Table


@dataclass(frozen=True)
class SurveyRow:
    """The lines that the cases which meet `condition` get, with their placeholders unfilled."""

    condition: str
    directives: tuple[Directive, ...]


@dataclass(frozen=True)
class Region:
    """The queue for a range of sizes and walltimes. A maximum is inclusive, or None for no end."""

    min_size: int
    max_size: int | None
    min_seconds: int
    max_seconds: int | None
    queue: str
    fit: Fit
    is_hole: bool


@dataclass(frozen=True)
class Expectation:
    """An <expect> of a config_batch.expect.xml, and how it fares on one machine."""

    condition: str
    why: str | None
    claims: tuple[str, ...]
    verdict: Verdict
    file: str
    line: int


@dataclass(frozen=True)
class Survey:
    """Which cases of a machine get which directives, queues and commands: the report's data.

    rows, submit_rows, launch_rows, environment_rows: A SurveyRow for each class of case.
    queues, holes: The queues as a table, and the gaps between their limits.
    regions: A Region for each range of sizes and walltimes, with its queue and its Fit.
    expectations: Each Expectation, with its Verdict.
    incomplete: Why some cases were left out, or None.
    """

    machine: str
    batch_system: str
    description: str
    rows: tuple[SurveyRow, ...]
    size_unit: str
    regions: tuple[Region, ...]
    incomplete: str | None
    queues: Table
    holes: tuple[str, ...]
    submit_rows: tuple[SurveyRow, ...]
    launch_rows: tuple[SurveyRow, ...]
    environment_rows: tuple[SurveyRow, ...]
    expectations: tuple[Expectation, ...]
    warnings: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class Change:
    """The lines that some cases lose and gain. `example` has the values that pick one of them."""

    machine: str
    condition: str
    example: Record
    removed: tuple[str, ...]
    added: tuple[str, ...]
    follows_from_queues: bool


@dataclass(frozen=True)
class QueueChange:
    """A machine's queues in both versions."""

    machine: str
    before: Table
    after: Table


@dataclass(frozen=True)
class JobSummary:
    """The size, queue and walltime of a case's primary job, or the `error` that it gets."""

    error: str | None
    nodes: int
    tasks: int
    threads: int
    queue: str
    walltime: str
    seconds: int
    is_absent: bool


@dataclass(frozen=True)
class CaseChange:
    """One whole case in both versions, as a JobSummary for each. `example` has its variables.

    For a layout that changed, `name` is its FILE:LINE, and `entry` says what it is for.
    """

    machine: str
    name: str
    entry: Record
    example: Record
    before: JobSummary
    after: JobSummary


_BESIDE = ("node_hours_before", "node_hours_after", "warnings")


@dataclass(frozen=True)
class Difference:
    """How two sites differ in behaviour. It is false only if they are known to behave alike.

    It has a Change for each class of case that differs, a QueueChange for each machine whose queues
    differ, and a CaseChange for each layout that does. `incomplete` maps each machine that has
    cases left unchecked to the reason, and `uncompared` maps each changed file that can bear on a
    job, but was not compared, to what it holds. Either makes the result true. For a suite,
    each CaseChange is a test, and the node-hours are those of all its tests.
    """

    changes: tuple[Change, ...]
    added_machines: tuple[str, ...]
    removed_machines: tuple[str, ...]
    incomplete: Record
    queue_changes: tuple[QueueChange, ...]
    added_surveys: tuple[Survey, ...]
    case_changes: tuple[CaseChange, ...]
    uncompared: Record
    node_hours_before: float
    node_hours_after: float
    warnings: tuple[Diagnostic, ...]

    def __bool__(self) -> bool:
        return any(value for name, value in vars(self).items() if name not in _BESIDE)
