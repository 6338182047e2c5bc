"""The gradient of the mean squared error J, from the data's moments. Chapter 2 derives it.

At width 1 every quantity here is a number, `@` is a product, and `.mT` does nothing. Every engine
calls these functions: on NumPy stacks as they stand, or on stand-ins that compile them.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lnnlib.models.layers import Matrix, backward


class Moments(NamedTuple):
    """All that training needs to know about the rows: x̄, ȳ, σ² = cov(x, x) and s = cov(y, x)."""

    x_mean: Matrix
    y_mean: Matrix
    variance: Matrix
    covariance: Matrix


def gradient(layers: Any, moments: Moments, scale: Any = 1.0) -> Iterator[tuple[Any, Any, Any]]:
    """Each layer, with the derivatives of `scale` × J in its weights and in its biases."""
    x_mean, y_mean, variance, covariance = moments
    m, c = backward(layers)
    r = c - y_mean + m @ x_mean
    two = scale * (2 / r.shape[-2])  # J is a mean over the outputs, too
    g_m = (m @ variance - covariance + r @ x_mean.mT) * two
    g_c = r * two
    return forward(layers, g_m, g_c)


def forward(layers: Any, g_m: Matrix, g_c: Matrix) -> Iterator[tuple[Any, Any, Any]]:
    """A forward pass on one made-up input, g_m, with every bias multiplied by g_c."""
    h = g_m
    for layer in layers:
        yield layer, layer.delta.mT @ h, layer.delta.mT @ g_c
        h = h @ layer.w.mT + g_c @ layer.b.mT
