"""Whole processes, from the shell's point of view."""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.report import Row, within
from benchmarks.timing import python


def rows() -> Iterator[Row]:
    yield within("`import lnnlib`", python("-c", "import lnnlib", repeats=5).seconds, 0.3)
    yield within("`lnnlib --help`", python("-m", "lnnlib", "--help", repeats=5).seconds, 0.3)
    warm = python("-m", "lnnlib", "experiment")
    yield within("`lnnlib experiment`, once compiled", warm.seconds, 2)
    yield within("Its peak memory", warm.megabytes, 400, "MB")
    cold = min(_first_call() for _ in range(2))
    yield within("`lnnlib experiment` the first time, with compiling", cold, 5)


def _first_call() -> float:
    with TemporaryDirectory() as cache:
        return python("-m", "lnnlib", "experiment", repeats=1, NUMBA_CACHE_DIR=cache).seconds
