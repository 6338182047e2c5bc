"""What ten times the work costs, and ten times the threads."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import lnnlib
from benchmarks.report import Row, duration, figure
from benchmarks.timing import best_time, python
from lnnlib.jobs import cores


def rows() -> Iterator[Row]:
    experiment = partial(lnnlib.run_experiment, progress=False)
    yield _tenfold("trials", 100, lambda count: experiment(trials=count))
    yield _tenfold("steps", 10_000, lambda count: experiment(steps=count))
    yield _tenfold("threads", cores(), lambda count: experiment(threads=count))
    data = lnnlib.synthetic(train_rows=1_000_000)
    x, y = data.x_train, data.y_train
    yield _tenfold("rows in `train`", 100_000, lambda count: lnnlib.train(x[:count], y[:count], 3))
    yield _memory()


def _tenfold(what: str, count: int, work: Callable[[int], Any]) -> Row:
    small, large = (best_time(partial(work, size))[0] for size in (count, 10 * count))
    return Row(
        f"{10 * count:,} {what}",
        duration(large),
        f"{count:,} {what}: {duration(small)}",
        f"{figure(large / small)}× the time",
    )


def _memory() -> Row:
    command = "-m", "lnnlib", "experiment", "--steps"
    small, large = (python(*command, steps, repeats=1).megabytes for steps in ("1e4", "1e6"))
    return Row(
        "Peak memory of `lnnlib experiment`, 1,000,000 steps",
        f"{figure(large)} MB",
        f"10,000 steps: {figure(small)} MB",
        f"{figure(large / small)}× the memory",
    )
