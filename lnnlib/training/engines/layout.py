"""How the fast engine lays runs out in SIMD vectors. It changes the speed, and never a bit."""

import math

from lnnlib.models.architecture import Architecture
from lnnlib.training.engines.kernel import Block, lanes_of
from lnnlib.training.engines.matrix import CACHED, LONG, SHORT
from lnnlib.training.recipe import Recipe

MOST_COPIES, FEW_COPIES = 5, 2  # few if they bring much data, which must stay in the cache
SMALL_LAYER = 24  # parameters; a larger layer has enough independent work of its own
BRIEF = 10**6  # steps of all the runs; with fewer, more code takes longer to compile than it saves

# Measured, in operations on a vector: lengthwise, what a row and a whole step cost beyond their
# entries; across runs, what an entry costs in a matrix that outgrows the cache.
PER_ROW, PER_STEP, PER_ENTRY = 2, 50, 2


def block_for(shape: Architecture, recipe: Recipe, runs: int) -> Block:
    """Small networks train several vectors at once, because each step is one chain of waits."""
    side, features, outputs = max(shape.sizes), shape.sizes[0], shape.sizes[-1]
    if side >= LONG and (runs == 1 or _quicker_lengthwise(shape, runs, lanes_of(recipe.dtype))):
        return Block.of(recipe.dtype, runs, lengthwise=True)
    lasting = runs * recipe.steps > BRIEF
    most = FEW_COPIES if recipe.batch_size else MOST_COPIES
    if features > SHORT:
        most = FEW_COPIES if lasting and features < LONG and not recipe.batch_size else 1
    first, *later = (at.end - at.weights for at in shape.slots[:2] + shape.slots[1:][-1:])
    copies = min(max(1, SMALL_LAYER // max([first // 2, *later, 1])), most)
    block = Block.of(recipe.dtype, runs, most_copies=copies)
    if lasting and SHORT < side < LONG and outputs == 1 and not recipe.batch_size:
        return block._replace(unrolled=side)
    return block


def _quicker_lengthwise(shape: Architecture, runs: int, lanes: int) -> bool:
    """Lengthwise, a short row's entries go one at a time, and so do those left over in a long."""
    parts = [(at.n_in if at.n_in > 1 else at.n_out, at.end - at.weights) for at in shape.slots]
    parts.append((shape.sizes[0], shape.sizes[0] ** 2))  # the variance
    along = PER_STEP + sum(
        count / length * (sum(divmod(length, SHORT)) + PER_ROW) if length >= LONG else count
        for length, count in parts
    )
    across = sum(count * (PER_ENTRY if length > CACHED else 1) for length, count in parts)
    return runs * along * math.ceil(SHORT / lanes) < math.ceil(runs / lanes) * across
