"""How a run ended, and what to do about it."""

from typing import Any

import numpy as np

from lnnlib.models.layers import Sizes
from lnnlib.training.moments import Problem, largest_stable_step, varies
from lnnlib.training.recipe import Recipe
from lnnlib.training.step import MEAN_Y, VAR_Y

CLOSE_ENOUGH = 0.01


def status_of(train_mse: Any, problem: Problem) -> Any:
    """For each run, "converged", "unfinished" or "diverged". Units of x and y do not matter."""
    mean, spread = problem.moments[:, MEAN_Y], np.sqrt(problem.moments[:, VAR_Y])
    scale = np.where(varies(mean, spread), spread, np.where(mean != 0, abs(mean), 1))
    # The excess over the least error is the mean squared gap between the two lines.
    return label(train_mse - problem.train[:, VAR_Y] <= (CLOSE_ENOUGH * scale) ** 2, train_mse)


def label(converged: Any, train_mse: Any) -> Any:
    return np.select([np.isinf(train_mse), converged], ["diverged", "converged"], "unfinished")


def explain(status: str, problem: Problem, sizes: Sizes, recipe: Recipe) -> str:
    if status == "converged":
        return f"Reached the least-squares line within {recipe.steps:,} steps."
    if status == "unfinished":
        return (
            f"Not yet at the least-squares line after {recipe.steps:,} steps. "
            'More steps, standardize=True or optimizer="adam" may help.'
        )
    return f"The run diverged: {divergence(problem.data.x_train, len(sizes) - 1, recipe.lr)}"


def divergence(x: Any, depth: int, lr: float) -> str:
    """The cause of a blow-up, and a step size that avoids it."""
    safe = largest_stable_step(x) / 2
    deep = " A deeper network can need a smaller one." if depth > 1 else ""
    return (
        f"the step size lr={lr:g} is too large, so each step overshot by more than the last. "
        f"lr={safe:.2g} is safe for linear regression on these data.{deep}"
    )
