"""A program: loads, stores, arithmetic and loops, on numbers that are one SIMD vector each.

A statement is a tuple. A value is a variable's name or a float.

    (operation, name, *values)    add, sub, mul, div, abs, sqrt, copy, or choose (a < b ? x : y)
    ("fold", name, value)         the sum of each run's eight numbers, by halves
    ("turn", name, value, back)   a lengthwise vector in order of runs, or `back` from that order
    ("load", name, index)         from the run's own memory
    ("store", value, index)
    ("whole", name, index)        from the table of whole numbers, which all runs share
    ("real", name, start, index)  from an array of floats that starts there in the table
    ("loop", counter, count, statements)
    ("leave", a, b, when)         leave the innermost loop if `when` == (a < b in any lane)

A vector holds one number from each of several runs. In a `lengthwise` program it holds eight from
each: neighbours if an index has the term `LANE`, and else one number eight times.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, groupby, starmap
from typing import Any, NamedTuple, TypeAlias

Value: TypeAlias = str | float
Statement: TypeAlias = tuple[Any, ...]


@dataclass(frozen=True)
class Index:
    """A whole number that is known only at run time: a constant plus multiples of named ones."""

    terms: tuple[tuple[str, int], ...] = ()
    constant: int = 0

    def __add__(self, other: Any) -> "Index":
        if isinstance(other, Index):
            return Index(self.terms + other.terms, self.constant + other.constant)
        return Index(self.terms, self.constant + other)

    def __mul__(self, factor: int) -> "Index":
        return Index(tuple((name, n * factor) for name, n in self.terms), self.constant * factor)

    def __sub__(self, other: Any) -> "Index":
        return self + other * -1

    __radd__ = __add__

    def given(self, wholes: dict[str, Any]) -> int:
        total = self.constant
        for name, factor in self.terms:
            total += wholes[name] * factor
        return total


LANE, COPIES = Index((("lane", 1),)), Index((("copies", 1),))


class Place(NamedTuple):
    """Where a matrix lies, by rows. If its length is an Index, so is its start."""

    first: Any
    rows: Any
    columns: int


class Program:
    def __init__(self, lengthwise: bool, unrolled: int) -> None:
        self.lengthwise, self.unrolled = lengthwise, unrolled
        self.statements: list[Statement] = []
        self.arguments: list[str] = []  # the first entries of the table of whole numbers
        self.places: dict[str, Place] = {}
        self.fixed = 0  # the length of all the places that have a fixed one
        self.history: list[tuple[Any, ...]] = []  # each operation on matrices: result, *operands
        self._numbers = count()
        self.at_hand: dict[Place, dict[Index, Value]] = {}  # what need not be loaded
        self._read: set[Place] = set()
        self._temporary: dict[Statement, Place] = {}

    def name(self) -> str:
        return f"v{next(self._numbers)}"

    def argument(self, name: str) -> Index:
        """A whole number that the caller gives, or where its array of them starts in the table."""
        if name not in self.arguments:
            self.arguments.append(name)
        return Index(((name, 1),))

    def place(self, rows: Any, columns: int, name: str = "") -> Place:
        name = name or self.name()
        if isinstance(rows, Index):
            self.places[name] = Place(self.argument(f"at_{name}"), rows, columns)
        else:
            self.places[name] = Place(self.fixed, rows, columns)
            self.fixed += in_vectors(rows * columns)
        return self.places[name]

    def compute(self, operation: str, *operands: Any) -> str:
        self.statements.append((operation, name := self.name(), *operands))
        return name

    def lookup(self, index: Any) -> Index:
        return Index(((self.compute("whole", Index() + index), 1),))

    def span(self, name: str, entry: Index) -> tuple[Index, Index]:
        """Where a part begins, and its length, from an argument that lists the parts' bounds."""
        first, last = (self.lookup(self.argument(name) + entry + k) for k in (0, 1))
        return first, last - first

    def load(self, place: Place, index: Index) -> Value:
        known = self.at_hand.setdefault(place, {})
        if index not in known:
            known[index] = self.compute("load", index)
            self._read.add(place)
        return known[index]

    def store(self, place: Place, value: Value, index: Index, temporary: bool = False) -> None:
        """A `temporary` is new. It is stored only if something needs it from memory."""
        self.statements.append(statement := ("store", value, index))
        if temporary:
            self.at_hand.setdefault(place, {})[index], self._temporary[statement] = value, place
        else:
            self.at_hand.pop(place, None)

    def loop(self, times: Any, keep: bool = True) -> Iterator[Index]:
        """Yields its counter once. What is written meanwhile becomes the loop's body."""
        outer, counter = self.statements, self.name()
        self.statements, self.at_hand = [], {}
        yield Index(((counter, 1),))
        if keep:
            outer.append(("loop", counter, Index() + times, self.statements))
        self.statements, self.at_hand = outer, {}

    def one_by_one(self) -> Iterator[Index]:
        """A loop over the vectors of `spread`, for work that gains nothing side by side."""
        return self.loop(COPIES)

    def spread(self, copies: int) -> list[Statement]:
        """The program for several vectors side by side, so that one need not wait on itself."""
        header = [("whole", name, Index((), at)) for at, name in enumerate(self.arguments)]
        return header + _spread(self._needed(self.statements), copies)

    def _needed(self, statements: list[Statement]) -> list[Statement]:
        return [
            (*one[:3], self._needed(one[3])) if one[0] == "loop" else one
            for one in statements
            if one[0] != "store" or one not in self._temporary or self._temporary[one] in self._read
        ]


def _spread(statements: list[Statement], copies: int, turn: Any = None) -> list[Statement]:
    def own(part: Any, copy: int, addressed: bool) -> Any:
        if isinstance(part, str):
            return f"{part}_{copy}"
        return part * copies + (turn or copy) if addressed and isinstance(part, Index) else part

    def looped(_: str, counter: str, times: Index, body: list[Statement]) -> Statement:
        if times != COPIES:
            return "loop", counter, times, _spread(body, copies, turn)
        return "loop", counter, Index((), copies), _spread(body, copies, Index(((counter, 1),)))

    spread: list[Statement] = []
    for is_loop, group in groupby(statements, lambda statement: statement[0] == "loop"):
        if is_loop:
            spread += starmap(looped, group)
            continue
        straight = list(group)
        spread += [statement for statement in straight if statement[0] == "whole"]
        spread += [
            (kind, *(own(part, copy, kind in ("load", "store")) for part in parts))
            for copy in range(1 if turn else copies)
            for kind, *parts in straight
            if kind != "whole"
        ]
    return spread


def in_vectors(length: Any) -> Any:
    """A place's length, such that the next one begins on a whole vector."""
    return length + -length % 8


def walk(statements: list[Statement]) -> Iterator[Statement]:
    """Every statement in order, with ("end", counter) after each loop's body."""
    for statement in statements:
        yield statement
        if statement[0] == "loop":
            yield from walk(statement[3])
            yield "end", statement[1]
