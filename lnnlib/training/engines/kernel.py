"""Run a program for many runs: one in each lane of a SIMD vector, a block at a time."""

import math
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import IN_BROWSER
from lnnlib.training.engines.loops import SHORT
from lnnlib.training.engines.program import Index, Program, in_vectors

WORK_PER_CALL = 2**25 if IN_BROWSER else 2**27  # parameters times steps: hundredths of a second
NUMBERS_PER_CALL = 2**18  # of history, so that it is still in the cache when it is copied
CACHE_LINE = 64  # bytes

_compiling = threading.Lock()


def backend() -> Any:
    """A module with `vector_bytes()`, and `compile(statements, block)`."""
    if IN_BROWSER:
        from lnnlib.training.engines import wasm

        return wasm
    from lnnlib.training.engines import native

    return native


def lanes_of(dtype: str) -> int:
    return backend().vector_bytes() // np.dtype(dtype).itemsize


class Block(NamedTuple):
    """Runs that train together: `copies` vectors of `lanes` each.

    In a `lengthwise` block, a vector holds eight neighbours in a row for each of the `lanes` runs.
    A `shared` block's runs have the same x, and read one copy of its moments from the table.
    Work along a side of up to `unrolled` entries is written out, and not as a loop.
    """

    dtype: str
    lanes: int
    copies: int = 1
    lengthwise: bool = False
    unrolled: int = SHORT
    shared: bool = False

    @classmethod
    def of(cls, dtype: str, runs: int, most_copies: int = 1) -> "Block":
        if runs == 1 and not IN_BROWSER:
            return cls(dtype, 1)
        lanes = lanes_of(dtype)
        vectors = math.ceil(runs / lanes)
        return cls(dtype, lanes, math.ceil(vectors / math.ceil(vectors / most_copies)))

    @classmethod
    def along_rows(cls, dtype: str, shared: bool) -> list["Block"]:
        """Every lengthwise block. WebAssembly's vectors are too short for any."""
        sizes = [runs for runs in (1, 2, 4, 8) if runs < lanes_of(dtype) and not IN_BROWSER]
        return [cls(dtype, runs, lengthwise=True, shared=shared) for runs in sizes]


def kernel(write: Callable[..., None], form: Any, block: Block) -> "Kernel":
    """The compiled program that `write(program, form)` writes."""
    with _compiling:
        return _compiled(write, form, block)


class Kernel:
    def __init__(self, write: Callable[..., None], form: Any, block: Block) -> None:
        self.program = Program(block.lengthwise, block.unrolled)
        self.dtype, self.lanes = block.dtype, block.lanes * block.copies
        write(self.program, form)
        self.program.history.clear()
        self.run = backend().compile(self.program.spread(block.copies), block)


_compiled = lru_cache(maxsize=256)(Kernel)


class Memory:
    """A kernel's places for some runs, which keep their values from one call to the next.

    Arrays [run, ...] go in and come out by name. One run's values can stand for all.
    """

    def __init__(self, kernel: Kernel, runs: int, **wholes: Any) -> None:
        self.kernel, self.runs, self.wholes = kernel, runs, wholes
        self.spans, size = {}, kernel.program.fixed
        for name, (first, rows, columns) in kernel.program.places.items():
            if isinstance(rows, Index):
                rows = rows.given(wholes)
                first = wholes[f"at_{name}"] = size
                size += in_vectors(rows * columns)
            self.spans[name] = slice(first, first + rows * columns)
        self.numbers = _aligned((-(-runs // kernel.lanes), size, kernel.lanes), kernel.dtype)

    def blocks(self, name: str) -> Array:
        """A place as it lies: [block, number, lane]. Lanes beyond the last run repeat it."""
        return self.numbers[:, self.spans[name]]

    def __getitem__(self, name: str) -> Array:
        blocks = self.blocks(name)
        return blocks.swapaxes(0, 1).reshape(blocks.shape[1], -1)[:, : self.runs].T

    def __setitem__(self, name: str, values: Any) -> None:
        values = np.asarray(values).reshape(len(values), -1)
        blocks, lanes = self.blocks(name)[:, : values.shape[1]], self.kernel.lanes
        full, left = divmod(len(values) - 1, lanes)
        if len(values) > 1:
            blocks[:full] = values[: full * lanes].reshape(full, lanes, values.shape[1]).mT
            blocks[full:, :, :left] = values[full * lanes : -1].T
        blocks[full:, :, left:] = values[-1:].T

    def run(self, **shared: Any) -> None:
        """The table has each argument, with an array's place standing for it. Then the arrays."""
        arguments, shared = self.kernel.program.arguments, self.wholes | shared
        header, arrays, end = [], {}, len(arguments)
        for name in arguments:
            value = shared[name]
            if isinstance(value, np.ndarray):
                if value.dtype == float:
                    value = value.astype(self.kernel.dtype, copy=False).ravel().view(np.int32)
                first = end + -end % (CACHE_LINE // 4)
                arrays[first], end = value, first + value.size
                value = first
            header.append(value)
        table = _aligned((end,), "int32")
        for first, values in [(0, header), *arrays.items()]:
            table[first : first + len(values)] = values
        self.kernel.run(self.numbers, table)


def _aligned(shape: tuple[int, ...], dtype: str) -> Array:
    """Memory that starts at a cache line, since a vector across two lines loads slowly."""
    size = math.prod(shape)
    raw = np.empty(size + CACHE_LINE, dtype)
    skip = -raw.__array_interface__["data"][0] % CACHE_LINE // raw.itemsize
    return raw[skip : skip + size].reshape(shape)
