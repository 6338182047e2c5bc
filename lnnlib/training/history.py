"""What is recorded during training, and at which steps."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.models.layers import Layers

Steps = NDArray[Any]  # whole numbers; floats if the last is too large for an integer array

ERRORS = 3  # a record begins with the train MSE, the test MSE and D
DEFAULT_RECORDS = 100
DEFAULT_NUMBERS = 2**23  # 64 MB: above this the default history is thinned further
MAX_NUMBERS = 2**29  # 4 GB


@dataclass(frozen=True, eq=False)
class History:
    """Values at the recorded `steps`, which run along the last axis of the three errors.

    `deviation` is the paper's D: the sum of the absolute differences between the network's
    slope and intercept and the least-squares ones. If many lines are best, it is measured to the
    nearest. Errors are infinite once they overflow.
    """

    steps: Steps
    train_mse: Array
    test_mse: Array
    deviation: Array


@dataclass(frozen=True, eq=False)
class RunHistory(History):
    """One run's history. `slope`, `intercept` and `layers` are the run's, after an axis of records.

    `test_mse` is empty without test rows, and `layers` without `record_layers=True`.
    """

    slope: Array
    intercept: Array
    layers: Layers
    _sharpness: Callable[[], Array] = field(repr=False)

    @property
    def singular_values(self) -> Array:
        """How much the slope stretches each of its modes, as [record, mode], largest first."""
        slope = self.slope.reshape(len(self.steps), -1, self.slope.shape[-1])
        finite: Any = np.isfinite(slope).all(axis=(1, 2), keepdims=True)
        return np.where(finite[..., 0], np.linalg.svdvals(np.where(finite, slope, 0)), np.inf)

    @cached_property
    def sharpness(self) -> Array:
        """The top eigenvalue of the Hessian of the loss that is trained, at each record.

        Plain descent can settle only where it is below 2 / lr. It needs `record_layers=True`.
        """
        if not self.layers:
            raise ValueError("sharpness needs the layers; train with record_layers=True")
        return self._sharpness()


@dataclass(frozen=True, eq=False)
class Log:
    """Where an engine writes: `values` is [reading, record, run].

    The readings are the errors, then with `lines` the intercept and the slope, then with `layers`
    the parameters.
    """

    steps: Steps
    values: Array
    lines: bool
    layers: bool

    @property
    def readings(self) -> int:
        return len(self.values)

    def write(self, first: int, values: Array, runs: Any, for_ever: bool = False) -> None:
        """`values` is [run, record, reading]. `for_ever` repeats one record to the end."""
        records = slice(first, None if for_ever else first + values.shape[1])
        runs = slice(runs[0], runs[-1] + 1) if _neighbours(runs) else runs
        self.values[:, records, runs] = values.T

    def write_blocks(self, first: int, values: Array, runs: Any) -> None:
        """`values` is [reading, record, block, lane], and lanes beyond the last run are spare."""
        _, count, blocks, lanes = values.shape
        full = len(runs) // lanes * _neighbours(runs)
        place = self.values[:, first : first + count, runs[0] : runs[0] + full * lanes]
        place.reshape(self.readings, count, full, lanes)[:] = values[:, :, :full]
        for at in range(full, blocks):
            own = runs[at * lanes : (at + 1) * lanes]
            self.write(first, values[:, :, at, : len(own)].T, own)


def _neighbours(runs: Any) -> bool:
    """Whether the runs have no gaps. They are then copied much faster."""
    return len(runs) > 0 and runs[-1] - runs[0] < len(runs)


class Finish(NamedTuple):
    """How an engine left its runs.

    `parameters` is [3, run, parameter]: at the end, and one and two steps later. A `resting` run
    is changed by no further step. `unstable` marks a flow that plain descent could not hold.
    """

    parameters: Array
    resting: Any
    unstable: Any = False


def recorded_steps(record: Any, steps: int, numbers: int) -> Steps:
    """The steps to record, always with the first and last, when each record takes `numbers`."""
    if record is None:
        count = max(2, min(DEFAULT_RECORDS, DEFAULT_NUMBERS // numbers))
        marks = _spread_over(steps, count).copy()
    elif isinstance(record, Iterable) and not isinstance(record, str):
        most = max(steps, int(float(steps)))  # a vast count may have been rounded to a float
        marks = _with_ends(steps, [checks.whole("record", step, 0, most) for step in record])
    else:
        every = checks.whole("record", record, most=max(steps, 2**62))
        _check_size(steps // every + 1, numbers)
        turns: Steps = np.arange(-(-steps // every), dtype=_kind(steps))
        marks = _with_ends(steps, turns * min(every, steps))
    _check_size(len(marks), numbers)
    return marks


def _with_ends(steps: int, chosen: Any) -> Steps:
    return np.union1d(*(np.array(part, _kind(steps)) for part in ([0, steps], chosen)))


@lru_cache
def _spread_over(steps: int, count: int) -> Steps:
    """Half evenly spaced and half by equal ratios, to suit a linear or a logarithmic axis."""
    if steps <= count:
        return np.arange(steps + 1, dtype=np.int64)
    half, last = count // 2, float(steps)
    chosen = np.r_[np.linspace(0, last, half + 1), np.geomspace(last, 1, half)].round()
    return _with_ends(steps, chosen[chosen < last])


def _kind(steps: int) -> type:
    return np.int64 if steps < 2**53 else np.float64


def _check_size(records: int, numbers: int) -> None:
    if records * numbers > MAX_NUMBERS:
        raise ValueError(
            f"the history would take {records * numbers * 8 / 2**30:,.1f} GB, above the limit of "
            f"{MAX_NUMBERS * 8 // 2**30} GB; record fewer steps or fewer runs, or use a sweep"
        )
