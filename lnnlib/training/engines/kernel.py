"""Run a program for many runs: one in each lane of a SIMD vector, a block at a time."""

import math
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import IN_BROWSER
from lnnlib.training.engines.matrix import LONG, SHORT
from lnnlib.training.engines.program import Index, Program, in_vectors

WORK_PER_CALL = 2**25 if IN_BROWSER else 2**27  # parameters times steps: hundredths of a second
NUMBERS_PER_CALL = 2**18  # of history, so that it is still in the cache when it is copied

_compiling = threading.Lock()


def backend() -> Any:
    """A module with `vector_bytes()`, and `compile(statements, block)`."""
    if IN_BROWSER:
        from lnnlib.training.engines import wasm

        return wasm
    from lnnlib.training.engines import native

    return native


class Block(NamedTuple):
    """Runs that train together: `copies` vectors of `lanes` each.

    A `lengthwise` block is one run, whose vectors lie along its matrices' rows.
    """

    dtype: str
    lanes: int
    copies: int = 1
    lengthwise: bool = False

    @classmethod
    def of(cls, dtype: str, runs: int, long_rows: bool = False, most_copies: int = 1) -> "Block":
        """A vector of runs with `long_rows` would outgrow the processor's first cache."""
        if (runs == 1 or long_rows) and not IN_BROWSER:
            return cls(dtype, 1, 1, long_rows)
        lanes = backend().vector_bytes() // np.dtype(dtype).itemsize
        vectors = math.ceil(runs / lanes)
        return cls(dtype, lanes, math.ceil(vectors / math.ceil(vectors / most_copies)))


def kernel(write: Callable[..., None], form: Any, block: Block) -> "Kernel":
    """The compiled program that `write(program, form)` writes."""
    with _compiling:
        return _compiled(write, form, block)


class Kernel:
    def __init__(self, write: Callable[..., None], form: Any, block: Block) -> None:
        self.program = Program(tile=LONG if block.lengthwise else SHORT)
        self.dtype, self.lanes = block.dtype, block.lanes * block.copies
        write(self.program, form)
        self.program.history.clear()
        self.run = backend().compile(self.program.spread(block.copies), block)

    def __call__(self, runs: int, given: dict[str, Any], **wholes: Any) -> Callable[[str], Array]:
        """Run on arrays [run, ...] by name. Returns a function that reads one back by name."""
        spans, size = {}, self.program.fixed
        for name, (first, rows, columns) in self.program.places.items():
            if isinstance(rows, Index):
                rows = rows.constant + sum(wholes[term] * n for term, n in rows.terms)
                first = wholes[f"at_{name}"] = size
                size += in_vectors(rows * columns)
            spans[name] = slice(first, first + rows * columns)
        blocks = -(-runs // self.lanes)
        memory = _aligned((blocks, size, self.lanes), self.dtype)
        order = np.minimum(np.arange(blocks * self.lanes), runs - 1).reshape(blocks, self.lanes)
        for name, values in given.items():
            values = np.reshape(values, (len(values), -1))
            memory[:, spans[name]] = values.T if len(values) == 1 else values[order].mT
        self.run(memory, self._table(wholes))
        return lambda name: (
            memory[:, spans[name]].swapaxes(0, 1).reshape(-1, order.size)[:, :runs].T
        )

    def _table(self, wholes: dict[str, Any]) -> Any:
        """Each argument, with an array's place standing for it. Then the arrays."""
        header: list[Any] = []
        arrays, end = [], len(self.program.arguments)
        for name in self.program.arguments:
            value: Any = wholes[name]
            if isinstance(value, np.ndarray):
                arrays.append(value)
                value, end = end, end + value.size
            header.append(value)
        return np.concatenate([np.array(header), *arrays], dtype=np.int32, casting="same_kind")


_compiled = lru_cache(maxsize=256)(Kernel)


def _aligned(shape: tuple[int, int, int], dtype: str) -> Array:
    """Memory that starts at a cache line, since a vector across two lines loads slowly."""
    size = shape[0] * shape[1] * shape[2]
    raw = np.empty(size + 64, dtype)
    skip = -raw.__array_interface__["data"][0] % 64 // raw.itemsize
    return raw[skip : skip + size].reshape(shape)
