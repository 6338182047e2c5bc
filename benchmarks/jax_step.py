"""The moment step in JAX: hand-derived gradients for a stack of runs, in float64."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
from lnnlib.training.step import DECAY, EPSILON, SQUARE_DECAY

jax.config.update("jax_enable_x64", True)


@dataclass(frozen=True)
class Algebra:
    """Products of each run's matrices and vectors.

    When `batched`, runs lie on the first axis and these are batched matrix products. Otherwise
    runs lie on the last axis, so that at width 1 a layer is a vector of runs.
    """

    batched: bool

    def total(self, v: Any) -> Any:
        return v.sum(1 if self.batched else 0, keepdims=True)

    def outer(self, u: Any, v: Any) -> Any:
        return u[:, :, None] * v[:, None] if self.batched else u[:, None] * v

    def matvec(self, m: Any, v: Any) -> Any:
        return jnp.matvec(m, v) if self.batched else (m * v).sum(1)

    def vecmat(self, v: Any, m: Any) -> Any:
        return jnp.vecmat(v, m) if self.batched else (v[:, None] * m).sum(0)


def through(visit: Callable[..., Any], carry: Any, items: Any, reverse: bool = False) -> Any:
    """`jax.lax.scan` over a list of layers, where an item may be a whole stack of layers."""
    outputs = []
    for item in items[::-1] if reverse else items:
        if item[0].ndim == 4:
            carry, output = jax.lax.scan(visit, carry, item, reverse=reverse)
        else:
            carry, output = visit(carry, item)
        outputs.append(output)
    return carry, outputs[::-1] if reverse else outputs


def backward(a: Algebra, layers: Any) -> Any:
    """The slope and the intercept, and each layer's effect on the output."""

    def visit(line: Any, layer: Any) -> Any:
        (effect, intercept), (weights, biases) = line, layer
        return (a.vecmat(effect, weights), intercept + a.total(effect * biases)), effect

    *rest, (weights, biases) = layers
    line, effects = through(visit, (weights.squeeze(int(a.batched)), biases), rest, reverse=True)
    return line, [*effects, jnp.ones_like(biases)]


def gradients(a: Algebra, layers: Any, moments: Any, scale: float) -> Any:
    """The gradient of the MSE, times `scale`."""
    mean_y, _, mean_x, cov_xy, cov_xx = moments
    (slope, intercept), effects = backward(a, layers)
    error = a.total(slope * mean_x) + intercept - mean_y
    h = (a.matvec(cov_xx, slope) - cov_xy + mean_x * error) * (2 * scale)
    pull = error * (2 * scale)

    def visit(h: Any, layer: Any) -> Any:
        weights, biases, effect = layer
        return a.matvec(weights, h) + biases * pull, (a.outer(effect, h), effect * pull)

    items = [(*layer, effect) for layer, effect in zip(layers, effects, strict=True)]
    return through(visit, h, items)[1]


def step(a: Algebra, optimizer: str, lr: float, moments: Any, state: Any, schedule: Any) -> Any:
    """`state` is the layers, then the two averages that an optimiser may use."""
    layers, mean, square = state
    change = gradients(a, layers, moments, 1 if optimizer == "adam" else lr)
    if optimizer == "momentum":
        change = mean = jax.tree.map(lambda m, g: m * DECAY + g, mean, change)
    if optimizer == "adam":
        mean = jax.tree.map(lambda m, g: m * DECAY + g * (1 - DECAY), mean, change)
        square = jax.tree.map(
            lambda s, g: s * SQUARE_DECAY + g * g * (1 - SQUARE_DECAY), square, change
        )
        rate, epsilon = schedule
        change = jax.tree.map(lambda m, s: rate * m / (jnp.sqrt(s) + epsilon), mean, square)
    return jax.tree.map(jnp.subtract, layers, change), mean, square


def adam_schedule(lr: float, steps: int) -> Any:
    """Adam's step size and epsilon at each step, with its bias corrections folded in."""
    count = jnp.arange(1, steps + 1)
    root = jnp.sqrt(1 - SQUARE_DECAY**count)
    return root * lr / (1 - DECAY**count), root * EPSILON


def measure(a: Algebra, layers: Any, best: Any, train: Any, test: Any) -> list[Any]:
    """Train MSE, test MSE and D, from the moments of what the best line leaves over."""
    (slope, intercept), _ = backward(a, layers)
    slope, intercept = slope - best[0], intercept - best[1]

    def mse(mean_y: Any, var_y: Any, mean_x: Any, cov_xy: Any, cov_xx: Any) -> Any:
        error = a.total(slope * mean_x) + intercept - mean_y
        return var_y + a.total(slope * (a.matvec(cov_xx, slope) - 2 * cov_xy)) + error * error

    return [mse(*train), mse(*test), a.total(abs(slope)) + abs(intercept)]
