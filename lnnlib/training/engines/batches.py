"""Minibatches. Their order depends on the seed alone, and is the same in every engine."""

from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np

from lnnlib.data.dataset import stream
from lnnlib.training.engines.kernel import Kernel, Memory
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe

ROWS_PER_CALL, NUMBERS_PER_RUN = 2**18, 2**17


def epochs(rows: int, seed: int) -> Iterator[Any]:
    """The order of the rows in each epoch. Its last batch is short if the rows run out."""
    first, rng = _first_epochs(rows, seed)
    yield from first
    rng = deepcopy(rng)
    while True:
        yield rng.permutation(rows)


@lru_cache(maxsize=1)
def _first_epochs(rows: int, seed: int) -> tuple[list[Any], Any]:
    """Every depth needs the same ones, and shuffling can take as long as training."""
    rng = stream(seed, 3)
    return [
        rng.permutation(rows).astype(np.int32) for _ in range(ROWS_PER_CALL // max(rows, 1_000))
    ], rng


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
        self.epochs, self.epoch = epochs(count, recipe.seed), np.diff(np.r_[0:count:size, count])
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
            self.order = np.concatenate([self.order, *(next(self.epochs) for _ in range(more))])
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
