"""Settle a chart's limits, ticks and margins once, so that both renderers draw the same thing."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from lnnlib.charts.chart import Axis, Chart, Mark
from lnnlib.checks import Array

WIDTH, HEIGHT, FONT = 360, 260, 12.5
LONGEST_LABEL = 50
LARGEST = 1e200  # beyond this a value is off any chart
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def lay_out(chart: Chart) -> dict[str, Any]:
    """The chart as plain data that JSON can hold, with no infinity or NaN."""
    x = _axis(chart.x, [mark.x for mark in chart.marks])
    y = _axis(chart.y, [values for mark in chart.marks for values in (mark.y, mark.top)])
    left = max(36, 12 + 7.5 * max(map(len, y["names"]), default=0))
    return {
        "size": [WIDTH, HEIGHT],
        "margins": {"left": left, "right": 22, "top": 26, "bottom": 42},
        "font": FONT,
        "x": x,
        "y": y,
        "marks": [_mark(mark, x, y) for mark in chart.marks],
        "alt": chart.alt,
        "note": textwrap.fill(chart.note, 40),
    }


def _axis(axis: Axis, columns: Sequence[Array]) -> dict[str, Any]:
    low, high = map(float, axis.limits or _fit(np.concatenate([[], *columns]), axis.log))
    ticks = axis.ticks or (_powers(low, high) if axis.log else _round_numbers(low, high))
    label = (
        axis.label if len(axis.label) <= LONGEST_LABEL else axis.label[: LONGEST_LABEL - 1] + "…"
    )
    return {
        "label": label,
        "log": axis.log,
        "limits": [low, high],
        "ticks": [float(tick) for tick in ticks],
        "names": list(ticks.values()),
    }


def _fit(values: Array, log: bool) -> tuple[float, float]:
    values = values[abs(values) < LARGEST]
    values = np.log10(values[values > 1 / LARGEST]) if log else values
    low, high = (values.min(), values.max()) if values.size else (0.0, 1.0)
    margin = 0.04 * (high - low) if high - low > 1e-13 * abs(high) else 0.1 * abs(high) or 1.0
    low, high = low - margin, high + margin
    return (10**low, 10**high) if log else (low, high)


def _round_numbers(low: float, high: float) -> dict[float, str]:
    power = math.floor(math.log10((high - low) / 6))
    gap = next(m * 10.0**power for m in (1, 2, 5, 10, 20) if (high - low) / (m * 10.0**power) < 6.5)
    ticks = [k * gap for k in range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1)]
    largest = max(abs(low), abs(high))
    form = ",.12g" if 1e-3 < largest < 1e6 else f".{max(3, round(math.log10(largest / gap)) + 2)}g"
    names = {tick: format(tick, form).replace("-", "−") for tick in ticks}
    return dict(list(names.items())[:: 1 + max(map(len, names.values())) // 8])


def _powers(low: float, high: float) -> dict[float, str]:
    first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
    if high < 8 * low:
        return {tick: name for tick, name in _round_numbers(low, high).items() if tick > 0}
    if last - first < 2:
        ticks = (digit * 10.0**p for p in range(first - 1, last + 1) for digit in (1, 2, 5))
        return {tick: f"{tick:,g}" for tick in ticks if low <= tick <= high}
    stride = 1 + (last - first) // 8
    powers = [power for power in range(first, last + 1) if power % stride == 0]
    return {
        10.0**p: f"{10.0**p:g}" if -2 <= p <= 2 else "10" + str(p).translate(SUPERSCRIPTS)
        for p in powers
    }


def _mark(mark: Mark, x: dict[str, Any], y: dict[str, Any]) -> dict[str, Any]:
    xs, ys, tops = _within_reach(mark.x, x), _within_reach(mark.y, y), _within_reach(mark.top, y)
    drawn = ~np.isnan(xs + ys + tops)
    # A point that was pulled in to be drawn is not a value to show on hovering.
    exact = _inside(mark.x, x) & _inside(mark.top, y)
    columns = {"x": xs, "y": ys, "top": tops, "inside": exact}
    return vars(mark) | {name: values[drawn].tolist() for name, values in columns.items()}


def _inside(values: Array, axis: dict[str, Any]) -> Any:
    return (axis["limits"][0] <= values) & (values <= axis["limits"][1])


def _within_reach(values: Array, axis: dict[str, Any]) -> Array:
    """Values far off the chart move closer, but stay outside it."""
    low, high = axis["limits"]
    if axis["log"]:
        return values.clip(low / 1e3, high * 1e3)
    return values.clip(low - 20 * (high - low), high + 20 * (high - low))
