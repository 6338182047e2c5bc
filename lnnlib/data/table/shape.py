"""The shape of the table, which tells its rows from the titles and notes around it."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NoReturn

from .cells import Row, is_number, is_word, shown, starts_as_number
from .statistics import statistic_named


@dataclass(frozen=True)
class Shape:
    separator: str | None  # " " stands for any run of spaces and tabs
    width: int
    numeric: list[int]  # the columns that mostly hold numbers
    filled: int  # the width without the empty columns at the end
    has_gaps_last: bool  # whether the last filled column is sometimes empty

    def values(self, cells: list[str]) -> list[str]:
        """What a row has in the numeric columns."""
        return [cells[place].strip() if place < len(cells) else "" for place in self.numeric]

    def fitted(self, cells: list[str]) -> list[str] | None:
        """The row at the table's width, if only empty cells at its end stand in the way."""
        if len(cells) == self.width:
            return cells
        if len(cells) < self.filled or "".join(cells[self.filled :]).strip() or self.has_gaps_last:
            return None  # nothing says which column each cell is in
        return (cells + [""] * self.width)[: self.width]

    def is_data(self, cells: list[str]) -> bool:
        numbers = sum(map(is_number, self.values(cells)))
        return numbers > len(self.numeric) / 2 and bool(self.fitted(cells))

    def is_heading(self, cells: list[str]) -> bool:
        """A few words alone on their line, where a number should be."""
        filled = [cell for cell in cells if cell.strip()]
        if len(filled) > 1 or not is_word(filled[0]) or starts_as_number(filled[0]):
            return False
        if len(cells) < self.width:  # two numbers might be a row with another separator
            return len(re.findall(r"\d+", filled[0])) < 2
        return any(self.values(cells))

    def is_footnote(self, cells: list[str]) -> bool:
        """Whether a row is prose, if no data come after it."""
        first, values = next(filter(None, map(str.strip, cells))), self.values(cells)
        if len(cells) == 1 and len(first.split()) > 1:
            return any(map(str.isalpha, first))  # such as "8 rows selected"
        if not is_word(first) or starts_as_number(first):
            return False
        if any(map(starts_as_number, values)):
            is_prose = 0 in self.numeric or ":" in first or any(map(statistic_named, cells))
            return is_prose and not self.fitted(cells)
        return not self.fitted(cells) or ":" in first or not all(values)

    def refuse(self, row: Row, cure: str = "") -> NoReturn:
        line, cells = row
        raise ValueError(
            f"line {line}, which starts {shown(cells[0])}, has {len(cells)} cells where the table"
            f" has {self.width}; write NA in a gap, quote any cell that holds the separator,"
            f" or give --skip {line}{cure}"
        )


def is_comment(cells: list[str]) -> bool:
    return cells[0].lstrip().startswith(("#", "//")) and is_word(cells[0])


def find_shape(sample: list[list[str]], separator: str | None) -> Shape:
    """The shape that most of the rows with numbers share."""
    rows = [cells for cells in sample if len(cells) > 1]
    rows = [cells for cells in rows if cells[0].split()[:1] != ["#"]] or rows
    rows = rows[:: 1 + len(rows) // 150]
    counted = [(sum(map(is_number, cells)), cells) for cells in rows]
    rows = [cells for numbers, cells in counted if numbers > 1]
    if len(rows) < sum(numbers == 1 for numbers, _ in counted) / 10 or not rows:
        rows = [cells for numbers, cells in counted if numbers]
    widths = Counter(map(len, reversed(rows)))
    is_ragged = len(widths) > 1 and max(widths.values()) < max(2, len(rows) / 4)
    if not rows or (is_ragged and any(map(is_word, rows[-1]))):  # prose
        raise ValueError("found no table: the file needs rows of numbers, in two or more columns")
    [(width, _)] = widths.most_common(1)
    columns = list(zip(*(cells for cells in rows if len(cells) == width), strict=True))
    numeric = [
        place
        for place, cells in enumerate(columns)
        if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
    ]
    if not numeric:
        raise ValueError("found no table: no column of the file mostly holds numbers")
    filled = max(place for place, cells in enumerate(columns, start=1) if "".join(cells).strip())
    return Shape(separator, width, numeric, filled, not all(map(str.strip, columns[filled - 1])))
