"""Stand-ins for a network's layers and for its problem, shared by the two compiled engines."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from lnnlib.checks import Array
from lnnlib.models.architecture import Architecture, Slot
from lnnlib.models.layers import backward
from lnnlib.training.engines import kernel
from lnnlib.training.engines.loops import SHORT, is_long, tiles
from lnnlib.training.engines.matrix import Symbolic, in_table, repeat, stored
from lnnlib.training.engines.program import Program, Value, in_vectors
from lnnlib.training.history import Log
from lnnlib.training.problem import each


class Pattern(NamedTuple):
    """What a program needs to know of a network. If it `repeats`, the middle of its three layers
    stands for any number of them, so that one program serves every depth.
    """

    architecture: Architecture
    repeats: bool

    @classmethod
    def of(cls, shape: Architecture) -> "Pattern":
        features, *hidden, outputs = shape.sizes
        if len(set(hidden)) != 1 or (shape.depth == 2 and hidden[0] > SHORT):
            return cls(shape, False)
        sizes = features, hidden[0], hidden[0], outputs
        return cls(Architecture(sizes, shape.bias, shape.diagonal), True)


class SymbolicLayer:
    """A `Layer` whose numbers lie in the column `flat`, `shift` places after its slot."""

    def __init__(self, flat: Symbolic, slot: Slot, shift: Any = 0, delta: Any = None) -> None:
        self.slot, self.shift, self._delta, self._kept = slot, shift, delta, delta is not None
        self.w = flat.part(shift + slot.weights, (slot.n_out, slot.n_in))
        if slot.diagonal:
            self.w = flat.view(self.w.shape, lambda i, _: (shift + slot.weights + i, 0))
            self.w.diagonal = True
        self.due: Iterable[None] = ()  # work that `SymbolicLayers` does when it moves on
        self.b: Any = np.zeros((slot.n_out, 1))
        if slot.end > slot.biases:
            self.b = flat.part(shift + slot.biases, (slot.n_out, 1))

    @property
    def delta(self) -> Any:
        return self._delta

    @delta.setter
    def delta(self, value: Any) -> None:
        if self._kept:  # each turn of a loop needs memory of its own
            self._delta.set(value)
        else:
            self._delta = value

    def entries(self, dw: Any, db: Symbolic) -> Iterator[list[tuple[Any, Value]]]:
        """Each parameter's place in the flat vector and its derivative, a few at a time."""
        n_out, _, diagonal, weights, biases, end = self.slot
        parts = [(weights, dw, diagonal)] * bool(dw) + [(biases, db, False)] * (end > biases)
        for first, part, only_diagonal in parts:
            start, columns = self.shift + first, 1 if only_diagonal else part.shape[1]
            for tile in tiles(part.program, (n_out, columns)):
                values = part.entries([(i, i if only_diagonal else j) for i, j in tile])
                yield list(zip((start + i * columns + j for i, j in tile), values, strict=True))

    def once_read(self, dw: Symbolic, db: Symbolic, move: Callable[[Any], None]) -> None:
        """Have `move` called on the entries, once the forward pass has used their old values.

        With one output that pass reads each weight once. A large layer's weights then move as they
        are read, which saves going through them again.
        """
        read, first, n_in = self.w.get, self.shift + self.slot.weights, self.slot.n_in
        at_once = (
            self.slot.n_out > 1
            and n_in > SHORT
            and self.delta.shape[0] == 1
            and not self.slot.diagonal
        )

        def read_and_move(i: Any, j: Any) -> Value:
            value = read(i, j)
            move([(first + i * n_in + j, dw.get(i, j))])
            return value

        self.w.get = read_and_move if at_once else read
        self.due = map(move, self.entries(None if at_once else dw, db))


