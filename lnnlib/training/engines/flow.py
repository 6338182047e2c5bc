"""The flow engine: gradient flow, in a few hundred adaptive steps however long the wait."""

from typing import Any, NamedTuple

import numpy as np

from lnnlib import checks
from lnnlib.checks import Array
from lnnlib.jobs import Job, part
from lnnlib.models.architecture import Architecture
from lnnlib.training.engines import kernel, network
from lnnlib.training.engines.implicit import SCHEME, Stepper
from lnnlib.training.engines.matrix import Symbolic, apply, shared, stored
from lnnlib.training.engines.network import Pattern
from lnnlib.training.engines.program import Program
from lnnlib.training.history import Finish, Log
from lnnlib.training.problem import Goal, Problem
from lnnlib.training.recipe import Recipe

TOLERANCE = 1e-5  # on each step's error, relative to each parameter
FIRST_STEP, SAFETY, SHRINK, GROW = 1e-3, 0.85, 0.2, 5.0
TINY, HUGE = 1e-300, 1e290
MOST_TRIES, MOST_RESIDUALS = 200_000, 1_024


class Landscape(NamedTuple):
    """Once |e|² is below `rest`, it can fall no further."""

    goal: Goal
    units: Any
    rest: Any


class Clock(NamedTuple):
    """The path has reached `time`, by a step of size `taken` from `earlier`. `h` is the next."""

    time: Any = 0.0
    earlier: Any = 0.0
    taken: Any = 0.0
    h: Any = FIRST_STEP
    tries: Any = 0.0
    records: Any = 0.0
    behind: Any = 0.0


def write(program: Program, form: tuple[Pattern, Any, bool]) -> None:
    """Pass each of some times, and record a side step to it, so that records change no path."""
    pattern, packing, lines = form
    goal, units, rest = network.unpack(program, packing)
    column, stepper = (program.argument("parameters"), 1), Stepper(pattern, goal, units)
    p, earlier, shown, floor = (
        stored(program, column, n) for n in ("p", "earlier", "shown", "floor")
    )
    clock = Clock(*map(stored(program, (len(Clock()), 1), "clock").row, range(len(Clock()))))

    def attempt(mark: Symbolic) -> None:
        clock.behind.set(behind := _if_less(clock.time, mark, 1.0, 0.0))
        h = _if(behind, clock.h, _least(mark - clock.earlier, clock.taken))
        shown.set(earlier)
        _leave(h, if_any=False)
        start = _if(behind, p, earlier)
        end, error = stepper.extrapolate(start, h)
        shown.set(_if(h, end, earlier))
        _leave(behind, if_any=False)

        error = error / ((abs(start) + abs(end)) * TOLERANCE + floor)
        square = error.mT @ error
        moving = _if_less(rest, stepper.excess, _if_less(stepper.excess, HUGE, 1.0, 0.0), 0.0)
        accepted = _if(moving, _if_less(square, 1.0, behind, 0.0), behind)
        for old, new in (
            (earlier, p),
            (p, end),
            (clock.earlier, clock.time),
            (clock.time, _if(moving, clock.time + h, np.inf)),
            (clock.taken, h * moving),
        ):
            old.set(_if(accepted, new, old))
        factor = SAFETY / ((square**0.5) ** 0.5) ** 0.5
        factor = _if_less(SHRINK, factor, _least(factor, GROW), SHRINK)  # NaN shrinks it too
        clock.h.set(_if(behind, h * factor + TINY, clock.h))
        clock.tries.set(clock.tries + behind)

    for record in program.loop(program.argument("count")):
        for _ in program.loop(program.argument("patience")):
            attempt(shared(program, "times", record))
        _leave(clock.behind, if_any=True)
        network.record(shown, pattern, goal, lines, record)
        clock.records.set(clock.records + 1.0)


