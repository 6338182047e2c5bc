"""A single node: a weighted sum, then an activation function."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.data import arrays
from lnnlib.models.line import Line

ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "identity": lambda z: z,
    "sigmoid": lambda z: np.exp(-np.logaddexp(0, -z)),  # 1 / (1 + exp(-z)), without overflow
    "tanh": np.tanh,
}


def node(x: Any, weights: Any, bias: float = 0.0, activation: str = "identity") -> Array:
    """φ(weights · x + bias) for each row of x, where φ is "identity", "sigmoid" or "tanh"."""
    activate = ACTIVATIONS[checks.one_of("activation", activation, ACTIVATIONS)]
    slope = arrays.finite("weights", arrays.in_column_order("weights", weights, x)).reshape(-1)
    return activate(Line(slope, float(arrays.finite("bias", bias))).predict(x))
