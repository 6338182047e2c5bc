"""The experiment in JAX: a jitted scan for each depth, given our moments and our starts."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import jax
import numpy as np
from lnnlib.training.moments import summarise

from benchmarks.cases import Case, Form
from benchmarks.jax_step import Algebra, adam_schedule, measure, step
from benchmarks.timing import best_time
from lnnlib.checks import Array
from lnnlib.experiments.design import Design, design
from lnnlib.jobs import cores
from lnnlib.models.layers import layer_sizes, unflatten
from lnnlib.models.starts import draw_starts


def time_jax(case: Case, form: Form) -> tuple[float, Array]:
    """The best warm time, and the final errors as [reading, depth, noise, trial]."""
    plan = design(**case.settings)
    calls = _calls(plan, case.history, form)
    with ThreadPoolExecutor(cores()) as pool:
        # The deepest go first, so that the threads end together.
        seconds, results = best_time(lambda: list(pool.map(_wait, calls[::-1]))[::-1], 3)
    errors = np.hstack([np.reshape(last, (3, -1)) for last, _ in results])
    return seconds, errors.reshape(3, len(plan.depths), len(plan.trials), -1).mT


def _wait(call: Callable[[], Any]) -> Any:
    return jax.block_until_ready(call())


def _calls(plan: Design, history: bool, form: Form) -> list[Callable[[], Any]]:
    """A compiled call for each depth and block of runs, with its inputs already in place."""
    a, seed, d = Algebra(form.batched), plan.recipe.seed, plan.generator.features
    problem = summarise(plan.generator.draw(plan.noise, seed, plan.trials))
    moments, train, test = (_split(m, d) for m in (problem.moments, problem.train, problem.test))
    known = moments, (problem.best[:, :d], problem.best[:, d:]), train, test
    descend = jax.jit(partial(_descend, a, plan, history, form.unroll))
    calls: list[Callable[[], Any]] = []
    for depth in plan.depths:
        sizes = layer_sizes(d, depth, plan.width)
        starts = draw_starts(plan.init, sizes, seed, plan.trials).repeat(len(plan.noise), axis=0)
        blocks = [
            jax.tree.map(partial(_place, a, runs), (unflatten(starts, sizes), *known))
            for runs in np.split(np.arange(len(starts)), len(starts) // form.block)
        ]
        if form.stacked and depth > 3:
            blocks = [(_stack(layers), *rest) for layers, *rest in blocks]
        compiled = descend.lower(*blocks[0]).compile()
        calls += [partial(compiled, *block) for block in blocks]
    return calls


def _split(moments: Array, d: int) -> list[Array]:
    *vectors, cov_xx = np.split(moments, [1, 2, 2 + d, 2 + 2 * d], axis=1)
    return [*vectors, cov_xx.reshape(-1, d, d)]


def _place(a: Algebra, runs: Any, values: Array) -> Any:
    return jax.device_put(np.moveaxis(values[runs], 0, 0 if a.batched else -1).copy())


def _stack(layers: Any) -> Any:
    """The middle layers have one shape, so one array can hold them all."""
    first, *middle, last = layers
    return [first, jax.tree.map(lambda *parts: jax.numpy.stack(parts), *middle), last]


def _descend(
    a: Algebra, plan: Design, history: bool, unroll: int, layers: Any, moments: Any, *known: Any
) -> Any:
    optimizer, lr, steps = plan.recipe.optimizer, plan.recipe.lr, plan.recipe.steps

    def body(state: Any, schedule: Any) -> Any:
        readings = measure(a, state[0], *known) if history else None
        return step(a, optimizer, lr, moments, state, schedule), readings

    zeros = jax.tree.map(jax.numpy.zeros_like, layers)
    state = layers, zeros if optimizer != "gd" else None, zeros if optimizer == "adam" else None
    schedule = adam_schedule(lr, steps) if optimizer == "adam" else None
    (layers, _, _), records = jax.lax.scan(body, state, schedule, length=steps, unroll=unroll)
    return measure(a, layers, *known), records
