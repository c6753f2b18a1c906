"""Tables. They are tuples of dicts, so that csv and json take them as they are."""

from __future__ import annotations

from typing import Any, Dict, Iterable, Literal, NoReturn, Tuple

from ._abi import Subject
from ._calls import call_for_result
from ._diagnostics import Diagnostic
from ._errors import UsageError
from ._structs import decode

SubjectName = Literal[
    "machines", "queues", "compsets", "grids", "layouts", "suites", "tests", "variables", "rules"
]


def _refuse_change(self: object, *arguments: Any, **keywords: Any) -> NoReturn:
    raise TypeError(f"a {type(self).__name__} cannot be changed; change a copy of it")


class Record(Dict[str, str]):
    """A dict that cannot be changed: a table's row, or a few named values."""

    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = _refuse_change
    clear = pop = popitem = setdefault = update = _refuse_change

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Record, (dict(self),)

    @classmethod
    def _from_c(cls, values: list[Any]) -> Record:
        return cls((decode(each.contents.name), decode(each.contents.value)) for each in values)


class Table(Tuple[Record, ...]):
    """A tuple of rows, which map the names in `columns` to text. A cell without a value is "".

    Each row is a Record, so `csv` and `json` take a table as it is.
    """

    columns: tuple[str, ...]
    warnings: tuple[Diagnostic, ...]

    def __new__(
        cls,
        rows: Iterable[Record] = (),
        columns: Iterable[str] = (),
        warnings: Iterable[Diagnostic] = (),
    ) -> Table:
        table = super().__new__(cls, rows)  # type: ignore[arg-type]
        vars(table).update(columns=tuple(table[0] if table else columns), warnings=tuple(warnings))
        return table

    __setattr__ = __delattr__ = _refuse_change

    @classmethod
    def _from_c(cls, pointer: Any, warnings: tuple[Diagnostic, ...] = ()) -> Table:
        struct = pointer.contents
        width = struct.column_count
        columns = tuple(map(decode, struct.columns[:width]))
        cells = tuple(map(decode, struct.cells[: struct.row_count * width]))
        rows = (cells[row * width : (row + 1) * width] for row in range(struct.row_count))
        return cls((Record(zip(columns, row)) for row in rows), columns, warnings)


def subject_named(name: str) -> Subject:
    subjects = {subject.name.lower(): subject for subject in Subject}
    if name not in subjects:
        raise UsageError(f"cannot list {name!r}: choose from {', '.join(subjects)}")
    return subjects[name]


def _list_without_site(subject: Subject) -> Table:
    return Table._from_c(*call_for_result("batchcfg_list", None, subject, None))


def list_variables() -> Table:
    """The variables that a case may set, with their types, defaults and meanings."""
    return _list_without_site(Subject.VARIABLES)


def list_rules() -> Table:
    """The rule names that a diagnostic may have."""
    return _list_without_site(Subject.RULES)
