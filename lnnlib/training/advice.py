"""Find settings that help a run, by trying them. The cost is bounded."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lnnlib.jobs import finish
from lnnlib.training.given import Given
from lnnlib.training.history import recorded_steps
from lnnlib.training.recipe import Recipe
from lnnlib.training.status import Ending

BUDGET = 2**30  # parameters times steps, in all: about a second
TRIES, ROUNDS = 8, 3  # no try takes more than 1/TRIES of the budget; at most ROUNDS changes at once
LATENCY = 10  # what a lone run waits on itself in each step, in the same measure
FLOW_STEPS = 100_000  # about what a flow costs, in steps


class Outcome(NamedTuple):
    """`excess` is by how much the train MSE is above the least possible."""

    ending: Ending
    excess: float


@dataclass(frozen=True, eq=False)
class Attempt:
    """All that decided one run of `train`."""

    data: Given
    depth: int
    trial: int
    recipe: Recipe
    record: Any

    def outcome(self, recipe: Recipe, standardize: bool) -> Outcome:
        data, trials = self.data.scaled(standardize, recipe), range(self.trial, self.trial + 1)
        recipe = replace(recipe, engine="fast") if recipe.engine == "torch" else recipe
        runs = finish(data.fit([self.depth], trials, recipe, []), progress=False).runs
        return Outcome(Ending(runs.endings.item()), runs.train_mse.item() - self.least)

    @property
    def least(self) -> float:
        goal = self.data.original.goal
        return goal.measure(goal.slope, goal.intercept)[0].item()


def advise(
    attempt: Attempt, outcome: Outcome, first_error: float, allowed: Collection[str] | None = None
) -> tuple[dict[str, Any], Outcome]:
    """The first changes that converge, or else those that do best, with their outcome.

    To help is to halve the excess error, and to end below the error at the start.
    """
    own = vars(attempt.recipe) | {"standardize": attempt.data.units is not None}
    best: dict[str, Any] = {}
    left, bar = BUDGET, min(outcome.excess / 2, first_error - attempt.least)
    for _ in range(ROUNDS * (outcome.ending != Ending.CONVERGED)):
        base = best
        for remedy in _remedies(attempt, own | base, outcome.ending):
            with suppress(ValueError):  # such changes cannot be combined with the other settings
                changes, recipe, cost = _affordable(attempt, own, base | remedy)
                if changes == base or cost > left or changes.keys() - (allowed or changes):
                    continue
                left -= cost
                tried = attempt.outcome(recipe, (own | changes)["standardize"])
                if tried.ending == Ending.CONVERGED:
                    return changes, tried
                if tried.excess < bar and tried.ending != Ending.OSCILLATING:
                    best, outcome, bar = changes, tried, tried.excess / 2
        if best is base:
            break
    return best, outcome


def smaller(lr: float) -> Iterator[float]:
    """Round step sizes below this one, such as 0.05, 0.02 and 0.01."""
    for power in range(math.ceil(math.log10(lr)), -300, -1):
        yield from (size for digit in (5, 2, 1) if (size := float(f"{digit}e{power}")) < lr)


def _remedies(attempt: Attempt, now: dict[str, Any], ending: Ending) -> Iterator[dict[str, Any]]:
    """Changes that could help: first those that meet the cause."""
    problem, lr = attempt.data.original, now["lr"]
    fresh = [{"init": name, "init_scale": 1.0} for name in ("default", "orthogonal")]
    sizes = np.hypot(problem.moments.x_mean[0, :, 0], problem.moments.variance[0].diagonal() ** 0.5)
    sizes = np.r_[sizes, np.hypot(problem.y_mean, problem.y_spread).ravel() / 10 + 1]
    scale = [{"standardize": True}] * bool(sizes.max() > 5 or sizes.min() < 0.2)
    sizes_below = zip(range(25), smaller(min(lr or 1, 2)), strict=False)
    shorter = [{"lr": size} for rank, size in sizes_below if rank < 3 or rank % 3 == 0]
    by_cause: dict[Ending, Any] = {
        Ending.OVERSHOT: scale + shorter,
        Ending.EXPLODED: fresh + scale + shorter,
        Ending.OSCILLATING: shorter[:4],
        Ending.NO_STEP: [{"lr": Recipe().lr}],
        Ending.SADDLE: fresh,
        Ending.DECAYED: [{"weight_decay": 0.0}],
        Ending.TOO_NARROW: [{"width": min(problem.sizes)}],
        Ending.ROUNDED: [{"dtype": "float64"}],
        Ending.UNFINISHED: scale + [{"steps": max(now["steps"], 100) * n} for n in (10, 100)],
    }
    yield from by_cause[ending]
    others: Any = [{"optimizer": "adam"}, fresh[1], {"standardize": True}, {"batch_size": None}]
    yield from others + [
        {"lr": next(smaller(lr * 10.1 or 0.02))},
        shorter[2],
        {"weight_decay": 0.0},
    ]


def _affordable(
    attempt: Attempt, own: dict[str, Any], changes: dict[str, Any]
) -> tuple[dict[str, Any], Recipe, int]:
    """The real changes among these, with fewer steps if need be, and their recipe and cost."""
    changes = {name: value for name, value in changes.items() if value != own[name]}
    if isinstance(own["init"], list) and "init" in changes:  # the layers gave the shape
        widths = [len(biases) for _, biases in own["init"][:-1]]
        changes |= {
            "depth": attempt.depth,
            "width": 1 if own["diagonal"] else max(widths, default=1),
        }
    elif isinstance(own["init"], list) and "width" in changes:
        raise ValueError("the layers decide the width")
    options = {
        name: value for name, value in changes.items() if name not in ("standardize", "depth")
    }
    recipe = replace(attempt.recipe, **options)
    each = recipe.architecture(attempt.depth, *attempt.data.original.sizes).work(recipe.batch_size)
    each += LATENCY
    if recipe.engine != "flow" and changes and recipe.steps * each > BUDGET // TRIES:
        recipe = replace(recipe, steps=int(next(smaller(BUDGET / TRIES / each))))
        changes.pop("steps", None)
        changes |= {"steps": recipe.steps} if recipe.steps != own["steps"] else {}
    recorded_steps(attempt.record, recipe.steps, each)
    return changes, recipe, each * (FLOW_STEPS if recipe.engine == "flow" else recipe.steps)
