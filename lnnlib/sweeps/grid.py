"""A sweep's settings, checked once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from lnnlib import checks
from lnnlib.experiments.design import ExperimentOptions, design
from lnnlib.options import declared

MAX_SETTINGS = 100_000
MAX_RUNS = 50_000_000  # a table of about 4 GB

OPTIONS = declared(ExperimentOptions)
# Every table has these columns, from the slowest to change to the fastest. Any other option that
# varies gets one after them, unless it is left at its default.
ALWAYS = ("depths", "width", "noise", "features", "init", "optimizer", "lr")
LISTS = (*ALWAYS, *(name for name, one in OPTIONS.items() if one.varies and name not in ALWAYS))


@dataclass(frozen=True)
class Grid:
    """All that decides a sweep's results, as `design`'s arguments in plain lists and numbers."""

    settings: dict[str, Any]

    @classmethod
    def of(cls, **given: Any) -> "Grid":
        if unknown := given.keys() - OPTIONS:
            raise ValueError(f"a sweep has no setting {min(unknown)!r}")
        grid = cls(
            {name: _value(name, given.get(name, one.default)) for name, one in OPTIONS.items()}
        )
        _check_size(math.prod(len(grid.settings[name]) for name in LISTS), grid.settings["trials"])
        # What cannot be combined, or is too large, shows at the ends of the lists.
        corners = {name: _ends(grid.settings[name]) for name in LISTS}
        for corner in product(*corners.values()):
            design(**grid.settings | dict(zip(corners, corner, strict=True)))
        return grid

    @property
    def axes(self) -> dict[str, Sequence[Any]]:
        """The values of each column that tells runs apart."""
        settings, first = self.settings, self.settings["first_trial"]
        shown = (n for n in LISTS if n in ALWAYS or settings[n] != [OPTIONS[n].default])
        lists = {name.replace("depths", "depth"): settings[name] for name in shown}
        return lists | {"trial": range(first, first + settings["trials"])}

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes.values()))


def _value(name: str, value: Any) -> Any:
    option = OPTIONS[name]
    if name == "init":  # a function or a list of layers could not be stored
        return list(checks.several(name, value, lambda *one: option.check(name, _text(*one))))
    if option.varies:
        return list(checks.several(name, value, option.check))
    return list(option.check(name, value)) if name in LISTS else option.check(name, value)


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"in a sweep, {name} must be the name of a start")
    return value


def _ends(values: list[Any]) -> Any:
    return values if isinstance(values[0], str) else sorted({min(values), max(values)})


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
