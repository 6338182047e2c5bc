"""What explorers keep between answers, so that a move trains nothing twice."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from operator import attrgetter
from typing import Any, ParamSpec, TypeVar

import numpy as np

from lnnlib.checks import Array
from lnnlib.explorers.store import Store
from lnnlib.jobs import Job
from lnnlib.models.architecture import Architecture
from lnnlib.results.experiment import Experiment
from lnnlib.training.design import Design
from lnnlib.training.fit import fit
from lnnlib.training.history import ERRORS, Finish, History, Log, recorded_steps
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe
from lnnlib.training.runs import Runs
from lnnlib.training.task import engine_named

_store = Store(160 * 2**20)  # the largest experiment takes 70 MB, and as much again to go on from

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def remembered(job: Callable[Arguments, Job[Result]]) -> Callable[Arguments, Job[Result]]:
    """`lru_cache` for a job. A job that is interrupted leaves nothing behind."""

    @wraps(job)
    def remembering(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Job[Result]:
        key = job, arguments, tuple(keywords.items())
        if (kept := _store.get(key)) is not None:
            return kept
        return _store.keep(key, (yield from job(*arguments, **keywords)))

    return remembering


def extended(plan: Design, record: Any = None) -> Job[Experiment]:
    """`conduct`, for trials from 0. A run does not depend on the other runs, so those that these
    settings already have are kept, and other steps or step sizes use the same data again."""
    marks = recorded_steps(record, plan.recipe.steps, ERRORS * len(plan.depths) * plan.task.runs)
    kind = replace(plan, depths=(), noise=(), trials=range(0)), tuple(marks)
    alike = [key for key in _store if key[0] == kind]
    nearest = min(alike, key=lambda key: _runs_lacking(plan, key[1]), default=None)
    parts: list[Runs] = [known] if (known := _store.get(nearest)) else []
    if not (more := _lacking(plan, known.design) if known else plan):
        return _gathered(plan, parts)
    data = replace(more, depths=(), trials=range(0), recipe=replace(plan.recipe, steps=0, lr=0))
    task = replace(more.task, problem=partial(_problem, data), engine=partial(_go_on, data))
    parts.append((yield from fit(task, marks)).runs)
    return _store.keep((kind, plan), _gathered(plan, parts))


def _problem(data: Design, trials: range) -> Problem:
    return _store.get((data, trials)) or _store.keep((data, trials), data.problem(trials))


def _runs_lacking(plan: Design, known: Design) -> int:
    more = _lacking(plan, known)
    return len(more.depths) * more.task.runs if more else 0


def _lacking(plan: Design, known: Design) -> Design | None:
    """The new depths, noise levels or trials, or if there are two kinds, the whole plan."""
    new: dict[str, Any] = {
        "depths": tuple(one for one in plan.depths if one not in known.depths),
        "noise": tuple(one for one in plan.noise if one not in known.noise),
        "trials": plan.trials[len(known.trials) :],
    }
    plans = [replace(plan, **{name: values}) for name, values in new.items() if values]
    return plan if len(plans) > 1 else next(iter(plans), None)


def _gathered(plan: Design, parts: list[Runs]) -> Experiment:
    axes = plan.task.axes

    def places(runs: Runs) -> Any:
        """Where the runs that are wanted belong, and where they are."""
        pairs = zip(axes.values(), runs.axes.values(), strict=True)
        shared = [np.intersect1d(*pair, return_indices=True)[1:] for pair in pairs]
        return [np.ix_(*side) for side in zip(*shared, strict=True)]

    def joined(name: str) -> Any:
        arrays = list(map(attrgetter(name), parts))
        whole = np.empty((*map(len, axes.values()), *arrays[0].shape[3:]), arrays[0].dtype)
        for values, (to, of) in zip(arrays, moves, strict=True):
            whole[to] = values[of]
        return whole

    moves = list(map(places, parts))
    errors = (joined(f"history.{name}") for name in ("train_mse", "test_mse", "deviation"))
    history = History(parts[0].history.steps, *errors)
    return Experiment(axes, history, joined("endings"), joined("unstable"), plan)


def _go_on(
    data: Design, starts: Array, problem: Problem, shape: Architecture, recipe: Recipe, log: Log
) -> Job[Finish]:
    """An engine that begins where these runs stopped before, if it has all the records to there."""
    key, done = (data, recipe.lr, shape, starts.tobytes()), 0
    before, ends = _store.get(key) or (None, starts)
    if before and (last := before.steps[-1]) in log.steps:
        had = log.steps[log.steps < last]
        if np.isin(had, before.steps).all():
            starts, done = ends, len(had)
            log.values[:, :done] = before.values[:, np.searchsorted(before.steps, had)]
    rest = replace(log, steps=log.steps[done:] - log.steps[done], values=log.values[:, done:])
    remaining = replace(recipe, steps=recipe.steps - int(log.steps[done]))
    finish = yield from engine_named(recipe.engine)(starts, problem, shape, remaining, rest)
    plain = (recipe.engine, recipe.optimizer, recipe.batch_size) == ("fast", "gd", None)
    if plain and not (before and before.steps[-1] > recipe.steps):  # it remembers nothing else
        _store.keep(key, (replace(log, values=log.values.copy()), finish.parameters[0].copy()))
    return finish
