"""Each column's decimal mark: 1,250 is 1250 or 1.25."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import indexOf

from .cells import readings, shown
from .column import NUMBERS, Column

_LIST = re.compile(r"[1-9]\d?(,[1-9]\d?)+")


def find_marks(columns: Sequence[Column], separator: str | None) -> list[str | None]:
    """A column's own cells decide; then the reader; then the other columns, if they agree."""
    shown_marks = {column.own_mark for column in columns if column.own_mark}
    commas = any("," in c and readings(c) for column in columns for c in column.marked_cells())
    if not shown_marks and not commas and separator in (",", " "):
        agreed: str | None = "."  # programs that write such files group no thousands with points
    else:
        firm = {column.own_mark for column in columns if column.own_mark and not _lists(column)}
        agreed = firm.pop() if len(firm) == len(shown_marks) == 1 else None
    return [column.own_mark or column.hints.decimal or agreed for column in columns]


def _lists(column: Column) -> bool:
    """Whether the cells could be a survey's answers, such as 1,4, and not decimals at all."""
    for cell in map(str.strip, column.marked_cells()):
        items = list(map(int, cell.split(","))) if _LIST.fullmatch(cell) else []
        if not items or (max(items) > 9 and items != sorted(items)):
            return False
    return True


def settle(chosen: list[Column], separator: str | None) -> tuple[list[Column], list[str]]:
    """The columns with no doubt left about their marks, and how doubtful numbers were read.

    A column that was chosen holds numbers, and so can speak for the rest. Not between commas:
    there, only the quotes around 1,4 would say that 1.000 is a thousand.
    """
    spoken = {column.own_mark for column in chosen if column.own_mark and separator != ","}
    agreed = spoken.pop() if len(spoken) == 1 else None
    settled, said = [], []
    for column in chosen:
        doubtful = filter(readings, column.marked_cells())
        if not column.own_mark and column.kind == NUMBERS and (cell := next(doubtful, "")):
            if not column.mark:
                column = replace(column, mark=agreed or _ask(column, cell))
            value = readings(cell).get(str(column.mark))
            said += [f"{shown(cell)} in {shown(column.name)} as {value:.10g}"] if value else []
        settled.append(column)
    return settled, [f"Read {', '.join(said[:5])}; --decimal changes that."] if said else []


def _ask(column: Column, cell: str) -> str:
    row = indexOf(column.cells(), cell)
    ways = " or ".join(f"{v:.10g} with --decimal {mark!r}" for mark, v in readings(cell).items())
    raise ValueError(
        f"{column.place(row)}: {shown(cell)} depends on the decimal mark: it is {ways}"
    )
