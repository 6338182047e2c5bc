"""The one function that every linear network computes."""

from dataclasses import dataclass, field
from typing import Any

from lnnlib.checks import Array
from lnnlib.data import arrays
from lnnlib.data.arrays import Labels


@dataclass(frozen=True, eq=False)
class Line:
    """ŷ = slope · x + intercept. A line fitted to a DataFrame finds its columns by their labels.

    Attributes:
        slope: An array with one entry a feature, or (outputs, features) for several outputs.
        intercept: A number, or (outputs,) for several outputs.
    """

    slope: Array
    intercept: Any
    labels: tuple[Labels, Labels] = field(default=(None, None), kw_only=True, repr=False)

    def predict(self, x: Any) -> Array:
        """Predictions for x of shape (n,) or (n, features)."""
        x, features = arrays.finite("x", arrays.in_order("x", x, self.labels[0])), self.features
        table = x.reshape(-1, 1) if x.ndim < 2 else x
        if table.shape[1:] != (features,):
            raise ValueError(f"x must have shape (n, {features}), not {x.shape}")
        return table @ self.slope.T + self.intercept

    def mse(self, x: Any, y: Any) -> float:
        """The mean squared error on these rows, over all the outputs."""
        x, y = arrays.rows(*map(arrays.in_order, "xy", (x, y), self.labels))
        predicted = self.predict(x).reshape(len(x), -1)
        if y.shape != predicted.shape:
            raise ValueError(f"y must have shape (n, {predicted.shape[1]}), not {y.shape}")
        return float(((predicted - y) ** 2).mean())

    @property
    def features(self) -> int:
        return self.slope.shape[-1]


def plain(slope: Array, intercept: Array) -> tuple[Array, Any]:
    """A matrix of slopes and a column of intercepts, in the shapes that a `Line` has."""
    return (slope[0], intercept.item()) if len(slope) == 1 else (slope, intercept[:, 0])
