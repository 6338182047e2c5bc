"""Rows whose arithmetic is too good to be chance, whatever they are called."""

from collections.abc import Iterator
from itertools import pairwise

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
    if len(subtotals := _subtotals(columns)):
        yield subtotals, "the values are the total of the rows beside them"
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
        if name == "mean":  # with the standard deviation below it
            paired = ((abs(last[1:] - spreads[:-1]) <= slack[1:]) == filled[1:]).all(axis=1)
            suspect[:-1] |= everywhere[:-1] & paired & (chances[:-1].prod(axis=1) < 0.05)
        if name == TOTAL:
            exact = agrees.copy()
            agrees[-1] |= (telling & (abs(last - value) <= 0.02 * abs(last)))[-1]  # or rounded
            is_enough = (agrees.sum(axis=1) > np.maximum(1, filled.sum(axis=1) / 2)) | (
                exact & (abs(last) > 1000 * slack)
            ).any(axis=1)
            suspect |= is_enough & (rows >= 5)
        for row in rows[suspect][:1]:
            yield np.array([row]), f"its values are the {name} of the other rows"


def _above(column: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """The total, mean and standard deviation of the values above each of some adjacent rows."""
    centre = np.nan_to_num(column[len(column) // 2], posinf=0, neginf=0)  # keeps the squares small
    # Long columns go in pieces that fit the processor's cache; then come the last rows one by one.
    cuts = [*range(0, rows[0], 20_000), *rows]
    pieces = [_moments(column[a:b] - centre) for a, b in pairwise(cuts)]
    sizes, sums, squares = np.cumsum(pieces, axis=0)[-len(rows) :].T
    spreads = np.sqrt(abs(squares - sums**2 / sizes) / (sizes - 1))
    return [sums + sizes * centre, sums / sizes + centre, spreads]


def _moments(values: np.ndarray) -> tuple[float, float, float]:
    values = values if np.isfinite(values.sum()) else values[np.isfinite(values)]
    return len(values), values.sum(), np.einsum("i,i", values, values)


def _subtotals(columns: list[np.ndarray]) -> np.ndarray:
    """Rows that each sum the run above them: to many digits, or all through the table."""
    count, start, found = len(columns[0]), 0, []
    sure: list[int] = []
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
            return np.array(sure, int)
        at = 2 + int(sums.argmax())
        is_exact = np.isclose(2 * run[:, at], run[:, : at + 1].sum(axis=1), rtol=1e-9, atol=0)
        found.append(start + at)
        sure += found[-1:] * bool(
            at > 3 and (is_exact & (abs(run[:, at]) > 200 * rounding(run[:, at]))).sum() > 1
        )
        start = found[-1] + 1
    return np.array(found if len(found) > 1 else [], int)
