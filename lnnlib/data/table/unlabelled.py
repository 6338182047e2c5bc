"""Rows whose arithmetic is too good to be chance, whatever they are called."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from .labels import TOTAL, rounding

LAST_ROWS = 8  # how far from the end a block of statistics may begin


def suspects(columns: list[np.ndarray]) -> Iterator[tuple[np.ndarray, str]]:
    """Rows, and the cause. Summaries above their rows show with the table upside down."""
    count = len(columns[0])
    for step, how_many in ((1, LAST_ROWS), (-1, 1)) if count > 3 else ():
        turned = [column[::step] for column in columns]
        for rows, name in _last_summary(turned, how_many), (_subtotals(turned), TOTAL):
            if rows:
                places = np.array(rows if step == 1 else [count - 1 - row for row in rows[::-1]])
                yield places, f"the values are the {name} of other rows"


def _last_summary(columns: list[np.ndarray], how_many: int) -> tuple[list[int], str]:
    """The first of the last few rows that is a statistic of all the rows above it."""
    count = len(columns[0])
    rows = np.arange(max(3, count - how_many), count)
    values = np.array([column[rows] for column in columns]).T
    above = np.transpose([_above(column, rows) for column in columns])
    for at, (total, mean, spread) in enumerate(above):
        row, is_last = values[at], at == len(rows) - 1
        if rows[at] >= 5 and _is_total(row, total, abs(row - mean) - spread, is_last):
            return [rows[at]], TOTAL
        next_is_spread = not is_last and _chance(values[at + 1], spread, spread) < 1
        if _chance(row, mean, spread) < (0.05 if next_is_spread else 1e-5):
            return [rows[at]], "mean"
        if _chance(row, spread, spread) < 1e-5:
            return [rows[at]], "standard deviation"
    return [], ""


def _is_total(row: np.ndarray, total: np.ndarray, excess: np.ndarray, may_be_rounded: bool) -> bool:
    """Most of its values are totals, or one is to three digits. `excess` is how they stand out."""
    slack, gap = rounding(row), abs(row - total)
    exact = (excess > 4 * slack) & (gap <= slack)
    near = (excess > 4 * slack) & (gap <= 0.02 * abs(row)) & may_be_rounded
    return _most(exact | near, np.isfinite(row)) or (exact & (abs(row) > 1000 * slack)).any()


def _chance(row: np.ndarray, statistic: np.ndarray, spread: np.ndarray) -> float:
    """That data would agree with the statistic this closely by accident, or 1 if they do not."""
    slack, filled = rounding(row), np.isfinite(row) & (spread > 0)
    if filled.sum() < 2 or not (abs(row - statistic) <= slack)[filled].all():
        return 1
    return np.minimum(1, 2 * slack / spread)[filled].prod()


def _most(agrees: np.ndarray, filled: np.ndarray) -> Any:
    return agrees.sum(axis=0) > np.maximum(1, filled.sum(axis=0) / 2)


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


def _subtotals(columns: list[np.ndarray]) -> list[int]:
    """Rows that each sum the run above them: all through the table, or else to many digits."""
    count, start = len(columns[0]), 0
    found: dict[int, bool] = {}
    while start < count - 1 and count >= 8:
        subtotal = _first_subtotal(columns, start, 64) or _first_subtotal(columns, start, 10_000)
        if not subtotal:
            return [row for row, is_sure in found.items() if is_sure]
        found[subtotal[0]], start = subtotal[1], subtotal[0] + 1
    return list(found) if len(found) > 1 else []


def _first_subtotal(columns: list[np.ndarray], start: int, size: int) -> tuple[int, bool] | None:
    """Its row, and whether it alone is too exact for chance."""
    run = np.array([column[start : start + size] for column in columns])
    filled, run = np.isfinite(run), np.nan_to_num(run, posinf=0, neginf=0)
    gaps = abs(2 * run - run.cumsum(axis=1))
    telling = (abs(run) > 2) | (run % 1 != 0)  # zeros and ones add up by chance
    for at in np.flatnonzero(_most(telling & (gaps < 1e-3 * abs(run)), filled)):
        if at >= 2:
            size_of, gap = abs(run[:, at]), gaps[:, at]
            exact = (gap < 1e-9 * size_of) & (size_of > 200 * rounding(size_of))
            return start + int(at), bool(at >= 4 and exact.sum() > 1)
    return None
