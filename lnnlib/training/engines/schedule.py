"""What the fast engine is told about each step, and how many steps it takes in one call."""

import math
from typing import Any

import numpy as np

from lnnlib.models.architecture import Architecture
from lnnlib.training.engines import kernel
from lnnlib.training.engines.batches import Batches
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe
from lnnlib.training.update import EPSILON, adam_corrections

FEWEST_STEPS, MOST_ADAM_STEPS = 16, 2**15  # in one call
FIRST_LOOK = 16_384  # the steps before the first look for runs at rest
# Steps after which a run may be back where it was. Each is a multiple of many short periods.
LAPS = 12, 60, 120, 420, 840, 2_520, 5_040, 27_720, 55_440


class Schedule:
    """Minibatches and Adam's corrections change from step to step, until step `steady`."""

    def __init__(self, problem: Problem, shape: Architecture, recipe: Recipe) -> None:
        self.recipe, self.adam = recipe, recipe.optimizer == "adam"
        self.batches = Batches(problem, recipe) if recipe.batch_size else None
        self.work = shape.work(self.batches.size if self.batches else None)
        self.steady = math.inf if self.batches else self.adam and len(adam_corrections()[0])

    def stride(self, lanes: int, now: int) -> int:
        """Few enough steps to be interrupted, and to notice a run at rest soon."""
        steps = max(kernel.WORK_PER_CALL // (self.work * lanes), FEWEST_STEPS)
        steps = min(steps, MOST_ADAM_STEPS if self.adam else steps, max(now // 4, FIRST_LOOK))
        return min(steps, self.batches.most_steps) if self.batches else steps

    def lap(self, lanes: int, now: int, steps: int, end: int) -> int:
        """How far to look back after these steps, or 0 if finding a cycle would save little."""
        left = end - now - steps
        if left * self.work * lanes < kernel.WORK_PER_CALL / 2:
            return 0
        most = min(steps, (now + steps - self.steady) / 16, left / 4)
        return max((lap for lap in LAPS if lap <= most), default=0)

    def memory(self, code: kernel.Kernel, runs: int, **wholes: Any) -> kernel.Memory:
        return (self.batches.memory if self.batches else kernel.Memory)(code, runs, **wholes)

    def take(self, now: int, steps: int, memory: kernel.Memory) -> dict[str, Any]:
        """The kernel's arguments for these steps, and for two more to look ahead."""
        lr = epsilon = np.ones(1)
        if self.adam:
            coming = np.arange(now, now + steps + 2)
            lr, epsilon = (part.take(coming, mode="clip") for part in adam_corrections())
        pace = {"lr": self.recipe.lr * lr, "epsilon": EPSILON * epsilon}
        pace["weight_decay"] = np.array([self.recipe.weight_decay])
        return pace | self.batches.take(steps, memory) if self.batches else pace
