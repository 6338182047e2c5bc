"""Each column's decimal mark: 1,250 is 1250 or 1.25."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from .cells import has_mark, readings, shown
from .column import NUMBERS, Column

_LIST = re.compile(r"[1-9]\d?(,[1-9]\d?)+")


def find_marks(columns: Sequence[Column], separator: str | None) -> list[str | None]:
    """A column's own cells decide; then the reader; then the other columns, if they agree."""
    own = list(map(_own_mark, columns))
    commas = ("," in cell and readings(cell) for column in columns for _, cell in _marked(column))
    if separator in (",", " ") and not any(own) and not any(commas):
        agreed: str | None = "."  # programs that write such files group no thousands with points
    else:
        firm = {mark for mark, c in zip(own, columns, strict=True) if mark and not _is_lists(c)}
        agreed = firm.pop() if len(firm) == len(set(own) - {None}) == 1 else None
    return [mark or columns[0].hints.decimal or agreed for mark in own]


def settle(chosen: list[Column], separator: str | None) -> tuple[list[Column], list[str]]:
    """The columns with no doubt left about their marks, and how doubtful numbers were read.

    A column that was chosen holds numbers, and so can speak for the rest. Not between commas:
    there, only the quotes around 1,4 would say that 1.000 is a thousand.
    """
    own = list(map(_own_mark, chosen))
    spoken = {mark for mark in own if mark and separator != ","}
    settled, said = [], []
    for column, mark in zip(chosen, own, strict=True):
        doubtful = ((row, cell) for row, cell in _marked(column) if readings(cell))
        if not mark and column.kind == NUMBERS and (first := next(doubtful, None)):
            row, cell = first
            if not column.mark and len(spoken) != 1:
                ways = (f"{v:.10g} with --decimal {way!r}" for way, v in readings(cell).items())
                raise ValueError(
                    f"{column.place(row)}: {shown(cell)} depends on the decimal mark:"
                    f" it is {' or '.join(ways)}"
                )
            if not column.mark:  # a copy, since another choice of columns may read it otherwise
                column = replace(column, numbers=column.numbers.copy(), mark=min(spoken))
            said.append(f"{shown(cell)} in {shown(column.name)} as {column.values[row]:.10g}")
        settled.append(column)
    return settled, [f"Read {', '.join(said[:5])}; --decimal changes that."] if said else []


def _marked(column: Column) -> Iterator[tuple[int, str]]:
    """The first rows that have a point or a comma, and their cells."""
    cells = column.cells() if any(map(has_mark, column.texts.values())) else ()
    return islice(((row, cell) for row, cell in cells if has_mark(cell)), 1_000)


def _own_mark(column: Column) -> str | None:
    """The mark shown by most of the first cells that read only one way, such as 0.5 or 1.234,5."""
    marks = (list(readings(cell)) for _, cell in _marked(column))
    votes = Counter(islice((ways[0] for ways in marks if len(ways) == 1), 25))
    return votes.most_common(1)[0][0] if votes else None


def _is_lists(column: Column) -> bool:
    """Whether the cells could be a survey's answers, such as 1,4, and not decimals at all."""
    for _, cell in _marked(column):
        items = list(map(int, cell.split(","))) if _LIST.fullmatch(cell.strip()) else []
        if not items or (max(items) > 9 and items != sorted(items)):
            return False
    return True
