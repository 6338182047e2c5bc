"""All that training needs to know about the rows: their means and covariances."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.data.dataset import Dataset

FEW_FEATURES = 8
MAX_FEATURES = 1_000


@dataclass(frozen=True, eq=False)
class Inputs:
    """Centred columns [..., feature, row], their means and their covariances."""

    centred: Array
    mean: Array
    covariance: Array

    @classmethod
    def of(cls, x: Array) -> "Inputs":
        checks.whole("the number of features in x", x.shape[-1], most=MAX_FEATURES)
        centred, mean = _centre(np.ascontiguousarray(x.mT))
        return cls(centred, mean, _mean_products(centred, centred))

    def moments(self, y: Array) -> list[Array]:
        """Mean y, var y, mean x, cov(x, y) and cov(x, x), each flat along the last axis."""
        centred, mean = _centre(y[..., None, :])
        variance, covariance = (_mean_products(a, centred)[..., 0] for a in (centred, self.centred))
        flat = self.covariance.reshape(*self.mean.shape[:-1], -1)
        return [mean, variance, self.mean, covariance, flat]

    def best_line(self, mean_y: Array, cov_xy: Array) -> tuple[Array, Array]:
        """The normal equation, for a whole stack at once. Correlations make it free of units."""
        spread = np.sqrt(np.diagonal(self.covariance, axis1=-2, axis2=-1))
        spread = np.where(varies(self.mean, spread), spread, np.inf)
        correlation = self.covariance / spread[..., None] / spread[..., None, :]
        inverse = np.linalg.pinv(correlation, rtol=1e-14, hermitian=True)
        slope = np.matvec(inverse, cov_xy / spread) / spread
        return slope, mean_y - (slope * self.mean).sum(axis=-1, keepdims=True)

    def predict(self, slope: Array, intercept: Array) -> Array:
        at_mean = intercept + (slope * self.mean).sum(axis=-1, keepdims=True)
        return np.einsum("...j,...jn->...n", slope, self.centred) + at_mean


@dataclass(frozen=True, eq=False)
class Problem:
    """A stack of data sets, and one row of `step.py`'s moments, best, train and test for each."""

    data: Dataset
    moments: Array
    best: Array
    train: Array
    test: Array


def summarise(data: Dataset) -> Problem:
    stack = data.y_train.shape[:-1]

    def joined(parts: list[Array]) -> Array:
        whole = [np.broadcast_to(part, (*stack, part.shape[-1])) for part in parts]
        return np.concatenate(whole, axis=-1).reshape(np.prod(stack, dtype=int), -1)

    def left_over(inputs: Inputs, y: Array) -> Array:
        return joined(inputs.moments(y - inputs.predict(*best)))

    inputs = Inputs.of(data.x_train)
    mean_y, _, _, cov_xy, _ = moments = inputs.moments(data.y_train)
    best = inputs.best_line(mean_y, cov_xy)
    train = left_over(inputs, data.y_train)
    test = left_over(Inputs.of(data.x_test), data.y_test) if data.y_test.size else train
    return Problem(data, joined(moments), joined(list(best)), train, test)


def largest_stable_step(x: Any) -> float:
    """The step size above which gradient descent on linear regression's MSE diverges.

    It is 1/λ, where λ is the top eigenvalue of the mean of [x, 1][x, 1]ᵀ. It does not depend on y.
    """
    x = checks.finite_array("x", x)
    x, _ = checks.rows(x, np.zeros(x.shape[:1]))
    columns = np.column_stack([x, np.ones(len(x))]) / np.sqrt(len(x))
    return float(1 / np.linalg.eigvalsh(columns.T @ columns)[-1])


def varies(mean: Array, spread: Array) -> Any:
    """Whether a column's spread is more than the rounding error of its values."""
    return spread > 4 * np.finfo(float).eps * abs(mean)


def _centre(columns: Array) -> tuple[Array, Array]:
    mean = columns.mean(axis=-1)
    return columns - mean[..., None], mean


def _mean_products(left: Array, right: Array) -> Array:
    if left.shape[-2] > FEW_FEATURES:
        return left @ right.mT / left.shape[-1]
    # NumPy's own sum gives the same bits on every processor and in a browser; BLAS does not.
    rows = [(left[..., j : j + 1, :] * right).mean(axis=-1) for j in range(left.shape[-2])]
    return np.stack(rows, axis=-2)
