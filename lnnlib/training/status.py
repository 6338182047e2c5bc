"""How each run ended. It is called stuck or oscillating only on evidence that it stays so."""

from enum import IntEnum
from typing import Any

import numpy as np

from lnnlib.checks import Array
from lnnlib.models.architecture import Architecture
from lnnlib.models.columns import varies
from lnnlib.training.history import Finish
from lnnlib.training.problem import Problem, regression_curvature
from lnnlib.training.recipe import Recipe
from lnnlib.training.update import DECAY

STATUSES = ("converged", "unfinished", "diverged", "oscillating", "stuck")
CLOSE_ENOUGH = 0.01
BLOWN_UP = 100  # an error this many times both its first value and mean y² has diverged
EXPLOSIVE = 10  # a start whose layers amplify by this much is the cause of a blow-up


class Ending(IntEnum):
    """A status with its cause."""

    CONVERGED = 0
    UNFINISHED = 1
    OVERSHOT = 2
    EXPLODED = 3
    OSCILLATING = 4
    NO_STEP = 5
    SADDLE = 6
    DECAYED = 7
    TOO_NARROW = 8
    ROUNDED = 9


STATUS_OF = np.array(STATUSES)[[0, 1, 2, 2, 3, 4, 4, 4, 4, 4]]


def converged(problem: Problem, deviation: Array, line: Any = None) -> Any:
    """The two rules. The paper's data have a scale of 1, so for them it is D < 0.01.

    Other data have units. Their `line` must predict each output within 1% of its standard deviation
    of the best line's prediction, in root mean square.
    """
    if line is None:
        return deviation < CLOSE_ENOUGH
    goal, mean, spread = problem.goal, problem.y_mean, problem.y_spread
    scale = np.where(varies(mean, spread), spread, np.where(mean != 0, abs(mean), 1))
    exact = goal.train._replace(mean=0, variance=0, covariance=0)
    gap = exact.mse(line[0] - goal.slope, line[1] - goal.intercept)
    return (gap <= (CLOSE_ENOUGH * scale) ** 2).all(axis=(1, 2))


@np.errstate(all="ignore")
def judge(
    problem: Problem, shape: Architecture, recipe: Recipe, starts: Array, finish: Finish,
    errors: Array, line: Any,
) -> Any:  # fmt: skip
    """Each run's `Ending`. `errors` is [reading, record, run], and `line` is as for `converged`."""
    first, last, deviation = errors[0, 0], errors[0, -1], errors[2, -1]
    diverged = ~(last / BLOWN_UP <= np.maximum(first, problem.y_square)) | np.isinf(last)
    ends, arrived = finish.parameters[0], converged(problem, deviation, line)
    resting, oscillating = _motion(problem, shape, recipe, finish, arrived)
    evidence = {  # the first that holds decides
        Ending.EXPLODED: diverged.any() and diverged & (_gain(shape, starts) > EXPLOSIVE),
        Ending.OVERSHOT: diverged,
        Ending.OSCILLATING: oscillating,
        Ending.CONVERGED: arrived,
        Ending.NO_STEP: recipe.lr == 0,
        Ending.SADDLE: not ends.all() and _dead(shape, ends) & ~_flat_will_do(problem, line),
        Ending.DECAYED: recipe.weight_decay > 0
        and finish.resting | _decayed(recipe, finish, deviation),
        Ending.TOO_NARROW: min(shape.sizes) < min(problem.sizes)
        and _at_best_rank(problem, shape, last),
        Ending.ROUNDED: resting,
    }
    endings = np.full(len(starts), int(Ending.UNFINISHED), np.int8)
    for ending, holds in reversed(evidence.items()):
        if holds is not False:
            endings[holds] = int(ending)
    return endings


def _motion(
    problem: Problem, shape: Architecture, recipe: Recipe, finish: Finish, arrived: Any
) -> tuple[Any, Any]:
    """Which runs are at rest, apart from a flickering last bit, and which can never settle."""
    # Minibatches and Adam jitter, and may yet arrive. A flow takes no steps that could overshoot.
    if recipe.batch_size or recipe.optimizer == "adam" or recipe.engine == "flow":
        return finish.resting, False
    now, soon, later = finish.parameters
    step = soon - now
    size, swing, drift = (abs(part).max(axis=1) for part in (now, step, later - now))
    flickering = swing <= 4 * np.spacing(size)
    turning = ~flickering & ((step * (later - soon)).sum(axis=1) < 0)
    cycling = turning & ~arrived & (drift * max(recipe.steps, 1_000) < 1e-3 * swing)
    lively = turning | (swing > 0.01 * size)
    hopeless = lively.any() and lively & _no_stable_minimum(problem, shape, recipe)
    returning = flickering & (drift == 0) & (recipe.optimizer == "gd")
    return finish.resting | returning, cycling | hopeless


def _gain(shape: Architecture, flat: Array) -> Array:
    """By how much the layers together typically multiply the size of their input."""
    squares = [(weights**2).sum(axis=2).mean(axis=1) for _, weights, _ in shape.views(flat)]
    return np.sqrt(np.prod(squares, axis=0))


def _dead(shape: Architecture, flat: Array) -> Any:
    """Whether one layer gives only zeros to a later one that has no weights. Neither can move."""
    silent, dead = np.zeros((2, len(flat)), bool)
    for _, weights, biases in shape.views(flat):
        weightless = ~weights.any(axis=(1, 2))
        dead = dead | silent & weightless
        silent = (silent | weightless) & ~biases.any(axis=1)
    return dead


def _flat_will_do(problem: Problem, line: Any) -> Any:
    flat = 0 * problem.goal.slope, problem.moments.y_mean
    return converged(problem, problem.goal.measure(*flat)[2].ravel(), line and flat)


def _decayed(recipe: Recipe, finish: Finish, deviation: Array) -> Any:
    """Whether decay has had time to act, nothing grows, and little movement is left beside D."""
    if recipe.optimizer == "adam" or recipe.batch_size:
        return False
    rate = recipe.lr * recipe.weight_decay / (1 - DECAY * (recipe.optimizer == "momentum"))
    now, soon, _ = finish.parameters
    left = (soon - now) / rate
    still = abs(left).max(axis=1) <= 0.01 * deviation.clip(max=1)
    return still & (left * now <= 0.01 * now**2).all(axis=1) & (rate * recipe.steps >= 3)


def _at_best_rank(problem: Problem, shape: Architecture, train_mse: Array) -> Any:
    least = problem.goal.measure(*problem.goal[:2])[0].ravel() + problem.out_of_reach(shape)
    return train_mse - least < 1e-6 * problem.out_of_reach(shape)


def _no_stable_minimum(problem: Problem, shape: Architecture, recipe: Recipe) -> Any:
    """Every minimum of a depth-L network curves by at least 2Lσ²|a*|^(2 - 2/L): see chapter 8."""
    depth, (x_mean, _, variance, _) = shape.depth, problem.moments
    if depth == 1:
        curvature = regression_curvature(x_mean, variance, shape.bias)[:, -1]
    elif shape.diagonal or recipe.weight_decay:
        return False
    else:
        _, stretch, directions = np.linalg.svd(problem.goal.slope, full_matrices=False)
        top = directions[:, :1]
        spread = 1 / (top @ np.linalg.pinv(variance, hermitian=True) @ top.mT).ravel()
        curvature = depth * spread * stretch[:, 0] ** (2 - 2 / depth) / 1.02  # with a margin
    limit = 1 + DECAY * (recipe.optimizer == "momentum")
    return recipe.lr * curvature / shape.sizes[-1] > limit
