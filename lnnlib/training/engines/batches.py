"""Minibatches. Their order depends on the seed alone, and is the same in every engine."""

from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from lnnlib.data.dataset import stream
from lnnlib.training.engines.kernel import Kernel, Memory
from lnnlib.training.pieces import NUMBERS_PER_RUN
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe

ROWS_PER_CALL = 2**18
ROWS_REMEMBERED, ROWS_AT_ONCE = 2**22, 2**15  # of the order: at first, and when more is needed


def epochs(rows: int, seed: int, expected: int = 1) -> Iterator[Any]:
    """The order of the rows in each epoch. Its last batch is short if the rows run out.

    The `expected` number of epochs changes only how many are drawn at first.
    """
    first, rng = _first_epochs(rows, seed, min(expected, ROWS_REMEMBERED // rows))
    yield from first
    rng = deepcopy(rng)
    while True:
        yield from _shuffles(rng, rows, 1 + ROWS_AT_ONCE // rows)


@lru_cache(maxsize=1)
def _first_epochs(rows: int, seed: int, count: int) -> tuple[Any, Any]:
    """Every depth needs the same ones, and shuffling can take as long as training."""
    rng = stream(seed, 3)
    return _shuffles(rng, rows, count), rng


def _shuffles(rng: Any, rows: int, count: int) -> Any:
    in_order = np.broadcast_to(np.arange(rows), (count, rows))
    return rng.permuted(in_order, axis=1).astype(np.int32, "C")


class Batches:
    """Hands the fast engine the rows that its next steps need.

    If they are the `same` for every run, they go in the table, and else in each run's memory.
    """

    def __init__(self, problem: Problem, recipe: Recipe) -> None:
        assert problem.rows is not None
        self.rows, (_, count, columns) = problem.rows, problem.rows.shape
        self.size = size = min(recipe.batch_size, count)
        self.same, self.few = len(self.rows) == 1, count * columns <= NUMBERS_PER_RUN
        self.most_steps = max(
            1, (ROWS_PER_CALL if self.few else NUMBERS_PER_RUN // columns) // size
        )
        self.epoch = np.diff(np.r_[0:count:size, count])
        self.epochs = epochs(count, recipe.seed, -(-(recipe.steps + 2) // len(self.epoch)))
        self.order, self.sizes = np.empty((2, 0), np.int32)

    def memory(self, code: Kernel, runs: int, **wholes: Any) -> Memory:
        room = self.rows.shape[1] if self.few else (self.most_steps + 2) * self.size
        memory = Memory(code, runs, row_count=room, batch_size=self.size, **wholes)
        if self.few and not self.same:
            memory["rows"] = self.rows
        return memory

    def take(self, steps: int, memory: Memory) -> dict[str, Any]:
        """The arguments for `batch_gradient`, with two more steps to look ahead."""
        if (more := -((len(self.sizes) - steps - 2) // len(self.epoch))) > 0:
            self.order = np.concatenate([self.order, *islice(self.epochs, more)])
            self.sizes = np.concatenate([self.sizes, np.tile(self.epoch, more)])
        sizes = self.sizes[: steps + 2]
        bounds = np.concatenate([[0], sizes.cumsum()])
        order = self.order[: bounds[-1]]
        self.order, self.sizes = self.order[bounds[steps] :], self.sizes[steps:]
        rows = self.rows
        if not self.few:
            rows, order = rows.take(order, axis=1), np.arange(len(order), dtype=np.int32)
        if not (self.few or self.same):
            memory["rows"] = rows
        return {"order": order, "bounds": bounds, "shares": 1 / sizes, "rows": rows}
