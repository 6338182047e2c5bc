"""The loss's first and second derivatives, read off the one gradient that training uses."""

from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.data import arrays
from lnnlib.models.architecture import Architecture
from lnnlib.models.columns import Columns
from lnnlib.models.layers import Layers, check_layers
from lnnlib.training.curvature import flat_gradient, hessian_times
from lnnlib.training.gradient import Moments
from lnnlib.training.problem import moments_of

MAX_HESSIAN = 2_000


def gradient(layers: Any, x: Any, y: Any) -> Layers:
    """The gradient of the mean squared error, in the same shapes as `layers`."""
    shape, flat, moments = _prepare(layers, x, y)
    return shape.unflatten(flat_gradient(shape, flat, moments))


def hessian(layers: Any, x: Any, y: Any) -> Array:
    """The matrix of second derivatives, with each layer's weights and then its biases in turn."""
    shape, flat, moments = _prepare(layers, x, y)
    checks.whole("the number of parameters in layers", len(flat), most=MAX_HESSIAN)
    return hessian_times(shape, flat, moments, np.eye(len(flat)))


def _prepare(layers: Any, x: Any, y: Any) -> tuple[Architecture, Array, Moments]:
    layers, (x, y) = check_layers("layers", layers), arrays.rows(x, y)
    shape = Architecture.of(layers)
    if (shape.sizes[0], shape.sizes[-1]) != (x.shape[1], y.shape[1]):
        raise ValueError(
            f"layers take {shape.sizes[0]} inputs and give {shape.sizes[-1]} outputs, "
            f"but x has {x.shape[1]} features and y has {y.shape[1]} columns"
        )
    return shape, shape.flatten(layers), moments_of(Columns(x), Columns(y))
