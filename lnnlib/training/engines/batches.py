"""Minibatches. Their order depends on the seed alone, and is the same in every engine."""

from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np

from lnnlib.data.dataset import stream
from lnnlib.training.engines.kernel import Memory
from lnnlib.training.engines.loops import SHORT
from lnnlib.training.engines.matrix import Symbolic, shared, stored
from lnnlib.training.engines.program import Program
from lnnlib.training.gradient import Moments
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe

ROWS_PER_CALL, NUMBERS_PER_RUN = 2**18, 2**15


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
    return [rng.permutation(rows) for _ in range(ROWS_PER_CALL // max(rows, 1_000))], rng


class Batches:
    """Hands the fast engine the rows that its next steps need."""

    def __init__(self, problem: Problem, recipe: Recipe) -> None:
        assert problem.rows is not None
        self.rows, (_, count, columns) = problem.rows, problem.rows.shape
        self.size = size = min(recipe.batch_size, count)
        self.few = count * columns <= NUMBERS_PER_RUN
        self.most_steps = max(
            1, (ROWS_PER_CALL if self.few else NUMBERS_PER_RUN // columns) // size
        )
        self.epochs, self.epoch = epochs(count, recipe.seed), np.diff(np.r_[0:count:size, count])
        self.order, self.sizes = np.empty((2, 0), int)

    @property
    def room(self) -> int:
        """How many rows the kernel's memory must hold."""
        return self.rows.shape[1] if self.few else (self.most_steps + 2) * self.size

    def take(self, steps: int, memory: Memory) -> dict[str, Any]:
        """The arguments for `batch_moments`, with two more steps to look ahead."""
        if (more := -((len(self.sizes) - steps - 2) // len(self.epoch))) > 0:
            self.order = np.concatenate([self.order, *(next(self.epochs) for _ in range(more))])
            self.sizes = np.concatenate([self.sizes, np.tile(self.epoch, more)])
        sizes = self.sizes[: steps + 2]
        bounds = np.concatenate([[0], sizes.cumsum()])
        order = self.order[: bounds[-1]]
        self.order, self.sizes = self.order[bounds[steps] :], self.sizes[steps:]
        if not self.few:
            memory["rows"], order = self.rows[:, order], np.arange(len(order))
        return {"order": order, "bounds": bounds, "shares": 1 / sizes}


def batch_moments(program: Program, whole: Moments, step: Any) -> Moments:
    """The moments of this step's batch. Only the shapes of the `whole` data's are used."""
    outputs, features = whole.covariance.shape
    rows = stored(program, (program.argument("row_count"), features + outputs), "rows")
    first, size = program.span("bounds", step)
    order = program.argument("order") + first
    both = rows.view((features + outputs, size), lambda j, k: (program.lookup(order + k), j))
    share = shared(program, "shares", step)
    mean, products = (part * share for part in _sums(both, features))
    x_mean = mean.part(0, (features, 1))
    products = products - mean @ x_mean.mT
    variance = products.view((features, features), lambda i, j: (i, j))
    covariance = products.view((outputs, features), lambda i, j: (i + features, j))
    return Moments(x_mean, mean.part(features, (outputs, 1)), variance, covariance)


def _sums(both: Symbolic, features: int) -> tuple[Symbolic, Symbolic]:
    """Over a batch, each column's sum and its products with x. With few features, in one pass."""
    columns, size = both.shape
    x = both.view((size, features), lambda k, j: (j, k))
    if features >= SHORT:
        return both.sum(axis=-1, keepdims=True), both @ x
    x_and_1 = Symbolic(
        x.program, (size, features + 1), lambda k, j: x.get(k, j) if j < features else 1.0
    )
    sums = both @ x_and_1
    return sums.column(features), sums.view((columns, features), lambda i, j: (i, j))
