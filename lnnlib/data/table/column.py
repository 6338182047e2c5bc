"""One column: its cells as written, and what they are worth."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, islice

import numpy as np

from lnnlib.data.hints import Hints

from . import dates
from .cells import UNITS, has_mark, is_word, read_numbers, readings, shown

# Some rows of one column: numbers already read, or cells joined by line breaks, which take
# a quarter of the memory of separate strings.
Block = np.ndarray | str

NUMBERS, DATES, TRUTHS, TEXT, EMPTY = "numbers", "dates", "true or false", "text", "empty"
_TRUTHS = dict.fromkeys(["true", "wahr", "vrai"], 1.0)
_TRUTHS |= dict.fromkeys(["false", "falsch", "faux"], 0.0)


@dataclass(eq=False)
class Column:
    name: str
    labels: list[str]  # as each row of the header spells it, the chosen row first; may be blank
    blocks: list[Block]
    lines: np.ndarray  # where each row is in the file
    hints: Hints
    is_under_header: bool
    mark: str | None = None  # the decimal mark, if anything settles it
    room: np.ndarray = field(default_factory=lambda: np.empty(0), init=False)  # see `Body.room`

    @cached_property
    def written(self) -> np.ndarray:
        """The cells that are written as numbers. NaN is a missing value, and infinity a word."""
        mark, codes = self.mark or ".", self.hints.missing
        count = len(self.lines)
        values = self.room[:count] if len(self.room) >= count else np.empty(count)
        for block, rows in self._spans():
            values[rows] = read_numbers(block, mark) if isinstance(block, str) else block
        for code in codes:
            ways = readings(code)
            values[values == ways.get(mark, next(iter(ways.values()), math.nan))] = math.nan
        if codes and np.isinf(values).any():
            values[[cell.strip() in codes for cell in self.cells()]] = math.nan
        return values

    @cached_property
    def kind(self) -> str:
        numbers, words = np.isfinite(self.written).sum(), np.isinf(self.written).sum()
        first = [cell for _, cell in islice(self.words(), 50)]
        if numbers and self.hints.dates and self._fits(self.hints.dates):
            return DATES  # although they are written as numbers, like 20240102
        if numbers >= words:
            return NUMBERS if numbers else EMPTY
        if sum(cell.strip().lower() in _TRUTHS for cell in first) > len(first) / 2:
            return TRUTHS
        return DATES if sum(map(dates.looks_like_date, first)) > len(first) / 2 else TEXT

    @cached_property
    def values(self) -> np.ndarray:
        """As `written`, with dates and truths read too. Not yet checked."""
        if self.kind not in (DATES, TRUTHS):
            return self.written
        cells = list(self.cells())
        if self.kind == TRUTHS:
            worth = {cell: _TRUTHS.get(cell.strip().lower(), math.inf) for cell in set(cells)}
        else:
            style = [*self._date_styles, dates.ISO][0]
            worth = {cell: dates.days(cell, style) for cell in set(cells)}
        return np.where(np.isnan(self.written), math.nan, [worth[cell] for cell in cells])

    @cached_property
    def _date_styles(self) -> list[str]:
        """The formats that fit the cells. One day past the 12th shows which part is the month."""
        if self.hints.dates and math.isfinite(dates.days(self._example(), self.hints.dates)):
            return [self.hints.dates]
        found = dates.styles(self._example())
        for cell in dict.fromkeys(self.cells()) if len(found) > 1 else ():
            if len(fitting := [s for s in found if math.isfinite(dates.days(cell, s))]) == 1:
                return fitting
        return found

    @cached_property
    def own_mark(self) -> str | None:
        """The mark shown by most of the cells that read only one way, such as 0.5 or 1.234,5."""
        votes: Counter[str] = Counter()
        for ways in map(readings, self.marked_cells()):
            votes.update(list(ways) if len(ways) == 1 else [])
            if votes.total() == 25:
                break
        return votes.most_common(1)[0][0] if votes else None

    def cells(self) -> Iterator[str]:
        for block in self.blocks:
            yield from block.split("\n") if isinstance(block, str) else map(str, block)

    def marked_cells(self) -> Iterator[str]:
        """The first cells that have a point or a comma."""
        texts = (block for block in self.blocks if isinstance(block, str) and has_mark(block))
        return islice((c for text in texts for c in text.split("\n") if has_mark(c)), 1000)

    def words(self) -> Iterator[tuple[int, str]]:
        """The rows that hold neither a number nor a missing value, and their cells."""
        are_words = np.isinf(self.written)
        return compress(enumerate(self.cells()), are_words) if are_words.any() else iter(())

    def cell(self, row: int) -> str:
        return next(islice(self.cells(), row, None))

    def place(self, row: int) -> str:
        return f"line {self.lines[row]}, column {shown(self.name)}"

    def only(self, kept: np.ndarray) -> "Column":
        """The same column, with just the rows that are true in `kept`."""
        blocks: list[Block] = []
        for block, rows in self._spans():
            part = kept[rows]
            if part.any() and isinstance(block, str):
                blocks.append("\n".join(compress(block.split("\n"), part)))
            elif part.any():
                blocks.append(np.asarray(block)[part])
        return replace(self, blocks=blocks, lines=self.lines[kept])

    def check(self) -> None:
        """Refuse the column unless every cell is known to be read rightly."""
        if self.kind == DATES:
            self._check_one_date_style()
        self._check_no_words()
        if self.kind == NUMBERS:
            self._check_one_unit()

    def remark(self) -> str | None:
        """How the cells were read, if that is not plain to see."""
        name, example = shown(self.name), self._example()
        if self.kind == DATES:
            day = dates.days(example, self._date_styles[0])
            date = f"{dates.EPOCH + dates.timedelta(day):%d %B %Y}".lstrip("0")
            return f"{name} counts days since 1970: {shown(example)} is {date}, day {day:.10g}."
        if self.kind == TRUTHS:
            return f"In {name}, true is 1 and false is 0."
        return f"In {name}, 1% is 0.01." if self._holds("%") else None

    def _spans(self) -> Iterator[tuple[Block, slice]]:
        start = 0
        for block in self.blocks:
            size = block.count("\n") + 1 if isinstance(block, str) else len(block)
            yield block, slice(start, start := start + size)

    def _fits(self, style: str) -> bool:
        present = compress(self.cells(), ~np.isnan(self.written))
        return all(math.isfinite(dates.days(cell, style)) for cell in islice(present, 200))

    def _example(self) -> str:
        return self.cell(int(np.isnan(self.written).argmin()))

    def _holds(self, unit: str) -> bool:
        # A search for one character is far quicker, and nearly always enough.
        return any(isinstance(b, str) and unit[0] in b and unit in b for b in self.blocks)

    def _check_one_date_style(self) -> None:
        if len(self._date_styles) != 1:
            row = int(np.isnan(self.written).argmin())
            choices = " or ".join(f"--dates '{style}'" for style in self._date_styles)
            raise ValueError(
                f"{self.place(row)}: the date {shown(self.cell(row))} can be read in more than one"
                f" way; give its format: {choices or 'for example, --dates %d/%m/%y'}"
            )

    def _check_no_words(self) -> None:
        for row in np.flatnonzero(np.isinf(self.values))[:1]:
            cell, wanted = self.cell(row), {DATES: "a date", TRUTHS: "true or false"}
            style = " with a decimal comma" if self.mark == "," and not is_word(cell) else ""
            cure = f"correct it, or give --skip {self.lines[row]} or --missing={shown(cell)}"
            raise ValueError(
                f"{self.place(row)}: {shown(cell)} is not {wanted.get(self.kind, 'a number')}"
                f"{style}; {'choose a column of numbers' if self.kind == TEXT else cure}"
            )

    def _check_one_unit(self) -> None:
        """Dollars do not mix with euros, nor 5% with 0.05. A bare number may be a price."""
        units = list(filter(self._holds, UNITS))
        if len(units) < 2 and units != ["%"]:
            return
        for row, cell in enumerate(self.cells()):
            if units[-1] not in cell and np.isfinite(self.values[row]) and self.values[row]:
                raise ValueError(
                    f"{self.place(row)}: {shown(cell)} is not in {units[-1]} as other cells are;"
                    f" use one unit, or give --skip {self.lines[row]}"
                )
