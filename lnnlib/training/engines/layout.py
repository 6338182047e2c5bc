"""How the fast engine lays runs out in SIMD vectors. It changes the speed, and never a bit."""

import math
from functools import partial

import numpy as np

from lnnlib.checks import Array
from lnnlib.models.architecture import Architecture
from lnnlib.training.engines.kernel import Block, lanes_of
from lnnlib.training.engines.loops import LONG, SHORT
from lnnlib.training.engines.matrix import CACHED
from lnnlib.training.engines.network import all_alike
from lnnlib.training.recipe import Recipe

MOST_COPIES, MOST_BATCHED, MOST_WRITTEN_OUT = 5, 2, 3  # vectors side by side
CACHED_VECTORS = 512  # of the variance; more would crowd the rest out of the first cache
SMALL_LAYER = 24  # parameters; a larger layer has enough independent work of its own
BRIEF = 10**6  # steps of all the runs; with fewer, more code takes longer to compile than it saves

# Fitted to timings, in operations on a vector. Lengthwise: what a step, a row, and an entry outside
# any whole vector cost. Beside a parameter: an entry of the variance, and one that runs share.
PER_STEP, PER_ROW, PER_LONE_ENTRY = 12, 2, 3
PER_VARIANCE, PER_SHARED = 0.75, 0.6
ACROSS = 1.25  # how much slower the same work is across runs
REGISTERS, SPILLED = 26, 1.5  # a row of sums that needs more of them is slower
KILOBYTES, SLOWDOWN = (40, 64, 512, 1024), (1, 2, 3, 8)  # as a block outgrows each cache


def block_for(shape: Architecture, recipe: Recipe, runs: int, variance: Array) -> Block:
    """Small networks train several vectors at once, because each step is one chain of waits."""
    side, (features, *widths, outputs) = max(shape.sizes), shape.sizes
    shared = recipe.can_share_x and features > SHORT and runs > 1 and all_alike(variance)
    if side >= LONG:
        across = Block(recipe.dtype, lanes_of(recipe.dtype), shared=shared)
        best = min(
            [*Block.along_rows(recipe.dtype, shared), across], key=partial(_cost, shape, runs)
        )
        if best.lengthwise:
            return best
    lasting = runs * recipe.steps > BRIEF and not recipe.batch_size
    most = MOST_BATCHED if recipe.batch_size else MOST_COPIES
    if features > SHORT:
        most = min(CACHED_VECTORS // features**2, MOST_WRITTEN_OUT) if lasting else 1
    first, *later = (at.end - at.weights for at in shape.slots[:2] + shape.slots[1:][-1:])
    small = SMALL_LAYER * (2 if recipe.optimizer == "adam" else 1)  # it also waits on division
    copies = min(small // max([first // 2, *later, 1]), most)
    block = Block.of(recipe.dtype, runs, most_copies=max(1, copies))._replace(shared=shared)
    if lasting and SHORT < side <= CACHED and max(widths, default=0) < LONG and outputs == 1:
        return block._replace(unrolled=side)
    return block


def _cost(shape: Architecture, runs: int, block: Block) -> float:
    """Runs in one block share its waits, and its work on single entries, but also the cache."""
    features, lanes = shape.sizes[0], lanes_of(block.dtype)
    own, shared = (0, features**2) if block.shared else (features**2, 0)
    kilobytes = (shape.count + own) * block.lanes * np.dtype(block.dtype).itemsize / 1024
    cost = (shape.count + PER_VARIANCE * own) * np.interp(kilobytes, KILOBYTES, SLOWDOWN)
    if not block.lengthwise:
        return math.ceil(runs / lanes) * (cost * ACROSS + PER_SHARED * shared)
    if own and min(features, LONG * SHORT) * block.lanes / lanes > REGISTERS:
        cost *= SPILLED
    cost += shared * (PER_SHARED / 2 + PER_SHARED / block.lanes)  # its sums, and its loads
    cost = cost * max(block.lanes / lanes, 1 / SHORT) + _waits(shape)
    return math.ceil(runs / block.lanes) * cost


def _waits(shape: Architecture) -> float:
    """Lengthwise, a short row's entries go one at a time, and so do those left over in a long."""
    waits: float = PER_STEP
    for at in shape.slots:
        length, count = at.n_in if at.n_in > 1 else at.n_out, at.end - at.weights
        row, lone = (PER_ROW, length % SHORT) if length >= LONG else (0, length)
        waits += count / length * (row + PER_LONE_ENTRY * lone * shape.sizes[-1])
    return waits
