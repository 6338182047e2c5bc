"""`lnnlib compare` on large files, beside a script that only reads one and fits the line."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow
import pyarrow.csv

import lnnlib
from benchmarks.report import Row, versus
from benchmarks.timing import python

REPEATS = 9  # the cost of fresh memory varies widely from one process to the next
PEER = """
import sys, numpy, pandas
x = pandas.read_csv(sys.argv[1])
y = x.pop("y")
print(numpy.linalg.lstsq(x.assign(one=1), y)[0].tolist())
"""


def rows() -> Iterator[Row]:
    for count in 100_000, 1_000_000:
        with TemporaryDirectory() as folder:
            path = _write(Path(folder, "table.csv"), count)
            ours = python("-m", "lnnlib", "compare", path, "--y", "y", "--json", repeats=REPEATS)
            theirs = python("-c", PEER, path, repeats=REPEATS)
        line = json.loads(ours.output)
        np.testing.assert_allclose([*line["slope"], line["intercept"]], json.loads(theirs.output))
        work = f"`lnnlib compare`, {count:,} rows by 10 columns"
        yield versus(work, ours.seconds, "pandas and `lstsq`", theirs.seconds)
        yield Row(
            "Its peak memory",
            f"{ours.megabytes:.0f} MB",
            f"pandas and `lstsq`: {theirs.megabytes:.0f} MB",
            f"{ours.megabytes / theirs.megabytes:.2f} times as much",
        )


def _write(path: Path, count: int) -> Path:
    data = lnnlib.synthetic(0.5, features=9, train_rows=count)
    columns = {f"x{j}": column for j, column in enumerate(data.x_train.T, 1)} | {"y": data.y_train}
    pyarrow.csv.write_csv(pyarrow.table({k: v.round(6) for k, v in columns.items()}), path)
    return path
