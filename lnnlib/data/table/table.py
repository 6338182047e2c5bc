"""A table that has been read, and the choice of x and y from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lnnlib.data.arrays import Mixed

from .account import Account
from .cells import has_mark, printable, shown
from .codes import check_no_code
from .column import EMPTY, NUMBERS, TEXT, Column
from .features import default_features
from .marks import settle
from .names import Wanted, find, listing
from .options import spelled_for_python
from .summaries import Findings


@dataclass(frozen=True)
class Selection:
    """The complete rows of some columns. Printing it says what was used, and what was not.

    Attributes:
        x: The inputs, (rows, features).
        y: The target, (rows,); or (rows, outputs) if several were asked for.
        x_names: The name of each feature.
        y_names: The name of each output. `y_name` joins them.
        left_out: When `x` was not given: why each other column is not in it.
        lines: What became of every line of the file.
        notes: How any doubtful value or row was read.
    """

    x: np.ndarray
    y: np.ndarray
    x_names: tuple[str, ...]
    y_names: tuple[str, ...]
    left_out: dict[str, str]
    lines: Account
    notes: tuple[str, ...]

    @property
    def y_name(self) -> str:
        return ", ".join(self.y_names)

    @property
    def dropped(self) -> int:
        """The number of rows lost to a missing value."""
        return len(self.lines.dropped)

    def sentences(self) -> list[str]:
        said = [f"Predicting {self.y_name} from: {', '.join(self.x_names)}."]
        if self.left_out:
            reasons = (f"{name} ({why})" for name, why in self.left_out.items())
            said.append(f"Left out: {', '.join(reasons)}.")
        said.append(f"Rows: {len(self.y):,} used, {self.dropped:,} dropped for a missing value.")
        return [*said, *self.notes]

    def __str__(self) -> str:
        return "\n".join([*self.sentences(), "Lines of the file:", str(self.lines)])


class Table:
    """A file's columns.

    Attributes:
        names: Every column's name.
        lines: What became of every line of the file, before any is dropped by `select`.
    """

    def __init__(
        self, columns: list[Column], lines: Account, findings: Findings, separator: str | None
    ) -> None:
        self._columns, self._findings, self._separator = columns, findings, separator
        self.names = tuple(column.name for column in columns)
        self.lines = lines

    @property
    def kinds(self) -> dict[str, str]:
        """What each column mostly holds: numbers, dates, true or false, text, or empty."""
        return {column.name: column.kind for column in self._columns}

    @property
    def numeric(self) -> tuple[str, ...]:
        """The names of the columns that mostly hold numbers."""
        return tuple(column.name for column in self._columns if column.kind == NUMBERS)

    def features(self, y: Wanted | None = None) -> tuple[str, ...]:
        """The columns that `select` predicts `y` from by default; without `y`, the measurements."""
        reasons = default_features(self._columns, None if y is None else self._find(y))
        return tuple(name for name, why in reasons.items() if not why)

    def preview(self, rows: int = 5, columns: int = 60) -> list[list[str]]:
        """The first and last rows as they were read, as text, under the names and kinds."""
        count, some = len(self.lines.data), self._columns[:columns]
        picked = sorted({*range(min(rows, count)), *range(max(0, count - 2), count)})
        return [
            ["Line", *(column.name for column in some)],
            ["", *(column.kind for column in some)],
            *([str(self.lines.data[r]), *(_as_read(column, r) for column in some)] for r in picked),
        ]

    @spelled_for_python()
    def select(
        self, y: Wanted | Sequence[Wanted], x: Wanted | Sequence[Wanted] | None = None
    ) -> Selection:
        """The complete rows of some columns, each given by name or by position from 1.

        Without `x`, every other column of numbers is used, unless it is an identifier, mixed
        with words or mostly empty. A doubt that touches these columns is a `ValueError`.
        """
        targets = self._find_all(y, "y")
        for target in targets:
            target.check()  # a fault in y comes before any in the other columns
        features, left_out = self._others(targets) if x is None else (self._find_all(x, "x"), {})
        names = [column.name for column in [*features, *targets]]
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise ValueError(f"column {shown(twice)} is chosen twice; use it once, as x or y")
        chosen, notes = settle([*features, *targets], self._separator)
        notes += filter(None, (column.check() for column in chosen))
        used = self._usable_rows(chosen)
        outputs = _stack(chosen[len(features) :], used).astype(float, subok=False, copy=False)
        return Selection(
            x=_stack(chosen[: len(features)], used),
            y=outputs[:, 0] if len(targets) == 1 else outputs,
            x_names=tuple(names[: len(features)]),
            y_names=tuple(names[len(features) :]),
            left_out=left_out,
            lines=replace(self.lines, data=self.lines.data[used], dropped=self.lines.data[~used]),
            notes=(*notes, *self._findings.notes),
        )

    def _find(self, wanted: Wanted) -> Column:
        labels = [column.labels for column in self._columns]
        cure = "; if these are not its names, give --header LINE"
        cure += "" if "".join(self.names).isascii() else " or --encoding"
        return self._columns[find(wanted, self.names, labels, "column", cure)]

    def _find_all(self, wanted: Wanted | Sequence[Wanted], role: str) -> list[Column]:
        several = [wanted] if isinstance(wanted, str | int | np.integer) else list(wanted)
        if not several:
            raise ValueError(f"choose at least one column for {role}, from {listing(self.names)}")
        return [self._find(one) for one in several]

    def _others(self, targets: list[Column]) -> tuple[list[Column], dict[str, str]]:
        columns = [column for column in self._columns if column not in targets[1:]]
        reasons = default_features(columns, targets[0])
        left_out = {name: why for name, why in reasons.items() if why}
        if len(left_out) == len(reasons):
            listed = "".join(f"; {shown(name)} is {why}" for name, why in left_out.items())
            raise ValueError(f"no column is left to predict from, so choose --x{listed[:400]}")
        return [column for column in columns if reasons.get(column.name) == ""], left_out

    def _usable_rows(self, chosen: list[Column]) -> np.ndarray:
        """The rows with no gap in these columns, once no doubt about them is left."""
        gaps = np.array([np.isnan(column.values) for column in chosen])
        used: np.ndarray = np.logical_not(gaps.any(axis=0))
        if not used.any():
            worst = chosen[gaps.sum(axis=1).argmax()]
            raise ValueError(
                f"every row lacks a value in a chosen column, most often in {shown(worst.name)};"
                " choose other columns"
            )
        self._findings.check(self.lines.data, used)
        for column in chosen:
            check_no_code(column, used)
        return used


def _stack(columns: list[Column], used: np.ndarray) -> np.ndarray:
    kinds = [column.values.dtype for column in columns]
    table = np.empty((len(columns), used.sum()), np.result_type(*kinds))
    for row, column in zip(table, columns, strict=True):
        row[:] = column.values if len(row) == len(used) else column.values[used]
    if len(set(kinds)) == 1:
        return table.T
    mixed = table.T.view(Mixed)  # so that a fit can allow for each column's rounding
    mixed.stored_as = kinds
    return mixed


def _as_read(column: Column, row: int) -> str:
    if column.kind in (TEXT, EMPTY) or np.isinf(value := column.values[row]):
        return printable(column.cell(row).strip()[:30])
    if column.kind == NUMBERS and not column.mark and has_mark(cell := column.cell(row)):
        return printable(cell.strip())  # its decimal mark is still in doubt
    return "missing" if np.isnan(value) else f"{value:.10g}"
