"""Training on a caller's own rows, in their own units or in standardised ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lnnlib.data.dataset import Dataset
from lnnlib.jobs import Job
from lnnlib.training.fit import Fitted, fit
from lnnlib.training.history import History
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe
from lnnlib.training.task import Task
from lnnlib.training.units import Units

LARGEST_IN_FLOAT32 = 1e17  # its square leaves room for a run to grow


@dataclass(frozen=True, eq=False)
class Given:
    """The rows' summary, and the `units` in which networks see them, if not their own."""

    original: Problem
    tested: bool
    units: Units | None = None

    @classmethod
    def of(cls, data: Dataset, recipe: Recipe, standardize: bool, precision: Any) -> "Given":
        stack = Dataset(*(rows[None] for rows in vars(data).values()))
        problem = Problem.of(stack, recipe.bias, recipe.needs_rows, precision)
        return cls(problem, len(data.y_test) > 0).scaled(standardize, recipe)

    def scaled(self, standardize: bool, recipe: Recipe) -> "Given":
        units = Units.of(self.original, recipe.bias) if standardize else None
        return Given(self.original, self.tested, units)

    @cached_property
    def problem(self) -> Problem:
        """What the networks see."""
        return self.units.standardise(self.original) if self.units else self.original

    def fit(self, depths: Sequence[int], trials: range, recipe: Recipe, *how: Any) -> Job[Fitted]:
        """As `fit`, with given layers, the lines and the MSEs in the original units."""
        problem, units = self.problem, self.units
        squares = (abs(part).max() for part in problem.moments[2:])
        if recipe.dtype == "float32" and max(squares) > LARGEST_IN_FLOAT32**2:
            raise ValueError(
                f'dtype="float32" holds data up to {LARGEST_IN_FLOAT32:g}; standardise'
            )
        if units and isinstance(recipe.init, list):
            shape = recipe.architecture(depths[0], *problem.sizes)
            recipe.starts(shape, 0, range(1))  # do they fit?
            recipe = replace(recipe, init=units.standardised(recipe.init))
        fitted = yield from fit(Task.on(problem, depths, trials, recipe), *how)
        steps, *errors = vars(fitted.runs.history).values()
        if units:
            ((slope, intercept),) = units.original([(fitted.slope, fitted.intercept[..., 0])])
            fitted = replace(fitted, slope=slope, intercept=intercept[..., None])
            errors[:2] = self.measure(fitted)[:2]
        errors[1] = errors[1] if self.tested else errors[1][..., :0]
        return replace(fitted, runs=replace(fitted.runs, history=History(steps, *errors)))

    @np.errstate(all="ignore")
    def measure(self, fitted: Fitted) -> list[Any]:
        """The two MSEs and D at each record, in the original units."""
        errors = self.original.goal.measure(fitted.slope, fitted.intercept)
        blown = np.isinf(fitted.runs.history.train_mse)
        return [
            np.where(blown | np.isnan(one[..., 0, 0]), np.inf, one[..., 0, 0]) for one in errors
        ]
