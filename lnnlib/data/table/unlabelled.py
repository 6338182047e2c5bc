"""Rows whose arithmetic is too good to be chance, whatever they are called."""

from collections.abc import Iterator

import numpy as np

from .labels import TOTAL, rounding

LAST_ROWS = 8  # how far from the end a block of statistics may begin
Suspect = tuple[np.ndarray, str]  # rows, and the cause


def suspects(columns: list[np.ndarray]) -> Iterator[Suspect]:
    """Summaries below their rows, and then, with the table upside down, above them."""
    count = len(columns[0])
    if count > 3:
        yield from _at_the_end(columns, LAST_ROWS)
        for rows, cause in _at_the_end([column[::-1] for column in columns], 1):
            yield count - 1 - rows[::-1], cause


def _at_the_end(columns: list[np.ndarray], how_many: int) -> Iterator[Suspect]:
    if len(subtotals := _subtotals(columns)) > 1:
        yield subtotals, "each is the total of the rows beside it"
    count = len(columns[0])
    rows = np.arange(max(3, count - how_many), count)
    last = np.array([column[rows] for column in columns]).T
    filled, slack = np.isfinite(last), rounding(last)
    totals, means, spreads = np.transpose([_above(column, rows) for column in columns], (1, 2, 0))
    for name, value in (TOTAL, totals), ("mean", means), ("standard deviation", spreads):
        telling = abs(last - means) > spreads + 4 * slack if name == TOTAL else spreads > 0
        agrees = filled & telling & (abs(last - value) <= slack)
        everywhere = (agrees == filled).all(axis=1) & (agrees.sum(axis=1) > 1)
        # The chance that data would agree so closely by accident, column by column.
        chances = np.where(agrees, np.minimum(1, 2 * slack / spreads), 1)
        suspect = everywhere & (chances.prod(axis=1) < 1e-5)
        if name == TOTAL:
            is_enough = (agrees.sum(axis=1) > np.maximum(1, filled.sum(axis=1) / 2)) | (
                agrees & (abs(last) > 1000 * slack)
            ).any(axis=1)
            suspect |= is_enough & (rows >= 5)
        for row in rows[suspect][:1]:
            yield np.array([row]), f"its values are the {name} of the other rows"


def _above(column: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """The total, mean and standard deviation of the values above each of some adjacent rows."""
    centre = np.nan_to_num(column[len(column) // 2], posinf=0, neginf=0)  # keeps the squares small
    offsets, present = column - centre, np.isfinite(column)
    offsets[~present] = 0
    head, tail = slice(rows[0]), slice(rows[0], rows[-1])
    above = np.count_nonzero(present[head]), offsets[head].sum(), offsets[head] @ offsets[head]
    more = present[tail], offsets[tail], offsets[tail] ** 2
    sizes, sums, squares = np.cumsum(np.column_stack([above, more]), axis=1)
    spreads = np.sqrt(abs(squares - sums**2 / sizes) / (sizes - 1))
    return [sums + sizes * centre, sums / sizes + centre, spreads]


def _subtotals(columns: list[np.ndarray]) -> np.ndarray:
    """Rows that each sum the run above them, if such runs make up the whole table."""
    count, start, found = len(columns[0]), 0, []
    while start < count - 1 and count >= 8:
        for size in 64, 10_000:
            run = np.array([column[start : start + size] for column in columns])
            filled, run = np.isfinite(run), np.nan_to_num(run, posinf=0, neginf=0)
            telling = (abs(run) > 2) | (run % 1 != 0)  # zeros and ones add up by chance
            agrees = (telling & (abs(2 * run - run.cumsum(axis=1)) < 1e-3 * abs(run))).sum(axis=0)
            sums = ((agrees > 1) & (agrees > filled.sum(axis=0) / 2))[2:]
            if sums.any():
                break
        else:
            return np.array([], int)
        found.append(start + 2 + int(sums.argmax()))
        start = found[-1] + 1
    return np.array(found, int)
