"""The experiments that are timed beside JAX, and the forms of JAX that are tried on each."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from benchmarks.timing import best_time
from lnnlib import run_experiment
from lnnlib.checks import Array
from lnnlib.experiments.design import design
from lnnlib.jobs import finish
from lnnlib.training.fit import fit

# XLA calls a kernel for each operation of a loop, unless the loop is small. This flag makes
# every loop count as small, so that a whole scan is one kernel.
ONE_KERNEL = f"--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold={2**40}"
WIDEST = f"{ONE_KERNEL} --xla_cpu_prefer_vector_width=512"  # XLA stops at 256 bits unless asked


@dataclass(frozen=True)
class Form:
    """One way to run the step in JAX."""

    block: int  # runs in each call; the calls are shared among threads
    batched: bool = False  # batched matrix products, instead of a vector of runs for each number
    stacked: bool = False  # an inner scan over the middle layers, which XLA would fuse badly
    by_trial: bool = False  # batched, with one variance for all of a trial's noise levels
    by_rows: bool = False  # a minibatch's gradient straight from its rows, with no moments
    unroll: int = 1
    flags: str = WIDEST


@dataclass(frozen=True)
class Case:
    """`run_experiment(**settings)`. With `history`, both sides record every step.

    Where making the data is much of our time, a second row times the training `alone`.
    """

    name: str
    settings: dict[str, Any]
    forms: tuple[Form, ...]
    history: bool = False
    alone: bool = False


def time_ours(case: Case) -> tuple[float, Array]:
    """The best warm time, with data and history, and the final errors as [reading, ...]."""
    record = 1 if case.history else None
    run = partial(run_experiment, **case.settings, record=record, progress=False)
    seconds, end = best_time(run, 9)
    return seconds, np.array([end.train_mse, end.test_mse, end.deviation])


def time_training(case: Case) -> float:
    """The same when we are handed the moments, as JAX is. Starts and statuses still count."""
    plan = design(**case.settings)
    task = replace(plan.task, problem=cache(plan.problem))
    return best_time(lambda: finish(fit(task, 1 if case.history else None), False), 9)[0]


# The fastest that a search over `Form`'s fields found.
NARROW = Form(200, stacked=True), Form(80, stacked=True), Form(400, stacked=True)
SMALL = Form(16), Form(40), Form(16, stacked=True)
WIDE = Form(1, batched=True), Form(4, batched=True), Form(8, batched=True)
MANY = Form(4, batched=True), *(Form(runs, batched=True, by_trial=True) for runs in (8, 16))
BY_ROWS = Form(80, stacked=True, by_rows=True), Form(200, stacked=True), Form(80, stacked=True)
LONG_ROWS = *(Form(runs, batched=True, by_rows=True) for runs in (1, 4)), Form(8, by_rows=True)

PAPER = Case("`run_experiment()`", {}, NARROW)
TWO, FEW = {"depths": (4, 10)}, {"depths": (4, 10), "trials": 8}
CASES = (
    PAPER,
    Case("A million steps", {"steps": 10**6}, NARROW),
    Case("Momentum", {"optimizer": "momentum"}, NARROW),
    Case("Adam", {"optimizer": "adam"}, NARROW),
    Case("float32", {"dtype": "float32"}, NARROW),
    Case("Minibatches of 20", {"batch_size": 20}, BY_ROWS),
    Case(
        "Minibatches of 50, 20 features (depths 4 and 10, 8 trials)",
        FEW | {"batch_size": 50, "features": 20},
        LONG_ROWS,
    ),
    Case("History at every step", {}, NARROW, history=True),
    Case("Depth 50", {"depths": 50}, NARROW),
    Case("8 features (depths 4 and 10)", TWO | {"features": 8}, SMALL),
    Case("12 features", {"features": 12}, SMALL),
    Case("12 features (depths 4 and 10)", TWO | {"features": 12}, SMALL, alone=True),
    Case("32 features (depths 4 and 10, 16 trials)", TWO | {"features": 32, "trials": 16}, WIDE),
    Case("64 features (depths 4 and 10, 8 trials)", FEW | {"features": 64}, MANY),
    Case("The same, a million steps", FEW | {"features": 64, "steps": 10**6}, MANY),
    Case("100 features (depths 4 and 10, 8 trials)", FEW | {"features": 100}, MANY, alone=True),
    Case("Diagonal, 8 features (depths 4 and 10)", TWO | {"features": 8, "diagonal": True}, SMALL),
    Case(
        "4 outputs, features and width (depths 4 and 10)",
        TWO | dict.fromkeys(["outputs", "features", "width"], 4),
        SMALL,
    ),
    Case("Width 4 (depths 4 and 10)", TWO | {"width": 4}, SMALL),
    Case("Width 16 (depths 4 and 10, 8 trials)", FEW | {"width": 16}, WIDE),
    Case("Width 64 (depth 4, 8 trials)", {"depths": 4, "trials": 8, "width": 64}, WIDE),
)
