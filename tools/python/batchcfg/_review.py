"""What a machine does for all its cases, and what a change does."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ._abi import Fit, Verdict
from ._diagnostics import Diagnostic
from ._results import Directive
from ._structs import copy_each, copy_strings, copy_struct, structs
from ._tables import Record, Table, copy_record, copy_table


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
    """Which cases of a machine get which directives, queues and commands.

    `incomplete` says why some cases were left out, and is None if none was.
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
class Difference:
    """How two sites differ in behaviour. It is false only if they are known to behave alike.

    `incomplete` maps each machine that has cases left unchecked to the reason.
    """

    changes: tuple[Change, ...]
    added_machines: tuple[str, ...]
    removed_machines: tuple[str, ...]
    incomplete: Record
    queue_changes: tuple[QueueChange, ...]
    added_surveys: tuple[Survey, ...]
    warnings: tuple[Diagnostic, ...]

    def __bool__(self) -> bool:
        return any((self.changes, self.added_machines, self.removed_machines, self.incomplete))


def _copy_rows(pointers: Any, count: int) -> tuple[SurveyRow, ...]:
    return tuple(
        copy_struct(
            SurveyRow, row, directives=copy_each(Directive, row.directives, row.directive_count)
        )
        for row in structs(pointers, count)
    )


def _copy_region(struct: Any) -> Region:
    return copy_struct(
        Region,
        struct,
        max_size=None if struct.max_size < 0 else struct.max_size,
        max_seconds=None if struct.max_seconds < 0 else struct.max_seconds,
        fit=Fit(struct.fit),
    )


def _copy_expectation(struct: Any) -> Expectation:
    claims = copy_strings(struct.claims, struct.claim_count)
    return copy_struct(Expectation, struct, claims=claims, verdict=Verdict(struct.verdict))


def copy_survey(struct: Any, warnings: tuple[Diagnostic, ...] = ()) -> Survey:
    expectations = structs(struct.expectations, struct.expectation_count)
    return copy_struct(
        Survey,
        struct,
        rows=_copy_rows(struct.rows, struct.row_count),
        regions=tuple(map(_copy_region, structs(struct.regions, struct.region_count))),
        queues=copy_table(struct.queues.contents),
        holes=copy_strings(struct.holes, struct.hole_count),
        submit_rows=_copy_rows(struct.submit_rows, struct.submit_row_count),
        launch_rows=_copy_rows(struct.launch_rows, struct.launch_row_count),
        environment_rows=_copy_rows(struct.environment_rows, struct.environment_row_count),
        expectations=tuple(map(_copy_expectation, expectations)),
        warnings=warnings,
    )


def _copy_change(struct: Any) -> Change:
    return copy_struct(
        Change,
        struct,
        example=copy_record(struct.example, struct.example_count),
        removed=copy_strings(struct.removed, struct.removed_count),
        added=copy_strings(struct.added, struct.added_count),
    )


def _copy_queue_change(struct: Any) -> QueueChange:
    before, after = copy_table(struct.before.contents), copy_table(struct.after.contents)
    return copy_struct(QueueChange, struct, before=before, after=after)


def copy_difference(struct: Any, warnings: tuple[Diagnostic, ...]) -> Difference:
    queue_changes = structs(struct.queue_changes, struct.queue_change_count)
    surveys = structs(struct.added_surveys, struct.added_machine_count)
    return Difference(
        changes=tuple(map(_copy_change, structs(struct.changes, struct.change_count))),
        added_machines=copy_strings(struct.added_machines, struct.added_machine_count),
        removed_machines=copy_strings(struct.removed_machines, struct.removed_machine_count),
        incomplete=copy_record(struct.incomplete, struct.incomplete_count),
        queue_changes=tuple(map(_copy_queue_change, queue_changes)),
        added_surveys=tuple(map(copy_survey, surveys)),
        warnings=warnings,
    )
