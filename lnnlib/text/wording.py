"""Numbers and estimates as text. A table is a list of rows, with the header first."""

from typing import Any, TypeAlias

import numpy as np

from lnnlib.analysis.statistics import Estimate

Rows: TypeAlias = list[list[str]]

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def model_name(depth: int) -> str:
    return "LinReg" if depth == 1 else f"LNN-{depth}"


def count(value: int) -> str:
    """A whole number in full, unless it is vast."""
    return f"{value:,}" if value < 10**12 else number(float(value))


def number(value: Any, digits: int = 3) -> str:
    """A value to a few significant digits, in full where that is short."""
    if not np.isfinite(value := float(value)):
        return "too large to hold"
    rounded = float(f"{value:.{digits}g}")
    if 1e9 <= abs(rounded) < np.inf:
        return written(rounded, digits=digits)
    return f"{rounded:,.0f}" if 10 ** (digits - 1) <= abs(rounded) else f"{value:.{digits}g}"


def written(value: float, plain: tuple[float, float] = (1e-4, 1e9), digits: int = 10) -> str:
    """A number in full where its size is in the `plain` range, and otherwise like 2×10²¹."""
    if value == 0 or plain[0] <= abs(value) < plain[1]:
        return f"{value:,.{digits}g}".replace("-", "−")
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    factor = mantissa.rstrip("0").rstrip(".").replace("-", "−") + "×"
    factor = {"1×": "", "−1×": "−"}.get(factor, factor)
    return f"{factor}10{str(int(power)).translate(SUPERSCRIPTS)}"


def percent(estimate: Estimate) -> str:
    """One share with its interval."""
    return f"{estimate.value:.0%} ({100 * estimate.low:.0f}–{100 * estimate.high:.0f})"


def waiting(estimate: Estimate, limit: int) -> str:
    """One waiting time with its interval, from runs that were stopped at step `limit`."""
    value, low, high = (
        number(t, 2) if np.isfinite(t) else f"over {count(limit)}" for t in map(float, estimate)
    )
    return value if np.isinf(estimate.value) else f"{value} ({low} to {high})"


def cell(mean: Any, sd: Any, diverged: int = 0, digits: int = 3) -> str:
    if np.isnan(mean):
        return f"all {diverged} diverged"
    text = number(mean, digits) + ("" if sd is None or np.isnan(sd) else f" ± {number(sd, digits)}")
    return f"{text} ({diverged} diverged, left out)" if diverged else text


def as_text(rows: Rows) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
