"""Which networks to train on which data, and how to share them among threads and within memory."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.jobs import cores
from lnnlib.models.architecture import Architecture
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe

NUMBERS_PER_PIECE, NUMBERS_PER_GROUP, NUMBERS_IN_ALL = 2**20, 2**22, 2**28
COPIES_OF_A_NETWORK = 16  # about how many a run needs, with its optimiser and its last steps
SIDE_BY_SIDE = 8  # runs; fewer would leave a SIMD vector's lanes empty


@dataclass(frozen=True, eq=False)
class Task:
    """`problem(trials)` gives their data, and `sizes` is the numbers of features and outputs.

    Synthetic data have `noise` levels, with a run at each, and hold `numbers` in each trial.
    """

    depths: Sequence[int]
    trials: range
    recipe: Recipe
    sizes: tuple[int, int]
    problem: Callable[[range], Problem]
    noise: tuple[float, ...] = ()
    numbers: int = 0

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

    def divide(self, threads: int | None) -> tuple[list[tuple[range, range]], int]:
        """Pieces of some trials and some depths' indices, and how many threads to give them.

        A piece's depths share its data, which are dear to make.
        """
        threads = cores() if threads is None else checks.whole("threads", threads)
        if self.runs == len(self.depths) == 1:
            return [(self.trials, range(1))], 1
        each, count = self.numbers + self.largest.count, len(self.trials)
        if self.recipe.engine == "torch":  # it has threads of its own
            threads = 1
        threads = min(threads, max(1, NUMBERS_IN_ALL // (self._group * self._run + 4 * each)))
        busy = threads if self.noise else math.ceil(threads / len(self.depths))
        pieces = busy * math.ceil(count * each / NUMBERS_PER_PIECE / busy)
        unit = self._unit // math.gcd(self._unit, self.levels)
        units = math.ceil(count / unit)
        cuts = sorted({unit * math.ceil(units * piece / pieces) for piece in range(pieces + 1)})
        ranges = [self.trials[first:last] for first, last in pairwise(cuts)]
        ways = min(len(self.depths), math.ceil(threads / len(ranges)))
        indices = range(len(self.depths))
        return [(trials, indices[way::ways]) for trials in ranges for way in range(ways)], threads

    def groups(
        self, problem: Problem, shape: Architecture, trials: range
    ) -> Iterator[tuple[Problem, Array, slice]]:
        """As many runs of one depth as fit in memory: their data, their starts and their places."""
        starts = self.recipe.starts(shape, self.recipe.seed, trials)
        count = len(trials) * self.levels
        offset = (trials.start - self.trials.start) * self.levels
        for first in range(0, count, self._group):
            last = min(first + self._group, count)
            own = problem if last - first == count else problem[first:last]
            trial_of = np.arange(first, last) // self.levels
            yield own, starts[trial_of], slice(offset + first, offset + last)

    @cached_property
    def _run(self) -> int:
        """About how many numbers a run takes while it trains."""
        (features, outputs), batch = self.sizes, self.recipe.batch_size
        copies = COPIES_OF_A_NETWORK + (self.recipe.engine == "flow") * outputs * features // 8
        rows = 4 * min(batch, 2**20) * (features + outputs) + 2**13 if batch else 0
        return copies * self.largest.count + 8 * features * (features + outputs) + rows

    @property
    def _unit(self) -> int:
        return SIDE_BY_SIDE if self._run + self.numbers <= NUMBERS_PER_GROUP else 1

    @cached_property
    def _group(self) -> int:
        return self._unit * max(1, NUMBERS_PER_GROUP // self._run // self._unit)
