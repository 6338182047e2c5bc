"""Charts of a slope with structure: its modes, a hierarchy, and a few slopes among many zeros."""

from typing import Any

import numpy as np

from lnnlib.charts.chart import Axis, Chart, Mark, dots, line, spans
from lnnlib.charts.colours import BLUE, GREEN, GREY, ORANGE, PINK
from lnnlib.charts.matrices import heat_map
from lnnlib.checks import Array
from lnnlib.data.structured import GROUPS, ITEMS

# What each of the hierarchy's eight modes tells apart, from the strongest down.
MODES = (
    ("living", BLUE),
    ("animal or plant", ORANGE),
    *[("bird or fish, tree or flower", GREEN)] * 2,
    *[("which one", PINK)] * 4,
)


def memberships(slope: Array, title: str) -> Chart:
    """A slope for the hierarchy: what it predicts for each item and group."""
    alt = f"A grid of groups by items, shaded by the prediction: {title}."
    return heat_map(slope, alt, (title, "group"), ITEMS, GROUPS, limit=1)


def mode_curves(steps: Any, strengths: Array) -> list[Mark]:
    """A line for each of the hierarchy's modes, from [record, mode]."""
    return [line(steps, values, *mode) for values, mode in zip(strengths.T, MODES, strict=True)]


def slopes_found(slope: Array, truth: Array, title: str, colour: str) -> Chart:
    """A stroke for each feature's slope, and a dot where the true slope is not zero."""
    features, used = np.arange(1, len(truth) + 1), truth != 0
    marks = [
        dots(features[used], truth[used], "true slope, if not 0", GREY, size=4),
        spans(features, 0, slope, "", colour, size=2),
    ]
    alt = f"A stroke for each feature's slope, by {title}, beside the few true slopes."
    x = Axis("feature", (0, len(truth) + 1))
    return Chart(x, Axis(f"slope, by {title}", (-1.5, 1.5)), marks, alt)
