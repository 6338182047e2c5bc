"""The reference engine: PyTorch's autograd and optimisers, on the raw rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import Job
from lnnlib.models.layers import Sizes, flatten, unflatten
from lnnlib.models.network import torch
from lnnlib.training.history import Log
from lnnlib.training.moments import Problem
from lnnlib.training.recipe import Recipe


def descend(starts: Array, problem: Problem, sizes: Sizes, recipe: Recipe, log: Log) -> Job[Array]:
    """Train each row of `starts` on its own data set, and return the final parameters."""
    data, runs = problem.data, len(starts)
    train = _stack(data.x_train, data.y_train, runs)
    test = _stack(data.x_test, data.y_test, runs) if data.y_test.size else train
    layers = [
        [torch.tensor(a, requires_grad=True) for a in pair] for pair in unflatten(starts, sizes)
    ]
    optimizer = _optimizer([part for layer in layers for part in layer], recipe)
    batches, record = _batches(*train, recipe), 0

    def parameters() -> Array:
        return flatten([(w.numpy(force=True), b.numpy(force=True)) for w, b in layers])

    for now in range(recipe.steps + 1):
        if now == log.steps[record]:
            values = np.hstack([_readings(layers, train, test, problem.best), parameters()])
            log.values[:, record, log.first : log.first + runs] = values.T[: len(log.values)]
            record += 1
        if now < recipe.steps:
            optimizer.zero_grad()
            with torch.enable_grad():
                # The runs share no parameter, so the sum of their losses trains each on its own.
                _mse(layers, *next(batches)).sum().backward()
            optimizer.step()
            yield now / recipe.steps
    return parameters()


def _stack(x: Array, y: Array, runs: int) -> tuple[torch.Tensor, torch.Tensor]:
    """x as [run, feature, row] and y as [run, 1, row]."""
    columns = np.broadcast_to(x, (*y.shape, x.shape[-1])).reshape(runs, *x.shape[-2:]).mT
    return torch.tensor(columns.copy()), torch.tensor(y.reshape(runs, 1, -1).copy())


def _mse(layers: Any, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    for weights, biases in layers:
        x = (weights * x if weights.shape[-1] == 1 else weights @ x) + biases[..., None]
    return (x - y).square().mean(dim=(1, 2))


@torch.no_grad()
def _readings(layers: Any, train: Any, test: Any, best: Array) -> Array:
    slope, intercept = layers[-1]
    for weights, biases in reversed(layers[:-1]):
        slope, intercept = slope @ weights, intercept + (slope @ biases[..., None])[:, 0]
    deviation = (torch.hstack([slope[:, 0], intercept]) - torch.tensor(best)).abs().sum(dim=1)
    errors = _mse(layers, *train), _mse(layers, *test), deviation
    return torch.column_stack([*errors, intercept, slope[:, 0]]).numpy()


def _optimizer(parameters: list[torch.Tensor], recipe: Recipe) -> torch.optim.Optimizer:
    if recipe.optimizer == "adam":
        return torch.optim.Adam(parameters, recipe.lr)
    return torch.optim.SGD(parameters, recipe.lr, 0.9 if recipe.optimizer == "momentum" else 0)


def _batches(x: torch.Tensor, y: torch.Tensor, recipe: Recipe) -> Iterator[tuple[Any, Any]]:
    """All the rows each time, or minibatches in an order that is shuffled every epoch."""
    rng = np.random.default_rng(np.random.SeedSequence(recipe.seed, spawn_key=(3,)))
    while True:
        if recipe.batch_size is None:
            yield x, y
        else:
            order = torch.tensor(rng.permutation(y.shape[-1]))
            yield from ((x[..., rows], y[..., rows]) for rows in order.split(recipe.batch_size))
