"""Rows for training and rows for testing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array


@dataclass(frozen=True, eq=False)
class Dataset:
    """Each x is (rows, features) and each y is (rows,). Leading axes stack many data sets."""

    x_train: Array
    y_train: Array
    x_test: Array
    y_test: Array


def split(x: Any, y: Any, test_share: float = 0.2, seed: int = 0) -> Dataset:
    """Hold out a random `test_share` of the rows, rounded down."""
    x, y = checks.rows(x, y)
    if checks.non_negative("test_share", test_share) >= 1:
        raise ValueError(f"test_share must be less than 1, not {test_share}")
    order = np.random.default_rng(checks.whole("seed", seed, 0)).permutation(len(y))
    test, train = np.split(order, [int(test_share * len(y))])
    return Dataset(x[train], y[train], x[test], y[test])
