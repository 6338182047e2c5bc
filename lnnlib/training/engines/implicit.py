"""One step of gradient flow that is stable at any size, with an estimate of its error.

The loss is J* + |e|², where e is the line's gap from the best one, in the data's own measure. So
the flow is dp/dt = -2 G e, where G holds the gradient of each entry of e. It is stiff only along
G's columns, so a step that inverts I + 2h GᵀG is stable at any size h. Extrapolating from one to
four such steps raises the order to 4 (Deuflhard's linearly implicit Euler method).
"""

from typing import Any

import numpy as np

from lnnlib.models.layers import backward
from lnnlib.training.engines.loops import tiles
from lnnlib.training.engines.matrix import Symbolic, shared, stored
from lnnlib.training.engines.network import Pattern, SymbolicLayers
from lnnlib.training.engines.program import Index
from lnnlib.training.gradient import forward
from lnnlib.training.problem import Goal

# How much of the move made by 4, 3, 2 and 1 steps goes into the answer, and into its error.
_ORDER_4, _ORDER_3 = np.array([32 / 3, -27 / 2, 4, -1 / 6]), np.array([8, -9, 2, 0])
SCHEME = {"steps": np.arange(4.0, 0, -1), "answer": _ORDER_4, "error": _ORDER_4 - _ORDER_3}
# While one mode waits, its pull on a learned one is stiff too, and GᵀG alone understates that.
MARGIN = 1.5


class Stepper:
    """`units` turns the gap in (slope, intercept) into e. The caller gives the SCHEME.

    After a step, `excess` is |e|² at its start, and `curvature` is 2 GᵀG there.
    """

    def __init__(self, pattern: Pattern, goal: Goal, units: Symbolic) -> None:
        self.pattern, self.goal, self.units, self.program = pattern, goal, units, units.program
        self.excess = stored(self.program, (1, 1))
        self.curvature = stored(self.program, units.shape, "curvature")

    def extrapolate(self, start: Symbolic, h: Symbolic) -> tuple[Symbolic, Symbolic]:
        """The parameters a time h after `start`, and their errors."""
        program, turns = self.program, len(_ORDER_4)
        p, answer, error = (stored(program, start.shape) for _ in range(3))
        answer.set(0.0)
        error.set(0.0)
        for turn in program.loop(turns):
            p.set(start)
            for _ in program.loop(Index(constant=turns) - turn):
                self._step(p, h / shared(program, "steps", turn))
            move = p - start
            answer.set(answer + move * shared(program, "answer", turn))
            error.set(error + move * shared(program, "error", turn))
        return start + answer, error

    def _step(self, p: Symbolic, h: Symbolic) -> None:
        layers, count = SymbolicLayers(p, self.pattern), self.units.shape[0]
        gap, jacobian = stored(self.program, (count, 1)), stored(self.program, (p.shape[0], count))
        for part, now, best in zip(self._split(gap), backward(layers), self.goal[:2], strict=True):
            part.set(now - best)
        e = self.units @ gap
        for k in self.program.loop(count):
            for layer, dw, db in forward(layers, *self._split(self.units.row(k).mT)):
                for at, g in (entry for tile in layer.entries(dw, db) for entry in tile):
                    jacobian.put(at, k, g)
        self.excess.set(e.mT @ e)
        self.curvature.set(jacobian.mT @ jacobian * 2.0)
        stiffness = self.curvature * (h * (1.0 if 1 in self.goal.slope.shape else MARGIN))
        p.set(p - jacobian @ (_solve_shifted(stiffness, e) * (h * 2.0)))

    def _split(self, line: Symbolic) -> tuple[Symbolic, Symbolic]:
        outputs, features = self.goal.slope.shape
        return line.part(0, (outputs, features)), line.part(outputs * features, (outputs, 1))


def _solve_shifted(matrix: Symbolic, column: Symbolic) -> Any:
    """(I + matrix)⁻¹ column, by elimination. A positive definite matrix needs no pivoting.

    The matrix is symmetric, so it is cleared a column at a time, and `column` is a row below it.
    """
    program, count = matrix.program, matrix.shape[0]
    a = stored(program, (count + 1, count))
    a.window(matrix.shape).set(matrix)
    a.row(count).set(column.mT)
    for k in program.loop(count):
        pivot = a.row(k).column(k) + 1.0
        for below in program.loop(Index(constant=count) - k):
            row = a.row(k + below + 1)
            factor = row.column(k) / pivot
            for tile in tiles(program, row.shape):
                for _, j in tile:
                    row.column(j).set(row.column(j) - a.row(k).column(j) * factor)
            row.column(k).set(factor)
    return a.row(count).mT
