"""Rows whose arithmetic is too good to be chance, whatever they are called."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .statistics import MEAN, SD, TOTAL, rounding

SOUGHT = TOTAL, MEAN, SD
LAST_ROWS = 8  # how far from the end a block of statistics may begin
COLUMNS, CELLS = 30, 20_000  # how many are looked at, and how many a group may have


def suspects(columns: list[np.ndarray]) -> Iterator[tuple[np.ndarray, str]]:
    """Rows, and which statistic they are. Those above their data show upside down."""
    whole, places = _moments(columns[:COLUMNS]), range(len(columns[0]))
    for step in (1, -1) if len(places) > 4 else ():
        turned = [column[::step] for column in columns[:COLUMNS]]
        for rows, which in _after_all(turned, whole), _after_groups(turned):
            if rows:
                yield np.sort([places[::step][row] for row in rows]), SOUGHT[which]


def _after_all(columns: list[np.ndarray], whole: np.ndarray) -> tuple[list[int], int]:
    """The first of the last few rows that is a statistic of all the rows above it."""
    last = [column[-50:] for column in columns]
    chances = _chances(last, before=whole - _moments(last))
    for row in range(max(5, len(chances) - LAST_ROWS), len(chances)):
        if chances[row].min() * (len(chances) - row) < 1e-3:
            return [row - len(chances)], chances[row].argmin()
    return [], 0


def _after_groups(columns: list[np.ndarray]) -> tuple[list[int], int]:
    """Rows that are each the total, or each the mean, of the rows since the last."""
    rows: list[int] = []
    start, chance, sought = 0, 1.0, [0, 1]
    while len(rows) <= 30 and start < len(columns[0]) - 2:
        chances = _chances([c[start : start + CELLS // len(columns)] for c in columns])[:, sought]
        chances *= np.arange(len(chances))[:, None]  # as many rows have had their chance
        if not len(hits := np.argwhere(chances[2:] < 0.05)):
            break
        row, which = hits[0] + (2, 0)
        rows.append(start + row)
        start, chance, sought = start + row + 1, chance * chances[row, which], [sought[which]]
    is_sure = chance < 2e-4 and rows[-1] >= 4  # any series of multiples begins 1, 2, 3
    return rows if is_sure else [], sought[0]


def _moments(columns: list[np.ndarray]) -> np.ndarray:
    """The count, the sum and the sum of squares of each column."""
    finite = (c if np.isfinite(c.sum()) else c[np.isfinite(c)] for c in columns)
    doubles = (values.astype(float, copy=False) for values in finite)
    return np.transpose([(len(v), v.sum(), np.einsum("i,i", v, v)) for v in doubles])


def _chances(columns: list[np.ndarray], before: np.ndarray | None = None) -> np.ndarray:
    """The chance that data would match a statistic of the rows above so well: (rows, `SOUGHT`).

    For the end of a table, `before` holds the moments of the earlier rows.
    """
    filled = np.isfinite(columns)
    values = np.where(filled, columns, 0).astype(float)
    powers = np.array([filled, values, values**2])
    count, total, squares = powers.cumsum(2) - powers + (0 if before is None else before[..., None])
    mean = total / count
    spread = np.sqrt(abs(squares - total * mean) / (count - 1))
    slack, own = rounding(values), _novelty(values[:, :50])
    # Round numbers, such as 100 and 300, match easily.
    grain = np.maximum(rounding(values[:, :50], 1e6).min(1, keepdims=True), 1e-6 * abs(values))
    scale = np.fmax(spread, grain)

    def match(statistic: np.ndarray, leeway: Any = 0, far: Any = 0, weight: Any = own) -> Any:
        """The chance of the cells that match a statistic `far` from the mean; how many do not."""
        gap = abs(values - statistic)
        matches = filled & (gap <= slack + leeway * abs(values))
        density = scale / (scale**2 + far**2) / np.pi  # Cauchy's, in case the tails are long
        each = 2 * np.maximum(gap, np.maximum(slack, grain)) * density
        return (each**weight).prod(0, where=matches & (each < 0.1)), (filled & ~matches).sum(0)

    def match_all(statistic: np.ndarray) -> np.ndarray:
        chance, misses = match(statistic)
        return np.where((misses == 0) & (filled.sum(0) > 1), chance, np.inf)

    if before is None:  # a subtotal sums most columns
        totals, misses = match(total, 1e-3, total - mean)
        totals[filled.sum(0) - misses <= np.maximum(1, misses)] = np.inf
    else:  # a grand total may sum just one, and its parts may have been rounded
        is_last = np.arange(len(values[0]))[::-1] == 0
        totals, misses = match(total, 0.02 * is_last, total - mean, weight=1)
    sd_follows = np.append(match_all(np.roll(spread, 1, axis=1))[1:], 1).clip(max=1)
    return np.c_[totals * (1 + misses) ** 2, match_all(mean) * sd_follows, match_all(spread)]


def _novelty(values: np.ndarray) -> np.ndarray:
    """For each column, from 1 down to 0 if it only rises and falls with those before it."""
    correlations = np.corrcoef(values.argsort(kind="stable").argsort())
    return np.linalg.cholesky(correlations + 1e-6 * np.eye(len(values))).diagonal()[:, None]
