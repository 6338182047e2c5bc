"""The paper's experiment: many depths, noise levels and trials."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.analysis import statistics
from lnnlib.analysis.wording import Rows, as_text, cell, model_name
from lnnlib.checks import Array
from lnnlib.data.generator import Generator, noise_level
from lnnlib.data.published import PAPER_DEPTHS, PAPER_NOISE
from lnnlib.jobs import Job, cores, finish, one_blas_thread, part, together
from lnnlib.models.layers import check_depth, count_parameters, layer_sizes
from lnnlib.models.starts import STARTS, draw_starts
from lnnlib.training.engines import descend
from lnnlib.training.fast import LANES
from lnnlib.training.history import History, Log, recorded_steps
from lnnlib.training.moments import summarise
from lnnlib.training.recipe import Recipe
from lnnlib.training.status import CLOSE_ENOUGH, divergence, label

NUMBERS_PER_PIECE = 2**20


@dataclass(frozen=True)
class Design:
    """Everything that decides an experiment's results, checked once."""

    depths: tuple[int, ...]
    noise: tuple[float, ...]
    trials: range
    width: int
    init: str
    generator: Generator
    recipe: Recipe


@dataclass(frozen=True, eq=False)
class Experiment:
    """The results of `run_experiment`. Each array is [depth, noise, trial].

    The arrays in `history` have one more axis, for its `steps`. A run that diverged has
    infinite errors, so a plain mean over it is infinite too.
    """

    design: Design
    history: History = field(repr=False)

    @property
    def depths(self) -> tuple[int, ...]:
        return self.design.depths

    @property
    def noise(self) -> tuple[float, ...]:
        return self.design.noise

    @property
    def train_mse(self) -> Array:
        """The training error at the last step."""
        return self.history.train_mse[..., -1]

    @property
    def test_mse(self) -> Array:
        """The test error at the last step."""
        return self.history.test_mse[..., -1]

    @property
    def deviation(self) -> Array:
        """The paper's D at the last step."""
        return self.history.deviation[..., -1]

    @property
    def converged(self) -> Any:
        """Whether D < 0.01, which suits the synthetic data because their scale is 1."""
        return self.deviation < CLOSE_ENOUGH

    @property
    def diverged(self) -> Any:
        """Whether the run blew up."""
        return np.isinf(self.train_mse)

    @property
    def status(self) -> Any:
        """The word "converged", "unfinished" or "diverged" for each run."""
        return label(self.converged, self.train_mse)

    def table(self) -> Rows:
        """The paper's Table 1: the mean ± sd of test MSE, by model and noise level."""
        cells = np.vectorize(cell, otypes=[object])(*statistics.summarise(self.test_mse))
        body = [[model_name(depth), *row] for depth, row in zip(self.depths, cells, strict=True)]
        return [["Model", *(f"β = {level:g}" for level in self.noise)], *body]

    def __str__(self) -> str:
        trials, steps = len(self.design.trials), self.design.recipe.steps
        title = f"Test MSE after {steps:,} steps: mean ± sd of {trials:,} trials"
        return "\n\n".join(filter(None, [title, as_text(self.table()), self.message]))

    @property
    def message(self) -> str:
        """Why runs diverged and what to do about it, or "" if none did."""
        if not self.diverged.any():
            return ""
        plan, index = self.design, np.argwhere(self.diverged)[0, -1]
        data = plan.generator.draw(plan.noise, plan.recipe.seed, plan.trials[index : index + 1])
        advice = divergence(data.x_train[0, 0], max(self.depths), plan.recipe.lr)
        return f"{self.diverged.sum():,} of {self.diverged.size:,} runs diverged: {advice}"

    def columns(self) -> dict[str, Any]:
        """A tidy table with one row a run, which `pandas.DataFrame` accepts."""
        depth, noise, trial = np.meshgrid(
            self.depths, self.noise, self.design.trials, indexing="ij"
        )
        results = ("train_mse", "test_mse", "deviation", "status")
        table = {"depth": depth, "noise": noise, "trial": trial}
        table |= {name: getattr(self, name) for name in results}
        return {name: values.ravel() for name, values in table.items()}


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


def design(
    depths: Any = PAPER_DEPTHS,
    noise: Any = PAPER_NOISE,
    trials: int = 100,
    steps: int = 10_000,
    lr: float = 1e-3,
    seed: int = 0,
    *,
    width: int = 1,
    init: str = "default",
    optimizer: str = "gd",
    engine: str = "fast",
    batch_size: int | None = None,
    features: int = 1,
    correlation: float = 0.0,
    first_trial: int = 0,
) -> Design:
    """Check `run_experiment`'s settings, and gather them."""
    first = checks.whole("first_trial", first_trial, 0)
    depths = checks.several("depths", depths, check_depth)
    layer_sizes(features, max(depths), width)
    return Design(
        depths,
        checks.several("noise", noise, noise_level),
        range(first, first + checks.whole("trials", trials)),
        checks.whole("width", width),
        checks.one_of("init", init, STARTS),
        Generator(features, correlation),
        Recipe(steps, lr, optimizer, engine, batch_size, seed),
    )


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
