"""Settle a chart's limits, ticks and margins once, so that both renderers draw the same thing."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from lnnlib.charts.chart import Axis, Chart, Mark
from lnnlib.charts.colours import signed_colour
from lnnlib.charts.ticks import powers, round_numbers
from lnnlib.checks import Array

WIDTH, HEIGHT, FONT = 360, 260, 12.5
LONGEST_LABEL = 50
LARGEST = 1e200  # beyond this a value is off any chart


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
        "picks": chart.picks,
        "note": textwrap.fill(chart.note, 40),
    }


def _axis(axis: Axis, columns: Sequence[Array]) -> dict[str, Any]:
    low, high = map(float, axis.limits or _fit(np.concatenate([[], *columns]), axis.log))
    ticks = axis.ticks or (powers(low, high) if axis.log else round_numbers(low, high))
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


def _mark(mark: Mark, x: dict[str, Any], y: dict[str, Any]) -> dict[str, Any]:
    if mark.kind == "tiles":
        columns = {name: getattr(mark, name).tolist() for name in ("x", "y", "top")}
        fills = [signed_colour(value / mark.size) for value in mark.top]
        return vars(mark) | columns | {"fills": fills, "inside": [True] * len(fills)}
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
