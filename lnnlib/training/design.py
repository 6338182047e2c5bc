"""An experiment's settings."""

from dataclasses import dataclass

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

    def problem(self, trials: range) -> Problem:
        data = self.source.draw(self.noise, self.recipe.seed, trials)
        return Problem.of(data, self.recipe.bias, self.recipe.needs_rows)

    @property
    def task(self) -> Task:
        sizes = self.source.features, self.source.outputs
        numbers = self.source.numbers(len(self.noise))
        return Task(self.depths, self.trials, self.recipe, sizes, self.problem, self.noise, numbers)
