"""Charts of many runs: the paper's two figures, and their relatives."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from lnnlib.analysis.escape import share_converged
from lnnlib.analysis.statistics import Estimate, summarise
from lnnlib.charts.chart import Axis, Chart, Mark, area, dots, line
from lnnlib.charts.colours import CATEGORIES, depth_colour
from lnnlib.charts.runs import counting_axis, share_axis, steps_axis
from lnnlib.checks import Array
from lnnlib.results.experiment import Experiment
from lnnlib.training.runs import Runs

NAMES = {"deviation": "deviation D", "train_mse": "train MSE", "test_mse": "test MSE"}


def curves(result: Experiment, of: str = "deviation", log: bool = False) -> Chart:
    """The mean of an error through training, for each depth. For D this is the paper's Figure 1.

    It shows the first noise level.
    """
    values, steps = getattr(result.history, of)[:, 0], result.history.steps
    marks = mean_curves(steps, result.depths, values)
    label = f"mean {NAMES[of]}, β = {result.noise[0]:g}"
    alt = f"Curves of {label} against the training step, one for each depth."
    x = Axis("step", (0, max(steps[-1], 1)))
    return Chart(x, Axis(label, log=log), marks, alt, left_out(result.diverged[:, 0]))


def error_by_depth(result: Experiment) -> Chart:
    """The paper's Figure 2: mean test MSE against depth, for each noise level."""
    order, marks = np.argsort(result.depths), []
    depths, means = np.array(result.depths)[order], summarise(result.test_mse).mean[order]
    for level, mean, colour in zip(result.noise, means.T, cycle(CATEGORIES), strict=False):
        marks += [line(depths, mean, f"β = {level:g}", colour), dots(depths, mean, "", colour)]
    alt = "Mean test MSE against the number of layers, with one line for each noise level."
    x = counting_axis("depth (layers)", result.depths)
    return Chart(x, Axis("mean test MSE"), marks, alt, left_out(result.diverged))


def share_by_steps(result: Experiment, until: float = np.inf) -> Chart:
    """The share of runs with D < 0.01 through training, at the first noise level."""
    runs, marks = result.at(noise=result.noise[0]), []
    for depth in result.depths:
        how = f"depth {depth}", depth_colour(depth)
        marks += share_curve(runs.at(depth=depth), *how, until=until)
    alt = "The share of runs converged against the step, with a curve and a band for each depth."
    x = steps_axis(min(result.history.steps[-1], until), 100)
    return Chart(x, share_axis(), marks, alt, failed(runs.diverged))


def share_curve(
    runs: Runs, label: str, colour: str, size: float = 2, until: float = np.inf
) -> list[Mark]:
    """The share of these trials that is converged at each record, as far as step `until`."""
    shown = slice(np.searchsorted(runs.history.steps, until) + 1)
    shares = share_converged(runs.history.deviation[:, shown])
    return with_interval(runs.history.steps[shown], shares, label, colour, size)


def with_interval(
    x: Any, estimate: Estimate, label: str, colour: str, size: float = 2
) -> list[Mark]:
    return [
        area(x, *estimate[1:], "", colour, opacity=0.15),
        line(x, estimate.value, label, colour, size=size),
    ]


def mean_curves(steps: Any, depths: Sequence[int], errors: Array) -> list[Mark]:
    """From [depth, run, record], each depth's mean over the runs that never diverge."""
    means = (summarise(runs[np.isfinite(runs[:, -1])].T).mean for runs in errors)
    return [
        line(steps, mean, f"depth {depth}", depth_colour(depth))
        for depth, mean in zip(depths, means, strict=True)
    ]


def failed(diverged: Any, outcome: str = "They count as not converged.") -> str:
    count = diverged.sum()
    return f"{count:,} of {diverged.size:,} runs diverged. {outcome}" if count else ""


def left_out(diverged: Any) -> str:
    return failed(diverged, "Means leave them out.")
