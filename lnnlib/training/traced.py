"""The step for a browser, where there is no Numba: run it on symbols and it writes JavaScript."""

import re
from collections.abc import Callable
from functools import lru_cache, partialmethod
from itertools import pairwise
from typing import Any

from lnnlib.models.layers import Sizes
from lnnlib.training.memory import layout
from lnnlib.training.step import measure, step

Statement = tuple[int, str]  # a place in memory, and the expression that fills it

LONGEST_FUNCTION = 200  # statements; at 300, Chromium runs Adam five times slower
# The same contract as `compiled.py`'s `advance`, for one run after another.
PROGRAM = """
const memory = new Float64Array({room}), step = {step}, measure = {measure};
function repeat(parts, count, lr) {{
  if (parts.length === 1) parts[0](count, lr);
  else while (count--) for (const part of parts) part(1, lr);
}}
return (block, marks, history, lr, from, until, next, rows, first, runs) => {{
  const lanes = block.length / {end}, records = marks.length;
  const columns = history.length / rows / records;
  let record;
  for (let lane = 0; lane < runs; lane++) {{
    for (let i = 0; i < {end}; i++) memory[i] = block[i * lanes + lane];
    let now = from;
    for (record = next; record < records; record++) {{
      const stop = Math.min(marks[record], until);
      repeat(step, stop - now, lr);
      if (stop < marks[record]) break;
      repeat(measure, 1);
      for (let row = 0; row < rows; row++)
        history[(row * records + record) * columns + first + lane] = memory[row];
      now = stop;
    }}
    for (let i = 0; i < {end}; i++) block[i * lanes + lane] = memory[i];
  }}
  return record;
}};
"""


class Symbol:
    """A named number. Arithmetic on it appends an expression to `tape`, and names the result."""

    def __init__(self, name: str, tape: list[str]) -> None:
        self.name, self.tape = name, tape

    def __str__(self) -> str:
        return self.name

    def apply(self, form: str, other: Any = None) -> "Symbol":
        self.tape.append(form.format(self, other))
        return Symbol(f"v{len(self.tape) - 1}", self.tape)

    __add__ = partialmethod(apply, "{} + {}")
    __sub__ = partialmethod(apply, "{} - {}")
    __mul__ = __rmul__ = partialmethod(apply, "{} * {}")
    __truediv__ = partialmethod(apply, "{} / {}")
    __abs__ = partialmethod(apply, "Math.abs({})")
    sqrt = partialmethod(apply, "Math.sqrt({})")  # what np.sqrt calls on an object


def javascript(sizes: Sizes, optimizer: int) -> str:
    """The body of a function that returns `advance`."""
    at = layout(sizes, optimizer)

    def trace(measuring: bool) -> list[Statement]:
        tape = [""] * at.end  # results take the places after the run's own memory
        before = [Symbol(f"v{place}", tape) for place in range(at.end)]
        parts = [before[begin:end] for begin, end in pairwise(at)]
        readings, p, state, delta, h, moments, best, train, test = parts
        if measuring:
            measure(readings, p, delta, h, best, train, test, sizes)
        else:
            step(p, state, delta, h, moments, sizes, optimizer, Symbol("lr", tape))
        lasting = enumerate(readings + p + state)
        changes = [(place, new.name) for place, new in lasting if new is not before[place]]
        return list(enumerate(tape))[at.end :] + changes

    traces = trace(measuring=False), trace(measuring=True)
    stepping, measuring = (_functions(one, set(range(at.end))) for one in traces)
    room = at.end + max(map(len, traces))
    return PROGRAM.format(room=room, end=at.end, step=stepping, measure=measuring)


def _functions(statements: list[Statement], needed: set[int]) -> str:
    """An array of functions. Each works in variables, and stores only what is `needed` later."""
    functions = []
    for first in reversed(range(0, len(statements), LONGEST_FUNCTION)):
        part = statements[first : first + LONGEST_FUNCTION]
        read = {int(place) for _, text in part for place in re.findall(r"v(\d+)", text)}
        written = {place for place, _ in part}
        stored = written & needed
        loaded = (read - written) | stored
        load = " ".join(f"let v{place} = memory[{place}];" for place in loaded)
        work = " ".join(f"{'' if at in loaded else 'const '}v{at} = {text};" for at, text in part)
        store = " ".join(f"memory[{place}] = v{place};" for place in stored)
        functions.append(f"(count, lr) => {{ {load} while (count--) {{ {work} }} {store} }}")
        needed = needed | loaded
    return f"[{', '.join(reversed(functions))}]"


@lru_cache(maxsize=128)
def kernel(sizes: Sizes, optimizer: int) -> Callable[..., int]:
    """The traced step as a function that Python in Pyodide can call on NumPy arrays."""
    from js import Function
    from pyodide.ffi import create_proxy

    function = Function.new(javascript(sizes, optimizer))()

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
