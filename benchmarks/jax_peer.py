"""The experiment in JAX: a jitted scan for each depth, given our moments and our starts."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import jax
import numpy as np

from benchmarks.cases import Case, Form
from benchmarks.jax_step import (
    Algebra,
    adam_schedule,
    batch_moments,
    from_moments,
    from_rows,
    measure,
    step,
)
from benchmarks.timing import best_time
from lnnlib.checks import Array
from lnnlib.experiments.design import design
from lnnlib.jobs import cores
from lnnlib.training.design import Design
from lnnlib.training.engines.batches import epochs
from lnnlib.training.recipe import Recipe

MOST_STEPS = 50_000  # a scan's time is in proportion to its length, so a longer one is scaled


def time_jax(case: Case, form: Form) -> tuple[float, Array]:
    """The best warm time, and the final errors as [reading, depth, noise, trial]."""
    plan = design(**case.settings)
    steps = min(plan.recipe.steps, MOST_STEPS)
    calls = _calls(replace(plan, recipe=replace(plan.recipe, steps=steps)), case.history, form)
    with ThreadPoolExecutor(cores()) as pool:
        # The deepest go first, so that the threads end together.
        seconds, results = best_time(lambda: list(pool.map(_wait, calls[::-1]))[::-1], 3)
    errors = np.hstack([np.reshape(last, (3, -1)) for last, _ in results])
    errors = errors.reshape(3, len(plan.depths), len(plan.trials), -1).mT
    return seconds * plan.recipe.steps / steps, errors


def _wait(call: Callable[[], Any]) -> Any:
    return jax.block_until_ready(call())


def _calls(plan: Design, history: bool, form: Form) -> list[Callable[[], Any]]:
    """A compiled call for each depth and block of runs, with its inputs already in place."""
    recipe, problem = plan.recipe, plan.problem(plan.trials)
    a, data = Algebra(form.batched, recipe.diagonal), tuple(problem.moments)
    order = None
    if recipe.batch_size:  # which must divide the rows
        rows = problem.rows.shape[1]
        needed = -(-recipe.steps * recipe.batch_size // rows)
        order = np.concatenate(list(islice(epochs(rows, recipe.seed), needed)))
        order = jax.device_put(order.reshape(-1, recipe.batch_size)[: recipe.steps])
        data = tuple(np.split(problem.rows, problem.sizes[:1], axis=2))
        data = data if form.by_rows else tuple(part.mT for part in data)
    descend = jax.jit(partial(_descend, a, recipe, history, form))
    calls: list[Callable[[], Any]] = []
    for depth in plan.depths:
        shape = recipe.architecture(depth, *problem.sizes)
        starts = recipe.starts(shape, recipe.seed, plan.trials).repeat(len(plan.noise), axis=0)
        layers = [(w.mT if at.diagonal else w, b[..., None]) for at, w, b in shape.views(starts)]
        blocks = [
            jax.tree.map(partial(_place, a, runs, recipe.dtype), (layers, data, problem.goal))
            for runs in np.split(np.arange(len(starts)), len(starts) // form.block)
        ]
        if form.stacked and depth > 3:
            blocks = [(_stack(layers), *rest) for layers, *rest in blocks]
        if form.by_trial:
            blocks = [(w, (*d[:2], d[2][:: len(plan.noise)], d[3]), goal) for w, d, goal in blocks]
        compiled = descend.lower(*blocks[0], order).compile()
        calls += [partial(compiled, *block, order) for block in blocks]
    return calls


def _place(a: Algebra, runs: Any, dtype: str, values: Array) -> Any:
    return jax.device_put(np.moveaxis(values[runs], 0, 0 if a.batched else -1).astype(dtype, "C"))


def _stack(layers: Any) -> Any:
    """The middle layers have one shape, so one array can hold them all."""
    first, *middle, last = layers
    return [first, jax.tree.map(lambda *parts: jax.numpy.stack(parts), *middle), last]


def _descend(
    a: Algebra, recipe: Recipe, history: bool, form: Form,
    layers: Any, data: Any, goal: Any, order: Any,
) -> Any:  # fmt: skip
    def body(state: Any, given: Any) -> Any:
        schedule, rows = given
        if rows is None:
            of_line = partial(from_moments, a, data)
        elif form.by_rows:
            of_line = partial(from_rows, a, *(x.take(rows, +a.batched, mode="clip") for x in data))
        else:
            batch = (part.take(rows, 1 + a.batched, mode="clip") for part in data)
            of_line = partial(from_moments, a, batch_moments(a, *batch))
        readings = measure(a, state[0], goal) if history else None
        return step(a, recipe, of_line, state, schedule), readings

    zeros, optimizer = jax.tree.map(jax.numpy.zeros_like, layers), recipe.optimizer
    state = layers, zeros if optimizer != "gd" else None, zeros if optimizer == "adam" else None
    schedule = adam_schedule(recipe.lr, recipe.steps) if optimizer == "adam" else None
    (layers, _, _), records = jax.lax.scan(
        body, state, (schedule, order), length=recipe.steps, unroll=form.unroll
    )
    return measure(a, layers, goal), records
