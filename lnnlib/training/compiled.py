"""The step, compiled by Numba onto SIMD lanes and cached on disk."""

import hashlib
import inspect
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import njit, types
from numba.extending import register_jitable

from lnnlib.models import layers
from lnnlib.models.layers import Sizes
from lnnlib.training import lanes as lane_types
from lnnlib.training import memory
from lnnlib.training import step as arithmetic
from lnnlib.training.lanes import as_lanes, as_ones
from lnnlib.training.step import measure, step

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
for _, _function in inspect.getmembers(arithmetic, inspect.isfunction):
    register_jitable(forceinline=True, **OPTIONS)(_function)

_compiling = threading.Lock()


def kernel(sizes: Sizes, optimizer: int, lanes: int) -> Callable[..., int]:
    """Machine code that advances a block of runs, as `fast.py` describes."""
    with _compiling:
        return _compile(max(sizes) == 1, optimizer, lanes)


@cache
def _compile(narrow: bool, optimizer: int, lanes: int) -> Callable[..., int]:
    # Numba's cache watches only this file and the closure, so the closure holds the other files.
    modules = layers, lane_types, memory, arithmetic
    sources = hashlib.sha256("".join(map(inspect.getsource, modules)).encode()).hexdigest()

    def advance(
        block: Any, at: Any, widths: Any, lr: Any, now: Any, until: Any,
        marks: Any, record: Any, history: Any, first: Any, runs: Any,
    ) -> Any:  # fmt: skip
        _ = sources
        sizes = as_ones(len(widths)) if narrow else widths
        base, size = block.ctypes.data, 8 * lanes
        readings, p = as_lanes(base, lanes), as_lanes(base + at[1] * size, lanes)
        state, delta = as_lanes(base + at[2] * size, lanes), as_lanes(base + at[3] * size, lanes)
        h, moments = as_lanes(base + at[4] * size, lanes), as_lanes(base + at[5] * size, lanes)
        best, train = as_lanes(base + at[6] * size, lanes), as_lanes(base + at[7] * size, lanes)
        test = as_lanes(base + at[8] * size, lanes)
        while record < len(marks):
            stop = min(marks[record], until)
            for _step in range(stop - now):
                step(p, state, delta, h, moments, sizes, optimizer, lr)
            if stop < marks[record]:
                break
            measure(readings, p, delta, h, best, train, test, sizes)
            for row in range(len(history)):
                for lane in range(runs):
                    history[row, record, first + lane] = block[row, lane]
            now, record = stop, record + 1
        return record

    whole, wholes, real = types.int64, types.int64[::1], types.float64
    signature = whole(
        real[:, ::1],
        wholes,
        wholes,
        real,
        whole,
        whole,
        wholes,
        whole,
        real[:, :, ::1],
        whole,
        whole,
    )
    try:
        return njit(signature, cache=True, nogil=True, **OPTIONS)(advance)
    except (RuntimeError, OSError):  # no folder can hold the cache
        return njit(signature, nogil=True, **OPTIONS)(advance)
