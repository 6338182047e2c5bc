"""Gather chunks' results into one tidy table, in an order that the settings alone decide."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from lnnlib.sweeps.chunks import Chunk
from lnnlib.sweeps.grid import Grid
from lnnlib.training.runs import Runs
from lnnlib.training.status import STATUSES

ERRORS = ("train_mse", "test_mse", "deviation")
MISSING = -1  # pandas' code for no category

Results: TypeAlias = dict[str, Any]  # an array of each error, and of positions in STATUSES


def results_of(runs: Runs | pd.DataFrame) -> Results:
    errors = {name: np.asarray(getattr(runs, name)) for name in ERRORS}
    return errors | {"status": pd.Categorical(np.ravel(runs.status), STATUSES).codes}


def tidy(axes: Mapping[str, Sequence[Any]], results: Results) -> pd.DataFrame:
    """One row for each combination of the axes' values. The last axis changes fastest."""
    columns: dict[str, Any] = {}
    before, after = 1, math.prod(map(len, axes.values()))
    for name, values in axes.items():
        after //= len(values)
        if isinstance(values[0], str):  # a byte a row, rather than a string
            codes = _spread(np.arange(len(values), dtype=np.int8), before, after)
            columns[name] = pd.Categorical.from_codes(codes, pd.Index(values))
        else:
            columns[name] = _spread(np.array(values), before, after)
        before *= len(values)
    columns |= {name: results[name].ravel() for name in ERRORS}
    columns["status"] = pd.Categorical.from_codes(results["status"].ravel(), pd.Index(STATUSES))
    return pd.DataFrame(columns, copy=False)


def _spread(values: Any, before: int, after: int) -> Any:
    return np.broadcast_to(values[:, None], (before, len(values), after)).flatten()


class Tally:
    """Room for every run of a grid. Chunks can arrive in any order."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.results: Results = {name: np.empty(grid.shape) for name in ERRORS}
        self.results["status"] = np.full(grid.shape, MISSING, np.int8)

    def put(self, chunk: Chunk, results: Results) -> None:
        for name, whole in self.results.items():
            box = whole[chunk.place]
            box[...] = results[name].reshape(box.shape)

    def frame(self) -> pd.DataFrame:
        """The runs that have arrived, with the settings in `attrs`."""
        frame = tidy(self.grid.axes, self.results)
        if frame["status"].hasnans:
            frame = frame.dropna(subset="status", ignore_index=True)
        frame.attrs.update(self.grid.settings)
        return frame
