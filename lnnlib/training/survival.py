"""Find settings at which none of an experiment's runs blows up or oscillates, by trying them."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from lnnlib.jobs import finish
from lnnlib.training.advice import BUDGET, smaller
from lnnlib.training.design import Design
from lnnlib.training.fit import fit
from lnnlib.training.runs import Runs
from lnnlib.training.status import Ending

FAILURES = Ending.OVERSHOT, Ending.EXPLODED, Ending.OSCILLATING
GLANCE, FULL_TRIES, STEP_SIZES = 100, 4, 18


def survivable(
    design: Design, runs: Runs, allowed: Collection[str] | None = None
) -> tuple[dict[str, Any], range]:
    """The changes, and the trials that they were tried on: all of them, if the budget allows."""
    failed, recipe, task = np.isin(runs.endings, FAILURES), design.recipe, design.task
    if not failed.any() or recipe.engine == "flow":
        return {}, range(0)
    shapes = (recipe.architecture(depth, *task.sizes) for depth in design.depths)
    work = task.levels * sum(shape.work(recipe.batch_size) for shape in shapes)
    most = BUDGET // (work * max(recipe.steps, GLANCE))
    first = 0 if most >= len(design.trials) else failed.any(axis=(0, 1)).argmax()
    trials = design.trials[first : first + most]

    def survives(changes: dict[str, Any], steps: int) -> bool:
        changed = replace(recipe, **changes, steps=steps, engine="fast")
        job = fit(replace(design, trials=trials, recipe=changed).task, record=[])
        return not np.isin(finish(job, progress=False).runs.endings, FAILURES).any()

    remedies: list[Any] = [{"lr": lr} for lr in islice(smaller(min(recipe.lr or 1, 2)), STEP_SIZES)]
    if (runs.endings == Ending.EXPLODED).sum() * 2 > failed.sum():
        fresh = {"init": "default", "init_scale": 1.0}
        fresh = {name: value for name, value in fresh.items() if value != getattr(recipe, name)}
        remedies = [fresh, *(fresh | step for step in remedies)] * bool(fresh) + remedies
    offered = (
        changes for changes in remedies if trials and changes.keys() <= set(allowed or changes)
    )
    promising = (changes for changes in offered if survives(changes, min(GLANCE, recipe.steps)))
    tried = (
        changes for changes in islice(promising, FULL_TRIES) if survives(changes, recipe.steps)
    )
    return next(tried, {}), trials
