"""The paper's synthetic data (its Equation 3)."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Annotated, Any, TypedDict, Unpack

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.data.dataset import Dataset, lean, stream
from lnnlib.options import Option, settings, takes

MAX_NUMBERS = 10**8
SHORT_DRAW = 3_000  # numbers in a trial

_drawing = threading.Lock()

check_columns = partial(checks.whole, most=1_000)
check_noise = partial(checks.non_negative, below=np.nextafter(1e6, np.inf))


class DataOptions(TypedDict, total=False):
    features: Annotated[int, Option(1, check_columns, "The number of inputs.", varies=True)]
    outputs: Annotated[int, Option(1, check_columns, "The number of targets.", varies=True)]
    correlation: Annotated[
        float, Option(0.0, partial(checks.non_negative, below=1), "Between any two features.")
    ]
    train_rows: Annotated[int, Option(1_000, checks.whole, "Rows to train on.", varies=True)]
    test_rows: Annotated[int, Option(200, checks.whole, "Rows to test on.")]


_Checked: Any = settings(DataOptions)


class Source(_Checked):
    """Synthetic data sets of one size."""

    def check(self) -> None:
        name = "(train_rows + test_rows) × (features + outputs)"
        checks.whole(name, self.numbers(levels=1), most=MAX_NUMBERS)

    def numbers(self, levels: int) -> int:
        """How many numbers one trial holds, at this many noise levels."""
        return (self.train_rows + self.test_rows) * (self.features + levels * self.outputs)

    def draw(self, noise: Sequence[float], seed: int, trials: range) -> Dataset:
        """Arrays [trial, noise, row, column]. Within a trial only the noise's size changes."""
        d, outputs, n = self.features, self.outputs, self.train_rows + self.test_rows
        first = (d + 1) * outputs
        draws = _normals(seed, trials, first + (outputs + d + bool(self.correlation)) * n)
        line = draws[:, :first].reshape(-1, d + 1, outputs, 1)
        columns = draws[:, first:].reshape(len(trials), 1, -1, n)
        errors, x, shared = np.split(columns, [outputs, outputs + d], axis=2)
        if self.correlation:
            x = x * np.sqrt(1 - self.correlation) + np.sqrt(self.correlation) * shared
        clean = line[:, 1, None] * x[:, :, :1]
        for j in range(1, d):
            clean += line[:, 1 + j, None] * x[:, :, j, None]
        clean += line[:, :1]

        def labelled(rows: slice) -> tuple[Array, Array]:
            scale = np.array(noise)[:, None, None] * clean[..., rows].mean(axis=-1, keepdims=True)
            y = scale * errors[..., rows]
            y += clean[..., rows]
            return x[..., rows].mT, y.mT

        return Dataset(*labelled(slice(self.train_rows)), *labelled(slice(self.train_rows, n)))


def _normals(seed: int, trials: range, count: int) -> Array:
    """Threads take turns at short draws, or they would spend longer handing over the GIL."""
    draws = np.empty((len(trials), count))
    with _drawing if count < SHORT_DRAW else nullcontext():
        for trial, row in zip(trials, draws, strict=True):
            stream(seed, 0, trial).standard_normal(out=row)
    return draws


@takes(DataOptions)
def synthetic(
    noise: float = 0.05, seed: int = 0, *, trial: int = 0, **options: Unpack[DataOptions]
) -> Dataset:
    """One data set of the paper: y = a·x + b + noise · ε · mean(a·x + b).

    x, a, b and ε are standard normal, and the mean is taken within each split.

    Args:
        noise: The noise level β.
        seed: With `trial`, gives the rows that `run_experiment` uses.
        trial: The trial's number.
    """
    trial, seed = checks.whole("trial", trial, 0), checks.whole("seed", seed, 0)
    stack = Source(**options).draw([check_noise("noise", noise)], seed, range(trial, trial + 1))
    x, y, x_test, y_test = (values[0, 0].copy() for values in vars(stack).values())
    return Dataset(x, lean(y), x_test, lean(y_test))
