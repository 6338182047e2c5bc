"""One column: its cells as written, and what they are worth."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, islice

import numpy as np

from lnnlib.data.hints import Hints

from . import dates
from .cells import TO_POINT_STYLE, UNITS, is_word, read_number, readings, shown

NUMBERS, DATES, TRUTHS, TEXT, EMPTY = "numbers", "dates", "true or false", "text", "empty"
_TRUTHS = dict.fromkeys(["true", "wahr", "vrai"], 1.0)
_TRUTHS |= dict.fromkeys(["false", "falsch", "faux"], 0.0)


@dataclass(eq=False)
class Column:
    labels: list[str]  # as each row of the header spells it, the chosen row first; may be blank
    numbers: np.ndarray  # a place for each row, already filled if the row is not in `texts`
    # Runs of cells by their first row. Joined by line breaks, they take a quarter of the memory.
    texts: dict[int, str]
    lines: np.ndarray  # where each row is in the file
    hints: Hints
    mark: str | None = None  # the decimal mark, if anything settles it
    name: str = ""

    @cached_property
    def kind(self) -> str:
        """What most of the first thousand values are."""
        cells = list(islice(self._present(), 1_000))
        words = [cell for cell in cells if math.isinf(self._number(cell))]
        if not cells:
            return EMPTY if self.texts or np.isnan(self.numbers).all() else NUMBERS
        if self.hints.dates and all(dates.fits(cell, self.hints.dates) for cell in cells):
            return DATES  # even if they are written as numbers, like 20240102
        if len(words) <= len(cells) / 2:
            return NUMBERS
        if sum(cell.strip().lower() in _TRUTHS for cell in words) > len(words) / 2:
            return TRUTHS
        return DATES if sum(map(dates.looks_like_date, words)) > len(words) / 2 else TEXT

    @cached_property
    def values(self) -> np.ndarray:
        """NaN is a missing value, and infinity a cell that is not of the column's kind."""
        values = self.numbers
        for start, text in self.texts.items():
            part = self._read(text)
            values[start : start + len(part)] = part
        for code in self._codes if self.kind == NUMBERS else ():
            values[values == code] = math.nan
        return values

    def cell(self, row: int) -> str:
        start = max((start for start in self.texts if start <= row), default=row)
        cells = self.texts[start].split("\n") if self.texts else []
        return cells[row - start] if row - start < len(cells) else str(self.numbers[row])

    def cells(self) -> Iterator[tuple[int, str]]:
        """The rows that are held as text, and their cells."""
        return chain.from_iterable(enumerate(t.split("\n"), row) for row, t in self.texts.items())

    def words(self) -> Iterator[tuple[int, str]]:
        """The same, without those that were read as numbers."""
        if self.kind != NUMBERS:
            return self.cells()
        are_words = np.isinf(self.values)
        return (
            (pair for pair in self.cells() if are_words[pair[0]]) if are_words.any() else iter(())
        )

    def place(self, row: int) -> str:
        return f"line {self.lines[row]}, column {shown(self.name)}"

    def only(self, kept: np.ndarray) -> "Column":
        """The same column, with just the rows that are true in `kept`."""
        texts = {
            int(np.count_nonzero(kept[:start])): "\n".join(cells)
            for start, text in self.texts.items()
            if (cells := list(compress(text.split("\n"), kept[start:])))
        }
        return replace(self, lines=self.lines[kept], numbers=self.numbers[kept], texts=texts)

    def check(self) -> str | None:
        """Refuse a cell that may be misread. Say how the cells were read, if that is not plain."""
        if self.kind == DATES and len(self._date_styles) != 1:
            row = int(np.isnan(self.values).argmin())
            choices = " or ".join(f"--dates '{style}'" for style in self._date_styles)
            raise ValueError(
                f"{self.place(row)}: the date {shown(self.cell(row))} can be read in more than one"
                f" way; give its format: {choices or 'for example, --dates %d/%m/%y'}"
            )
        for row in np.flatnonzero(np.isinf(self.values))[:1]:
            cell, wanted = self.cell(row), {DATES: "a date", TRUTHS: "true or false"}
            style = " with a decimal comma" if self.mark == "," and not is_word(cell) else ""
            cure = f"correct it, or give --skip {self.lines[row]} or --missing={shown(cell)}"
            raise ValueError(
                f"{self.place(row)}: {shown(cell)} is not {wanted.get(self.kind, 'a number')}"
                f"{style}; {'choose a column of numbers' if self.kind == TEXT else cure}"
            )
        if self.kind == DATES:
            example = dates.example(next(self._present()), self._date_styles[0])
            return f"{shown(self.name)} counts days since 1970: {example}."
        if self.kind == TRUTHS:
            return f"In {shown(self.name)}, true is 1 and false is 0."
        return f"In {shown(self.name)}, 1% is 0.01." if self._unit() == "%" else None

    def _unit(self) -> str | None:
        """Dollars do not mix with euros, nor 5% with 0.05. A bare number may be a price."""
        # A search for one character is far quicker, and nearly always enough.
        units = [u for u in UNITS if any(u[0] in t and u in t for t in self.texts.values())]
        if len(units) > 1 or units == ["%"]:
            is_other = abs(self.values) > 0
            is_other[[row for row, cell in self.cells() if units[-1] in cell]] = False
            for row in np.flatnonzero(is_other)[:1]:
                raise ValueError(
                    f"{self.place(row)}: {shown(self.cell(row))} is not in {units[-1]} as other"
                    f" cells are; use one unit, or give --skip {self.lines[row]}"
                )
        return units[-1] if units else None

    @cached_property
    def _codes(self) -> list[float]:
        """The numbers that the reader has said are missing values."""
        ways = filter(None, map(readings, self.hints.missing))
        return [way.get(self.mark or ".", next(iter(way.values()))) for way in ways]

    @cached_property
    def _date_styles(self) -> list[str]:
        return dates.styles(self._present(), self.hints.dates)

    def _present(self) -> Iterator[str]:
        return (cell for _, cell in self.cells() if not math.isnan(self._number(cell)))

    def _number(self, cell: str) -> float:
        value = read_number(cell, self.mark or ".")
        return math.nan if value in self._codes or cell.strip() in self.hints.missing else value

    def _read(self, text: str) -> np.ndarray:
        if self.kind == NUMBERS:
            with suppress(ValueError):
                return np.array(text.translate(TO_POINT_STYLE[self.mark or "."]).split("\n"), float)
        cells = text.split("\n")
        worth = {cell: self._worth(cell) for cell in set(cells)}
        return np.array([worth[cell] for cell in cells])

    def _worth(self, cell: str) -> float:
        if math.isnan(number := self._number(cell)):
            return number
        if self.kind == DATES:
            return dates.days(cell, [*self._date_styles, dates.ISO][0])
        return _TRUTHS.get(cell.strip().lower(), math.inf) if self.kind == TRUTHS else number
