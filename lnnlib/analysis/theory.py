"""Closed forms for networks of width 1."""

import math
from typing import Any

import numpy as np

from lnnlib.checks import Array
from lnnlib.models.layers import Layers


def start_density(smallness: Any, depth: int) -> Array:
    """The density of u = -ln|m| at the default start: Gamma(depth, 1), or uᴸ⁻¹ e⁻ᵘ / (L - 1)!."""
    u = np.asarray(smallness, float)
    return u ** (depth - 1) * np.exp(-u - math.lgamma(depth))


def imbalance(layers: Layers) -> Array:
    """wₗ² + bₗ² - wₗ₊₁² for each layer but the last, which gradient flow conserves.

    For wider layers each square is a sum of squares. Recorded layers give [record, layer].
    """
    weights = np.stack([(w**2).sum(axis=(-2, -1)) for w, _ in layers], axis=-1)
    biases = np.stack([(b**2).sum(axis=-1) for _, b in layers], axis=-1)
    return (weights + biases)[..., :-1] - weights[..., 1:]


def saxe_slope(steps: Any, start: float, target: float, lr: float) -> Array:
    """The slope of a two-layer network under gradient flow (Saxe et al. 2014, Equation 12).

    It assumes no biases, inputs of mean square 1, equal weights whose product is `start` > 0,
    and a best slope `target` > 0. With the mean squared error, their τ is 1 / (2 lr).
    """
    return target / (1 + (target / start - 1) * np.exp(-4 * lr * target * np.asarray(steps)))


def plateau_steps(start: Any, target: float, depth: int, lr: float) -> Array:
    """About how many steps equal weights, whose product is a tiny `start`, stay on the plateau.

    There dw/dt = 2 · target · wᴸ⁻¹, which for L > 2 runs to infinity at this time. The start
    must have the target's sign, or the weights would have to pass through zero.
    """
    if depth <= 2:
        raise ValueError(
            f"depth must be at least 3, not {depth}: fewer layers have no such plateau"
        )
    if not (np.all(np.asarray(start) * target > 0) and lr > 0):
        raise ValueError(
            "start and target must have the same sign, neither 0, and lr must be above 0"
        )
    return np.abs(start) ** (2 / depth - 1) / (2 * lr * abs(target) * (depth - 2))
