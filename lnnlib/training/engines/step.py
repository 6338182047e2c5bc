"""The fast engine's program: `gradient` and `update` on stand-ins, in a loop over the steps."""

from typing import Any, NamedTuple

from lnnlib.training.engines import network
from lnnlib.training.engines.batch_gradient import batch_gradient
from lnnlib.training.engines.matrix import scalar, shared, stored
from lnnlib.training.engines.network import Pattern, SymbolicLayers
from lnnlib.training.engines.program import Index, Program, Value
from lnnlib.training.gradient import Moments, gradient
from lnnlib.training.problem import Goal
from lnnlib.training.update import OPTIMIZERS, Adam, Pace, update

# The state is copied after each phase: a lap before the end, at the end, and two steps ahead.
PHASES = LAP_AGO, NOW, SOON, LATER = range(4)


class Known(NamedTuple):
    moments: Moments | None  # minibatches need none
    goal: Goal


class Form(NamedTuple):
    """All that decides the program."""

    pattern: Pattern
    packing: Any
    optimizer: str
    decays: bool
    same_rows: bool
    lines: bool


def write(program: Program, form: Form) -> None:
    """Go through some stretches of steps, with a record after each."""
    moments, goal = network.unpack(program, form.packing)
    lr, optimizer = shared(program, "lr"), OPTIMIZERS[form.optimizer]
    decay = shared(program, "weight_decay") if form.decays else 0.0
    # The parameters, and then as many numbers again for each thing that the optimiser remembers.
    length, parts = program.argument("length"), 1 + len(optimizer._fields)
    state = stored(program, (length * parts, 1), "state")
    copies = stored(program, (length * parts, len(PHASES)), "copies")
    columns = [state.part(length * part, (length, 1)) for part in range(parts)]

    def step(now: Index) -> None:
        # All but Adam are linear in lr, so one product at the start saves one for each parameter.
        scale: Any = 1.0 if optimizer is Adam else lr
        pace = Pace(1.0, scale * decay)
        if optimizer is Adam:
            pace = Pace(shared(program, "lr", now), decay, shared(program, "epsilon", now))

        def move(tile: list[tuple[Any, Value]]) -> None:
            old = [[scalar(program, column.get(at, 0)) for column in columns] for at, _ in tile]
            for (at, g), (p, *remembered) in zip(tile, old, strict=True):
                p, remembered = update(p, scalar(program, g), optimizer(*remembered), pace)
                for column, value in zip(columns, [p, *remembered], strict=True):
                    column.put(at, 0, value.get(0, 0))

        layers = SymbolicLayers(columns[0], form.pattern)
        if moments is None:
            derivatives = batch_gradient(layers, form.same_rows, now, scale)
        else:
            derivatives = gradient(layers, moments, scale)
        for layer, dw, db in derivatives:
            layer.once_read(dw, db, move)

    for phase in program.loop(len(PHASES)):
        first, stretches = program.span("phases", phase)
        for stretch in program.loop(stretches):
            begin, steps = program.span("stops", first + stretch)
            for turn in program.loop(steps):
                # Adam waits on division. In turn, one vector divides while the next goes backward.
                for _ in program.one_by_one() if optimizer is Adam else range(1):
                    step(begin + turn)
            for _ in program.one_by_one():
                network.record(columns[0], form.pattern, goal, form.lines, first + stretch)
        copies.column(phase).set(state)
    state.set(copies.column(NOW))
