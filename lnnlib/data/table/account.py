"""What became of every line of a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

RANGES_SHOWN = 6
BY_REQUEST = "as you asked"


@dataclass(frozen=True)
class Account:
    """Each of a file's `total` lines is in exactly one of the other fields.

    `header`, `data` and `dropped` (for a missing value) are arrays of line numbers, from 1.
    `skipped` maps each reason to such an array. A workbook's lines are the rows of its sheet.
    """

    total: int
    header: np.ndarray
    data: np.ndarray
    dropped: np.ndarray
    skipped: Mapping[str, np.ndarray]

    @classmethod
    def of(cls, total: int, header: list[int], data: np.ndarray) -> "Account":
        return cls(total, np.array(header, int), data, np.array([], int), {})

    def skipping(self, reasons: Mapping[str, list[int]]) -> "Account":
        """The same, with more lines skipped."""
        more = {reason: np.sort(lines) for reason, lines in reasons.items() if lines}
        return replace(self, skipped={**self.skipped, **more})

    def parts(self) -> dict[str, np.ndarray]:
        """The lines, by what became of them."""
        skipped = {f"skipped: {reason}": lines for reason, lines in self.skipped.items()}
        used = {"header": self.header, "data": self.data}
        return used | {"dropped for a missing value": self.dropped} | skipped

    def counts(self) -> dict[str, Any]:
        """How many lines are in each field and, under `where`, the first of them."""
        used = {name: len(getattr(self, name)) for name in ("header", "data", "dropped")}
        skipped = {reason: len(lines) for reason, lines in self.skipped.items()}
        where = {fate: ranges(lines, 100) for fate, lines in self.parts().items() if len(lines)}
        return {"total": self.total, **used, "skipped": skipped, "where": where}

    def rows(self) -> list[list[str]]:
        """The same as a table of text, with a header and a total."""
        parts = [(fate, lines) for fate, lines in self.parts().items() if len(lines)]
        return [
            ["Lines", "How many", "Which"],
            *([fate, f"{len(lines):,}", ranges(lines)] for fate, lines in parts),
            ["in all", f"{self.total:,}", ""],
        ]

    def __str__(self) -> str:
        return "\n".join(f"{n:>9}  {fate}{at and f' ({at})'}" for fate, n, at in self.rows()[1:])


def ranges(lines: Sequence[int] | np.ndarray, most: int | None = RANGES_SHOWN) -> str:
    """Rising line numbers as `--skip` takes them: 2,10-12."""
    lines = np.asarray(lines)
    if not len(lines):
        return ""
    breaks = np.flatnonzero(np.diff(lines) != 1)
    firsts, lasts = lines[np.r_[0, breaks + 1]], lines[np.r_[breaks, -1]]
    pairs = zip(firsts[:most], lasts[:most], strict=True)
    listed = ",".join(f"{a}" if a == b else f"{a}-{b}" for a, b in pairs)
    return listed + (",…" if most and len(firsts) > most else "")
