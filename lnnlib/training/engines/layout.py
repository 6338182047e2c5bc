"""How the fast engine lays runs out in SIMD vectors. It changes the speed, and never a bit."""

from lnnlib.models.architecture import Architecture
from lnnlib.training.engines.kernel import Block
from lnnlib.training.engines.matrix import LONG, SHORT
from lnnlib.training.recipe import Recipe

MOST_COPIES, FEW_COPIES = 6, 2  # few if they bring much data, which must stay in the cache
SMALL_LAYER = 24  # parameters; a larger layer has enough independent work of its own
BRIEF = 10**6  # steps of all the runs; with many features, a copy takes as long to compile
LARGE_SIDE = 24  # a vector of runs with such a matrix outgrows the processor's first cache


def block_for(shape: Architecture, recipe: Recipe, runs: int) -> Block:
    """Small networks train several vectors at once, because each step is one chain of waits."""
    first, *later = (at.end - at.weights for at in shape.slots[:2] + shape.slots[1:][-1:])
    most = FEW_COPIES if recipe.batch_size else MOST_COPIES
    if shape.sizes[0] > SHORT:
        most = FEW_COPIES if runs * recipe.steps > BRIEF else 1
    copies = min(max(1, SMALL_LAYER // max([first // 2, *later, 1])), most)
    side = max(shape.sizes)
    lengthwise = side >= LONG if runs == 1 else side >= LARGE_SIDE and _mostly_long(shape)
    return Block.of(recipe.dtype, runs, lengthwise, copies)


def _mostly_long(shape: Architecture) -> bool:
    """Whether little of the work is in short rows, where a lengthwise vector holds one number."""
    features, outputs = shape.sizes[0], shape.sizes[-1]
    rows = [(at.n_in if at.n_in > 1 else at.n_out, at.end - at.weights) for at in shape.slots]
    short = sum(count for length, count in [*rows, (features, features**2)] if length < LONG)
    return 16 * outputs * short < shape.work()
