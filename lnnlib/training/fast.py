"""The fast engine: pack runs side by side, and hand them to the step in short slices."""

from collections.abc import Callable

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import IN_BROWSER, Job
from lnnlib.models.layers import Sizes
from lnnlib.training.history import Log
from lnnlib.training.memory import Layout, layout
from lnnlib.training.moments import Problem
from lnnlib.training.recipe import Recipe
from lnnlib.training.step import OPTIMIZERS

LANES = 16  # enough independent runs to keep the vector units busy
FEW_LANES = 8  # for large networks, so that a block stays in the processor's cache
LARGE_NETWORK = 2**13
WORK_PER_SLICE = 2**25  # some hundredths of a second


def descend(starts: Array, problem: Problem, sizes: Sizes, recipe: Recipe, log: Log) -> Job[Array]:
    """Train each row of `starts` on the same row of `problem`, and return the final parameters."""
    optimizer = OPTIMIZERS.index(recipe.optimizer)
    at = layout(sizes, optimizer)
    lanes, advance = _kernel(sizes, optimizer, at, len(starts))
    block, offsets, widths = (
        _aligned(at.end, lanes),
        np.array(at, np.int64),
        np.array(sizes, np.int64),
    )
    known = problem.moments, problem.best, problem.train, problem.test
    stride = max(1, WORK_PER_SLICE // (at.end * lanes))
    ends = np.empty_like(starts)
    for first in range(0, len(starts), lanes):
        runs = min(lanes, len(starts) - first)
        block[:] = 0
        block[at.p : at.state, :runs] = starts[first : first + runs].T
        block[at.h - 1] = 1  # the output's effect on itself
        block[at.moments :, :runs] = np.hstack([part[first : first + runs] for part in known]).T
        record = 0
        for now in range(0, max(recipe.steps, 1), stride):
            until = min(now + stride, recipe.steps)
            record = advance(
                block, offsets, widths, recipe.lr, now, until,
                log.steps, record, log.values, log.first + first, runs,
            )  # fmt: skip
            yield (first + runs * until / max(recipe.steps, 1)) / len(starts)
        ends[first : first + runs] = block[at.p : at.state, :runs].T
    return ends


def _kernel(sizes: Sizes, optimizer: int, at: Layout, runs: int) -> tuple[int, Callable[..., int]]:
    """A number of lanes, and the function that advances a block of that many runs.

    It takes the block from step `now` to step `until`, copies its readings into the history
    at each recorded step on the way, and returns the index of the next record.
    """
    if IN_BROWSER:
        from lnnlib.training import traced

        return min(runs, LANES), traced.kernel(sizes, optimizer)
    from lnnlib.training import compiled

    lanes = LANES if at.best < LARGE_NETWORK else FEW_LANES
    lanes = 1 if runs == 1 and max(sizes) > 1 else lanes
    return lanes, compiled.kernel(sizes, optimizer, lanes)


def _aligned(rows: int, lanes: int) -> Array:
    """Zeros whose rows each start at a multiple of their own length, as vector loads expect."""
    raw = np.zeros((rows + 1) * lanes)
    skip = -raw.ctypes.data % (8 * lanes) // 8
    return raw[skip : skip + rows * lanes].reshape(rows, lanes)
