"""Standardising: train on columns of mean 0 and sd 1, and answer in the original units."""

from dataclasses import dataclass

import numpy as np

from lnnlib.checks import Array
from lnnlib.data.dataset import Dataset
from lnnlib.models.layers import Layers
from lnnlib.training.history import RunHistory
from lnnlib.training.moments import varies


@dataclass(frozen=True, eq=False)
class Units:
    """A standardised value is (value - centre) / spread."""

    x_centre: Array
    x_spread: Array
    y_centre: float
    y_spread: float

    @classmethod
    def of(cls, x: Array, y: Array) -> "Units":
        """The units of these rows. A constant column of x becomes 0, and so gets no slope."""
        x_centre, x_spread = np.array([_centre_and_spread(column) for column in x.T]).T
        y_centre, y_spread = _centre_and_spread(y)
        return cls(x_centre, x_spread, y_centre, y_spread if y_spread < np.inf else 1.0)

    def standardise(self, data: Dataset) -> Dataset:
        def convert(x: Array, y: Array) -> tuple[Array, Array]:
            return (x - self.x_centre) / self.x_spread, (y - self.y_centre) / self.y_spread

        return Dataset(*convert(data.x_train, data.y_train), *convert(data.x_test, data.y_test))

    def original(self, layers: Layers) -> Layers:
        """Fold the units into the first and last layers, so that they act on the raw rows."""
        (weights, biases), *rest = layers
        weights = weights / self.x_spread
        *rest, (weights, biases) = (weights, biases - weights @ self.x_centre), *rest
        return [*rest, (weights * self.y_spread, biases * self.y_spread + self.y_centre)]

    def original_lines(self, slope: Array, intercept: Array) -> tuple[Array, Array]:
        """Slopes [..., feature] and intercepts [...] in the original units."""
        ((weights, biases),) = self.original([(slope[..., None, :], intercept[..., None])])
        return weights[..., 0, :], biases[..., 0]

    def original_history(self, history: RunHistory, best: Array) -> RunHistory:
        """`best` is the least-squares slope and intercept, from which D is measured."""
        slope, intercept = self.original_lines(history.slope, history.intercept)
        best_slope, best_intercept = self.original_lines(best[:, :-1], best[:, -1])
        distance = abs(slope - best_slope).sum(axis=1) + abs(intercept - best_intercept)
        deviation = np.where(np.isinf(history.deviation), np.inf, distance)
        train, test = (mse * self.y_spread**2 for mse in (history.train_mse, history.test_mse))
        layers = history.layers and self.original(history.layers)
        return RunHistory(history.steps, train, test, deviation, slope, intercept, layers)

    def standardised(self, layers: Layers) -> Layers:
        """The inverse of `original`."""
        (weights, biases), *rest = layers
        spread = np.where(self.x_spread < np.inf, self.x_spread, 0)
        *rest, (weights, biases) = (weights * spread, biases + weights @ self.x_centre), *rest
        return [*rest, (weights / self.y_spread, (biases - self.y_centre) / self.y_spread)]


def _centre_and_spread(column: Array) -> tuple[float, float]:
    centre, spread = column.mean(), column.std()
    return float(centre), float(spread if varies(centre, spread) and np.ptp(column) else np.inf)
