"""Train one network."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from lnnlib import checks
from lnnlib.data import arrays
from lnnlib.data.dataset import Dataset, lean
from lnnlib.jobs import finish
from lnnlib.models.layers import Layers
from lnnlib.models.line import plain
from lnnlib.options import takes
from lnnlib.results.run import Run
from lnnlib.training.advice import Attempt
from lnnlib.training.curvature import sharpness
from lnnlib.training.given import Given
from lnnlib.training.history import RunHistory
from lnnlib.training.recipe import Recipe, TrainingOptions
from lnnlib.training.status import Ending

POSITIONAL = "depth", "width", "steps", "lr", "init", "optimizer", "seed", "engine"


@takes(TrainingOptions, POSITIONAL)
def train(
    x: Any,
    y: Any,
    *_: Any,
    depth: int | None = None,
    trial: int = 0,
    test: tuple[Any, Any] | None = None,
    standardize: bool = False,
    record: Any = None,
    record_layers: bool = False,
    progress: bool = True,
    **options: Unpack[TrainingOptions],
) -> Run:
    """Train a linear network on the mean squared error.

    Args:
        x: Inputs, (n,) or (n, features), as a list, array, pandas object or tensor.
        y: Targets, (n,) or (n, outputs). pandas rows and columns are matched by their labels.
        depth: The number of layers. The default, 1, is linear regression.
        trial: Gives the start that `run_experiment` uses in this trial.
        test: A pair (x, y) to measure the test error on.
        standardize: Train on x and y scaled to mean 0 and sd 1. Layers that are given, and all
            that is returned, stay in the original units.
        record: Record every so many steps (1 for all), or at a list of steps. By default
            about 100 are recorded.
        record_layers: Also record the layers.
        progress: Show a bar on long work, in a terminal or a notebook.
    """
    recipe, labels = _recipe(dict(options)), (arrays.columns_of(x), arrays.columns_of(y))
    depth, trial = recipe.depth(depth), checks.whole("trial", trial, 0)
    data = Given.of(_dataset(x, y, test, labels), recipe, standardize, arrays.precision(x))
    record = list(record) if hasattr(record, "__next__") else record
    job = data.fit([depth], range(trial, trial + 1), recipe, record, bool(record_layers))
    fitted, shape = finish(job, progress), recipe.architecture(depth, *data.original.sizes)

    def layers(flat: Any) -> Layers:
        return data.units.original(shape.unflatten(flat)) if data.units else shape.unflatten(flat)

    run, slope, intercept = fitted.runs.at(depth=depth, start=trial), fitted.slope, fitted.intercept
    history = RunHistory(
        run.history.steps,
        run.history.train_mse,
        run.history.test_mse,
        data.measure(fitted)[2][0, 0] if data.units else run.history.deviation,
        lean(slope[0, 0], axis=1),
        lean(intercept[0, 0, ..., 0]),
        layers(fitted.parameters) if record_layers else [],
        partial(sharpness, shape, fitted.parameters, data.problem.moments, recipe.weight_decay),
    )
    return Run(
        *plain(slope[0, 0, -1].copy(), intercept[0, 0, -1].copy()),
        layers(fitted.parameters[-1].astype(recipe.dtype)),
        history,
        Attempt(data, depth, trial, recipe, record),
        Ending(run.endings),
        bool(run.unstable),
        labels=labels,
    )


def _recipe(options: dict[str, Any]) -> Recipe:
    """A given start brings its own width, which must agree with one that is asked for."""
    width = options.pop("width", None)
    recipe = Recipe(**options) if width is None else Recipe(**options, width=width)
    if isinstance(recipe.init, list) and not recipe.diagonal:
        hidden = [len(biases) for _, biases in recipe.init[:-1]]
        if width is not None and set(hidden) - {width}:
            raise ValueError(f"init has hidden layers of width {hidden}, but width is {width}")
        return replace(recipe, width=min(hidden, default=1))
    return recipe


def _dataset(x: Any, y: Any, test: Any, labels: Any) -> Dataset:
    x, y = arrays.rows(x, y)
    if test is None:
        return Dataset(x, y, x[:0], y[:0])
    if not isinstance(test, tuple | list) or len(test) != 2:
        raise ValueError("test must be a pair (x, y)")
    names = "test x", "test y"
    x_test, y_test = map(arrays.in_order, names, test, labels)
    x_test, y_test = arrays.rows(x_test, y_test, names)
    for name, what, rows, own in ("x", "features", x_test, x), ("y", "outputs", y_test, y):
        if rows.shape[1] != own.shape[1]:
            raise ValueError(
                f"test {name} has {rows.shape[1]} {what}, but {name} has {own.shape[1]}"
            )
    return Dataset(x, y, x_test, y_test)
