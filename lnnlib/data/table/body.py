"""The rows below the header: data go into columns, and every other line gets its reason."""

import re
from collections import defaultdict

import numpy as np

from lnnlib.data.hints import Hints

from .cells import Row
from .column import Block
from .header import Header
from .shape import Shape, is_comment
from .source import Stream

BY_REQUEST, NOTE = "as you asked", "a note"
_DIGIT = re.compile(r" *-?\d").match


class Body:
    def __init__(self, shape: Shape, header: Header, hints: Hints) -> None:
        self.shape, self.header, self.hints = shape, header, hints
        self.blocks: list[list[Block]] = [[] for _ in range(shape.width)]
        self.lines: list[np.ndarray] = []
        self.skipped: dict[str, list[int]] = defaultdict(list)
        self.total = 0
        self.room = np.empty((shape.width, 0))  # numbers go straight to their final place
        self.footnotes: list[Row] = []  # unless data follow them

    def add_rest(self, stream: Stream, mark: str | None) -> None:
        is_plain = len(self.shape.numeric) == self.shape.filled and not self.hints.dates
        lines, size = stream.size
        self.room = np.empty((self.shape.width, min(lines, size // self.shape.width) * is_plain))
        for batch in stream.batches:
            numbers = batch.numbers(mark) if mark and is_plain else None
            if numbers is None or not self._add_numbers(numbers):
                self.add_rows(batch.rows(self.total + 1))

    def _add_numbers(self, table: np.ndarray) -> bool:
        """Take whole lines of numbers, unless they need a closer look."""
        lines = range(self.total + 1, self.total + 1 + table.shape[1])
        is_asked_for = self.hints.skip and not self.hints.skip.isdisjoint(lines)
        start = sum(map(len, self.lines))
        place = self.room[:, start : start + len(lines)]
        if place.shape != table.shape or is_asked_for or self.footnotes:
            return False
        place[:] = table
        self._add(np.arange(lines.start, lines.stop), list(place))
        self.total += len(lines)
        return True

    def add_rows(self, rows: list[Row]) -> None:
        width, probe, skip = self.shape.width, self.shape.numeric[0], self.hints.skip
        data: list[Row] = []
        for row in rows:
            line, cells = row
            is_plain = len(cells) == width and _DIGIT(cells[probe]) and "#" not in cells[0]
            if not is_plain or line < self.header.start or line in skip or self._is_header(cells):
                if line in self.header.lines:
                    continue
                if reason := self._reason(line, cells):
                    self.skipped[reason].append(line)
                    continue
                if line not in self.hints.keep and self.shape.is_footnote(cells):
                    self.footnotes.append(row)
                    continue
            if self.footnotes:
                data += map(self._fitted, self.footnotes)
                self.footnotes.clear()
            data.append(row if is_plain else self._fitted(row))
        if data:
            lines, table = zip(*data, strict=True)
            self._add(np.array(lines), list(map("\n".join, zip(*table, strict=True))))
        self.total += len(rows)

    def reasons(self) -> dict[str, list[int]]:
        """The lines that were skipped, by reason, once all have been added."""
        notes = sorted([*self.skipped[NOTE], *(line for line, _ in self.footnotes)])
        return self.skipped | {NOTE: notes}

    def _fitted(self, row: Row) -> Row:
        if cells := self.shape.fitted(row[1]):
            return row[0], cells
        raise self.shape.misfit(row)

    def _add(self, lines: np.ndarray, blocks: list[Block]) -> None:
        self.lines.append(lines)
        for column, block in zip(self.blocks, blocks, strict=True):
            column.append(block)

    def _is_header(self, cells: list[str]) -> bool:
        labels = self.header.labels
        return cells[-1] == labels[-1][0] and cells == [names[0] for names in labels]

    def _reason(self, line: int, cells: list[str]) -> str | None:
        """Why a line is not data, if it is not."""
        if not cells:
            return "the rest of a quoted cell"
        if line in self.hints.skip:
            return BY_REQUEST
        if line in self.hints.keep and line >= self.header.start:
            return None
        if not "".join(cells).strip():
            return "blank"
        if is_comment(cells) and not (self.shape.is_data(cells) and cells[0].split()[0] != "#"):
            return "a comment"
        if line < self.header.start:
            return "above the table"
        if self.header.lines and self._is_header([cell.strip() for cell in cells]):
            return "the header again"
        is_rule = "----" in "".join(cells) and set("".join(cells)) <= set("-=+: ")
        return NOTE if self.shape.is_heading(cells) or is_rule else None
