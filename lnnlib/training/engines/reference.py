"""The reference engine: PyTorch's autograd and optimisers, on the raw rows."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import Job
from lnnlib.models.architecture import Architecture
from lnnlib.models.layers import backward, chain
from lnnlib.models.network import torch
from lnnlib.training.engines.batches import epochs
from lnnlib.training.history import Finish, Log
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe


def train(
    starts: Array, problem: Problem, shape: Architecture, recipe: Recipe, log: Log
) -> Job[Finish]:
    dtype, runs = getattr(torch, recipe.dtype), np.arange(len(starts))
    flat = torch.tensor(starts, dtype=dtype, requires_grad=True)
    batches = _batches(torch.tensor(problem.rows, dtype=dtype).mT.contiguous(), recipe)
    optimizer, record, last = _optimizer(flat, recipe), 0, []
    for now in range(recipe.steps + 3):  # two steps beyond the end show how it is moving
        if now >= recipe.steps:
            last.append(flat.numpy(force=True).copy())
        if record < len(log.steps) and now == log.steps[record]:
            log.write(record, _readings(flat, shape, problem)[:, None, : log.readings], runs)
            record += 1
        optimizer.zero_grad()
        with torch.enable_grad():
            # The runs share no parameter, so the sum of their losses trains each on its own.
            _mse(flat, shape, *next(batches).split(problem.sizes, dim=1)).sum().backward()
        optimizer.step()
        yield now / (recipe.steps + 3)
    memoryless = recipe.optimizer == "gd" and recipe.batch_size is None
    return Finish(np.array(last), (last[0] == last[1]).all(axis=1) & memoryless)


def _mse(flat: torch.Tensor, shape: Architecture, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    for _, weights, biases in shape.views(flat):
        x = weights * x if weights.shape[-1] == 1 else weights @ x
        x = x + biases[..., None] if shape.bias else x
    return (x - y).square().mean(dim=(1, 2))


@np.errstate(all="ignore")  # a diverged run overflows
def _readings(flat: torch.Tensor, shape: Architecture, problem: Problem) -> Array:
    parameters = flat.numpy(force=True)
    m, c = backward(chain(shape.unflatten(parameters)))
    parts = *problem.goal.measure(m, c), c, m, parameters
    return np.hstack([part.reshape(len(parameters), -1) for part in parts])


def _optimizer(flat: torch.Tensor, recipe: Recipe) -> torch.optim.Optimizer:
    if recipe.optimizer == "adam":
        return torch.optim.Adam([flat], recipe.lr, weight_decay=recipe.weight_decay)
    momentum = 0.9 if recipe.optimizer == "momentum" else 0
    return torch.optim.SGD([flat], recipe.lr, momentum, weight_decay=recipe.weight_decay)


def _batches(columns: torch.Tensor, recipe: Recipe) -> Iterator[Any]:
    if recipe.batch_size is None:
        return repeat(columns)
    orders = map(torch.tensor, epochs(columns.shape[-1], recipe.seed))
    return (columns[..., rows] for order in orders for rows in order.split(recipe.batch_size))
