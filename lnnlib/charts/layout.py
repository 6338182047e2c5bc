"""Settle a chart's limits, ticks and margins once, so that both renderers draw the same thing."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from lnnlib.charts.chart import Axis, Chart, Mark
from lnnlib.charts.colours import signed_colours
from lnnlib.charts.strays import strays
from lnnlib.charts.ticks import ems, powers, round_numbers, spaced
from lnnlib.checks import Array

WIDTH, HEIGHT, FONT = 360, 260, 12.5
TOP, BOTTOM, LEFT, RIGHT = 26, 42, 36, 22  # the least margins
NOTE_FONT, NOTE_LINE, NOTE_LETTERS = 11.5, 14, 56
LONGEST_LABEL, LONGEST_NAME = 50, 22
LARGEST = 1e200  # beyond this a value is off any chart


def lay_out(chart: Chart) -> dict[str, Any]:
    """The chart as plain data that JSON can hold, with no infinity or NaN.

    A note makes the chart taller, so it covers nothing and the axes hold still.
    """
    x = _axis(chart.x, [mark.x for mark in chart.marks])
    y = _axis(chart.y, [values for mark in chart.marks for values in (mark.y, mark.top)])
    _thin(y, HEIGHT - TOP - BOTTOM, FONT)
    left = max(LEFT, 10 + _widest(y["names"]))
    right = max(RIGHT, _widest(x["names"][-1:]) / 2)
    slant = _fit_names(x, WIDTH - left - right)
    arrowheads, remarks = strays(chart.marks, x["limits"], y["limits"])
    note = textwrap.wrap(" ".join([chart.note, *remarks]).strip(), NOTE_LETTERS)
    for_note = NOTE_LINE * len(note) + 4 * bool(note)
    bottom = BOTTOM + slant + for_note
    return {
        "size": [WIDTH, HEIGHT + slant + for_note],
        "margins": {"left": left, "right": right, "top": TOP, "bottom": bottom, "note": for_note},
        "font": {"size": FONT, "note": NOTE_FONT, "line": NOTE_LINE},
        "x": x,
        "y": y,
        "marks": [_mark(mark, x, y) for mark in chart.marks],
        "strays": arrowheads,
        "alt": chart.alt,
        "note": "\n".join(note),
        "picks": chart.picks,
    }


def _axis(axis: Axis, columns: Sequence[Array]) -> dict[str, Any]:
    low, high = map(float, axis.limits or _fit(np.concatenate([[], *columns]), axis.log))
    ticks = axis.ticks or (powers(low, high) if axis.log else round_numbers(low, high))
    shown = {
        float(tick): _shortened(name, LONGEST_NAME) if axis.ticks else name
        for tick, name in ticks.items()
        if not axis.ticks or min(low, high) <= tick <= max(low, high)
    }
    return {
        "label": _shortened(axis.label, LONGEST_LABEL),
        "heading": axis.label,
        "log": axis.log,
        "limits": [low, high],
        "ticks": list(shown),
        "names": list(shown.values()),
    }


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _fit(values: Array, log: bool) -> tuple[float, float]:
    values = values[abs(values) < LARGEST]
    values = np.log10(values[values > 1 / LARGEST]) if log else values
    low, high = (values.min(), values.max()) if values.size else (0.0, 1.0)
    margin = 0.04 * (high - low) if high - low > 1e-13 * abs(high) else 0.1 * abs(high) or 1.0
    low, high = low - margin, high + margin
    return (10**low, 10**high) if log else (low, high)


def _widest(names: Sequence[str]) -> int:
    return math.ceil(FONT * max(map(ems, names), default=0))


def _fit_names(x: dict[str, Any], length: float) -> int:
    """Crowded numbers are thinned, and words are slanted. Returns the height that this adds."""
    room = _widest(x["names"]) + FONT / 3
    crowded = len(spaced(_pixels(x, length), room)) < len(x["ticks"])
    x["slanted"] = crowded and any(name[:1].isalpha() for name in x["names"])
    _thin(x, length, 1.2 * FONT if x["slanted"] else room)
    return round(0.6 * room) if x["slanted"] else 0


def _thin(axis: dict[str, Any], length: float, room: float) -> None:
    kept = spaced(_pixels(axis, length), room)
    for key in "ticks", "names":
        axis[key] = [axis[key][index] for index in kept]


def _pixels(axis: dict[str, Any], length: float) -> list[float]:
    low, high, *ticks = map(math.log if axis["log"] else float, axis["limits"] + axis["ticks"])
    return [length * ((tick - low) / (high - low)) for tick in ticks]


def _mark(mark: Mark, x: dict[str, Any], y: dict[str, Any]) -> dict[str, Any]:
    """`x`, `y` and, unless it is a line or dots, `top` are where to draw, with None for a gap.
    For each point that had to be moved or left out, `moved` holds the true numbers, as text."""
    names = ["x", "y"] if mark.kind in ("line", "dots") else ["x", "y", "top"]
    plan, true = vars(mark) | {"top": None}, np.array([getattr(mark, name) for name in names])
    if mark.kind == "tiles":
        drawn, inside = true, ~np.isnan(mark.top)
        plan["fills"] = signed_colours(np.nan_to_num(mark.top / mark.size))
    else:
        drawn = np.array([_within_reach(true[0], x), *_within_reach(true[1:], y)])
        inside = _inside(mark.x, x) & _inside(mark.top, y)
    whole = np.isfinite(drawn).all(axis=0)
    columns = (drawn if whole.all() else np.where(whole, drawn, np.array(None))).tolist()
    moved = np.flatnonzero(~whole | (drawn != true).any(axis=0)).tolist()
    plan["moved"] = {str(at): list(map(repr, true[:, at].tolist())) for at in moved}
    return plan | dict(zip(names, columns, strict=True)) | {"inside": inside.tolist()}


def _inside(values: Array, axis: dict[str, Any]) -> Any:
    return (min(axis["limits"]) <= values) & (values <= max(axis["limits"]))


def _within_reach(values: Array, axis: dict[str, Any]) -> Array:
    """Values far off the chart move closer, but stay outside it."""
    low, high = sorted(axis["limits"])
    if axis["log"]:
        return np.minimum(np.maximum(values, low / 1e3), high * 1e3)
    return np.minimum(np.maximum(values, low - 20 * (high - low)), high + 20 * (high - low))
