"""A table that has been read, and the choice of x and y from it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .cells import shown
from .column import Column
from .names import find, listing

_INDEX_NAME = re.compile(r"#|id|idx|index|row|row ?names?|no\.?|nr\.?|unnamed: 0|.*[ _]id", re.I)
_MEASURE_NAME = re.compile(r"[xt]\d*|.*(year|month|week|day|hour|time)s?\b.*|age|dose", re.I)


@dataclass(frozen=True)
class Selection:
    x: np.ndarray  # rows by features
    y: np.ndarray
    x_names: tuple[str, ...]
    y_name: str
    dropped: int  # rows lost to missing values
    left_out: dict[str, str]  # when x is not given: why each other column is not in it

    def __str__(self) -> str:
        """Which of a file's columns and rows were chosen."""
        said = [f"Predicting {self.y_name} from: {', '.join(self.x_names)}."]
        if self.left_out:
            reasons = (f"{name} ({why})" for name, why in self.left_out.items())
            said.append(f"Left out: {', '.join(reasons)}.")
        said.append(f"Rows: {len(self.y):,} used, {self.dropped:,} dropped for a missing value.")
        return "\n".join(said)


class Table:
    def __init__(self, columns: list[Column]) -> None:
        self._columns = columns
        self.names = tuple(column.name for column in columns)

    @property
    def numeric(self) -> tuple[str, ...]:
        """The names of the columns that mostly hold numbers."""
        return tuple(column.name for column in self._columns if column.is_numeric)

    def select(self, y: str | int, x: Sequence[str | int] | None = None) -> Selection:
        """The complete rows of some columns, each given by name or by position from 1.

        Without `x`, every other numeric column is used, except a row index.
        """
        target = self._find(y)
        target.numbers()  # a fault in y comes before any in the other columns
        features, left_out = self._others(target) if x is None else (self._chosen(x, target), {})
        chosen = [*features, target]
        complete = _complete_rows(chosen)
        _check_no_total(chosen)
        return Selection(
            x=np.column_stack([column.values[complete] for column in features]),
            y=target.values[complete],
            x_names=tuple(column.name for column in features),
            y_name=target.name,
            dropped=int((~complete).sum()),
            left_out=left_out,
        )

    def _find(self, wanted: str | int) -> Column:
        labels = [column.label for column in self._columns]
        return self._columns[find(wanted, self.names, labels, "column")]

    def _chosen(self, x: Sequence[str | int], target: Column) -> list[Column]:
        features = [self._find(wanted) for wanted in ([x] if isinstance(x, str) else x)]
        if not features:
            raise ValueError(f"choose at least one column for x, from {listing(self.names)}")
        names = [column.name for column in [*features, target]]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"column {shown(twice[0])} is chosen twice; use it once, as x or y")
        return features

    def _others(self, target: Column) -> tuple[list[Column], dict[str, str]]:
        others = [column for column in self._columns if column is not target]
        left_out = {column.name: why for column in others if (why := _why_left_out(column))}
        features = [column for column in others if column.name not in left_out]
        if len(features) > 1 and features[0] is self._columns[0] and self._starts_with_index():
            left_out[features.pop(0).name] = "a row index"
        if not features:
            reasons = "".join(f"; {shown(name)} is {why}" for name, why in left_out.items())
            raise ValueError(f"no column of numbers is left for x, so choose one{reasons[:400]}")
        return features, left_out

    def _starts_with_index(self) -> bool:
        """The first column counts the rows, or is the one without a name, as pandas writes it."""
        label, values = self._columns[0].label, self._columns[0].values
        if not label and self._columns[1].label:
            return _is_key(values) and not 1800 <= values.min() <= values.max() <= 2100  # years
        counts = values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values)))
        return counts and not _MEASURE_NAME.fullmatch(label)


def _why_left_out(column: Column) -> str | None:
    if not column.is_numeric:
        return "text" if np.isinf(column.values).any() else "empty"
    named = _INDEX_NAME.fullmatch(column.label)
    return "a row index" if named and _is_key(column.values) else None


def _is_key(values: np.ndarray) -> bool:
    return bool((values == values.round()).all()) and len(np.unique(values)) == len(values)


def _complete_rows(columns: list[Column]) -> np.ndarray:
    missing = np.array([np.isnan(column.numbers()) for column in columns])
    complete = missing.sum(axis=0) == 0
    if not complete.any():
        worst = columns[missing.sum(axis=1).argmax()]
        raise ValueError(
            f"every row lacks a value in a chosen column, most often in {shown(worst.name)};"
            " choose other columns"
        )
    return complete


def _check_no_total(columns: list[Column]) -> None:
    """A late row that sums the others is a total, whatever its label, and would tilt the line."""
    rows = len(columns[0].values)
    for row in range(max(5, rows - 3), rows):
        if all(_is_total(column.values[row], column.values[:row]) for column in columns):
            raise ValueError(f"{columns[-1].place(row)} sums the rows above it; remove that row")


def _is_total(value: float, above: np.ndarray) -> bool:
    return not (abs(above) >= abs(value)).any() and math.isclose(value, np.nansum(above))
