"""Numbers such as -9999, which stand for a missing value when they lie far from the rest."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .column import NUMBERS, Column

_NINES = [float("9" * n + "." + "9" * k) for n in range(1, 10) for k in range(5)]
_OTHERS = [888, 7777, 8888, 88888, 999.25, 9998, 32767, 32768, 65535, 2147483647, 2147483648]
CODES = sorted({sign * code for code in _NINES + _OTHERS for sign in (1, -1)} - {9, 9.9, 9.99})
_COMPANIONS = [-98, -97, -8, -7, 97, 98, 997, 998, 9997]  # "refused", "not asked"
_FILL = 1e20  # climate models fill gaps with this, and with larger numbers


def check_no_code(column: Column, used: np.ndarray) -> None:
    """Refuse a value that only the reader can tell from a code. `used` marks the rows in use."""
    for code in _suspected_codes(column.values) if column.kind == NUMBERS else ():
        rows, written = np.flatnonzero(column.values == code), str(code).removesuffix(".0")
        if used[rows].any() and column.hints.keep.isdisjoint(column.lines[rows].tolist()):
            raise ValueError(
                f"{column.place(rows[0])}: {written} is far from the other values, like a code for"
                f" a missing one; give --missing={written} if it is, or"
                f" --keep {column.lines[rows[0]]} if it is real"
            )


def _suspected_codes(values: np.ndarray) -> Iterator[Any]:
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    if (least <= -9 or least == -1) and 1 < (values == least).sum() == (values < 0).sum():
        rest = np.unique(values[values >= 0])  # the only negative value, again and again
        if len(rest) > 3 and rest[0] - least > 1.5 * np.diff(rest).max():
            yield least
    for end in (end for end in (least, most) if abs(end) >= _FILL and least < most):
        if np.nanmax(abs(values[values != end])) < abs(end) / 1e12:
            yield end
    codes, likes = (np.array(some, values.dtype) for some in (CODES, CODES + _COMPANIONS))
    for code in codes[(least <= codes) & (codes <= most)]:
        if (repeats := np.count_nonzero(values == code)) and _is_far(code, repeats, values, likes):
            yield code


def _is_far(code: float, repeats: Any, values: np.ndarray, likes: np.ndarray) -> bool:
    """Whether no value is near it, and nearly all are far. A stray or another code hides none."""
    rest = np.sort(values[np.isfinite(values) & ~np.isin(values, likes)])
    if len(rest) < 3:
        return False
    if code <= -99 and rest[0] >= 0:
        return True
    strays = (len(rest) + 92) // 100  # one in a hundred, and one in eight at the most
    low, high = rest[strays], rest[-1 - strays]
    is_alone = abs(rest - code).min() > abs(code) / 3
    return is_alone and max(low - code, code - high) > (high - low) * (1 if repeats > 1 else 2)
