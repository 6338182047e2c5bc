"""A stand-in for a NumPy matrix, whose arithmetic is written into a program instead of done.

Sums run in one fixed order and nothing is fused, so every processor gives the same bits.
"""

from collections.abc import Callable, Iterator
from functools import partialmethod
from itertools import product
from typing import Any

import numpy as np

from lnnlib.training.engines.program import Index, Program, Value

SMALL = 4  # a matrix with no longer side lives in variables, and a side this long is unrolled


class Symbolic:
    """`get(i, j)` gives an entry's value, and `put(i, j, value)` changes it.

    The only NumPy arrays that it can meet are zeros and the identity.
    """

    __array_ufunc__ = None  # so that NumPy leaves mixed arithmetic to this class

    def __init__(
        self, program: Program, shape: Any, get: Any, put: Any = None, diagonal: bool = False
    ) -> None:
        self.program, self.shape, self.diagonal = program, shape, diagonal
        self.get, self.put = get, put

    def view(self, shape: Any, where: Callable[[Any, Any], tuple[Any, Any]]) -> "Symbolic":
        """A matrix whose entry (i, j) is this one's entry `where(i, j)`."""

        def put(i: Any, j: Any, value: Value) -> None:
            self.put(*where(i, j), value)

        return Symbolic(self.program, shape, lambda i, j: self.get(*where(i, j)), put)

    def row(self, index: Any) -> "Symbolic":
        return self.view((1, self.shape[1]), lambda _, j: (index, j))

    def column(self, index: Any) -> "Symbolic":
        return self.view((self.shape[0], 1), lambda i, _: (i, index))

    def part(self, first: Any, shape: Any) -> "Symbolic":
        """The matrix that lies by rows in this column, from `first` on."""
        return self.view(shape, lambda i, j: (first + i * shape[1] + j, 0))

    @property
    def mT(self) -> "Symbolic":
        turned = self if self.diagonal else self.view(self.shape[::-1], lambda i, j: (j, i))
        return self._made(turned, self)

    def set(self, other: Any) -> None:
        """Overwrite every entry."""
        self.program.history.append((None, other))
        self._fill(lambda tile: [_entry(other, *at) for at in tile])

    def sum(self, axis: int, keepdims: bool) -> "Symbolic":
        assert (axis, keepdims) == (-1, True)
        return self @ Symbolic(self.program, (self.shape[1], 1), lambda *_: 1.0)

    def __matmul__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return self if other.any() else np.zeros((self.shape[0], other.shape[1]))
        (rows, inner), columns = self.shape, other.shape[1]

        def terms(tile: Any, k: Any) -> list[Value]:
            return [self._times(self.get(i, k), other.get(k, j)) for i, j in tile]

        def add(totals: list[Value], more: list[Value]) -> list[Value]:
            return [self.program.compute("add", *pair) for pair in zip(totals, more, strict=True)]

        def entries(tile: Any) -> list[Value]:
            if other.diagonal:
                return [terms([(i, j)], j)[0] for i, j in tile]
            totals = terms(tile, 0)
            if _is_small(inner):
                for k in range(1, inner):
                    totals = add(totals, terms(tile, k))
                return totals
            totals = [self.program.compute("copy", total) for total in totals]
            for turn in self.program.loop(inner - 1):
                sums = zip(totals, add(totals, terms(tile, turn + 1)), strict=True)
                self.program.statements += [("copy", *pair) for pair in sums]
            return totals

        if _is_small(inner) and not (_is_small(rows) or _is_small(columns)):
            # An outer product is cheaper to work out where it is used than to store.
            lazy = Symbolic(self.program, (rows, columns), lambda i, j: entries([(i, j)])[0])
            return self._made(lazy, self, other)
        return self._made(_new(self.program, (rows, columns), entries), self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return self if other.any() else np.zeros((other.shape[0], self.shape[1]))

    def __add__(self, other: Any) -> Any:
        return self if _is_constant(other, 0) else apply("add", self, other)

    def __mul__(self, other: Any) -> Any:
        if _is_constant(other, 0):
            return 0.0
        return self if _is_constant(other, 1) else apply("mul", self, other)

    def __pow__(self, power: float) -> "Symbolic":
        return {2: lambda: self * self, 0.5: lambda: apply("sqrt", self)}[power]()

    def __rsub__(self, other: Any) -> "Symbolic":
        return apply("sub", other, self)

    def __rtruediv__(self, other: Any) -> "Symbolic":
        return apply("div", other, self)

    def _apply(self, operation: str, *others: Any) -> "Symbolic":
        return apply(operation, self, *others)

    __radd__, __rmul__ = __add__, __mul__
    __sub__ = partialmethod(_apply, "sub")
    __truediv__ = partialmethod(_apply, "div")
    __abs__ = partialmethod(_apply, "abs")

    def _times(self, a: Value, b: Value) -> Value:
        return a if b == 1.0 else self.program.compute("mul", a, b)

    def _fill(self, entries: Callable[[Any], list[Value]]) -> None:
        for tile in tiles(self.program, self.shape):
            for at, value in zip(tile, entries(tile), strict=True):
                self.put(*at, value)

    def _made(self, result: "Symbolic", *operands: Any) -> "Symbolic":
        self.program.history.append((result, *operands))
        return result


def stored(program: Program, shape: Any, name: str = "") -> Symbolic:
    """A matrix in memory. One that has a name can be given and read by the kernel's caller."""
    first, _, columns = program.place(shape[0], shape[1], name)

    def index(i: Any, j: Any) -> Index:
        return Index() + first + i * columns + j

    def put(i: Any, j: Any, value: Value) -> None:
        program.store(value, index(i, j))

    return Symbolic(program, shape, lambda i, j: program.load(index(i, j)), put)


def number(program: Program, value: Value) -> Symbolic:
    return Symbolic(program, (1, 1), lambda *_: value)


def real(program: Program, whole: Index) -> Symbolic:
    return number(program, program.compute("float", whole))


def apply(operation: str, *operands: Any) -> Symbolic:
    """An operation of the program on each entry, broadcast as NumPy would."""
    matrices = [one for one in operands if isinstance(one, Symbolic)]
    sides = zip(*(matrix.shape for matrix in matrices), strict=True)
    shape = tuple(next((n for n in side if n != 1), 1) for side in sides)
    program = matrices[0].program

    def entries(tile: Any) -> list[Value]:
        return [program.compute(operation, *(_entry(one, *at) for one in operands)) for at in tile]

    return matrices[0]._made(_new(program, shape, entries), *operands)


def repeat(program: Program, times: Any) -> Iterator[Index]:
    """A loop whose body may rebind Python variables, as in `h = h @ w`.

    The body is written twice. Where the second pass reads something that the first pass made,
    it has found a variable that is carried from one turn to the next. The second pass is kept.
    """
    begin = len(program.history)
    yield from program.loop(times, keep=False)
    first, outer = program.history[begin:], program.statements
    turn_of = {id(made): at for at, (made, *_) in enumerate(first) if made is not None}
    for counter in program.loop(times):
        yield counter
        second = program.history[begin + len(first) :]
        carried = {
            id(now): (initial, now, second[turn_of[id(now)]][0])
            for one, two in zip(first, second, strict=True)
            for initial, now in zip(one[1:], two[1:], strict=True)
            if id(now) in turn_of and now is not initial
        }.values()
        for _, now, after in carried:
            now.set(after)
    loop = outer.pop()
    for initial, now, _ in carried:
        now.set(initial)
    outer.append(loop)
    program.loaded.clear()
    for _, now, after in carried:
        after.set(now)  # for a loop of no turns


def tiles(program: Program, shape: Any) -> Iterator[list[tuple[Any, Any]]]:
    """Visit every entry, a few at a time, so that their sums can overlap."""
    size = 2 * SMALL if 1 in shape else SMALL

    def spans(length: Any) -> Iterator[Any]:
        if isinstance(length, Index):
            yield from ([at] for at in program.loop(length))
            return
        looped = length // size if length > size else 0
        for turn in program.loop(looped) if looped else ():
            yield [turn * size + at for at in range(size)]
        if length > looped * size:
            yield range(looped * size, length)

    for rows in spans(shape[0]):
        for columns in spans(shape[1]):
            yield list(product(rows, columns))


def _new(program: Program, shape: Any, entries: Callable[[Any], list[Value]]) -> Symbolic:
    if not all(map(_is_small, shape)):
        matrix = stored(program, shape)
        matrix._fill(entries)
        return matrix
    (tile,) = tiles(program, shape)
    names = dict(zip(tile, entries(tile), strict=True))

    def put(i: int, j: int, value: Value) -> None:
        program.statements.append(("copy", names[i, j], value))

    return Symbolic(program, shape, lambda i, j: names[i, j], put)


def _entry(operand: Any, i: Any, j: Any) -> Value:
    if not isinstance(operand, Symbolic):
        return float(np.max(operand))
    rows, columns = operand.shape
    return operand.get(0 if rows == 1 else i, 0 if columns == 1 else j)


def _is_small(length: Any) -> bool:
    return isinstance(length, int) and length <= SMALL


def _is_constant(operand: Any, value: float) -> bool:
    return not isinstance(operand, Symbolic) and bool(np.all(operand == value))
