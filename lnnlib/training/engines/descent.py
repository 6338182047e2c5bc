"""The fast engine: `gradient` and `update`, compiled. Runs that have come to rest are let go."""

from typing import Any, NamedTuple

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import Job
from lnnlib.models.architecture import Architecture
from lnnlib.training.engines import kernel, network
from lnnlib.training.engines.batches import Batches, batch_moments
from lnnlib.training.engines.matrix import LONG, Symbolic, scalar, stored
from lnnlib.training.engines.network import Pattern, SymbolicLayers
from lnnlib.training.engines.program import Index, Program, Value
from lnnlib.training.gradient import Moments, gradient
from lnnlib.training.history import Finish, Log
from lnnlib.training.problem import Goal, Problem
from lnnlib.training.recipe import Recipe
from lnnlib.training.update import OPTIMIZERS, Adam, Pace, update

MOST_COPIES, FEW_COPIES = 6, 2  # few if they bring their rows, which must stay in the cache
SMALL_LAYER = 24  # parameters; a larger layer has enough independent work of its own
FEWEST_STEPS, FIRST_LOOK = 16, 16_384  # in one call, and before the first look for runs at rest


class Known(NamedTuple):
    moments: Moments
    goal: Goal


class Form(NamedTuple):
    """All that decides the program."""

    pattern: Pattern
    packing: Any
    optimizer: str
    decays: bool
    batched: bool
    lines: bool


def write(program: Program, form: Form) -> None:
    """Go through some stretches of steps, with a record after each. Then look two steps ahead."""
    moments, goal = network.unpack(program, form.packing, "known")
    lr, weight_decay = map(stored(program, (2, 1), "pace").row, range(2))
    optimizer = OPTIMIZERS[form.optimizer]
    # A row for each parameter and its optimiser's state, and a last one for Adam's corrections.
    rows, columns = program.argument("parameters"), 1 + len(optimizer._fields)
    state = stored(program, (rows + 1, columns), "state")
    flat = state.view((rows, 1), lambda i, _: (i, 0))
    copies = stored(program, (rows + 1, 3 * columns), "copies")

    def read(row: Any) -> list[Symbolic]:
        return [scalar(program, state.get(row, column)) for column in range(columns)]

    def keep(row: Any, values: list[Any], first: int = 0) -> None:
        for column, value in enumerate(values, first):
            state.put(row, column, value.get(0, 0))

    def step(moments: Moments) -> None:
        decay, scale = weight_decay if form.decays else 0.0, 1.0 if optimizer is Adam else lr
        if optimizer is Adam:
            corrections = Adam(*read(rows)[1:]).after(1.0)
            keep(rows, list(corrections), 1)
            pace = corrections.correct(Pace(lr, decay))
        else:  # these are linear in lr, so one product at the start saves one for each parameter
            pace = Pace(1.0, lr * decay)

        def move(tile: list[tuple[Any, Value]]) -> None:
            for row, g, (p, *remembered) in [(at, g, read(at)) for at, g in tile]:
                p, remembered = update(p, scalar(program, g), optimizer(*remembered), pace)
                keep(row, [p, *remembered])

        for layer, dw, db in gradient(SymbolicLayers(flat, form.pattern), moments, scale):
            layer.once_read(dw, db, move)

    def phase(index: Index) -> None:
        first, stretches = program.span("phases", index)
        for stretch in program.loop(stretches):
            begin, steps = program.span("stops", first + stretch)
            for turn in program.loop(steps):
                step(batch_moments(program, moments, begin + turn) if form.batched else moments)
            network.record(flat, form.pattern, goal, form.lines, first + stretch)
        copies.view(state.shape, lambda i, j: (i, index * columns + j)).set(state)

    for index in program.loop(3):
        phase(index)


def train(
    starts: Array, problem: Problem, shape: Architecture, recipe: Recipe, log: Log
) -> Job[Finish]:
    runs, columns = len(starts), 1 + len(OPTIMIZERS[recipe.optimizer]._fields)
    known, packing = network.pack(Known(problem.moments, problem.goal))
    batches, decays = recipe.batch_size and Batches(problem, recipe), recipe.weight_decay > 0
    form = Form(Pattern.of(shape), packing, recipe.optimizer, decays, bool(batches), log.lines)
    run = kernel.kernel(write, form, _block(shape, recipe, runs))

    state = np.zeros((runs, shape.count + 1, columns), recipe.dtype)
    state[:, :-1, 0] = starts
    finish = Finish(np.empty((3, shape.count, runs), recipe.dtype).mT, np.zeros(runs, bool))
    moving, now, done = np.arange(runs), 0, 0
    while len(moving) and done < len(log.steps):
        lanes = max(len(moving), run.lanes)
        marks = log.steps[done : done + max(1, kernel.NUMBERS_PER_CALL // (lanes * log.readings))]
        until = min(now + _stride(shape, batches, lanes, now), int(marks[-1]))
        marks = marks[marks <= until]
        stops = np.concatenate([[now], marks, until + np.arange(3)]) - now
        phases = np.array([0, *range(len(stops) - 3, len(stops))])

        given = {"known": known, "pace": [[recipe.lr, recipe.weight_decay]], "state": state}
        wholes = network.asking(shape, log, len(stops) - 1)
        if batches:
            given["rows"], order = batches.take(until - now)
            wholes |= order
        read = run(len(moving), given, stops=stops, phases=phases, **wholes)

        readings = read("readings").reshape(len(moving), -1, log.readings)
        log.write(done, readings[:, : len(marks)], moving)
        copies = np.moveaxis(read("copies").reshape(len(moving), -1, 3, columns), 2, 0)
        state, now, done = copies[0], until, done + len(marks)
        resting = ((state == copies[1]) | np.isnan(state)).all(axis=(1, 2)) & (not batches)
        if resting.any() or done == len(log.steps):
            finish.parameters[:, moving], finish.resting[moving] = copies[..., :-1, 0], resting
            log.write(done, readings[resting, len(marks), None], moving[resting], for_ever=True)
            moving, state = moving[~resting], state[~resting]
            known = known if len(known) == 1 else known[~resting]
        yield 1 - len(moving) / runs * (1 - now / max(recipe.steps, 1))
    return finish


def _stride(shape: Architecture, batches: Any, lanes: int, now: int) -> int:
    """The steps in one call: few enough to be interrupted, and to notice a run at rest soon."""
    work = shape.work(batches.size if batches else None) * lanes
    steps = min(max(kernel.WORK_PER_CALL // work, FEWEST_STEPS), max(now // 4, FIRST_LOOK))
    return min(steps, batches.most_steps) if batches else steps


def _block(shape: Architecture, recipe: Recipe, runs: int) -> kernel.Block:
    largest = max(slot.end - slot.weights for slot in shape.slots[:2] + shape.slots[-1:])
    copies = min(max(1, SMALL_LAYER // largest), FEW_COPIES if recipe.batch_size else MOST_COPIES)
    features = shape.sizes[0]  # whose covariance is most of the work, if the layers are thin
    long_rows = features >= LONG and (shape.diagonal or 8 * max(shape.sizes[1:]) <= features)
    return kernel.Block.of(recipe.dtype, runs, long_rows, copies)
