"""A minibatch's gradient, on stand-ins. `batches.Batches` supplies the arguments.

A batch is used once, and forming its variance would cost features times as much as reading it.
So g_m and g_c come from the rows' residuals, between the same two passes through the layers.
"""

from collections.abc import Callable, Iterator
from typing import Any

from lnnlib.models.layers import backward
from lnnlib.training.engines.loops import SHORT
from lnnlib.training.engines.matrix import Symbolic, in_table, shared, stored
from lnnlib.training.engines.program import Program
from lnnlib.training.gradient import forward


def batch_gradient(layers: Any, same_rows: bool, step: Any, scale: Any) -> Iterator[Any]:
    """As `gradient`, for this step's batch."""
    m, c = backward(layers)
    program, (outputs, features) = m.program, m.shape
    batch = _batch(program, features + outputs, same_rows, step)
    x = batch.window((batch.shape[0], features))
    y = batch.window((batch.shape[0], outputs), left=features)

    def residual(k: Any) -> Symbolic:
        return c - y.row(k).mT + m @ x.row(k).mT

    sums = _in_one_pass(x, residual) if features <= SHORT else _in_two_passes(x, residual, outputs)
    two = shared(program, "shares", step) * scale * (2 / outputs)
    return forward(layers, *(part * two for part in sums))


def _in_one_pass(x: Symbolic, residual: Callable[[Any], Symbolic]) -> tuple[Symbolic, Symbolic]:
    """The sums of r x and of r, when they are few enough to stay in registers."""
    g_c = residual(0)
    g_m = g_c @ x.row(0)
    for k in x.program.loop(x.shape[0] - 1):
        r = residual(k + 1)
        g_m.set(g_m + r @ x.row(k + 1))
        g_c.set(g_c + r)
    return g_m, g_c


def _in_two_passes(
    x: Symbolic, residual: Callable[[Any], Symbolic], outputs: int
) -> tuple[Symbolic, Symbolic]:
    program, size = x.program, x.shape[0]
    r = stored(program, (program.argument("batch_size"), outputs)).window((size, outputs)).mT
    for k in program.loop(size):
        r.column(k).set(residual(k))
    return r @ x, r.sum(axis=-1, keepdims=True)


def _batch(program: Program, columns: int, same_rows: bool, step: Any) -> Symbolic:
    """As [row, column], with x before y."""
    if same_rows:
        rows = in_table(program, "rows", (None, columns), columns)
    else:
        rows = stored(program, (program.argument("row_count"), columns), "rows")
    first, size = program.span("bounds", step)
    order = program.argument("order") + first
    return rows.view((size, columns), lambda k, j: (program.lookup(order + k), j))
