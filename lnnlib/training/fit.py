"""Train a network for each depth and trial. Every entry point comes here."""

from __future__ import annotations  # or each call would evaluate those of the inner functions

from dataclasses import dataclass
from typing import Any

import numpy as np

from lnnlib.checks import Array
from lnnlib.jobs import Job, keep_freed_memory, one_blas_thread, together
from lnnlib.training.history import ERRORS, History, Log, recorded_steps
from lnnlib.training.pieces import Piece, divide
from lnnlib.training.runs import Runs
from lnnlib.training.status import STATUS_OF, judge
from lnnlib.training.task import Task, engine_named

DIVERGED = STATUS_OF == "diverged"


@dataclass(frozen=True, eq=False)
class Fitted:
    """The runs, and for data that are not synthetic their lines as [depth, trial, record, ...].

    `parameters` is [record, parameter] for a lone run: all records if asked for, else the last.
    """

    runs: Runs
    slope: Array
    intercept: Array
    parameters: Array


def fit(
    task: Task, record: Any = None, layers: bool = False, threads: int | None = None
) -> Job[Fitted]:
    """A run depends on the seed, its own settings and its trial number, and on nothing else."""
    recipe, (features, outputs), lines = task.recipe, task.sizes, not task.noise
    readings = ERRORS + lines * outputs * (features + 1) + layers * task.largest.count
    marks = recorded_steps(record, recipe.steps, readings * len(task.depths) * task.runs)
    values = np.empty((len(task.depths), readings, len(marks), task.runs))
    endings, unstable = (np.zeros(values.shape[::3], kind) for kind in (np.int8, bool))
    last = np.empty((1, task.largest.count if endings.size == 1 else 0), recipe.dtype)
    engine = task.engine or engine_named(recipe.engine)

    def train(piece: Piece) -> Job[None]:
        shape = recipe.architecture(task.depths[piece.place], features, outputs)
        problem, starts = piece.problem(), task.starts(shape, piece.runs)
        at = piece.place, slice(piece.runs.start, piece.runs.stop)
        log = Log(marks, values[at[0], ..., at[1]], lines, layers)
        finish = yield from engine(starts, problem, shape, recipe, log)
        line = _lines(log.values[:, -1].T, *task.sizes) if lines else None
        endings[at] = judge(problem, shape, recipe, starts, finish, log.values, line)
        unstable[at], last[:] = finish.unstable, finish.parameters[0, :1, : last.size]
        _mark_diverged(log.values[:ERRORS].T, endings[at])

    pieces, threads = divide(task, threads)
    keep_freed_memory()
    with one_blas_thread():
        yield from together(((train(piece), piece.share) for piece in pieces), threads)

    def arranged(array: Array) -> Array:
        """From [depth, run, ...] to the task's axes."""
        array = array.reshape(len(task.depths), len(task.trials), task.levels, *array.shape[2:])
        return array.swapaxes(1, 2) if task.noise else array[:, :, 0]

    history = arranged(values.transpose(0, 3, 2, 1))
    errors = (history[..., reading] for reading in range(ERRORS))
    runs = Runs(task.axes, History(marks, *errors), arranged(endings), arranged(unstable))
    slope, intercept = _lines(history, *task.sizes) if lines else (last, last)
    return Fitted(runs, slope, intercept, history[0, 0, :, -last.size :] if layers else last)


def _lines(readings: Array, features: int, outputs: int) -> tuple[Array, Array]:
    line = readings[..., ERRORS : ERRORS + outputs * (features + 1)]
    return line[..., outputs:].reshape(*line.shape[:-1], outputs, -1), line[..., :outputs, None]


def _mark_diverged(errors: Array, endings: Any) -> None:
    """A run that diverged ends with infinite errors, so that no average can hide it."""
    if (diverged := DIVERGED[endings]).any():
        errors[np.isnan(errors)] = np.inf
        errors[diverged, -1] = np.inf
