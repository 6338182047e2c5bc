"""A sweep's settings, checked once."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from lnnlib import checks
from lnnlib.data.generator import noise_level
from lnnlib.experiments.design import design
from lnnlib.models.layers import check_depth
from lnnlib.models.starts import STARTS
from lnnlib.training.step import OPTIMIZERS

MAX_SETTINGS = 100_000
MAX_RUNS = 50_000_000  # a table of about 4 GB

# The settings that can be lists, from the slowest to change in the table to the fastest.
LISTS: dict[str, Callable[[str, Any], Any]] = {
    "depths": check_depth,
    "width": checks.whole,
    "noise": noise_level,
    "features": checks.whole,
    "init": partial(checks.one_of, choices=STARTS),
    "optimizer": partial(checks.one_of, choices=OPTIMIZERS),
    "lr": checks.non_negative,
}
SETTING_COLUMNS = ("depth", "width", "noise", "features", "init", "optimizer", "lr")


@dataclass(frozen=True)
class Grid:
    """All that decides a sweep's results, as `design`'s arguments in plain lists and numbers."""

    settings: dict[str, Any]

    @classmethod
    def of(cls, **given: Any) -> "Grid":
        lists = {name: _values(name, given.pop(name)) for name in LISTS}
        # If the largest network is allowed, so are the others.
        plan = design(**{name: max(values) for name, values in lists.items()}, **given)
        _check_size(math.prod(map(len, lists.values())), len(plan.trials))
        shared = {
            "trials": len(plan.trials),
            "first_trial": plan.trials.start,
            "steps": plan.recipe.steps,
            "seed": plan.recipe.seed,
            "correlation": float(plan.generator.correlation),
            "engine": plan.recipe.engine,
            "batch_size": plan.recipe.batch_size,
        }
        return cls(lists | shared)

    @property
    def axes(self) -> dict[str, Sequence[Any]]:
        """The values of each column that tells runs apart."""
        first = self.settings["first_trial"]
        lists = dict(zip(SETTING_COLUMNS, (self.settings[name] for name in LISTS), strict=True))
        return lists | {"trial": range(first, first + self.settings["trials"])}

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes.values()))


def _values(name: str, values: Any) -> list[Any]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        values = list(islice(values, MAX_SETTINGS + 1))  # a vast range is refused at once
        if len(values) > MAX_SETTINGS:
            raise ValueError(f"{name} must have at most {MAX_SETTINGS:,} values")
    return list(checks.several(name, values, LISTS[name]))


def _check_size(settings: int, trials: int) -> None:
    if settings > MAX_SETTINGS:
        raise ValueError(
            f"the lists make {settings:,} settings, above the limit of {MAX_SETTINGS:,}; "
            "split the sweep into several"
        )
    if settings * trials > MAX_RUNS:
        raise ValueError(
            f"{trials:,} trials of each setting make {settings * trials:,} runs, above the limit "
            f"of {MAX_RUNS:,}; split the sweep into several"
        )
