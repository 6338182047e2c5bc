"""The loss's first and second derivatives, read off the one step that training uses."""

from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.models.layers import Layers, Sizes, check_layers, flatten, sizes_of, unflatten
from lnnlib.training.moments import Inputs
from lnnlib.training.step import MOMENTUM, step

MAX_HESSIAN = 2_000


def gradient(layers: Any, x: Any, y: Any) -> Layers:
    """The gradient of the mean squared error, in the same shapes as `layers`."""
    flat, sizes, moments = _prepare(layers, x, y)
    return unflatten(_gradient(flat, sizes, moments), sizes)


def hessian(layers: Any, x: Any, y: Any) -> Array:
    """The matrix of second derivatives, with each layer's weights and then its biases in turn."""
    flat, sizes, moments = _prepare(layers, x, y)
    checks.whole("the number of parameters in layers", len(flat), most=MAX_HESSIAN)
    # A tiny imaginary nudge differentiates a polynomial with no cancellation.
    nudge = 1e-40
    return _gradient(flat[:, None] + 1j * nudge * np.eye(len(flat)), sizes, moments).imag / nudge


def _prepare(layers: Any, x: Any, y: Any) -> tuple[Array, Sizes, Array]:
    layers, (x, y) = check_layers("layers", layers), checks.rows(x, y)
    sizes = sizes_of(layers)
    if sizes[0] != x.shape[1]:
        raise ValueError(f"layers take {sizes[0]} inputs, but x has {x.shape[1]} features")
    return flatten(layers), sizes, np.concatenate(Inputs.of(x).moments(y))


def _gradient(flat: Any, sizes: Sizes, moments: Array) -> Any:
    # From rest, and with a step size of 1, momentum's first velocity is the gradient.
    velocity, units = [0 * value for value in flat], sum(sizes)
    step(list(flat), velocity, [1.0] * units, [0.0] * units, moments, sizes, MOMENTUM, 1.0)
    return np.array(velocity)
