"""Charts of one run through training."""

from itertools import cycle

import numpy as np

from lnnlib.charts.chart import Axis, Chart, level, line
from lnnlib.charts.colours import BLUE, CATEGORIES, GREEN, INK, ORANGE
from lnnlib.training.history import RunHistory

MOST_CURVES = 40
ROUNDING = 1e-12  # an exact fit has no error to draw
LONG = 10**5  # beyond this many steps, the start would be lost on an even axis


def errors(history: RunHistory, least: float) -> Chart:
    """`least` is the best line's training error. Without it, a plateau looks like the end."""
    marks = [line(history.steps, history.train_mse, "train MSE", BLUE)]
    if history.test_mse.size:
        marks.append(line(history.steps, history.test_mse, "test MSE", ORANGE))
    if least > ROUNDING * history.train_mse[0]:
        marks.append(level(least, "least squares, train MSE", GREEN))
    y = Axis("mean squared error", log=bool((history.train_mse > 0).all()))
    return Chart(_steps(history), y, marks, "The run's mean squared error against the step.")


def coefficients(history: RunHistory) -> Chart:
    """The slopes and the intercept. With several outputs, the modes of the slope."""
    if history.slope.ndim > 2:
        word, label, curves = "mode", "singular value of the slope", history.singular_values.T
        marks = []
    else:
        word, label, curves = "slope", "coefficient", history.slope.T
        marks = [line(history.steps, history.intercept, "intercept", INK, dashed=True)]
    few = len(curves) <= len(CATEGORIES)
    for name, values, colour in zip(
        numbered(word, len(curves)), curves[:MOST_CURVES], cycle(CATEGORIES), strict=False
    ):
        style = (name, colour) if few else (f"{word}s", BLUE)
        marks.append(line(history.steps, values, *style, size=2 if few else 1))
    note = f"The first {MOST_CURVES} of {len(curves):,}." if len(curves) > MOST_CURVES else ""
    return Chart(_steps(history), Axis(label), marks, f"Each {label} against the step.", note)


def numbered(word: str, count: int) -> list[str]:
    return [word] if count == 1 else [f"{word} {k}" for k in range(1, count + 1)]


def _steps(history: RunHistory) -> Axis:
    """An axis of powers suits a long run, if it was recorded at such steps."""
    steps = np.asarray(history.steps, float)
    return Axis("step", log=bool(steps[-1] > LONG and steps[1] < steps[-1] / 1000))
