"""What a chart is: two axes and some marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lnnlib.charts.colours import GREY, INK
from lnnlib.checks import Array


@dataclass(frozen=True)
class Axis:
    """`ticks` maps positions to their labels. Without `limits`, the axis fits the marks."""

    label: str
    limits: tuple[float, float] | None = None
    log: bool = False
    ticks: Mapping[Any, str] | None = None


@dataclass(frozen=True, eq=False)
class Mark:
    """`size` is a line's width or a dot's radius, in pixels. A `label` puts it in the legend.

    `top` is the upper end of an area or a span, and the value of a tile.
    """

    kind: str
    x: Array
    y: Array
    top: Array
    label: str = ""
    colour: str = INK
    size: float = 2.0
    opacity: float = 1.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Chart:
    """`alt` says what is drawn. A `note` goes under the chart, to explain what is missing.

    In an explorer, a click or a drag on the chart sets the two sliders that `picks` names, the
    first from the x axis and the second from the y axis.
    """

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    alt: str
    note: str = ""
    picks: tuple[str, str] | None = None


def line(x: Any, y: Any, label: str = "", colour: str = INK, **style: Any) -> Mark:
    return _mark("line", x, y, y, label, colour, style)


def dots(x: Any, y: Any, label: str = "", colour: str = INK, **style: Any) -> Mark:
    return _mark("dots", x, y, y, label, colour, {"size": 3.5} | style)


def area(x: Any, low: Any, high: Any, label: str = "", colour: str = GREY, **style: Any) -> Mark:
    """The area between two curves."""
    return _mark("area", x, low, high, label, colour, {"opacity": 0.2} | style)


def spans(x: Any, low: Any, high: Any, label: str = "", colour: str = INK, **style: Any) -> Mark:
    """An upright stroke at each x: an interval, or with a large `size` a bar."""
    return _mark("spans", x, low, high, label, colour, style)


def tiles(x: Any, y: Any, values: Any, limit: float) -> Mark:
    """A unit square at each point: white at 0, red at `limit` and blue at its negative."""
    return _mark("tiles", x, y, values, "", INK, {"size": limit})


def level(y: float, label: str = "", colour: str = GREY) -> Mark:
    """A dashed line across the whole chart."""
    return _mark("line", [-np.inf, np.inf], y, y, label, colour, {"dashed": True, "size": 1.5})


def upright(x: float, label: str = "", colour: str = GREY) -> Mark:
    """A dashed line up the whole chart."""
    ends = [-np.inf, np.inf]
    return _mark("line", x, ends, ends, label, colour, {"dashed": True, "size": 1.5})


def _mark(kind: str, x: Any, y: Any, top: Any, label: str, colour: str, style: Any) -> Mark:
    x, y, top = np.broadcast_arrays(*(np.asarray(v, float).reshape(-1) for v in (x, y, top)))
    return Mark(kind, x, y, top, label, colour, **style)
