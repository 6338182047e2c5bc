"""The paper's synthetic data (its Equation 3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.data.dataset import Dataset

MAX_FEATURES = 1_000
MAX_NUMBERS = 10**8
MAX_NOISE = 1e6


@dataclass(frozen=True)
class Generator:
    """The size of a synthetic data set, and the correlation between any two of its features."""

    features: int = 1
    correlation: float = 0.0
    train_rows: int = 1_000
    test_rows: int = 200

    def __post_init__(self) -> None:
        for name in ("features", "train_rows", "test_rows"):
            most = MAX_FEATURES if name == "features" else MAX_NUMBERS // (self.features + 1)
            object.__setattr__(self, name, checks.whole(name, getattr(self, name), most=most))
        if checks.non_negative("correlation", self.correlation) >= 1:
            raise ValueError(f"correlation must be less than 1, not {self.correlation}")

    @property
    def numbers(self) -> int:
        """How many numbers one data set holds."""
        return (self.train_rows + self.test_rows) * (self.features + 1)

    def draw(self, noise: Sequence[float], seed: int, trials: range) -> Dataset:
        """Data sets stacked as [trial, noise]. Within a trial only the noise's size changes."""
        d, n = self.features, self.train_rows + self.test_rows
        line, columns = np.empty((len(trials), d + 1, 1)), np.empty((len(trials), d + 1, n))
        for index, trial in enumerate(trials):
            rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(0, trial)))
            rng.standard_normal(out=line[index])
            rng.standard_normal(out=columns[index])
            if self.correlation:
                columns[index, 1:] *= np.sqrt(1 - self.correlation)
                columns[index, 1:] += np.sqrt(self.correlation) * rng.standard_normal(n)
        b, a, errors, x = line[:, :1], line[:, 1:], columns[:, :1], columns[:, 1:]
        clean = (a * x).sum(axis=1, keepdims=True) + b

        def labelled(rows: slice) -> tuple[Array, Array]:
            scale = np.array(noise)[:, None] * clean[..., rows].mean(axis=-1, keepdims=True)
            return x[:, None, :, rows].mT, clean[..., rows] + scale * errors[..., rows]

        return Dataset(*labelled(slice(self.train_rows)), *labelled(slice(self.train_rows, n)))


def noise_level(name: str, value: float) -> float:
    if checks.non_negative(name, value) > MAX_NOISE:
        raise ValueError(f"{name} must be at most {MAX_NOISE:g}, not {value}")
    return float(value)


def synthetic(
    noise: float = 0.05,
    seed: int = 0,
    *,
    trial: int = 0,
    features: int = 1,
    correlation: float = 0.0,
    train_rows: int = 1_000,
    test_rows: int = 200,
) -> Dataset:
    """One data set of the paper: y = a·x + b + noise · ε · mean(a·x + b).

    x, a, b and ε are standard normal, and the mean is taken within each split.
    These are the rows that `run_experiment` uses for the same `seed` and `trial`.
    """
    trial = checks.whole("trial", trial, 0)
    stack = Generator(features, correlation, train_rows, test_rows).draw(
        [noise_level("noise", noise)], checks.whole("seed", seed, 0), range(trial, trial + 1)
    )
    return Dataset(*(values[0, 0].copy() for values in vars(stack).values()))
