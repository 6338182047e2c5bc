"""What training is given (the moments), and what it is measured against (the best line)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lnnlib.checks import Array
from lnnlib.data import arrays
from lnnlib.data.dataset import Dataset
from lnnlib.data.generator import check_columns
from lnnlib.jobs import one_blas_thread
from lnnlib.models.architecture import Architecture
from lnnlib.models.columns import Columns
from lnnlib.models.inputs import Inputs
from lnnlib.models.layers import Matrix
from lnnlib.models.regression import solve
from lnnlib.training.gradient import Moments


class Misses(NamedTuple):
    """Some rows' x, and by how much the best line misses their y.

    Errors are measured from these, so that a tiny one is not lost beside a large variance of y.
    """

    x_mean: Matrix
    x_root: Matrix
    mean: Matrix
    variance: Matrix
    covariance: Matrix

    def mse(self, m: Matrix, c: Matrix) -> Matrix:
        """Each output's mean squared error, for the best line plus the line (m, c)."""
        varying = _rows((m @ self.x_root.mT) ** 2) + 2 * _rows(m * self.covariance) + self.variance
        return abs(varying) + (self.mean + c + m @ self.x_mean) ** 2  # rounding can dip below zero


class Goal(NamedTuple):
    """The best line. `seen` is as in `regression.Solution`."""

    slope: Matrix
    intercept: Matrix
    seen: Matrix
    train: Misses
    test: Misses

    def measure(self, m: Matrix, c: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        """A line's train MSE, its test MSE, and its deviation D from the nearest best line."""
        m, c, outputs = m - self.slope, c - self.intercept, m.shape[-2]
        train, test = (_all(rows.mse(m, c)) * (1 / outputs) for rows in (self.train, self.test))
        if self.seen is not None:
            m, c = m @ self.seen, c + (m - m @ self.seen) @ self.train.x_mean
        return train, test, _all(abs(m)) + _all(abs(c))


@dataclass(frozen=True, eq=False)
class Problem:
    """Stacks of matrices: one for each run, or one that all runs share.

    `y_mean` and `y_spread` are y's own, even without biases. `rows` holds x and y side by side,
    if they are needed.
    """

    moments: Moments
    goal: Goal
    y_mean: Array
    y_spread: Array
    rows: Array | None

    @classmethod
    @one_blas_thread()
    def of(cls, data: Dataset, bias: bool, keep_rows: bool, precision: Any = 0) -> "Problem":
        """`data` holds stacks of [row, column], for y too. `precision` is x's."""
        check_columns("the number of features in x", data.x_train.shape[-1])
        check_columns("the number of outputs in y", data.y_train.shape[-1])
        x, y = Inputs(data.x_train, bias), Columns(data.y_train, bias)
        moments = moments_of(x, y)
        slope, intercept, seen = solve(x, y, moments.covariance, precision)
        train = test = _misses(x, x.axes.root, y, slope, intercept)
        if data.y_test.size:
            x_test = Columns(data.x_test)
            test = _misses(x_test, x_test.root(), Columns(data.y_test), slope, intercept)
        y = y if bias else Columns(data.y_train)
        y_spread = np.sqrt(sum(map(_squares, y.centred())) / y.count)
        rows = _side_by_side(data.x_train, data.y_train) if keep_rows else None
        return cls(moments, Goal(slope, intercept, seen, train, test), y.mean, y_spread, rows)

    @classmethod
    def joined(cls, parts: Sequence["Problem"]) -> "Problem":
        """All their runs, in order."""
        if len(parts) == 1:
            return parts[0]
        if any(part.goal.seen is not None for part in parts):
            parts = [part._seeing_all() if part.goal.seen is None else part for part in parts]
        stacks = zip(*(part._arrays() for part in parts), strict=True)
        return parts[0].map(lambda _: np.concatenate(next(stacks)))

    def map(self, function: Callable[[Array], Any]) -> "Problem":
        return Problem(*(each(function, part) for part in vars(self).values()))

    @property
    def sizes(self) -> tuple[int, int]:
        """The numbers of features and of outputs."""
        _, outputs, features = self.goal.slope.shape
        return features, outputs

    @property
    def y_square(self) -> Array:
        """The mean of y², over the outputs too."""
        return (self.y_mean**2 + self.y_spread**2).sum(axis=(1, 2)) / self.y_mean.shape[1]

    def out_of_reach(self, shape: Architecture) -> Array:
        """The least excess error of a network that is too narrow for the best line's rank."""
        modes = np.linalg.svdvals(self.goal.slope @ self.goal.train.x_root.mT)
        return (modes[:, min(shape.sizes) :] ** 2).sum(axis=1) / shape.sizes[-1]

    def _arrays(self) -> list[Array]:
        found: list[Array] = []
        self.map(found.append)
        return found

    def _seeing_all(self) -> "Problem":
        eye = np.tile(np.eye(self.sizes[0]), (len(self.y_mean), 1, 1))
        return replace(self, goal=self.goal._replace(seen=eye))

    def __getitem__(self, runs: slice) -> "Problem":
        whole = len(self.y_mean) in (1, len(self.y_mean[runs]))
        return self if whole else self.map(lambda values: values[runs])


def moments_of(x: Columns, y: Columns) -> Moments:
    return Moments(x.mean, y.mean, x.variance, y.covariance(x))


def each(function: Callable[[Any], Any], tree: Any) -> Any:
    """Apply a function to each array in some nested named tuples."""
    if hasattr(tree, "_fields"):
        return tree._make([each(function, branch) for branch in tree])
    return None if tree is None else function(tree)


def regression_curvature(x_mean: Array, variance: Array, bias: bool = True) -> Any:
    """The eigenvalues of the mean of [x, 1][x, 1]ᵀ, rising. J curves by twice these."""
    ones = np.full_like(x_mean[..., :1, :], bias)
    mean, padding = np.concatenate([x_mean, ones], axis=-2), [(0, 0)] * (ones.ndim - 2)
    return np.linalg.eigvalsh(np.pad(variance, [*padding, (0, 1), (0, 1)]) + mean @ mean.mT)


def largest_stable_step(x: Any) -> float:
    """The step size above which gradient descent on linear regression's MSE diverges.

    It is 1/λ, where λ is the top eigenvalue of the mean of [x, 1][x, 1]ᵀ. It does not depend on y.
    """
    x = arrays.finite("x", x)
    columns = Columns(arrays.rows(x, np.zeros(x.shape[:1]))[0])
    return float(1 / regression_curvature(columns.mean, columns.variance)[-1])


def _misses(x: Columns, root: Array, y: Columns, slope: Array, intercept: Array) -> Misses:
    squares = products = np.zeros(())
    for x_part, y_part in zip(x.centred(), y.centred(), strict=True):
        misses = slope * x_part if slope.shape[-1] == 1 else slope @ x_part
        misses -= y_part
        squares, products = squares + _squares(misses), products + misses @ x_part.mT
    mean = intercept + slope @ x.mean - y.mean
    return Misses(x.mean, root, mean, squares / x.count, products / x.count)


def _side_by_side(x: Array, y: Array) -> Array:
    """Each row lies in one piece, so that a batch is quick to gather."""
    rows = np.empty((*y.shape[:-1], x.shape[-1] + y.shape[-1]))
    rows[..., : x.shape[-1]], rows[..., x.shape[-1] :] = x, y
    return rows


def _squares(columns: Array) -> Array:
    return np.vecdot(columns, columns)[..., None]


def _rows(matrix: Matrix) -> Matrix:
    return matrix.sum(axis=-1, keepdims=True)


def _all(matrix: Matrix) -> Matrix:
    return _rows(_rows(matrix).mT)
