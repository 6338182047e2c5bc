"""How much of one core's floating-point peak the step reaches.

A large matrix product stands for the peak. It fuses each multiplication with an addition. The
step does not, so that its bits are the same everywhere, and on many processors that halves
what it can reach.
"""

from collections.abc import Iterator

import numpy as np
from lnnlib.training.memory import layout
from lnnlib.training.step import GD, step
from lnnlib.training.traced import Symbol
from threadpoolctl import threadpool_limits

from benchmarks.report import Row, figure
from benchmarks.timing import best_time
from lnnlib import run_experiment
from lnnlib.models.layers import Sizes, layer_sizes

RUNS, OPERATIONS = 16, 3e9  # enough work that making the data does not count


def rows() -> Iterator[Row]:
    peak = _peak()
    for depth, width in (10, 1), (4, 16), (4, 64):
        rate = _rate(depth, width)
        yield Row(
            f"The step on one core, depth {depth}, width {width}",
            f"{figure(rate / 1e9)} GFLOP/s",
            f"A large matrix product: {figure(peak / 1e9)} GFLOP/s",
            f"{rate / peak:.0%}",
        )


def _peak(n: int = 2_000) -> float:
    matrix, other, product = np.random.default_rng(0).random((3, n, n))
    with threadpool_limits(1):
        seconds, _ = best_time(lambda: np.matmul(matrix, other, out=product), 3)
    return 2 * n**3 / seconds


def _rate(depth: int, width: int) -> float:
    each_step = RUNS * _operations(layer_sizes(1, depth, width))
    steps = round(OPERATIONS / each_step)
    # With a step size of 0 the arithmetic is the same, and no number drifts into subnormals.
    seconds, _ = best_time(
        lambda: run_experiment(depth, 0.1, RUNS, steps, 0, width=width, threads=1, progress=False)
    )
    return steps * each_step / seconds


def _operations(sizes: Sizes) -> int:
    """Count one step's additions and multiplications, by running it on symbols."""
    lines: list[str] = []
    p, delta, h, moments = ([Symbol("x", lines)] * layout(sizes, GD).end for _ in range(4))
    step(p, [], delta, h, moments, sizes, GD, 0.0)
    return len(lines)
