"""The paper's experiment: many depths, noise levels and trials."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.data.published import PAPER_DEPTHS, PAPER_NOISE
from lnnlib.experiments.design import Design, design
from lnnlib.experiments.results import Experiment
from lnnlib.jobs import Job, cores, finish, one_blas_thread, part, together
from lnnlib.models.layers import count_parameters, layer_sizes
from lnnlib.models.starts import draw_starts
from lnnlib.training.engines import descend
from lnnlib.training.fast import LANES
from lnnlib.training.history import History, Log, recorded_steps
from lnnlib.training.moments import summarise

NUMBERS_PER_PIECE = 2**20


def run_experiment(
    depths: Iterable[int] | int = PAPER_DEPTHS,
    noise: Iterable[float] | float = PAPER_NOISE,
    trials: int = 100,
    steps: int = 10_000,
    lr: float = 1e-3,
    seed: int = 0,
    *,
    record: Any = None,
    threads: int | None = None,
    progress: bool = True,
    **options: Any,
) -> Experiment:
    """Train a network for each depth, noise level and trial. The defaults are the paper's.

    A run depends on the seed, its own settings and its trial number, and on nothing else.
    Within a trial, every depth sees the same rows, and every noise level the same draws.

    Args:
        record: As for `train`. The default history is thinned further when runs are many.
        threads: How many to use; all cores by default.
        progress: Show a bar on long work, in a terminal or a notebook.
        **options: `width`, `init`, `optimizer`, `engine` and `batch_size` as for `train`;
            `features` and `correlation` as for `synthetic`; and `first_trial`, the number
            of the first trial.
    """
    plan = design(depths, noise, trials, steps, lr, seed, **options)
    return finish(conduct(plan, record, threads), progress)


def conduct(plan: Design, record: Any = None, threads: int | None = None) -> Job[Experiment]:
    """`run_experiment` as a job that can be watched and stopped."""
    shape = len(plan.depths), len(plan.trials), len(plan.noise)
    marks = recorded_steps(record, plan.recipe.steps, 3 * math.prod(shape))
    values = np.empty((shape[0], 3, len(marks), shape[1] * shape[2]))
    threads = cores() if threads is None else checks.whole("threads", threads)
    threads = 1 if plan.recipe.engine == "torch" else threads  # torch has threads of its own
    pieces = [_piece(plan, trials, marks, values) for trials in _divide(plan, threads)]
    with one_blas_thread():
        yield from together(pieces, threads)
    errors = values.reshape(*values.shape[:-1], *shape[1:]).transpose(1, 0, 4, 3, 2)
    return Experiment(plan, History(marks, *errors))


def _divide(plan: Design, threads: int) -> list[range]:
    """Ranges of trials that fill whole SIMD blocks, fit in memory and occupy every thread."""
    sizes = layer_sizes(plan.generator.features, max(plan.depths), plan.width)
    numbers = plan.generator.numbers + len(plan.noise) * (count_parameters(sizes) + 1_000)
    pieces = threads * math.ceil(len(plan.trials) * numbers / NUMBERS_PER_PIECE / threads)
    unit = LANES // math.gcd(LANES, len(plan.noise))
    size = unit * math.ceil(len(plan.trials) / pieces / unit)
    return [plan.trials[first : first + size] for first in range(0, len(plan.trials), size)]


def _piece(plan: Design, trials: range, marks: Any, values: Array) -> Job[None]:
    """Train every depth and noise level for some of the trials."""
    seed, levels, done = plan.recipe.seed, len(plan.noise), 0
    problem = summarise(plan.generator.draw(plan.noise, seed, trials))
    for depth, its_values in zip(plan.depths, values, strict=True):
        sizes = layer_sizes(plan.generator.features, depth, plan.width)
        starts = draw_starts(plan.init, sizes, seed, trials).repeat(levels, axis=0)
        log = Log(marks, its_values, (trials.start - plan.trials.start) * levels)
        job = descend(starts, problem, sizes, plan.recipe, log)
        yield from part(job, done, sum(plan.depths), depth)
        done += depth
