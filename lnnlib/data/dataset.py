"""Rows for training and rows for testing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.data import arrays


@dataclass(frozen=True, eq=False)
class Dataset:
    """Each x is (rows, features). Each y is (rows,), or (rows, outputs) if there are several."""

    x_train: Array
    y_train: Array
    x_test: Array
    y_test: Array


def split(x: Any, y: Any, test_share: float = 0.2, seed: int = 0) -> Dataset:
    """Hold out a random `test_share` of the rows, rounded down. x in float32 stays so."""
    single, (x, y) = (arrays.precision(x) > 0).all(), arrays.rows(x, y)
    x = x.astype(np.float32) if single else x  # so that its rounding can still be allowed for
    count = int(checks.non_negative("test_share", test_share, below=1) * len(y))
    test, train = np.split(shuffled(len(y), seed), [count])
    return Dataset(x[train], lean(y[train]), x[test], lean(y[test]))


def shuffled(rows: int, seed: int) -> Any:
    """The order in which rows are held out."""
    return stream(checks.whole("seed", seed, 0)).permutation(rows)


def lean(values: Array, axis: int = -1) -> Array:
    """Drop the axis of outputs if there is only one."""
    return values.squeeze(axis) if values.shape[axis] == 1 else values


def stream(seed: int, *key: int) -> Any:
    """Random numbers for one purpose: 0 is data, 3 is minibatches, and 1, 2 and 4 are starts."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
