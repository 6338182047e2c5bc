"""Which cells above a cell must run before it."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from tools.page.cell import Cell
from tools.page.names import Use


@dataclass
class Step:
    """The cells that a cell reads from, and the names that it leaves for others.

    A cell that changes a module, as `np.random.seed` does, leaves more than names can hold.
    One that changes a value with two names needs them to hold one thing, and not two copies.
    """

    needs: set[int] = field(default_factory=set)
    leaves: set[str] = field(default_factory=set)
    changes_a_module: bool = False
    needs_originals: bool = False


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
    """The cells that may have given a name its value, and the use that last set it.

    Names that may hold the same thing have one of their `values` in common.
    """

    places: frozenset[int] = frozenset()
    values: frozenset[object] = frozenset()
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
        origin = self._origin(use.name)
        if use.kind in ("set", "import"):
            self._set(use, origin)
            return
        self.step.needs |= origin.places
        if use.name not in seen:
            seen.add(use.name)
            for later in origin.use.later:
                self._apply(later, seen)
        if self._changes(use, origin):
            self._change(use.name, origin)

    def _set(self, use: Use, origin: _Origin) -> None:
        places, values = {self.place}, {object()}
        if use.shares in self.origins and self.origins[use.shares].use.kind == "set":
            values |= self.origins[use.shares].values
        if not use.certain or use.name == "*":
            places, values = places | origin.places, values | origin.values
        self.origins[use.name] = _Origin(frozenset(places), frozenset(values), use)
        self.step.leaves |= {use.name} if use.certain else set()

    def _change(self, name: str, origin: _Origin) -> None:
        twins = {twin: its for twin, its in self.origins.items() if its.values & origin.values}
        for twin, its in (twins | {name: origin}).items():
            self.step.needs |= its.places
            self.step.leaves.add(twin)
            self.step.needs_originals |= len(twins) > 1 and its.places != {self.place}
            self.origins[twin] = replace(its, places=frozenset([self.place]))
        self.step.changes_a_module |= origin.use.kind == "import"

    def _changes(self, use: Use, origin: _Origin) -> bool:
        if use.kind == "pass":
            return origin.use.kind == "set" and self._origin(use.to).use.changes_arguments
        return use.kind == "change" or (use.kind == "call" and origin.use.kind == "set")
