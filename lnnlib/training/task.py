"""Which networks to train on which data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import Job
from lnnlib.models.architecture import Architecture
from lnnlib.training.history import Finish, Log
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import ENGINES, Recipe

Engine = Callable[[Array, Problem, Architecture, Recipe, Log], Job[Finish]]


def engine_named(name: str) -> Engine:
    return import_module(f"lnnlib.training.engines.{ENGINES[name]}").train


@dataclass(frozen=True, eq=False)
class Task:
    """`problem(trials)` gives their data, and `sizes` is the numbers of features and outputs.

    Synthetic data have `noise` levels, with a run at each, and hold `numbers` in each trial.
    An `engine` stands in for the one that the recipe names.
    """

    depths: Sequence[int]
    trials: range
    recipe: Recipe
    sizes: tuple[int, int]
    problem: Callable[[range], Problem]
    noise: tuple[float, ...] = ()
    numbers: int = 0
    engine: Engine | None = None

    @classmethod
    def on(cls, problem: Problem, depths: Sequence[int], trials: range, recipe: Recipe) -> "Task":
        """Every run has the same data."""
        return cls(depths, trials, recipe, problem.sizes, lambda _: problem)

    @property
    def axes(self) -> dict[str, Sequence[Any]]:
        if self.noise:
            return {"depth": self.depths, "noise": self.noise, "trial": self.trials}
        return {"depth": self.depths, "start": self.trials}

    @property
    def levels(self) -> int:
        return len(self.noise) or 1

    @property
    def runs(self) -> int:
        """At each depth."""
        return len(self.trials) * self.levels

    @cached_property
    def largest(self) -> Architecture:
        return self.recipe.architecture(max(self.depths), *self.sizes)

    def starts(self, shape: Architecture, runs: range) -> Array:
        """A trial's runs at all the noise levels have the same one."""
        trial_of = np.arange(runs.start, runs.stop) // self.levels
        trials = self.trials[trial_of[0] : trial_of[-1] + 1]
        return self.recipe.starts(shape, self.recipe.seed, trials)[trial_of - trial_of[0]]
