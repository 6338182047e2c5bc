"""The step for a browser, where there is no Numba: run it on symbols and it writes JavaScript."""

from collections.abc import Callable
from functools import lru_cache, partialmethod
from itertools import pairwise
from typing import Any

from lnnlib.models.layers import Sizes
from lnnlib.training.memory import layout
from lnnlib.training.step import measure, step

# The same contract as `compiled.py`'s `advance`, for one run after another.
LOOP = """
const lanes = block.length / {end}, records = marks.length;
const columns = history.length / rows / records;
let record;
for (let lane = 0; lane < runs; lane++) {{
  {load}
  let now = from;
  for (record = next; record < records; record++) {{
    const stop = Math.min(marks[record], until);
    for (; now < stop; now++) {{ {step} }}
    if (stop < marks[record]) break;
    {measure}
    {store}
    for (let row = 0; row < rows; row++)
      history[(row * records + record) * columns + first + lane] = block[row * lanes + lane];
  }}
  {store}
}}
return record;
"""
ARGUMENTS = "block, marks, history, lr, from, until, next, rows, first, runs"


class Symbol:
    """A named number. Arithmetic on it appends a statement to `lines` and names the result."""

    def __init__(self, name: str, lines: list[str]) -> None:
        self.name, self.lines = name, lines

    def __str__(self) -> str:
        return self.name

    def apply(self, form: str, other: Any = None) -> "Symbol":
        name = f"t{len(self.lines)}"
        self.lines.append(f"const {name} = {form.format(self, other)};")
        return Symbol(name, self.lines)

    __add__ = partialmethod(apply, "{} + {}")
    __sub__ = partialmethod(apply, "{} - {}")
    __mul__ = __rmul__ = partialmethod(apply, "{} * {}")
    __truediv__ = partialmethod(apply, "{} / {}")
    __abs__ = partialmethod(apply, "Math.abs({})")
    sqrt = partialmethod(apply, "Math.sqrt({})")  # what np.sqrt calls on an object


def javascript(sizes: Sizes, optimizer: int) -> str:
    """The body of a function of `ARGUMENTS`."""
    at = layout(sizes, optimizer)
    kept = range(at.delta)  # what outlasts a step: readings, parameters and the optimiser's state

    def trace(measuring: bool) -> str:
        lines: list[str] = []
        memory = [Symbol(f"v{index}", lines) for index in range(at.end)]
        parts = [memory[begin:end] for begin, end in pairwise(at)]
        readings, p, state, delta, h, moments, best, train, test = parts
        if measuring:
            measure(readings, p, delta, h, best, train, test, sizes)
        else:
            step(p, state, delta, h, moments, sizes, optimizer, Symbol("lr", lines))
        after = [symbol for part in parts for symbol in part]
        lines += [f"v{i} = {after[i]};" for i in kept if after[i] is not memory[i]]
        return " ".join(lines)

    return LOOP.format(
        end=at.end,
        load=" ".join(f"let v{i} = block[{i} * lanes + lane];" for i in range(at.end)),
        store=" ".join(f"block[{i} * lanes + lane] = v{i};" for i in kept),
        step=trace(measuring=False),
        measure=trace(measuring=True),
    )


@lru_cache(maxsize=128)
def kernel(sizes: Sizes, optimizer: int) -> Callable[..., int]:
    """The traced step as a function that Python in Pyodide can call on NumPy arrays."""
    from js import Function
    from pyodide.ffi import create_proxy

    function = Function.new(ARGUMENTS, javascript(sizes, optimizer))

    def advance(
        block: Any, _at: Any, _sizes: Any, lr: float, now: int, until: int,
        marks: Any, record: int, history: Any, first: int, runs: int,
    ) -> int:  # fmt: skip
        proxies = [create_proxy(array) for array in (block, marks.astype(float), history)]
        views = [proxy.getBuffer() for proxy in proxies]
        try:
            arrays = (view.data for view in views)
            return function(*arrays, lr, now, until, record, len(history), first, runs)
        finally:
            for proxy, view in zip(proxies, views, strict=True):
                view.release()
                proxy.destroy()

    return advance
