"""A stand-in for a NumPy matrix, whose arithmetic is written into a program instead of done."""

from collections.abc import Callable, Iterator
from functools import partial, partialmethod
from typing import Any

import numpy as np

from lnnlib.training.engines.loops import (
    LONG,
    SHORT,
    is_long,
    is_short,
    long_sum,
    sums,
    sums_by_run,
    tiles,
)
from lnnlib.training.engines.program import Index, Program, Value

CACHED = 24  # a vector of runs with longer sides outgrows the processor's first cache
SUMS, TALL = 12, 4  # the entries and rows in a tile of a large product, whose sums fill registers
SMALL = 16  # a matrix with short sides and no more entries than this lives in variables


class Symbolic:
    """`get(i, j)` gives an entry's value, and `put(i, j, value)` changes it.

    The only NumPy arrays that it can meet are zeros and the identity.
    """

    __array_ufunc__ = None  # so that NumPy leaves mixed arithmetic to this class
    # A `turned` matrix lies in memory by columns, and a `shared` one lies in the table.
    diagonal = turned = shared = False

    def __init__(self, program: Program, shape: Any, get: Any, put: Any = None) -> None:
        self.program, self.shape, self.get, self.put = program, shape, get, put

    def entries(self, tile: Any) -> list[Value]:
        return [self.get(*at) for at in tile]

    def view(self, shape: Any, where: Callable[[Any, Any], tuple[Any, Any]]) -> "Symbolic":
        """A matrix whose entry (i, j) is this one's entry `where(i, j)`."""

        def put(i: Any, j: Any, value: Value) -> None:
            self.put(*where(i, j), value)

        return Symbolic(self.program, shape, lambda i, j: self.get(*where(i, j)), put)

    def window(self, shape: Any, top: Any = 0, left: Any = 0) -> "Symbolic":
        return self.view(shape, lambda i, j: (top + i, left + j))

    def row(self, index: Any) -> "Symbolic":
        return self.window((1, self.shape[1]), top=index)

    def column(self, index: Any) -> "Symbolic":
        return self.window((self.shape[0], 1), left=index)

    def part(self, first: Any, shape: Any) -> "Symbolic":
        """The matrix that lies by rows in this column, from `first` on."""
        return self.view(shape, lambda i, j: (first + i * shape[1] + j, 0))

    @property
    def mT(self) -> "Symbolic":
        turned = self if self.diagonal else self.view(self.shape[::-1], lambda i, j: (j, i))
        turned.turned = not self.turned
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
        program, shape, inner = self.program, (self.shape[0], other.shape[1]), self.shape[1]

        def term(i: Any, j: Any, k: Any) -> Value:
            a, b = self.get(i, k), other.get(k, j)
            return a if b == 1.0 else program.compute("mul", a, b)

        def entries(tile: Any) -> list[Value]:
            if other.diagonal:
                return [term(i, j, j) for i, j in tile]
            return sums(program, lambda k: [term(i, j, k) for i, j in tile], inner)

        def by_runs(tile: Any) -> list[Value]:
            def factors(k: Any) -> Any:
                return ((self.get(i, k), other.get(k, j)) for i, j in tile)

            return sums_by_run(program, factors, inner)

        def strands(tile: Any) -> list[Value]:
            return [long_sum(program, partial(term, *at), inner) for at in tile]

        if (
            self.turned
            and isinstance(inner, int)
            and 1 not in shape
            and not _is_small(program, shape)
        ):
            # δᵀh, a weight's gradient, is cheaper to work out where it is used than to store.
            # No other product may wait so, since the weights that it reads could move meanwhile.
            return self._made(Deferred(program, shape, entries), self, other)
        if other.diagonal or (not is_long(inner) if shape[0] == 1 else is_short(program, inner)):
            result = _new(program, shape, entries, overlap=shape[0] != 1)
        elif shape[0] != 1:  # the rows of a tile share what they load
            tall = min(shape[0], TALL) if isinstance(shape[0], int) else 1
            result = _new(program, shape, entries, size=SUMS, tall=tall, overlap=True)
        elif other.turned or shape[1] == 1:  # a large matrix is read in the order that it lies in
            result = _new(program, shape, strands, size=1)
        elif other.shared and program.lengthwise:
            result = _new(program, shape, by_runs, size=SHORT // 2, overlap=True)
        elif shape[1] > CACHED and not (program.lengthwise or other.shared):
            result = _row_by_row(program, shape, term, inner)
        else:
            result = _new(program, shape, entries, size=LONG, overlap=True)
        return self._made(result, self, other)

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

    def _fill(self, entries: Callable[[Any], list[Value]], **tiling: Any) -> None:
        for tile in tiles(self.program, self.shape, **tiling):
            for at, value in zip(tile, entries(tile), strict=True):
                self.put(*at, value)

    def _made(self, result: "Symbolic", *operands: Any) -> "Symbolic":
        self.program.history.append((result, *operands))
        return result


class Deferred(Symbolic):
    """A matrix whose entries are worked out when they are read, a tile at a time."""

    def __init__(self, program: Program, shape: Any, work_out: Any) -> None:
        super().__init__(program, shape, lambda i, j: work_out([(i, j)])[0])
        self._work_out = work_out

    def entries(self, tile: Any) -> list[Value]:
        return self._work_out(tile)


def stored(program: Program, shape: Any, name: str = "") -> Symbolic:
    """A matrix in memory. One that has a name can be given and read by the kernel's caller."""
    first, _, columns = place = program.place(shape[0], shape[1], name)

    def index(i: Any, j: Any) -> Index:
        return Index() + first + i * columns + j

    def put(i: Any, j: Any, value: Value, temporary: bool = False) -> None:
        program.store(place, value, index(i, j), temporary)

    return Symbolic(program, shape, lambda i, j: program.load(place, index(i, j)), put)


def scalar(program: Program, value: Value) -> Symbolic:
    return Symbolic(program, (1, 1), lambda *_: value)


def shared(program: Program, name: str, entry: Any = 0) -> Symbolic:
    """An entry of the array of floats that the kernel's caller gives to all the runs."""
    return scalar(program, program.compute("real", program.argument(name), Index() + entry))


def in_table(program: Program, name: str, shape: Any, pitch: int, first: int = 0) -> Symbolic:
    """A matrix in such an array, with `pitch` entries from one row to the next."""

    def get(i: Any, j: Any) -> Value:
        return shared(program, name, first + i * pitch + j).get(0, 0)

    matrix = Symbolic(program, shape, get)
    matrix.shared = True
    return matrix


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
    program.at_hand.clear()
    for _, now, after in carried:
        after.set(now)  # for a loop of no turns


def _row_by_row(program: Program, shape: Any, term: Any, length: Any) -> Symbolic:
    """The same sums in the same order as `sums`, with the totals in memory."""
    total = _new(program, shape, lambda tile: [term(*at, 0) for at in tile])
    for k in program.loop(length - 1):
        for tile in tiles(program, shape):
            added = [program.compute("add", total.get(*at), term(*at, k + 1)) for at in tile]
            for at, value in zip(tile, added, strict=True):
                total.put(*at, value)
    return total


def _new(
    program: Program, shape: Any, entries: Callable[[Any], list[Value]], **tiling: Any
) -> Symbolic:
    if not _is_small(program, shape):
        matrix = stored(program, shape)
        writer = Symbolic(program, shape, None, partial(matrix.put, temporary=True))
        writer._fill(entries, **tiling)
        return matrix
    names: dict[Any, Value] = {}
    for tile in tiles(program, shape):
        names.update(zip(tile, entries(tile), strict=True))

    def put(i: int, j: int, value: Value) -> None:
        program.statements.append(("copy", names[i, j], value))

    return Symbolic(program, shape, lambda i, j: names[i, j], put)


def _entry(operand: Any, i: Any, j: Any) -> Value:
    if not isinstance(operand, Symbolic):
        return float(np.max(operand))
    rows, columns = operand.shape
    return operand.get(0 if rows == 1 else i, 0 if columns == 1 else j)


def _is_small(program: Program, shape: Any) -> bool:
    return all(is_short(program, side) for side in shape) and shape[0] * shape[1] <= SMALL


def _is_constant(operand: Any, value: float) -> bool:
    return not isinstance(operand, Symbolic) and bool(np.all(operand == value))
