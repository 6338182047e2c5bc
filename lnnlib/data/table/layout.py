"""The shape of the table, which tells its rows from the titles, totals and notes around it."""

import re
from collections import Counter
from dataclasses import dataclass

from .cells import Row, is_number, is_word, shown, starts_as_number

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt) ?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    width: int
    numeric: list[int]  # the columns that mostly hold numbers
    filled: int  # the width without the empty columns at the end

    def values(self, cells: list[str]) -> list[str]:
        """What a row has in the numeric columns."""
        return [cells[place].strip() if place < len(cells) else "" for place in self.numeric]

    def is_data(self, cells: list[str]) -> bool:
        numbers = sum(map(is_number, self.values(cells)))
        return len(cells) == self.width and numbers > len(self.numeric) / 2

    def is_footer(self, cells: list[str]) -> bool:
        """Whether a row at the end of the file is a total or a note."""
        filled = [cell.strip() for cell in cells if cell.strip()]
        if not filled or any(map(_TOTAL.fullmatch, filled)):
            return True
        if not is_word(filled[0]) or starts_as_number(filled[0]):
            return False
        if any(map(starts_as_number, self.values(cells))):
            return len(cells) != self.width and 0 in self.numeric
        return len(cells) != self.width or ":" in filled[0] or not all(self.values(cells))

    def misfit(self, row: Row) -> ValueError:
        line, cells = row
        return ValueError(
            f"line {line}, which starts {shown(cells[0])}, has {len(cells)} cells where the table"
            f" has {self.width}; write NA in a gap, and quote any cell that holds the separator"
        )


def find_layout(sample: list[Row]) -> Layout:
    """The shape that most of the rows with numbers share."""
    rows = [cells for _, cells in sample if len(cells) > 1 and any(map(is_number, cells))]
    rows = [cells for cells in rows if sum(map(is_number, cells)) > 1] or rows
    if not rows:
        raise ValueError("found no table: the file needs rows of numbers, in two or more columns")
    [(width, _)] = Counter(map(len, reversed(rows))).most_common(1)
    columns = list(zip(*(cells for cells in rows if len(cells) == width), strict=True))
    numeric = [
        place
        for place, cells in enumerate(columns)
        if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
    ]
    filled = max(place for place, cells in enumerate(columns, start=1) if "".join(cells).strip())
    return Layout(width, numeric, filled)
