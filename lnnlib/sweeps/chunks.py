"""Cut a grid into chunks, each a small experiment of some seconds.

Stored folders rely on these cuts, so they depend on the settings alone and never on the
machine. Changing them needs a new `manifest.VERSION`.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from lnnlib.experiments.design import design
from lnnlib.models.blueprint import Blueprint
from lnnlib.sweeps.grid import LISTS, Grid
from lnnlib.training.design import Design

WORK = 2**35  # parameters times steps
MOST_RUNS = 2**16
MANY_CHUNKS = 100_000  # beyond about this many, chunks grow instead
NOISE_LEVELS = 4
BLOCK = 16  # runs that train side by side
SET_UP_STEPS = 1_000  # what drawing a run's data and start costs
FLOW_STEPS = 100_000  # what a flow costs, however long it is
TORCH_SLOWDOWN = 2_000


@dataclass(frozen=True, eq=False)
class Chunk:
    """A box in the grid: `place` has a slice for each axis."""

    number: int
    place: tuple[slice, ...]
    grid: Grid = field(repr=False)

    @property
    def axes(self) -> dict[str, Sequence[Any]]:
        whole = self.grid.axes
        return {name: whole[name][cut] for name, cut in zip(whole, self.place, strict=True)}

    @property
    def plan(self) -> Design:
        axes = self.axes
        depths, noise, trials = axes.pop("depth"), axes.pop("noise"), axes.pop("trial")
        own = {name: axes.get(name, self.grid.settings[name])[0] for name in LISTS}
        own |= {"depths": depths, "noise": noise, "trials": len(trials), "first_trial": trials[0]}
        return design(**self.grid.settings | own)


def divide(grid: Grid) -> list[Chunk]:
    return [Chunk(number, place, grid) for number, place in enumerate(_places(grid))]


def _places(grid: Grid) -> Iterator[tuple[slice, ...]]:
    axes = grid.axes

    def cuts(name: str, size: int = 1) -> list[slice]:
        return [slice(first, first + size) for first in range(0, len(axes[name]), size)]

    for width, features in product(cuts("width"), cuts("features")):
        depths, trials = _size(grid, *axes["width"][width], *axes["features"][features])
        others = *map(cuts, list(axes)[4:-1]), cuts("trial", trials)
        yield from product(
            cuts("depth", depths), [width], cuts("noise", NOISE_LEVELS), [features], *others
        )


def _size(grid: Grid, width: int, features: int) -> tuple[int, int]:
    """How many depths and trials go in a chunk. Its depths share data, which are dear to make."""
    settings = grid.settings
    shape = Blueprint(width=width).architecture(max(settings["depths"]), features, 1)
    steps = FLOW_STEPS if settings["engine"] == "flow" else settings["steps"]
    work = (shape.count + features**2) * (steps + SET_UP_STEPS) * max(settings["outputs"])
    work *= TORCH_SLOWDOWN if settings["engine"] == "torch" else 1
    runs = max(min(WORK // work, MOST_RUNS), math.prod(grid.shape) // MANY_CHUNKS)
    levels = min(len(settings["noise"]), NOISE_LEVELS)
    unit = BLOCK // math.gcd(BLOCK, levels)  # the fewest trials that fill whole blocks
    units = max(1, runs // (unit * levels))
    depths = min(len(settings["depths"]), units)
    return depths, unit * (units // depths)
