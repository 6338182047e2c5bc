"""When runs reach the best line."""

import math

import numpy as np

from lnnlib.analysis.statistics import Estimate, share
from lnnlib.checks import Array
from lnnlib.training.history import History, Steps, recorded_steps
from lnnlib.training.status import CLOSE_ENOUGH


def by_ratio(steps: int, per_decade: int = 20) -> Steps:
    """Steps to record, evenly spaced on a logarithmic axis and including each power of ten."""
    last = float(steps)
    exponents = np.arange(math.log10(last) * per_decade) / per_decade
    # Python's own powers, so that every machine rounds them alike.
    marks = [float(f"{10**exponent:.12g}") for exponent in exponents.tolist()]
    return recorded_steps([round(mark) for mark in marks if mark < last], int(steps), 1)[1:]


def escape_times(history: History) -> Array:
    """The first step at which D < 0.01, or infinity for a run that has not got there or diverged.

    Between two records, D is taken to fall by the same ratio at each step.
    """
    deviation, steps = history.deviation, history.steps
    arrived = deviation < CLOSE_ENOUGH
    after = arrived.argmax(axis=-1)
    before = np.maximum(after - 1, 0)
    high, low = (np.take_along_axis(deviation, k[..., None], -1)[..., 0] for k in (before, after))
    with np.errstate(all="ignore"):
        part = np.log(high / CLOSE_ENOUGH) / np.log(high / low)
        between = steps[before] + np.floor(part * (steps[after] - steps[before])) + 1
    kept = arrived.any(axis=-1) & np.isfinite(deviation[..., -1])
    return np.where(kept, np.where(after > 0, np.minimum(between, steps[after]), 0), np.inf)


def share_converged(deviation: Array) -> Estimate:
    """From D as [..., trial, record], the share of trials with D < 0.01 at each record."""
    return share(deviation.swapaxes(-1, -2) < CLOSE_ENOUGH)
