"""A million runs: the paper's experiment with 25,000 trials, stored on disk."""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.report import Row, duration, measured
from benchmarks.timing import python


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        command = "-m", "lnnlib", "sweep", "--trials", "25000", "--out", folder
        first, again = python(*command, repeats=1), python(*command, repeats=1)
    assert first.output == again.output
    yield Row("`lnnlib sweep --out`, a million runs of 10,000 steps", duration(first.seconds))
    yield measured("Its peak memory", first.megabytes, "MB")
    yield Row("The same command again, which only reads the folder", duration(again.seconds))
