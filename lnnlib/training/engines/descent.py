"""The fast engine. A run that has come to rest, or only goes round a cycle, is let go."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import Job, part
from lnnlib.models.architecture import Architecture
from lnnlib.training.engines import kernel, network
from lnnlib.training.engines.layout import block_for
from lnnlib.training.engines.program import in_vectors
from lnnlib.training.engines.schedule import Schedule
from lnnlib.training.engines.step import LAP_AGO, NOW, PHASES, SOON, Form, Known, write
from lnnlib.training.history import Finish, Log
from lnnlib.training.problem import Problem
from lnnlib.training.recipe import Recipe
from lnnlib.training.update import OPTIMIZERS

STEPS_PER_RECORD = 16  # with fewer, writing a resting run's history costs more than its steps


def train(
    starts: Array, problem: Problem, shape: Architecture, recipe: Recipe, log: Log
) -> Job[Finish]:
    block = block_for(shape, recipe, len(starts), problem.moments.variance)
    moments = None if recipe.batch_size else problem.moments
    known, common, packing = network.pack(Known(moments, problem.goal), block.shared)
    schedule = Schedule(problem, shape, recipe)
    form = Form(
        network.Pattern.of(shape),
        packing,
        recipe.optimizer,
        decays=recipe.weight_decay > 0,
        same_rows=bool(schedule.batches and schedule.batches.same),
        lines=log.lines,
    )
    code = kernel.kernel(write, form, block)
    parts = 1 + len(OPTIMIZERS[recipe.optimizer]._fields)
    state = np.zeros((len(starts), parts * in_vectors(shape.count)))
    state[:, : shape.count] = starts
    return (yield from Trainer(code, shape, schedule, common).descend(known, state, log))


@dataclass(frozen=True, eq=False)
class Trainer:
    code: kernel.Kernel
    shape: Architecture
    schedule: Schedule
    common: Array

    def descend(self, known: Array, state: Array, log: Log, now: int = 0) -> Job[Finish]:
        """From the `state` at step `now`, to the last step of the log."""
        runs, count, end = len(state), self.shape.count, int(log.steps[-1])
        finish = Finish(np.empty((3, count, runs), self.code.dtype).mT, np.zeros(runs, bool))
        moving, done = np.arange(runs), 0
        seldom_recorded = end - now >= STEPS_PER_RECORD * len(log.steps)
        while True:  # each turn lays out the moving runs, and ends when they fill a block less
            lanes, spare = max(len(moving), self.code.lanes), (len(moving) - 1) % self.code.lanes
            most = min(network.most_records(log, lanes), len(log.steps))
            memory = self._lay_out(known, state, network.asking(self.shape, log, most + 1))
            resting = cycling = np.zeros(len(moving), bool)
            while done < len(log.steps) and (resting | cycling).sum() <= spare:
                marks = log.steps[done : done + most] - now
                steps = min(self.schedule.stride(lanes, now), int(marks[-1]))
                marks = marks[marks <= steps]
                lap = self.schedule.lap(self.code.lanes, now, steps, end)
                self._advance(memory, log, now, marks, steps, lap)
                network.collect(memory, log, done, len(marks), moving)
                now, done = now + steps, done + len(marks)
                if now >= self.schedule.steady and (seldom_recorded or done == len(log.steps)):
                    resting = _same(memory, NOW, SOON)
                    cycling = ~resting & (lap > 0 and _same(memory, LAP_AGO, NOW))
                yield (share := 1 - len(moving) / runs * (1 - now / max(end, 1)))

            copies = memory["copies"].T.reshape(-1, len(PHASES), len(moving)).transpose(1, 2, 0)
            finish.parameters[:, moving], finish.resting[moving] = copies[NOW:, :, :count], resting
            if done == len(log.steps):
                return finish
            readings = memory["readings"].reshape(len(moving), -1, log.readings)
            log.write(done, readings[resting, len(marks), None], moving[resting], for_ever=True)
            if cycling.any():
                own = _among(known, cycling), copies[NOW, cycling], log, moving[cycling]
                job = self._go_round(*own, now, lap)
                finish.parameters[:, moving[cycling]] = yield from part(job, share, 1, size=0)
            if not (left := ~(resting | cycling)).any():
                return finish
            moving, known, state = moving[left], _among(known, left), copies[NOW, left]

    def _go_round(
        self, known: Array, state: Array, log: Log, runs: Any, now: int, lap: int
    ) -> Job[Array]:
        """Runs that repeat every `lap` steps give all their later records within two laps."""
        later = log.steps[log.steps > now]
        places = (later - now) % lap
        places[-1] += lap  # so that they end where the whole run would
        steps, where = np.unique(now + places, return_inverse=True)
        brief = replace(log, steps=steps, values=np.empty((log.readings, len(steps), len(runs))))
        finish = yield from self.descend(known, state, brief, now)
        log.write(len(log.steps) - len(later), brief.values[:, where].T, runs)
        return finish.parameters

    def _lay_out(self, known: Array, state: Array, wholes: dict[str, Any]) -> kernel.Memory:
        wholes |= {"length": in_vectors(self.shape.count), "common": self.common}
        memory = self.schedule.memory(self.code, len(state), **wholes)
        memory["known"], memory["state"] = known, state
        return memory

    def _advance(
        self, memory: kernel.Memory, log: Log, now: int, marks: Any, steps: int, lap: int
    ) -> None:
        """Each stop is recorded in the place of the next mark, so only those at marks remain."""
        stops = np.sort(np.concatenate([[0, steps - lap, steps, steps + 1, steps + 2], marks]))
        phases = np.array([0, stops.searchsorted(steps - lap), *range(len(stops) - 3, len(stops))])
        records = marks.searchsorted(stops[1:]) * log.readings
        pace = self.schedule.take(now, steps, memory)
        memory.run(stops=stops, phases=phases, records=records, **pace)


def _same(memory: kernel.Memory, first: int, second: int) -> Any:
    """Whether each run's state is the same after these two phases. A NaN stays so."""
    before, after = (memory.blocks("copies")[:, phase :: len(PHASES)] for phase in (first, second))
    return ((before == after) | np.isnan(before)).all(axis=1).ravel()[: memory.runs]


def _among(known: Array, runs: Any) -> Array:
    return known if len(known) == 1 else known[runs]
