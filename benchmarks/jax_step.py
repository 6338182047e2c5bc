"""The moment step in JAX: hand-derived gradients for a stack of runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp

from lnnlib.training.recipe import Recipe
from lnnlib.training.update import DECAY, EPSILON, SQUARE_DECAY

jax.config.update("jax_enable_x64", True)


@dataclass(frozen=True)
class Algebra:
    """Products of each run's matrices. A diagonal is stored as a row.

    When `batched`, runs lie on the first axis and these are batched matrix products. Otherwise
    runs lie on the last axis, so that at width 1 a layer is a vector of runs.
    """

    batched: bool
    diagonal: bool

    def turn(self, m: Any) -> Any:
        return m.mT if self.batched else m.swapaxes(0, 1)

    def total(self, m: Any, axis: Any = (0, 1)) -> Any:
        return m.sum(jax.tree.map(lambda k: k + self.batched, axis), keepdims=True)

    def times(self, a: Any, b: Any) -> Any:
        if a.shape[1 + self.batched] == 1:
            return a * b
        return a @ b if self.batched else (a[:, :, None] * b).sum(1)

    def times_variance(self, slope: Any, variance: Any) -> Any:
        """Neighbouring runs may share a variance, which is symmetric."""
        if not self.batched or len(variance) == len(slope):
            return self.times_turned(slope, variance)
        return (slope.reshape(len(variance), -1, slope.shape[-1]) @ variance).reshape(slope.shape)

    def times_turned(self, a: Any, b: Any) -> Any:
        return self.times(a, b.mT) if self.batched else (a[:, None] * b).sum(2)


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
    """The slope and the intercept, and each hidden layer's effect on the output."""

    def visit(line: Any, layer: Any) -> Any:
        (effect, intercept), (weights, biases) = line, layer
        slope = effect * weights if a.diagonal else a.times(effect, weights)
        return (slope, intercept + a.times(effect, biases)), effect

    return through(visit, tuple(layers[-1]), layers[:-1], reverse=True)


def from_moments(a: Algebra, moments: Any, slope: Any, intercept: Any) -> Any:
    """Half the gradient of the squared errors, summed over outputs, in the slope and intercept."""
    mean_x, mean_y, variance, covariance = moments
    error = a.times(slope, mean_x) + intercept - mean_y
    return a.times_variance(slope, variance) - covariance + error * a.turn(mean_x), error


def from_rows(a: Algebra, x: Any, y: Any, slope: Any, intercept: Any) -> Any:
    """The same from one batch's x and y, each [row, column]."""
    errors = (a.times_turned(x, slope) + a.turn(intercept) - y) / x.shape[a.batched]
    return a.times(a.turn(errors), x), a.turn(a.total(errors, 0))


def gradients(a: Algebra, layers: Any, of_line: Callable[..., Any], scale: float) -> Any:
    """The gradient of the MSE, times `scale`."""
    (slope, intercept), effects = backward(a, layers)
    h, pull = (part * (2 * scale / slope.shape[a.batched]) for part in of_line(slope, intercept))

    def visit(h: Any, layer: Any) -> Any:
        weights, biases, effect = layer
        if a.diagonal:
            after, dw = h * weights, a.total(effect * h, 0)
        else:
            after, dw = a.times_turned(h, weights), a.times(a.turn(effect), h)
        return after + pull * a.turn(biases), (dw, a.times(a.turn(effect), pull))

    items = [(*layer, effect) for layer, effect in zip(layers, effects, strict=False)]
    h, hidden = through(visit, h, items)
    return [*hidden, (h, pull)]


def batch_moments(a: Algebra, x: Any, y: Any) -> Any:
    """From one batch's x and y, each [column, row]."""
    rows = x.shape[1 + a.batched]
    mean_x, mean_y = a.total(x, 1) / rows, a.total(y, 1) / rows
    variance = a.times_turned(x, x) / rows - mean_x * a.turn(mean_x)
    return mean_x, mean_y, variance, a.times_turned(y, x) / rows - mean_y * a.turn(mean_x)


def step(a: Algebra, recipe: Recipe, of_line: Any, state: Any, schedule: Any) -> Any:
    """`state` is the layers, then the two averages that an optimiser may use."""
    layers, mean, square = state
    change = gradients(a, layers, of_line, 1 if recipe.optimizer == "adam" else recipe.lr)
    if recipe.optimizer == "momentum":
        change = mean = jax.tree.map(lambda m, g: m * DECAY + g, mean, change)
    if recipe.optimizer == "adam":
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


def measure(a: Algebra, layers: Any, goal: Any) -> list[Any]:
    """Train MSE, test MSE and D, from the moments of what the best line leaves over."""
    (slope, intercept), _ = backward(a, layers)
    slope, intercept = slope - goal.slope, intercept - goal.intercept

    def mse(mean_x: Any, root: Any, mean: Any, variance: Any, covariance: Any) -> Any:
        varying = a.total(a.times_turned(slope, root) ** 2 + 2 * slope * covariance)
        error = a.times(slope, mean_x) + intercept + mean
        return (varying + a.total(variance + error * error)) / mean.shape[a.batched]

    return [mse(*goal.train), mse(*goal.test), a.total(abs(slope)) + a.total(abs(intercept))]
