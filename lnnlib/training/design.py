"""An experiment's settings."""

from dataclasses import dataclass

import numpy as np

from lnnlib.checks import Array
from lnnlib.data.generator import Source
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe
from lnnlib.training.task import Task


@dataclass(frozen=True)
class Design:
    """Everything that decides the results of an experiment on synthetic data."""

    depths: tuple[int, ...]
    noise: tuple[float, ...]
    trials: range
    source: Source
    recipe: Recipe

    @np.errstate()  # which restores the buffer's size
    def problem(self, trials: range) -> Problem:
        np.setbufsize(256)  # to fill a larger one, NumPy copies every row that it broadcasts over
        data = self.source.draw(self.noise, self.recipe.seed, trials)

        def by_run(values: Array) -> Array:
            """From [trial, noise, ...], where the noise levels may share one matrix."""
            shared = values.shape[1] < len(self.noise)
            values = values.repeat(len(self.noise), axis=1) if shared else values
            return values.reshape(-1, *values.shape[2:])

        return Problem.of(data, self.recipe.bias, self.recipe.needs_rows).map(by_run)

    @property
    def task(self) -> Task:
        sizes = self.source.features, self.source.outputs
        numbers = self.source.numbers(len(self.noise))
        return Task(self.depths, self.trials, self.recipe, sizes, self.problem, self.noise, numbers)
