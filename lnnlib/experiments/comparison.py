"""The paper's experiment on your own data."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Unpack

import numpy as np

from lnnlib import checks
from lnnlib.data import arrays
from lnnlib.data.dataset import Dataset, lean, shuffled
from lnnlib.data.generator import check_columns
from lnnlib.experiments.design import DepthOptions
from lnnlib.jobs import Job, finish, helpers
from lnnlib.models.regression import best_line
from lnnlib.options import Option, among, checked, takes
from lnnlib.results.comparison import Comparison
from lnnlib.training.fit import Fitted
from lnnlib.training.given import Given
from lnnlib.training.problem import regression_curvature
from lnnlib.training.recipe import Recipe, TrainingOptions

FEWEST_ROWS_TO_SPLIT = 10
SHARE_OF_STABLE_STEP = 0.02  # deep networks curve more sharply than the line that sets the limit
MOST_HALVINGS = 30


class CompareOptions(DepthOptions, TrainingOptions, total=False):
    starts: Annotated[
        int, Option(32, partial(checks.whole, most=10_000), "Random starts for each depth.")
    ]
    test_share: Annotated[
        float,
        Option(0.2, partial(checks.non_negative, below=1), "The share of rows to hold out."),
    ]


@takes(CompareOptions, ["depths"], lr=None)
def compare(
    x: Any,
    y: Any,
    *_: Any,
    names: Sequence[str] | None = None,
    target: str | Sequence[str] | None = None,
    progress: bool = True,
    **options: Unpack[CompareOptions],
) -> Comparison:
    """Fit the exact line, then see how often networks of each depth reach it.

    The networks train on columns standardised with the training rows alone, so units do not
    matter. By default `lr` is a fiftieth of linear regression's largest stable step, and is halved
    until no run diverges, at most 30 times.

    Args:
        x: Inputs, (n,) or (n, features).
        y: Targets, (n,) or (n, outputs). pandas rows are matched by their labels.
        names: The names of x's columns.
        target: y's name, or its columns' names.
        progress: Show a bar on long work, in a terminal or a notebook.
    """
    return finish(comparing(x, y, names=names, target=target, **options), progress)


def comparing(
    x: Any,
    y: Any,
    *depths: Any,
    names: Any = None,
    target: Any = None,
    lr: Any = None,
    **options: Any,
) -> Job[Comparison]:
    """`compare` as a job that can be watched and stopped."""
    settings = checked(CompareOptions, dict(zip(["depths"], depths, strict=False)) | options)
    recipe = Recipe(**among(TrainingOptions, settings) | {"lr": 0 if lr is None else lr})
    labels, own_name = (arrays.columns_of(x), arrays.columns_of(y)), getattr(y, "name", None)
    precision, (x, y) = arrays.precision(x), arrays.rows(x, y)
    check_columns("the number of features in x", x.shape[1])
    names = _names("names", labels[0] if names is None else names, "x", x.shape[1])
    targets = _names("target", target or labels[1] or own_name, "y", y.shape[1])

    tested = _test_rows(x, settings["test_share"])
    with helpers() as begin:
        exact = begin(best_line, x, y, recipe.bias, precision)
        data = Given.of(_split(x, y, tested, recipe.seed), recipe, True, precision)
    x_mean, _, variance, _ = data.problem.moments
    (curvatures,) = regression_curvature(x_mean, variance, recipe.bias)
    if lr is None:  # J is a mean over the outputs, so each one's step is that much shorter
        recipe = replace(recipe, lr=SHARE_OF_STABLE_STEP * y.shape[1] / (curvatures[-1] or 1))
    train = partial(data.fit, settings["depths"], range(settings["starts"]))
    recipe, fitted = yield from _stably(train, recipe, MOST_HALVINGS if lr is None else 0)

    goal = data.original.goal
    best_train, best_test, _ = (error.item() for error in goal.measure(goal.slope, goal.intercept))
    ends = lean(fitted.slope[:, :, -1], axis=-2), lean(fitted.intercept[:, :, -1, :, 0])
    seen = curvatures[curvatures > 1e-12 * curvatures[-1]]
    return Comparison(
        **vars(fitted.runs),
        line=replace(exact(), labels=labels),
        names=names,
        targets=targets,
        recipe=recipe,
        test_rows=tested,
        best_train_mse=best_train,
        best_test_mse=best_test if tested else None,
        ends=ends,
        x=x,
        y=lean(y),
        test_share=settings["test_share"],
        condition=float(seen.max(initial=1) / seen.min(initial=1)),
        chose_step=lr is None,
    )


def _stably(train: Any, recipe: Recipe, halvings: int) -> Job[tuple[Recipe, Fitted]]:
    """Halve the step until no run diverges. If that fails, the first try shows the most."""
    first = tried = recipe, (yield from train(recipe))
    hopeless = np.isinf(first[1].runs.history.train_mse[..., 0]).any()
    for _ in range(0 if hopeless else halvings):
        if tried[1].runs.diverged.any():
            recipe = replace(recipe, lr=recipe.lr / 2)
            tried = recipe, (yield from train(recipe))
    return first if tried[1].runs.diverged.any() else tried


def _test_rows(x: Any, share: float) -> int:
    count = int(share * len(x))
    return count if len(x) >= FEWEST_ROWS_TO_SPLIT and len(x) - count > x.shape[1] + 1 else 0


def _split(x: Any, y: Any, count: int, seed: int) -> Dataset:
    """The rows of `split`, but in their own order and by columns, which is quicker."""
    held_out = np.zeros(len(x), bool)
    held_out[shuffled(len(x), seed)[:count]] = True
    return Dataset(
        *(part.T.compress(rows, axis=1).T for rows in (~held_out, held_out) for part in (x, y))
    )


def _names(option: str, names: Any, letter: str, count: int) -> tuple[str, ...]:
    if names is None:
        return (letter,) if count == 1 else tuple(f"{letter}{j + 1}" for j in range(count))
    names = [names] if np.ndim(names) == 0 else names
    if len(names) != count:
        raise ValueError(f"{option} has {len(names)} entries, but {letter} has {count} columns")
    return tuple(map(str, names))
