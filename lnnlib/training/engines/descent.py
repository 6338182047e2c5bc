"""The fast engine: `gradient` and `update`, compiled. Runs that have come to rest are let go."""

from typing import Any, NamedTuple

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import Job
from lnnlib.models.architecture import Architecture
from lnnlib.training.engines import kernel, network
from lnnlib.training.engines.batches import batch_moments
from lnnlib.training.engines.layout import block_for
from lnnlib.training.engines.matrix import scalar, shared, stored
from lnnlib.training.engines.network import Pattern, SymbolicLayers
from lnnlib.training.engines.program import Index, Program, Value, in_vectors
from lnnlib.training.engines.schedule import Schedule
from lnnlib.training.gradient import Moments, gradient
from lnnlib.training.history import Finish, Log
from lnnlib.training.problem import Goal, Problem
from lnnlib.training.recipe import Recipe
from lnnlib.training.update import OPTIMIZERS, Adam, Pace, update

STEPS_PER_RECORD = 16  # with fewer, writing a resting run's history costs more than its steps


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
    moments, goal = network.unpack(program, form.packing)
    lr, optimizer = shared(program, "lr"), OPTIMIZERS[form.optimizer]
    decay = shared(program, "weight_decay") if form.decays else 0.0
    # The parameters, and then as many numbers again for each thing that the optimiser remembers.
    length, parts = program.argument("length"), 1 + len(optimizer._fields)
    state = stored(program, (length * parts, 1), "state")
    copies = stored(program, (length * parts, 3), "copies")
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

        seen = batch_moments(program, moments, now) if form.batched else moments
        for layer, dw, db in gradient(SymbolicLayers(columns[0], form.pattern), seen, scale):
            layer.once_read(dw, db, move)

    for phase in program.loop(3):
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
    state.set(copies.column(0))


def train(
    starts: Array, problem: Problem, shape: Architecture, recipe: Recipe, log: Log
) -> Job[Finish]:
    runs, length, schedule = len(starts), in_vectors(shape.count), Schedule(problem, shape, recipe)
    block = block_for(shape, recipe, runs, problem.moments.variance)
    known, common, packing = network.pack(Known(problem.moments, problem.goal), block.shared)
    decays, batched = recipe.weight_decay > 0, bool(recipe.batch_size)
    form = Form(Pattern.of(shape), packing, recipe.optimizer, decays, batched, log.lines)
    code = kernel.kernel(write, form, block)

    state = np.zeros((runs, length * (1 + len(OPTIMIZERS[recipe.optimizer]._fields))))
    state[:, : shape.count] = starts
    finish = Finish(np.empty((3, shape.count, runs), recipe.dtype).mT, np.zeros(runs, bool))
    moving, now, done = np.arange(runs), 0, 0
    seldom_recorded = recipe.steps >= STEPS_PER_RECORD * len(log.steps)
    while True:  # each turn lays out the moving runs, and ends when they would fill a block less
        lanes, resting = max(len(moving), code.lanes), np.zeros(len(moving), bool)
        most = min(network.most_records(log, lanes), len(log.steps))
        wholes = network.asking(shape, log, most + 3)
        memory = schedule.memory(code, len(moving), length=length, common=common, **wholes)
        memory["known"], memory["state"] = known, state
        while done < len(log.steps) and resting.sum() <= (len(moving) - 1) % code.lanes:
            marks = log.steps[done : done + most] - now
            steps = min(schedule.stride(lanes, now), int(marks[-1]))
            marks = marks[marks <= steps]
            stops = np.concatenate([[0], marks, [steps, steps + 1, steps + 2]])
            phases = np.array([0, *range(len(stops) - 3, len(stops))])
            memory.run(stops=stops, phases=phases, **schedule.take(now, steps, memory))
            network.collect(memory, log, done, len(marks), moving)
            now, done = now + steps, done + len(marks)
            if now >= schedule.steady and (seldom_recorded or done == len(log.steps)):
                resting = _unchanged(memory)
            yield 1 - len(moving) / runs * (1 - now / max(recipe.steps, 1))

        copies = memory["copies"].T.reshape(-1, 3, len(moving)).transpose(1, 2, 0)
        finish.parameters[:, moving], finish.resting[moving] = copies[..., : shape.count], resting
        if done < len(log.steps):
            readings = memory["readings"].reshape(len(moving), -1, log.readings)
            log.write(done, readings[resting, len(marks), None], moving[resting], for_ever=True)
        if done == len(log.steps) or resting.all():
            return finish
        moving, state = moving[~resting], copies[0, ~resting]
        known = known if len(known) == 1 else known[~resting]


def _unchanged(memory: kernel.Memory) -> Any:
    """Whether the first step ahead left each run as it was, so that every later one will."""
    before, after = (memory.blocks("copies")[:, copy::3] for copy in (0, 1))
    return ((before == after) | np.isnan(before)).all(axis=1).ravel()[: memory.runs]
