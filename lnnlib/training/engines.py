"""The one door to both engines."""

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import Job
from lnnlib.models.layers import Sizes
from lnnlib.training import fast
from lnnlib.training.history import Log, blown_up
from lnnlib.training.moments import Problem
from lnnlib.training.recipe import Recipe
from lnnlib.training.step import DEVIATION, MEAN_Y, TRAIN_MSE, VAR_Y


def descend(starts: Array, problem: Problem, sizes: Sizes, recipe: Recipe, log: Log) -> Job[Array]:
    """Train each row of `starts`, fill `log`, and return the final parameters.

    A run that diverged ends with infinite errors, so that no average can hide it.
    """
    if recipe.engine == "torch":
        from lnnlib.training import reference

        ends = yield from reference.descend(starts, problem, sizes, recipe, log)
    else:
        ends = yield from fast.descend(starts, problem, sizes, recipe, log)
    errors = log.values[: DEVIATION + 1, :, log.first : log.first + len(starts)]
    mean_square_y = problem.moments[:, MEAN_Y] ** 2 + problem.moments[:, VAR_Y]
    diverged = blown_up(errors[TRAIN_MSE, 0], errors[TRAIN_MSE, -1], mean_square_y)
    if diverged.any():
        errors[np.isnan(errors)] = np.inf
        errors[:, -1, diverged] = np.inf
    return ends
