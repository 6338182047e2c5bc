"""Numbers such as -9999, which stand for a missing value when they lie far from the rest."""

import numpy as np

from .column import NUMBERS, Column

_NINES = [float("9" * n + "." + "9" * k) for n in range(1, 10) for k in range(5)]
_OTHERS = [888, 7777, 8888, 88888, 999.25, 9998, 32767, 32768, 65535, 2147483647, 2147483648]
CODES = frozenset(sign * code for code in _NINES + _OTHERS for sign in (1, -1)) - {9, 9.9, 9.99}
_COMPANIONS = [-98, -97, -8, -7, 97, 98, 997, 998, 9997]  # "refused", "not asked"
_FILL = 1e20  # climate models fill gaps with this, and with larger numbers


def check_no_code(column: Column, used: np.ndarray) -> None:
    """Refuse a value that only the reader can tell from a code. `used` marks the rows in use."""
    values, kept = column.values, column.hints.keep
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)) if column.kind == NUMBERS else ():
        if _is_lone_negative(end, values) or _is_far_code(end, values):
            rows = np.flatnonzero(values == end)
            if used[rows].any() and kept.isdisjoint(column.lines[rows].tolist()):
                raise ValueError(
                    f"{column.place(rows[0])}: {end:.15g} is far from the other values, like a"
                    f" code for a missing one; give --missing={end:.15g} if it is, or"
                    f" --keep {column.lines[rows[0]]} if it is real"
                )


def _is_lone_negative(value: float, values: np.ndarray) -> bool:
    """The same negative value again and again, such as -1 or -200, well below the others."""
    if (value > -9 and value != -1) or not 1 < (values == value).sum() == (values < 0).sum():
        return False
    rest = np.unique(values[values >= 0])
    return len(rest) > 3 and rest[0] - value > 1.5 * np.diff(rest).max()


def _is_far_code(value: float, values: np.ndarray) -> bool:
    if value not in CODES and not abs(value) >= _FILL:
        return False
    others = values[np.isfinite(values) & (values != value)]
    if abs(value) >= _FILL:
        return bool(len(others)) and np.median(abs(others)) < abs(value) / 1e12 > abs(others).max()
    # One code must not hide another: -9999 is far out even beside -8888.
    rest = others[~np.isin(others, [*CODES, *_COMPANIONS])]
    if len(rest) < 3:
        return False
    low, high = rest.min(), rest.max()
    gap, repeats = max(low - value, value - high), (values == value).sum() > 1
    if value <= -99 and low >= 0:
        return True
    return bool(gap > (high - low) * (1 if repeats else 2) and gap > abs(value) / 3)
