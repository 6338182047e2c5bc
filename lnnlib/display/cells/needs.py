"""Which cells above a cell must run before it."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from lnnlib.display.cells.cell import Cell
from lnnlib.display.cells.names import Use


@dataclass
class Step:
    """The cells that a cell reads from, and the names that it leaves for others.

    A cell that changes a module, as `np.random.seed` does, leaves more than names can hold.
    """

    needs: set[int] = field(default_factory=set)
    leaves: set[str] = field(default_factory=set)
    changes_a_module: bool = False


def plan(cells: Sequence[Cell]) -> dict[int, Step]:
    """The last of these cells, after all that it needs, by their places in order."""
    trace, steps, last = _Trace(), {}, len(cells) - 1
    for place, cell in enumerate(cells[:last]):
        if not cell.private:
            steps[place] = trace.follow(place, cell.quiet_uses)
    steps[last] = copy(trace).follow(last, cells[last].quiet_uses)
    wanted = {last} | trace.follow(last, cells[last].shown_uses).needs
    for place in reversed(steps):
        if place in wanted:
            wanted |= steps[place].needs
    return {place: steps[place] for place in sorted(wanted)}


@dataclass(frozen=True)
class _Origin:
    """The cells that may have given a name its value, and the use that last set it."""

    places: frozenset[int] = frozenset()
    use: Use = Use("set", "")


class _Trace:
    def __init__(self) -> None:
        self.origins: dict[str, _Origin] = {}

    def follow(self, place: int, uses: Iterable[Use]) -> Step:
        self.origins, self.place, self.step = dict(self.origins), place, Step()
        for use in uses:
            self._apply(use, seen=set())
        self.step.needs.discard(place)
        return self.step

    def _origin(self, name: str) -> _Origin:
        """A name that no cell sets may have come with `import *`."""
        return self.origins.get(name) or self.origins.get("*") or _Origin()

    def _apply(self, use: Use, seen: set[str]) -> None:
        origin, here = self._origin(use.name), frozenset([self.place])
        if use.kind in ("set", "import"):
            kept = origin.places if not use.certain or use.name == "*" else frozenset()
            self.origins[use.name] = _Origin(here | kept, use)
            self.step.leaves |= {use.name} if use.certain else set()
            return
        self.step.needs |= origin.places
        if use.name not in seen:
            seen.add(use.name)
            for later in origin.use.later:
                self._apply(later, seen)
        if self._changes(use, origin):
            self.origins[use.name] = replace(origin, places=here)
            self.step.leaves.add(use.name)
            self.step.changes_a_module |= origin.use.kind == "import"

    def _changes(self, use: Use, origin: _Origin) -> bool:
        if use.kind == "pass":
            return origin.use.kind == "set" and self._origin(use.to).use.changes_arguments
        return use.kind == "change" or (use.kind == "call" and origin.use.kind == "set")
