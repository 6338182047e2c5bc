"""What explorers keep between answers, so that a move trains nothing twice."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial, wraps
from operator import attrgetter
from typing import Any, ParamSpec, TypeVar

import numpy as np

from lnnlib.jobs import Job
from lnnlib.results.experiment import Experiment
from lnnlib.training.design import Design
from lnnlib.training.fit import fit
from lnnlib.training.history import ERRORS, History, recorded_steps
from lnnlib.training.runs import Runs

RESULTS_REMEMBERED = 32
EXPERIMENTS_REMEMBERED = 3  # each may take 64 MB

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def remembered(job: Callable[Arguments, Job[Result]]) -> Callable[Arguments, Job[Result]]:
    """`lru_cache` for a job. A job that is interrupted leaves nothing behind."""

    @lru_cache(RESULTS_REMEMBERED)
    def shelf(*_: Any) -> list[Result]:
        return []

    @wraps(job)
    def remembering(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Job[Result]:
        kept = shelf(arguments, tuple(keywords.items()))
        if not kept:
            kept.append((yield from job(*arguments, **keywords)))
        return kept[0]

    return remembering


def extended(plan: Design, record: Any = None) -> Job[Experiment]:
    """`conduct`, for trials from 0. A run does not depend on the other trials, so those that
    these settings already have are kept, and other depths or steps use the same data again."""
    marks = recorded_steps(record, plan.recipe.steps, ERRORS * len(plan.depths) * plan.task.runs)
    bare = replace(plan, trials=range(0))
    shelf = _shelf(bare, tuple(marks))
    parts = list(shelf)  # a copy, since another thread may be extending it too
    if more := plan.trials[sum(len(runs.axes["trial"]) for runs in parts) :]:
        data = replace(bare, depths=(), recipe=replace(plan.recipe, steps=0, lr=0))
        task = replace(plan.task, trials=more, problem=partial(_data, data))
        parts.append((yield from fit(task, marks)).runs)
        shelf[:] = parts

    def joined(name: str) -> Any:
        return np.concatenate([*map(attrgetter(name), parts)], axis=2)[:, :, : len(plan.trials)]

    errors = (joined(f"history.{name}") for name in ("train_mse", "test_mse", "deviation"))
    history = History(marks, *errors)
    return Experiment(plan.task.axes, history, joined("endings"), joined("unstable"), plan)


@lru_cache(EXPERIMENTS_REMEMBERED)
def _shelf(*_: Any) -> list[Runs]:
    return []


_data = lru_cache(RESULTS_REMEMBERED)(Design.problem)
