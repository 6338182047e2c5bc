"""The optimisers, with PyTorch's formulas. Each is what it remembers about one parameter.

`fall` turns a gradient g into how far the parameter falls, and what to remember next.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lnnlib.checks import Array

DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8


class Pace(NamedTuple):
    """What every parameter shares in one step."""

    lr: Any
    weight_decay: Any
    epsilon: Any = EPSILON


class Descent(NamedTuple):
    def fall(self, g: Any, pace: Pace) -> tuple[Any, "Descent"]:
        return pace.lr * g, self


class Momentum(NamedTuple):
    velocity: Any

    def fall(self, g: Any, pace: Pace) -> tuple[Any, "Momentum"]:
        velocity = self.velocity * DECAY + g
        return pace.lr * velocity, Momentum(velocity)


class Adam(NamedTuple):
    mean: Any
    square: Any

    def fall(self, g: Any, pace: Pace) -> tuple[Any, "Adam"]:
        mean = self.mean * DECAY + g * (1 - DECAY)
        square = self.square * SQUARE_DECAY + g * g * (1 - SQUARE_DECAY)
        return pace.lr * mean / (square**0.5 + pace.epsilon), Adam(mean, square)


@cache
def adam_corrections() -> tuple[Array, Array]:
    """What multiplies Adam's lr and its epsilon at each step, until they have both reached 1."""
    decays = np.full((40_000, 2), [DECAY, SQUARE_DECAY])
    mean, square = 1 - decays.cumprod(axis=0).T  # a power would round differently in a page
    return np.sqrt(square) / mean, np.sqrt(square)


OPTIMIZERS: dict[str, Any] = {"gd": Descent, "momentum": Momentum, "adam": Adam}


def update(p: Any, g: Any, state: Any, pace: Pace) -> tuple[Any, Any]:
    """A parameter, and its optimiser's state, one step later."""
    fall, state = state.fall(g + pace.weight_decay * p, pace)
    return p - fall, state
