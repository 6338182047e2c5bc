"""One column: its cells as written, its decimal mark, and its numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from .cells import UNITS, Block, has_mark, read_numbers, readings, shown


@dataclass
class Column:
    name: str
    label: str  # as the header spells it; may be blank or repeated
    blocks: list[Block]
    lines: np.ndarray  # where each row is in the file
    mark: str | None  # the decimal mark, if anything settles it

    @cached_property
    def values(self) -> np.ndarray:
        """NaN for a missing value and infinity for text, so not yet fit for use."""
        mark = self.mark or "."
        parts = [
            read_numbers(part, mark) if isinstance(part, str) else part for part in self.blocks
        ]
        return np.concatenate(parts)

    @property
    def is_numeric(self) -> bool:
        return bool(np.isfinite(self.values).sum() >= max(1, np.isinf(self.values).sum()))

    def numbers(self) -> np.ndarray:
        """The values, with NaN for missing ones, once every cell is known to be read rightly."""
        self._check_no_text()
        self._check_one_reading()
        self._check_one_unit()
        return self.values

    def place(self, row: int) -> str:
        cell = next(islice(_cells(self.blocks), row, None))
        return f"line {self.lines[row]}, column {shown(self.name)}: {shown(cell)}"

    def _check_no_text(self) -> None:
        for row in np.flatnonzero(np.isinf(self.values))[:1]:
            style = " with a decimal comma" if self.mark == "," else ""
            raise ValueError(
                f"{self.place(row)} is not a number{style};"
                " correct it, write NA if it is missing, or choose other columns"
            )

    def _check_one_reading(self) -> None:
        if self.mark or not any(map(has_mark, map(str, self.blocks))):
            return
        for row, cell in enumerate(_cells(self.blocks)):
            if has_mark(cell) and (values := readings(cell)):
                ways = " or ".join(f"{value:g} with {mark!r}" for mark, value in values.items())
                raise ValueError(
                    f"{self.place(row)} depends on the decimal mark: it is {ways};"
                    " set the decimal option to '.' or ','"
                )

    def _check_one_unit(self) -> None:
        """Dollars do not mix with euros, nor 5% with 0.05. A bare number may be a price."""
        units = [unit for unit in UNITS if any(_holds(block, unit) for block in self.blocks)]
        if len(units) < 2 and units != ["%"]:
            return
        for row, cell in enumerate(_cells(self.blocks)):
            if units[-1] not in cell and np.isfinite(self.values[row]):
                raise ValueError(
                    f"{self.place(row)} is not in {units[-1]} as other cells are; use one unit"
                )


def _cells(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        yield from block.split("\n") if isinstance(block, str) else map(str, block)


def _holds(block: Block, unit: str) -> bool:
    # A search for one character is far quicker, and nearly always enough.
    return isinstance(block, str) and unit[0] in block and unit in block
