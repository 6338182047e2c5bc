"""Train one network."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lnnlib import checks
from lnnlib.data.dataset import Dataset
from lnnlib.jobs import finish
from lnnlib.models.layers import Layers, check_layers, flatten, sizes_of, unflatten
from lnnlib.models.line import Line
from lnnlib.models.starts import start
from lnnlib.training.engines import descend
from lnnlib.training.history import Log, RunHistory, recorded_steps
from lnnlib.training.moments import summarise
from lnnlib.training.recipe import Recipe
from lnnlib.training.status import explain, status_of
from lnnlib.training.step import SLOPE
from lnnlib.training.units import Units


@dataclass(frozen=True, eq=False)
class Run(Line):
    """A trained network: its line, its `layers`, its `history`, and how training ended.

    `status` is "converged" when its predictions are within 1% of y's standard deviation of
    the least-squares line's (in root mean square), "diverged" when its error blew up, and
    "unfinished" otherwise. `message` says the same in a sentence, with advice.
    """

    status: str
    message: str
    layers: Layers = field(repr=False)
    history: RunHistory = field(repr=False)


def train(
    x: Any,
    y: Any,
    depth: int | None = None,
    width: int | None = None,
    steps: int = 10_000,
    lr: float = 1e-3,
    init: Any = "default",
    optimizer: str = "gd",
    seed: int = 0,
    engine: str = "fast",
    *,
    trial: int = 0,
    test: tuple[Any, Any] | None = None,
    standardize: bool = False,
    batch_size: int | None = None,
    record: Any = None,
    record_layers: bool = False,
    progress: bool = True,
) -> Run:
    """Train a linear network on the mean squared error.

    Args:
        x: Inputs, (n,) or (n, features), as a list, array, pandas object or tensor.
        y: Targets, (n,) or (n, 1).
        depth: The number of layers. The default, 1, is linear regression.
        width: The number of units between layers; 1 by default.
        steps: How many times to update the parameters.
        lr: The step size.
        init: The name of a start (see `start`), or a list of (weights, biases) with weights
            of shape (out, in), which then sets the depth and width.
        optimizer: "gd", "momentum" (0.9) or "adam", with PyTorch's formulas.
        seed: Chooses the start, together with `trial`.
        engine: "fast" works on the data's moments. "torch" runs autograd on the rows.
        trial: Gives the start that `run_experiment` uses in this trial.
        test: A pair (x, y) to measure the test error on.
        standardize: Train on x and y scaled to mean 0 and sd 1. Everything given or
            returned stays in the original units.
        batch_size: Rows per step, for stochastic gradient descent on the "torch" engine.
        record: Record every so many steps (1 for all), or at a list of steps. By default
            about 100 are recorded.
        record_layers: Also record the layers.
        progress: Show a bar on long work, in a terminal or a notebook.
    """
    recipe = Recipe(steps, lr, optimizer, engine, batch_size, seed)
    data = _dataset(x, y, test)
    features = data.x_train.shape[1]
    units = Units.of(data.x_train, data.y_train) if standardize else None
    if isinstance(init, str):
        depth, width = (1 if size is None else size for size in (depth, width))
        layers = start(init, depth, width, features=features, seed=seed, trial=trial)
    else:
        layers = _given_start(init, depth, width, features)
        layers = units.standardised(layers) if units else layers
    problem = summarise(units.standardise(data) if units else data)

    sizes, flat = sizes_of(layers), flatten(layers)
    readings = SLOPE + features + (len(flat) if record_layers else 0)
    marks = recorded_steps(record, recipe.steps, readings)
    log = Log(marks, np.empty((readings, len(marks), 1)))
    (end,) = finish(descend(flat[None], problem, sizes, recipe, log), progress)

    layers, history = unflatten(end, sizes), RunHistory.of(log, sizes, tested=test is not None)
    status = status_of(history.train_mse[-1], problem).item()
    if units:
        with np.errstate(all="ignore"):  # a diverged run overflows
            layers, history = units.original(layers), units.original_history(history, problem.best)
    slope, intercept = history.slope[-1].copy(), float(history.intercept[-1])
    return Run(slope, intercept, status, explain(status, problem, sizes, recipe), layers, history)


def _dataset(x: Any, y: Any, test: Any) -> Dataset:
    x, y = checks.rows(x, y)
    if test is None:
        return Dataset(x, y, x[:0], y[:0])
    if not isinstance(test, tuple | list) or len(test) != 2:
        raise ValueError("test must be a pair (x, y)")
    x_test, y_test = checks.rows(test[0], test[1], ("test x", "test y"))
    if x_test.shape[1] != x.shape[1]:
        raise ValueError(f"test x has {x_test.shape[1]} features, but x has {x.shape[1]}")
    return Dataset(x, y, x_test, y_test)


def _given_start(init: Any, depth: int | None, width: int | None, features: int) -> Layers:
    layers = check_layers("init", init)
    inputs, *hidden, _ = sizes_of(layers)
    if inputs != features:
        raise ValueError(
            f"init, layer 1: weights of shape {layers[0][0].shape} take {inputs} inputs, "
            f"but x has {features} features"
        )
    if depth not in (None, len(layers)):
        raise ValueError(f"init has {len(layers)} layers, but depth is {depth}")
    if width is not None and set(hidden) - {width}:
        raise ValueError(f"init has hidden layers of width {hidden}, but width is {width}")
    return layers
