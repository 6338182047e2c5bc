"""The one function that every linear network computes."""

from dataclasses import dataclass
from typing import Any

from lnnlib import checks
from lnnlib.checks import Array


@dataclass(frozen=True, eq=False)
class Line:
    """ŷ = slope · x + intercept, with one slope for each feature."""

    slope: Array
    intercept: float

    def predict(self, x: Any) -> Array:
        """Predictions for x of shape (n,) or (n, features)."""
        x = checks.finite_array("x", x)
        table = x.reshape(-1, 1) if x.ndim < 2 else x
        if table.shape[1:] != self.slope.shape:
            raise ValueError(f"x must have shape (n, {len(self.slope)}), not {x.shape}")
        return table @ self.slope + self.intercept

    def mse(self, x: Any, y: Any) -> float:
        """The mean squared error on these rows."""
        x, y = checks.rows(x, y)
        return float(((self.predict(x) - y) ** 2).mean())
