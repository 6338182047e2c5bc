"""The paper's experiment on your own data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.data.dataset import Dataset, split
from lnnlib.data.published import PAPER_DEPTHS
from lnnlib.experiments.report import report
from lnnlib.jobs import Job, cores, finish, together
from lnnlib.models.layers import check_depth, layer_sizes
from lnnlib.models.regression import Fit, least_squares
from lnnlib.models.starts import STARTS, draw_starts
from lnnlib.training.engines import descend
from lnnlib.training.history import History, Log, recorded_steps
from lnnlib.training.moments import MAX_FEATURES, Problem, largest_stable_step, summarise
from lnnlib.training.recipe import Recipe
from lnnlib.training.status import status_of
from lnnlib.training.step import INTERCEPT, MEAN_Y, SLOPE, VAR_Y
from lnnlib.training.units import Units

FEWEST_ROWS_TO_SPLIT = 10
SHARE_OF_STABLE_STEP = 0.02  # deep networks curve more sharply than the line that sets the limit
MAX_STARTS = 10_000


@dataclass(frozen=True, eq=False)
class Comparison:
    """The results of `compare`, in the data's own units. Printing it gives a report.

    `line` is the exact least-squares line on all the rows. `status`, `train_mse` and
    `test_mse` are [depth, start]. `best_train_mse` and `best_test_mse` belong to the
    least-squares line of the training rows, which is what the networks aim for. With no
    rows held out, the test errors are None. D in `history` is in standardised units.
    `ends` holds each network's last slopes and intercept, whatever its status.
    """

    line: Fit
    names: tuple[str, ...]
    target: str
    depths: tuple[int, ...]
    recipe: Recipe
    test_rows: int
    best_train_mse: float
    best_test_mse: float | None
    status: Any = field(repr=False)
    history: History = field(repr=False)
    ends: tuple[Array, Array] = field(repr=False)
    x: Array = field(repr=False)
    y: Array = field(repr=False)

    @property
    def slope(self) -> Array:
        return self.line.slope

    @property
    def intercept(self) -> float:
        return self.line.intercept

    @property
    def train_mse(self) -> Array:
        return self.history.train_mse[..., -1]

    @property
    def test_mse(self) -> Array | None:
        return self.history.test_mse[..., -1] if self.test_rows else None

    @property
    def converged(self) -> Any:
        return self.status == "converged"

    def __str__(self) -> str:
        return report(self)


def compare(
    x: Any,
    y: Any,
    depths: Iterable[int] | int = PAPER_DEPTHS,
    *,
    progress: bool = True,
    **options: Any,
) -> Comparison:
    """Fit the exact line, then see how often networks of each depth reach it.

    A fifth of the rows is held out for testing. The networks train on columns standardised
    with the training rows alone, so units do not matter.

    Args:
        x: Inputs, (n,) or (n, features).
        y: Targets, (n,) or (n, 1).
        depths: The depths to try.
        progress: Show a bar on long work, in a terminal or a notebook.
        **options: `starts` (32 random starts for each depth), `test_share` (0.2), `names`
            (of x's columns) and `target` (y's name); and `steps`, `lr`, `width`, `init`,
            `optimizer` and `seed` as for `train`. By default `lr` is a fiftieth of linear
            regression's largest stable step, and is halved until no run diverges.
    """
    return finish(comparing(x, y, depths, **options), progress)


def comparing(
    x: Any,
    y: Any,
    depths: Any = PAPER_DEPTHS,
    *,
    starts: int = 32,
    steps: int = 10_000,
    lr: float | None = None,
    width: int = 1,
    init: str = "default",
    optimizer: str = "gd",
    seed: int = 0,
    test_share: float = 0.2,
    names: Sequence[str] | None = None,
    target: str | None = None,
) -> Job[Comparison]:
    """`compare` as a job that can be watched and stopped."""
    names = getattr(x, "columns", None) if names is None else names
    target = str(target or getattr(y, "name", None) or "y")
    x, y = checks.rows(x, y)
    features = checks.whole("the number of features in x", x.shape[1], most=MAX_FEATURES)
    names = _names(names, features)
    depths = checks.several("depths", depths, check_depth)
    shapes = [layer_sizes(features, depth, width) for depth in depths]
    trials = range(checks.whole("starts", starts, most=MAX_STARTS))
    recipe = Recipe(steps, 0 if lr is None else lr, optimizer, seed=seed)
    checks.one_of("init", init, STARTS)

    data = split(x, y, test_share, seed)
    if len(y) < FEWEST_ROWS_TO_SPLIT or len(data.y_train) <= features + 1:
        data = Dataset(x, y, x[:0], y[:0])
    units = Units.of(data.x_train, data.y_train)
    data = units.standardise(data)
    problem = _repeated(summarise(data), len(trials))
    if lr is None:
        recipe = replace(recipe, lr=SHARE_OF_STABLE_STEP * largest_stable_step(data.x_train))

    marks = recorded_steps(None, recipe.steps, (SLOPE + features) * len(depths) * len(trials))
    values = np.empty((len(depths), SLOPE + features, len(marks), len(trials)))

    def fit(index: int) -> Job[Array]:
        begin = draw_starts(init, shapes[index], recipe.seed, trials)
        return (
            yield from descend(begin, problem, shapes[index], recipe, Log(marks, values[index]))
        )

    while True:
        yield from together([fit(index) for index in range(len(depths))], cores())
        status = status_of(values[:, 0, -1], problem)
        if lr is not None or "diverged" not in status:
            break
        recipe = replace(recipe, lr=recipe.lr / 2)

    train_mse, test_mse, deviation = values[:, :INTERCEPT].transpose(1, 0, 3, 2)
    variance, held_out = units.y_spread**2, len(data.y_test)
    with np.errstate(all="ignore"):  # a diverged run overflows
        ends = units.original_lines(values[:, SLOPE:, -1].mT, values[:, INTERCEPT, -1])
        history = History(marks, train_mse * variance, test_mse * variance, deviation)
    best_train, best_test = (
        float(part[0, VAR_Y] + part[0, MEAN_Y] ** 2) * variance
        for part in (problem.train, problem.test)
    )
    return Comparison(
        least_squares(x, y), names, target, depths, recipe, held_out,
        best_train, best_test if held_out else None, status, history, ends, x, y,
    )  # fmt: skip


def _names(names: Any, features: int) -> tuple[str, ...]:
    if names is None:
        return ("x",) if features == 1 else tuple(f"x{j + 1}" for j in range(features))
    if len(names) != features:
        raise ValueError(f"names has {len(names)} entries, but x has {features} features")
    return tuple(map(str, names))


def _repeated(problem: Problem, runs: int) -> Problem:
    parts = problem.moments, problem.best, problem.train, problem.test
    return Problem(problem.data, *(np.broadcast_to(part, (runs, part.shape[1])) for part in parts))
