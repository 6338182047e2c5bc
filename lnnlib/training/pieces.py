"""Share a task's runs among threads, and within memory. No result depends on how."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from lnnlib import checks
from lnnlib.jobs import Shared, cores
from lnnlib.training.problem import Problem
from lnnlib.training.task import Task

NUMBERS_PER_PIECE, NUMBERS_IN_ALL = 2**22, 2**28  # held by the runs of one thread, and of all
SMALLEST_PART, LARGEST_PART = 2**17, 2**20  # numbers of data that a thread makes at once
NUMBERS_PER_RUN = 2**17  # of the rows that minibatches come from, held at once
WORTH_CUTTING = 2**25  # parameters times steps; with less, setting up a second piece costs more
ADAM = 6  # how many plain steps one of its steps costs
COPIES_OF_A_NETWORK = 16  # about how many a run needs, with its optimiser and its last steps
SIDE_BY_SIDE = 8  # runs; fewer would leave a SIMD vector's lanes empty
MANY_FEATURES = 80  # one run's variance then outgrows the processor's first cache
WIDE = 32  # a network with such a side fills vectors by itself


class Piece(NamedTuple):
    """Some runs at one depth, which has this `place` in the task, and their `share` of the work."""

    place: int
    runs: range
    share: float
    problem: Callable[[], Problem]


def divide(task: Task, threads: int | None) -> tuple[Iterable[Piece], int]:
    """The pieces in the order to take them, and how many threads to give them."""
    threads = cores() if threads is None else checks.whole("threads", threads)
    if task.runs == len(task.depths) == 1:
        return [Piece(0, range(1), 1, partial(task.problem, task.trials))], 1
    each = _numbers_per_run(task)
    sides = task.largest.sizes[1:] if _shares_data(task) else task.largest.sizes
    small = each + task.numbers <= NUMBERS_PER_PIECE and max(sides) < WIDE
    unit = SIDE_BY_SIDE if small else 1
    most = unit * max(1, NUMBERS_PER_PIECE // each // unit)
    if _trains_by_trial(task):
        unit = most = min(most, task.levels)
    threads = min(threads, max(1, NUMBERS_IN_ALL // (most * each + 4 * task.numbers)))
    if task.recipe.engine == "torch":  # it has threads of its own
        threads = 1
    rounds = _rounds(task, threads, unit // math.gcd(unit, task.levels))
    return (one for parts in rounds for one in _pieces(task, parts, threads, unit, most)), threads


def _rounds(task: Task, threads: int, unit: int) -> Iterator[list[range]]:
    """The trials whose data are held at once, in a part for each thread that is worth its while."""
    largest = max(unit, LARGEST_PART // max(task.numbers, 1))
    for trials in _cut(task.trials, len(task.trials) / (threads * largest), unit):
        yield _cut(trials, min(threads, len(trials) * task.numbers // SMALLEST_PART), unit)


def _pieces(task: Task, parts: list[range], threads: int, unit: int, most: int) -> Iterator[Piece]:
    """The deepest go first, in a piece for each part, so that the threads make the data together.

    Threads cannot run Python at once. So a later depth is cut only for memory, or if too little
    would be left for the other threads; the square root balances waiting against setting up.
    """
    data = Shared(partial(task.problem, part) for part in parts)
    begins = [(part.start - task.trials.start) * task.levels for part in parts]
    runs = range(begins[0], begins[-1] + len(parts[-1]) * task.levels)

    @lru_cache(maxsize=1)  # most depths ask for the same runs
    def problem(own: range) -> Problem:
        some = slice(bisect_right(begins, own.start) - 1, bisect_left(begins, own.stop))
        pairs = zip(data[some], begins[some], strict=True)
        return Problem.joined([one[max(own.start - at, 0) : own.stop - at] for one, at in pairs])

    largest, recipe = task.largest, task.recipe
    per_layer = largest.work(recipe.batch_size) * recipe.steps * len(runs) / largest.depth
    per_layer *= ADAM if recipe.optimizer == "adam" else 1
    left = whole = sum(task.depths)
    for place, depth in sorted(enumerate(task.depths), key=itemgetter(1), reverse=True):
        fair = min(threads * depth / left, math.sqrt(depth * per_layer / WORTH_CUTTING))
        apart = left == whole or recipe.needs_rows  # joining parts would copy their rows
        for own in _cut(runs, max(fair, len(runs) / most, len(parts) * apart), unit):
            yield Piece(place, own, depth / whole * len(own) / task.runs, partial(problem, own))
        left -= depth


def _numbers_per_run(task: Task) -> int:
    """About how many a run takes while it trains."""
    (features, outputs), batch = task.sizes, task.recipe.batch_size
    copies = COPIES_OF_A_NETWORK + (task.recipe.engine == "flow") * outputs * features // 8
    held = min(task.numbers, NUMBERS_PER_RUN)
    rows = 4 * min(batch, 2**20) * (features + outputs) + held if batch else 0
    moments = 0 if _shares_data(task) else 8 * features * (features + outputs)
    return copies * task.largest.count + moments + rows


def _shares_data(task: Task) -> bool:
    return task.recipe.can_share_x and not task.noise


def _trains_by_trial(task: Task) -> bool:
    """Whether it pays to give each trial a piece, whose noise levels then share its x."""
    features = task.sizes[0]
    lasting = features**2 * task.recipe.steps * task.levels > WORTH_CUTTING
    return task.recipe.can_share_x and task.levels > 1 and features >= MANY_FEATURES and lasting


def _cut(whole: range, ways: float, unit: int) -> list[range]:
    """Nearly equal ranges of whole units: `ways` of them, rounded up, if there are enough units."""
    units = math.ceil(len(whole) / unit)
    count = max(1, min(math.ceil(ways), units))
    cuts = [unit * math.ceil(units * k / count) for k in range(count + 1)]
    return [whole[first:last] for first, last in pairwise(cuts)]