def train(
    starts: Array, problem: Problem, shape: Architecture, recipe: Recipe, log: Log
) -> Job[Finish]:
    (features, outputs), runs = problem.sizes, len(starts)
    residuals = outputs * (features + 1)
    checks.whole('outputs × (features + 1), for engine="flow",', residuals, most=MOST_RESIDUALS)
    known, _, packing = network.pack(_known(problem, shape))
    form, block = (Pattern.of(shape), packing, log.lines), kernel.Block.of("float64", runs)
    code, floor = kernel.kernel(write, form, block), _floor(starts, problem, shape)
    tries = max(2, kernel.WORK_PER_CALL // (10 * shape.count * residuals**2))
    count = min(tries // 2, len(log.steps), network.most_records(log, code.lanes))

    def follow(own: Any) -> Job[kernel.Memory]:
        """Take one block of runs through every record."""
        memory, done = kernel.Memory(code, len(own), **network.asking(shape, log, count)), 0
        memory["known"], memory["floor"] = known[own % len(known)], floor[own]
        memory["p"] = memory["earlier"] = starts[own]
        memory["clock"], memory["curvature"] = [Clock()], np.zeros((1, residuals**2))
        while done < len(log.steps):
            times = recipe.lr * log.steps[done : done + count]
            memory.run(times=times, count=len(times), patience=tries, **SCHEME)
            clock = Clock(*memory["clock"].T)
            if clock.tries.max() > MOST_TRIES:
                raise ValueError(
                    'engine="flow" cannot follow a run past step '
                    f"{clock.time.min() / recipe.lr:.2g}, where it rests on a saddle, "
                    "or rounding hides its slowest mode; use fewer steps"
                )
            network.collect(memory, log, done, int(clock.records[0]) - done, own)
            done = int(clock.records[0])
            yield done / len(log.steps)
        return memory

    ends, curvatures = np.empty_like(starts), np.empty((runs, residuals**2))
    for first in range(0, runs, code.lanes):
        own = np.arange(first, min(first + code.lanes, runs))
        memory = yield from part(follow(own), first, runs, len(own))
        ends[own], curvatures[own] = memory["shown"], memory["curvature"]
    sharpness = np.linalg.eigvalsh(np.nan_to_num(curvatures).reshape(runs, residuals, residuals))
    return Finish(np.array([ends] * 3), np.zeros(runs, bool), sharpness[:, -1] * recipe.lr > 2)


def _known(problem: Problem, shape: Architecture) -> Landscape:
    (features, outputs), train = problem.sizes, problem.goal.train
    eye = np.eye(outputs)[None]
    varying, mean = np.kron(eye, train.x_root), np.kron(eye, train.x_mean.mT)
    last = np.broadcast_to(
        np.eye(outputs * (features + 1))[:, -outputs:],
        (len(mean), outputs * (features + 1), outputs),
    )
    units = np.dstack([np.hstack([varying, mean]), last]) / np.sqrt(outputs)
    rounding = 1e-26 * problem.y_square
    rest = rounding + problem.out_of_reach(shape) * (1 + 1e-8)
    return Landscape(problem.goal, units, rest[:, None, None])


def _floor(starts: Array, problem: Problem, shape: Architecture) -> Array:
    """An error that does not matter, even in a parameter that is passing through zero."""
    layers = [abs(weights).mean(axis=(1, 2)) for _, weights, _ in shape.views(starts)]
    smallest = np.min(layers, axis=0, where=np.array(layers) > 0, initial=1)
    floor = np.repeat(1e-3 * smallest[:, None], shape.count, axis=1)
    if shape.bias:  # the last bias follows the mean of y, rounding and all
        floor[:, shape.slots[-1].biases :] += (
            1e-3 * np.hypot(problem.y_mean, problem.y_spread)[..., 0]
        )
    return TOLERANCE * floor + TINY


def _if_less(a: Any, b: Any, then: Any, otherwise: Any) -> Symbolic:
    return apply("choose", a, b, then, otherwise)


def _if(positive: Symbolic, then: Any, otherwise: Any) -> Symbolic:
    return _if_less(0.0, positive, then, otherwise)


def _least(a: Any, b: Any) -> Symbolic:
    return _if_less(a, b, a, b)


def _leave(positive: Symbolic, if_any: bool) -> None:
    positive.program.statements.append(("leave", 0.0, positive.get(0, 0), if_any))
