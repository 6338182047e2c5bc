"""How the fast engine lays runs out in SIMD vectors. It changes the speed, and never a bit."""

import math
from functools import partial

import numpy as np

from lnnlib.models.architecture import Architecture
from lnnlib.training.engines.kernel import Block, lanes_of
from lnnlib.training.engines.matrix import CACHED, LONG, SHORT
from lnnlib.training.recipe import Recipe

MOST_COPIES, MOST_BATCHED, MOST_WRITTEN_OUT = 5, 2, 3  # vectors side by side
CACHED_VECTORS = 512  # of the variance; more would crowd the rest out of the first cache
SMALL_LAYER = 24  # parameters; a larger layer has enough independent work of its own
BRIEF = 10**6  # steps of all the runs; with fewer, more code takes longer to compile than it saves

# Fitted to timings, in operations on a vector: what a step, a row, and an entry outside any whole
# vector cost lengthwise; an entry of the variance beside a parameter; and any entry across runs.
PER_STEP, PER_ROW, PER_LONE_ENTRY, PER_VARIANCE, ACROSS = 12, 2, 3, 0.75, 1.25
REGISTERS, SPILLED = 26, 1.5  # a row of sums that needs more of them is slower
KILOBYTES, SLOWDOWN = (40, 64, 512, 1024), (1, 2, 2, 8)  # as a block outgrows each cache


def block_for(shape: Architecture, recipe: Recipe, runs: int, same_data: bool) -> Block:
    """Small networks train several vectors at once, because each step is one chain of waits."""
    side, (features, *widths, outputs) = max(shape.sizes), shape.sizes
    shared = same_data and runs > 1 and features > SHORT and not recipe.batch_size
    if side >= LONG:
        across = Block(recipe.dtype, lanes_of(recipe.dtype), shared=shared)
        best = min([*Block.along_rows(recipe.dtype), across], key=partial(_cost, shape, runs))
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
        return math.ceil(runs / lanes) * (cost * ACROSS + PER_VARIANCE * shared)
    parts = [(at.n_in if at.n_in > 1 else at.n_out, at.end - at.weights) for at in shape.slots]
    rows = sum(count / length for length, count in parts if length >= LONG)
    lone = sum(
        count / length * (length % SHORT if length >= LONG else length) for length, count in parts
    )
    cost *= max(block.lanes / lanes, 1 / SHORT)
    cost *= SPILLED if min(features, LONG * SHORT) * block.lanes / lanes > REGISTERS else 1
    cost += PER_STEP + PER_ROW * rows + PER_LONE_ENTRY * lone * shape.sizes[-1]
    return math.ceil(runs / block.lanes) * cost
