"""Where an axis has its ticks, and how their numbers are written."""

import math
from collections.abc import Sequence

from lnnlib.text.wording import written

MOST_POWERS = 8
_WIDTHS = {",. ": 0.33, "⁰¹²³⁴⁵⁶⁷⁸⁹": 0.42, "−×": 0.84, "%mwMW…": 0.98}
EMS = {letter: width for letters, width in _WIDTHS.items() for letter in letters}


def ems(text: str) -> float:
    """About the width of a text, in a font as wide as any that a reader may get."""
    return sum(EMS.get(one, 0.64) for one in text)


def spaced(places: Sequence[float], room: float) -> list[int]:
    """The indices of as many places as can be kept at least `room` apart."""
    kept: list[int] = []
    for index in sorted(range(len(places)), key=places.__getitem__):
        if not kept or places[index] - places[kept[-1]] >= room:
            kept.append(index)
    return sorted(kept)


def round_numbers(low: float, high: float) -> dict[float, str]:
    power = math.floor(math.log10((high - low) / 6))
    gap = next(m * 10.0**power for m in (1, 2, 5, 10, 20) if (high - low) / (m * 10.0**power) < 6.5)
    ticks = [k * gap for k in range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1)]
    largest = max(abs(low), abs(high))
    digits = max(10, round(math.log10(largest / gap)) + 2)
    plain = (0, math.inf) if 1e-3 < largest < 1e7 else (0, 0)  # one form for the whole axis
    return {tick: written(tick, plain, digits) for tick in ticks}


def powers(low: float, high: float) -> dict[float, str]:
    first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
    if high < 8 * low:
        return {tick: name for tick, name in round_numbers(low, high).items() if tick > 0}
    if last - first < 2:
        ticks = (digit * 10.0**p for p in range(first - 1, last + 1) for digit in (1, 2, 5))
        return {tick: written(tick, (1e-4, 1e6)) for tick in ticks if low <= tick <= high}
    stride = next(s for s in (1, 2, 3, 5, 10, 20, 50, 100) if (last - first) / s < MOST_POWERS)
    chosen = (float(f"1e{power}") for power in range(first, last + 1) if power % stride == 0)
    return {tick: written(tick, (0.01, 1000)) for tick in chosen}
