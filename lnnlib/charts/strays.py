"""What lies beyond a chart's axes is pointed at, and told in words."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from lnnlib.charts.chart import Mark

SIDES = {"above": "above", "below": "below", "left": "left of", "right": "right of"}


def strays(
    marks: Sequence[Mark], x_limits: Sequence[float], y_limits: Sequence[float]
) -> tuple[list[dict[str, Any]], list[str]]:
    """An arrowhead at the edge for each dot or span that is off the chart, and the sentences.

    A line that leaves the chart is seen to do so. It is named only if none of it shows.
    """
    (left, right), (low, high) = sorted(x_limits), sorted(y_limits)
    arrowheads: list[dict[str, Any]] = []
    counts: Counter[str] = Counter()
    lost: dict[str, str] = {}
    for mark in marks:
        if mark.kind in ("dots", "spans"):
            x, under, over = mark.x, np.minimum(mark.y, mark.top), np.maximum(mark.y, mark.top)
            beyond = np.array([under > high, over < low, x < left, x > right])
            beyond &= ~np.isnan(x) & ~np.isnan(over)
            if not beyond.any():
                continue
            sides = np.where(beyond.any(axis=0), beyond.argmax(axis=0), -1)
            for index, side in enumerate(SIDES):
                if (off := sides == index).any():
                    counts[side] += int(off.sum())
                    edge = {"x": x[off].clip(left, right), "y": over[off].clip(low, high)}
                    places = {name: values.tolist() for name, values in edge.items()}
                    arrowheads.append(places | {"side": side, "colour": mark.colour})
        elif mark.kind == "line" and mark.label and (gone := _side(mark, left, right, low, high)):
            lost[mark.label] = gone
    labels = [mark.label for mark in marks]
    lines = [(label, side) for label, side in lost.items() if labels.count(label) == 1]
    return arrowheads, _sentences(counts, lines)


def _side(mark: Mark, left: float, right: float, low: float, high: float) -> str | None:
    known = ~np.isnan(mark.y)
    x, y = mark.x[known], mark.y[known]
    beyond = (y.min() > high, y.max() < low, x.max() < left, x.min() > right) if y.size else ()
    return next((side for side, off in zip(SIDES, beyond, strict=False) if off), None)


def _sentences(counts: Counter[str], lines: Sequence[tuple[str, str]]) -> list[str]:
    sentences = []
    for side, where in SIDES.items():
        things = [f"“{label}”" for label, its in lines if its == side]
        total = len(things) + counts[side]
        if counts[side]:
            things.append(f"{counts[side]:,} point{'s' * (counts[side] > 1)}")
        if things:
            sentences.append(f"{' and '.join(things)} lie{'s' * (total == 1)} {where} the chart.")
    return sentences
