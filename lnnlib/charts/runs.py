"""Charts of data, of lines through them, and of single runs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lnnlib.charts.chart import Axis, Chart, Mark, dots, line
from lnnlib.charts.colours import GREY
from lnnlib.checks import Array

FEW_DOTS, MOST_DOTS = 60, 400


def padded(values: Any, share: float = 0.08) -> tuple[float, float]:
    """Limits that hold `values` with room to spare."""
    low, high = float(np.min(values)), float(np.max(values))
    room = share * (high - low if high - low > 1e-13 * abs(high) else abs(high) or 1.0)
    return low - room, high + room


def fit_chart(
    x: Array,
    y: Array,
    marks: Sequence[Mark],
    alt: str,
    labels: tuple[str, str] = ("x", "y"),
    note: str = "",
) -> Chart:
    """The data as grey dots under `marks`. The data alone set the axes, so they hold still."""
    stride = -(-len(y) // MOST_DOTS)
    style = {"size": 2, "opacity": 0.45} if len(y) > FEW_DOTS else {}
    cloud = dots(x[::stride], y[::stride], "data", GREY, **style)
    return Chart(Axis(labels[0], padded(x)), Axis(labels[1], padded(y)), [cloud, *marks], alt, note)


def straight(x: Array, slope: Any, intercept: Any, *how: Any, **style: Any) -> Mark:
    """A line across the range of `x`."""
    across = np.linspace(*padded(x), 13)
    with np.errstate(all="ignore"):  # a diverged line is infinite
        return line(across, np.ravel(slope)[0] * across + intercept, *how, **style)


def steps_axis(last: float, first: int = 1) -> Axis:
    return Axis("step", (first, max(last, 10 * first)), log=True)


def share_axis(label: str = "share of runs converged") -> Axis:
    return Axis(label, (-0.03, 1.03), ticks={k / 4: f"{k / 4:.0%}" for k in range(5)})


def counting_axis(label: str, values: Sequence[int]) -> Axis:
    """An axis with a tick at each of a few whole numbers."""
    ticks = {value: str(value) for value in sorted(values)[:: 1 + len(values) // 13]}
    return Axis(label, (min(values) - 0.5, max(values) + 0.5), ticks=ticks)
