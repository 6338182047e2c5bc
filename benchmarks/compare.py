"""`lnnlib compare` on large files, beside a script that only reads one and fits the line."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow
import pyarrow.csv

import lnnlib
from benchmarks.report import Row, versus, within
from benchmarks.timing import python

SECONDS, MEGABYTES = 10, 1_000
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
            command = "-m", "lnnlib", "compare", path, "--y", "y"
            ours, theirs = python(*command, repeats=2), python("-c", PEER, path, repeats=2)
            line = json.loads(python(*command, "--json", repeats=1).output)
        np.testing.assert_allclose([*line["slope"], line["intercept"]], json.loads(theirs.output))
        work = f"`lnnlib compare`, {count:,} rows by 10 columns"
        row = versus(work, ours.seconds, "pandas and `lstsq`", theirs.seconds)
        yield replace(row, target=f"under {SECONDS} s", met=ours.seconds < SECONDS)
        row = within("Its peak memory", ours.megabytes, MEGABYTES, "MB")
        yield replace(row, peer=f"pandas and `lstsq`: {theirs.megabytes:.0f} MB")


def _write(path: Path, count: int) -> Path:
    data = lnnlib.synthetic(0.5, features=9, train_rows=count)
    columns = {f"x{j}": column for j, column in enumerate(data.x_train.T, 1)} | {"y": data.y_train}
    pyarrow.csv.write_csv(pyarrow.table({k: v.round(6) for k, v in columns.items()}), path)
    return path