class SymbolicLayers:
    """The layers in the column `flat`. Going through them writes a loop over the middle ones."""

    def __init__(self, flat: Symbolic, pattern: Pattern) -> None:
        self.flat, self.repeats, slots = flat, pattern.repeats, pattern.architecture.slots
        self.ends = [SymbolicLayer(flat, slot) for slot in slots]
        if self.repeats:
            first, self.middle, last = slots
            self.count = flat.program.argument("middle_layers")
            self.stride = self.middle.end - self.middle.weights
            shift = (self.count - 1) * self.stride
            self.ends = [SymbolicLayer(flat, first), SymbolicLayer(flat, last, shift)]
            self.delta_shape = last.n_out, last.n_in
            self.deltas = stored(flat.program, (self.count * last.n_out * last.n_in, 1))

    def __getitem__(self, end: int) -> SymbolicLayer:
        return self.ends[end]

    def __iter__(self) -> Iterator[SymbolicLayer]:
        return self._through(1)

    def __reversed__(self) -> Iterator[SymbolicLayer]:
        return self._through(-1)

    def _through(self, direction: int) -> Iterator[SymbolicLayer]:
        for layer in self._in_order(direction):
            yield layer
            list(layer.due)

    def _in_order(self, direction: int) -> Iterator[SymbolicLayer]:
        first, *rest = self.ends[::direction]
        yield first
        for turn in repeat(self.flat.program, self.count) if self.repeats else ():
            rows, columns = self.delta_shape
            at = turn if direction == 1 else self.count - turn - 1
            delta = self.deltas.part(at * (rows * columns), self.delta_shape)
            yield SymbolicLayer(self.flat, self.middle, at * self.stride, delta)
        yield from rest


def pack(tree: Any, sharing: bool = False) -> tuple[Array, Array, Any]:
    """Nested stacks of matrices as two arrays [run, number], and each one's place in them.

    With `sharing`, a large matrix that is the same for every run is kept once, in the second.
    """
    parts: tuple[list[Array], list[Array]] = [], [np.empty((1, 0))]
    ends = [0, 0]

    def place(stack: Array) -> tuple[bool, int, Any]:
        shape = stack.shape[1:]
        once = sharing and stack[0].size > SHORT**2 and all_alike(stack)
        if once:
            stack = np.dstack([stack[:1], np.zeros((1, shape[0], _pitch(shape) - shape[1]))])
        flat, end = stack.reshape(len(stack), -1), ends[once]
        first = in_vectors(end) if flat.shape[1] > SHORT else end
        if first > end:
            parts[once].append(flat[:, : first - end])  # any padding will do
        parts[once].append(flat)
        ends[once] = first + flat.shape[1]
        return once, first, shape

    places = each(place, tree)
    known, common = (np.concatenate(part, axis=1) for part in parts)
    return known, common, (ends[0], places)


def _pitch(shape: Any) -> int:
    """From one row of a shared matrix to the next. A long row begins on a whole vector."""
    return in_vectors(shape[1]) if is_long(shape[1]) else shape[1]


def all_alike(stack: Array) -> bool:
    return bool((stack == stack[0]).all())


def unpack(program: Program, packing: Any) -> Any:
    """Stand-ins for packed matrices, which the kernel's caller gives as "known" and "common"."""
    length, places = packing
    known = stored(program, (length, 1), "known")

    def matrix(once: bool, first: int, shape: Any) -> Symbolic:
        if once:
            return in_table(program, "common", shape, _pitch(shape), first)
        return known.part(first, shape)

    return each(lambda place: matrix(*place), places)


def record(flat: Symbolic, pattern: Pattern, goal: Any, lines: bool, number: Any) -> None:
    """Write one of the records that `asking` makes room for, in the order of a `Log`."""
    program = flat.program
    m, c = backward(SymbolicLayers(flat, pattern))
    readings = stored(program, (program.argument("room"), 1), "readings")
    at = program.lookup(program.argument("records") + number)
    c = c if isinstance(c, Symbolic) else Symbolic(program, c.shape, lambda *_: 0.0)  # no biases
    for value in [*goal.measure(m, c), *[c, m] * lines]:
        rows, columns = value.shape
        readings.part(at, value.shape).set(value)
        at += rows * columns
    if lines:
        readings.part(at, (program.argument("recorded"), 1)).set(flat)


def most_records(log: Log, lanes: int) -> int:
    return max(1, kernel.NUMBERS_PER_CALL // (lanes * log.readings))


def asking(shape: Architecture, log: Log, records: int) -> dict[str, Any]:
    """The arguments that `SymbolicLayers` and `record` need."""
    return {
        "middle_layers": max(shape.depth - 2, 0),
        "parameters": shape.count,
        "recorded": shape.count * log.layers,
        "room": records * log.readings,
        "records": np.arange(records) * log.readings,
    }


def collect(memory: kernel.Memory, log: Log, first: int, count: int, runs: Any) -> None:
    """Move the first `count` records from these runs' memory to the log."""
    lanes, blocks = memory.kernel.lanes, memory.blocks("readings")
    readings = blocks.reshape(len(blocks), -1, log.readings, lanes)[:, :count].transpose(2, 1, 0, 3)
    log.write_blocks(first, readings, runs)
