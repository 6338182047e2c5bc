"""The rows below the header: data go into columns, and every other line gets its reason."""

import re
from collections import defaultdict

import numpy as np

from lnnlib.data.hints import Hints

from .account import BY_REQUEST, Account
from .bulk import Part
from .cells import Row
from .column import Column
from .header import find_header
from .limits import MAX_COLUMNS, check_limit
from .shape import find_shape, is_comment

NOTE = "a note"
_DIGIT = re.compile(r"[- $€£]*\d").match


class Body:
    """A table that is being read. `total` counts the lines that it has been given."""

    def __init__(self, top: list[Row], hints: Hints, separator: str | None, quoted: bool) -> None:
        """The `top` rows show its shape and its header. Most of them may begin `quoted`."""
        sample = [row for row in top if row[0] not in hints.skip and "".join(row[1]).strip()]
        check_limit(max((len(cells) for _, cells in sample), default=0), MAX_COLUMNS, "columns")
        self.shape = find_shape([c for line, c in sample if line > (hints.header or 0)], separator)
        self.header = find_header(sample, self.shape, hints, quoted)
        self.hints, self.total = hints, 0
        self._names = [labels[0] for labels in self.header.labels]
        self._lines: list[np.ndarray] = []
        self._numbers = np.empty((self.shape.width, 0))  # with room to spare
        self._texts: list[dict[int, str]] = [{} for _ in self._names]
        self._skipped: dict[str, list[int]] = defaultdict(list)
        self._footnotes: list[Row] = []  # unless data follow them
        self.add_rows(top)

    def add_rows(self, rows: list[Row]) -> None:
        self.total += len(rows)
        data, last = [], []
        for row in rows:
            if reason := self._reason(*row):
                self._skipped[reason].append(row[0])
            elif row[0] >= self.header.start:
                data.append(row)
        while data and data[-1][0] not in self.hints.keep and self.shape.is_footnote(data[-1][1]):
            last.append(data.pop())
        if data:
            data, self._footnotes = self._footnotes + data, []
            table = (self.shape.fitted(row[1]) or self.shape.refuse(row) for row in data)
            parts = map("\n".join, zip(*table, strict=True))
            self._add(np.array([line for line, _ in data]), list(parts))
        self._footnotes += reversed(last)

    @property
    def allows_bulk(self) -> bool:
        """A parser would take dates written as numbers, or names that are numbers, for data."""
        return not (self.hints.dates or self.shape.is_data(self._names))

    def add_in_bulk(self, parts: list[Part]) -> bool:
        """Take some lines' columns in one go, if that comes to the same as `add_rows`."""
        if self._footnotes:
            return False
        lines = range(self.total + 1, self.total + 1 + len(parts[self.shape.numeric[0]]))
        if any(line in lines for line in self.hints.skip):
            return False
        self.total += len(lines)
        self._add(np.arange(lines.start, lines.stop), parts)
        return True

    def reserve(self, rows: int) -> None:
        """Make room for so many rows in all. Once is quicker than bit by bit."""
        filled = self._numbers[:, : sum(map(len, self._lines))]
        self._numbers = np.empty((len(filled), max(rows, filled.shape[1])))
        self._numbers[:, : filled.shape[1]] = filled

    def lines(self) -> np.ndarray:
        """Those that are data."""
        if len(self._lines) != 1:
            self._lines = [np.concatenate([np.arange(0), *self._lines])]
        return self._lines[0]

    def columns(self, mark: str | None = None) -> list[Column]:
        """The data so far."""
        lines = self.lines()
        stores = zip(self.header.labels, self._numbers[:, : len(lines)], self._texts, strict=True)
        return [Column(*store, lines, self.hints, mark) for store in stores]

    def account(self) -> Account:
        """Once all the lines have been added."""
        notes = self._skipped[NOTE] + [line for line, _ in self._footnotes]
        account = Account.of(self.total, self.header.lines, self.lines())
        return account.skipping(self._skipped | {NOTE: notes})

    def _add(self, lines: np.ndarray, parts: list[Part]) -> None:
        start = sum(map(len, self._lines))
        if start + len(lines) > self._numbers.shape[1]:
            self.reserve(2 * start + len(lines))
        for numbers, texts, part in zip(self._numbers, self._texts, parts, strict=True):
            if isinstance(part, str):
                texts[start] = part
            else:
                numbers[start : start + len(lines)] = part
        self._lines.append(lines)

    def _reason(self, line: int, cells: list[str]) -> str | None:
        """Why a line is neither the header nor data, if it is not."""
        is_below = line >= self.header.start
        if line in self.hints.skip and cells:
            return BY_REQUEST
        is_full = len(cells) == self.shape.width and _DIGIT(cells[self.shape.numeric[0]])
        if is_below and is_full and "#" not in cells[0] and cells != self._names:
            return None  # as for nearly every line
        if not cells:
            return "the rest of a quoted cell"
        if line in self.header.lines or (line in self.hints.keep and is_below):
            return None
        if not "".join(cells).strip():
            return "blank"
        if is_comment(cells) and not (self.shape.is_data(cells) and cells[0].split()[0] != "#"):
            return "a comment"
        if not is_below:
            return "above the table"
        if [cell.strip() for cell in cells] == self._names:
            return "the header again"
        is_rule = "----" in "".join(cells) and set("".join(cells)) <= set("-=+: ")
        return NOTE if self.shape.is_heading(cells) or is_rule else None
