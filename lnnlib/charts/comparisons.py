"""Charts of a comparison on a reader's own data."""

from typing import Any

import numpy as np

from lnnlib.analysis.statistics import share
from lnnlib.charts.chart import Axis, Chart, dots, level, spans
from lnnlib.charts.colours import BLUE, GREEN, GREY, depth_colour
from lnnlib.charts.experiments import failed, left_out, mean_curves
from lnnlib.charts.runs import counting_axis, fit_chart, share_axis, steps_axis, straight
from lnnlib.results.comparison import Comparison

EXACT = "least squares"
STARTS_DRAWN = 3
ARRIVED: Any = {"label": "network, converged", "colour": BLUE}
ELSEWHERE: Any = {"label": "network, not converged", "colour": GREY, "dashed": True}


def charts(result: Comparison) -> dict[str, Chart]:
    """The fit, the share that reached it, and the error curves, by name."""
    named = {
        "fit": lines_on_data(result),
        "reached": reached(result),
        "train": _errors(result, "train"),
    }
    return named | ({"test": _errors(result, "test")} if result.test_rows else {})


def lines_on_data(result: Comparison) -> Chart:
    """The exact line. With one feature, also where a few starts of each depth ended."""
    if len(result.targets) > 1:
        mean, spread = result.y.mean(axis=0), result.y.std(axis=0)
        spread[spread == 0] = 1
        predicted, y = (
            ((v - mean) / spread).ravel("F") for v in (result.line.predict(result.x), result.y)
        )
        alt = f"{result.target}, each standardised, against their least-squares predictions."
        labels = "predicted (standardised)", "every target (standardised)"
        return fit_chart(predicted, y, [straight(predicted, 1, 0, EXACT, GREEN)], alt, labels)
    if len(result.names) > 1:
        predicted = result.line.predict(result.x)
        alt = f"{result.target} against its prediction by the least-squares line."
        labels = f"predicted {result.target}", result.target
        return fit_chart(
            predicted, result.y, [straight(predicted, 1, 0, EXACT, GREEN)], alt, labels
        )
    span, (slopes, intercepts), marks = np.array([result.x.min(), result.x.max()]), result.ends, []
    for run, status in np.ndenumerate(result.status[:, :STARTS_DRAWN]):
        if status != "diverged":
            style = ARRIVED if status == "converged" else ELSEWHERE
            marks.append(straight(span, slopes[run], intercepts[run], size=1, **style))
    marks.append(straight(span, result.slope, result.intercept, EXACT, GREEN, size=3))
    alt = f"{result.target} against {result.names[0]}, with the exact line and networks' lines."
    return fit_chart(result.x, result.y, marks, alt, (result.names[0], result.target))


def reached(result: Comparison) -> Chart:
    marks = []
    for depth, value, low, high in zip(result.depths, *share(result.converged), strict=True):
        colour = depth_colour(depth)
        marks += [spans(depth, low, high, "", colour), dots(depth, value, "", colour)]
    alt = "The share of starts that reached the optimum at each depth, with 95% intervals."
    x, y = (
        counting_axis("depth (layers)", result.depths),
        share_axis("starts that reached the optimum"),
    )
    counts = {status: (result.status == status).sum() for status in ("oscillating", "stuck")}
    lasting = " and ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    note = f"More steps cannot help {lasting} of {result.status.size:,} runs." if lasting else ""
    return Chart(x, y, marks, alt, f"{failed(result.diverged)} {note}".strip())


def _errors(result: Comparison, split: str) -> Chart:
    steps, values = result.history.steps, getattr(result.history, f"{split}_mse")
    marks = mean_curves(steps, result.depths, values)
    marks.append(level(getattr(result, f"best_{split}_mse"), EXACT, GREEN))
    alt = f"Mean {split} MSE against the step for each depth, with the exact line's as a level."
    note = left_out(result.status == "diverged")
    return Chart(steps_axis(steps[-1]), Axis(f"mean {split} MSE"), marks, alt, note)
