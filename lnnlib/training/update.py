"""The optimisers, with PyTorch's formulas. Each is what it remembers about one parameter.

`fall` turns a gradient g into how far the parameter falls, and what to remember next.
"""

from typing import Any, NamedTuple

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
        now = self.after(g)
        return pace.lr * now.mean / (now.square**0.5 + pace.epsilon), now

    def after(self, g: Any) -> "Adam":
        mean = self.mean * DECAY + g * (1 - DECAY)
        return Adam(mean, self.square * SQUARE_DECAY + g * g * (1 - SQUARE_DECAY))

    def correct(self, pace: Pace) -> Pace:
        """Averages that have only ever seen g = 1 are the bias corrections. Fold them in."""
        root = self.square**0.5
        return pace._replace(lr=root * pace.lr / self.mean, epsilon=root * pace.epsilon)


OPTIMIZERS: dict[str, Any] = {"gd": Descent, "momentum": Momentum, "adam": Adam}


def update(p: Any, g: Any, state: Any, pace: Pace) -> tuple[Any, Any]:
    """A parameter, and its optimiser's state, one step later."""
    fall, state = state.fall(g + pace.weight_decay * p, pace)
    return p - fall, state
