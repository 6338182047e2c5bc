"""Whole processes, from the shell's point of view."""

from collections.abc import Iterator

from benchmarks.report import Row, measured
from benchmarks.timing import python


def rows() -> Iterator[Row]:
    yield measured("`import lnnlib`", python("-c", "import lnnlib", repeats=5).seconds)
    yield measured("`lnnlib --help`", python("-m", "lnnlib", "--help", repeats=5).seconds)
    whole = python("-m", "lnnlib", "experiment")
    yield measured("`lnnlib experiment`", whole.seconds)
    yield measured("Its peak memory", whole.megabytes, "MB")
