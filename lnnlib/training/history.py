"""What is recorded during training, and at which steps."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.models.layers import Layers, Sizes, unflatten
from lnnlib.training.step import SLOPE

Steps = NDArray[np.int64]

DEFAULT_RECORDS = 100
DEFAULT_NUMBERS = 2**23  # 64 MB: above this the default history is thinned further
MAX_NUMBERS = 2**29  # 4 GB
BLOWN_UP = 100  # an error this many times both its first value and mean y² has diverged


@dataclass(frozen=True, eq=False)
class History:
    """Values at the recorded `steps`, which run along the last axis of the three errors.

    `deviation` is the paper's D: the sum of the absolute differences between the network's
    slope and intercept and the least-squares ones. Errors are infinite once they overflow.
    """

    steps: Steps
    train_mse: Array
    test_mse: Array
    deviation: Array


@dataclass(frozen=True, eq=False)
class RunHistory(History):
    """One run's history, with its line: `slope` is [record, feature].

    `test_mse` is empty without test rows. `layers` is empty unless asked for; otherwise it
    lists (weights [record, out, in], biases [record, out]).
    """

    slope: Array
    intercept: Array
    layers: Layers

    @classmethod
    def of(cls, log: "Log", sizes: Sizes, tested: bool) -> "RunHistory":
        readings, parameters = np.split(log.values[..., 0], [SLOPE + sizes[0]])
        train_mse, test_mse, deviation, intercept = readings[:SLOPE]
        layers = unflatten(parameters.T, sizes) if len(parameters) else []
        test_mse = test_mse if tested else np.empty(0)
        return cls(log.steps, train_mse, test_mse, deviation, readings[SLOPE:].T, intercept, layers)


@dataclass(frozen=True, eq=False)
class Log:
    """Where an engine writes: `values` is [reading, record, run], from the run at `first` on."""

    steps: Steps
    values: Array
    first: int = 0


def recorded_steps(record: Any, steps: int, numbers: int) -> Steps:
    """The steps to record, always with the first and last, when each record takes `numbers`."""
    if record is None:
        count = max(2, min(DEFAULT_RECORDS, DEFAULT_NUMBERS // numbers))
        if steps <= count:
            return np.arange(steps + 1, dtype=np.int64)
        # Half evenly spaced and half by equal ratios, to suit a linear or a logarithmic axis.
        half = count // 2
        chosen = np.r_[np.linspace(0, steps, half + 1), np.geomspace(steps, 1, half)].round()
    elif isinstance(record, Iterable) and not isinstance(record, str):
        chosen = np.array([checks.whole("record", step, 0, steps) for step in record])
    else:
        every = checks.whole("record", record)
        _check_size(steps // every + 1, numbers)
        chosen = np.arange(0, steps, every)
    marks = np.unique(np.r_[0, chosen, steps].astype(np.int64))
    _check_size(len(marks), numbers)
    return marks


def _check_size(records: int, numbers: int) -> None:
    if records * numbers > MAX_NUMBERS:
        raise ValueError(
            f"the history would take {records * numbers * 8 / 2**30:,.1f} GB, above the limit of "
            f"{MAX_NUMBERS * 8 // 2**30} GB; record fewer steps or fewer trials, or use a sweep"
        )


def blown_up(first_mse: Any, last_mse: Any, mean_square_y: Any) -> Any:
    return ~(last_mse / BLOWN_UP <= np.maximum(first_mse, mean_square_y)) | np.isinf(last_mse)
